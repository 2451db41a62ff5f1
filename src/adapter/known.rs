//! What follows from what is stated about an adapter.

use super::{
    Adapter, Architecture, Architectures, Backend, Driver, Numbering, Os, Vendor, Version,
    Vocabulary,
};
use crate::named::Set;

/// The back ends, systems, vendors and drivers that an adapter may have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Platforms {
    pub backends: Set<Backend>,
    pub systems: Set<Os>,
    pub vendors: Set<Vendor>,
    pub drivers: Set<Driver>,
}

impl Platforms {
    pub const ANY: Self = Self {
        backends: Backend::NATIVE,
        systems: Set::ALL,
        vendors: Set::ANY,
        drivers: Set::ANY,
    };

    /// As stated, with nothing inferred.
    #[inline]
    pub fn of(adapter: &Adapter, vocabulary: &Vocabulary) -> Self {
        let drivers = match adapter.driver {
            _ if !adapter.backend.contains(Backend::Vulkan) => Set::NONE,
            Some(id) => vocabulary.driver_set(id),
            None => Set::ANY,
        };
        Self {
            backends: adapter.backend,
            systems: adapter.os.map_or(Set::ALL, Set::from),
            vendors: adapter
                .vendor
                .map_or(Set::ANY, |id| vocabulary.vendor_set(id)),
            drivers,
        }
    }

    /// What is stated stands, even against the vocabulary: some drivers report another's ID.
    fn inferred(self, vocabulary: &Vocabulary) -> Self {
        let whatever_the_vendor = || {
            let any = Self {
                vendors: Set::ANY,
                ..self
            };
            Some(Self {
                vendors: self.vendors,
                ..any.narrowed(vocabulary)?
            })
        };
        let narrowed = self.narrowed(vocabulary).or_else(whatever_the_vendor);
        narrowed.unwrap_or(self)
    }

    /// Only the values that occur in some real combination, or `None` if there is no such one.
    pub fn narrowed(self, vocabulary: &Vocabulary) -> Option<Self> {
        let mut found = Self {
            backends: Set::EMPTY,
            systems: Set::EMPTY,
            vendors: Set::EMPTY,
            drivers: Set::EMPTY,
        };
        let mut allow = |backend: Backend, driver: Set<Driver>, systems, vendors| {
            let (systems, vendors) = (self.systems & systems, self.vendors & vendors);
            if self.drivers.meets(driver) && !systems.is_empty() && !vendors.is_empty() {
                found.backends = found.backends | backend.into();
                found.systems = found.systems | systems;
                found.vendors = found.vendors | vendors;
                found.drivers = found.drivers | driver;
            }
        };
        for backend in self.backends.iter() {
            allow(backend, Set::NONE, backend.systems(), Set::ANY);
        }
        if self.backends.contains(Backend::Vulkan) {
            allow(Backend::Vulkan, Set::UNNAMED, Set::ALL, Set::ANY);
            for (place, driver) in self
                .drivers
                .indices()
                .zip(self.drivers.pick(&vocabulary.drivers))
            {
                allow(
                    Backend::Vulkan,
                    Set::at(place),
                    driver.systems,
                    driver.vendors,
                );
            }
        }
        (!found.backends.is_empty()).then_some(found)
    }

    /// The numberings in which such an adapter states its driver's version.
    pub fn numberings(self, vocabulary: &Vocabulary) -> Set<Numbering> {
        let mut found = Set::EMPTY;
        if self.backends.meets(Backend::D3D) && self.drivers.meets(Set::NONE) {
            found = Numbering::Windows.into();
        }
        if self.backends.meets(Backend::ANY_GL) && self.drivers.meets(Set::NONE) {
            found = found | Numbering::Mesa.into() | self.vendors_own_numberings(vocabulary);
        }
        if self.backends.contains(Backend::Vulkan) {
            let mut follows_vendor = self.drivers.meets(Set::UNNAMED);
            for driver in self.drivers.pick(&vocabulary.drivers) {
                found = found | driver.numberings.iter().copied().collect();
                follows_vendor |= driver.numberings.is_empty();
            }
            if follows_vendor {
                found = found | self.vendors_own_numberings(vocabulary);
            }
        }
        found
    }

    /// The numbering of a version that was written for D3D, where Windows' own is the usual one.
    pub fn d3d_numbering(self, version: Version, vocabulary: &Vocabulary) -> Numbering {
        use Numbering::*;
        match (
            self.vendors_own_numberings(vocabulary).only(),
            version.fields(),
        ) {
            (_, [..100]) => Windows,
            (Some(own @ (Nvidia | Intel | Adrenalin)), _) => own.by_shape(version),
            _ => Windows,
        }
    }

    pub fn vendors_own_numberings(self, vocabulary: &Vocabulary) -> Set<Numbering> {
        let named = self
            .vendors
            .pick(&vocabulary.vendors)
            .map(|vendor| vendor.numbering);
        let own: Set<Numbering> = named
            .chain(
                self.vendors
                    .meets(Set::UNNAMED)
                    .then_some(Numbering::Vulkan),
            )
            .collect();
        if own.contains(Numbering::Mali) {
            own | Numbering::MaliG.into()
        } else {
            own
        }
    }
}

/// An adapter with all that can be inferred about it: what rules are matched against.
pub(crate) struct Known<'a> {
    pub adapter: &'a Adapter,
    pub vocabulary: &'a Vocabulary,
    pub platforms: Platforms,
    /// The architectures that it is surely of, and those that it may be of.
    pub architectures: (Architectures, Architectures),
}

impl<'a> Known<'a> {
    #[inline(always)]
    pub fn infer(adapter: &'a Adapter, vocabulary: &'a Vocabulary) -> Self {
        let mut platforms = Platforms::of(adapter, vocabulary);
        let has_driver = adapter.driver.is_some() || !adapter.backend.contains(Backend::Vulkan);
        let has_backend = adapter.backend.only_index().is_some();
        if !(has_backend && has_driver && adapter.os.is_some() && adapter.vendor.is_some()) {
            platforms = platforms.inferred(vocabulary);
        }
        Self::on(platforms, adapter, vocabulary)
    }

    /// `adapter` on `platforms`, with nothing more inferred about those.
    #[inline(always)]
    pub fn on(platforms: Platforms, adapter: &'a Adapter, vocabulary: &'a Vocabulary) -> Self {
        let index = &vocabulary.architecture_index;
        let architectures = match (platforms.vendors.only_index(), adapter.device) {
            _ if platforms.vendors == Set::UNNAMED => (0, 0),
            (Some(vendor), Some(device)) => {
                let exact = index.of_device(vendor, device);
                (exact, exact)
            }
            (vendor, _) => index.without_device(vendor, adapter.architecture),
        };
        Self {
            adapter,
            vocabulary,
            platforms,
            architectures,
        }
    }

    /// Whether its driver has a version in `numbering`, or may have.
    pub fn may_have_version_in(&self, numbering: Numbering) -> bool {
        let related = numbering.companions() | numbering.into();
        let versions = &self.adapter.versions;
        versions
            .iter()
            .any(|stated| stated.numbering() == Some(numbering))
            || versions
                .iter()
                .all(|stated| stated.numberings.meets(related))
                && self.platforms.numberings(self.vocabulary).meets(related)
    }

    pub fn is_in_browser(&self) -> bool {
        self.platforms.backends == Backend::WebGpu.into()
    }

    pub fn vendor(&self) -> Option<&'a Vendor> {
        self.vocabulary
            .vendors
            .get(self.platforms.vendors.only_index()?)
    }

    pub fn driver(&self) -> Option<&'a Driver> {
        self.vocabulary
            .drivers
            .get(self.platforms.drivers.only_index()?)
    }

    pub fn architecture(&self) -> Option<&'a Architecture> {
        self.vocabulary
            .pick_architectures(self.architectures.0)
            .next()
    }
}
