//! From the strings and numbers that each driver reports to an adapter.

use gpu_toggles::adapter::{
    Backend, DeviceId, DriverId, Os, VendorId, Vocabulary, VulkanProperties,
};
use gpu_toggles::{Adapter, resolve};
use wgpu_types::{AdapterInfo, Backend as Wgpu, DeviceType};

fn info(backend: Wgpu, vendor: u32, name: &str, driver: &str, driver_info: &str) -> AdapterInfo {
    let (name, driver, driver_info) = (name.into(), driver.into(), driver_info.into());
    AdapterInfo {
        vendor,
        name,
        driver,
        driver_info,
        ..AdapterInfo::new(DeviceType::Other, backend)
    }
}

#[test]
fn each_drivers_strings() {
    use Wgpu::*;
    let adreno = "Qualcomm Technologies Inc. Adreno Vulkan Driver";
    for (info, wanted) in [
        (
            info(
                Vulkan,
                0x1002,
                "AMD Radeon RX 6800 (RADV NAVI21)",
                "radv",
                "Mesa 25.3.0-devel (git-0123abc)",
            ),
            "AMD Radeon RX 6800 (AMD RDNA 2), RADV, Mesa 25.3.0-devel, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x1002,
                "",
                "AMD proprietary driver",
                "24.8.1 (LLPC)",
            ),
            "AMD, AMD's driver, Adrenalin 24.8.1, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x1002,
                "",
                "AMD proprietary driver",
                "23.40.27.01 (LLPC)",
            ),
            "AMD, AMD's driver, unknown driver version, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x1002,
                "",
                "AMD open-source driver",
                "2024.Q1.1 (LLPC)",
            ),
            "AMD, AMDVLK, AMDVLK 2024.Q1.1, Vulkan, unknown OS",
        ),
        (
            info(Vulkan, 0x1002, "Virtio-GPU Venus (Radeon (RADV))", "?", "?"),
            "Radeon (AMD), Venus, unknown driver version, Vulkan, unknown OS",
        ),
        (
            info(Vulkan, 0x8086, "", "Intel Corporation", "101.4502"),
            "Intel, Intel's Windows driver, Intel driver 101.4502, Vulkan, Windows",
        ),
        (
            info(Vulkan, 0x10DE, "", "NVK", "Mesa 24.2.1"),
            "NVIDIA, NVK, Mesa 24.2.1, Vulkan, unknown OS",
        ),
        (
            info(Vulkan, 0x13B5, "", "Mali-G610", "v1.g13p0-01eac0.abc"),
            "Arm, Arm's driver, Mali g-series driver g13p0, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x5143,
                "",
                adreno,
                "Driver Build: 1\nDate: 01/02/24\nCompiler Version: EV031.37.12.07\n",
            ),
            "Qualcomm, Qualcomm's driver, Adreno compiler 31.37.12.7, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x144D,
                "",
                "Samsung Proprietary driver",
                "SPAL Driver version 25.1.2",
            ),
            "Samsung, Samsung's driver, driver 25.1.2, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x144D,
                "",
                "Samsung Proprietary driver",
                "Driver version: 24.0.1, git hash: 1",
            ),
            "Samsung, Samsung's driver, driver 24.0.1, Vulkan, unknown OS",
        ),
        (
            info(
                Vulkan,
                0x1010,
                "",
                "PowerVR Rogue Vulkan Driver",
                "1.15@6133109",
            ),
            "Imagination, Imagination's driver, PowerVR driver 1.15, PowerVR build 6133109, Vulkan, unknown OS",
        ),
        (
            info(Vulkan, 0x106B, "", "MoltenVK", "1.2.9"),
            "Apple, MoltenVK, MoltenVK 1.2.9, Vulkan, unknown OS",
        ),
        (
            info(Dx12, 0x10DE, "", "32.0.15.6004", ""),
            "NVIDIA, Windows driver 32.0.15.6004, NVIDIA driver 560.04, D3D12, Windows",
        ),
        (
            info(Dx12, 0x1002, "", "31.0.24027.1012", ""),
            "AMD, Windows driver 31.0.24027.1012, D3D12, Windows",
        ),
        (
            info(Dx12, 0x8086, "", "0.0.0.0", ""),
            "Intel, unknown driver version, D3D12, Windows",
        ),
        (
            info(Metal, 0, "Apple M3 Pro", "", ""),
            "Apple M3 Pro (Apple), Metal, unknown OS",
        ),
        (
            info(Gl, 0, "Mali-G52", "", "OpenGL ES 3.2 v1.r26p0-01eac0.abc"),
            "Mali-G52 (Arm Bifrost), Mali driver r26p0, OpenGL ES, unknown OS",
        ),
        (
            info(
                Gl,
                0x5143,
                "Adreno (TM) 642L",
                "OpenGL ES",
                "3.2 V@0530.47 (GIT@1)",
            ),
            "Adreno 642L (Qualcomm Adreno 6xx), Adreno GL driver 530.47, OpenGL ES, unknown OS",
        ),
        (
            info(
                Gl,
                0x1002,
                "",
                "",
                "4.6.0 Core Profile Context 24.3.1.240216",
            ),
            "AMD, Adrenalin 24.3.1, OpenGL, unknown OS",
        ),
        (
            info(Gl, 0x10DE, "", "", "4.1 NVIDIA-14.0.32 355.11.11.10"),
            "NVIDIA, unknown driver version, OpenGL, unknown OS",
        ),
        (
            info(
                Gl,
                0,
                "ANGLE (Intel, Intel(R) UHD Graphics (0x00009BC4) Direct3D11 vs_5_0 ps_5_0, D3D11)",
                "",
                "",
            ),
            "Intel UHD Graphics (Intel Gen9 device 0x9bc4), unknown driver version, OpenGL ES, unknown OS",
        ),
        (
            info(Gl, 0, "", "", ""),
            "unknown vendor, unknown driver version, OpenGL or OpenGL ES, unknown OS",
        ),
    ] {
        assert_eq!(
            Adapter::identify(&info, Vocabulary::built_in())
                .summary(Vocabulary::built_in())
                .to_string(),
            wanted
        );
    }
}

#[test]
fn each_drivers_packing() {
    for (vendor, driver, raw, wanted) in [
        (0x1002, 3, 25 << 22 | 2 << 12 | 1, Some("Mesa 25.2.1")),
        (
            0x1002,
            3,
            25 << 22 | 2 << 12 | 99,
            Some("Mesa 25.3.0-devel"),
        ),
        (
            0x8086,
            6,
            23 << 22 | 99 << 12 | 99,
            Some("Mesa 24.0.0-devel"),
        ),
        (0x10005, 13, 1, None),
        (
            0x10DE,
            4,
            550 << 22 | 144 << 14 | 3 << 6,
            Some("NVIDIA driver 550.144.03"),
        ),
        (0x8086, 5, 101 << 14 | 2115, Some("Intel driver 101.2115")),
        (0x1002, 1, 2 << 22 | 279, Some("AMD Vulkan driver 2.0.279")),
        (0x106B, 14, 10_209, Some("MoltenVK 1.2.9")),
        (
            0x5143,
            0,
            512 << 22 | 415 << 12,
            Some("Adreno driver 512.415.0"),
        ),
        (0x1010, 7, 6_133_109, Some("PowerVR build 6133109")),
    ] {
        let adapter = VulkanProperties::new(VendorId(vendor), DeviceId(1), DriverId(driver), raw)
            .identify(Vocabulary::built_in());
        assert_eq!(
            adapter.versions.first().map(ToString::to_string).as_deref(),
            wanted
        );
    }
}

#[test]
fn a_process_knows_its_own_machine_and_no_other() {
    let vocabulary = Vocabulary::built_in();
    let here = Adapter::from(info(Wgpu::Gl, 0, "", "", ""));
    assert_eq!(
        here.facts.get(vocabulary.fact_id("pointer_width").unwrap()),
        Some(usize::BITS)
    );
    assert_eq!(here.os == Some(Os::Linux), cfg!(target_os = "linux"));
    let apple = Adapter::from(info(Wgpu::Metal, 0, "Apple M3", "", ""));
    assert_eq!(apple.os.is_some(), cfg!(target_vendor = "apple"));
    assert_eq!(
        apple
            .facts
            .get(vocabulary.fact_id("apple_gpu_family").unwrap()),
        Some(9)
    );
}

#[test]
fn a_browser_applies_its_own_workarounds() {
    let browser = Adapter::from(info(Wgpu::BrowserWebGpu, 0x5143, "Adreno (TM) 740", "", ""));
    assert_eq!(browser.backend, Backend::WebGpu.into());
    assert!(resolve(&browser).enabled().is_empty() && resolve(&browser).assumed().is_empty());
}
