//! Rules in plain words.

use super::{Bound, Condition, Database, Effect, Rule};
use crate::adapter::{DeviceId, FactType, Version};
use crate::named::{Named, Set};

/// A rule, for people to read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct RuleInfo<'a> {
    /// What it does where it holds.
    pub effect: Effect,
    /// The adapters for which it holds, as in "RADV, Mesa before 25.3".
    pub when: String,
    /// What goes wrong on those adapters.
    pub reason: Option<&'a str>,
    /// Its own link.
    pub bug: Option<&'a str>,
    /// It rests on one unconfirmed report, so it sets nothing.
    pub unconfirmed: bool,
    /// The file that holds it.
    pub file: &'a str,
    /// Its line there.
    pub line: usize,
    /// Whether that file was read at run time.
    pub loaded: bool,
    /// Whether that file is an overlay.
    pub overlaid: bool,
}

impl Database {
    /// The rules of the toggle with this name, in the order of their files and lines.
    pub fn rules(&self, toggle: &str) -> Vec<RuleInfo<'_>> {
        let rules = self.find(toggle).map_or(&[][..], |id| self.rules_of(id));
        let mut rules: Vec<&Rule> = rules.iter().collect();
        rules.sort_by_key(|rule| (rule.file, rule.line));
        rules.into_iter().map(|rule| self.rule_info(rule)).collect()
    }

    pub(crate) fn rule_info<'a>(&'a self, rule: &'a Rule) -> RuleInfo<'a> {
        let mut when = self.clause_in_words(&rule.when);
        if !rule.unless.is_empty() {
            let exceptions: Vec<_> = rule
                .unless
                .iter()
                .map(|it| self.clause_in_words(it))
                .collect();
            when = format!("{when}; except {}", exceptions.join("; except "));
        }
        RuleInfo {
            effect: rule.effect,
            when,
            reason: rule.reason.as_deref(),
            bug: rule.bug.as_deref(),
            unconfirmed: rule.unconfirmed,
            file: &self.files[rule.file],
            line: rule.line,
            // The built-in file's name is compiled in.
            loaded: matches!(self.files[rule.file], std::borrow::Cow::Owned(_)),
            overlaid: rule.is_overlaid(),
        }
    }

    pub(crate) fn clause_in_words(&self, clause: &[Condition]) -> String {
        let parts: Vec<String> = clause
            .iter()
            .map(|condition| self.in_words(condition))
            .collect();
        if parts.is_empty() {
            "every adapter".to_owned()
        } else {
            parts.join(", ")
        }
    }

    pub(crate) fn in_words(&self, condition: &Condition) -> String {
        let vocabulary = &self.vocabulary;
        let words = match condition {
            Condition::Backend(set) => titles(*set),
            Condition::Os(set) => titles(*set),
            Condition::DeviceType(set) => titles(*set),
            Condition::Vendor(set) => either(set.pick(&vocabulary.vendors).map(|it| &it.title)),
            Condition::Driver(set) => {
                // "No driver ID" comes first in the vocabulary, and reads better last.
                let (named, none) = (set.without(Set::NONE), *set & Set::NONE);
                let drivers = named
                    .pick(&vocabulary.drivers)
                    .chain(none.pick(&vocabulary.drivers));
                either(drivers.map(|it| &it.title))
            }
            Condition::Architecture(set) => {
                either(vocabulary.pick_architectures(*set).map(|it| &it.title))
            }
            Condition::Device(ranges) => devices_in_words(ranges),
            Condition::Fact { fact, low, high } => {
                let fact = vocabulary.fact(*fact);
                match (fact.values, *low, *high) {
                    (FactType::Flag, 0, _) => format!("no {}", fact.name),
                    (FactType::Flag, ..) => fact.name.to_string(),
                    (FactType::Number, low, high) => numbers_in_words(&fact.name, low, high),
                }
            }
            Condition::Version { numbering, ranges } => {
                let ranges = ranges
                    .iter()
                    .map(|it| range_in_words(it.low, it.high, |it| numbering.spell(it)));
                format!("{} {}", numbering.title(), either(ranges))
            }
            Condition::OsVersion(ranges) => {
                format!(
                    "OS version {}",
                    either(
                        ranges
                            .iter()
                            .map(|it| range_in_words(it.low, it.high, |it| it.to_string()))
                    )
                )
            }
            Condition::Name { any, .. } => {
                format!(
                    "name contains {}",
                    either(any.iter().map(|text| format!("\"{text}\"")))
                )
            }
            Condition::Toggle { toggle, on } => {
                format!(
                    "{} {}",
                    self.info(*toggle).name,
                    if *on { "on" } else { "off" }
                )
            }
        };
        if words.is_empty() {
            "nothing".to_owned()
        } else {
            words
        }
    }

    /// What must be known to settle `condition`.
    pub(crate) fn subject_of(&self, condition: &Condition) -> String {
        match condition {
            Condition::Backend(_) => "the back end".to_owned(),
            Condition::Vendor(_) => "the vendor".to_owned(),
            Condition::Driver(_) => "the driver".to_owned(),
            Condition::Os(_) => "the OS".to_owned(),
            Condition::Architecture(_) | Condition::Device(_) => "the device ID".to_owned(),
            Condition::DeviceType(_) => "the device type".to_owned(),
            Condition::Fact { fact, .. } => self.vocabulary.fact(*fact).name.to_string(),
            Condition::Version { numbering, .. } => format!("the {} version", numbering.title()),
            Condition::OsVersion(_) => "the OS version".to_owned(),
            Condition::Name { .. } => "the adapter's name".to_owned(),
            Condition::Toggle { toggle, .. } => self.info(*toggle).name.to_string(),
        }
    }
}

/// Commas are kept for between conditions.
pub(crate) fn either<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(" or ")
}

fn titles<T: Named>(set: Set<T>) -> String {
    either(set.iter().map(T::title))
}

pub(crate) fn numbers_in_words(fact: &str, low: u32, high: u32) -> String {
    match (low, high) {
        _ if low == high => format!("{fact} {low}"),
        (_, u32::MAX) => format!("{fact} from {low}"),
        (0, _) => format!("{fact} below {}", high + 1),
        _ => format!("{fact} {low} to {high}"),
    }
}

pub(crate) fn devices_in_words(ranges: &[(DeviceId, DeviceId)]) -> String {
    const SHOWN: usize = 6;
    let each = ranges.iter().map(|(low, high)| {
        if low == high {
            low.to_string()
        } else {
            format!("{low} to {high}")
        }
    });
    let more = ranges
        .len()
        .checked_sub(SHOWN + 1)
        .map(|_| format!("{} more", ranges.len() - SHOWN));
    format!("device {}", either(each.take(SHOWN).chain(more)))
}

pub(crate) fn range_in_words(
    low: Option<Bound>,
    high: Option<Bound>,
    spell: impl Fn(Version) -> String,
) -> String {
    let from = |Bound { version, inclusive }| {
        format!(
            "{} {}",
            if inclusive { "from" } else { "after" },
            spell(version)
        )
    };
    let to = |Bound { version, inclusive }| {
        format!(
            "{} {}",
            if inclusive { "up to" } else { "before" },
            spell(version)
        )
    };
    match (low, high) {
        (Some(low), Some(high)) if low == high && low.inclusive => spell(low.version),
        (Some(low), Some(high)) => format!("{} and {}", from(low), to(high)),
        (Some(low), None) if low.version.first() <= Version::ZERO.first() && low.inclusive => {
            "of any version".to_owned()
        }
        (Some(low), None) => from(low),
        (None, Some(high)) => to(high),
        (None, None) => "of any version".to_owned(),
    }
}
