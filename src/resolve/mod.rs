//! From an adapter to the toggles that are on for it, and the reasons.

mod toggle;
mod toggles;

pub use toggle::{Toggle, ToggleSet};
pub use toggles::Toggles;
