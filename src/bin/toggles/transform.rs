//! `toggles transform`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use gpu_toggles::passes::Report;
use gpu_toggles::shader::{self, Code, Language, Options};
use gpu_toggles::{AppliedBy, Toggles, printable};
use serde_json::json;

use crate::args::{AdapterArgs, DatabaseArgs, RequestArgs, key_and_value};
use crate::output::{self, Out};
use crate::{Status, input};

#[derive(clap::Args)]
pub struct Args {
    /// A WGSL shader; - is standard input
    file: PathBuf,
    /// The language to write [default: from the extension of OUT, or else wgsl]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    to: Option<Target>,
    /// Write to this file, wholly or not at all, in place of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Give an override, by name or ID, its value; may be repeated; not for WGSL
    #[arg(long, value_name = "NAME=VALUE", value_parser = constant, value_delimiter = ',')]
    constant: Vec<(String, f64)>,
    /// Write only this entry point; GLSL needs it when there are several; not for WGSL
    #[arg(long, value_name = "NAME")]
    entry_point: Option<String>,
    /// Print what changed as JSON, with the shader in it unless there is an OUT
    #[arg(long)]
    json: bool,
    /// Do not say what changed
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    adapter: AdapterArgs,
    #[command(flatten)]
    requests: RequestArgs,
    #[command(flatten)]
    database: DatabaseArgs,
}

/// The aliases are also the extensions that mean each.
#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Wgsl,
    #[value(aliases = ["spirv", "spir-v"])]
    Spv,
    #[value(alias = "metal")]
    Msl,
    Hlsl,
    #[value(aliases = ["vert", "frag", "comp"])]
    Glsl,
}

impl Args {
    fn language(&self) -> Language {
        let extension = self.output.as_deref().and_then(Path::extension);
        let implied = extension.and_then(|text| Target::from_str(text.to_str()?, true).ok());
        match self.to.or(implied).unwrap_or(Target::Wgsl) {
            Target::Wgsl => Language::Wgsl,
            Target::Spv => Language::Spirv,
            Target::Msl => Language::Msl,
            Target::Hlsl => Language::Hlsl,
            Target::Glsl => Language::Glsl,
        }
    }

    fn toggles(&self) -> Result<Toggles> {
        let database = self.database.load()?;
        let requests = self.requests.requests(&database)?;
        if !self.adapter.is_given() {
            return Ok(requests.alone());
        }
        let adapter = self.adapter.one_adapter(&database)?;
        Ok(database.resolve(&adapter, &requests).toggles())
    }
}

fn constant(text: &str) -> Result<(String, f64), &'static str> {
    let (name, value) = key_and_value(text)?;
    let value = match &*value.to_lowercase() {
        "true" => 1.0,
        "false" => 0.0,
        number => (number.strip_prefix("0x"))
            .map_or(
                number.trim_end_matches(['u', 'i', 'f', 'h']).parse().ok(),
                |hex| {
                    u32::from_str_radix(hex.trim_end_matches(['u', 'i']), 16)
                        .ok()
                        .map(f64::from)
                },
            )
            .ok_or("the value must be a number, true or false")?,
    };
    Ok((name, value))
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    let (language, toggles) = (args.language(), args.toggles()?);
    let file = args
        .output
        .as_deref()
        .filter(|path| path.as_os_str() != "-");
    let to_terminal = file.is_none() && io::stdout().is_terminal();
    ensure!(
        language != Language::Spirv || !to_terminal || args.json,
        "SPIR-V is binary; write it to a file with -o, or to a pipe"
    );
    let source = input::read_text(&args.file, shader::limits::SOURCE_BYTES)?;
    let constants: Vec<_> = args
        .constant
        .iter()
        .map(|(name, value)| (&**name, *value))
        .collect();
    let options = Options {
        name: &input::name(&args.file),
        language,
        entry_point: args.entry_point.as_deref(),
        constants: &constants,
    };
    // A panic in naga comes back as an error, and need not be told twice.
    std::panic::set_hook(Box::new(|_| {}));
    let transformed = shader::transform(&source, &toggles, &options);
    drop(std::panic::take_hook());
    let shader::Output { code, report, .. } = transformed?;

    let mut summary = summary(&report, language);
    match (file, code) {
        (Some(path), code) => output::write_file(path, &code.into_bytes(), out)?,
        (None, Code::Text(text)) if args.json => summary["code"] = json!(text),
        (None, Code::Spirv(words)) if args.json => summary["code"] = json!(words),
        (None, Code::Text(text)) if to_terminal => {
            io::Write::write_all(out, printable(&text).as_bytes())?;
        }
        (None, code) => io::Write::write_all(out, &code.into_bytes())?,
    }
    if args.json {
        out.json(&summary)?;
    } else if !args.quiet {
        io::Write::flush(out)?;
        tell(&report, &toggles);
    }
    Ok(Status::Success)
}

fn summary(report: &Report, language: Language) -> serde_json::Value {
    let changes = report.changes().into_iter().map(|change| {
        json!({ "toggle": change.toggle, "count": change.count, "functions": change.functions })
    });
    let unapplied = report.shortfalls().into_iter().map(|gap| {
        json!({ "toggle": gap.toggle, "partly_applied": gap.partly_applied, "reason": gap.reason })
    });
    json!({
        "language": language.to_string(),
        "changes": changes.collect::<Vec<_>>(),
        "unapplied": unapplied.collect::<Vec<_>>(),
    })
}

fn tell(report: &Report, toggles: &Toggles) {
    const NAMES_SHOWN: usize = 4;
    for change in report.changes() {
        let places = output::count(change.count, "place");
        let within = match change.functions.len() {
            0 => String::new(),
            1..=NAMES_SHOWN => format!(" in {}", change.functions.join(", ")),
            many => format!(" in {many} functions"),
        };
        output::diagnostic(
            output::GOOD,
            "applied",
            format!("{}: {places}{within}", change.toggle),
        );
    }
    let shortfalls = report.shortfalls();
    for gap in &shortfalls {
        let label = if gap.partly_applied {
            "not covered"
        } else {
            "not applied"
        };
        output::diagnostic(
            output::WARNING,
            label,
            format!("{}: {}", gap.toggle, gap.reason),
        );
    }
    for toggle in toggles.requested().iter() {
        if toggle.applied_by() != AppliedBy::Pass
            && shortfalls.iter().all(|gap| gap.toggle != toggle)
        {
            output::warning(format!(
                "{toggle} is not a shader pass, so it changes nothing here"
            ));
        }
    }
    if report.is_unchanged() {
        let why = match toggles.enabled().is_empty() {
            true => "no toggle is on; describe an adapter, or name passes with --enable",
            false => "the shader has nothing that the enabled passes rewrite",
        };
        output::diagnostic(output::QUIET, "unchanged", why);
    }
}
