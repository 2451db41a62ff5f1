//! `toggles show`

use std::io::{self, Write};

use anyhow::Result;
use gpu_toggles::database::RuleInfo;
use gpu_toggles::{AppliedBy, Database, Named, ToggleInfo};

use crate::Status;
use crate::args::DatabaseArgs;
use crate::output::{HEADING, NAME, Out, QUIET, WARNING};

#[derive(clap::Args)]
pub struct Args {
    /// The toggle's name, or an old name
    #[arg(value_name = "NAME")]
    toggle: String,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    database: DatabaseArgs,
}

#[derive(serde::Serialize)]
pub struct WithRules<'a> {
    #[serde(flatten)]
    toggle: &'a ToggleInfo,
    rules: Vec<RuleInfo<'a>>,
}

impl<'a> WithRules<'a> {
    pub fn new(toggle: &'a ToggleInfo, database: &'a Database) -> Self {
        Self {
            toggle,
            rules: database.rules(&toggle.name),
        }
    }
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let toggle = database.toggle(&args.toggle)?;
    let rules = database.rules(&toggle.name);
    if args.json {
        out.json(&WithRules { toggle, rules })?;
        return Ok(Status::Success);
    }
    writeln!(out, "{}", out.paint(NAME, &toggle.name))?;
    details(toggle, out)?;
    if rules.is_empty() {
        writeln!(out, "\nIt has no rules, so it is off unless requested.")?;
    } else {
        writeln!(out, "\n{}", out.paint(HEADING, "Rules"))?;
        rules.iter().try_for_each(|it| rule(it, out))?;
    }
    Ok(Status::Success)
}

pub fn who_applies(toggle: &ToggleInfo) -> String {
    match (toggle.applied_by, &toggle.gap) {
        (AppliedBy::Runtime, Some(_)) => {
            "unapplied: no pass can do it, so it is up to your runtime".to_owned()
        }
        (AppliedBy::Runtime, None) => "up to your runtime".to_owned(),
        (applier, Some(_)) => format!("applied in part by {}", applier.title()),
        (applier, None) => format!("applied by {}", applier.title()),
    }
}

pub fn gap(toggle: &ToggleInfo, indent: usize, out: &mut Out) -> io::Result<()> {
    let Some(gap) = &toggle.gap else {
        return Ok(());
    };
    out.wrapped(
        indent,
        0,
        format_args!("{} {gap}", out.paint(WARNING, "Not covered:")),
    )
}

/// All of a toggle but its name and its rules.
pub fn details(toggle: &ToggleInfo, out: &mut Out) -> io::Result<()> {
    out.wrapped(2, 0, &toggle.description)?;
    let lossy = if toggle.lossy { ", lossy" } else { "" };
    let (kind, stage) = (toggle.kind.title(), toggle.stage);
    out.wrapped(
        2,
        0,
        format_args!(
            "Kind: {kind}{lossy}, decided at the {stage} stage; {}.",
            who_applies(toggle)
        ),
    )?;
    gap(toggle, 2, out)?;
    let lists = [
        ("Bug", toggle.bug.as_slice()),
        ("See", &toggle.see),
        ("Old names", &toggle.aliases),
        ("Reviewed", toggle.reviewed.as_slice()),
    ];
    for (label, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
        out.wrapped(2, 2, format_args!("{label}: {}", items.join(" ")))?;
    }
    Ok(())
}

pub fn rule(rule: &RuleInfo, out: &mut Out) -> io::Result<()> {
    let effect = if rule.unconfirmed {
        "unconfirmed, so off by default,"
    } else {
        rule.effect.title()
    };
    let place = out.paint(QUIET, format!("({}:{})", rule.file, rule.line));
    out.wrapped(
        2,
        4,
        format_args!("{} for {}  {place}", out.paint(HEADING, effect), rule.when),
    )?;
    let notes: Vec<&str> = rule.reason.into_iter().chain(rule.bug).collect();
    if notes.is_empty() {
        Ok(())
    } else {
        out.wrapped(4, 0, notes.join(" "))
    }
}
