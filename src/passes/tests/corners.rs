//! Awkward uses of what the passes rewrite, each with operands known at different times.

use super::*;

/// Bodies that set `r: vec4f` from `f = -1.5`, `u = 1u`, `i = -2i` and `w = 0x80ff7f00u`.
#[rustfmt::skip]
const BODIES: &[&str] = &[
    "r = vec4(-f, abs(f), -abs(-f), distance(f, 2.5));",
    "r = -abs(vec4(f, 0.0, 1.0, f));",
    "r = vec4f(vec4(-f16(f), abs(f16(f)), abs(-vec2h(f16(f), 1))));",
    "r = bitcast<vec4f>(bitcast<vec4u>(-vec4(f * 0.0, 0.0, f, f)) >> vec4(2u));",
    "var v = -f; var c = max(vec2(f), vec2(0.5)); r = vec4(v, -f, c);",
    "let low = vec4(f); r = max(low, r) + min(r, low) + clamp(low, vec4(-1.0), vec4(1.0));",
    "let low = vec2(f, 1.0); r = vec4(min(low * 2.0, low), saturate(low));",
    "let m = mat2x2(f, 1.0, 2.0, 3.0); let x = r.xy + 1; r = vec4(-x * m[1] + x, abs(x) * m[u] - x);",
    "let a = array(vec2(f), vec2(1.0, 2.0)); let x = r.xy + 1; r = vec4(-x * a[u] + x, -x.x * select(f, 2.0, u == 1) + x);",
    "r = saturate(vec4(vec2(f, 0.5), vec2(2.0, 0.25)));",
    "r = vec4f(saturate(vec4h(f16(f), 0.5, 2, 1)));",
    "r = smoothstep(vec4(-2.0), vec4(0.0), vec4(f));",
    "r = vec4f(vec4i(vec4(f, 1e9, -7.5, 0.0))) + vec4f(vec4u(vec4(f * f)));",
    "r = vec4f(countTrailingZeros(vec4(u, w, 0, 8)));",
    "r.x = f32(pack4xI8Clamp(vec4(i, 300, -300, 0))); r.y = f32(pack4xU8Clamp(vec4(u, w, 7, 0)));",
    "r = round(255 * textureSampleBaseClampToEdge(image, linear, vec2(f, 0.375)));",
    "r = round(unpack4x8snorm(w) * 127) + round(unpack4x8unorm(w) * 255);",
    "r = round(vec4(unpack2x16snorm(w) * 32767, unpack2x16unorm(w) * 65535));",
    "r = vec4f(unpack4xU8(pack4x8snorm(vec4(-f, 0.31, 0.7, f))) + unpack4xU8(pack4x8unorm(vec4(f, 0.31, 0.91, -f))));",
    "r = quantizeToF16(vec4(f, 1.0, 2.0, f));",
    "r = vec4(trunc(f), trunc(vec2(f / 4, -f)), f % 1.0);",
    "r = vec4(reflect(vec2(f, 1.0), vec2(0.0, 1.0)), reflect(vec3(f), vec3(0.0, 1.0, 0.0)).xy);",
    "r = round(1000 * vec4(tanh(f), tanh(vec2(f * 100, f * -100)), f32(tanh(f16(f) * 8))));",
    "r = vec4f(insertBits(vec4(5u), vec4(w), u * 4, 12)) + f32(insertBits(i, 0, u * 32, 0));",
    "r = vec4f(extractBits(vec4(w), u * 8, u - 1)) + f32(extractBits(i, u * 32, 0)) + f32(extractBits(i, u, 4)) + f32(extractBits(w, 8, u * 8));",
    "r = vec4f(vec4(u == NOTHING, 0 == w, vec2(u - 1, u) == vec2u()));",
    "r = vec4f(vec4(u, 0, 1, w) == vec4(0, 0, 1, 0));",
    "r.x = subgroupShuffle(f, u - 1) + subgroupShuffleXor(f, 0u) + subgroupBroadcast(f, 0u);",
    "r = vec4f(subgroupBroadcast(vec4h(f16(f)), 0u)) + f32(subgroupBroadcastFirst(f16(f)));",
    "r = vec4f(vec4(subgroupBroadcastFirst(vec2h(f16(f), 2)), subgroupBroadcastFirst(vec3h(1, 2, 3)).yz));",
    "let least = subgroupMin(f); let most = subgroupMax(least); r = vec4(-subgroupMin(most));",
    "for (var k = -2; k < 3; k++) { switch k + i + 2 { case -1: { continue; } case 1, 2: { r.x += 1; if k == 1 { break; } r.y += 1; } default: { r.z += 1; } } r.w += 1; }",
    "switch w { case 0x80ff7f00u, default, 0u: { r.x = 1; } case 1u: { return; } }",
    "loop { r.x += 1; continuing { let step = -abs(r.x); break if step < f; } }",
    "var lanes = vec3(false); lanes[u] = true; lanes[next()] = true; r = vec4(vec3f(lanes), f32(calls));",
    "r[u] = f; set_lane(&r, u + 1); r.w = 4; r[3 - u * 3] = r.y;",
    "var m = mat3x2f(); m[u] = vec2(f); m[u + 1][u] = 2; m[next()].y = 3; m[0][u - 1] += 4; r = vec4(m[0], m[1] + m[2]);",
    "grid.rows[u][next()][u] = w; grid.m[u][u] = f; r = vec4(vec2f(grid.rows[1][0]), grid.m[1]);",
    "var a = array(f, 2.0, 3.0); let element = &a[u]; a[1] = 7; r.x = *element; a[1] = 8; r.y = a[u];",
    "var a = array(1.0, 2.0); let before = a; a[u] = 5; r = vec4(before[u], a[u], a[i + 2], 0);",
    "let a = array(vec2(f), vec2(1.0, 2.0)); r = vec4(a[u], TABLE[u + 1]);",
    "r = vec4(array(array(f, 1), array(2, -f))[u][u], array(f)[u - 1], vec2f(HALVES[u]));",
    "for (var k = 0u; k < 2; k++) { let pair = array(r.x + 1, f32(k)); r.x = pair[0]; r.y += pair[u]; }",
    "r = vec4(uniforms.m[u], uniforms.after) + f32(uniforms.v[u]) + uniforms.m[2][u] + uniforms.m[u].z;",
    "let all = uniforms; r = vec4(all.bones[u + 3].m[3], all.bones[4].after) + f32(all.tail);",
    "let bone = &uniforms.bones[u]; r = vec4((*bone).m * vec4(1.0), (*bone).after);",
    "r = vec4(lone[u], lone[0].y) + vec4f(vec4(uniforms.half[u], uniforms.tail));",
    "common_to_all.inner[u] = Inner(true, vec3(false, u == 1, true), vec2(f16(f)), mat2x2(f, 1, 2, 3)); let copy = common_to_all.inner; r = vec4(vec2f(copy[1].lanes.xy), f32(copy[1].half.y), copy[1].m[1].x);",
    "let inner = Inner(true, vec3(true), vec2h(), mat2x2f()); common_to_all.inner[0] = inner; r.x = f32(common_to_all.inner[0].lanes[u]);",
    "common_to_all.inner[1].lanes[u] = true; common_to_all.inner[u].m[u][u] = f; let inner = workgroupUniformLoad(&common_to_all.inner[1]); r = vec4(vec3f(inner.lanes), inner.m[1].y);",
    "atomicStore(&common_to_all.counts[u], i); common_to_all.last = f; r.x = f32(atomicCompareExchangeWeak(&common_to_all.counts[u], 5, 6).old_value); r.y = f32(atomicLoad(&common_to_all.counts[1])); r.z = common_to_all.last;",
    "var copy = many; copy[u + 68].y = true; many = copy; r.x = f32(workgroupUniformLoad(&many)[69].y); r.y = f32(many[68].y);",
    "tiles[u] = vec2(f, 2); flags[u + 1] = true; r = vec4(tiles[1], f32(flags[2]), f32(flags[0]));",
];

const DECLARATIONS: &str = include_str!("corners.wgsl");

/// Declarations outside and inside the entry point that define the operands.
const OPERANDS: [(&str, &str); 4] = [
    (
        "",
        "let u = input[0] / 0x3c003c00; let f = -1.5 * f32(u); let i = -2 * i32(u); let w = 0x80ff7f00 * u;",
    ),
    (
        "",
        "let u = 1u; let f = -1.5; let i = -2i; let w = 0x80ff7f00u;",
    ),
    // A live override has naga evaluate the other constants too, when the pipeline is made.
    (
        "override one = 1.0;",
        "let u = 1u; let f = -1.5; let i = -2i; let w = 0x80ff7f00u; output[255].x = one;",
    ),
    (
        "override u = 1u; override f = -1.5; override i = -2i; override w = 0x80ff7f00u;",
        "",
    ),
];

/// A shader that runs `bodies` in turn, and writes each one's result.
fn shader((outside, inside): (&str, &str), bodies: &[&str]) -> String {
    let block = |(index, body)| format!("{{ var r = vec4f(); {body} output[{index}] = r; }}\n");
    let blocks: String = bodies.iter().enumerate().map(block).collect();
    format!(
        "{DECLARATIONS} {outside} @compute @workgroup_size(1) fn main() {{ {inside} {blocks} }}"
    )
}

/// The bodies that plain naga compiles: it has faults of its own in evaluating overrides.
fn bodies(operands: (&str, &str)) -> Vec<&'static str> {
    let compiles =
        |body: &&str| bare_spirv(&shader(operands, &[body]), &Toggles::default()).is_ok();
    let bodies: Vec<_> = BODIES.iter().copied().filter(compiles).collect();
    assert!(bodies.len() > BODIES.len() * 3 / 4, "only {}", bodies.len());
    bodies
}

/// The passes that change `body`.
fn passes_at_work(operands: (&str, &str), body: &str) -> Vec<Toggle> {
    let changes = apply(parse(&shader(operands, &[body])), &every_pass())
        .unwrap()
        .report
        .changes();
    let in_main = changes
        .iter()
        .filter(|change| change.functions.iter().any(|name| name == "main"));
    in_main.map(|change| change.toggle).collect()
}

#[test]
fn whatever_naga_compiles_it_compiles_rewritten_and_free_of_hazards() {
    let mut failures = Vec::new();
    for operands in OPERANDS {
        for body in bodies(operands) {
            let wgsl = shader(operands, &[body]);
            let alone = passes_at_work(operands, body)
                .into_iter()
                .map(|toggle| (toggle.name(), Toggles::only([toggle])));
            for (name, toggles) in alone.chain([("all", every_pass())]) {
                let written = text(&wgsl, &toggles, Language::Wgsl);
                let compiled =
                    written.and_then(|written| bare_spirv(&written, &Toggles::default()));
                match compiled
                    .and_then(|_| bare_spirv(&wgsl, &toggles))
                    .map(|spirv| hazards_left(&spirv, &toggles))
                {
                    Ok(left) if left.is_empty() => {}
                    outcome => {
                        failures.push(format!("{name}: {outcome:?} for {operands:?} {body}"))
                    }
                }
            }
        }
    }
    assert_none(&failures);
}

#[cfg(feature = "verify")]
#[test]
#[ignore = "needs a GPU"]
fn gpu_results_are_the_same_bits_once_and_twice_rewritten() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    let gpu = crate::verify::Gpu::new(&adapter.expect("a GPU")).unwrap();
    // Every word, and each half of it, is a distinct and ordinary number.
    let input: Vec<u32> = (0..200).map(|n| 0x3c00_3c00 + n * 0x0001_0002).collect();

    let mut failures = Vec::new();
    let mut compare = |name: &str, operands, bodies: &[&str], toggles: &Toggles| {
        let wgsl = shader(operands, bodies);
        let once = text(&wgsl, toggles, Language::Wgsl).unwrap();
        let run = |wgsl, toggles| {
            let result = gpu.execute(wgsl, &input, toggles);
            result.unwrap_or_else(|error| panic!("{name}: {error}\n{wgsl}"))
        };
        let none = Toggles::default();
        let expected = run(&wgsl, &none);
        for result in [run(&wgsl, toggles), run(&once, toggles)] {
            let results = bodies.iter().zip(result.chunks(4).zip(expected.chunks(4)));
            for (body, (got, expected)) in results.filter(|(_, (got, expected))| got != expected) {
                failures.push(format!(
                    "{name}: {got:x?}, not {expected:x?}, for {operands:?} {body}"
                ));
            }
        }
    };
    for operands in OPERANDS {
        // A software driver's compiler takes far longer on one large shader.
        for bodies in bodies(operands).chunks(10) {
            compare("all", operands, bodies, &every_pass());
        }
    }
    let at_work: Vec<_> = BODIES
        .iter()
        .map(|body| (*body, passes_at_work(OPERANDS[0], body)))
        .collect();
    for toggle in crate::passes::toggles() {
        let changed = at_work
            .iter()
            .filter(|(_, passes)| passes.contains(&toggle));
        let bodies: Vec<_> = changed.map(|&(body, _)| body).collect();
        if !bodies.is_empty() {
            compare(
                toggle.name(),
                OPERANDS[0],
                &bodies,
                &Toggles::only([toggle]),
            );
        }
    }
    assert_none(&failures);
}
