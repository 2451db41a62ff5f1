//! WGSL output is a drop-in replacement for its input.

use gpu_toggles::shader::{ErrorKind, Language};
use gpu_toggles::{Toggle, Toggles};

use crate::interface::interface;
use crate::support::{every_pass, parse, rewritten, text, write};

/// Runs the negation pass, and checks that it did something and kept the interface.
fn negated(wgsl: &str) -> String {
    let output = rewritten(wgsl, Toggle::SpirvPolyfillFloatNegation);
    assert!(output.contains("bitcast<"), "{output}");
    let [before, after] = [wgsl, &output].map(parse);
    assert_eq!(
        interface(&before.0, &before.1),
        interface(&after.0, &after.1)
    );
    output
}

#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    for part in parts {
        assert!(output.contains(part), "no `{part}` in:\n{output}");
    }
}

#[test]
fn nothing_to_fix_comes_back_byte_for_byte() {
    let wgsl = "\u{feff}enable subgroups;\r\n// Kept.\r\nfn  same( x : u32 ) -> u32 { return x; }";
    assert_eq!(
        text(write(wgsl, &every_pass(), Language::Wgsl).unwrap()),
        wgsl
    );
}

#[test]
fn only_changed_declarations_are_written_anew() {
    let head = "// A comment.\nconst N = 2; const_assert N > 1;\nalias Real = f32;\n\
        struct S { @size(32) a: Real, @align(N * 32) b: u32 }\n\
        @group(0) @binding(0) var<storage, read_write> s: S;\n\
        fn kept(x: u32) -> u32 { /* as typed */ return x+N; }\n/// Flips.\n@must_use ";
    let output = negated(&format!(
        "{head}fn flip() -> Real {{ return -s.a; }} // End."
    ));
    assert!(
        output.starts_with(head) && output.ends_with("} // End."),
        "{output}"
    );
}

#[test]
fn overrides_and_entry_points_keep_their_names_and_meaning() {
    let output = negated(
        "override size1 = 8u; @id(7) override gain_: f32; override twice = gain_ * 2.0;
        var<workgroup> cells: array<f32, size1 * 2>; var<private> start = twice + 1.0;
        @compute @workgroup_size(size1, 2) fn pass1() { var v = -twice; cells[0] = -(start + v); }",
    );
    assert_has(
        &output,
        &[
            "@workgroup_size(size1, 2) fn pass1(",
            "array<f32, size1 * 2>",
            "twice = gain_ * 2.0",
        ],
    );
}

#[test]
fn directives_and_diagnostic_filters_stay() {
    let head = "enable subgroups, f16;\ndiagnostic(off, derivative_uniformity);\n\
        @diagnostic(warning, derivative_uniformity) ";
    let wgsl = format!("{head}fn f(x: f32) -> f32 {{ return -f32(f16(subgroupAdd(x))); }}");
    assert!(rewritten(&wgsl, Toggle::SpirvPolyfillFloatNegation).starts_with(head));
}

#[test]
fn subgroups_may_be_enabled_in_any_spelling() {
    for directive in [
        "enable subgroups;",
        "enable f16, subgroups;",
        "enable subgroups , f16,;",
        "/* a /* b */ */ enable // c\n subgroups,;",
        "requires pointer_composite_access; enable f16; enable subgroups, subgroups;",
    ] {
        write(directive, &every_pass(), Language::Wgsl).expect(directive);
    }
    assert!(write("enable subgroups f16;", &every_pass(), Language::Wgsl).is_err());
    assert!(write("enable;", &every_pass(), Language::Wgsl).is_err());
}

#[test]
fn masked_shuffles_switch_off_the_uniformity_rule_once() {
    let body = "@compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) \
        { _ = subgroupShuffleXor(i, 1u); }";
    for directives in [
        "",
        "enable subgroups;\n",
        "diagnostic(error, subgroup_uniformity);\n",
    ] {
        let output = rewritten(
            &format!("{directives}{body}"),
            Toggle::SubgroupShuffleClamped,
        );
        assert_eq!(output.matches("subgroup_uniformity").count(), 1, "{output}");
        assert_has(
            &output,
            &[
                "diagnostic(off, subgroup_uniformity);",
                "subgroupBallot(true)",
            ],
        );
    }
}

#[test]
fn phony_uses_stay_in_the_layout() {
    let output = negated(
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var<storage> unread: array<u32>;
        @group(0) @binding(2) var<storage, read_write> x: f32;
        @compute @workgroup_size(1) fn main() { _ = t; _ = &unread; x = -x; }",
    );
    assert_has(&output, &["_ = t;", "_ = &unread;"]);
}

#[test]
fn a_let_does_not_become_a_constant() {
    let output = negated(
        "fn f(x: f32, n: u32) -> f32 { let most = 0xffffffffu; return -x * f32(n + (most << 4u)); }",
    );
    assert_has(&output, &["let most = 4294967295u;", "most << 4u"]);
}

#[test]
fn locals_do_not_capture_module_scope_names() {
    let output = negated(
        "var<private> x: f32; var<private> _e1: f32; var<private> _e2: f32; var<private> _e3: f32;
        fn f() -> f32 { let sum = -x + _e1 + _e2 + _e3; { var x = 1.0; return sum + x; } }",
    );
    assert_has(&output, &["var x_1: f32", " = x;", " = _e1;", " = _e3;"]);
    assert!(
        !output.contains("let _e1 ") && !output.contains("let _e3 "),
        "{output}"
    );
}

#[test]
fn a_declaration_that_hides_a_needed_built_in_is_renamed() {
    let output = negated(
        "struct S { bitcast: f32 } fn bitcast(s: S) -> f32 { return s.bitcast; }
        fn kept() -> f32 { return bitcast(S()); } fn f() -> f32 { return -bitcast(S()); }",
    );
    assert_has(
        &output,
        &[
            "{ bitcast: f32 } fn bitcast_1(s: S) -> f32 { return s.bitcast; }",
            "return bitcast_1(S());",
        ],
    );
}

#[test]
fn an_override_that_hides_a_needed_built_in_is_an_error() {
    let wgsl = "override bitcast = 1; fn f(x: f32) -> f32 { return -x; }";
    let error = write(wgsl, &every_pass(), Language::Wgsl).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failed, "{error}");
}

#[test]
fn variables_of_unnameable_types_are_written() {
    negated(
        "var<workgroup> a: atomic<u32>;
        fn f(x: f32) -> f32 {
            var parts = modf(x); let folded = frexp(1.5f);
            var swap = atomicCompareExchangeWeak(&a, 0u, 1u);
            while !swap.exchanged { swap = atomicCompareExchangeWeak(&a, swap.old_value, 1u); }
            return -parts.fract * folded.fract;
        }",
    );
}

#[test]
fn a_long_sum_is_not_written_as_deep_brackets() {
    negated(&format!(
        "fn f(x: f32) -> f32 {{ return -x{}; }}",
        " + x".repeat(1000)
    ));
}

#[test]
fn names_need_not_be_ascii() {
    let output =
        negated("override größe = 1.0;\u{2028}fn 负(π: f32) -> f32 { return -π * größe; }");
    assert_has(&output, &["fn 负(π: f32)", "* größe"]);
}

#[test]
fn line_endings_follow_the_input() {
    let output = negated("fn f(x: f32) -> f32 {\r\n    return -x;\r\n}\r\n");
    assert_eq!(output.matches('\n').count(), output.matches("\r\n").count());
}

#[test]
fn an_error_shows_its_place_and_line() {
    for (wgsl, column) in [
        (
            "\u{feff}enable subgroups;\r\nfn f() { let x = nowhere; }",
            18,
        ),
        ("enable subgroups;\nfn f() -> u32 { let x = 1u; }", 1),
    ] {
        let error = write(wgsl, &Toggles::default(), Language::Wgsl).unwrap_err();
        let at = error.location().unwrap();
        assert_eq!(
            (error.kind(), at.line_number, at.line_position),
            (ErrorKind::Invalid, 2, column)
        );
        assert_has(
            &error.to_string(),
            &["shader:2:", wgsl.lines().last().unwrap()],
        );
    }
}

#[test]
fn an_attribute_may_stand_before_a_lone_semicolon() {
    let wgsl = "@compute; fn flip(x: f32) -> f32 { return -x; }";
    let written = rewritten(wgsl, Toggle::SpirvPolyfillFloatNegation);
    assert_eq!(written.matches("fn flip").count(), 1, "{written}");
}
