//! A shader in the shape that each report from the field describes, through `toggles transform`.

use gpu_toggles::Toggles;

use crate::gpu::GPU;
use crate::support::transform;

struct Report {
    toggle: &'static str,
    adapter: &'static str,
    /// The options that emit what the driver would see.
    target: &'static str,
    wgsl: &'static str,
    has_construct: fn(&[u8]) -> bool,
}

const TRIANGLE: &str = "
    @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4(vec2f(vec2(i & 1u, i >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
    }";

fn has(code: &[u8], text: &str) -> bool {
    str::from_utf8(code).unwrap().contains(text)
}

const STRUCT_VALUES: Report = Report {
    toggle: "flatten_struct_values",
    adapter: "--backend gles --vendor qualcomm --architecture adreno_6xx",
    target: "--to glsl --entry-point fragment",
    wgsl: "
        struct Image { flags: u32, scale: f32 }
        @group(0) @binding(0) var<uniform> raw: vec4u;
        fn decode() -> Image { return Image(raw.x << 20u, bitcast<f32>(raw.y)); }
        @fragment fn fragment() -> @location(0) vec4u {
            var image = decode();
            image.flags += 1u;
            return vec4(image.flags, u32(image.scale), 0u, 0u);
        }",
    has_construct: |glsl| has(glsl, "Image"),
};

const SMALL_ARRAY: Report = Report {
    toggle: "branch_small_array_index",
    adapter: "--vendor arm --driver mali r44p0",
    target: "--to spv --entry-point vertex",
    wgsl: "
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            const corners = array(vec2(-1.0, -1.0), vec2(-1.0, 3.0), vec2(3.0, -1.0));
            return vec4(corners[i], 0.0, 1.0);
        }
        @fragment fn fragment() -> @location(0) vec4u { return vec4(7u); }",
    // Indexing a value at run time goes through a pointer to a copy.
    has_construct: |spirv| {
        let module = rspirv::dr::load_bytes(spirv).unwrap();
        let constants: Vec<_> = module
            .types_global_values
            .iter()
            .map(|i| i.result_id)
            .collect();
        let mut chains = module
            .all_inst_iter()
            .filter(|i| i.class.opname == "AccessChain");
        chains.any(|chain| !constants.contains(&chain.operands[1].id_ref_any()))
    },
};

const VECTOR_STORE: Report = Report {
    toggle: "fxc_select_dynamic_vector_store",
    adapter: "--backend dx12 --vendor nvidia --disable use_dxc",
    target: "--to hlsl",
    wgsl: "
        @group(0) @binding(0) var<storage, read_write> output: vec4f;
        @group(0) @binding(1) var<uniform> raw: vec4u;
        @compute @workgroup_size(1) fn main() {
            var lanes: vec4f;
            for (var i = 0u; i < raw.x; i++) { lanes[i] = f32(i + 5u); }
            output = lanes;
        }",
    has_construct: |hlsl| has(hlsl, "lanes["),
};

const TANH: Report = Report {
    toggle: "limit_tanh_argument",
    adapter: "--backend metal --vendor apple",
    target: "--to msl",
    wgsl: "
        @group(0) @binding(0) var<storage, read_write> output: vec4i;
        @group(0) @binding(1) var<uniform> raw: vec4u;
        @compute @workgroup_size(1) fn main() {
            let activations = bitcast<f32>(raw.y) * vec4(0.01, -0.02, 0.5, -0.5);
            output = vec4i(round(tanh(activations) * 1000.0));
        }",
    has_construct: |msl| has(msl, "tanh(activations)"),
};

const ARRAY_CONSTRUCTOR: Report = Report {
    toggle: "store_array_constructor_elements",
    adapter: "--backend gles --vendor arm",
    target: "--to glsl --entry-point fragment",
    wgsl: "
        @group(0) @binding(0) var<uniform> raw: vec4u;
        @fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4u {
            let seed = raw.x;
            let stops = array(seed, seed * 2u, 9u, seed + 4u);
            return vec4(stops[u32(at.x)]);
        }",
    has_construct: |glsl| has(glsl, "[4](seed"),
};

const EMPTY_BIT_FIELD: Report = Report {
    toggle: "guard_extract_bits_zero_count",
    adapter: "--backend metal --vendor apple",
    target: "--to msl",
    wgsl: "
        @group(0) @binding(0) var<storage, read_write> output: vec2u;
        @group(0) @binding(1) var<uniform> raw: vec4u;
        @compute @workgroup_size(1) fn main() {
            let none = raw.z;
            output = vec2(raw.x, extractBits(raw.y, 20u, none));
        }",
    has_construct: |msl| has(msl, "metal::min(20u, 32u), metal::min(none, "),
};

const REPORTS: [Report; 6] = [
    STRUCT_VALUES,
    SMALL_ARRAY,
    VECTOR_STORE,
    TANH,
    ARRAY_CONSTRUCTOR,
    EMPTY_BIT_FIELD,
];

impl Report {
    fn source(&self) -> String {
        let lacks_vertex = self.wgsl.contains("@fragment") && !self.wgsl.contains("@vertex");
        [self.wgsl, if lacks_vertex { TRIANGLE } else { "" }].concat()
    }

    fn emits_construct(&self, options: &str) -> bool {
        let ran = transform(
            &self.source(),
            &format!("{} {} {options}", self.adapter, self.target),
        );
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        (self.has_construct)(&ran.stdout)
    }
}

#[test]
fn the_construct_is_gone_from_the_code_for_that_adapter() {
    for report in REPORTS {
        let name = report.toggle;
        assert!(
            report.emits_construct(&format!("--disable {name}")),
            "{name} has nothing to do"
        );
        assert!(!report.emits_construct(""), "{name} leaves its construct");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn gpu_results_stay_the_same() {
    for report in REPORTS {
        let run = |wgsl: &str| {
            GPU.execute(wgsl, &[3, 100_f32.to_bits()], &Toggles::default())
                .unwrap()
        };
        let (source, name) = (report.source(), report.toggle);
        let expected = run(&source);
        assert_ne!(expected[0], 0, "{name}");
        assert_eq!(
            run(&transform(&source, report.adapter).text()),
            expected,
            "{name}"
        );
    }
}
