//! `toggles report`

use std::path::PathBuf;

use anyhow::Result;

use crate::args::DatabaseArgs;
use crate::output::{self, Out};
use crate::{Status, show};

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the page; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Write the toggles and their rules as a JSON array, in place of the page
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let text = if args.json {
        let toggles = database
            .toggles()
            .map(|toggle| show::WithRules::new(toggle, &database));
        serde_json::to_string(&toggles.collect::<Vec<_>>())?
    } else {
        gpu_toggles::audit::html_report(&database)
    };
    output::write_file(&args.output, (text + "\n").as_bytes(), out)?;
    Ok(Status::Success)
}
