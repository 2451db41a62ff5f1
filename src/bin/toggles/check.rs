//! `toggles check`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use gpu_toggles::{Database, audit};

use crate::args::read_database;
use crate::output::{GOOD, Out, count};
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    /// The database to check; by default the built-in one
    file: Option<PathBuf>,
    /// Check this overlay, on top of FILE or the built-in database; may be repeated
    #[arg(long, value_name = "FILE")]
    overlay: Vec<PathBuf>,
    /// Another way to give FILE
    #[arg(long, value_name = "FILE", conflicts_with = "file", hide = true)]
    db: Option<PathBuf>,
    /// Print the findings as a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let file = args.file.or(args.db);
    let mut checked = Vec::new();
    let mut base = file.is_none().then(|| Database::built_in().clone());
    if let Some(path) = &file {
        let (name, text) = (input::name(path), read_database(path)?);
        let is_overlay = audit::is_overlay(&text);
        checked.push((
            audit::check(&name, &text, is_overlay.then(Database::built_in)),
            name.clone(),
        ));
        base = (!args.overlay.is_empty())
            .then(|| Database::load(&name, &text).ok())
            .flatten();
    } else if args.overlay.is_empty() {
        let name = "toggles.toml";
        checked.push((
            audit::check(name, include_str!("../../../toggles.toml"), None),
            format!("the built-in {name}"),
        ));
    }
    for path in &args.overlay {
        // On top of a file that does not load, every finding would be in doubt.
        let Some(below) = &base else { break };
        let (name, text) = (input::name(path), read_database(path)?);
        checked.push((audit::check(&name, &text, Some(below)), name.clone()));
        base = below.with_overlay(&name, &text).ok();
    }
    let all: Vec<_> = checked
        .iter()
        .flat_map(|(findings, _)| findings.list())
        .collect();
    if args.json {
        out.json(&all)?;
    } else {
        for (findings, name) in &checked {
            let name = gpu_toggles::printable(name);
            match findings.list().len() {
                0 => writeln!(out, "{} in {name}.", out.paint(GOOD, "No findings"))?,
                number => writeln!(out, "{findings}{} in {name}.", count(number, "finding"))?,
            }
        }
    }
    Ok(if all.is_empty() {
        Status::Success
    } else {
        Status::Findings
    })
}
