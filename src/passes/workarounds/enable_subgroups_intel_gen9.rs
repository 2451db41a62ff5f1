//! Broadcasts `f16` values packed in pairs into `u32`s.

use naga::{GatherMode, VectorSize};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::EnableSubgroupsIntelGen9,
    trigger: Kinds::SUBGROUP,
    action: Action::Statement(rewrite),
};

fn rewrite(b: &mut Builder, statement: &mut Statement) -> Option<()> {
    let Statement::SubgroupGather {
        mode: mode @ (GatherMode::Broadcast(_) | GatherMode::BroadcastFirst),
        argument,
        result: old,
    } = *statement
    else {
        return None;
    };
    let shape = b
        .shape(argument)
        .filter(|shape| shape.scalar == Scalar::F16)?;
    let (halves, words) = match shape.lanes() {
        ..=2 => (VectorSize::Bi, None),
        _ => (VectorSize::Quad, Some(VectorSize::Bi)),
    };
    let padded_shape = Shape {
        size: Some(halves),
        ..shape
    };

    let padded = resize(b, argument, shape, padded_shape);
    let argument = b.bitcast(
        padded,
        Shape {
            size: words,
            scalar: Scalar::U32,
        },
    );
    let ty = b.ty_handle(argument);
    let result = b.push(Expression::SubgroupOperationResult { ty });
    b.statement(Statement::SubgroupGather {
        mode,
        argument,
        result,
    });
    let padded = b.bitcast(result, padded_shape);
    let value = resize(b, padded, padded_shape, shape);
    b.replace(old, value);
    Some(())
}

/// Drops lanes from the end of `value`, or pads it with zeros.
fn resize(b: &mut Builder, value: Value, from: Shape, to: Shape) -> Value {
    if from == to {
        return value;
    }
    b.vector(to, |b, lane| match from.size {
        _ if lane >= from.lanes() => b.number(Shape { size: None, ..from }, 0),
        Some(_) => b.part(value, lane),
        None => value,
    })
}

const INPUT: [f32; 8] = [1.0, 2.0, 3.0, -4.0, 0.5, -6.0, 700.0, 8.0];

pub const CASE: Case = Case {
    wgsl: "
enable f16;
enable subgroups;

@group(0) @binding(0) var<storage> input: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(2)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
    let v = vec4h(input[lane]);
    output[lane] = vec4f(vec4(subgroupBroadcast(v.xyz, 1u), subgroupBroadcastFirst(v.w)));
}",
    input: || words(INPUT),
    expected: |_| words([INPUT[4], INPUT[5], INPUT[6], INPUT[3]].repeat(2)),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    // naga writes a broadcast as a shuffle with a constant operand.
    let is_broadcast = i.is(Spv::GroupNonUniformBroadcastFirst)
        || i.is(Spv::GroupNonUniformShuffle) && i.argument(2).is_constant();
    is_broadcast && i.width() == 16
})];
