//! Writes `trunc` as `ceil` of a negative number and `floor` of any other.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::FxcPolyfillTrunc,
    trigger: Kinds::math(&[Math::Trunc]).or(Kinds::BINARY),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    match *expression {
        Expression::Math { arg, .. } => Some(truncate(b, arg, b.shape(arg)?)),
        // naga's HLSL has this very formula, with `trunc` in it.
        Expression::Binary {
            op: Op::Modulo,
            left,
            right,
        } => {
            let shape = b.shape(left).filter(|shape| shape.is_float())?;
            let quotient = b.binary(left, Op::Divide, right);
            let whole = truncate(b, quotient, shape);
            let product = b.binary(right, Op::Multiply, whole);
            Some(b.binary(left, Op::Subtract, product))
        }
        _ => None,
    }
}

fn truncate(b: &mut Builder, value: Value, shape: Shape) -> Value {
    let zero = b.number(shape, 0);
    let is_negative = b.binary(value, Op::Less, zero);
    let (up, down) = (b.math(Math::Ceil, &[value]), b.math(Math::Floor, &[value]));
    b.select(is_negative, up, down)
}

/// The fault shows in numbers too large for an integer.
const INPUT: [f32; 4] = [1.75, -2.75, 3e20, -3e20];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f, 2>;

@compute @workgroup_size(1)
fn main() {
    output[0] = trunc(input);
    output[1].x = input.y % 2;
}",
    input: || words(INPUT),
    expected: |_| words(INPUT.map(f32::trunc).into_iter().chain([INPUT[1] % 2.0])),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Hlsl(|line| line.contains("trunc(")),
    Hazard::Spirv(|i| i.calls(&[Glsl450::Trunc])),
];
