//! Stores to one lane of a vector without a run-time index on the left-hand side.

use naga::AddressSpace;

use super::prelude::*;

/// Whether only the running invocation can see what `pointer` points to.
pub fn is_private(b: &Builder, pointer: Value) -> bool {
    matches!(
        b.ty(pointer).pointer_space(),
        Some(AddressSpace::Function | AddressSpace::Private)
    )
}

/// The vector that `pointer` points into through a run-time index, its type, and that index.
pub fn run_time_lane(b: &Builder, pointer: Value) -> Option<(Value, Shape, Value)> {
    let (vector, lane) = b.run_time_access(pointer)?;
    let shape = Shape::of(b.pointee(vector).inner_with(&b.module().types))?;
    Some((vector, shape, lane))
}

/// Loads the vector, selects `value` into one lane, and stores it whole. A lane that is out of
/// range changes nothing, as WGSL allows.
pub fn select_and_store(b: &mut Builder, vector: Value, shape: Shape, lane: Value, value: Value) {
    let numbers = b.vector(shape.with(Scalar::U32), |b, lane| b.u32(lane));
    let lane = b.convert(lane, Scalar::U32);
    let lane = b.spread(shape, lane);
    let is_target = b.binary(lane, Op::Equal, numbers);
    let (new, old) = (b.spread(shape, value), b.load(vector));
    let merged = b.select(is_target, new, old);
    b.store(vector, merged);
}
