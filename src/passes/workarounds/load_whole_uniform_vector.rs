//! Reads one lane of a vector in a uniform buffer by loading the vector and picking from it.

use naga::{AddressSpace, TypeInner};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::LoadWholeUniformVector,
    trigger: Kinds::LOAD,
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Load { pointer } = *expression else {
        return None;
    };
    // naga gives this type to pointers into a vector, and to no others.
    let TypeInner::ValuePointer {
        size: None,
        space: AddressSpace::Uniform,
        ..
    } = b.ty(pointer)
    else {
        return None;
    };
    let (vector, lane) = Index::of(&b[pointer])?;
    let whole = b.load(vector);
    Some(b.index(whole, lane))
}

pub const CASE: Case = Case {
    wgsl: "
struct Input { color: vec4f, transform: mat2x4f }

@group(0) @binding(0) var<uniform> input: Input;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = input.color.y + 100 * input.transform[1][i];
}",
    input: || words((0..12u8).map(f32::from)),
    expected: |_| words((8..12u8).map(|lane| 1.0 + 100.0 * f32::from(lane))),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Spirv(|i| {
        i.is(Spv::AccessChain)
            && i.points_into(StorageClass::Uniform)
            && i.indexed_types().any(|(ty, _)| ty.is(Spv::TypeVector))
    }),
    Hazard::Glsl(|line| line.contains(".color.y")),
];
