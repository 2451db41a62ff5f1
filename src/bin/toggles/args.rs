//! The arguments that several commands share.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gpu_toggles::adapter::{Description, read_report};
use gpu_toggles::database::MAX_DATABASE_BYTES;
use gpu_toggles::{Adapter, Database, Requests};

use crate::{input, output};

#[derive(clap::Args)]
#[command(next_help_heading = "Database")]
pub struct DatabaseArgs {
    /// Use this file's toggles and rules in place of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub db: Option<PathBuf>,
    /// Add this file's toggles and rules, which beat those before it; may be repeated
    #[arg(long, value_name = "FILE")]
    pub overlay: Vec<PathBuf>,
}

impl DatabaseArgs {
    pub fn load(&self) -> Result<Cow<'static, Database>> {
        let mut database = load_database(self.db.as_deref())?;
        for path in &self.overlay {
            database =
                Cow::Owned(database.with_overlay(&input::name(path), &read_database(path)?)?);
        }
        Ok(database)
    }
}

/// The file's database, or with no file the built-in one.
pub fn load_database(path: Option<&Path>) -> Result<Cow<'static, Database>> {
    Ok(match path {
        Some(path) => Cow::Owned(Database::load(&input::name(path), &read_database(path)?)?),
        None => Cow::Borrowed(Database::built_in()),
    })
}

pub fn read_database(path: &Path) -> Result<String> {
    input::read_text(path, MAX_DATABASE_BYTES)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Requests")]
pub struct RequestArgs {
    /// Ask for these toggles to be on
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    enable: Vec<String>,
    /// Ask for these toggles to be off; this beats --enable
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    disable: Vec<String>,
    /// Also read GPU_TOGGLES_ENABLE and GPU_TOGGLES_DISABLE, as an application would
    #[arg(long)]
    env: bool,
}

impl RequestArgs {
    pub fn requests(&self, database: &Database) -> Result<Requests> {
        let mut requests = named_requests(&self.enable, &self.disable, database)?;
        if self.env {
            requests
                .read_env(database)
                .into_iter()
                .for_each(output::warning);
        }
        Ok(requests)
    }
}

pub fn named_requests(
    enable: &[String],
    disable: &[String],
    database: &Database,
) -> Result<Requests> {
    let mut requests = Requests::default();
    requests.add_named(enable.iter().map(String::as_str), true, database)?;
    requests.add_named(disable.iter().map(String::as_str), false, database)?;
    Ok(requests)
}

/// An adapter, all but its driver's version.
#[derive(clap::Args)]
#[command(next_help_heading = "Adapter (what is left out is unknown)")]
pub struct AdapterOptions {
    /// A log with wgpu's AdapterInfo in it, or vulkaninfo's output; the other options amend it
    #[arg(long, value_name = "FILE")]
    pub from: Option<PathBuf>,
    /// The GPU's maker, by name or ID: amd, intel, nvidia, qualcomm, arm, apple, 0x1002, …
    #[arg(long)]
    vendor: Option<String>,
    /// The Vulkan driver, by name or ID: radv, anv, nvidia, adreno, turnip, mali, 3, …
    #[arg(long)]
    driver: Option<String>,
    /// The device ID, in decimal or as 0x73bf
    #[arg(long, value_name = "ID")]
    device: Option<String>,
    /// The GPU's family, where the device ID is unknown: gen9, rdna2, adreno_7xx, …
    #[arg(long, value_name = "NAME")]
    architecture: Option<String>,
    /// discrete, integrated, virtual or cpu
    #[arg(long, value_name = "TYPE")]
    device_type: Option<String>,
    /// The name that the driver reports, for rules that search it
    #[arg(long)]
    name: Option<String>,
    /// vulkan, dx12, dx11, metal, gl, gles or webgpu
    #[arg(long)]
    backend: Option<String>,
    /// linux, windows, macos, ios, android, chromeos or other
    #[arg(long)]
    os: Option<String>,
    /// Such as 14.2, or 10.0.26100 on Windows
    #[arg(long, value_name = "VERSION")]
    os_version: Option<String>,
    /// A capability, such as dynamic_rendering=true or shader_model=66; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value, value_delimiter = ',')]
    fact: Vec<(String, String)>,
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

impl AdapterOptions {
    fn description(&self, version: Option<String>) -> Description {
        Description {
            backend: self.backend.iter().cloned().collect(),
            os: self.os.clone(),
            os_version: self.os_version.clone(),
            vendor: self.vendor.clone(),
            device: self.device.clone(),
            architecture: self.architecture.clone(),
            device_type: self.device_type.clone(),
            driver: self.driver.clone(),
            version,
            versions: Vec::new(),
            name: self.name.clone(),
            facts: self.fact.clone(),
        }
    }

    pub fn is_given(&self) -> bool {
        self.from.is_some() || self.description(None) != Description::default()
    }

    /// The report's adapters, or else the one that the options describe.
    pub fn adapters(&self, version: Option<String>, database: &Database) -> Result<Vec<Adapter>> {
        let vocabulary = database.vocabulary();
        let description = self.description(version);
        let Some(path) = &self.from else {
            let adapter = description.adapter(vocabulary)?;
            if !adapter.is_consistent(vocabulary) {
                output::warning(
                    "no real adapter has this vendor, driver, back end and OS together",
                );
            }
            return Ok(vec![adapter]);
        };
        let found =
            read_report(&input::read_log(path)?, vocabulary).with_context(|| input::name(path))?;
        found
            .into_iter()
            .map(|found| Ok(description.amend(found.adapter, vocabulary)?))
            .collect()
    }
}

/// ADAPTER, as the manual calls it.
#[derive(clap::Args)]
pub struct AdapterArgs {
    /// The driver's version: 25.2, 560.94, 31.0.101.2115, r46p0, …
    #[arg(value_name = "DRIVER_VERSION", num_args = 0..=2)]
    driver_version: Vec<String>,
    #[command(flatten)]
    options: AdapterOptions,
    /// Of a report's adapters, only the Nth, counted from 1
    #[arg(long, value_name = "N", requires = "from")]
    pick: Option<std::num::NonZeroUsize>,
}

impl AdapterArgs {
    pub fn is_given(&self) -> bool {
        self.options.is_given() || !self.driver_version.is_empty()
    }

    pub fn adapters(&self, database: &Database) -> Result<Vec<Adapter>> {
        // `Mesa 25.2` is two words to a shell.
        let version = (!self.driver_version.is_empty()).then(|| self.driver_version.join(" "));
        let mut adapters = self.options.adapters(version, database)?;
        match self.pick {
            Some(pick) if pick.get() > adapters.len() => {
                bail!(
                    "--pick {pick}: the report has {}",
                    output::count(adapters.len(), "adapter")
                )
            }
            Some(pick) => Ok(vec![adapters.swap_remove(pick.get() - 1)]),
            None => Ok(adapters),
        }
    }

    /// For a command whose output has room for one adapter only.
    pub fn one_adapter(&self, database: &Database) -> Result<Adapter> {
        let mut adapters = self.adapters(database)?;
        if adapters.len() > 1 {
            let lines = (1..=20).zip(&adapters).map(|(number, adapter)| {
                format!("\n  {number}: {}", adapter.summary(database.vocabulary()))
            });
            bail!(
                "the report has {} adapters; choose one with --pick N{}",
                adapters.len(),
                lines.collect::<String>()
            );
        }
        adapters.pop().context("no adapter")
    }
}
