//! `toggles list`

use std::io::Write;

use anyhow::Result;
use gpu_toggles::{AppliedBy, Kind, ToggleInfo};

use crate::Status;
use crate::args::DatabaseArgs;
use crate::output::{NAME, Out, QUIET};
use crate::show::WithRules;

#[derive(clap::Args)]
pub struct Args {
    /// Only this kind: workaround, capability, debugging, unsafe, avoid_adapter or avoid_feature
    #[arg(long)]
    kind: Option<Kind>,
    /// Only those applied by: pass, wgpu or runtime
    #[arg(long, value_name = "WHO")]
    applied_by: Option<AppliedBy>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let is_wanted = |toggle: &&ToggleInfo| {
        args.kind.is_none_or(|kind| kind == toggle.kind)
            && args
                .applied_by
                .is_none_or(|applier| applier == toggle.applied_by)
    };
    let toggles = database.toggles().filter(is_wanted);
    if args.json {
        let toggles = toggles.map(|toggle| WithRules::new(toggle, &database));
        out.json(&toggles.collect::<Vec<_>>())?;
        return Ok(Status::Success);
    }
    // One line each, so that grep finds a whole entry.
    for ToggleInfo {
        name,
        kind,
        applied_by,
        description,
        ..
    } in toggles
    {
        let (name, notes) = (
            out.paint(NAME, name),
            out.paint(QUIET, format!("({kind}, {applied_by})")),
        );
        writeln!(out, "{name}  {notes}  {description}")?;
    }
    Ok(Status::Success)
}
