//! Limits the argument of `tanh`, which Metal computes from an exponential that overflows.

use super::prelude::*;
use super::sign_bit::narrow_float;

pub const PASS: Pass = Pass {
    toggle: Toggle::LimitTanhArgument,
    trigger: Kinds::math(&[Math::Tanh]),
    action: Action::Expression(rewrite),
};

/// `tanh` rounds to 1 from about 9.1 on, and goes wrong from about 43.7.
const LIMIT: f32 = 15.0;

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { fun, arg, .. } = *expression else {
        return None;
    };
    let shape = narrow_float(b, arg)?;
    // `clamp` could turn a NaN into a number.
    let limited = [(Op::Greater, LIMIT), (Op::Less, -LIMIT)].into_iter().fold(
        arg,
        |limited, (beyond, limit)| {
            let limit = b.splat(shape, Literal::F32(limit));
            let limit = b.convert(limit, shape.scalar);
            let is_beyond = b.binary(arg, beyond, limit);
            b.select(is_beyond, limit, limited)
        },
    );
    Some(b.math(fun, &[limited]))
}

const INPUT: [f32; 8] = [0.5, -3.0, 12.0, 44.0, 45.0, 1000.0, -44.0, -1e30];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<vec4f, 2>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f, 2>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = tanh(input[i]);
}",
    input: || words(INPUT),
    expected: |_| INPUT.map(|x| Word::near(x.tanh(), 1e-4)).into(),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Msl(|line| line.contains("tanh(") && !line.contains("select(")),
    Hazard::Spirv(|i| i.calls(&[Glsl450::Tanh]) && !i.argument(0).is(Spv::Select)),
];
