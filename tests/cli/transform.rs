//! `toggles transform`.

use serde_json::Value;

use crate::support::{toggles, transform};

const SHADER: &str = "override gain: f32;
@group(0) @binding(0) var<storage, read_write> x: vec2f;
@compute @workgroup_size(1) fn main() { x = max(-x, vec2(gain)); }
";

#[test]
fn the_adapter_decides_the_passes() {
    let old = transform(SHADER, "--vendor amd --driver radv 25.2");
    assert!(
        old.stderr
            .contains("applied: spirv_polyfill_float_negation: 1 place in main"),
        "{}",
        old.stderr
    );
    assert!(old.text().contains("bitcast"));
    assert_eq!(
        transform(SHADER, "--vendor amd --driver radv 25.3").text(),
        SHADER
    );
    let disabled = "--driver radv 25.2 --disable spirv_polyfill_float_negation";
    assert_eq!(transform(SHADER, disabled).text(), SHADER);
}

#[test]
fn with_no_adapter_only_the_named_passes_run() {
    assert_eq!(transform(SHADER, "").text(), SHADER);
    let named = transform(SHADER, "--enable vulkan_scalarize_clamp_builtin").text();
    assert!(
        named.matches("max(").count() == 2 && !named.contains("bitcast"),
        "{named}"
    );
}

#[test]
fn json_has_the_changes_the_gaps_and_the_code() {
    let ran = transform(
        SHADER,
        "--json --enable spirv_polyfill_float_negation,metal_fix_u32_div_mod",
    );
    let json: Value = serde_json::from_str(&ran.text()).unwrap();
    assert_eq!(json["changes"][0]["functions"][0], "main");
    assert_eq!(json["unapplied"][0]["toggle"], "metal_fix_u32_div_mod");
    assert!(json["code"].as_str().unwrap().contains("bitcast"));
}

#[test]
fn the_extension_implies_the_language_and_a_failure_keeps_the_file() {
    let path = format!("{}/transformed.spv", env!("CARGO_TARGET_TMPDIR"));
    let run = |constant| {
        toggles(
            ["transform", "-", "-o", &path, "--constant", constant],
            SHADER.as_bytes(),
        )
    };
    assert_eq!(run("gain=1.5").text(), "");
    let written = std::fs::read(&path).unwrap();
    assert_eq!(written[..4], 0x0723_0203_u32.to_le_bytes());
    run("gian=1.5").assert_refused("did you mean `gain`?");
    assert_eq!(std::fs::read(&path).unwrap(), written);
}

#[test]
fn constants_are_read_as_wgsl_spells_them() {
    for (given, written) in [
        ("0x10", "16.0"),
        ("2.5f", "2.5"),
        ("-3", "-3.0"),
        ("TRUE", "1.0"),
    ] {
        let glsl = transform(SHADER, &format!("--to GLSL --constant gain={given}")).text();
        assert!(glsl.contains(&format!("gain = {written};")), "{glsl}");
    }
    transform(SHADER, "--to glsl --constant gain=much").assert_refused("must be a number");
    transform(SHADER, "--to glsl").assert_refused("`gain` has no default");
}

#[test]
fn bad_input_is_told_with_its_place() {
    transform("fn f() {\n    \u{1b}[2J nope();\n}", "").assert_refused("<stdin>:2:5");
    transform(SHADER, "--enable spirv_polyfill_float_negaton")
        .assert_refused("`spirv_polyfill_float_negation`?");
    toggles(["transform", "missing.wgsl"], b"").assert_refused("missing.wgsl");
    toggles(["verify", "--toggle", "use_dxc"], b"").assert_refused("no shader pass");
}

#[test]
fn utf_16_is_read() {
    let text = format!("\u{feff}{SHADER}");
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(toggles(["transform", "-"], &bytes).text(), SHADER);
}
