//! `toggles probe`

use std::io::Write;

use anyhow::Result;
use gpu_toggles::Adapter;

use crate::Status;
use crate::args::{DatabaseArgs, RequestArgs};
use crate::explain::View;
use crate::output::{self, Out};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    requests: RequestArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

/// What to say when there are none.
pub const NO_ADAPTERS: &str = "wgpu finds no GPU adapter on this machine";

/// This machine's adapters, on the back ends that `WGPU_BACKEND` leaves.
pub fn machine_adapters() -> Vec<wgpu::Adapter> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    // No test shader needs this, and on NVIDIA's GL no device can be opened with it.
    descriptor
        .flags
        .remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    let backends = descriptor.backends;
    pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(backends))
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let requests = args.requests.requests(&database)?;
    let probed = machine_adapters()
        .into_iter()
        .map(|it| Adapter::probe(&it, database.vocabulary()));
    let adapters: Vec<Adapter> = probed.collect();
    match (adapters.is_empty(), args.view.json) {
        (true, true) => output::warning(NO_ADAPTERS),
        (true, false) => writeln!(
            out,
            "No adapters: {NO_ADAPTERS}. Is a Vulkan, D3D12, Metal or GL driver installed?"
        )?,
        (false, _) => args.view.explain(&adapters, &requests, &database, out)?,
    }
    Ok(Status::Success)
}
