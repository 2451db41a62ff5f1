//! Writes `saturate` of an `f16` vector as `max(min(x, 1), 0)`. In the other order the driver would
//! match it back to a saturate.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::SaturateAsMinMaxF16,
    trigger: Kinds::math(&[Math::Saturate]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { arg, .. } = *expression else {
        return None;
    };
    let shape = b
        .shape(arg)
        .filter(|shape| shape.scalar == Scalar::F16 && shape.size.is_some())?;
    let (one, zero) = (b.number(shape, 1), b.number(shape, 0));
    let capped = b.math(Math::Min, &[arg, one]);
    Some(b.math(Math::Max, &[capped, zero]))
}

const INPUT: [f32; 4] = [-2.0, 0.25, 1.0, 1000.0];

pub const CASE: Case = Case {
    wgsl: "
enable f16;

@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: vec4f;

@compute @workgroup_size(1)
fn main() {
    output = vec4f(saturate(vec4h(input)));
}",
    input: || words(INPUT),
    expected: |_| words(INPUT.map(|x| x.clamp(0.0, 1.0))),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    i.calls(&[Glsl450::FClamp]) && i.is_vector() && i.width() == 16
})];
