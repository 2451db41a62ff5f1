//! Toggles and their rules: the schema, the loader, and the tables that they compile to.
//!
//! The build script runs this same code on `toggles.toml`. Nothing here knows of naga or wgpu.

#[cfg(tables)]
mod built_in;
mod condition;
mod index;
#[cfg(any(feature = "load", not(tables)))]
pub(crate) mod load;
mod range;
mod rule;
mod toggle;
#[cfg(tables)]
pub(crate) mod wording;

pub(crate) use condition::Condition;
pub use condition::Truth;
pub(crate) use index::{Batch, Bucket, Index, OpenRule, Test};
#[cfg(any(feature = "load", not(tables)))]
pub use load::{Code, Finding, Findings, MAX_DATABASE_BYTES};
pub(crate) use range::{Bound, VersionRange};
pub use rule::Effect;
pub(crate) use rule::{Outcomes, Rule};
pub use toggle::{AppliedBy, Kind, Stage, ToggleInfo};
pub(crate) use toggle::{Meaning, ToggleId};
#[cfg(tables)]
pub use wording::RuleInfo;

use crate::adapter::Vocabulary;
use crate::text::{List, Text, UnknownName, canonical, joined};

/// A set of toggles with their rules: the built-in one, or one loaded at run time.
///
/// ```
/// use gpu_toggles::Database;
///
/// let toggle = Database::built_in().toggle("spirv_polyfill_f32_abs")?;
/// assert_eq!(toggle.name, "spirv_polyfill_float_abs");
/// # Ok::<(), gpu_toggles::NameError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Database {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) toggles: List<ToggleInfo>,
    /// By stage, then by toggle, then from the weakest to the strongest.
    pub(crate) rules: List<Rule>,
    /// Current, old and removed names, sorted.
    pub(crate) names: List<(Text, Meaning)>,
    /// The files that it was read from, in order.
    pub(crate) files: List<Text>,
    /// Each toggle's safe value, one bit each.
    pub(crate) safe_values: List<u64>,
    pub(crate) index: Index,
}

/// A name that is not a toggle's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// It never was one.
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    /// It was one once.
    #[error("toggle `{name}` was removed: {reason}")]
    Removed {
        /// The name.
        name: String,
        /// Why it went, and what to see instead.
        reason: String,
    },
}

impl Database {
    /// The vendors, drivers, architectures and facts.
    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// Every toggle, in the order of their names.
    pub fn toggles(&self) -> impl Iterator<Item = &ToggleInfo> {
        self.ids().map(|id| self.info(id))
    }

    /// The toggle with this name or old name.
    pub fn toggle(&self, name: &str) -> Result<&ToggleInfo, NameError> {
        self.id(name).map(|id| self.info(id))
    }

    /// In the order of the toggles' names.
    pub(crate) fn ids(&self) -> impl Iterator<Item = ToggleId> {
        self.names
            .iter()
            .filter_map(|(name, meaning)| match *meaning {
                Meaning::Toggle(id) if self.info(id).name == *name => Some(id),
                _ => None,
            })
    }

    pub(crate) fn info(&self, id: ToggleId) -> &ToggleInfo {
        &self.toggles[id.place()]
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        let place = self
            .names
            .binary_search_by(|(known, _)| (**known).cmp(name))
            .ok()?;
        Some(&self.names[place].1)
    }

    /// The toggle with exactly this name or old name.
    pub(crate) fn find(&self, name: &str) -> Option<ToggleId> {
        match self.meaning(name)? {
            Meaning::Toggle(id) => Some(*id),
            Meaning::Removed { .. } => None,
        }
    }

    /// The toggle with this name, however it is typed.
    pub(crate) fn id(&self, typed: &str) -> Result<ToggleId, NameError> {
        match self
            .meaning(typed)
            .or_else(|| self.meaning(&canonical(typed)))
        {
            Some(Meaning::Toggle(id)) => Ok(*id),
            Some(Meaning::Removed { reason, see }) => {
                let mut reason = reason.to_string();
                if !see.is_empty() {
                    reason = format!("{reason} See {}.", joined(see.iter(), "and"));
                }
                Err(NameError::Removed {
                    name: canonical(typed).into_owned(),
                    reason,
                })
            }
            None => {
                let names = self.toggles.iter().map(|toggle| &*toggle.name);
                Err(UnknownName::new("toggle", typed, names).into())
            }
        }
    }

    /// From the weakest to the strongest.
    pub(crate) fn rules_of(&self, id: ToggleId) -> &[Rule] {
        let order = |id| (self.info(id).stage, id);
        let start = self
            .rules
            .partition_point(|rule| order(rule.toggle) < order(id));
        let rest = &self.rules[start..];
        &rest[..rest.partition_point(|rule| rule.toggle == id)]
    }
}
