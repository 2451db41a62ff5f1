//! Enums that users spell by name, and sets of them.

use std::fmt;
use std::marker::PhantomData;

/// An enum whose values have names in files and on the command line.
pub trait Named: Copy + Eq + std::str::FromStr<Err = crate::text::UnknownName> + 'static {
    /// Every value.
    const ALL: &'static [Self];

    /// The name in files and on the command line.
    fn name(self) -> &'static str;

    /// The name in prose.
    fn title(self) -> &'static str;

    /// The place in [`Self::ALL`].
    fn index(self) -> usize;
}

/// Declares a [`Named`] enum, each variant as `Variant = "name" | "alias", "Title";`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        $what:literal enum $Enum:ident in $path:path {
            $($(#[$variant_meta:meta])* $Variant:ident = $name:literal $(| $alias:literal)*, $title:literal;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(not(tables), derive(databake::Bake), databake(path = $path))]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[cfg_attr(all(feature = "audit", tables), derive(schemars::JsonSchema))]
        #[non_exhaustive]
        pub enum $Enum {
            $($(#[$variant_meta])* #[cfg_attr(feature = "serde", serde(rename = $name))] $Variant,)*
        }

        impl $crate::named::Named for $Enum {
            const ALL: &'static [Self] = &[$(Self::$Variant),*];

            fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            fn index(self) -> usize {
                self as usize
            }
        }

        impl std::str::FromStr for $Enum {
            type Err = $crate::text::UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                match &*$crate::text::canonical(name) {
                    $($name $(| $alias)* => Ok(Self::$Variant),)*
                    _ => Err($crate::text::UnknownName::new($what, name, [$($name),*])),
                }
            }
        }

        impl std::fmt::Display for $Enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::named::Named::name(*self))
            }
        }
    };
}
pub(crate) use named_enum;

/// A set of values of `T`: those that something may be, or those that a rule accepts.
pub struct Set<T>(u64, PhantomData<T>);

impl<T> Set<T> {
    pub(crate) const EMPTY: Self = Self::from_bits(0);
    pub(crate) const CAPACITY: usize = u64::BITS as usize;

    pub(crate) const fn from_bits(bits: u64) -> Self {
        Self(bits, PhantomData)
    }

    pub(crate) const fn at(index: usize) -> Self {
        Self::from_bits(1 << index)
    }

    /// Whether the set holds nothing.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) const fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub(crate) const fn without(self, other: Self) -> Self {
        Self::from_bits(self.0 & !other.0)
    }

    pub(crate) fn only_index(self) -> Option<usize> {
        self.0
            .is_power_of_two()
            .then(|| self.0.trailing_zeros() as usize)
    }

    pub(crate) fn indices(self) -> impl Iterator<Item = usize> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            index
        })
    }
}

impl<T: Named> Set<T> {
    /// Every value of `T`.
    pub const ALL: Self = Self::from_bits((1 << T::ALL.len()) - 1);

    /// Whether `value` is in the set.
    pub fn contains(self, value: T) -> bool {
        self.meets(value.into())
    }

    /// The member of a set of one.
    pub fn only(self) -> Option<T> {
        self.only_index().map(|index| T::ALL[index])
    }

    /// The members.
    pub fn iter(self) -> impl Iterator<Item = T> {
        self.indices().map(|index| T::ALL[index])
    }
}

impl<T: Named> From<T> for Set<T> {
    fn from(value: T) -> Self {
        Self::at(value.index())
    }
}

impl<T: Named, const N: usize> From<[T; N]> for Set<T> {
    fn from(values: [T; N]) -> Self {
        values.into_iter().collect()
    }
}

impl<T, Part: Into<Set<T>>> FromIterator<Part> for Set<T> {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        parts
            .into_iter()
            .fold(Self::EMPTY, |set, part| set | part.into())
    }
}

impl<T> std::ops::BitOr for Set<T> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_bits(self.0 | other.0)
    }
}

impl<T> std::ops::BitAnd for Set<T> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::from_bits(self.0 & other.0)
    }
}

impl<T> Clone for Set<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Set<T> {}

impl<T> PartialEq for Set<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Set<T> {}

impl<T> std::hash::Hash for Set<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Set({:#b})", self.0)
    }
}

#[cfg(not(tables))]
impl<T> databake::Bake for Set<T> {
    fn bake(&self, _: &databake::CrateEnv) -> databake::TokenStream {
        let bits = self.0;
        databake::quote!(crate::named::Set::from_bits(#bits))
    }
}

#[cfg(not(tables))]
impl<T> databake::BakeSize for Set<T> {
    fn borrows_size(&self) -> usize {
        0
    }
}
