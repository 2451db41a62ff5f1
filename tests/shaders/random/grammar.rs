//! Random shaders, nearly all compute, whose results are defined to the bit.
//!
//! `$name` stands for one of that rule's alternatives. Floats stay on a grid of quarters between
//! -8 and 8 before they are multiplied, and inexact built-ins are rounded at once, so no freedom
//! that WGSL gives a driver can show in the result.

/// A rule's name, its alternatives that end the recursion, and its others.
type Rule = (
    &'static str,
    &'static [&'static str],
    &'static [&'static str],
);

const RULES: &[Rule] = &[
    ("lane", &["x", "y", "z", "w"], &[]),
    ("i2", &["(a & 1u)", "(w.$lane & 1u)"], &["($u & 1u)"]),
    ("i3", &["(a % 3u)", "(w.$lane % 3u)"], &["($u % 3u)"]),
    ("i4", &["(a & 3u)", "i32(w.$lane & 3u)"], &["($u & 3u)"]),
    ("bits", &["(a % 35u)", "(32u * $i2)"], &["($u % 40u)"]),
    (
        "u",
        &["a", "w.$lane", "sum", "input[(a + id) % 64u]"],
        &[
            "($u + $u)",
            "($u ^ ($u >> 5u))",
            "($u / ($u & 7u))",
            "min($u, $u)",
            "select($u, $u, $b)",
            "bitcast<u32>($i)",
            "($u4)[$i4]",
            "dot($u4, vec4(1u, 3u, 5u, 7u))",
            "insertBits($u, $u, $bits, $bits)",
            "extractBits($u, $bits, $bits)",
            "pack4x8unorm(vec4f($u4 % 300u) / 255.0)",
            "pack4x8snorm((vec4f($u4 % 300u) - 150.0) / 127.0)",
            "pack4xU8Clamp($u4 >> vec4(23u))",
            "pack4xI8Clamp(vec4i($v * 40.0))",
            "array($u, 7u, $u)[$i3]",
            "TABLE[$i4]",
            "pair($u, $f).key",
            "settings.counts[$i4]",
            "settings.counts.$lane",
        ],
    ),
    (
        "i",
        &["bitcast<i32>(a)", "i32(x * 4.0)"],
        &[
            "(-$i)",
            "abs($i)",
            "i32($f * 64.0)",
            "clamp(vec4i($u4), vec4(-9), vec4(1 << 20)).$lane",
            "extractBits($i, $bits, $bits)",
        ],
    ),
    (
        "u4",
        &["w", "w.wzxy", "vec4(a)"],
        &[
            "max($u4, $u4)",
            "min($u4, $u4)",
            "clamp($u4, vec4(9u), $u4 | vec4(16u))",
            "countTrailingZeros($u4)",
            "vec4u(abs($v))",
            "select($u4, $u4, ($u4 & vec4(1u)) == vec4u())",
            "insertBits($u4, $u4, $bits, $bits)",
            "extractBits($u4, $bits, $bits)",
        ],
    ),
    (
        "b",
        &["(a > sum)", "(x < 0.0)", "((a & 3u) == 0u)"],
        &[
            "(0u == ($u & 1u))",
            "($f <= $f)",
            "($b && $b)",
            "($b || $b)",
            "!$b",
            "any($v > $v)",
        ],
    ),
    ("grid", &["x", "v.$lane", "scale", "half"], &["snap($f)"]),
    (
        "f",
        &["$grid"],
        &[
            "(-$f)",
            "abs($f)",
            "length($f)",
            "distance($f, $f)",
            "($f - $f)",
            "($grid * $grid)",
            "trunc($f)",
            "clamp($f, -2.0, abs($f))",
            "saturate($f)",
            "($v)[$i4]",
            "f32($h)",
            "round(tanh($grid) * 4.0)",
            "reflect(v.xy, vec2($grid, $grid))[$i2]",
            "snap(round(unpack2x16snorm($u)[$i2] * 32767.0) % 8.0)",
            "snap(round(unpack2x16unorm($u)[$i2] * 65535.0) % 8.0)",
            "settings.basis[$i3][$i3]",
            "(turns[$i3][$i2] + turns[$i3].y)",
            "corner(settings.basis, $i3)",
            "corner(mat3x3(v.xyz, ($v).yzw, v.wzy), $i3)",
            "pair($u, $f).value",
            "fetch(colours, $u)",
            "fetch_either(more_colours, colours, $u)",
        ],
    ),
    (
        "v",
        &["v", "v.yxwz", "vec4(x, scale, half, v.x)"],
        &[
            "(-$v)",
            "abs($v)",
            "min($v, $v)",
            "max($v, $v)",
            "clamp($v, vec4(-3.0), abs($v))",
            "saturate($v)",
            "trunc($v)",
            "($v + $v)",
            "vec4f($h4)",
            "quantizeToF16(v)",
            "smoothstep(vec4(0.0), vec4(1.0), v)",
            "(round(unpack4x8snorm($u) * 127.0) / 16.0)",
            "(round(unpack4x8unorm($u) * 255.0) / 32.0)",
            "vec4(settings.basis[$i3], $f)",
        ],
    ),
    (
        "h",
        &["f16($grid)"],
        &[
            "(-$h)",
            "abs($h)",
            "length($h)",
            "($h4).$lane",
            "round(tanh(f16(x % 4.0)))",
            "HALVES[$i2]",
        ],
    ),
    (
        "h4",
        &["vec4h(v)"],
        &[
            "(-$h4)",
            "saturate($h4)",
            "clamp($h4, vec4(-1.0h), vec4(2.5h))",
            "min($h4, $h4)",
        ],
    ),
    (
        "statement",
        &[
            "sum = sum * 31u + $u;",
            "x = snap($f);",
            "v = snap4($v);",
            "w ^= $u4;",
            "a += $u;",
        ],
        &[
            "if $b { $statement } else { $statement }",
            "for (var n = 0u; n < $i3; n++) { if $b { continue; } $statement }",
            "{ var n = 0u; loop { $statement continuing { n++; break if n > 2u || $b; } } }",
            "switch $i % 3 { case -1, 2: { $statement } case 1: { if $b { break; } $statement } default: { $statement } }",
            "switch $u | 0xfffffffcu { case 0u, default: { $statement } case 0xffffffffu: { $statement } }",
            "v[$i4] = snap($f);",
            "w[$i4] += $u;",
            "{ var flags = vec3($b, false, true); flags[$i3] = $b; a += dot(vec3u(flags), vec3(1u, 2u, 4u)); }",
            "{ var m = mat2x4(v, v.wzyx); m[$i2] = snap4($v); m[$i2][$i4] = x; v = m[$i2]; }",
            "{ var list = array($u, a, 3u, $u); list[$i4] = $u; sum += list[$i4]; }",
            "{ var s: Nest; s.list[$i3] = $u; s.pair = pair($u, $f); let old = s; s.pair.key++; a += old.pair.key + s.list[$i3] + weigh(s.pair); }",
            "{ var p = Pair($u, x); for (var n = 0; n < 2; n++) { bump(&p); a += weigh(p); } }",
            "{ kept = pair($u, $f); bump_kept(); sum += weigh(kept); }",
            "{ let frame = Frame(mat2x2(v.xy, v.zw), $u); x = snap(apply(frame)); }",
            "{ let all = settings; x = all.basis[$i3].y; a += all.counts.z; }",
        ],
    ),
    // These need uniform control flow.
    (
        "top",
        &["$statement"],
        &[
            "$statement",
            "$statement",
            "$statement",
            "$statement",
            "sum += helper($u, snap($f), id);",
            "a += subgroupMin(subgroupMax($u));",
            "{ let most = subgroupMax($f); if $b { x = snap(subgroupMin(most)); } }",
            "a += subgroupShuffle($u, $u & 3u) + shuffle_pairs($u);",
            "a += select(0u, subgroupShuffleUp($u, 1u), id % 4u > 0u);",
            "v = select(v, subgroupShuffleDown(snap4($v), 2u), id % 4u < 2u);",
            "x = snap(f32(subgroupBroadcast($h, 1u) + subgroupBroadcast(($h4).xyz, 2u).z));",
            "atomicStore(&counters[id], $u); workgroupBarrier(); a += atomicLoad(&counters[id ^ 1u]); workgroupBarrier();",
            "marks[id] = vec2($b, $b); workgroupBarrier(); if marks[id ^ 3u][$i2] { a++; } workgroupBarrier();",
            "cells[id] = Cell(($v).xyz, $b, $u); workgroupBarrier(); { let cell = cells[id ^ 2u]; x = snap(cell.at.y); a += cell.count + u32(cell.live); } workgroupBarrier();",
        ],
    ),
    (
        "locals",
        &[
            "let half = 0.5; var sum = id; var a = seed; var x = start; \
           var w = vec4(a, a * 747796405u, a >> 7u, ~a); var v = vec4f(w % 65u) / 4.0 - 8.0;",
        ],
        &[],
    ),
    (
        "digest",
        &[
            "sum + 3u * a + dot(w, vec4(5u, 7u, 11u, 13u)) + u32(x * 4.0 + 32.0) * 17u \
           + dot(vec4u(v * 4.0 + 32.0), vec4(19u, 23u, 29u, 37u))",
        ],
        &[],
    ),
];

const COMPUTE: &str = "
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) id: u32) {
    let seed = input[id + 16u];
    let start = f32(seed % 65u) / 4.0 - 8.0;
    $locals
    $top
    $top
    $top
    output[id] = $digest;
}
";

/// Some passes act only on fragment shaders.
const FRAGMENT: &str = "
struct Varyings { @builtin(position) at: vec4f, @location(0) @interpolate(flat) salt: u32 }
@vertex
fn vertex(@builtin(vertex_index) i: u32) -> Varyings {
    var corners = array(vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0));
    return Varyings(vec4(corners[i], 0.0, 1.0), 5u);
}
@fragment
fn main(varyings: Varyings) -> @location(0) vec4u {
    let id = u32(varyings.at.x) + 4u * u32(varyings.at.y);
    let seed = input[id + 16u] + varyings.salt;
    let start = f32(seed % 65u) / 4.0 - 8.0;
    $locals
    $statement
    $statement
    return vec4($digest, a, sum, w.x);
}
";

/// Declarations, each added if the text so far has its name. So users come before what they use.
const LIBRARY: &[(&str, &str)] = &[
    (
        "helper(",
        "fn helper(seed: u32, start: f32, id: u32) -> u32 { $locals $statement if $b { return $u; } return $digest; }",
    ),
    (
        "shuffle_pairs",
        "fn shuffle_pairs(value: u32) -> u32 { return subgroupShuffleXor(value, 1u); }",
    ),
    (
        "fetch_either",
        "fn fetch_either(one: texture_2d<f32>, other: texture_2d<f32>, at: u32) -> f32 { if at % 3u == 1u { return fetch(one, at); } return fetch(other, at); }",
    ),
    (
        "fetch(",
        "fn fetch(image: texture_2d<f32>, at: u32) -> f32 { return round(textureLoad(image, vec2(at, at >> 2u) % textureDimensions(image), 0).x * 255.0) / 32.0; }",
    ),
    (
        "more_colours",
        "@group(0) @binding(4) var more_colours: texture_2d<f32>;",
    ),
    (
        "colours",
        "@group(0) @binding(3) var colours: texture_2d<f32>;",
    ),
    (
        "corner",
        "fn corner(m: mat3x3f, i: u32) -> f32 { return m[i][2u - i]; }",
    ),
    (
        "apply",
        "struct Frame { m: mat2x2f, n: u32 }\nfn apply(frame: Frame) -> f32 { return (frame.m * vec2(1.0, -2.0))[frame.n & 1u]; }",
    ),
    (
        "bump_kept",
        "var<private> kept: Pair;\nfn bump_kept() { kept.key += 9u; }",
    ),
    (
        "bump(",
        "fn bump(p: ptr<function, Pair>) { *p = Pair(p.key * 3u, -p.value); }",
    ),
    (
        "weigh",
        "fn weigh(p: Pair) -> u32 { return p.key + u32(abs(p.value) * 4.0); }",
    ),
    (
        "pair(",
        "fn pair(key: u32, value: f32) -> Pair { if key % 5u == 0u { return Pair(); } return Pair(key, snap(value)); }",
    ),
    ("Nest", "struct Nest { list: array<u32, 3>, pair: Pair }"),
    ("Pair", "struct Pair { key: u32, value: f32 }"),
    (
        "settings",
        "struct Settings { basis: mat3x3f, counts: vec4u }\n@group(0) @binding(2) var<uniform> settings: Settings;",
    ),
    (
        "counters",
        "var<workgroup> counters: array<atomic<u32>, 8>;",
    ),
    ("marks", "var<workgroup> marks: array<vec2<bool>, 8>;"),
    (
        "cells",
        "struct Cell { at: vec3f, live: bool, count: u32 }\nvar<workgroup> cells: array<Cell, 8>;",
    ),
    ("TABLE", "const TABLE = array(3u, 1u, 4u, 15u);"),
    ("HALVES", "const HALVES = array(1.5h, -0.25h);"),
    (
        "turns",
        "@group(0) @binding(5) var<uniform> turns: mat3x2f;",
    ),
    (
        "input",
        "@group(0) @binding(0) var<storage> input: array<u32, 64>;",
    ),
    ("scale", "override scale: f32 = -1.25;"),
    (
        "snap(",
        "fn snap(x: f32) -> f32 { return floor(min(max(x, -8.0), 8.0) * 4.0) / 4.0; }",
    ),
    (
        "snap4",
        "fn snap4(x: vec4f) -> vec4f { return floor(min(max(x, vec4(-8.0)), vec4(8.0)) * 4.0) / 4.0; }",
    ),
];

/// The shader and the input words of one seed.
pub fn generate(seed: u64) -> (String, Vec<u32>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut wgsl = String::from("enable f16;\nenable subgroups;\n");
    expand(
        if seed % 11 == 10 { FRAGMENT } else { COMPUTE },
        4,
        &mut rng,
        &mut wgsl,
    );
    for (name, declaration) in LIBRARY {
        if wgsl.contains(name) {
            expand(declaration, 2, &mut rng, &mut wgsl);
            wgsl.push('\n');
        }
    }
    // The first twelve words are also a uniform matrix.
    let input = (0..64).map(|index| match index {
        0..12 => (rng.i32(-32..=32) as f32 / 4.0).to_bits(),
        _ => rng.u32(..),
    });
    (wgsl, input.collect())
}

fn expand(template: &str, depth: u32, rng: &mut fastrand::Rng, out: &mut String) {
    let mut pieces = template.split('$');
    out.extend(pieces.next());
    for piece in pieces {
        let end = piece.find(|c: char| !c.is_ascii_alphanumeric());
        let (name, rest) = piece.split_at(end.unwrap_or(piece.len()));
        let &(_, leaves, branches) = RULES.iter().find(|rule| rule.0 == name).expect(name);
        let stops = branches.is_empty() || rng.u32(0..4) >= depth;
        let chosen = rng.choice(if stops { leaves } else { branches }).unwrap();
        // A statement's expressions get a fresh budget, or few of them would be more than a name.
        let budget = if stops && name == "statement" {
            3
        } else {
            depth.saturating_sub(1)
        };
        expand(chosen, budget, rng, out);
        out.push_str(rest);
    }
}
