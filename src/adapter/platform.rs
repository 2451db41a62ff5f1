//! Graphics APIs, operating systems and kinds of device.

use crate::named::{Set, named_enum};

named_enum! {
    /// The graphics API through which an adapter is used.
    "back end" enum Backend in crate::adapter {
        /// Vulkan.
        Vulkan = "vulkan" | "vk", "Vulkan";
        /// Direct3D 12.
        Dx12 = "dx12" | "d3d12", "D3D12";
        /// Direct3D 11.
        Dx11 = "dx11" | "d3d11", "D3D11";
        /// Metal.
        Metal = "metal", "Metal";
        /// Desktop OpenGL.
        Gl = "gl" | "opengl", "OpenGL";
        /// OpenGL ES or WebGL.
        Gles = "gles" | "opengles" | "opengl_es" | "webgl", "OpenGL ES";
        /// A browser's WebGPU. The browser applies its own workarounds, so no rule holds.
        WebGpu = "webgpu" | "browserwebgpu", "WebGPU";
    }
}

named_enum! {
    /// An operating system.
    "OS" enum Os in crate::adapter {
        /// Linux, other than Android and ChromeOS.
        Linux = "linux", "Linux";
        /// Windows.
        Windows = "windows" | "win", "Windows";
        /// macOS.
        MacOs = "macos" | "mac" | "osx", "macOS";
        /// iOS and iPadOS.
        Ios = "ios", "iOS";
        /// Android.
        Android = "android", "Android";
        /// ChromeOS.
        ChromeOs = "chromeos", "ChromeOS";
        /// Any other, such as FreeBSD or watchOS.
        Other = "other", "another OS";
    }
}

named_enum! {
    /// How a GPU is attached.
    "device type" enum DeviceType in crate::adapter {
        /// With memory of its own.
        Discrete = "discrete" | "discretegpu" | "discrete_gpu", "discrete GPU";
        /// Sharing the processor's memory.
        Integrated = "integrated" | "integratedgpu" | "integrated_gpu", "integrated GPU";
        /// In a virtual machine.
        Virtual = "virtual" | "virtualgpu" | "virtual_gpu", "virtual GPU";
        /// A software renderer.
        Cpu = "cpu", "software renderer";
    }
}

impl Backend {
    /// Every back end but a browser's WebGPU: what an unknown back end may be.
    pub const NATIVE: Set<Self> = Set::<Self>::ALL.without(Set::at(Self::WebGpu as usize));

    pub(crate) const D3D: Set<Self> =
        Set::from_bits(1 << Self::Dx12 as usize | 1 << Self::Dx11 as usize);

    pub(crate) const ANY_GL: Set<Self> =
        Set::from_bits(1 << Self::Gl as usize | 1 << Self::Gles as usize);

    /// The systems that have this API.
    pub(crate) fn systems(self) -> Set<Os> {
        match self {
            Self::Dx12 | Self::Dx11 => Os::Windows.into(),
            Self::Metal => [Os::MacOs, Os::Ios, Os::Other].into(),
            Self::Vulkan | Self::Gl | Self::Gles | Self::WebGpu => Set::ALL,
        }
    }
}
