//! Helpers for applications that use wgpu.

mod adapter;
mod shader;
#[cfg(live_vulkan)]
mod vulkan;

pub use adapter::rank_adapters;
pub use shader::ShaderError;
