//! Integer arithmetic on the sign of a float, for the negation and `abs` workarounds.

use super::prelude::*;

pub const SIGN: u32 = 1 << 31;

/// The type of `value` if it is made of `f32` or `f16`. The fault is not known in `f64`.
pub fn narrow_float(b: &Builder, value: Value) -> Option<Shape> {
    b.shape(value)
        .filter(|shape| matches!(shape.scalar, Scalar::F32 | Scalar::F16))
}

/// `bits(value) op mask`. An `f16` goes through `f32`, since 16-bit integers are a capability.
pub fn mask_bits(b: &mut Builder, value: Value, shape: Shape, op: Op, mask: u32) -> Value {
    let wide = b.convert(value, Scalar::F32);
    let mask = b.splat(shape, Literal::U32(mask));
    let bits = b.bitcast(wide, shape.with(Scalar::U32));
    let bits = b.binary(bits, op, mask);
    let wide = b.bitcast(bits, shape.with(Scalar::F32));
    b.convert(wide, shape.scalar)
}
