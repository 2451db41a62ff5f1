//! Computes `quantizeToF16` of a vector one lane at a time.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::ScalarizeQuantizeToF16,
    trigger: Kinds::math(&[Math::QuantizeToF16]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { fun, arg, .. } = *expression else {
        return None;
    };
    let shape = b.shape(arg).filter(|shape| shape.size.is_some())?;
    Some(b.math_by_lane(shape, fun, [Some(arg), None, None]))
}

const EXACT: [f32; 4] = [1.0, -2.5, 0.125, 1024.0];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: vec4f;

@compute @workgroup_size(1)
fn main() {
    output = quantizeToF16(input);
}",
    input: || words(EXACT.map(|x| x * 1.00001)),
    expected: |_| {
        // WGSL may round to either neighbour.
        EXACT.map(|x| Word::near(x, x.abs() / 1000.0)).into()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| i.is(Spv::QuantizeToF16) && i.is_vector())];
