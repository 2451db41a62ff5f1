//! What a GPU is: IDs, versions, and how to tell them from what drivers report.
//!
//! Nothing here knows of toggles.

mod architectures;
#[cfg(tables)]
mod describe;
#[cfg(tables)]
mod identify;
mod ids;
#[cfg(all(tables, feature = "serde"))]
mod json;
mod known;
mod numbering;
mod platform;
#[cfg(tables)]
mod summary;
mod version;
pub(crate) mod vocabulary;

pub(crate) use architectures::{ArchitectureIndex, Architectures};
#[cfg(tables)]
pub use describe::{BadDescription, Description};
#[cfg(live_vulkan)]
pub(crate) use identify::Capabilities;
#[cfg(tables)]
pub use identify::{Found, MAX_REPORT_BYTES, ReportError, VulkanProperties, read_report};
#[cfg(any(feature = "load", not(tables)))]
pub(crate) use ids::parse_number;
pub use ids::{ArchitectureId, DeviceId, DriverId, FactId, VendorId};
pub(crate) use known::{Known, Platforms};
pub use numbering::{DriverVersion, Numbering};
pub use platform::{Backend, DeviceType, Os};
#[cfg(tables)]
pub use summary::{FactValue, Summary};
pub use version::{BadVersion, OsVersion, Version};
pub use vocabulary::{Architecture, Driver, Fact, FactType, Vendor, Vocabulary};

use crate::named::Set;

/// What is known about one GPU, as seen through one API. `None` is unknown.
///
/// Get one from a `wgpu_types::AdapterInfo` with `into()`, from [`VulkanProperties`], from a
/// [`Description`] or from a pasted report with [`read_report`]; or fill in the default, which
/// knows nothing.
///
/// ```
/// use gpu_toggles::adapter::{Adapter, DriverId, DriverVersion, Numbering};
///
/// let mut adapter = Adapter::default();
/// adapter.driver = Some(DriverId(3));
/// adapter.versions.push(DriverVersion::new(Numbering::Mesa, "25.2.1".parse()?));
/// assert!(gpu_toggles::resolve(&adapter).contains(gpu_toggles::Toggle::SpirvPolyfillFloatAbs));
/// # Ok::<(), gpu_toggles::adapter::BadVersion>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adapter {
    /// The back ends that it may be used through: usually one, `Backend::Vulkan.into()`.
    pub backend: Set<Backend>,
    /// The operating system.
    pub os: Option<Os>,
    /// The operating system's version.
    pub os_version: Option<OsVersion>,
    /// The GPU's maker.
    pub vendor: Option<VendorId>,
    /// The GPU's device ID.
    pub device: Option<DeviceId>,
    /// The GPU's architecture, where there is no device ID to tell it by.
    pub architecture: Option<ArchitectureId>,
    /// How the GPU is attached.
    pub device_type: Option<DeviceType>,
    /// The Vulkan driver. Other back ends have none.
    pub driver: Option<DriverId>,
    /// The driver's version in each numbering in which it is known, the stated one first.
    pub versions: Vec<DriverVersion>,
    /// The name that the driver reports.
    pub name: Option<String>,
    /// Capabilities and the like.
    pub facts: Facts,
}

impl Default for Adapter {
    fn default() -> Self {
        Self {
            backend: Backend::NATIVE,
            os: None,
            os_version: None,
            vendor: None,
            device: None,
            architecture: None,
            device_type: None,
            driver: None,
            versions: Vec::new(),
            name: None,
            facts: Facts::default(),
        }
    }
}

impl Adapter {
    /// Adds a version, and what follows from it: NVIDIA's 31.0.15.3623 is also 536.23.
    #[cfg(tables)]
    fn add_version(&mut self, version: DriverVersion, vocabulary: &Vocabulary) {
        self.versions.push(version);
        let vendor = Known::infer(self, vocabulary).vendor();
        if let (Some(Numbering::Windows), Some(&Vendor { numbering, .. })) =
            (version.numbering(), vendor)
        {
            let converted = numbering.convert_from_store(version.version());
            self.versions
                .extend(converted.map(|it| DriverVersion::new(numbering, it)));
        }
    }

    /// Whether the back end, OS, vendor and driver are ever found together. Rules take an adapter
    /// as stated either way, since some drivers report another's ID.
    pub fn is_consistent(&self, vocabulary: &Vocabulary) -> bool {
        let has_stray_driver = self.driver.is_some_and(|driver| driver != DriverId::NONE)
            && !self.backend.contains(Backend::Vulkan);
        !has_stray_driver
            && Platforms::of(self, vocabulary)
                .narrowed(vocabulary)
                .is_some()
    }
}

/// The values of the facts that are known about an adapter. A flag is 0 or 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(Vec<Option<u32>>);

impl Facts {
    /// The value of `fact`, if known.
    pub fn get(&self, fact: FactId) -> Option<u32> {
        *self.0.get(fact.0 as usize)?
    }

    /// Records a flag's or a number's value. [`Vocabulary::fact_id`] gives `fact`.
    pub fn set(&mut self, fact: FactId, value: impl Into<u32>) {
        let place = fact.0 as usize;
        if self.0.len() <= place {
            self.0.resize(place + 1, None);
        }
        self.0[place] = Some(value.into());
    }

    /// The known facts and their values.
    pub fn iter(&self) -> impl Iterator<Item = (FactId, u32)> {
        (0..)
            .zip(&self.0)
            .filter_map(|(place, value)| Some((FactId(place), (*value)?)))
    }
}
