//! Computes `reflect` of `vec2<f32>` as `e1 + (-2 * dot(e1, e2)) * e2`. Subtracting twice the dot
//! product would make FXC emit the faulty instruction again.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::D3d12PolyfillReflectVec2F32,
    trigger: Kinds::math(&[Math::Reflect]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math {
        arg: incident,
        arg1: Some(normal),
        ..
    } = *expression
    else {
        return None;
    };
    let shape = b
        .shape(incident)
        .filter(|shape| shape.scalar == Scalar::F32 && shape.lanes() == 2)?;
    let minus_two = b.push(Expression::Literal(Literal::F32(-2.0)));
    let dot = b.math(Math::Dot, &[incident, normal]);
    let factor = b.binary(minus_two, Op::Multiply, dot);
    let factor = b.spread(shape, factor);
    let turn = b.binary(factor, Op::Multiply, normal);
    Some(b.binary(incident, Op::Add, turn))
}

const INPUT: [f32; 4] = [1.5, -2.0, 0.6, 0.8];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: vec2f;

@compute @workgroup_size(1)
fn main() {
    output = reflect(input.xy, input.zw);
}",
    input: || words(INPUT),
    expected: |_| {
        let [x, y, normal_x, normal_y] = INPUT;
        let dot = x * normal_x + y * normal_y;
        [x - 2.0 * dot * normal_x, y - 2.0 * dot * normal_y]
            .map(|x| Word::near(x, 1e-5))
            .into()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Hlsl(|line| line.contains("reflect("))];
