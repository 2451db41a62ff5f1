//! From the strings and numbers that drivers report to an [`Adapter`].

mod host;
mod log;
mod name;
mod report;
mod versions;
mod vulkan;
mod vulkaninfo;

pub(super) use name::model_of;
pub use report::{Found, MAX_REPORT_BYTES, ReportError, read_report};
pub(crate) use vulkan::Capabilities;
pub use vulkan::VulkanProperties;
use wgpu_types::AdapterInfo;

use super::{
    Adapter, Backend, DeviceId, DeviceType, DriverId, DriverVersion, Known, VendorId, Version,
    Vocabulary,
};
use crate::named::Set;
use crate::text::one_line;

/// What a driver says of itself, from whichever source. An ID of 0 is unknown.
#[derive(Default)]
struct Reported<'a> {
    backend: Option<Set<Backend>>,
    vendor: u32,
    device: u32,
    device_type: Option<DeviceType>,
    name: &'a str,
    driver: &'a str,
    driver_info: &'a str,
    driver_id: Option<DriverId>,
    driver_version: Option<Packed>,
}

/// Vulkan's `driverVersion`.
#[derive(Clone, Copy)]
enum Packed {
    Raw(u32),
    /// As `vulkaninfo` prints it.
    Dotted(Version),
}

impl Reported<'_> {
    fn identify(&self, vocabulary: &Vocabulary) -> Adapter {
        let name = Some(one_line(self.name)).filter(|name| !name.is_empty());
        let mut adapter = Adapter {
            backend: self.backend.unwrap_or(Backend::NATIVE),
            device_type: self.device_type,
            ..Adapter::default()
        };
        let text = name.as_deref().unwrap_or_default();
        adapter.vendor = (self.vendor != 0).then_some(VendorId(self.vendor));
        adapter.vendor = adapter.vendor.or_else(|| name::vendor_in(text, vocabulary));
        adapter.device = (self.device != 0).then_some(DeviceId(self.device));
        adapter.device = adapter.device.or_else(|| name::device_in(text));
        if let (Some(vendor), None) = (adapter.vendor, adapter.device) {
            adapter.architecture = name::architecture_in(text, vendor, vocabulary);
        }
        if adapter.backend.contains(Backend::Vulkan) {
            adapter.driver = self
                .driver_id
                .or_else(|| self.driver_in_strings(text, vocabulary));
        }
        if adapter.backend == Backend::Metal.into() {
            name::add_metal_facts(text, &mut adapter, vocabulary);
        }
        // wgpu 0.20 split GL_VERSION across the two fields, at any space.
        let strings = [self.driver, self.driver_info].join(" ");
        if adapter.backend.is_within(Backend::ANY_GL) {
            versions::add_gl_api(strings.trim(), text, &mut adapter, vocabulary);
        }
        self.add_versions(&strings, &mut adapter, vocabulary);
        adapter.name = name;
        adapter
    }

    fn driver_in_strings(&self, name: &str, vocabulary: &Vocabulary) -> Option<DriverId> {
        match self.driver.trim() {
            // wgpu writes `?` where the driver has no name to give.
            "" | "?" if self.backend == Some(Backend::Vulkan.into()) => {
                name::driver_in(name, vocabulary)
            }
            "" | "?" => None,
            driver => name::driver_reporting(driver, vocabulary),
        }
    }

    fn add_versions(&self, strings: &str, adapter: &mut Adapter, vocabulary: &Vocabulary) {
        let known = Known::infer(adapter, vocabulary);
        let own = known
            .driver()
            .and_then(|driver| driver.numberings.first().copied());
        let own = own.or(known.vendor().map(|vendor| vendor.numbering));
        let mut stated = match known.platforms.backends.is_within(Backend::ANY_GL) {
            true => versions::in_gl_strings(strings, self.name),
            false => versions::in_native_strings(self.driver, self.driver_info, own),
        };
        // Without a driver ID there is no telling whether the vendor's packing or Mesa's was used.
        let packing = own.filter(|_| adapter.driver.is_some());
        let packed = packing
            .zip(self.driver_version)
            .and_then(|(own, packed)| match packed {
                Packed::Raw(raw) => DriverVersion::unpack(own, raw),
                Packed::Dotted(version) if version.fields().starts_with(&[0, 0]) => None,
                Packed::Dotted(version) => Some(DriverVersion::read(own, version)),
            });
        // In the same numbering the text says more: a raw number has no room for `-rc2`.
        let adds = |packed: &DriverVersion| {
            let numberings = stated.iter().filter_map(DriverVersion::numbering);
            numberings
                .into_iter()
                .all(|it| it.companions().meets(packed.numberings))
        };
        let packed = packed.filter(adds);
        stated.extend(packed);
        for version in stated {
            adapter.add_version(version, vocabulary);
        }
    }
}

impl Adapter {
    /// The adapter that `info` describes, on whatever machine. For one of this process's own,
    /// `into()` adds the OS, its version and the pointer width.
    pub fn identify(info: &AdapterInfo, vocabulary: &Vocabulary) -> Self {
        Reported::from(info).identify(vocabulary)
    }

    /// Sets a fact that identification knows how to find, if the vocabulary has it.
    fn note(&mut self, fact: &str, value: impl Into<u32>, vocabulary: &Vocabulary) {
        if let Ok(fact) = vocabulary.fact_id(fact) {
            self.facts.set(fact, value);
        }
    }
}

impl DeviceType {
    pub(crate) fn of(kind: wgpu_types::DeviceType) -> Option<Self> {
        match kind {
            wgpu_types::DeviceType::DiscreteGpu => Some(Self::Discrete),
            wgpu_types::DeviceType::IntegratedGpu => Some(Self::Integrated),
            wgpu_types::DeviceType::VirtualGpu => Some(Self::Virtual),
            wgpu_types::DeviceType::Cpu => Some(Self::Cpu),
            wgpu_types::DeviceType::Other => None,
        }
    }
}

impl<'a> From<&'a AdapterInfo> for Reported<'a> {
    fn from(info: &'a AdapterInfo) -> Self {
        use wgpu_types::Backend as Wgpu;
        Self {
            backend: match info.backend {
                Wgpu::Vulkan => Some(Backend::Vulkan.into()),
                Wgpu::Metal => Some(Backend::Metal.into()),
                Wgpu::Dx12 => Some(Backend::Dx12.into()),
                Wgpu::Gl => Some(Backend::ANY_GL),
                // No driver stands behind the no-op back end, so as in a browser we apply nothing.
                Wgpu::BrowserWebGpu | Wgpu::Noop => Some(Backend::WebGpu.into()),
            },
            vendor: info.vendor,
            device: info.device,
            device_type: DeviceType::of(info.device_type),
            name: &info.name,
            driver: &info.driver,
            driver_info: &info.driver_info,
            ..Self::default()
        }
    }
}

/// One of this process's adapters.
impl From<&AdapterInfo> for Adapter {
    fn from(info: &AdapterInfo) -> Self {
        Self::identify(info, Vocabulary::built_in()).on_this_machine()
    }
}

/// One of this process's adapters.
impl From<AdapterInfo> for Adapter {
    fn from(info: AdapterInfo) -> Self {
        Self::from(&info)
    }
}
