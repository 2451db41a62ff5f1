//! What the database says of a toggle, apart from its rules.

use crate::named::named_enum;
use crate::text::{List, Text};

named_enum! {
    /// When a toggle is decided. A stage inherits the toggles of those before it.
    "stage" enum Stage in crate::database {
        /// Before there is any adapter.
        Instance = "instance", "instance";
        /// When an adapter is chosen.
        Adapter = "adapter", "adapter";
        /// When a device is created.
        Device = "device", "device";
    }
}

named_enum! {
    /// What sort of thing a toggle is.
    "kind" enum Kind in crate::database {
        /// Advice to use another adapter.
        AvoidAdapter = "avoid_adapter", "advice to avoid the adapter";
        /// Advice to do without a feature.
        AvoidFeature = "avoid_feature", "advice to avoid a feature";
        /// Dodges a fault or a gap in a driver.
        Workaround = "workaround", "workaround";
        /// Uses something optional.
        Capability = "capability", "use of a capability";
        /// Helps to find faults.
        Debugging = "debugging", "debugging switch";
        /// Gives up a safety guarantee.
        Unsafe = "unsafe", "unsafe switch";
    }
}

named_enum! {
    /// Who acts on a toggle.
    "applier" enum AppliedBy in crate::database {
        /// A shader pass in this crate.
        Pass = "pass", "a gpu-toggles shader pass";
        /// wgpu or naga does it already.
        Wgpu = "wgpu", "wgpu itself";
        /// It is up to the caller.
        Runtime = "runtime", "your runtime";
    }
}

/// A toggle's place in its database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct ToggleId(pub u32);

impl ToggleId {
    pub(crate) fn place(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn word(self) -> usize {
        self.place() / 64
    }

    pub(crate) fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// A toggle's entry in a database.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct ToggleInfo {
    /// The name in requests and rules.
    pub name: Text,
    /// What it does.
    pub description: Text,
    /// The bug report, or the upstream source where there is none.
    pub bug: Option<Text>,
    /// More links.
    pub see: List<Text>,
    /// When it is decided.
    pub stage: Stage,
    /// What sort of thing it is.
    pub kind: Kind,
    /// Who acts on it.
    pub applied_by: AppliedBy,
    /// Whether it changes results or gives something up.
    pub lossy: bool,
    /// What this crate's pass cannot cover, or why there can be no pass.
    pub gap: Option<Text>,
    /// What the end user would see, as in "can crash at start-up".
    pub symptom: Option<Text>,
    /// Its old names.
    pub aliases: List<Text>,
    /// When its rules were last held against their sources, as `YYYY-MM-DD`.
    pub reviewed: Option<Text>,
}

impl ToggleInfo {
    /// The value that it takes when its rules hang on something unknown.
    pub fn safe_value(&self) -> bool {
        self.kind == Kind::Workaround && !self.lossy
    }
}

/// What a name in a request stands for.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub enum Meaning {
    Toggle(ToggleId),
    Removed { reason: Text, see: List<Text> },
}
