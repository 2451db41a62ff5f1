//! The `toggles` program. Each command is one file, and the logic is the library's.

mod args;
mod audit;
mod check;
mod completions;
mod diff;
mod explain;
mod identify;
mod input;
mod json_lines;
mod list;
mod output;
mod probe;
mod report;
mod resolve;
mod show;
mod supervise;
mod transform;
mod verify;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::Out;

/// Which GPU driver workarounds an adapter needs, and why.
#[derive(Parser)]
#[command(name = "toggles", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  What is on for an adapter?        toggles explain --vendor amd --driver radv 25.2
  What is on for a pasted log?      toggles explain --from bug-report.txt
  Why is a toggle off here?         toggles explain --driver radv 25.3 --toggle use_dxc
  What does an update change?       toggles diff --driver radv 25.2 25.3
  What can go if we need Mesa 24?   toggles audit --require mesa=24
  Rewrite a shader for an adapter   toggles transform in.wgsl --driver radv 25.2 -o out.wgsl

Exit status: 0 for success, 1 for findings (check, verify), 2 for bad input.";

#[derive(Subcommand)]
enum Command {
    /// Say what is on for an adapter, and why; for one toggle, also why not
    Explain(explain::Args),
    /// Print the enabled names for an adapter, or answer a file of JSON lines
    Resolve(resolve::Args),
    /// List the toggles
    List(list::Args),
    /// Show one toggle with its rules
    Show(show::Args),
    /// Find the adapters in a log or in vulkaninfo's output
    Identify(identify::Args),
    /// Apply an adapter's workarounds to a WGSL shader; with no adapter, only those named
    Transform(transform::Args),
    /// Run the workarounds' test shaders on this machine's adapters
    Verify(verify::Args),
    /// Explain this machine's adapters
    Probe(probe::Args),
    /// Find mistakes in a database or an overlay
    Check(check::Args),
    /// Say what a driver update changes, or what an edit to a database does
    Diff(diff::Args),
    /// List the workarounds that are fixed, unreviewed or deletable, and whom they reach
    Audit(audit::Args),
    /// Write the database as one HTML page that works offline
    Report(report::Args),
    /// Print the JSON Schema of a database, for editors
    Schema,
    /// Print shell completions, toggle names included
    Completions(completions::Args),
}

/// How a command ended, if not with an error.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    Findings = 1,
    BadInput = 2,
}

fn run(command: Command, out: &mut Out) -> anyhow::Result<Status> {
    match command {
        Command::Explain(args) => explain::run(args, out),
        Command::Resolve(args) => resolve::run(args, out),
        Command::List(args) => list::run(args, out),
        Command::Show(args) => show::run(args, out),
        Command::Identify(args) => identify::run(args, out),
        Command::Transform(args) => transform::run(args, out),
        Command::Verify(args) => verify::run(args, out),
        Command::Probe(args) => probe::run(args, out),
        Command::Check(args) => check::run(args, out),
        Command::Diff(args) => diff::run(args, out),
        Command::Audit(args) => audit::run(args, out),
        Command::Report(args) => report::run(args, out),
        Command::Completions(args) => completions::run(args, out),
        Command::Schema => {
            out.write_all(gpu_toggles::audit::json_schema().as_bytes())?;
            Ok(Status::Success)
        }
    }
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut out = Out::new();
    let ran = run(command, &mut out);
    let flushed = out.flush();
    let is_closed_pipe = |error: &anyhow::Error| {
        error
            .downcast_ref::<io::Error>()
            .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
    };
    let status = match (ran, flushed.map_err(anyhow::Error::from)) {
        (Err(error), _) | (_, Err(error)) if !is_closed_pipe(&error) => {
            output::error(&error);
            Status::BadInput
        }
        (ran, _) => ran.unwrap_or(Status::Success),
    };
    ExitCode::from(status as u8)
}
