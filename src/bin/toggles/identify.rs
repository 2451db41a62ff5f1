//! `toggles identify`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gpu_toggles::adapter::read_report;

use crate::args::DatabaseArgs;
use crate::output::{Out, QUIET};
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    /// A log with wgpu's AdapterInfo in it, or vulkaninfo's output; - is standard input
    file: PathBuf,
    /// Print one JSON object for each adapter
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let vocabulary = database.vocabulary();
    let found = read_report(&input::read_log(&args.file)?, vocabulary);
    for found in found.with_context(|| input::name(&args.file))? {
        let summary = found.adapter.summary(vocabulary);
        if args.json {
            out.json(&summary)?;
            continue;
        }
        writeln!(out, "{summary}")?;
        if !summary.facts.is_empty() {
            let facts: Vec<_> = summary
                .facts
                .iter()
                .map(|(name, value)| format!("{name}={value}"))
                .collect();
            out.wrapped(2, 0, out.paint(QUIET, facts.join(" ")))?;
        }
    }
    Ok(Status::Success)
}
