//! Does this driver have the bug, and does the workaround cure it?
//!
//! Each pass ships a [`Case`]: see [`passes::case`](crate::passes::case). With the `verify` feature,
//! a `Gpu` runs one with the pass off and on, and a `Verdict` judges the two outcomes.

#[cfg(feature = "verify")]
mod bindings;
mod case;
#[cfg(feature = "verify")]
mod gpu;
#[cfg(feature = "verify")]
mod verdict;

pub use case::{Case, Word, texel, words};
#[cfg(feature = "verify")]
pub use {
    gpu::Gpu,
    verdict::{Outcome, Verdict},
};
