//! Shaders through the passes: text in and out, the wgpu helpers, and results on a GPU.

#![cfg(all(feature = "emit", feature = "verify"))]

mod cases_gpu;
#[path = "../common/gpu.rs"]
mod gpu;
mod integration_gpu;
mod interface;
mod languages;
mod limits;
mod random;
mod shared_corpus;
mod support;
mod wgsl_out;
mod whole_module;
mod workgroup_bools;
