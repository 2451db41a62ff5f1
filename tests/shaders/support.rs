//! What the tests share.

use std::io::Write;
use std::process::{Command, Stdio};

use gpu_toggles::shader::{Code, Error, Language, Options, transform};
use gpu_toggles::{Toggle, Toggles, passes};
use naga::Module;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

pub use crate::gpu::{ADAPTER, GPU};

pub fn every_pass() -> Toggles {
    Toggles::only(passes::toggles())
}

/// The pass without which this machine's driver is known to fail the tests, if it is such a driver.
pub fn indispensable_pass() -> Option<Toggle> {
    Some(Toggle::WidenWorkgroupBoolArrays).filter(|&it| Toggles::for_adapter(&ADAPTER).contains(it))
}

pub fn parse(wgsl: &str) -> (Module, ModuleInfo) {
    let wgsl = wgsl.replace("enable subgroups;", "");
    let module = naga::front::wgsl::parse_str(&wgsl)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&wgsl)));
    let info = validate(&module, Capabilities::all()).expect("a valid shader");
    (module, info)
}

pub fn validate(module: &Module, capabilities: Capabilities) -> Option<ModuleInfo> {
    let mut validator = Validator::new(ValidationFlags::all(), capabilities);
    validator.validate(module).ok()
}

pub fn write(wgsl: &str, toggles: &Toggles, language: Language) -> Result<Code, Error> {
    let options = Options {
        language,
        ..Default::default()
    };
    transform(wgsl, toggles, &options).map(|output| output.code)
}

pub fn text(code: Code) -> String {
    String::from_utf8(code.into_bytes()).unwrap()
}

/// `wgsl` after one pass.
pub fn rewritten(wgsl: &str, toggle: Toggle) -> String {
    let written = write(wgsl, &Toggles::only([toggle]), Language::Wgsl);
    text(written.unwrap_or_else(|error| panic!("{error}")))
}

/// spirv-val's complaint, if it has one.
pub fn spirv_val(code: Code) -> Result<(), String> {
    let mut child = Command::new("spirv-val")
        .args([
            "--target-env",
            "vulkan1.1",
            "--uniform-buffer-standard-layout",
            "-",
        ])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("spirv-val");
    child
        .stdin
        .take()
        .unwrap()
        .write_all(&code.into_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    match output.status.success() {
        true => Ok(()),
        false => Err(String::from_utf8_lossy(&output.stderr).into()),
    }
}
