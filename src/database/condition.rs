//! The conditions that rules are made of, and whether one holds for an adapter.

use super::{ToggleId, VersionRange};
use crate::adapter::{
    Architectures, Backend, DeviceId, DeviceType, Driver, DriverVersion, FactId, Known, Numbering,
    Os, Platforms, Vendor, Vocabulary,
};
use crate::named::Set;
use crate::text::{List, Text, find_ignoring_case};

/// Whether something holds for an adapter that may be known only in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "snake_case")
)]
pub enum Truth {
    /// It does not hold, whatever the unknown parts are.
    False,
    /// It hangs on something unknown.
    Unknown,
    /// It holds, whatever the unknown parts are.
    True,
}

impl Truth {
    #[inline]
    pub(crate) fn of(surely: bool, possibly: bool) -> Self {
        match (surely, possibly) {
            (_, false) => Self::False,
            (true, true) => Self::True,
            (false, true) => Self::Unknown,
        }
    }

    #[inline]
    fn of_sets<T>(possible: Set<T>, accepted: Set<T>) -> Self {
        Self::of(possible.is_within(accepted), possible.meets(accepted))
    }

    #[inline]
    fn if_known<T>(value: Option<T>, holds: impl FnOnce(T) -> bool) -> Self {
        value.map_or(Self::Unknown, |value| holds(value).into())
    }

    #[inline]
    pub(crate) fn all(truths: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::True;
        for truth in truths {
            match truth {
                Self::False => return Self::False,
                Self::Unknown => all = Self::Unknown,
                Self::True => {}
            }
        }
        all
    }

    #[inline]
    pub(crate) fn any(truths: impl IntoIterator<Item = Self>) -> Self {
        !Self::all(truths.into_iter().map(|truth| !truth))
    }
}

impl From<bool> for Truth {
    #[inline]
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl std::ops::Not for Truth {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
            Self::True => Self::False,
        }
    }
}

/// One key of a rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
#[repr(u8)] // A plain tag is quicker to dispatch on than a niche.
pub enum Condition {
    Backend(Set<Backend>),
    Vendor(Set<Vendor>),
    Driver(Set<Driver>),
    Os(Set<Os>),
    Architecture(Architectures),
    /// In order, and none overlapping.
    Device(List<(DeviceId, DeviceId)>),
    DeviceType(Set<DeviceType>),
    Fact {
        fact: FactId,
        low: u32,
        high: u32,
    },
    Version {
        numbering: Numbering,
        ranges: List<VersionRange>,
    },
    OsVersion(List<VersionRange>),
    Name {
        any: List<Text>,
        ignore_case: bool,
    },
    Toggle {
        toggle: ToggleId,
        on: bool,
    },
}

impl Condition {
    /// Takes from `platforms` those for which this cannot hold.
    pub(crate) fn restrict(&self, platforms: &mut Platforms, vocabulary: &Vocabulary) {
        let Platforms {
            backends,
            systems,
            vendors,
            drivers,
        } = platforms;
        match self {
            Self::Backend(accepted) => *backends = *backends & *accepted,
            Self::Os(accepted) => *systems = *systems & *accepted,
            Self::Vendor(accepted) => *vendors = *vendors & *accepted,
            Self::Driver(accepted) => *drivers = *drivers & *accepted,
            Self::Architecture(accepted) => {
                let architectures = vocabulary.pick_architectures(*accepted);
                *vendors = *vendors
                    & architectures
                        .map(|it| vocabulary.vendor_set(it.vendor))
                        .collect();
            }
            _ => {}
        }
    }

    /// Whether this holds. `is_on` answers for the toggles of earlier stages.
    #[inline(always)]
    pub(crate) fn test(&self, known: &Known, is_on: impl FnOnce(ToggleId) -> Truth) -> Truth {
        let Known {
            adapter,
            platforms,
            architectures: (surely, possibly),
            ..
        } = known;
        match self {
            Self::Backend(accepted) => Truth::of_sets(platforms.backends, *accepted),
            Self::Vendor(accepted) => Truth::of_sets(platforms.vendors, *accepted),
            Self::Driver(accepted) => Truth::of_sets(platforms.drivers, *accepted),
            Self::Os(accepted) => Truth::of_sets(platforms.systems, *accepted),
            Self::Architecture(accepted) => {
                Truth::of(surely & accepted != 0, possibly & accepted != 0)
            }
            Self::Device(ranges) => test_device(ranges, known),
            Self::DeviceType(accepted) => {
                Truth::if_known(adapter.device_type, |kind| accepted.contains(kind))
            }
            Self::Fact { fact, low, high } => Truth::if_known(adapter.facts.get(*fact), |value| {
                *low <= value && value <= *high
            }),
            Self::Version { numbering, ranges } => test_version(*numbering, ranges, known),
            Self::OsVersion(ranges) => test_os_version(ranges, known),
            Self::Name { any, ignore_case } => Truth::if_known(adapter.name.as_deref(), |name| {
                name_has(name, any, *ignore_case)
            }),
            Self::Toggle { toggle, on: true } => is_on(*toggle),
            Self::Toggle { toggle, on: false } => !is_on(*toggle),
        }
    }
}

#[inline(never)]
fn test_device(ranges: &[(DeviceId, DeviceId)], known: &Known) -> Truth {
    let is_listed = |device| {
        let first_open = ranges.partition_point(|&(_, high)| high < device);
        ranges.get(first_open).is_some_and(|it| it.0 <= device)
    };
    Truth::if_known(known.adapter.device, is_listed)
}

#[inline(never)]
fn test_os_version(ranges: &[VersionRange], known: &Known) -> Truth {
    let key = known.adapter.os_version.map(|version| version.0.first());
    key.map_or(Truth::Unknown, |key| {
        VersionRange::any_holds(ranges, (key, key))
    })
}

#[inline(never)]
fn test_version(numbering: Numbering, ranges: &[VersionRange], known: &Known) -> Truth {
    let versions = &known.adapter.versions;
    match versions
        .iter()
        .find(|version| version.numberings == numbering.into())
    {
        Some(version) => VersionRange::any_holds(ranges, version.keys),
        None => Truth::of(false, may_have_version(numbering, ranges, known)),
    }
}

/// Whether an adapter that states no version in `numbering` may still have one in `ranges`.
#[cold]
fn may_have_version(numbering: Numbering, ranges: &[VersionRange], known: &Known) -> bool {
    let allows = |stated: &DriverVersion| {
        stated.numberings.meets(numbering.companions())
            || VersionRange::any_holds(ranges, stated.keys) != Truth::False
    };
    known.may_have_version_in(numbering) && known.adapter.versions.iter().all(allows)
}

#[inline(never)]
fn name_has(name: &str, needles: &[Text], ignore_case: bool) -> bool {
    needles.iter().any(|needle| match ignore_case {
        true => find_ignoring_case(name, needle).next().is_some(),
        false => name.contains(&**needle),
    })
}
