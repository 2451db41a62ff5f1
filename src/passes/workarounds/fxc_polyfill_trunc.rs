//! Writes `trunc` as `ceil` of a negative number and `floor` of any other.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::FxcPolyfillTrunc,
    trigger: Kinds::math(&[Math::Trunc]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { arg, .. } = *expression else {
        return None;
    };
    let shape = b.shape(arg)?;
    let zero = b.number(shape, 0);
    let is_negative = b.binary(arg, Op::Less, zero);
    let (up, down) = (b.math(Math::Ceil, &[arg]), b.math(Math::Floor, &[arg]));
    Some(b.select(is_negative, up, down))
}

/// The fault shows in numbers too large for an integer.
const INPUT: [f32; 4] = [1.75, -2.75, 3e20, -3e20];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: vec4f;

@compute @workgroup_size(1)
fn main() {
    output = trunc(input);
}",
    input: || words(INPUT),
    expected: |_| words(INPUT.map(f32::trunc)),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Hlsl(|line| line.contains("trunc("))];
