//! GPU driver workarounds as data.

pub mod adapter;
#[cfg(feature = "audit")]
pub mod audit;
pub mod database;
#[cfg(feature = "wgpu")]
mod integration;
mod named;
#[cfg(feature = "passes")]
pub mod passes;
mod resolve;
#[cfg(feature = "wgsl")]
pub mod shader;
mod text;
#[cfg(feature = "passes")]
pub mod verify;

pub use adapter::Adapter;
pub use database::{AppliedBy, Database, Kind, NameError, Stage, ToggleInfo, Truth};
#[cfg(feature = "wgpu")]
pub use integration::{ShaderError, rank_adapters};
pub use named::{Named, Set};
pub use resolve::{
    Advice, Cause, Decision, Fix, Ranked, Requests, Resolution, RuleMatch, Software, Toggle,
    ToggleSet, Toggles, resolve, resolve_with,
};
pub use text::{UnknownName, printable};
