//! The built-in toggles as a type, and sets of them.

use std::fmt;
use std::str::FromStr;

use crate::database::{AppliedBy, Database, NameError, ToggleId, ToggleInfo};
use crate::named::Set;

include!(concat!(env!("OUT_DIR"), "/toggle.rs"));

impl Toggle {
    /// Its entry in the built-in database.
    pub fn info(self) -> &'static ToggleInfo {
        Database::built_in().info(ToggleId(self as u32))
    }

    /// Its name in the database.
    pub fn name(self) -> &'static str {
        &self.info().name
    }

    /// Who acts on it.
    pub fn applied_by(self) -> AppliedBy {
        self.info().applied_by
    }

    /// Whether it changes results or gives something up.
    pub fn is_lossy(self) -> bool {
        self.info().lossy
    }

    /// What this crate's pass cannot cover, or why there can be no pass.
    pub fn gap(self) -> Option<&'static str> {
        self.info().gap.as_deref()
    }
}

impl FromStr for Toggle {
    type Err = NameError;

    fn from_str(name: &str) -> Result<Self, NameError> {
        Database::built_in()
            .id(name)
            .map(|id| Self::ALL[id.place()])
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Toggle {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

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
    /// The set that holds nothing.
    pub const EMPTY: Self = Self([0; WORDS]);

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
        let words = self.0.into_iter().enumerate();
        let places = words.flat_map(|(word, bits)| {
            Set::<Toggle>::from_bits(bits)
                .indices()
                .map(move |bit| word * 64 + bit)
        });
        places.map(|place| Toggle::ALL[place])
    }
}

impl std::ops::BitAnd for ToggleSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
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
