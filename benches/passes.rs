//! The passes against naga's validation, and WGSL to SPIR-V against plain naga.
//!
//! `BENCH_SHADERS` names a folder of shaders. Tint's figures are for its own benchmark shaders.

mod support;

use std::path::PathBuf;

use gpu_toggles::adapter::{Description, Vocabulary};
use gpu_toggles::{Toggle, Toggles, passes};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, back::spv, front::wgsl};
use support::{against, counted, geometric_mean, medians, time};

const CORE_FOUR: [Toggle; 4] = [
    Toggle::ScalarizeMaxMinClamp,
    Toggle::SpirvPolyfillFloatNegation,
    Toggle::SpirvPolyfillFloatAbs,
    Toggle::CollapseSubgroupMinMax,
];

/// Each Vulkan driver that has passes of its own, at a version that needs all of them.
const ADAPTERS: [[&str; 3]; 8] = [
    ["radv", "25.2", "linux"],
    ["anv", "25.2", "linux"],
    ["nvidia", "560.94", "windows"],
    ["amd", "24.9.1", "windows"],
    ["adreno", "512.744.0", "android"],
    ["mali", "r44p0", "android"],
    ["powervr", "24.2", "android"],
    ["samsung", "24.0", "android"],
];

struct Shader {
    name: String,
    text: String,
}

fn shaders() -> Vec<Shader> {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/shaders/bench");
    let folder = std::env::var_os("BENCH_SHADERS").map_or(beside.into(), PathBuf::from);
    let Ok(entries) = folder.read_dir() else {
        println!("No BENCH_SHADERS, so these are the passes' test shaders, which are all hazard.");
        let case = |toggle: Toggle| Shader {
            name: toggle.name().into(),
            text: passes::case(toggle)
                .unwrap()
                .wgsl
                .replace("enable subgroups;", ""),
        };
        return CORE_FOUR.map(case).into();
    };
    let shader = |path: PathBuf| Shader {
        name: path.file_stem().unwrap().to_string_lossy().into(),
        text: std::fs::read_to_string(&path).unwrap(),
    };
    let mut shaders: Vec<_> = entries.map(|entry| shader(entry.unwrap().path())).collect();
    shaders.sort_by_key(|shader| shader.text.len());
    shaders
}

fn validate(module: &Module) -> ModuleInfo {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    validator.validate(module).unwrap()
}

fn to_spirv(text: &str, toggles: Option<&Toggles>) -> Vec<u32> {
    let mut module = wgsl::parse_str(text).unwrap();
    let mut info = validate(&module);
    if let Some(toggles) = toggles {
        passes::Rewritten { module, info, .. } =
            passes::apply(module, info, toggles, Capabilities::all()).unwrap();
    }
    let options = spv::Options {
        lang_version: (1, 3),
        ..Default::default()
    };
    spv::write_vec(&module, &info, &options, None).unwrap()
}

fn core_four(shaders: &[Shader]) {
    println!(
        "{:36} {:>10} {:>12}  ratio",
        "Scalarize, negation, abs, collapse", "passes, µs", "validate, µs"
    );
    let toggles = Toggles::only(CORE_FOUR);
    let ratio = |shader: &Shader| {
        let module = wgsl::parse_str(&shader.text).unwrap();
        let info = validate(&module);
        let [timer, rewriting, validating] = medians(|| {
            let rewrite = |copy| passes::apply_unvalidated(copy, &info, &toggles).unwrap();
            [
                time((), drop),
                time(module.clone(), rewrite),
                time(&module, validate),
            ]
        });
        let [rewriting, validating] = [rewriting, validating].map(|it| (it - timer) * 1e6);
        let ratio = rewriting / validating;
        println!(
            "{:36} {rewriting:10.2} {validating:12.1}  {ratio:.3}",
            shader.name
        );
        ratio
    };
    let ratios: Vec<_> = shaders.iter().map(ratio).collect();
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!(
        "geometric mean {}  Tint 0.10",
        against(geometric_mean(&ratios), 0.05, 3)
    );
    println!("worst          {}  Tint 0.26", against(worst, 0.25, 3));
}

fn whole_path(shaders: &[Shader]) {
    println!("\nWGSL to SPIR-V over plain naga, geometric mean (Tint: about 3)");
    for [driver, version, os] in ADAPTERS {
        let description = Description {
            driver: Some(driver.into()),
            version: Some(version.into()),
            os: Some(os.into()),
            ..Default::default()
        };
        let toggles = gpu_toggles::resolve(&description.adapter(Vocabulary::built_in()).unwrap());
        let ratio = |shader: &Shader| {
            let run = |toggles| time(toggles, |toggles| to_spirv(&shader.text, toggles));
            let [ours, plain] = medians(|| [run(Some(&toggles)), run(None)]);
            ours / plain
        };
        let ratios: Vec<_> = shaders.iter().map(ratio).collect();
        let mean = against(geometric_mean(&ratios), 1.1, 3);
        println!("{driver:8} {mean}  {ratios:.2?}");
    }
}

/// For callgrind: the core four on the shaders whose names contain `part`.
fn profile(shaders: &[Shader], part: &str) {
    for shader in shaders.iter().filter(|shader| shader.name.contains(part)) {
        let module = wgsl::parse_str(&shader.text).unwrap();
        let (info, toggles) = (validate(&module), Toggles::only(CORE_FOUR));
        let (mut input, mut output) = (Some(module), None);
        counted(&mut || {
            output = input
                .take()
                .map(|it| passes::apply_unvalidated(it, &info, &toggles))
        });
    }
}

fn main() {
    let shaders = shaders();
    if let Ok(part) = std::env::var("COUNT") {
        return profile(&shaders, &part);
    }
    core_four(&shaders);
    whole_path(&shaders);
}
