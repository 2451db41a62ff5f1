//! Writes `x == 0` on `u32` as `x < 1`, and `0 == x` as `1 > x`.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::VulkanRewriteUnsignedCompareZero,
    trigger: Kinds::BINARY,
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Binary {
        op: Op::Equal,
        left,
        right,
    } = *expression
    else {
        return None;
    };
    let shape = b.shape(left).filter(|shape| shape.scalar == Scalar::U32)?;
    let is_zero = |value| b.is_constant(value, |literal| literal == Literal::U32(0));
    let zero_is_right = is_zero(right);
    if !zero_is_right && !is_zero(left) {
        return None;
    }
    let one = b.number(shape, 1);
    Some(match zero_is_right {
        true => b.binary(left, Op::Less, one),
        false => b.binary(one, Op::Greater, right),
    })
}

const INPUT: [u32; 4] = [0, 1, 1 << 31, u32::MAX];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4u;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u, 2>;

@compute @workgroup_size(1)
fn main() {
    output[0] = select(vec4(7u), vec4(9u), input == vec4(0u));
    output[1].x = select(7u, 9u, 0 == input.x);
    output[1].y = select(7u, 9u, 0 == input.y);
}",
    input: || words(INPUT),
    expected: |_| {
        words(
            INPUT
                .iter()
                .chain(&INPUT[..2])
                .map(|&x| if x == 0 { 9 } else { 7 }),
        )
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    let is_zero = |i: Instruction| i.is_zero() && i.scalar().is_u32();
    i.is(Spv::IEqual) && i.arguments().any(is_zero)
})];
