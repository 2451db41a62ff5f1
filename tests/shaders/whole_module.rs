//! The passes that change signatures, on shapes that their cases leave out.

use gpu_toggles::shader::Language;
use gpu_toggles::{Toggle, Toggles, passes};
use naga::valid::Capabilities;

use crate::interface::interface;
use crate::support::{GPU, parse, rewritten, spirv_val, validate, write};

const FLATTEN: Toggle = Toggle::FlattenStructValues;
const HANDLES: Toggle = Toggle::VulkanDirectVariableAccessTransformHandle;

/// Constants, initialisers, arrays of structs, buffers, and functions shared between stages.
const STRUCTS: &str = "
    struct Inner { a: u32, b: vec2u }
    struct Outer { inner: Inner, list: array<Inner, 2>, c: u32 }
    struct Only { @location(0) colour: vec4u }
    override seven = 7u;
    const FIXED = Outer(Inner(1u, vec2(2u, 3u)), array(Inner(4u, vec2u()), Inner()), 5u);
    var<private> kept = Outer(FIXED.inner, FIXED.list, seven * 2u);
    @group(0) @binding(0) var<storage> input: array<Inner>;
    @group(0) @binding(1) var<uniform> unread: Inner;

    fn sum(o: Outer) -> u32 { return o.inner.a + o.inner.b.y * 3u + o.list[1].a * 5u + o.c * 7u; }
    fn swap(p: ptr<function, Inner>, q: ptr<function, Inner>) { let old = *p; *p = *q; *q = old; }
    fn pick(n: u32) -> Inner { if n == 0u { return Inner(); } return input[n]; }

    @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        var x = Inner(i & 1u, vec2u()); var y = Inner(i >> 1u, vec2u());
        swap(&x, &y);
        return vec4(f32(y.a) * 4.0 - 1.0, f32(x.a) * 4.0 - 1.0, 0.0, 1.0);
    }

    @fragment fn fragment(@builtin(position) at: vec4f) -> Only {
        _ = unread;
        var o = FIXED; var started = Inner(seven, vec2(seven + 1u)); let fixed = FIXED;
        var total = 0u;
        for (var n = 0u; n <= u32(at.x); n++) {
            var fresh: Inner; var next = pick(n);
            total += fresh.a; fresh.a = 9u;
            swap(&started, &next);
            o.list[n & 1u] = next; pick(n);
        }
        o.inner = array(started, fixed.inner)[u32(at.y) & 1u];
        kept.inner = o.list[0];
        return Only(vec4(sum(o), sum(kept), sum(fixed) + sum(Outer()), total));
    }";

const BINDING_ARRAYS: &str = "
    enable wgpu_binding_array;
    @group(0) @binding(0) var images: binding_array<texture_2d<f32>, 4>;
    @group(0) @binding(1) var<uniform> chosen: u32;
    @group(0) @binding(2) var ignored: sampler;
    fn size(image: texture_2d<f32>, unused: sampler) -> u32 { return textureDimensions(image).x; }
    fn pass_on(n: u32, image: texture_2d<f32>) -> u32 { return n + size(image, ignored); }
    fn never_called(image: texture_2d<f32>) {}
    @fragment fn main(@location(0) @interpolate(flat) i: i32) -> @location(0) u32 {
        return pass_on(1u, images[2]) + pass_on(2u, images[INDEX]);
    }";

#[test]
fn no_struct_variable_or_parameter_is_left() {
    let (before, after) = (parse(STRUCTS), parse(&rewritten(STRUCTS, FLATTEN)));
    assert_eq!(
        interface(&before.0, &before.1),
        interface(&after.0, &after.1)
    );
    let module = after.0;
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|(_, f)| f).chain(entry_points) {
        let types = (function.arguments.iter().map(|argument| argument.ty))
            .chain(function.result.iter().map(|result| result.ty))
            .chain(function.local_variables.iter().map(|(_, local)| local.ty));
        for ty in types {
            let is_struct = matches!(module.types[ty].inner, naga::TypeInner::Struct { .. });
            assert!(!is_struct, "{:?}", function.name);
        }
    }
}

#[test]
fn structs_of_other_stages_and_multiple_outputs_are_left_alone() {
    let wgsl = "struct S { @builtin(position) p: vec4f, @location(0) x: f32 }
        struct Targets { @location(0) a: f32, @location(1) b: f32 }
        @vertex fn vertex() -> S { var s: S; return s; }
        @fragment fn fragment(@location(0) x: f32) -> Targets { return Targets(x, x); }";
    assert_eq!(rewritten(wgsl, FLATTEN), wgsl);
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_results_survive_flattening() {
    let input: Vec<_> = (1..=16).map(|n| n * 1000).collect();
    let (none, flatten) = (Toggles::default(), Toggles::only([FLATTEN]));
    let expected = GPU.execute(STRUCTS, &input, &none).unwrap();
    assert_ne!(expected[..4], expected[60..]);
    assert_eq!(GPU.execute(STRUCTS, &input, &flatten).unwrap(), expected);
    assert_eq!(
        GPU.execute(&rewritten(STRUCTS, FLATTEN), &input, &none)
            .unwrap(),
        expected
    );
}

#[test]
fn naga_adds_no_function_that_takes_a_uniform_matrix() {
    let wgsl = "@group(0) @binding(0) var<uniform> m: mat3x2f;
        @group(0) @binding(1) var<storage, read_write> out: f32;
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) i: u32) {
            let column = &m[i];
            out = column.x + (*column)[i] + length(*column);
        }";
    let takes_matrix = |toggles| {
        let bytes = write(wgsl, &toggles, Language::Spirv).unwrap().into_bytes();
        let module = rspirv::dr::load_bytes(bytes).unwrap();
        let types = module.types_global_values.iter();
        let mut matrices = types.filter(|ty| ty.class.opname == "TypeMatrix");
        let parameters = || module.functions.iter().flat_map(|f| &f.parameters);
        matrices.any(|ty| parameters().any(|parameter| parameter.result_type == ty.result_id))
    };
    assert!(takes_matrix(Toggles::default()));
    assert!(!takes_matrix(Toggles::only([Toggle::PassMatrixByPointer])));
}

#[test]
fn a_binding_array_index_becomes_a_parameter() {
    let wgsl = BINDING_ARRAYS.replace("INDEX", "i");
    let output = rewritten(&wgsl, HANDLES);
    assert!(
        !output.contains("image: texture_2d") && output.contains("image: u32"),
        "{output}"
    );
    let (before, after) = (parse(&wgsl), parse(&output));
    assert_eq!(
        interface(&before.0, &before.1),
        interface(&after.0, &after.1)
    );
}

#[test]
fn a_uniform_index_does_not_come_to_need_non_uniform_indexing() {
    let (module, _) = parse(&BINDING_ARRAYS.replace("INDEX", "chosen"));
    let capabilities = Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY;
    let info = validate(&module, capabilities).unwrap();
    let done = passes::apply(module, info, &Toggles::only([HANDLES]), capabilities).unwrap();
    assert!(done.report.changed(HANDLES));
}

#[test]
#[ignore = "needs spirv-val"]
fn spirv_val_accepts_split_structs_and_indexed_handles() {
    for (wgsl, toggle) in [
        (STRUCTS, FLATTEN),
        (&BINDING_ARRAYS.replace("INDEX", "i"), HANDLES),
    ] {
        spirv_val(write(wgsl, &Toggles::only([toggle]), Language::Spirv).unwrap()).unwrap();
    }
}
