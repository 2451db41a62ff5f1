//! Offsets and counts of bit fields, for the `insertBits` and `extractBits` workarounds.

use super::prelude::*;

/// The number of bits in each lane of `value`.
pub fn width(b: &Builder, value: Value) -> Option<u32> {
    Some(8 * u32::from(b.ty(value).scalar_width()?))
}

/// Whether `value` is a constant that passes `test`, or is `bound` (`min` or `max`) of one.
pub fn is_bounded(b: &Builder, value: Value, bound: Math, test: impl Fn(u32) -> bool) -> bool {
    let limit = match b[value] {
        Expression::Math {
            fun,
            arg1: Some(limit),
            ..
        } if fun == bound => limit,
        _ => value,
    };
    b.is_constant(limit, |literal| u32::try_from(literal).is_ok_and(&test))
}

/// The same field as an offset below `width`, and a count that ends within it.
pub fn inside(b: &mut Builder, width: u32, offset: Value, count: Value) -> (Value, Value) {
    // The count is cut first: moving the offset alone would turn an empty field into the last bit.
    let (end, last) = (b.u32(width), b.u32(width - 1));
    let start = b.math(Math::Min, &[offset, end]);
    let room = b.binary(end, Op::Subtract, start);
    let count = b.math(Math::Min, &[count, room]);
    (b.math(Math::Min, &[offset, last]), count)
}

/// [`is_bounded`] for an operand of a SPIR-V bit-field instruction. naga takes a minimum of it
/// first, as it does in MSL, where that cannot be followed.
#[cfg(test)]
pub fn is_emitted_bounded(operand: Instruction, bound: Glsl450, test: fn(u32) -> bool) -> bool {
    let passes =
        |i: Instruction| i.is(Spv::Constant) && test(i.raw.operands[0].unwrap_literal_bit32());
    let is_bounded = |i: Instruction| passes(i) || i.calls(&[bound]) && passes(i.argument(1));
    passes(operand) || operand.calls(&[Glsl450::UMin]) && is_bounded(operand.argument(0))
}
