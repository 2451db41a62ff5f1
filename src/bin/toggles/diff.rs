//! `toggles diff`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use gpu_toggles::audit::{self, Change, Difference, Region};
use gpu_toggles::{Adapter, Database, Named, Requests};

use crate::args::{AdapterOptions, DatabaseArgs, RequestArgs, load_database};
use crate::output::{HEADING, NAME, Out, WARNING};
use crate::{Status, explain};

#[derive(clap::Args)]
#[command(
    override_usage = "toggles diff [ADAPTER] <OLD_VERSION> <NEW_VERSION>\n       \
                            toggles diff --from <FILE> <NEW_VERSION>\n       \
                            toggles diff [--old <FILE>] [--new <FILE>] [--overlay <FILE>]"
)]
pub struct Args {
    /// The driver's version before and after an update
    #[arg(value_name = "VERSION", num_args = 0..=2, conflicts_with_all = ["old", "new"])]
    versions: Vec<String>,
    /// The database before an edit; by default the built-in one
    #[arg(long, value_name = "FILE")]
    old: Option<PathBuf>,
    /// The database after an edit; by default the built-in one, with any overlays
    #[arg(long, value_name = "FILE", conflicts_with = "db")]
    new: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    adapter: AdapterOptions,
    #[command(flatten)]
    requests: RequestArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

pub fn run(mut args: Args, out: &mut Out) -> Result<Status> {
    if args.versions.is_empty() {
        args.database.db = args.new.or(args.database.db);
        let has_files =
            args.old.is_some() || args.database.db.is_some() || !args.database.overlay.is_empty();
        ensure!(has_files && !args.adapter.is_given(), USAGE);
        edit(
            &*load_database(args.old.as_deref())?,
            &*args.database.load()?,
            args.json,
            out,
        )?;
        return Ok(Status::Success);
    }
    let database = args.database.load()?;
    let requests = args.requests.requests(&database)?;
    let (old, new) = match args.versions.as_slice() {
        [old, new] if args.adapter.is_given() => (Some(old), new),
        [new] if args.adapter.from.is_some() => (None, new),
        _ => bail!(USAGE),
    };
    for (place, before) in args
        .adapter
        .adapters(old.cloned(), &database)?
        .iter()
        .enumerate()
    {
        let after = gpu_toggles::adapter::Description {
            version: Some(new.clone()),
            ..Default::default()
        };
        let after = after.amend(before.clone(), database.vocabulary())?;
        if place > 0 && !args.json {
            writeln!(out)?;
        }
        update([before, &after], &requests, &database, args.json, out)?;
    }
    Ok(Status::Success)
}

const USAGE: &str = "give an adapter and two versions, as in `toggles diff --driver radv 25.2 25.3`, \
                     or two databases, as in `toggles diff --old a.toml --new b.toml`";

fn update(
    adapters: [&Adapter; 2],
    requests: &Requests,
    database: &Database,
    json: bool,
    out: &mut Out,
) -> Result<()> {
    let [before, after] = adapters.map(|adapter| database.resolve(adapter, requests));
    let differences = audit::differences(&before, &after);
    let [before, after] = adapters.map(|adapter| adapter.summary(database.vocabulary()));
    let turned = |on: bool| differences.iter().filter(move |it| it.after.enabled == on);
    let is_assumed = |it: &&Difference| it.before.assumed || it.after.assumed;
    if json {
        let name = |it: &Difference| it.after.toggle.name.to_string();
        return Ok(out.json(&serde_json::json!({
            "before": before,
            "after": after,
            "turned_on": turned(true).map(name).collect::<Vec<_>>(),
            "turned_off": turned(false).map(name).collect::<Vec<_>>(),
            "assumed": differences.iter().filter(is_assumed).map(name).collect::<Vec<_>>(),
        }))?);
    }
    out.wrapped(
        0,
        8,
        format_args!("{} {before}", out.paint(HEADING, "Before:")),
    )?;
    out.wrapped(
        0,
        8,
        format_args!("{}  {after}", out.paint(HEADING, "After:")),
    )?;
    for (on, heading) in [(false, "Turned off"), (true, "Turned on")] {
        if turned(on).next().is_some() {
            writeln!(out, "\n{}", out.paint(HEADING, heading))?;
        }
        turned(on).try_for_each(|it| explain::entry(it.telling(), out))?;
    }
    if differences.is_empty() {
        writeln!(out, "\nNo toggle changes.")?;
    }
    Ok(())
}

/// Markdown, to paste into a review.
fn edit(old: &Database, new: &Database, json: bool, out: &mut Out) -> Result<()> {
    let diffs = audit::diff(old, new)?;
    if json {
        return Ok(out.json(&diffs)?);
    }
    if diffs.is_empty() {
        writeln!(out, "No change for any adapter.")?;
    }
    for (place, diff) in diffs.iter().enumerate() {
        writeln!(
            out,
            "{}`{}`",
            if place > 0 { "\n" } else { "" },
            out.paint(NAME, diff.name)
        )?;
        diff.notes
            .iter()
            .try_for_each(|note| writeln!(out, "- {note}"))?;
        for Region {
            adapters,
            change,
            before,
            after,
            ..
        } in &diff.regions
        {
            let verb = match (change, after.is_forced() || before.is_forced()) {
                (Change::Gains, false) => "gains".to_owned(),
                (Change::Loses, false) => "loses".to_owned(),
                (Change::Gains, true) => format!("gains ({} to {})", before.title(), after.title()),
                (Change::Loses, true) => format!("loses ({} to {})", before.title(), after.title()),
                (Change::Forcing, _) => format!("{} to {}", before.title(), after.title()),
            };
            writeln!(out, "- {}: {adapters}", out.paint(WARNING, verb))?;
        }
    }
    Ok(())
}
