//! The program's start-up, and how each feature's time grows with ten times the input.

mod support;

use std::fmt::Write;
use std::process::{Command, Stdio};

use gpu_toggles::shader::{Options, transform};
use gpu_toggles::{Toggles, passes};
use support::{DAWN_ROWS, against, medians, time};

const PROGRAM: &str = env!("CARGO_BIN_EXE_toggles");

fn run(program: &str, arguments: &[&str]) -> f64 {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    time((), |()| {
        assert!(command.status().unwrap().success(), "{arguments:?}")
    })
}

fn start_up() {
    let explain = ["explain", "--vendor", "amd", "--driver", "radv", "25.2"];
    let [ours, empty] = medians(|| [run(PROGRAM, &explain), run("true", &[])]);
    println!(
        "toggles explain: {:.2} ms, over `true`: {}\n",
        ours * 1e3,
        against(ours / empty, 4.0, 1)
    );
}

fn row(title: &str, seconds: impl Fn(usize) -> f64) {
    let [small, large] = [1, 10].map(|scale| seconds(scale) * 1e3);
    println!("{title:60} {small:9.1} {large:9.1} {:6.1}", large / small);
}

/// A row for a command, where `{}` is a file that holds `input`.
fn command(title: &str, line: &str, input: impl Fn(usize) -> String) {
    row(title, |scale| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, input(scale)).unwrap();
        let path = file.path().to_str().unwrap();
        let arguments: Vec<_> = line
            .split(' ')
            .map(|it| if it == "{}" { path } else { it })
            .collect();
        medians(|| [run(PROGRAM, &arguments)])[0]
    });
}

/// The built-in database, with each toggle there `copies` times.
fn database(copies: usize) -> String {
    let text = include_str!("../toggles.toml");
    let toggles = &text[text.find("[[toggle]]").unwrap()..text.find("[[removed]]").unwrap()];
    let mut parts = toggles.split("\naliases = [");
    let first = parts.next().unwrap().to_owned();
    let toggles = parts.fold(first, |all, part| all + part.split_once(']').unwrap().1);
    let toggles = toggles.replace("applied_by = ", "# ");
    let copy = |number| {
        toggles.replace(
            "[[toggle]]\nname = \"",
            &format!("[[toggle]]\nname = \"copy{number}_"),
        )
    };
    (1..copies)
        .map(copy)
        .fold(text.to_owned(), |all, copy| all + &copy)
}

fn log(tens_of_megabytes: usize) -> String {
    let noise = "2025-08-01T10:00:00.000000Z  INFO bevy_asset::server: loaded { path: \"level/mesh.glb\" }\n";
    let adapter = "INFO AdapterInfo { name: \"AMD Radeon RX 6800 XT (RADV NAVI21)\", vendor: 4098, device: 29631, \
                   device_type: DiscreteGpu, driver: \"radv\", driver_info: \"Mesa 25.2.1\", backend: Vulkan }\n";
    let launch = noise.repeat(50) + adapter;
    launch.repeat(tens_of_megabytes * 10_000_000 / launch.len())
}

const DECLARATIONS: &str = "enable f16;
struct Light { transform: mat3x3f, colour: vec4f }
struct Pair { first: vec4f, rest: array<f32, 2> }
const HALVES = array(1h, 2h);
@group(0) @binding(0) var<uniform> light: Light;
@group(0) @binding(1) var<storage, read_write> output: vec4f;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var shadow: texture_depth_2d;
@group(0) @binding(4) var shadows: texture_depth_cube_array;
@group(0) @binding(5) var compare: sampler_comparison;
var<workgroup> flags: array<bool, 4>;
var<workgroup> counter: atomic<u32>;
fn fetch(source: texture_2d<f32>, turn: mat3x3f) -> vec4f { return textureLoad(source, vec2u(turn[0].xy), 0); }
";

/// Work for every pass, on `v` and `u`.
const STATEMENTS: &str = "
v = clamp(-abs(v), light.colour, vec4(light.colour.x)) + fetch(image, light.transform);
v += vec4f(saturate(tanh(vec4h(v)))) + quantizeToF16(trunc(v)) + unpack4x8snorm(u);
v += vec4(unpack2x16snorm(u), reflect(unpack2x16unorm(u), v.xy));
v[u % 4] = array(v.x, v.y)[u % 2] + f32(HALVES[u % 2]);
v.x += textureSampleCompareLevel(shadow, compare, v.xy, 0.5) + textureSampleCompareLevel(shadows, compare, v.xyz, 0, 0.5);
{ var pair = Pair(v, array(1, 2)); pair.rest[u % 2] = v.z; v = pair.first * pair.rest[0]; }
{ var lanes: vec2<bool>; lanes[u % 2] = u == 0; u += u32(lanes.x); }
u = subgroupMax(subgroupMin(insertBits(u, 1, u, 4))) + subgroupShuffleXor(extractBits(u, u, u), 1u);
switch u { case 0, 0x80000000 { v.y = f32(subgroupBroadcastFirst(f16(v.y))); } default {} }
";

/// A shader with `count` times [`STATEMENTS`], `per_function` of them in each function.
fn shader(count: usize, per_function: usize) -> String {
    let (mut text, mut calls, mut shared) = (DECLARATIONS.to_owned(), String::new(), String::new());
    let body = STATEMENTS.repeat(per_function.min(count));
    for number in 0..count.div_ceil(per_function) {
        let head =
            format!("fn step{number}(start: vec4f) -> vec4f {{ var v = start; var u = u32(v.w);");
        writeln!(text, "{head} {body} return v; }}").unwrap();
        writeln!(calls, "output = step{number}(output);").unwrap();
    }
    for _ in 0..count {
        shared += "flags[1] = !flags[0]; atomicStore(&counter, 1);\n";
    }
    text + &format!(
        "@fragment fn paint() {{ {calls} }} @compute @workgroup_size(1) fn main() {{ {shared} }}"
    )
}

/// The passes alone, since naga's parser would hide them.
fn passes_on(title: &str, per_function: usize) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let modules = [250, 2500].map(|count| {
        let module = naga::front::wgsl::parse_str(&shader(count, per_function)).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        (module, info.unwrap())
    });
    let seconds = |toggles: &Toggles, scale: usize| {
        let (module, info) = &modules[scale / 10];
        let rewrite = |copy| {
            let (module, report) = passes::apply_unvalidated(copy, info, toggles).unwrap();
            assert!(!report.is_unchanged(), "{toggles:?}");
            module
        };
        (0..3)
            .map(|_| time(module.clone(), rewrite))
            .fold(f64::MAX, f64::min)
    };
    let mut each: Vec<_> = passes::toggles()
        .map(|it| (it, seconds(&Toggles::only([it]), 10)))
        .collect();
    each.sort_by(|a, b| b.1.total_cmp(&a.1));
    let all = Toggles::only(passes::toggles());
    row(&format!("all passes, {title}"), |scale| {
        seconds(&all, scale)
    });
    for &(toggle, _) in &each[..3] {
        row(&format!("  of the slowest: {toggle:.42}"), |scale| {
            seconds(&Toggles::only([toggle]), scale)
        });
    }
    row("  with parsing and WGSL out", |scale| {
        time(shader(250 * scale, per_function), |text| {
            transform(&text, &all, &Options::default()).unwrap()
        })
    });
}

fn main() {
    start_up();
    println!(
        "{:60} {:>9} {:>9} {:>6}",
        "Work, at full size", "tenth, ms", "full, ms", "ratio"
    );
    command(
        "resolve --batch, a million lines",
        "resolve --batch {}",
        |scale| DAWN_ROWS.repeat(84 * scale),
    );
    command("identify, a 100 MB log", "identify {}", log);
    command("audit --adapters, a 100 MB log", "audit --adapters {}", log);
    command(
        "explain, ten times the database",
        "explain --db {} --driver radv 25.2",
        database,
    );
    command("check, ten times the database", "check {}", database);
    command("diff, ten times the database", "diff --new {}", |scale| {
        database(scale).replace("\"<2", "\"<3")
    });
    command(
        "audit --require, ten times the database",
        "audit --db {} --require mesa=24",
        database,
    );
    command("report, ten times the database", "report --db {}", database);
    for language in ["wgsl", "spv", "msl", "hlsl"] {
        let title = format!("transform --to {language}, 2 MB in 2,500 functions, Vulkan");
        command(
            &title,
            &format!("transform {{}} --to {language} --backend vulkan"),
            |scale| shader(250 * scale, 1),
        );
    }
    passes_on("2 MB in 2,500 functions", 1);
    passes_on("2 MB in one function", usize::MAX);
}
