//! Asks a live Vulkan adapter what `AdapterInfo` leaves out. This is the crate's only `unsafe`.

#![allow(unsafe_code)]

use std::collections::BTreeMap;

use ash::vk;

use crate::Adapter;
use crate::adapter::{
    Capabilities, DeviceId, DeviceType, DriverId, VendorId, Vocabulary, VulkanProperties,
};

/// `None` on other back ends, and on Vulkan 1.0, which has no way to ask.
pub fn probe(
    adapter: &wgpu::Adapter,
    info: &wgpu::AdapterInfo,
    vocabulary: &Vocabulary,
) -> Option<Adapter> {
    // SAFETY: the handles are only queried, never destroyed or changed, and `hal` keeps them alive.
    let hal = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let (instance, device) = (
        hal.shared_instance().raw_instance(),
        hal.raw_physical_device(),
    );
    let properties = hal.physical_device_capabilities().properties();
    let api_version = properties
        .api_version
        .min(hal.shared_instance().instance_api_version());
    if api_version < vk::API_VERSION_1_1 {
        return None;
    }
    // SAFETY: `device` is one of `instance`'s, as in every query below.
    let extensions = unsafe { instance.enumerate_device_extension_properties(device) }.ok()?;
    let names = extensions
        .iter()
        .filter_map(|it| it.extension_name_as_c_str().ok()?.to_str().ok());
    let mut capabilities = Capabilities {
        api_minor: vk::api_version_minor(api_version),
        extensions: Some(names.collect()),
        flags: BTreeMap::new(),
    };

    // A structure that the device does not know may not be passed to it, and stays zeroed.
    macro_rules! query {
        ($extension:literal, $Structure:ident, $Chain:ident, $call:ident) => {{
            let mut structure = vk::$Structure::default();
            if capabilities.has($extension) == Some(true) {
                // SAFETY: Vulkan 1.1 has the call, and the device has the structure's extension.
                unsafe {
                    instance.$call(device, &mut vk::$Chain::default().push_next(&mut structure))
                };
            }
            structure
        }};
    }
    macro_rules! properties {
        ($extension:literal, $Structure:ident) => {
            query!(
                $extension,
                $Structure,
                PhysicalDeviceProperties2,
                get_physical_device_properties2
            )
        };
    }
    macro_rules! features {
        ($($extension:literal, $Structure:ident: $($field:ident = $name:literal),+;)*) => {$(
            let features = query!($extension, $Structure, PhysicalDeviceFeatures2, get_physical_device_features2);
            $(capabilities.flags.insert($name, features.$field == vk::TRUE);)+
        )*};
    }
    features! {
        "VK_KHR_vulkan_memory_model", PhysicalDeviceVulkanMemoryModelFeatures:
            vulkan_memory_model = "vulkanMemoryModel",
            vulkan_memory_model_device_scope = "vulkanMemoryModelDeviceScope";
        "VK_KHR_dynamic_rendering", PhysicalDeviceDynamicRenderingFeatures:
            dynamic_rendering = "dynamicRendering";
        "VK_EXT_extended_dynamic_state", PhysicalDeviceExtendedDynamicStateFeaturesEXT:
            extended_dynamic_state = "extendedDynamicState";
        "VK_KHR_zero_initialize_workgroup_memory", PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures:
            shader_zero_initialize_workgroup_memory = "shaderZeroInitializeWorkgroupMemory";
        "VK_EXT_shader_demote_to_helper_invocation", PhysicalDeviceShaderDemoteToHelperInvocationFeatures:
            shader_demote_to_helper_invocation = "shaderDemoteToHelperInvocation";
        "VK_KHR_16bit_storage", PhysicalDevice16BitStorageFeatures:
            storage_input_output16 = "storageInputOutput16";
        "VK_EXT_robustness2", PhysicalDeviceRobustness2FeaturesEXT:
            robust_image_access2 = "robustImageAccess2",
            robust_buffer_access2 = "robustBufferAccess2";
        "VK_KHR_shader_integer_dot_product", PhysicalDeviceShaderIntegerDotProductFeatures:
            shader_integer_dot_product = "shaderIntegerDotProduct";
        "VK_KHR_shader_maximal_reconvergence", PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR:
            shader_maximal_reconvergence = "shaderMaximalReconvergence";
        "VK_KHR_shader_subgroup_uniform_control_flow", PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR:
            shader_subgroup_uniform_control_flow = "shaderSubgroupUniformControlFlow";
        "VK_EXT_rasterization_order_attachment_access", PhysicalDeviceRasterizationOrderAttachmentAccessFeaturesEXT:
            rasterization_order_color_attachment_access = "rasterizationOrderColorAttachmentAccess";
    }
    let driver = properties!("VK_KHR_driver_properties", PhysicalDeviceDriverProperties);
    let indexing = properties!(
        "VK_EXT_descriptor_indexing",
        PhysicalDeviceDescriptorIndexingProperties
    );
    let stages = properties!("VK_VERSION_1_1", PhysicalDeviceSubgroupProperties).supported_stages;
    let is_attachment = |format| {
        // SAFETY: these formats are core.
        let tilings = unsafe { instance.get_physical_device_format_properties(device, format) };
        tilings
            .optimal_tiling_features
            .contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
    };
    capabilities.flags.extend([
        (
            "robustBufferAccessUpdateAfterBind",
            indexing.robust_buffer_access_update_after_bind == vk::TRUE,
        ),
        (
            "SHADER_STAGE_COMPUTE_BIT",
            stages.contains(vk::ShaderStageFlags::COMPUTE),
        ),
        (
            "SHADER_STAGE_FRAGMENT_BIT",
            stages.contains(vk::ShaderStageFlags::FRAGMENT),
        ),
        (
            "FORMAT_D32_SFLOAT_S8_UINT",
            is_attachment(vk::Format::D32_SFLOAT_S8_UINT),
        ),
        (
            "FORMAT_D24_UNORM_S8_UINT",
            is_attachment(vk::Format::D24_UNORM_S8_UINT),
        ),
        ("FORMAT_S8_UINT", is_attachment(vk::Format::S8_UINT)),
    ]);

    let mut exact = VulkanProperties::new(
        VendorId(properties.vendor_id),
        DeviceId(properties.device_id),
        DriverId(driver.driver_id.as_raw().cast_unsigned()),
        properties.driver_version,
    );
    exact.device_type = DeviceType::of(info.device_type);
    (exact.device_name, exact.driver_info) = (&info.name, &info.driver_info);
    let mut adapter = exact.identify(vocabulary);
    capabilities.add_facts(&mut adapter, vocabulary);
    Some(adapter)
}
