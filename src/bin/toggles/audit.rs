//! `toggles audit`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gpu_toggles::adapter::{Description, ReportError, read_report};
use gpu_toggles::audit::{self, Deletable, Floor, Inventory, Reach, Tally};
use gpu_toggles::{Database, Requests};

use crate::args::DatabaseArgs;
use crate::json_lines::JsonLines;
use crate::output::{HEADING, NAME, Out, QUIET, count};
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    /// The oldest driver or OS that you support, such as mesa=24, radv=25.3, nvidia=550,
    /// intel=101.2115 or macos=14; may be repeated. Lists what can then be deleted
    #[arg(long, value_name = "NAME=VERSION", value_delimiter = ',')]
    require: Vec<String>,
    /// Your users' adapters, as JSON lines or as logs. Lists the share that each workaround reaches
    #[arg(long, value_name = "FILE")]
    adapters: Option<PathBuf>,
    /// The day from which a year without review is counted back
    #[arg(long, value_name = "YYYY-MM-DD")]
    today: Option<jiff::civil::Date>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    inventory: Inventory<'a>,
    deletable: Option<Vec<Deletable<'a>>>,
    adapters: Option<usize>,
    reach: Option<Vec<Reach<'a>>>,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let floors = args
        .require
        .iter()
        .map(|text| Floor::parse(text, database.vocabulary()));
    let floors = floors.collect::<Result<Vec<_>, _>>()?;
    let deletable = (!floors.is_empty())
        .then(|| audit::deletable(&database, &floors))
        .transpose()?;
    let tally = args
        .adapters
        .as_deref()
        .map(|path| tally(path, &database))
        .transpose()?;
    let today = args.today.unwrap_or_else(|| {
        jiff::tz::Offset::UTC
            .to_datetime(jiff::Timestamp::now())
            .date()
    });
    let inventory = audit::inventory(&database, today);
    if args.json {
        let (adapters, reach) = tally.map(|it| (it.total(), it.reach())).unzip();
        out.json(&Json {
            inventory,
            deletable,
            adapters,
            reach,
        })?;
        return Ok(Status::Success);
    }
    if let Some(deletable) = &deletable {
        write_deletable(deletable, &floors, out)?;
    }
    match (&tally, &deletable) {
        (Some(tally), Some(_)) => writeln!(out).and_then(|()| write_reach(tally, out))?,
        (Some(tally), None) => write_reach(tally, out)?,
        (None, Some(_)) => {}
        (None, None) => write_inventory(&inventory, out)?,
    }
    Ok(Status::Success)
}

/// A line of `resolve --batch`, or its adapter alone. `count` is how many users have it.
#[derive(serde::Deserialize)]
#[serde(expecting = "an adapter object")]
struct Line {
    adapter: Option<Description>,
    count: Option<u32>,
    #[serde(flatten)]
    bare: Description,
}

fn tally<'a>(path: &Path, database: &'a Database) -> Result<Tally<'a>> {
    let (text, vocabulary) = (input::read_log(path)?, database.vocabulary());
    let (mut tally, requests) = (Tally::new(database), Requests::default());
    match read_report(&text, vocabulary) {
        Err(ReportError::NoAdapter) if text.trim_start().starts_with('{') => {
            let mut lines = JsonLines::new(text.as_bytes(), path);
            while let Some(line) = lines.next::<Line>()? {
                let counted = line.and_then(
                    |Line {
                         adapter,
                         count,
                         bare,
                     }| {
                        ensure!(
                            adapter.is_some() || bare != Description::default(),
                            "the line describes no adapter"
                        );
                        Ok((
                            adapter.unwrap_or(bare).adapter(vocabulary)?,
                            count.unwrap_or(1),
                        ))
                    },
                );
                let (adapter, times) = counted.with_context(|| lines.place())?;
                tally.add(&adapter, &requests, times as usize);
            }
        }
        found => {
            let found = found.with_context(|| input::name(path))?;
            found
                .iter()
                .for_each(|found| tally.add(&found.adapter, &requests, found.times));
        }
    }
    Ok(tally)
}

fn write_inventory(inventory: &Inventory, out: &mut Out) -> io::Result<()> {
    let Inventory {
        fixed,
        unfixed,
        stale,
        ..
    } = inventory;
    heading("With a fixed version", fixed.len(), out)?;
    for status in fixed {
        let fixes: Vec<String> = status.fixed_in.iter().map(ToString::to_string).collect();
        let open = (!status.open.is_empty())
            .then(|| format!("  ({} with no fix)", count(status.open.len(), "rule")));
        writeln!(
            out,
            "  {}  {}{}",
            out.paint(NAME, status.name),
            fixes.join(", "),
            out.paint(QUIET, open.unwrap_or_default())
        )?;
    }
    writeln!(out)?;
    heading("With no known fix", unfixed.len(), out)?;
    for status in unfixed {
        writeln!(out, "  {}", out.paint(NAME, status.name))?;
    }
    writeln!(out)?;
    heading("Not reviewed for a year", stale.len(), out)?;
    for status in stale {
        writeln!(
            out,
            "  {}  {}",
            out.paint(NAME, status.name),
            status.reviewed.unwrap_or("never")
        )?;
    }
    Ok(())
}

fn heading(text: &str, number: usize, out: &mut Out) -> io::Result<()> {
    writeln!(out, "{}", out.paint(HEADING, format!("{text} ({number})")))
}

fn write_deletable(deletable: &[Deletable], floors: &[Floor], out: &mut Out) -> io::Result<()> {
    let floors: Vec<String> = floors.iter().map(ToString::to_string).collect();
    writeln!(
        out,
        "{} {}",
        out.paint(HEADING, "Requiring at least:"),
        floors.join(", ")
    )?;
    for (whole, heading) in [
        (true, "Workarounds that can be deleted"),
        (
            false,
            "Rules that can be deleted, of workarounds that must stay",
        ),
    ] {
        let mut those = deletable.iter().filter(|it| it.whole == whole).peekable();
        if those.peek().is_some() {
            writeln!(out, "\n{}", out.paint(HEADING, heading))?;
        }
        for Deletable { name, rules, .. } in those {
            writeln!(out, "  {}", out.paint(NAME, name))?;
            for rule in rules {
                out.wrapped(
                    4,
                    2,
                    format_args!(
                        "{}  {}",
                        rule.when,
                        out.paint(QUIET, format!("({}:{})", rule.file, rule.line))
                    ),
                )?;
            }
        }
    }
    if deletable.is_empty() {
        writeln!(out, "\nNothing can be deleted.")
    } else {
        Ok(())
    }
}

fn write_reach(tally: &Tally, out: &mut Out) -> io::Result<()> {
    writeln!(
        out,
        "{}",
        out.paint(HEADING, format!("Of {}:", count(tally.total(), "adapter")))
    )?;
    writeln!(out, "{}", out.paint(QUIET, "      on  assumed  workaround"))?;
    for Reach {
        name,
        share,
        assumed_share,
        ..
    } in tally.reach()
    {
        writeln!(
            out,
            "  {:5.1}%   {:5.1}%  {}",
            share * 100.0,
            assumed_share * 100.0,
            out.paint(NAME, name)
        )?;
    }
    Ok(())
}
