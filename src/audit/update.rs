//! What changes between two adapters, as with a driver update.

use crate::{Decision, Resolution};

/// A toggle that is on for one adapter and off for the other.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// As decided for the first.
    pub before: Decision<'a>,
    /// As decided for the second.
    pub after: Decision<'a>,
}

impl<'a> Difference<'a> {
    /// The decision that has a rule to show: the one that is on, unless a rule turned it off.
    pub fn telling(&self) -> &Decision<'a> {
        let (on, off) = if self.after.enabled {
            (&self.after, &self.before)
        } else {
            (&self.before, &self.after)
        };
        if off.rule().is_some() && !off.assumed {
            off
        } else {
            on
        }
    }
}

/// The toggles whose value differs between two resolutions by one database.
pub fn differences<'a>(
    before: &Resolution<'a, '_>,
    after: &Resolution<'a, '_>,
) -> Vec<Difference<'a>> {
    let is_on = |resolution: &Resolution, id| resolution.has(id, |word| word.enabled);
    let changed = before
        .database
        .ids()
        .filter(|&id| is_on(before, id) != is_on(after, id));
    changed
        .map(|id| Difference {
            before: before.decide(id),
            after: after.decide(id),
        })
        .collect()
}
