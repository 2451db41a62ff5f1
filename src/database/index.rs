//! For each back end and vendor, the rules that those two leave open.

use super::Outcomes;
use crate::adapter::{Backend, Platforms, Vocabulary};
use crate::named::Named;
use crate::text::List;

/// The work that is left once an adapter's back end and vendor are known.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Bucket {
    /// What the rules that surely hold have decided.
    pub start: List<Outcomes>,
    /// Each open rule's place, and how many of its first conditions surely hold.
    pub open: List<(u16, u16)>,
}

/// One row for each back end, and one for when it may be any of several.
const ROWS: usize = Backend::ALL.len() + 1;

/// The place of the bucket for `platforms`. A row has a column for each named vendor, one for the
/// unnamed ones, and one for when it may be any of several.
pub(super) fn place_of(platforms: &Platforms, vocabulary: &Vocabulary) -> usize {
    let named = vocabulary.vendors.len();
    let row = platforms.backends.only_index().unwrap_or(ROWS - 1);
    let column = platforms
        .vendors
        .only_index()
        .map_or(named + 1, |place| place.min(named));
    row * (named + 2) + column
}

#[cfg(any(feature = "load", not(tables)))]
pub(super) use build::build;

#[cfg(any(feature = "load", not(tables)))]
mod build {
    use super::*;
    use crate::adapter::{Adapter, Known};
    use crate::database::{Condition, Rule, Truth};
    use crate::named::Set;

    /// The buckets for `rules`, which are in rising order of strength for each toggle.
    pub fn build(rules: &[Rule], toggles: usize, vocabulary: &Vocabulary) -> Vec<Bucket> {
        let rows = Backend::ALL
            .iter()
            .map(|&backend| backend.into())
            .chain([Backend::NATIVE]);
        let columns = (0..vocabulary.vendors.len())
            .map(Set::at)
            .chain([Set::UNNAMED, Set::ANY]);
        let pairs = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
        let buckets = pairs.map(|(backend, vendors)| {
            let adapter = Adapter {
                backend,
                ..Adapter::default()
            };
            let platforms = Platforms {
                vendors,
                ..Platforms::of(&adapter, vocabulary)
            };
            bucket(rules, toggles, &Known::on(platforms, &adapter, vocabulary))
        });
        buckets.collect()
    }

    fn bucket(rules: &[Rule], toggles: usize, known: &Known) -> Bucket {
        let test = |condition: &Condition| match condition {
            // An adapter may state a version that its platform would not suggest.
            Condition::Version { .. } => Truth::Unknown,
            _ => condition.test(known, |_| Truth::Unknown),
        };
        let mut start = vec![Outcomes::ALL_OFF; toggles.div_ceil(64)];
        let mut open: Vec<(u16, u16)> = Vec::new();
        for (place, rule) in rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.acts_on(known))
        {
            match rule.holds(0, test) {
                Truth::False => {}
                Truth::Unknown => {
                    let sure = rule
                        .when
                        .iter()
                        .take_while(|it| test(it) == Truth::True)
                        .count();
                    open.push((place as u16, sure as u16));
                }
                Truth::True => {
                    let is_beaten =
                        |it: &mut (u16, u16)| rules[usize::from(it.0)].toggle == rule.toggle;
                    while open.pop_if(is_beaten).is_some() {}
                    start[rule.toggle.word()].apply(rule, Truth::True);
                }
            }
        }
        Bucket {
            start: start.into(),
            open: open.into(),
        }
    }
}
