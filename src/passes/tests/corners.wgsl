enable f16;
enable subgroups;

struct Inner { flag: bool, lanes: vec3<bool>, half: vec2h, m: mat2x2f }
struct Shared { first: i32, inner: array<Inner, 2>, counts: array<atomic<i32>, 2>, last: f32 }
struct Grid { tag: u32, rows: array<array<vec2u, 2>, 2>, m: mat2x2f }
struct Bone { m: mat4x3f, after: f32 }
struct Uniforms { v: vec4u, m: mat3x3f, after: f32, bones: array<Bone, 5>, half: mat2x3h, tail: f16 }

const TABLE = array(vec2(1.0, 2.0), vec2(3.0, 4.0), vec2(5.0, 6.0));
const HALVES = array(vec2h(1, 2), vec2h(3, 4));
const NOTHING = 0u;
override length_of_tiles = 3;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;
@group(0) @binding(2) var<uniform> uniforms: Uniforms;
@group(0) @binding(3) var<uniform> lone: mat2x3f;
@group(0) @binding(4) var image: texture_2d<f32>;
@group(0) @binding(5) var linear: sampler;

var<workgroup> common_to_all: Shared;
var<workgroup> many: array<vec4<bool>, 70>;
var<workgroup> tiles: array<vec2f, length_of_tiles>;
var<workgroup> flags: array<bool, length_of_tiles>;
var<private> grid: Grid;
var<private> calls: u32;

fn next() -> u32 {
    calls++;
    return calls - 1;
}

fn set_lane(vector: ptr<function, vec4f>, lane: u32) {
    (*vector)[lane] = 9.0;
}
