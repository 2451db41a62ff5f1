//! Writes `clamp` of `f32` and `f16` as `min(max(x, low), high)`.

use super::prelude::*;
use super::sign_bit::narrow_float;

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalPolyfillClampFloat,
    trigger: Kinds::math(&[Math::Clamp]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math {
        arg,
        arg1: Some(low),
        arg2: Some(high),
        ..
    } = *expression
    else {
        return None;
    };
    narrow_float(b, arg)?;
    let raised = b.math(Math::Max, &[arg, low]);
    Some(b.math(Math::Min, &[raised, high]))
}

/// The fault is in subnormals.
const INPUT: [[f32; 3]; 4] = [
    [-5.0, -1.0, 2.0],
    [5.0, -1.0, 2.0],
    [1e-40, -1.0, 1.0],
    [0.5, 1e-41, 1e-39],
];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<vec3f>;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = clamp(input[i].x, input[i].y, input[i].z);
}",
    input: || {
        words(
            INPUT
                .into_iter()
                .flat_map(|[x, low, high]| [x, low, high, 0.0]),
        )
    },
    expected: |_| {
        // A subnormal may be flushed to zero.
        let clamp = |[x, low, high]: [f32; 3]| Word::near(x.clamp(low, high), f32::MIN_POSITIVE);
        INPUT.map(clamp).into()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Msl(|line| line.contains("metal::clamp("))];
