//! The tests that every registered pass gets, and those of the rewriter.

mod cases;
mod corners;
mod rewriter;

use naga::Module;
use naga::back::pipeline_constants::process_overrides;
use naga::back::spv;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use super::hazard::{Hazard, Spirv};
use super::workarounds::HAZARDS;
use super::{PassError, Rewritten};
use crate::shader::{Code, Language, Options, transform};
use crate::{Toggle, Toggles};

fn every_pass() -> Toggles {
    Toggles::only(super::toggles())
}

fn validate(module: &Module) -> ModuleInfo {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(module).expect("a valid shader")
}

fn parse(wgsl: &str) -> Module {
    let wgsl = wgsl.replace("enable subgroups;", "");
    let parsed = naga::front::wgsl::parse_str(&wgsl);
    parsed.unwrap_or_else(|error| panic!("{}", error.emit_to_string(&wgsl)))
}

fn apply(module: Module, toggles: &Toggles) -> Result<Rewritten, PassError> {
    let info = validate(&module);
    super::apply(module, info, toggles, Capabilities::all())
}

fn text(wgsl: &str, toggles: &Toggles, language: Language) -> Result<String, String> {
    let write = |entry_point| {
        let options = Options {
            language,
            entry_point,
            ..Default::default()
        };
        match transform(wgsl, toggles, &options).map(|output| output.code) {
            Ok(Code::Text(text)) => Ok(text),
            Ok(Code::Spirv(_)) => Err("not text".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    };
    match language {
        Language::Glsl => parse(wgsl)
            .entry_points
            .iter()
            .map(|entry| write(Some(&entry.name)))
            .collect(),
        _ => write(None),
    }
}

/// SPIR-V without the guards that naga adds after the passes, which the database lists as gaps.
fn bare_spirv(wgsl: &str, toggles: &Toggles) -> Result<Spirv, String> {
    let Rewritten { module, info, .. } =
        apply(parse(wgsl), toggles).map_err(|error| format!("{error:?}"))?;
    let specialized = process_overrides(&module, &info, None, &Default::default());
    let (module, info) = specialized.map_err(|error| format!("{error:?}"))?;
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    let words =
        spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())?;
    Ok(Spirv::new(&words))
}

fn hazards() -> impl Iterator<Item = (Toggle, &'static Hazard)> {
    let passes = super::toggles().zip(HAZARDS);
    passes.flat_map(|(toggle, hazards)| hazards.iter().map(move |hazard| (toggle, hazard)))
}

/// The enabled passes whose SPIR-V hazard is still there.
fn hazards_left(spirv: &Spirv, toggles: &Toggles) -> Vec<Toggle> {
    let is_left = |hazard: &Hazard| matches!(hazard, Hazard::Spirv(is_hazard) if spirv.instructions().any(is_hazard));
    let left = hazards().filter(|&(toggle, hazard)| toggles.contains(toggle) && is_left(hazard));
    left.map(|(toggle, _)| toggle).collect()
}

#[track_caller]
fn assert_none(failures: &[String]) {
    assert!(
        failures.is_empty(),
        "{} failures:\n{}",
        failures.len(),
        failures.join("\n")
    );
}
