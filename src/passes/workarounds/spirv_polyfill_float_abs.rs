//! Takes a float's magnitude by clearing its sign bit. Drivers turn a scalar `length` or
//! `distance` into `abs`, so those go the same way.

use super::prelude::*;
use super::sign_bit::{SIGN, mask_bits, narrow_float};

pub const PASS: Pass = Pass {
    toggle: Toggle::SpirvPolyfillFloatAbs,
    trigger: Kinds::math(&[Math::Abs]).or(Kinds::scalar_math(&[Math::Length, Math::Distance])),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { fun, arg, arg1, .. } = *expression else {
        return None;
    };
    let shape = narrow_float(b, arg)?;
    let signed = match fun {
        Math::Distance => b.binary(arg, Op::Subtract, arg1?),
        _ => arg,
    };
    Some(mask_bits(b, signed, shape, Op::And, !SIGN))
}

const INPUT: [f32; 4] = [1.5, -2.25, 1e30, -1e-30];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f, 2>;

@compute @workgroup_size(1)
fn main() {
    output[0] = abs(input);
    output[1].x = length(input.y);
    output[1].y = distance(input.y, input.x);
}",
    input: || words(INPUT),
    expected: |_| {
        let [x, y, ..] = INPUT;
        let roots = [y.abs(), (y - x).abs()].map(|exact| Word::near(exact, 1e-5));
        [words(INPUT.map(f32::abs)), roots.into()].concat()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    let of_scalar = i.calls(&[Glsl450::Length, Glsl450::Distance]) && !i.argument(0).is_vector();
    (i.calls(&[Glsl450::FAbs]) || of_scalar) && i.width() < 64
})];
