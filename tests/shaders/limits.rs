//! No shader overflows the stack or lets a panic out.

use gpu_toggles::shader::{Error, ErrorKind, Language, limits};

use crate::support::{every_pass, write};

const LANGUAGES: [Language; 5] = [
    Language::Wgsl,
    Language::Spirv,
    Language::Msl,
    Language::Hlsl,
    Language::Glsl,
];

/// Transforms into every language, on a thread with little stack.
fn transform_all(wgsl: &str) -> [Result<(), Error>; 5] {
    std::thread::scope(|scope| {
        let work = || LANGUAGES.map(|language| write(wgsl, &every_pass(), language).map(drop));
        let thread = std::thread::Builder::new().stack_size(64 << 10);
        thread.spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> out: f32;\n{declarations}
        @compute @workgroup_size(1) fn main() {{ let x = -out; {body} }}"
    )
}

fn repeat(count: usize, link: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|n| link(n, n - 1)).collect()
}

#[track_caller]
fn assert_refused(wgsl: &str) {
    for result in transform_all(wgsl) {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
        assert!(error.to_string().len() < 200);
    }
}

#[track_caller]
fn assert_written(wgsl: &str) {
    transform_all(wgsl).into_iter().for_each(Result::unwrap);
}

#[test]
fn a_long_chain_of_operators_is_written_up_to_the_limit() {
    let sum = |term: &str, count| shader("", &format!("out = x{};", term.repeat(count)));
    assert_written(&sum(" + x", limits::EXPRESSION_DEPTH - 10));
    assert_refused(&sum(" + x", 100_000));
    assert_refused(&sum(" + array<f32, 1>(x)[0]", 100_000));
    assert_refused(&sum(" // \u{2028} + x", 100_000));
    let swizzles = |count| shader("", &format!("out = vec2(x){}.x;", ".yx".repeat(count)));
    assert_written(&swizzles(limits::EXPRESSION_DEPTH - 10));
    assert_refused(&swizzles(100_000));
}

#[test]
fn a_wide_expression_is_not_a_deep_one() {
    let elements = "-1.5 * -2.5, ".repeat(2000);
    assert_written(&shader(
        &format!("const TABLE = array<f32, 2000>({elements});"),
        "out = TABLE[u32(x)];",
    ));
}

#[test]
fn deep_brackets_and_blocks_are_refused() {
    assert_written(&shader(
        "",
        &format!("out = {}x{};", "abs(".repeat(90), ")".repeat(90)),
    ));
    assert_refused(&shader(
        "",
        &format!("out = {}x{};", "(".repeat(100_000), ")".repeat(100_000)),
    ));
    assert_refused(&shader("", &format!("out = {}x;", "- ".repeat(100_000))));
    assert_refused(&shader("", &"{".repeat(100_000)));
    assert_refused(&format!("alias A = {}f32;", "array<".repeat(100_000)));
}

#[test]
fn an_else_if_chain_is_nesting() {
    let chain = |count| repeat(count, |n, _| format!("if x > {n} {{ out = {n}; }} else "));
    let inside = |count| {
        shader(
            &format!("fn pick(x: f32) {{ {} {{}} }}", chain(count)),
            "pick(x);",
        )
    };
    assert_written(&inside(limits::BLOCK_DEPTH - 10));
    assert_refused(&inside(100_000));
    assert_written(&shader(
        "",
        &"if x > 0 { out = 1; } else if x < 0 { out = 2; }".repeat(2000),
    ));
}

#[test]
fn long_chains_of_lets_and_calls_are_written() {
    let lets = repeat(5000, |n, before| format!("let x{n} = -x{before};"));
    assert_written(&shader("", &format!("let x0 = x; {lets} out = x5000;")));
    // Callers first, so that naga's sorting of declarations goes all the way down.
    let calls = repeat(5000, |n, before| format!("fn g{before}() {{ g{n}(); }}"));
    assert_written(&shader(&format!("{calls} fn g5000() {{}}"), "g0();"));
}

#[test]
fn deep_types_are_refused() {
    let structs = |count| repeat(count, |n, before| format!("struct S{n} {{ a: S{before} }}"));
    let nested = |count| {
        shader(
            &format!("alias S0 = f32; {}", structs(count)),
            &format!("var s: S{count};"),
        )
    };
    assert_written(&nested(limits::TYPE_DEPTH));
    assert_refused(&nested(3000));
}

#[test]
fn huge_shaders_are_refused() {
    assert_refused(&" ".repeat(limits::SOURCE_BYTES + 1));
    assert_refused(&shader("", &";".repeat(limits::FUNCTION_TOKENS)));
    assert_refused(&repeat(limits::DECLARATIONS + 1, |n, _| {
        format!("override o{n}: u32;")
    }));
    assert_refused(&repeat(8000, |n, _| {
        format!("var<private> v{n}: u32; fn f{n}() {{}}")
    }));
}

#[test]
fn a_constant_that_doubles_with_each_line_is_refused() {
    let doubling = |count| {
        repeat(count, |n, before| {
            format!("const c{before} = array(c{n}, c{n});")
        })
    };
    let nested = |count| {
        shader(
            &format!("{} const c{count} = 1;", doubling(count)),
            "let all = c0;",
        )
    };
    assert_written(&nested(8));
    assert_refused(&nested(26));
    assert_refused(&shader(
        "const c = 1;",
        &format!(
            "{}{}",
            "{ const c = array(c, c);".repeat(26),
            "}".repeat(26)
        ),
    ));
    let scalars = repeat(200, |n, before| {
        format!("const k{n} = max(k{before}, k{before});")
    });
    assert_written(&shader(&format!("const k0 = 1; {scalars}"), ""));
}

/// Fragments of WGSL in any order, for the scanning that comes before naga's parser.
#[test]
fn no_text_makes_the_scanner_panic() {
    const PIECES: &str = "enable subgroups const alias struct fn var array if else diagnostic x é \
        \u{2028} \u{200e} \u{feff} \n \0 // /* */ \" \\ @ ( ) [ ] { } < > , ; : = . 1";
    let pieces: Vec<_> = PIECES.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let words = (0..rng.usize(..12)).map(|_| {
            [
                *rng.choice(&pieces).unwrap(),
                if rng.bool() { " " } else { "" },
            ]
            .concat()
        });
        let wgsl: String = words.collect();
        if let Err(error) = write(&wgsl, &every_pass(), Language::Wgsl) {
            assert_eq!(error.kind(), ErrorKind::Invalid, "{wgsl:?}: {error}");
        }
    }
}

#[test]
fn copying_functions_stops_at_the_growth_limit() {
    // Each level doubles the combinations of textures that reach the next.
    let (count, ty) = (24, "texture_2d<f32>");
    let parameters = repeat(count, |n, _| format!("t{n}: {ty},"));
    let shifted = repeat(count - 1, |n, _| format!("t{n},"));
    let levels = repeat(count, |n, before| {
        format!("fn f{n}({parameters}) {{ f{before}(a, {shifted}); f{before}(b, {shifted}); }}")
    });
    let globals = format!("@group(1) @binding(0) var a: {ty}; @group(1) @binding(1) var b: {ty};");
    let declarations = format!("{globals} fn f0({parameters}) {{}} {levels}");
    assert_refused(&shader(
        &declarations,
        &format!("f{count}({});", "a,".repeat(count)),
    ));
}

#[test]
fn a_panic_in_naga_is_an_error() {
    // naga's WGSL writer cannot write ray queries.
    let wgsl = "enable wgpu_ray_query;
        fn f(x: f32) -> f32 { var query: ray_query; rayQueryTerminate(&query); return -x; }";
    let error = write(wgsl, &every_pass(), Language::Wgsl).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failed, "{error}");
}
