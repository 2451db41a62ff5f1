//! The built-in toggles as a type, and sets of them.

use std::fmt;

include!(concat!(env!("OUT_DIR"), "/toggle.rs"));

impl fmt::Display for Toggle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

pub(super) const WORDS: usize = Toggle::ALL.len().div_ceil(64);

/// A set of built-in toggles, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ToggleSet(pub(super) [u64; WORDS]);

impl ToggleSet {
    /// Whether `toggle` is in the set.
    pub const fn contains(&self, toggle: Toggle) -> bool {
        self.0[toggle as usize / 64] >> (toggle as usize % 64) & 1 != 0
    }

    /// Adds `toggle`.
    pub const fn insert(&mut self, toggle: Toggle) {
        self.0[toggle as usize / 64] |= 1 << (toggle as usize % 64);
    }

    /// Whether the set holds nothing.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    /// The members, in the order of [`Toggle::ALL`].
    pub fn iter(&self) -> impl Iterator<Item = Toggle> + use<> {
        let set = *self;
        Toggle::ALL
            .iter()
            .copied()
            .filter(move |&toggle| set.contains(toggle))
    }
}

impl FromIterator<Toggle> for ToggleSet {
    fn from_iter<I: IntoIterator<Item = Toggle>>(toggles: I) -> Self {
        let mut set = Self::default();
        toggles.into_iter().for_each(|toggle| set.insert(toggle));
        set
    }
}

impl fmt::Debug for ToggleSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
