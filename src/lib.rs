//! GPU driver workarounds as data.

mod resolve;

pub use resolve::{Toggle, ToggleSet, Toggles};
