//! `toggles verify`

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gpu_toggles::verify::{Gpu, Outcome, Verdict};
use gpu_toggles::{Adapter, Database, Requests, Toggle, Toggles, passes, printable};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::Status;
use crate::args::DatabaseArgs;
use crate::output::{self, Out};
use crate::probe::{NO_ADAPTERS, machine_adapters};
use crate::supervise::Supervisor;

#[derive(clap::Args)]
pub struct Args {
    /// Only these workarounds
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    toggle: Vec<Toggle>,
    /// Take the driver to hang when one run takes this long
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// Print one JSON object for each adapter
    #[arg(long)]
    json: bool,
    /// Be the child process: on the ADAPTERth adapter, make the runs from the FIRST on
    #[arg(long, hide = true, num_args = 2, value_names = ["ADAPTER", "FIRST"])]
    worker: Option<Vec<usize>>,
    #[command(flatten)]
    database: DatabaseArgs,
}

fn seconds(text: &str) -> Result<Duration> {
    let duration = Duration::try_from_secs_f64(text.parse()?)?;
    ensure!(!duration.is_zero(), "it must be more than 0");
    Ok(duration)
}

/// One workaround on one adapter.
struct Trial {
    toggle: Toggle,
    predicted: bool,
    off: Outcome,
    on: Outcome,
}

impl Trial {
    fn verdict(&self) -> Verdict {
        Verdict::new(&self.off, &self.on)
    }

    fn is_finding(&self) -> bool {
        self.verdict().is_finding(self.predicted)
    }
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    for &toggle in &args.toggle {
        ensure!(
            passes::case(toggle).is_some(),
            "`{toggle}` has no shader pass, so there is nothing to verify"
        );
    }
    let chosen = |toggle: &Toggle| args.toggle.is_empty() || args.toggle.contains(toggle);
    let toggles: Vec<_> = passes::toggles().filter(chosen).collect();
    let database = args.database.load()?;
    let adapters = machine_adapters();
    if let Some([adapter, first]) = args.worker.as_deref() {
        return work(
            adapters.get(*adapter).context("the adapter is gone")?,
            &toggles,
            *first,
            out,
        );
    }
    ensure!(!adapters.is_empty(), NO_ADAPTERS);

    let mut status = Status::Success;
    for (index, live) in adapters.iter().enumerate() {
        let backend = live.get_info().backend;
        let place = adapters[..index]
            .iter()
            .filter(|it| it.get_info().backend == backend)
            .count();
        let adapter = Adapter::probe(live, database.vocabulary());
        let predicted = database.resolve(&adapter, &Requests::default()).toggles();
        let trials = try_all((backend, place), &toggles, predicted, args.timeout)?;
        if trials.iter().any(Trial::is_finding) {
            status = Status::Findings;
        }
        if args.json {
            out.json(&as_json(&adapter, &database, &trials))?;
        } else {
            let gap = if index == 0 { "" } else { "\n" };
            let title = adapter.summary(database.vocabulary()).to_string();
            writeln!(
                out,
                "{gap}{}",
                out.paint(output::HEADING, printable(&title))
            )?;
            table(&trials, out)?;
        }
        out.flush()?;
    }
    Ok(status)
}

/// Each case has two runs: with its pass off, then on.
fn work(
    adapter: &wgpu::Adapter,
    toggles: &[Toggle],
    first: usize,
    out: &mut Out,
) -> Result<Status> {
    let gpu = Gpu::new(adapter);
    let runs = toggles
        .iter()
        .flat_map(|&toggle| [(toggle, None), (toggle, Some(toggle))]);
    for (toggle, enabled) in runs.skip(first) {
        let case = passes::case(toggle).context("every pass has a case")?;
        out.json(&match &gpu {
            Ok(gpu) => gpu.run(case, &Toggles::only(enabled)),
            Err(error) => Outcome::Unsupported(format!("no device: {error}")),
        })?;
        out.flush()?;
    }
    Ok(Status::Success)
}

fn try_all(
    (backend, place): (wgpu::Backend, usize),
    toggles: &[Toggle],
    predicted: Toggles,
    timeout: Duration,
) -> Result<Vec<Trial>> {
    let program = std::env::current_exe().context("cannot find this program, to start it again")?;
    let names: Vec<_> = toggles.iter().map(|toggle| toggle.name()).collect();
    let mut supervisor = Supervisor::new(timeout, |first| {
        let mut command = Command::new(&program);
        command.args(["verify", "--toggle", &names.join(","), "--worker"]);
        command.args([place, first].map(|number| number.to_string()));
        command.env("WGPU_BACKEND", backend.to_str());
        command
    });
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}")?;
    let progress = ProgressBar::new(toggles.len() as u64).with_style(style);
    let trials = toggles.iter().map(|&toggle| {
        progress.set_message(format!("{backend}: {toggle}"));
        let (off, on) = (supervisor.outcome()?, supervisor.outcome()?);
        progress.inc(1);
        Ok(Trial {
            toggle,
            predicted: predicted.contains(toggle),
            off,
            on,
        })
    });
    let trials = trials.collect::<std::io::Result<_>>();
    progress.finish_and_clear();
    trials.context("cannot start a process for the test shaders")
}

fn as_json(adapter: &Adapter, database: &Database, trials: &[Trial]) -> serde_json::Value {
    let results = trials.iter().map(|trial| {
        json!({
            "toggle": trial.toggle,
            "predicted": trial.predicted,
            "verdict": trial.verdict().to_string(),
            "finding": trial.is_finding(),
            "off": trial.off,
            "on": trial.on,
        })
    });
    json!({
        "adapter": adapter.summary(database.vocabulary()),
        "results": results.collect::<Vec<_>>(),
    })
}

fn table(trials: &[Trial], out: &mut Out) -> Result<()> {
    let width = trials
        .iter()
        .map(|trial| trial.toggle.name().len())
        .max()
        .unwrap_or(0);
    let header = format!("  {:width$}  database  verdict", "workaround");
    writeln!(out, "{}", out.paint(output::QUIET, header))?;
    for trial in trials {
        let (style, remark) = match (trial.verdict(), trial.is_finding()) {
            (Verdict::Cured, true) => (output::BAD, ", but the database lacks a rule for it"),
            (_, true) => (output::BAD, ""),
            (Verdict::Cured, _) => (output::GOOD, ""),
            (Verdict::CannotRun, _) => (output::QUIET, ""),
            _ => (anstyle::Style::new(), ""),
        };
        let predicted = if trial.predicted { "on" } else { "off" };
        let verdict = out.paint(style, format!("{}{remark}", trial.verdict()));
        writeln!(out, "  {:width$}  {predicted:8}  {verdict}", trial.toggle)?;
        let details = match trial.verdict() {
            Verdict::CannotRun => vec![("", &trial.off)],
            _ => vec![("pass off: ", &trial.off), ("pass on: ", &trial.on)],
        };
        for (label, outcome) in details.into_iter().filter(|it| *it.1 != Outcome::Right) {
            out.wrapped(6, 2, printable(&format!("{label}{outcome}")))?;
        }
    }
    let findings = trials.iter().filter(|trial| trial.is_finding()).count();
    let note = "\"Not seen\" is about these shaders only: a fault may need others to show.";
    Ok(out.wrapped(
        2,
        0,
        format!("{}. {note}", output::count(findings, "finding")),
    )?)
}
