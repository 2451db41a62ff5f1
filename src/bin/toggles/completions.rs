//! `toggles completions`

use std::io::Write;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, CommandFactory};
use clap_complete::Shell;
use gpu_toggles::adapter::{Backend, DeviceType, Os};
use gpu_toggles::{AppliedBy, Database, Kind, Named, Stage};

use crate::output::Out;
use crate::{Cli, Status};

#[derive(clap::Args)]
pub struct Args {
    /// The shell. For bash, add `source <(toggles completions bash)` to ~/.bashrc
    shell: Shell,
}

pub fn run(args: Args, out: &mut Out) -> Result<Status> {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    let mut command =
        Cli::command().mut_subcommands(|command: Command| command.mut_args(with_names));
    clap_complete::generate(args.shell, &mut command, "toggles", &mut script);
    out.write_all(&script)?;
    Ok(Status::Success)
}

/// The parser itself takes any name, since an overlay may add some and a typo deserves a suggestion.
fn with_names(arg: Arg) -> Arg {
    fn names<T: Named>() -> Vec<&'static str> {
        T::ALL.iter().map(|value| value.name()).collect()
    }
    let (database, vocabulary) = (Database::built_in(), Database::built_in().vocabulary());
    let names = match arg.get_id().as_str() {
        "toggle" | "toggles" | "enable" | "disable" => {
            database.toggles().map(|it| &*it.name).collect()
        }
        "vendor" => vocabulary.vendors.iter().map(|it| &*it.name).collect(),
        "driver" => vocabulary.drivers.iter().map(|it| &*it.name).collect(),
        "architecture" => vocabulary
            .architectures
            .iter()
            .map(|it| &*it.name)
            .collect(),
        "fact" => vocabulary.facts.iter().map(|it| &*it.name).collect(),
        "backend" => names::<Backend>(),
        "os" => names::<Os>(),
        "device_type" => names::<DeviceType>(),
        "stage" => names::<Stage>(),
        "kind" => names::<Kind>(),
        "applied_by" => names::<AppliedBy>(),
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(names))
}
