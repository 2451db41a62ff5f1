//! The vendors, drivers, architectures and facts that have names.

use super::ids::parse_number;
use super::{
    ArchitectureIndex, Architectures, DeviceId, DriverId, FactId, Numbering, Os, VendorId,
};
use crate::named::{Set, named_enum};
use crate::text::{List, Text, UnknownName, canonical};

/// A maker of GPUs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
#[non_exhaustive]
pub struct Vendor {
    /// The name in rules and on the command line.
    pub name: Text,
    /// Other names that work there.
    pub aliases: List<Text>,
    /// The name in prose.
    pub title: Text,
    /// The ID that its adapters report.
    pub id: VendorId,
    /// The numbering of its own driver.
    pub numbering: Numbering,
    /// Words that give it away in an adapter's name.
    pub seen_as: List<Text>,
}

/// A Vulkan driver.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
#[non_exhaustive]
pub struct Driver {
    /// The name in rules and on the command line.
    pub name: Text,
    /// Other names that work there.
    pub aliases: List<Text>,
    /// The name in prose.
    pub title: Text,
    /// The ID that it reports.
    pub id: DriverId,
    /// The numberings that its releases may be in, the usual one first. With none, the vendor's.
    pub numberings: List<Numbering>,
    /// The vendors whose GPUs it drives.
    pub vendors: Set<Vendor>,
    /// The systems that it runs on.
    pub systems: Set<Os>,
    /// Text that gives it away in `driverName`.
    pub reports: List<Text>,
    /// Words that give it away in an adapter's name.
    pub seen_as: List<Text>,
}

/// A family of one vendor's GPUs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
#[non_exhaustive]
pub struct Architecture {
    /// The name in rules and on the command line.
    pub name: Text,
    /// The name in prose.
    pub title: Text,
    /// Its maker.
    pub vendor: VendorId,
    /// Its device IDs, as ranges that include both ends.
    pub devices: List<(DeviceId, DeviceId)>,
    /// Text that gives it away in an adapter's name.
    pub seen_as: List<Text>,
}

named_enum! {
    /// The values that a fact takes.
    "type of fact" enum FactType in crate::adapter {
        /// `true` or `false`.
        Flag = "flag", "true or false";
        /// A whole number.
        Number = "number", "a whole number";
    }
}

/// Something that a runtime can find out about an adapter, such as an optional capability.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
#[non_exhaustive]
pub struct Fact {
    /// The name in rules and on the command line.
    pub name: Text,
    /// What it means.
    pub description: Text,
    /// The values that it takes.
    pub values: FactType,
    /// The Vulkan extensions, features and formats that make it true, if all are there.
    pub vulkan: List<Text>,
}

/// The vendors, drivers, architectures and facts that a database knows.
///
/// A file loaded at run time only appends to these lists, so a place in one stays valid.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(tables), derive(databake::Bake), databake(path = crate::adapter))]
#[non_exhaustive]
pub struct Vocabulary {
    /// The vendors.
    pub vendors: List<Vendor>,
    /// The drivers, starting with `none`.
    pub drivers: List<Driver>,
    /// The architectures.
    pub architectures: List<Architecture>,
    /// The facts.
    pub facts: List<Fact>,
    #[doc(hidden)]
    pub architecture_index: ArchitectureIndex,
}

impl<T> Set<T> {
    /// Stands for every vendor or driver that has no name.
    pub(crate) const UNNAMED: Self = Self::at(Self::CAPACITY - 1);
    pub(crate) const ANY: Self = Self::from_bits(u64::MAX);

    /// The entry of `list` that `is_it`, or the unnamed one.
    fn find(list: &[T], is_it: impl Fn(&T) -> bool) -> Self {
        list.iter().position(is_it).map_or(Self::UNNAMED, Self::at)
    }

    /// The members, as entries of `list`.
    pub(crate) fn pick(self, list: &[T]) -> impl Iterator<Item = &T> {
        self.indices().map_while(|index| list.get(index))
    }
}

impl Set<Driver> {
    /// The driver that reports no ID, and that of every back end but Vulkan.
    pub(crate) const NONE: Self = Self::at(0);
}

/// An entry that rules and users refer to by name.
pub(crate) trait Entry {
    const WHAT: &str;

    fn name(&self) -> &str;

    fn aliases(&self) -> &[Text] {
        &[]
    }

    fn is_called(&self, name: &str) -> bool {
        self.name() == name || self.aliases().iter().any(|alias| alias == name)
    }
}

macro_rules! entry {
    ($Entry:ident, $what:literal $(, $aliases:ident)?) => {
        impl Entry for $Entry {
            const WHAT: &str = $what;

            fn name(&self) -> &str {
                &self.name
            }

            $(fn aliases(&self) -> &[Text] {
                &self.$aliases
            })?
        }
    };
}

entry!(Vendor, "vendor", aliases);
entry!(Driver, "driver", aliases);
entry!(Architecture, "architecture");
entry!(Fact, "fact");

/// The place in `list` of the entry called `name`.
pub(crate) fn place_of<T: Entry>(list: &[T], name: &str) -> Result<usize, UnknownName> {
    let place = |name: &str| list.iter().position(|entry| entry.is_called(name));
    place(name)
        .or_else(|| place(&canonical(name)))
        .ok_or_else(|| UnknownName::new(T::WHAT, name, list.iter().map(T::name)))
}

impl Vocabulary {
    /// The vendor with this ID.
    pub fn vendor(&self, id: VendorId) -> Option<&Vendor> {
        self.vendors.iter().find(|vendor| vendor.id == id)
    }

    /// The driver with this ID.
    pub fn driver(&self, id: DriverId) -> Option<&Driver> {
        self.drivers.iter().find(|driver| driver.id == id)
    }

    /// A vendor by its name, or its ID in decimal or hex.
    pub fn vendor_id(&self, name: &str) -> Result<VendorId, UnknownName> {
        match parse_number(name) {
            Some(id) => Ok(VendorId(id)),
            None => Ok(self.vendors[place_of(&self.vendors, name)?].id),
        }
    }

    /// A driver by its name, its name in `VkDriverId`, or its ID.
    pub fn driver_id(&self, name: &str) -> Result<DriverId, UnknownName> {
        if let Some(id) = parse_number(name) {
            return Ok(DriverId(id));
        }
        let name = canonical(name);
        let name = name
            .trim_start_matches("vk_")
            .trim_start_matches("driver_id_");
        Ok(self.drivers[place_of(&self.drivers, name.trim_end_matches("_khr"))?].id)
    }

    /// A fact by its name.
    pub fn fact_id(&self, name: &str) -> Result<FactId, UnknownName> {
        place_of(&self.facts, name).map(|place| FactId(place as u32))
    }

    pub(crate) fn fact(&self, id: FactId) -> &Fact {
        &self.facts[id.0 as usize]
    }

    pub(crate) fn vendor_set(&self, id: VendorId) -> Set<Vendor> {
        Set::find(&self.vendors, |vendor| vendor.id == id)
    }

    pub(crate) fn driver_set(&self, id: DriverId) -> Set<Driver> {
        Set::find(&self.drivers, |driver| driver.id == id)
    }

    pub(crate) fn pick_architectures(
        &self,
        set: Architectures,
    ) -> impl Iterator<Item = &Architecture> {
        let places = self.architectures.iter().enumerate();
        places
            .filter(move |(place, _)| set >> place & 1 != 0)
            .map(|(_, entry)| entry)
    }
}
