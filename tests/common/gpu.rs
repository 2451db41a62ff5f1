//! The device that the GPU tests share.

use std::sync::LazyLock;

use gpu_toggles::verify::Gpu;

/// The machine's first Vulkan, Metal or D3D12 adapter.
pub static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    pollster::block_on(instance.request_adapter(&Default::default())).expect("a GPU")
});

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(&ADAPTER).unwrap());
