//! `toggles explain`

use std::io::{self, Write};

use anyhow::Result;
use gpu_toggles::adapter::{Backend, Summary};
use gpu_toggles::{
    Adapter, AppliedBy, Cause, Database, Decision, Kind, Named, Requests, Resolution, RuleMatch,
    Stage, Truth,
};

use crate::args::{AdapterArgs, DatabaseArgs, RequestArgs};
use crate::output::{BAD, GOOD, HEADING, NAME, Out, QUIET, WARNING, count};
use crate::resolve::Sets;
use crate::{Status, show};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    view: View,
    #[command(flatten)]
    adapter: AdapterArgs,
    #[command(flatten)]
    requests: RequestArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

/// What to show of each adapter.
#[derive(clap::Args)]
pub struct View {
    /// Explain this toggle alone, whether it is on or off
    #[arg(long, value_name = "NAME")]
    toggle: Option<String>,
    /// Also list what holds for every such adapter, and all that is assumed
    #[arg(long)]
    all: bool,
    /// Print one JSON object for each adapter
    #[arg(long)]
    pub json: bool,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let database = args.database.load()?;
    let requests = args.requests.requests(&database)?;
    args.view.explain(
        &args.adapter.adapters(&database)?,
        &requests,
        &database,
        out,
    )?;
    Ok(Status::Success)
}

#[derive(serde::Serialize)]
struct Json<'a> {
    adapter: Summary,
    #[serde(flatten)]
    sets: Sets<'a>,
    advice: Vec<String>,
    decisions: Vec<Decision<'a>>,
}

impl View {
    pub fn explain(
        &self,
        adapters: &[Adapter],
        requests: &Requests,
        database: &Database,
        out: &mut Out,
    ) -> Result<()> {
        for (place, adapter) in adapters.iter().enumerate() {
            let resolution = database.resolve(adapter, requests);
            let summary = adapter.summary(database.vocabulary());
            let decisions = match &self.toggle {
                Some(name) => vec![resolution.decision(name)?],
                None if self.all || self.json => resolution.relevant_decisions().collect(),
                None => resolution.notable_decisions().collect(),
            };
            if self.json {
                let advice = resolution
                    .advice()
                    .iter()
                    .map(ToString::to_string)
                    .collect();
                out.json(&Json {
                    adapter: summary,
                    sets: Sets::of(&resolution, Stage::Device),
                    advice,
                    decisions,
                })?;
                continue;
            }
            if place > 0 {
                writeln!(out)?;
            }
            let label = match adapters.len() {
                1 => "Adapter:".to_owned(),
                all => format!("Adapter {} of {all}:", place + 1),
            };
            out.wrapped(
                0,
                2,
                format_args!("{} {summary}", out.paint(HEADING, label)),
            )?;
            match (&self.toggle, decisions.as_slice()) {
                (Some(_), [decision]) => in_depth(decision, out)?,
                _ => overview(&resolution, &summary, &decisions, self.all, out)?,
            }
        }
        Ok(())
    }
}

fn overview(
    resolution: &Resolution,
    adapter: &Summary,
    decisions: &[Decision],
    all: bool,
    out: &mut Out,
) -> io::Result<()> {
    if adapter.backend == Some(Backend::WebGpu) {
        writeln!(
            out,
            "\nThe browser applies its own workarounds, so no rule holds here."
        )?;
    }
    for advice in resolution.advice() {
        let label = if advice.toggle.kind == Kind::AvoidAdapter {
            "Known bad:"
        } else {
            "Known fault:"
        };
        writeln!(out)?;
        out.wrapped(0, 2, format_args!("{} {advice}", out.paint(BAD, label)))?;
    }
    let section = |decision: &Decision| match decision.rule() {
        _ if decision.request.is_some() => Some(1),
        Some(_) if decision.assumed && !decision.enabled => all.then_some(6),
        Some(rule) if !rule.particular && !rule.rule.overlaid => all.then_some(5),
        Some(_) if decision.assumed => Some(2),
        Some(_) if decision.enabled => Some(0),
        Some(_) => Some(3),
        None => decision.unconfirmed_rule().map(|_| 4),
    };
    const SECTIONS: [&str; 7] = [
        "On for this adapter",
        "Requested",
        "Assumed on, for want of a fact",
        "Turned off for this adapter",
        "Off, since only one unconfirmed report speaks for it",
        "As for every such adapter",
        "Assumed off, for want of a fact",
    ];
    let mut shown: Vec<_> = decisions
        .iter()
        .filter_map(|it| Some((section(it)?, it)))
        .collect();
    shown.sort_by_key(|(section, it)| (*section, it.toggle.kind, it.toggle.applied_by));
    for group in shown.chunk_by(|a, b| a.0 == b.0) {
        writeln!(out, "\n{}", out.paint(HEADING, SECTIONS[group[0].0]))?;
        group
            .iter()
            .try_for_each(|(_, decision)| entry(decision, out))?;
    }
    if shown.is_empty() && adapter.backend != Some(Backend::WebGpu) {
        writeln!(out, "\nNo workaround is particular to this adapter.")?;
    }
    if !all {
        let is_shown = |name: &str| shown.iter().any(|(_, it)| it.toggle.name == name);
        the_rest(resolution, adapter, is_shown, out)?;
    }
    Ok(())
}

/// One line for all that is not particular to the adapter.
fn the_rest(
    resolution: &Resolution,
    adapter: &Summary,
    is_shown: impl Fn(&str) -> bool,
    out: &mut Out,
) -> io::Result<()> {
    let assumed: Vec<_> = resolution
        .assumed()
        .into_iter()
        .filter(|it| !is_shown(&it.name))
        .collect();
    let is_sure = |name: &str| assumed.binary_search_by_key(&name, |it| &it.name).is_err();
    let on = resolution
        .enabled()
        .iter()
        .filter(|it| !is_shown(&it.name) && is_sure(&it.name))
        .count();
    if on + assumed.len() == 0 {
        return Ok(());
    }
    let whose = match adapter.backends.as_slice() {
        [backend] => format!("any such {} adapter", backend.title()),
        _ => "any such adapter".to_owned(),
    };
    let assumed = if assumed.is_empty() {
        String::new()
    } else {
        format!(", and {} assumed", assumed.len())
    };
    writeln!(out)?;
    let line = format!(
        "Also {} on as for {whose}{assumed}; --all lists them.",
        count(on, "toggle")
    );
    out.wrapped(0, 0, out.paint(QUIET, line))
}

/// The name, and who acts on it.
fn title(decision: &Decision, out: &Out) -> String {
    let toggle = decision.toggle;
    let mut notes = Vec::new();
    if decision.forced || decision.request.is_some() {
        notes.push(out.paint(WARNING, verdict(decision)));
    }
    if toggle.kind != Kind::Workaround {
        notes.push(toggle.kind.title().to_owned());
    }
    notes.push(match decision.unapplied {
        true => out.paint(
            WARNING,
            "unapplied: its pass is lossy, and runs only with --enable",
        ),
        false if !decision.enabled && toggle.applied_by == AppliedBy::Pass => {
            "has a shader pass".to_owned()
        }
        false => show::who_applies(toggle),
    });
    format!(
        "{}  {}",
        out.paint(NAME, &toggle.name),
        out.paint(QUIET, format!("({})", notes.join("; ")))
    )
}

fn verdict(decision: &Decision) -> String {
    let state = if decision.enabled { "on" } else { "off" };
    let overruled = decision
        .request
        .is_some_and(|request| request != decision.enabled);
    match decision.cause {
        Cause::Assumption if overruled => {
            format!("assumed {state} despite your request, since it may be forced {state}")
        }
        Cause::Assumption => format!("assumed {state}"),
        _ if decision.forced && overruled => format!("forced {state}, which beats your request"),
        _ if decision.forced => format!("forced {state}"),
        Cause::Request => format!("{state} at your request"),
        _ => state.to_owned(),
    }
}

/// A toggle in a few lines.
pub fn entry(decision: &Decision, out: &mut Out) -> io::Result<()> {
    out.wrapped(2, 4, title(decision, out))?;
    out.wrapped(4, 0, &decision.toggle.description)?;
    let mut parts = Vec::new();
    if let Some(RuleMatch { rule, .. }) = decision.rule().or(decision.unconfirmed_rule()) {
        let place = if rule.loaded {
            format!(" ({}:{})", rule.file, rule.line)
        } else {
            String::new()
        };
        parts.push(format!("Rule: {}{place}.", rule.when));
    }
    if !decision.hangs_on.is_empty() {
        parts.push(out.paint(
            WARNING,
            format!("Unknown: {}.", decision.hangs_on.join(", ")),
        ));
    }
    parts.extend(fix(decision, out));
    parts.extend(decision.bug().map(str::to_owned));
    if !parts.is_empty() {
        out.wrapped(4, 0, parts.join(" "))?;
    }
    show::gap(decision.toggle, 4, out)
}

fn fix(decision: &Decision, out: &Out) -> Option<String> {
    match decision.fixed_in {
        Some(fix) => Some(out.paint(GOOD, format!("Fixed in {fix}."))),
        None => {
            let is_a_fault =
                decision.toggle.kind <= Kind::Workaround && decision.rule()?.particular;
            (decision.enabled && is_a_fault).then(|| "No fix known.".to_owned())
        }
    }
}

fn in_depth(decision: &Decision, out: &mut Out) -> io::Result<()> {
    let why = match decision.cause {
        Cause::NoRule if decision.rules.is_empty() => {
            ": it has no rules, so only --enable turns it on".to_owned()
        }
        Cause::NoRule if decision.unconfirmed_rule().is_some() => {
            ": the rule that holds rests on one unconfirmed report, so only --enable turns it on"
                .to_owned()
        }
        Cause::NoRule => ": no rule turns it on here".to_owned(),
        Cause::Rule => decision
            .rule()
            .map(|it| format!(", by the rule at {}:{}", it.rule.file, it.rule.line))
            .unwrap_or_default(),
        Cause::Assumption => format!(
            ", its safe value. Unknown: {}",
            decision.hangs_on.join(", ")
        ),
        Cause::Browser => ": the browser applies its own workarounds".to_owned(),
        _ => String::new(),
    };
    let state = out.paint(
        if decision.enabled { GOOD } else { WARNING },
        verdict(decision),
    );
    writeln!(out)?;
    out.wrapped(
        0,
        2,
        format_args!(
            "{} is {state}{why}.",
            out.paint(NAME, &decision.toggle.name)
        ),
    )?;
    show::details(decision.toggle, out)?;
    if decision.unapplied {
        out.wrapped(
            2,
            0,
            out.paint(
                WARNING,
                "Unapplied: its pass is lossy, and runs only with --enable.",
            ),
        )?;
    }
    if let Some(fix) = fix(decision, out) {
        out.wrapped(2, 0, fix)?;
    }
    if !decision.rules.is_empty() {
        writeln!(
            out,
            "\n{}",
            out.paint(HEADING, "Rules, the strongest first")
        )?;
    }
    for RuleMatch {
        rule,
        holds,
        fails_on,
        hangs_on,
        ..
    } in &decision.rules
    {
        show::rule(rule, out)?;
        let outcome = match holds {
            Truth::True => out.paint(GOOD, "Holds here."),
            Truth::Unknown => out.paint(
                WARNING,
                format!("May hold. Unknown: {}.", hangs_on.join(", ")),
            ),
            Truth::False if fails_on.is_empty() => "Does not hold here.".to_owned(),
            Truth::False => format!("Does not hold here: it {}.", fails_on.join(", and ")),
        };
        out.wrapped(4, 0, outcome)?;
    }
    Ok(())
}
