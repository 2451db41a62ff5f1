//! SPIR-V, MSL, HLSL and GLSL out.

use gpu_toggles::Toggles;
use gpu_toggles::shader::{Code, Error, ErrorKind, Language, Options, transform};

use crate::support::{spirv_val, text};

const SHADER: &str = "
    @id(3) override gain: f32;
    override width = 4u;
    @group(0) @binding(0) var<storage, read_write> data: array<f32>;
    @group(1) @binding(5) var<uniform> bias: vec4f;
    @compute @workgroup_size(width) fn scale() { data[0] = gain + bias.x; }
    @compute @workgroup_size(1) fn clear() { data[1] = 0.0; }";

fn emit(
    language: Language,
    entry_point: Option<&str>,
    constants: &[(&str, f64)],
) -> Result<Code, Error> {
    let options = Options {
        language,
        entry_point,
        constants,
        ..Default::default()
    };
    transform(SHADER, &Toggles::default(), &options).map(|output| output.code)
}

#[track_caller]
fn assert_refused(result: Result<Code, Error>, hint: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Options);
    assert!(error.to_string().contains(hint), "{error}");
}

#[test]
fn constants_are_taken_by_name_or_id() {
    for key in ["gain", "3"] {
        let glsl = text(
            emit(
                Language::Glsl,
                Some("scale"),
                &[(key, 2.5), ("width", 16.0)],
            )
            .unwrap(),
        );
        assert!(
            glsl.contains("2.5") && glsl.contains("local_size_x = 16"),
            "{glsl}"
        );
    }
}

#[test]
fn an_override_needs_a_value_only_where_it_is_used() {
    assert_refused(emit(Language::Hlsl, None, &[]), "`gain` has no default");
    let hlsl = text(emit(Language::Hlsl, Some("clear"), &[]).unwrap());
    assert!(
        hlsl.contains("void clear") && !hlsl.contains("scale"),
        "{hlsl}"
    );
}

#[test]
fn wrong_choices_name_the_right_ones() {
    assert_refused(emit(Language::Glsl, None, &[("gain", 1.0)]), "`clear`");
    assert_refused(emit(Language::Msl, Some("scael"), &[]), "`scale`");
    assert_refused(emit(Language::Spirv, None, &[("gian", 1.0)]), "`gain`");
    assert_refused(
        emit(Language::Spirv, None, &[("gain", 1.0), ("width", -1.0)]),
        "do not fit",
    );
    assert_refused(
        emit(Language::Wgsl, None, &[("gain", 1.0)]),
        "another language",
    );
}

#[test]
fn metal_resources_get_real_slots() {
    let msl = text(emit(Language::Msl, Some("scale"), &[("gain", 1.0)]).unwrap());
    for slot in [
        "data [[buffer(0)]]",
        "bias [[buffer(1)]]",
        "_buffer_sizes [[buffer(2)]]",
    ] {
        assert!(msl.contains(slot), "{msl}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn spirv_val_accepts_all_entry_points_together() {
    spirv_val(emit(Language::Spirv, None, &[("gain", 1.0)]).unwrap()).unwrap();
}
