//! GPU driver workarounds as data.

mod resolve;
#[cfg(feature = "passes")]
pub mod verify;

pub use resolve::{Toggle, ToggleSet, Toggles};
