//! Keeps workgroup arrays of `bool`s and `bool` vectors as `u32`s. naga's SPIR-V gives them a
//! stride of one byte for each `bool`, and NVIDIA's driver then mixes up their elements.

use naga::{Module, TypeInner};

use super::prelude::*;
use super::workgroup_bool::{is_bool, widen};

pub const PASS: Pass = Pass {
    toggle: Toggle::WidenWorkgroupBoolArrays,
    trigger: Kinds::ALL,
    action: Action::Stage(|rewriter| widen(rewriter, is_bool_array)),
};

fn is_bool_array(module: &Module, inner: &TypeInner) -> bool {
    matches!(*inner, TypeInner::Array { base, .. } if is_bool(&module.types[base].inner))
}

const INPUT: [u32; 8] = [1, 6, 4, 7, 0, 3, 5, 2];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

var<workgroup> flags: array<bool, 8>;
var<workgroup> pairs: array<vec2<bool>, 8>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
    let n = input[i];
    flags[i] = (n & 1) != 0;
    pairs[i] = vec2((n & 2) != 0, (n & 4) != 0);
    workgroupBarrier();
    output[i] = vec4(n, u32(flags[7 - i]), vec2u(pairs[7 - i]));
}",
    input: || words(INPUT),
    expected: |_| {
        let lanes = INPUT.into_iter().zip(INPUT.into_iter().rev());
        words(lanes.flat_map(|(own, n)| [own, n & 1, n >> 1 & 1, n >> 2]))
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    let is_bool_array = |ty: Instruction| {
        ty.is(Spv::TypeArray) && {
            let element = ty.argument(0);
            element.is(Spv::TypeBool)
                || element.is(Spv::TypeVector) && element.argument(0).is(Spv::TypeBool)
        }
    };
    i.is(Spv::Variable) && i.points_into(StorageClass::Workgroup) && i.ty().holds(is_bool_array)
})];
