//! What the resolver decided about the built-in toggles.

use super::{Toggle, ToggleSet};

/// The built-in toggles as decided for one adapter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Toggles {
    pub(super) enabled: ToggleSet,
    pub(super) requested: ToggleSet,
}

impl Toggles {
    /// Exactly these toggles, as if requested by name with no adapter.
    pub fn only(toggles: impl IntoIterator<Item = Toggle>) -> Self {
        let enabled = toggles.into_iter().collect();
        Self {
            enabled,
            requested: enabled,
        }
    }

    /// Whether `toggle` is on.
    pub const fn contains(&self, toggle: Toggle) -> bool {
        self.enabled.contains(toggle)
    }

    /// The toggles that are on.
    pub const fn enabled(&self) -> ToggleSet {
        self.enabled
    }

    /// The toggles that are on and that the caller asked for. A lossy pass runs only then.
    pub const fn requested(&self) -> ToggleSet {
        self.requested
    }
}
