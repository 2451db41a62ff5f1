//! Vulkan's own description of a device: raw IDs and versions, extensions and features.

use std::collections::BTreeMap;

use super::{Packed, Reported};
use crate::adapter::{
    Adapter, Backend, DeviceId, DeviceType, DriverId, FactId, VendorId, Vocabulary,
};

/// The values of `VkPhysicalDeviceProperties` and `VkPhysicalDeviceDriverProperties`, for runtimes
/// that talk to Vulkan themselves.
///
/// ```
/// use gpu_toggles::adapter::{Adapter, DeviceId, DriverId, VendorId, VulkanProperties};
///
/// let raw_version = 25 << 22 | 2 << 12 | 1;
/// let properties = VulkanProperties::new(VendorId(0x1002), DeviceId(0x73BF), DriverId(3), raw_version);
/// let toggles = gpu_toggles::resolve(&Adapter::from(properties));
/// assert!(toggles.contains(gpu_toggles::Toggle::SpirvPolyfillFloatAbs));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VulkanProperties<'a> {
    /// `vendorID`.
    pub vendor: VendorId,
    /// `deviceID`.
    pub device: DeviceId,
    /// `driverID`, or [`DriverId::NONE`] where the driver has no driver properties.
    pub driver: DriverId,
    /// `driverVersion`, packed as the driver gave it.
    pub driver_version: u32,
    /// `deviceType`, if known.
    pub device_type: Option<DeviceType>,
    /// `deviceName`, or empty.
    pub device_name: &'a str,
    /// `driverInfo`, or empty. It holds what `driverVersion` cannot, such as Adrenalin's number.
    pub driver_info: &'a str,
}

impl VulkanProperties<'_> {
    /// The numbers alone.
    pub fn new(vendor: VendorId, device: DeviceId, driver: DriverId, driver_version: u32) -> Self {
        Self {
            vendor,
            device,
            driver,
            driver_version,
            device_type: None,
            device_name: "",
            driver_info: "",
        }
    }

    /// The adapter that these describe, on whatever machine.
    pub fn identify(&self, vocabulary: &Vocabulary) -> Adapter {
        let reported = Reported {
            backend: Some(Backend::Vulkan.into()),
            vendor: self.vendor.0,
            device: self.device.0,
            device_type: self.device_type,
            name: self.device_name,
            driver: "",
            driver_info: self.driver_info,
            driver_id: Some(self.driver),
            driver_version: Some(Packed::Raw(self.driver_version)),
        };
        reported.identify(vocabulary)
    }
}

/// One of this process's adapters.
impl From<VulkanProperties<'_>> for Adapter {
    fn from(properties: VulkanProperties<'_>) -> Self {
        properties
            .identify(Vocabulary::built_in())
            .on_this_machine()
    }
}

/// What facts ask for that became part of Vulkan 1.x, where a driver need not list it.
const CORE_SINCE: [(&str, u32); 13] = [
    ("VK_VERSION_1_1", 1),
    ("VK_KHR_driver_properties", 2),
    ("VK_KHR_16bit_storage", 1),
    ("VK_KHR_create_renderpass2", 2),
    ("VK_KHR_spirv_1_4", 2),
    ("VK_KHR_vulkan_memory_model", 2),
    ("VK_EXT_descriptor_indexing", 2),
    ("VK_KHR_dynamic_rendering", 3),
    ("VK_KHR_shader_integer_dot_product", 3),
    ("VK_KHR_zero_initialize_workgroup_memory", 3),
    ("VK_EXT_shader_demote_to_helper_invocation", 3),
    ("VK_EXT_extended_dynamic_state", 3),
    ("extendedDynamicState", 3),
];

/// A device's extensions, features and formats, under the names that `vulkaninfo` prints.
#[derive(Default)]
pub(crate) struct Capabilities<'a> {
    /// The `x` of Vulkan 1.x.
    pub api_minor: u32,
    /// `None` unless the whole list is known.
    pub extensions: Option<Vec<&'a str>>,
    pub flags: BTreeMap<&'a str, bool>,
}

impl Capabilities<'_> {
    pub fn has(&self, name: &str) -> Option<bool> {
        if CORE_SINCE
            .iter()
            .any(|&(core, minor)| core == name && minor <= self.api_minor)
        {
            return Some(true);
        }
        // An extension keeps its name when it moves from ARM or EXT to KHR.
        fn untagged(extension: &str) -> Option<&str> {
            Some(extension.strip_prefix("VK_")?.split_once('_')?.1)
        }
        match untagged(name) {
            Some(wanted) => Some(
                self.extensions
                    .as_ref()?
                    .iter()
                    .any(|it| untagged(it) == Some(wanted)),
            ),
            None => self.flags.get(name).copied(),
        }
    }

    /// Sets each fact that these settle.
    pub fn add_facts(&self, adapter: &mut Adapter, vocabulary: &Vocabulary) {
        let facts = (0..).map(FactId).zip(vocabulary.facts.iter());
        for (id, fact) in facts.filter(|(_, fact)| !fact.vulkan.is_empty()) {
            let answers = || fact.vulkan.iter().map(|name| self.has(name));
            if answers().any(|answer| answer == Some(false)) {
                adapter.facts.set(id, false);
            } else if answers().all(|answer| answer.is_some()) {
                adapter.facts.set(id, true);
            }
        }
    }
}
