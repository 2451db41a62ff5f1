//! Packs and unpacks normalised integers with shifts and masks.
//!
//! No step overflows for any input, since that is an error when the operand is a constant.

use naga::VectorSize;

use super::prelude::*;

/// A word divided evenly among the lanes of a vector.
#[derive(Clone, Copy)]
pub struct Packing {
    pub size: VectorSize,
    pub signed: bool,
}

/// Computes a call of `unpack2x16snorm` or `unpack2x16unorm`.
pub fn unpack_halves(b: &mut Builder, call: &Expression, signed: bool) -> Option<Value> {
    let Expression::Math { arg, .. } = *call else {
        return None;
    };
    let size = VectorSize::Bi;
    Some(Packing { size, signed }.unpack(b, arg))
}

impl Packing {
    fn shape(self) -> Shape {
        Shape {
            size: Some(self.size),
            scalar: Scalar::U32,
        }
    }

    fn bits(self) -> u32 {
        32 / self.shape().lanes()
    }

    fn mask(self) -> u32 {
        (1 << self.bits()) - 1
    }

    /// The integer that stands for 1.
    fn scale(self) -> f32 {
        (self.mask() >> u32::from(self.signed)) as f32
    }

    fn shifts(self, b: &mut Builder) -> Value {
        b.vector(self.shape(), |b, lane| b.u32(lane * self.bits()))
    }

    /// `left op literal`, in each lane.
    fn apply(self, b: &mut Builder, left: Value, op: Op, literal: Literal) -> Value {
        let right = b.splat(self.shape(), literal);
        b.binary(left, op, right)
    }

    pub fn unpack(self, b: &mut Builder, word: Value) -> Value {
        let (shifts, words) = (self.shifts(b), b.spread(self.shape(), word));
        let shifted = b.binary(words, Op::ShiftRight, shifts);
        let mut fields = self.apply(b, shifted, Op::And, Literal::U32(self.mask()));
        if self.signed {
            let sign = 1 << (self.bits() - 1);
            let biased = self.apply(b, fields, Op::ExclusiveOr, Literal::U32(sign));
            let biased = b.convert(biased, Scalar::I32);
            fields = self.apply(b, biased, Op::Subtract, Literal::I32(sign.cast_signed()));
        }
        let floats = b.convert(fields, Scalar::F32);
        let scaled = self.apply(b, floats, Op::Divide, Literal::F32(self.scale()));
        if !self.signed {
            return scaled;
        }
        let lowest = b.splat(self.shape(), Literal::F32(-1.0));
        b.math(Math::Max, &[scaled, lowest])
    }

    pub fn pack(self, b: &mut Builder, floats: Value) -> Value {
        let lowest = if self.signed { -1.0 } else { 0.0 };
        let [low, high] = [lowest, 1.0].map(|bound| b.splat(self.shape(), Literal::F32(bound)));
        let clamped = b.math(Math::Clamp, &[floats, low, high]);
        let scaled = self.apply(b, clamped, Op::Multiply, Literal::F32(self.scale()));
        let raised = self.apply(b, scaled, Op::Add, Literal::F32(0.5));
        let rounded = b.math(Math::Floor, &[raised]);
        let integers = b.convert(rounded, Scalar::I32);
        let fields = self.apply(
            b,
            integers,
            Op::And,
            Literal::I32(self.mask().cast_signed()),
        );
        let (fields, shifts) = (b.convert(fields, Scalar::U32), self.shifts(b));
        let placed = b.binary(fields, Op::ShiftLeft, shifts);
        let first = b.part(placed, 0);
        (1..self.shape().lanes()).fold(first, |word, lane| {
            let field = b.part(placed, lane);
            b.binary(word, Op::InclusiveOr, field)
        })
    }
}
