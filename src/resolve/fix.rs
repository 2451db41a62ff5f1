//! The update after which a toggle is no longer needed.

use std::fmt;

use super::Resolution;
use super::evaluate::{Asked, by_rules};
use crate::adapter::{
    Adapter, DriverVersion, Known, Numbering, Os, OsVersion, Version, Vocabulary,
};
use crate::database::{Bound, Condition, Rule, ToggleId, Truth, VersionRange};
use crate::named::Named;

/// More version bounds than this in one toggle are not searched for its fix.
const MAX_CANDIDATES: usize = 64;

/// What has versions: a driver, in one of its numberings, or an operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Software {
    /// A driver.
    Driver(Numbering),
    /// An operating system.
    Os(Os),
}

/// The first version without a fault. It displays as "Mesa 25.3".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Fix {
    /// What to update.
    pub software: Software,
    /// The first good version, or with `after` the last bad one.
    pub version: Version,
    /// Whether only the last bad version is on record.
    pub after: bool,
}

impl Software {
    /// The name in prose.
    pub fn title(self) -> &'static str {
        match self {
            Self::Driver(numbering) => numbering.title(),
            Self::Os(os) => os.title(),
        }
    }

    pub(crate) fn spell(self, version: Version) -> String {
        match self {
            Self::Driver(numbering) => numbering.spell(version),
            Self::Os(_) => version.to_string(),
        }
    }

    /// Whose versions `condition` is about, and its ranges. `os` is the one that its rule settles.
    pub(crate) fn of(condition: &Condition, os: Option<Os>) -> Option<(Self, &[VersionRange])> {
        match condition {
            Condition::Version { numbering, ranges } => Some((Self::Driver(*numbering), ranges)),
            Condition::OsVersion(ranges) => Some((Self::Os(os?), ranges)),
            _ => None,
        }
    }
}

impl Fix {
    /// The versions from which `rule` stops turning its toggle on, or starts keeping it off.
    pub(crate) fn ending(rule: &Rule, vocabulary: &Vocabulary) -> Vec<Self> {
        let is_versioned =
            |it: &Condition| matches!(it, Condition::Version { .. } | Condition::OsVersion(_));
        let os = rule
            .conditions()
            .any(is_versioned)
            .then(|| rule.os(vocabulary))
            .flatten();
        let mut fixes = Vec::new();
        for (place, condition) in rule.conditions().enumerate() {
            let Some((software, ranges)) = Software::of(condition, os) else {
                continue;
            };
            let is_upper = rule.effect.is_on() == (place < rule.when.len());
            let bounds = ranges
                .iter()
                // One release that was reported says nothing of the next.
                .filter(|range| !is_upper || range.low != range.high)
                .filter_map(|range| if is_upper { range.high } else { range.low });
            fixes.extend(bounds.map(|Bound { version, inclusive }| Self {
                software,
                version,
                after: inclusive == is_upper,
            }));
        }
        fixes
    }

    fn first_good(self) -> Version {
        if self.after {
            self.version.next()
        } else {
            self.version
        }
    }

    /// `adapter` after this update, unless it is no update.
    fn applied_to(self, adapter: &Adapter) -> Option<Adapter> {
        let mut updated = adapter.clone();
        let good = self.first_good().padded(4);
        let current = match self.software {
            Software::Os(_) => updated.os_version.replace(OsVersion(good)).map(|it| it.0),
            Software::Driver(numbering) => {
                updated.versions = vec![DriverVersion::new(numbering, good)];
                adapter
                    .versions
                    .iter()
                    .find(|it| it.numbering() == Some(numbering))
                    .map(DriverVersion::version)
            }
        };
        current
            .is_none_or(|current| current.first() < good.first())
            .then_some(updated)
    }
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let after = if self.after { "after " } else { "" };
        write!(
            f,
            "{} {after}{}",
            self.software.title(),
            self.software.spell(self.version)
        )
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Fix {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Resolution<'_, '_> {
    /// Tries the ends of the rules' ranges in order, so that adjoining ranges give the last end.
    pub(super) fn fix(&self, toggle: ToggleId) -> Option<Fix> {
        let rules = self.database.rules_of(toggle);
        let is_on = |known: &Known| {
            by_rules(rules, known, &|earlier| self.is_on(earlier)).is_on(toggle, Asked::NOTHING)
        };
        let now = is_on(&self.known);
        if now == Truth::False {
            return None;
        }
        let test =
            |condition: &Condition| condition.test(&self.known, |earlier| self.is_on(earlier));
        let mut candidates = Vec::new();
        for rule in rules.iter().filter(|rule| !rule.unconfirmed) {
            let is_ruled_out = |it: &Condition| {
                !matches!(it, Condition::Version { .. } | Condition::OsVersion(_))
                    && test(it) == Truth::False
            };
            if !rule.when.iter().any(is_ruled_out) {
                candidates.extend(Fix::ending(rule, self.known.vocabulary));
            }
        }
        candidates.sort_by_key(|fix| (fix.software, fix.first_good()));
        candidates.dedup();
        candidates.into_iter().take(MAX_CANDIDATES).find(|fix| {
            let updated = fix.applied_to(self.known.adapter);
            let has_it = match fix.software {
                Software::Driver(it) => self.known.may_have_version_in(it),
                Software::Os(_) => true,
            };
            has_it
                && updated.is_some_and(|updated| {
                    is_on(&Known {
                        adapter: &updated,
                        ..self.known
                    }) < now
                })
        })
    }
}
