//! What holds whichever passes run: the report, the limits, and IR that WGSL cannot spell.

use naga::{Expression, Span, Statement, UnaryOperator};

use super::*;
use crate::AppliedBy;
use crate::adapter::{Adapter, DriverId, VendorId};

fn only(toggle: Toggle) -> Toggles {
    Toggles::only([toggle])
}

#[test]
fn a_shader_with_nothing_to_fix_comes_back_untouched() {
    let module = parse("fn f(a: f32, n: i32) -> f32 { return max(a, 1.0) + f32(-abs(n)); }");
    let before = format!("{module:?}");
    let rewritten = apply(module, &every_pass()).unwrap();
    assert!(rewritten.report.is_unchanged());
    assert_eq!(format!("{:?}", rewritten.module), before);
}

#[test]
fn the_report_counts_by_pass_and_names_the_functions() {
    let wgsl = "fn twice(x: f32) -> f32 { return -x * -(x + 1); }
        fn never(x: f32) -> f32 { return x; }
        @fragment fn main(@location(0) x: f32) -> @location(0) f32 { return -abs(twice(x)); }";
    let changes = apply(parse(wgsl), &every_pass()).unwrap().report.changes();
    let summary: Vec<_> = changes
        .iter()
        .map(|change| (change.toggle, change.count, change.functions.join(" ")))
        .collect();
    assert_eq!(
        summary,
        [
            (
                Toggle::SpirvPolyfillFloatNegation,
                3,
                "twice main".to_owned()
            ),
            (Toggle::SpirvPolyfillFloatAbs, 1, "main".to_owned()),
        ]
    );
}

#[test]
fn the_database_and_the_registry_agree_on_what_has_a_pass() {
    let marked = Toggle::ALL
        .iter()
        .filter(|toggle| toggle.applied_by() == AppliedBy::Pass);
    let mut registered: Vec<_> = crate::passes::toggles().collect();
    registered.sort();
    assert_eq!(marked.copied().collect::<Vec<_>>(), registered);
}

#[test]
fn what_is_not_covered_is_reported() {
    let [whole, partial, inexpressible] = [
        Toggle::SpirvPolyfillFloatAbs,
        Toggle::ScalarizeMaxMinClamp,
        Toggle::MetalFixU32DivMod,
    ];
    let report = apply(parse(""), &Toggles::only([whole, partial, inexpressible]))
        .unwrap()
        .report;
    let shortfalls: Vec<_> = report
        .shortfalls()
        .iter()
        .map(|s| (s.toggle, s.partly_applied, Some(s.reason)))
        .collect();
    assert_eq!(shortfalls.len(), 2);
    assert!(shortfalls.contains(&(partial, true, partial.gap())));
    assert!(shortfalls.contains(&(inexpressible, false, inexpressible.gap())));
}

#[test]
fn a_lossy_pass_runs_only_when_asked_for() {
    let lossy = Toggle::VulkanSampleCompare2dWorkaround;
    let qualcomm = Adapter {
        driver: Some(DriverId(8)),
        ..Default::default()
    };
    let resolved = crate::resolve(&Adapter {
        vendor: Some(VendorId(0x5143)),
        ..qualcomm
    });
    assert!(resolved.contains(lossy));
    let run = |toggles| {
        let report = apply(parse(crate::passes::case(lossy).unwrap().wgsl), &toggles)
            .unwrap()
            .report;
        let shortfall = report.shortfalls().into_iter().find(|s| s.toggle == lossy);
        (report.changed(lossy), shortfall.unwrap().partly_applied)
    };
    assert_eq!(
        [run(resolved), run(only(lossy))],
        [(false, false), (true, true)]
    );
}

#[test]
fn new_code_has_the_span_of_what_it_replaces() {
    let wgsl = "fn f(x: f32) -> f32 { return 2 * abs(x); }";
    let module = apply(parse(wgsl), &every_pass()).unwrap().module;
    let expressions = &module.functions.iter().next().unwrap().1.expressions;
    let cast = expressions
        .fetch_if(|e| matches!(e, Expression::Bitcast { .. }))
        .unwrap();
    assert!(wgsl[expressions.get_span(cast)].starts_with("abs"));
}

#[test]
fn a_binding_that_is_only_mentioned_stays_in_the_layout() {
    for mention in ["_ = u;", "_ = &u;", "let p = &u.m[1];", "_ = u.m[1].x;"] {
        let wgsl = format!(
            "struct U {{ m: mat3x3f }} @group(0) @binding(0) var<uniform> u: U;
            @compute @workgroup_size(1) fn main() {{ {mention} }}"
        );
        let Rewritten {
            module,
            info,
            report,
        } = apply(parse(&wgsl), &every_pass()).unwrap();
        assert!(report.changed(Toggle::SplitUniformMatcx3));
        let (uniform, _) = module.global_variables.iter().next().unwrap();
        assert!(!info.get_entry_point(0)[uniform].is_empty(), "{mention}");
    }
}

#[test]
fn a_collapse_never_looks_through_a_variable() {
    let wgsl = "fn f(x: u32) -> u32 { var v = subgroupMin(x); if x > 1 { v = x; } return subgroupMin(v); }";
    assert!(
        apply(parse(wgsl), &only(Toggle::CollapseSubgroupMinMax))
            .unwrap()
            .report
            .is_unchanged()
    );
}

#[test]
fn a_shuffle_adds_builtins_only_where_they_are_needed_and_allowed() {
    let wgsl = "struct In { @builtin(subgroup_size) size: u32 }
        fn up(x: u32) -> u32 { return subgroupShuffleUp(x, 1u); }
        @compute @workgroup_size(8) fn flat() { _ = up(1); }
        @compute @workgroup_size(8) fn reuses(in: In, @builtin(subgroup_invocation_id) id: u32) { _ = up(1); }
        @compute @workgroup_size(4, 2) fn square() { _ = up(1); }
        @compute @workgroup_size(8) fn unrelated() {}
        @vertex fn vertex() -> @builtin(position) vec4f { return vec4f(f32(up(1))); }";
    let module = apply(parse(wgsl), &only(Toggle::SubgroupShuffleClamped))
        .unwrap()
        .module;
    let arguments: Vec<_> = module
        .entry_points
        .iter()
        .map(|entry| entry.function.arguments.len())
        .collect();
    assert_eq!(arguments, [2, 2, 1, 0, 0]);
    assert!(module.entry_points[3].function.expressions.is_empty());
}

#[test]
fn a_float_atomic_subtraction_leaves_no_negation() {
    let wgsl = "@group(0) @binding(0) var<storage, read_write> sum: atomic<f32>;
        @compute @workgroup_size(1) fn main() { atomicSub(&sum, atomicLoad(&sum)); }";
    let negation = only(Toggle::SpirvPolyfillFloatNegation);
    let left = |toggles| hazards_left(&bare_spirv(wgsl, &toggles).unwrap(), &negation).len();
    assert_eq!([left(Toggles::default()), left(negation)], [1, 0]);
}

#[test]
fn an_expression_that_nothing_emits_may_read_a_replaced_one() {
    let mut module = parse("fn f(x: vec2f) -> vec2f { return abs(x); }");
    let expressions = &mut module.functions.iter_mut().next().unwrap().1.expressions;
    let (expr, _) = expressions.iter().next_back().unwrap();
    let dead = expressions.append(
        Expression::Unary {
            op: UnaryOperator::Negate,
            expr,
        },
        Span::UNDEFINED,
    );
    expressions.append(
        Expression::AccessIndex {
            base: dead,
            index: 1,
        },
        Span::UNDEFINED,
    );
    assert!(!apply(module, &every_pass()).unwrap().report.is_unchanged());
}

/// Front ends other than WGSL's let a case with a body fall through.
#[test]
fn a_case_may_fall_through_with_a_body() {
    let mut module = parse("fn f(x: i32) -> i32 { var n = 0; switch x {
        case 1: { n += 1; } default: { n += 10; } case -1: { n += 100; } case 2: { n += 1000; } } return n; }");
    for statement in module
        .functions
        .iter_mut()
        .next()
        .unwrap()
        .1
        .body
        .iter_mut()
    {
        if let Statement::Switch { cases, .. } = statement {
            cases[..2]
                .iter_mut()
                .for_each(|case| case.fall_through = true);
        }
    }
    let Rewritten { module, info, .. } =
        apply(module, &only(Toggle::VulkanPolyfillSwitchWithIf)).unwrap();
    let flags = naga::back::wgsl::WriterFlags::empty();
    insta::assert_snapshot!(naga::back::wgsl::write_string(&module, &info, flags).unwrap());
}

/// `levels` structs, each holding the one before it `copies` times, copied in workgroup memory.
fn nested_structs(levels: usize, copies: usize) -> Module {
    let level = |n: usize| {
        let members: String = (0..copies)
            .map(|member| format!("m{member}: S{n},"))
            .collect();
        format!("struct S{} {{ {members} }}", n + 1)
    };
    let structs: String = (0..levels).map(level).collect();
    parse(&format!(
        "struct S0 {{ b: bool }} {structs} var<workgroup> w: array<S{levels}, 2>; fn f() {{ w[0] = w[1]; }}"
    ))
}

#[test]
fn a_type_that_would_unroll_too_far_is_refused() {
    for toggle in [
        Toggle::MetalReplaceWorkgroupBoolWithU32,
        Toggle::D3d12DecomposeWorkgroupAccess,
    ] {
        assert!(apply(nested_structs(8, 2), &only(toggle)).is_ok());
        let error = apply(nested_structs(18, 2), &only(toggle)).unwrap_err();
        assert!(
            matches!(error, PassError::TooLarge { toggle: at, .. } if at == toggle),
            "{error}"
        );
        let error = apply(
            nested_structs(crate::passes::TYPE_DEPTH_LIMIT, 1),
            &only(toggle),
        )
        .unwrap_err();
        assert!(matches!(error, PassError::TooDeep { .. }), "{error}");
    }
}

#[test]
fn a_long_array_is_copied_in_a_loop() {
    let wgsl = "var<workgroup> w: array<array<vec4<bool>, 1000000>, 2>; fn f() { w[0] = w[1]; }";
    let module = apply(parse(wgsl), &every_pass()).unwrap().module;
    assert!(
        module
            .functions
            .iter()
            .all(|(_, f)| f.expressions.len() < 500)
    );
}

#[test]
fn info_about_another_module_is_an_error() {
    let result =
        crate::passes::apply_unvalidated(parse("fn f() {}"), &validate(&parse("")), &every_pass());
    assert!(matches!(result, Err(PassError::Panicked)));
}

#[test]
#[ignore = "needs ../shared"]
fn shared_shaders_are_left_free_of_hazards() {
    let mut unvisited =
        vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/shaders")];
    let (mut failures, mut checked) = (Vec::new(), 0);
    while let Some(path) = unvisited.pop() {
        if path.is_dir() {
            unvisited.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path
            .extension()
            .is_some_and(|extension| extension == "wgsl")
            && let wgsl = std::fs::read_to_string(&path).unwrap()
            && let Ok(spirv) = bare_spirv(&wgsl, &every_pass())
        {
            checked += 1;
            let mut left = hazards_left(&spirv, &every_pass());
            // naga's SPIR-V writer adds helpers of its own for a uniform matrix with two rows.
            if wgsl.contains("var<uniform>") && wgsl.contains("x2<") {
                let helpers = [
                    Toggle::PassMatrixByPointer,
                    Toggle::StoreArrayConstructorElements,
                ];
                left.retain(|toggle| !helpers.contains(toggle));
            }
            failures.extend(
                left.iter()
                    .map(|toggle| format!("{}: {toggle}", path.display())),
            );
        }
    }
    assert_none(&failures);
    assert!(checked > 1000, "only {checked} shaders");
}
