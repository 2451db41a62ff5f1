//! The values of one fact about an adapter that a set of conditions can tell apart.

use std::collections::{BTreeMap, BTreeSet};

use crate::adapter::{
    Adapter, Backend, DeviceId, DeviceType, DriverId, DriverVersion, FactType, Known, Numbering,
    Os, OsVersion, Platforms, VendorId, Version, Vocabulary,
};
use crate::database::{Bound, Condition, Database, Truth, VersionRange};
use crate::named::Named;

/// The search gives up rather than match names against conditions more often than this.
const MAX_NAME_TESTS: usize = 200_000;

/// The most conditions that are tested to tell device IDs apart.
const MAX_DEVICE_TESTS: usize = 10_000_000;

/// A partly known adapter, apart from any one database.
#[derive(Clone, Default)]
pub struct Probe<'a> {
    adapter: Adapter,
    /// By name, since two databases may number their facts differently.
    facts: Vec<(&'a str, u32)>,
    /// Toggles that are taken to be on or off, as a request could make them.
    pub toggles: Vec<(&'a str, bool)>,
}

impl Probe<'_> {
    pub fn adapter(&self, vocabulary: &Vocabulary) -> Adapter {
        let mut adapter = self.adapter.clone();
        for &(name, value) in &self.facts {
            if let Ok(fact) = vocabulary.fact_id(name) {
                adapter.facts.set(fact, value);
            }
        }
        adapter
    }

    pub fn vendor(&self) -> Option<VendorId> {
        self.adapter.vendor
    }

    fn with(&self, change: impl FnOnce(&mut Adapter)) -> Self {
        let mut probe = self.clone();
        change(&mut probe.adapter);
        probe
    }
}

/// A probe that knows one thing more, and all the values for which it stands.
pub struct Case<'a> {
    pub probe: Probe<'a>,
    pub label: Label,
}

pub enum Label {
    /// One of a few values. The catch-all has no name.
    Choice {
        of: &'static str,
        name: Option<String>,
    },
    /// From this bound up to the next case's.
    Stretch {
        of: Scale,
        from: Option<Bound>,
    },
    Devices(Vec<(DeviceId, DeviceId)>),
}

#[derive(Clone, PartialEq)]
pub enum Scale {
    Driver(Numbering),
    Os,
    Fact(String),
}

/// The conditions that a question reads, each with its database.
pub struct Conditions<'a>(pub Vec<(&'a Database, &'a Condition)>);

impl<'a> Conditions<'a> {
    /// The cases that settle `open`, or a fact that comes before it. Together they stand for every
    /// real adapter that `probe` stands for. `None` if there are too many.
    pub fn split(
        &self,
        probe: &Probe<'a>,
        (database, open): (&'a Database, &Condition),
    ) -> Option<Vec<Case<'a>>> {
        let adapter = &probe.adapter;
        let is_versioned = matches!(open, Condition::Version { .. });
        let is_of_vendor =
            is_versioned || matches!(open, Condition::Architecture(_) | Condition::Device(_));
        let is_of_backend = is_versioned || matches!(open, Condition::Driver(_));
        let has_driver = adapter.driver.is_some() || !adapter.backend.contains(Backend::Vulkan);
        let mut cases = match open {
            // Device IDs are a vendor's, numberings are a driver's, and drivers are Vulkan's.
            _ if is_of_vendor && adapter.vendor.is_none() => self.vendors(probe),
            _ if is_of_backend && adapter.backend.only().is_none() => self.backends(probe),
            _ if is_versioned && !has_driver => self.drivers(probe),
            Condition::Backend(_) => self.backends(probe),
            Condition::Vendor(_) => self.vendors(probe),
            Condition::Driver(_) => self.drivers(probe),
            Condition::Os(_) => choices("OS", Os::ALL, probe, |it, os| it.os = Some(os)),
            Condition::DeviceType(_) => {
                choices("device type", DeviceType::ALL, probe, |it, kind| {
                    it.device_type = Some(kind)
                })
            }
            Condition::Architecture(_) | Condition::Device(_) => self.devices(probe)?,
            Condition::Fact { fact, .. } => self.facts(probe, database.vocabulary.fact(*fact)),
            Condition::Version { numbering, .. } => {
                self.driver_versions(probe, *numbering, database)
            }
            Condition::OsVersion(_) => self.versions(Scale::Os, probe),
            Condition::Name { .. } => self.names(probe)?,
            Condition::Toggle { toggle, .. } => {
                let name = &*database.info(*toggle).name;
                [true, false]
                    .into_iter()
                    .map(|on| {
                        let mut probe = probe.clone();
                        probe.toggles.push((name, on));
                        Case {
                            probe,
                            label: Label::Choice {
                                of: "state",
                                name: Some(format!("{name} {on}")),
                            },
                        }
                    })
                    .collect()
            }
        };
        cases.retain(|case| {
            self.vocabularies()
                .any(|it| case.probe.adapter.is_consistent(it))
        });
        Some(cases)
    }

    fn vocabularies(&self) -> impl Iterator<Item = &'a Vocabulary> {
        // There are two databases at most, and the conditions of each stand together.
        let (first, last) = (self.0.first().map(|it| it.0), self.0.last().map(|it| it.0));
        let second = last.filter(|last| first.is_some_and(|first| !std::ptr::eq(first, *last)));
        first
            .into_iter()
            .chain(second)
            .map(|database| &database.vocabulary)
    }

    fn backends(&self, probe: &Probe<'a>) -> Vec<Case<'a>> {
        let backends: Vec<Backend> = probe.adapter.backend.iter().collect();
        choices("back end", &backends, probe, |it, backend| {
            it.backend = backend.into()
        })
    }

    fn vendors(&self, probe: &Probe<'a>) -> Vec<Case<'a>> {
        let named = self
            .vocabularies()
            .flat_map(|it| it.vendors.iter())
            .map(|it| (it.id.0, &*it.title));
        ids("vendor", named.collect(), probe, |it, id| {
            it.vendor = Some(VendorId(id))
        })
    }

    fn drivers(&self, probe: &Probe<'a>) -> Vec<Case<'a>> {
        let named = self
            .vocabularies()
            .flat_map(|it| it.drivers.iter())
            .map(|it| (it.id.0, &*it.title));
        ids("driver", named.collect(), probe, |it, id| {
            it.driver = Some(DriverId(id))
        })
    }

    /// Which of the conditions that `is_about` the new fact hold.
    fn signature(&self, probe: &Probe, is_about: fn(&Condition) -> bool) -> Vec<bool> {
        let about = self.0.iter().filter(|(_, condition)| is_about(condition));
        let holds = about.map(|(database, condition)| {
            let vocabulary = &database.vocabulary;
            let known = Known::on(
                Platforms::of(&probe.adapter, vocabulary),
                &probe.adapter,
                vocabulary,
            );
            condition.test(&known, |_| Truth::Unknown) == Truth::True
        });
        holds.collect()
    }

    /// `None` if there are too many.
    fn devices(&self, probe: &Probe<'a>) -> Option<Vec<Case<'a>>> {
        let mut starts = BTreeSet::from([1]);
        let mut cut = |ranges: &[(DeviceId, DeviceId)]| {
            starts.extend(
                ranges
                    .iter()
                    .flat_map(|(low, high)| [Some(low.0), high.0.checked_add(1)])
                    .flatten(),
            );
        };
        for (database, condition) in &self.0 {
            match condition {
                Condition::Device(ranges) => cut(ranges),
                Condition::Architecture(set) => database
                    .vocabulary
                    .pick_architectures(*set)
                    .filter(|it| Some(it.vendor) == probe.adapter.vendor)
                    .for_each(|it| cut(&it.devices)),
                _ => {}
            }
        }
        if starts.len().saturating_mul(self.0.len()) > MAX_DEVICE_TESTS {
            return None;
        }
        let ends = starts.iter().skip(1).map(|next| next - 1).chain([u32::MAX]);
        let mut classes: BTreeMap<Vec<bool>, Vec<(DeviceId, DeviceId)>> = BTreeMap::new();
        let at = |id| probe.with(|it| it.device = Some(id));
        for (start, end) in starts
            .iter()
            .zip(ends)
            .map(|(&start, end)| (DeviceId(start), DeviceId(end)))
        {
            let is_about =
                |it: &Condition| matches!(it, Condition::Architecture(_) | Condition::Device(_));
            classes
                .entry(self.signature(&at(start), is_about))
                .or_default()
                .push((start, end));
        }
        let cases = classes.into_values().rev().map(|ranges| Case {
            probe: at(ranges[0].0),
            label: Label::Devices(ranges),
        });
        Some(cases.collect())
    }

    fn facts(&self, probe: &Probe<'a>, fact: &'a crate::adapter::Fact) -> Vec<Case<'a>> {
        let mut starts = BTreeSet::from([0]);
        for (database, condition) in &self.0 {
            match *condition {
                &Condition::Fact {
                    fact: id,
                    low,
                    high,
                } if database.vocabulary.fact(id).name == fact.name => {
                    starts.extend([Some(low), high.checked_add(1)].into_iter().flatten());
                }
                _ => {}
            }
        }
        let is_flag = fact.values == FactType::Flag;
        let cases = starts
            .into_iter()
            .filter(|&value| !is_flag || value < 2)
            .map(|value| {
                let mut probe = probe.clone();
                probe.facts.push((&fact.name, value));
                let from = Version::new(&[value])
                    .filter(|_| value > 0)
                    .map(|version| Bound {
                        version,
                        inclusive: true,
                    });
                let label = match (is_flag, value) {
                    (true, 0) => Label::Choice {
                        of: "value",
                        name: Some(format!("no {}", fact.name)),
                    },
                    (true, _) => Label::Choice {
                        of: "value",
                        name: Some(fact.name.to_string()),
                    },
                    _ => Label::Stretch {
                        of: Scale::Fact(fact.name.to_string()),
                        from,
                    },
                };
                Case { probe, label }
            });
        cases.collect()
    }

    /// The first version that an adapter gets also settles which numbering its driver uses.
    fn driver_versions(
        &self,
        probe: &Probe<'a>,
        wanted: Numbering,
        database: &Database,
    ) -> Vec<Case<'a>> {
        let vocabulary = &database.vocabulary;
        let offered = Platforms::of(&probe.adapter, vocabulary).numberings(vocabulary);
        let others = offered.without(wanted.companions() | wanted.into());
        let others = others.iter().filter(|_| probe.adapter.versions.is_empty());
        [wanted]
            .into_iter()
            .chain(others)
            .flat_map(|it| self.versions(Scale::Driver(it), probe))
            .collect()
    }

    fn versions(&self, scale: Scale, probe: &Probe<'a>) -> Vec<Case<'a>> {
        let mut cuts: BTreeMap<u128, Bound> = BTreeMap::new();
        for (_, condition) in &self.0 {
            let ranges: &[VersionRange] = match (condition, &scale) {
                (Condition::Version { numbering, ranges }, Scale::Driver(wanted))
                    if numbering == wanted =>
                {
                    ranges
                }
                (Condition::OsVersion(ranges), Scale::Os) => ranges,
                _ => continue,
            };
            for range in ranges {
                cuts.extend(range.low.map(|low| (range.keys.0, low)));
                cuts.extend(range.high.map(|high| (range.keys.1, high.other_side())));
            }
        }
        let usual = if let Scale::Driver(numbering) = scale {
            numbering.full_length()
        } else {
            1
        };
        let length = cuts
            .values()
            .map(|cut| cut.version.fields().len())
            .fold(usual, usize::max);
        let has_prereleases = scale == Scale::Driver(Numbering::Mesa);
        let firsts = cuts.values().map(|&cut| {
            let first = if cut.inclusive {
                cut.version
            } else {
                cut.version.next()
            }
            .padded(length);
            let is_after_release = !cut.inclusive && !cut.version.is_prerelease();
            (
                Some(cut),
                first,
                if has_prereleases && is_after_release {
                    first.devel()
                } else {
                    first
                },
            )
        });
        let lowest = cuts
            .values()
            .next()
            .map_or(Version::ZERO, |cut| cut.version.previous())
            .padded(length);
        let ends = cuts.keys().copied().chain([u128::MAX]);
        let stretches = [(None, lowest, lowest)].into_iter().chain(firsts).zip(ends);
        let cases = stretches.filter_map(|((from, release, earliest), end)| {
            let version = [release, earliest]
                .into_iter()
                .find(|version| version.first() < end)?;
            let probe = probe.with(|adapter| match scale {
                Scale::Driver(numbering) => adapter
                    .versions
                    .push(DriverVersion::new(numbering, version)),
                _ => adapter.os_version = Some(OsVersion(version)),
            });
            Some(Case {
                probe,
                label: Label::Stretch {
                    of: scale.clone(),
                    from,
                },
            })
        });
        cases.collect()
    }

    /// Any name that meets some conditions has a text of each, so joining those meets the same.
    fn names(&self, probe: &Probe<'a>) -> Option<Vec<Case<'a>>> {
        let is_about = |it: &Condition| matches!(it, Condition::Name { .. });
        let about: Vec<_> = self.0.iter().filter(|(_, it)| is_about(it)).collect();
        let named = |name: &str| probe.with(|it| it.name = Some(name.to_owned()));
        let mut names = BTreeMap::from([(self.signature(&named(""), is_about), String::new())]);
        let mut tries = 0;
        for (_, condition) in &about {
            let Condition::Name { any, ignore_case } = condition else {
                continue;
            };
            let mut texts: Vec<String> = any.iter().map(|text| text.to_string()).collect();
            if *ignore_case {
                texts.extend(
                    any.iter()
                        .flat_map(|text| [text.to_ascii_uppercase(), text.to_ascii_lowercase()]),
                );
            }
            tries += names.len() * texts.len();
            if tries * about.len() > MAX_NAME_TESTS {
                return None;
            }
            for name in names.values().cloned().collect::<Vec<_>>() {
                for text in &texts {
                    let longer = if name.is_empty() {
                        text.clone()
                    } else {
                        format!("{name} / {text}")
                    };
                    names
                        .entry(self.signature(&named(&longer), is_about))
                        .or_insert(longer);
                }
            }
        }
        let cases = names.into_iter().rev().map(|(signature, name)| {
            let mut words: Vec<String> = Vec::new();
            for ((database, condition), holds) in about.iter().zip(signature) {
                let text = database.in_words(condition);
                let text = if holds {
                    text
                } else {
                    text.replacen("contains", "lacks", 1)
                };
                words.extend((!words.contains(&text)).then_some(text));
            }
            Case {
                probe: named(&name),
                label: Label::Choice {
                    of: "name",
                    name: Some(words.join(" and ")),
                },
            }
        });
        Some(cases.collect())
    }
}

fn choices<'a, T: Named>(
    of: &'static str,
    values: &[T],
    probe: &Probe<'a>,
    set: fn(&mut Adapter, T),
) -> Vec<Case<'a>> {
    let case = |&value: &T| Case {
        probe: probe.with(|adapter| set(adapter, value)),
        label: Label::Choice {
            of,
            name: Some(value.title().to_owned()),
        },
    };
    values.iter().map(case).collect()
}

/// A case for each named ID, and one for all the others.
fn ids<'a>(
    of: &'static str,
    named: BTreeMap<u32, &str>,
    probe: &Probe<'a>,
    set: fn(&mut Adapter, u32),
) -> Vec<Case<'a>> {
    let unnamed = (0xFFFF..)
        .find(|id| !named.contains_key(id))
        .map(|id| (id, None));
    let all = named
        .iter()
        .map(|(&id, &title)| (id, Some(title.to_owned())))
        .chain(unnamed);
    all.map(|(id, name)| Case {
        probe: probe.with(|it| set(it, id)),
        label: Label::Choice { of, name },
    })
    .collect()
}
