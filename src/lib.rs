//! GPU driver workarounds as data.

#[cfg(feature = "wgpu")]
mod integration;
#[cfg(feature = "passes")]
pub mod passes;
mod resolve;
#[cfg(feature = "wgsl")]
pub mod shader;
#[cfg(feature = "passes")]
pub mod verify;

#[cfg(feature = "wgpu")]
pub use integration::ShaderError;
pub use resolve::{Toggle, ToggleSet, Toggles};
