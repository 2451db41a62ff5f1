//! Selects 0 when `extractBits` takes no bits, and never asks the driver for an empty field.

use super::bit_field;
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::GuardExtractBitsZeroCount,
    trigger: Kinds::math(&[Math::ExtractBits]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math {
        fun,
        arg,
        arg1: Some(offset),
        arg2: Some(count),
        ..
    } = *expression
    else {
        return None;
    };
    let (shape, width) = (b.shape(arg)?, bit_field::width(b, arg)?);
    if bit_field::is_bounded(b, offset, Math::Min, |offset| offset < width)
        && bit_field::is_bounded(b, count, Math::Max, |count| count > 0)
    {
        return None;
    }
    let (offset, count) = bit_field::inside(b, width, offset, count);
    let one = b.u32(1);
    let at_least_one = b.math(Math::Max, &[count, one]);
    let bits = b.math(fun, &[arg, offset, at_least_one]);
    let is_empty = b.binary(count, Op::Less, one);
    let nothing = b.number(shape, 0);
    Some(b.select(is_empty, nothing, bits))
}

const WORD: u32 = 0xfedc_ba99;

/// Offsets and counts.
const FIELDS: [[u32; 2]; 6] = [[4, 8], [0, 0], [7, 0], [31, 5], [32, 4], [100, 100]];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> output: array<vec2u>;

@compute @workgroup_size(6)
fn main(@builtin(local_invocation_index) i: u32) {
    let field = input[i];
    output[i].x = extractBits(0xfedcba99u, field.x, field.y);
    output[i].y = u32(extractBits(i32(0xfedcba99u), field.x, field.y));
}",
    input: || words(FIELDS.concat()),
    expected: |_| {
        let extract = |[offset, count]: [u32; 2]| {
            let count = count.min(32_u32.saturating_sub(offset));
            if count == 0 {
                return [0, 0];
            }
            let top = WORD << (32 - offset - count);
            let signed = top.cast_signed() >> (32 - count);
            [top >> (32 - count), signed.cast_unsigned()]
        };
        words(FIELDS.map(extract).concat())
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    use bit_field::is_emitted_bounded as is_bounded;
    (i.is(Spv::BitFieldUExtract) || i.is(Spv::BitFieldSExtract))
        && !(is_bounded(i.argument(1), Glsl450::UMin, |offset| offset < 32)
            && is_bounded(i.argument(2), Glsl450::UMax, |count| count > 0))
})];
