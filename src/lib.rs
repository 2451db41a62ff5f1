//! GPU driver workarounds as data.

#[cfg(feature = "passes")]
pub mod passes;
mod resolve;
#[cfg(feature = "passes")]
pub mod verify;

pub use resolve::{Toggle, ToggleSet, Toggles};
