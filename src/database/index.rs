//! For each back end and vendor, and each Vulkan driver, the rules that those leave open, arranged
//! so that a condition is tested once for all the rules that have it.

use super::{Condition, Effect, Outcomes};
use crate::adapter::{Backend, FactId, Platforms, Vendor, Vocabulary};
use crate::named::{Named, Set};
use crate::text::List;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Index {
    /// A row for each back end and one for any; in each, a column for each named vendor, one for the
    /// unnamed ones and one for any. A very large database has the last column only.
    pub by_backend_and_vendor: List<Bucket>,
    /// For each driver on Vulkan, the vendors that it is found with, and the bucket for that case.
    pub by_driver: List<(Set<Vendor>, Bucket)>,
}

/// The work that is left once an adapter's back end, vendor and perhaps driver are known.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Bucket {
    /// What the rules that surely hold have decided.
    pub start: List<Outcomes>,
    pub batches: List<Batch>,
}

/// Up to 64 open rules, none of which reads a toggle that another sets. A set of them is one word.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Batch {
    /// From the weakest to the strongest, for each toggle.
    pub rules: List<OpenRule>,
    /// Whether a fact is at most a number. Most conditions are of this form, or its opposite.
    pub facts: List<Test<(FactId, u32)>>,
    /// The others. Cheap ones come first, so that the dear ones are often not needed.
    pub tests: List<Test<Condition>>,
    /// The rules of the first toggle, if the batch before has weaker ones of it.
    pub continuing: u64,
    /// The rules that have exceptions.
    pub excepting: u64,
}

/// What a rule of a batch does where it holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct OpenRule {
    /// Its place in the database.
    pub place: u16,
    /// Its toggle, as a word of outcomes and a bit in that.
    pub word: u16,
    pub bit: u64,
    pub effect: Effect,
    /// The effect that the toggle has at the bucket's start.
    pub replaces: Effect,
    /// The rules of the batch, less itself and those that it beats.
    pub spares: u64,
}

/// A condition, and the rules of a batch that hang on it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::database))]
pub struct Test<C> {
    pub condition: C,
    /// The rules that need it or its opposite.
    pub concerns: u64,
    /// The rules that are left where it fails, and where it holds.
    pub leaves: [u64; 2],
}

impl Index {
    #[inline(always)]
    pub fn bucket(&self, platforms: &Platforms, vocabulary: &Vocabulary) -> &Bucket {
        let driver = platforms.drivers.only_index();
        if platforms.backends == Backend::Vulkan.into()
            && let Some((vendors, bucket)) = driver.and_then(|place| self.by_driver.get(place))
            && platforms.vendors.is_within(*vendors)
        {
            return bucket;
        }
        let rows = Backend::ALL.len() + 1;
        let columns = self.by_backend_and_vendor.len() / rows;
        let row = platforms.backends.only_index().unwrap_or(rows - 1);
        let column = platforms.vendors.only_index();
        let column = column.map_or(usize::MAX, |place| place.min(vocabulary.vendors.len()));
        &self.by_backend_and_vendor[row * columns + column.min(columns - 1)]
    }
}
