//! GPU driver workarounds as data: which of them an adapter needs, why, and shader passes that apply
//! them.
//!
//! ```
//! use gpu_toggles::Toggle;
//! use wgpu_types::{AdapterInfo, Backend, DeviceType};
//!
//! // What `wgpu::Adapter::get_info` returns.
//! let info = AdapterInfo {
//!     vendor: 0x1002,
//!     driver: "radv".into(),
//!     driver_info: "Mesa 25.2.1".into(),
//!     ..AdapterInfo::new(DeviceType::DiscreteGpu, Backend::Vulkan)
//! };
//! let toggles = gpu_toggles::resolve(&info.into());
//! assert!(toggles.contains(Toggle::SpirvPolyfillFloatAbs));
//! ```
//!
//! | To | See | Feature |
//! |---|---|---|
//! | Describe a GPU | [`Adapter`] | |
//! | Get its toggles | [`resolve`], [`resolve_with`], [`Toggle`] | |
//! | Learn why | [`Database::resolve`], [`Decision`] | |
//! | Create wgpu shader modules with the workarounds | `Toggles::create_shader_module` | `wgpu` |
//! | Avoid known-bad adapters | [`Database::rank`], `rank_adapters` | none, `wgpu` |
//! | Rewrite naga IR, or WGSL | `passes::apply`, `shader::transform` | `passes`, `wgsl` |
//! | Take a fix without a rebuild | `Database::with_overlay` | `load` |
//!
//! The default feature builds the `toggles` program, so a library turns it off. Toggles that change
//! how an API is driven are reported, and not applied: see [`AppliedBy`].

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

/// The manual's examples are tests.
#[cfg(all(doctest, feature = "wgpu", feature = "load"))]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/wgpu.md"))]
struct Manual;
