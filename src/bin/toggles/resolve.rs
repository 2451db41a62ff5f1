//! `toggles resolve`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpu_toggles::adapter::Description;
use gpu_toggles::{Database, Requests, Resolution, Stage, ToggleInfo, printable};

use crate::args::{AdapterArgs, DatabaseArgs, RequestArgs, named_requests};
use crate::json_lines::JsonLines;
use crate::output::{self, Out};
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    /// Answer each line {"adapter": {…}, "enable": […], "disable": […]} with one of JSON
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Only the toggles that this stage has or inherits: instance, adapter or device
    #[arg(long, default_value = "device")]
    stage: Stage,
    /// Print one JSON object for each adapter
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterArgs,
    #[command(flatten)]
    requests: RequestArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

/// Sorted lists of names.
#[derive(serde::Serialize)]
pub struct Sets<'a> {
    enabled: Vec<&'a str>,
    forced: Vec<&'a str>,
    assumed: Vec<&'a str>,
}

impl<'a> Sets<'a> {
    pub fn of(resolution: &Resolution<'a, '_>, stage: Stage) -> Self {
        let names = |toggles: Vec<&'a ToggleInfo>| {
            toggles
                .into_iter()
                .filter(|it| it.stage <= stage)
                .map(|it| &*it.name)
                .collect()
        };
        Self {
            enabled: names(resolution.enabled()),
            forced: names(resolution.forced()),
            assumed: names(resolution.assumed()),
        }
    }
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let requests = args.requests.requests(&database)?;
    if let Some(path) = &args.batch {
        ensure!(
            !args.adapter.is_given(),
            "with --batch, the adapters come from the file alone"
        );
        return batch(path, &requests, args.stage, &database, out);
    }
    if args.json {
        for adapter in args.adapter.adapters(&database)? {
            out.json(&Sets::of(
                &database.resolve(&adapter, &requests),
                args.stage,
            ))?;
        }
    } else {
        let adapter = args.adapter.one_adapter(&database)?;
        for name in Sets::of(&database.resolve(&adapter, &requests), args.stage).enabled {
            writeln!(out, "{name}")?;
        }
    }
    Ok(Status::Success)
}

#[derive(serde::Deserialize)]
#[serde(expecting = "an object with an `adapter`")]
struct Line {
    adapter: Description,
    enable: Option<Vec<String>>,
    disable: Option<Vec<String>>,
}

fn batch(
    path: &Path,
    common: &Requests,
    stage: Stage,
    database: &Database,
    out: &mut Out,
) -> Result<Status> {
    let mut lines = JsonLines::new(input::open(path)?, path);
    let mut status = Status::Success;
    while let Some(line) = lines.next::<Line>()? {
        let answer = line.and_then(
            |Line {
                 adapter,
                 enable,
                 disable,
             }| {
                let adapter = adapter.adapter(database.vocabulary())?;
                let own = named_requests(
                    &enable.unwrap_or_default(),
                    &disable.unwrap_or_default(),
                    database,
                )?;
                Ok(Sets::of(
                    &database.resolve(&adapter, &own.inherit(common)),
                    stage,
                ))
            },
        );
        match answer {
            Ok(sets) => out.json(&sets)?,
            Err(error) => {
                let message = error.to_string();
                out.json(
                    &serde_json::json!({ "line": lines.number, "error": printable(&message) }),
                )?;
                output::error(&error.context(lines.place()));
                status = Status::BadInput;
            }
        }
        // A caller at the other end of a pipe may wait for this answer before it asks again.
        if lines.is_drained() {
            out.flush()?;
        }
    }
    Ok(status)
}
