//! Sets of cases in plain words.

use super::cases::{Case, Label, Scale};
use crate::adapter::{Architecture, DeviceId, VendorId, Vocabulary};
use crate::database::Bound;
use crate::database::wording::{devices_in_words, either, numbers_in_words, range_in_words};
use crate::named::Named;

/// In plain words, the cases of one split that are `chosen`.
pub fn in_words(cases: &[Case], chosen: &[bool], vocabulary: &Vocabulary) -> String {
    let those = |wanted: bool| {
        cases
            .iter()
            .zip(chosen)
            .filter(move |(_, is)| **is == wanted)
            .map(|(case, _)| &case.label)
    };
    match &cases[0].label {
        Label::Choice { of, .. } => {
            let names = |wanted| {
                let names = those(wanted).map(|it| {
                    if let Label::Choice { name, .. } = it {
                        name.clone()
                    } else {
                        None
                    }
                });
                names.collect::<Option<Vec<_>>>()
            };
            match (names(true), names(false)) {
                (Some(these), Some(others)) if these.len() <= others.len() + 1 || *of == "name" => {
                    either(these)
                }
                (_, Some(others)) => format!("any {of} but {}", either(others)),
                (these, None) => either(these.unwrap_or_default()),
            }
        }
        Label::Devices(_) => {
            let ranges = |wanted| {
                let ranges = those(wanted).flat_map(|it| {
                    if let Label::Devices(ranges) = it {
                        &ranges[..]
                    } else {
                        &[]
                    }
                });
                ranges.copied().collect::<Vec<_>>()
            };
            let vendor = cases[0].probe.vendor();
            match ranges(true) {
                these if these.iter().all(|(_, high)| high.0 < u32::MAX) => {
                    gpus_in_words(these, vendor, vocabulary)
                }
                _ => format!(
                    "any GPU but {}",
                    gpus_in_words(ranges(false), vendor, vocabulary)
                ),
            }
        }
        Label::Stretch { .. } => stretches_in_words(cases, chosen),
    }
}

/// Whole architectures by name, and the rest by ID.
fn gpus_in_words(
    mut ranges: Vec<(DeviceId, DeviceId)>,
    vendor: Option<VendorId>,
    vocabulary: &Vocabulary,
) -> String {
    let covers = |ranges: &[(DeviceId, DeviceId)], &(low, high): &(DeviceId, DeviceId)| {
        let mut sorted = ranges.to_vec();
        sorted.sort();
        let reached = sorted.iter().fold(u64::from(low.0), |next, (start, end)| {
            if u64::from(start.0) <= next {
                next.max(u64::from(end.0) + 1)
            } else {
                next
            }
        });
        reached > u64::from(high.0)
    };
    let is_whole = |it: &&Architecture| {
        Some(it.vendor) == vendor
            && !it.devices.is_empty()
            && it.devices.iter().all(|range| covers(&ranges, range))
    };
    let whole: Vec<_> = vocabulary.architectures.iter().filter(is_whole).collect();
    let named: Vec<_> = whole
        .iter()
        .flat_map(|it| it.devices.iter().copied())
        .collect();
    ranges.retain(|range| !covers(&named, range));
    ranges.sort();
    let rest = (!ranges.is_empty()).then(|| devices_in_words(&ranges));
    either(whole.iter().map(|it| it.title.to_string()).chain(rest))
}

fn stretches_in_words(cases: &[Case], chosen: &[bool]) -> String {
    let stretch = |place: usize| match &cases.get(place)?.label {
        Label::Stretch { of, from } => Some((of, *from)),
        _ => None,
    };
    let (mut runs, mut start) = (Vec::new(), 0);
    for place in 0..cases.len() {
        let (Some((scale, _)), next) = (stretch(place), stretch(place + 1)) else {
            continue;
        };
        let next = next.filter(|(next_scale, _)| *next_scale == scale);
        if next.is_some() && chosen[place + 1] == chosen[place] {
            continue;
        }
        if chosen[place] {
            let (low, high) = (
                stretch(start).and_then(|it| it.1),
                next.and_then(|it| it.1).map(Bound::other_side),
            );
            runs.push(match scale {
                Scale::Driver(it) => format!(
                    "{} {}",
                    it.title(),
                    range_in_words(low, high, |version| it.spell(version))
                ),
                Scale::Os => format!(
                    "OS version {}",
                    range_in_words(low, high, |it| it.to_string())
                ),
                Scale::Fact(name) => {
                    let value = |bound: Option<Bound>| bound.map(|it| it.version.fields()[0]);
                    numbers_in_words(
                        name,
                        value(low).unwrap_or(0),
                        value(high).map_or(u32::MAX, |end| end - 1),
                    )
                }
            });
        }
        start = place + 1;
    }
    either(runs)
}
