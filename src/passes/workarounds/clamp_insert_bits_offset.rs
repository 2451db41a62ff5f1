//! Keeps the offset of `insertBits` below the width of its operand, where naga lets it equal that.

use super::bit_field;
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
    let width = bit_field::width(b, arg)?;
    if bit_field::is_bounded(b, offset, Math::Min, |offset| offset < width) {
        return None;
    }
    let (offset, count) = bit_field::inside(b, width, offset, count);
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
    i.is(Spv::BitFieldInsert)
        && !bit_field::is_emitted_bounded(i.argument(2), Glsl450::UMin, |offset| offset < 32)
})];
