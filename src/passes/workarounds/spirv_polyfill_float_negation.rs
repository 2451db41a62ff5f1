//! Negates a float by flipping its sign bit.

use naga::{AtomicFunction, UnaryOperator};

use super::prelude::*;
use super::sign_bit::{SIGN, mask_bits, narrow_float};

pub const PASS: Pass = Pass {
    toggle: Toggle::SpirvPolyfillFloatNegation,
    trigger: Kinds::FLOAT_NEGATION.or(Kinds::FLOAT_ATOMIC),
    action: Action::Both(negation, atomic_subtraction),
};

fn negation(b: &mut Builder, expression: &Expression) -> Option<Value> {
    match *expression {
        Expression::Unary {
            op: UnaryOperator::Negate,
            expr,
        } => negate(b, expr),
        _ => None,
    }
}

/// SPIR-V has no atomic float subtraction, so naga would add an `OpFNegate`.
fn atomic_subtraction(b: &mut Builder, statement: &mut Statement) -> Option<()> {
    let Statement::Atomic {
        pointer,
        fun: AtomicFunction::Subtract,
        value,
        result,
    } = *statement
    else {
        return None;
    };
    let value = negate(b, value)?;
    b.statement(Statement::Atomic {
        pointer,
        fun: AtomicFunction::Add,
        value,
        result,
    });
    Some(())
}

fn negate(b: &mut Builder, value: Value) -> Option<Value> {
    let shape = narrow_float(b, value)?;
    Some(mask_bits(b, value, shape, Op::ExclusiveOr, SIGN))
}

const INPUT: [f32; 4] = [1.5, -2.25, 1e30, -1e-30];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f, 2>;

@compute @workgroup_size(1)
fn main() {
    output[0] = -input;
    output[1].x = -input.y;
}",
    input: || words(INPUT),
    expected: |_| words(INPUT.map(|x| -x).into_iter().chain([-INPUT[1]])),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| i.is(Spv::FNegate) && i.width() < 64)];
