//! Keeps the offset of `insertBits` below the width of its operand, where naga lets it equal that.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::ClampInsertBitsOffset,
    trigger: Kinds::math(&[Math::InsertBits]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math {
        fun,
        arg,
        arg1: Some(bits),
        arg2: Some(offset),
        arg3: Some(count),
        ..
    } = *expression
    else {
        return None;
    };
    let width = 8 * u32::from(b.ty(arg).scalar_width()?);
    let is_inside = |value| {
        b.is_constant(value, |literal| {
            u32::try_from(literal).is_ok_and(|n| n < width)
        })
    };
    match b[offset] {
        Expression::Math {
            fun: Math::Min,
            arg1: Some(limit),
            ..
        } if is_inside(limit) => return None,
        _ if is_inside(offset) => return None,
        _ => {}
    }
    // The count is cut first: moving the offset alone would turn inserting nothing into a write.
    let (end, last) = (b.u32(width), b.u32(width - 1));
    let start = b.math(Math::Min, &[offset, end]);
    let room = b.binary(end, Op::Subtract, start);
    let count = b.math(Math::Min, &[count, room]);
    let offset = b.math(Math::Min, &[offset, last]);
    Some(b.math(fun, &[arg, bits, offset, count]))
}

/// Offsets and counts.
const FIELDS: [[u32; 2]; 5] = [[4, 8], [31, 5], [32, 0], [32, 4], [100, 100]];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(5)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = insertBits(0x12345678u, 0xffffffffu, input[i].x, input[i].y);
}",
    input: || words(FIELDS.concat()),
    expected: |_| {
        let insert = |[offset, count]: [u32; 2]| {
            (offset..32)
                .take(count as usize)
                .fold(0x1234_5678_u32, |word, bit| word | 1 << bit)
        };
        words(FIELDS.map(insert))
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    // naga bounds the offset in the same way in SPIR-V as in MSL, and here it can be followed.
    let is_inside =
        |i: Instruction| i.is(Spv::Constant) && i.raw.operands[0].unwrap_literal_bit32() < 32;
    let is_bounded =
        |i: Instruction| is_inside(i) || i.calls(&[Glsl450::UMin]) && is_inside(i.argument(1));
    i.is(Spv::BitFieldInsert) && !is_bounded(i.argument(2).argument(0))
})];
