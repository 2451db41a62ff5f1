//! Helpers for applications that use wgpu.

mod shader;

pub use shader::ShaderError;
