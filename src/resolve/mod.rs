//! From an adapter to the toggles that are on for it, and the reasons.
//!
//! Nothing here knows of naga, and only [`Requests::read_env`] looks outside the process.

mod advice;
mod decision;
pub(crate) mod evaluate;
mod fix;
mod requests;
mod resolution;
mod toggle;
mod toggles;

pub use advice::{Advice, Ranked};
pub use decision::{Cause, Decision, RuleMatch};
pub use fix::{Fix, Software};
pub use requests::Requests;
pub use resolution::Resolution;
pub use toggle::{Toggle, ToggleSet};
pub use toggles::{Toggles, resolve, resolve_with};
