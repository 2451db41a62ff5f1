//! The `toggles` program, as users run it.

#![cfg(feature = "cli")]

mod auditing;
mod batch;
mod explain;
mod field_reports;
#[path = "../common/gpu.rs"]
mod gpu;
mod input;
mod machine_gpu;
mod report_page;
mod support;
mod transform;
