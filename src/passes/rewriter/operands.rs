//! The operands of every expression and statement.
//!
//! No match here has a wildcard arm, so that a naga with more variants fails to compile.

use naga::{
    AtomicFunction, Block, Expression, GatherMode, HitObjectFunction, ImageQuery,
    RayPipelineFunction, RayQueryFunction, SampleLevel, Statement,
};

use super::Value;

/// Calls `$visit` on each operand, given as a value, an option or a list of them.
macro_rules! each {
    ($visit:ident: $($one:expr),* $(; $($many:expr),*)?) => {{
        $($visit($one);)*
        $($(for operand in $many { $visit(operand) })*)?
    }};
}

/// Visits the expressions that `expression` reads.
#[inline(always)]
#[rustfmt::skip]
pub fn expression_operands(expression: &mut Expression, mut visit: impl FnMut(&mut Value)) {
    use Expression as E;
    match expression {
        E::Literal(_) | E::Constant(_) | E::Override(_) | E::ZeroValue(_)
        | E::FunctionArgument(_) | E::GlobalVariable(_) | E::LocalVariable(_)
        | E::CallResult(_) | E::AtomicResult { .. } | E::WorkGroupUniformLoadResult { .. }
        | E::RayQueryProceedResult | E::SubgroupBallotResult
        | E::SubgroupOperationResult { .. } => {}
        E::AccessIndex { base: operand, .. }
        | E::Splat { value: operand, .. }
        | E::Swizzle { vector: operand, .. }
        | E::Load { pointer: operand }
        | E::Unary { expr: operand, .. }
        | E::Derivative { expr: operand, .. }
        | E::Relational { argument: operand, .. }
        | E::As { expr: operand, .. }
        | E::Bitcast { expr: operand, .. }
        | E::ArrayLength(operand)
        | E::RayQueryVertexPositions { query: operand, .. }
        | E::RayQueryGetIntersection { query: operand, .. }
        | E::HitObjectQuery { hit_object: operand, .. } => visit(operand),
        E::Compose { components, .. } => components.iter_mut().for_each(visit),
        E::Access { base, index } => each!(visit: base, index),
        E::Binary { left, right, .. } => each!(visit: left, right),
        E::Select { condition, accept, reject } => each!(visit: condition, accept, reject),
        E::Math { arg, arg1, arg2, arg3, .. } => each!(visit: arg; [arg1, arg2, arg3].into_iter().flatten()),
        E::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
            each!(visit: image, sampler, coordinate; [array_index, offset, depth_ref].into_iter().flatten());
            match level {
                SampleLevel::Auto | SampleLevel::Zero => {}
                SampleLevel::Exact(level) | SampleLevel::Bias(level) => visit(level),
                SampleLevel::Gradient { x, y } => each!(visit: x, y),
            }
        }
        E::ImageLoad { image, coordinate, array_index, sample, level } => {
            each!(visit: image, coordinate; [array_index, sample, level].into_iter().flatten());
        }
        E::ImageQuery { image, query } => match query {
            ImageQuery::Size { level } => each!(visit: image; level.as_mut_slice()),
            ImageQuery::NumLevels | ImageQuery::NumLayers | ImageQuery::NumSamples => visit(image),
        },
        E::CooperativeLoad { data, .. } => each!(visit: &mut data.pointer, &mut data.stride),
        E::CooperativeMultiplyAdd { a, b, c } => each!(visit: a, b, c),
    }
}

/// Visits the expressions that `statement` reads, but not its result or its blocks.
#[inline(always)]
#[rustfmt::skip]
pub fn statement_operands(statement: &mut Statement, mut visit: impl FnMut(&mut Value)) {
    use Statement as S;
    match statement {
        S::Emit(_) | S::Block(_) | S::Break | S::Continue | S::Kill
        | S::ControlBarrier(_) | S::MemoryBarrier(_) => {}
        S::If { condition: operand, .. }
        | S::Switch { selector: operand, .. }
        | S::WorkGroupUniformLoad { pointer: operand, .. }
        | S::SubgroupCollectiveOperation { argument: operand, .. }
        | S::SubgroupBallotFindBit { argument: operand, .. } => visit(operand),
        S::Loop { break_if: operand, .. }
        | S::Return { value: operand }
        | S::SubgroupBallot { predicate: operand, .. } => operand.iter_mut().for_each(visit),
        S::Call { arguments, .. } | S::DebugPrintf { arguments, .. } => arguments.iter_mut().for_each(visit),
        S::Store { pointer, value } => each!(visit: pointer, value),
        S::ImageStore { image, coordinate, array_index, value } => {
            each!(visit: image, coordinate, value; array_index.as_mut_slice());
        }
        S::Atomic { pointer, fun, value, .. } => each!(visit: pointer, value; comparand(fun)),
        S::ImageAtomic { image, coordinate, array_index, fun, value } => {
            each!(visit: image, coordinate, value; array_index.as_mut_slice(), comparand(fun));
        }
        S::SubgroupGather { mode, argument, .. } => match mode {
            GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => visit(argument),
            GatherMode::Broadcast(lane) | GatherMode::QuadBroadcast(lane)
            | GatherMode::Shuffle(lane) | GatherMode::ShuffleDown(lane)
            | GatherMode::ShuffleUp(lane) | GatherMode::ShuffleXor(lane) => each!(visit: argument, lane),
        },
        S::CooperativeStore { target, data } => each!(visit: target, &mut data.pointer, &mut data.stride),
        S::RayQuery { query, fun } => match fun {
            RayQueryFunction::Initialize { acceleration_structure, descriptor } => {
                each!(visit: query, acceleration_structure, descriptor);
            }
            RayQueryFunction::GenerateIntersection { hit_t } => each!(visit: query, hit_t),
            RayQueryFunction::Proceed { .. } | RayQueryFunction::ConfirmIntersection
            | RayQueryFunction::Terminate | RayQueryFunction::Begin => visit(query),
        },
        S::RayPipelineFunction(fun) => match fun {
            RayPipelineFunction::TraceRay { acceleration_structure, descriptor, payload } => {
                each!(visit: acceleration_structure, descriptor, payload);
            }
            RayPipelineFunction::ReorderThread { hint, bits } => each!(visit: hint, bits),
        },
        S::HitObject { hit_object, fun } => match fun {
            HitObjectFunction::TraceRay { acceleration_structure, descriptor, payload } => {
                each!(visit: hit_object, acceleration_structure, descriptor, payload);
            }
            HitObjectFunction::RecordMiss { descriptor: operand }
            | HitObjectFunction::RecordFromQuery { query: operand }
            | HitObjectFunction::ExecuteShader { payload: operand } => each!(visit: hit_object, operand),
            HitObjectFunction::Reorder { hint: Some(hint) } => each!(visit: hit_object, &mut hint.hint, &mut hint.bits),
            HitObjectFunction::Reorder { hint: None } | HitObjectFunction::RecordEmpty => visit(hit_object),
        },
    }
}

fn comparand(function: &mut AtomicFunction) -> &mut [Value] {
    use AtomicFunction as A;
    match function {
        A::Exchange { compare } => compare.as_mut_slice(),
        A::Add | A::Subtract | A::And | A::ExclusiveOr | A::InclusiveOr | A::Min | A::Max => {
            &mut []
        }
    }
}

/// Visits the blocks directly inside `statement`, in the order in which they run.
#[inline(always)]
#[rustfmt::skip]
pub fn child_blocks(statement: &mut Statement, mut visit: impl FnMut(&mut Block)) {
    use Statement as S;
    match statement {
        S::Block(block) => visit(block),
        S::If { accept, reject, .. } => each!(visit: accept, reject),
        S::Loop { body, continuing, .. } => each!(visit: body, continuing),
        S::Switch { cases, .. } => cases.iter_mut().for_each(|case| visit(&mut case.body)),
        S::Emit(_) | S::Break | S::Continue | S::Return { .. } | S::Kill | S::ControlBarrier(_)
        | S::MemoryBarrier(_) | S::Store { .. } | S::ImageStore { .. } | S::Atomic { .. }
        | S::ImageAtomic { .. } | S::WorkGroupUniformLoad { .. } | S::Call { .. }
        | S::RayQuery { .. } | S::RayPipelineFunction(_) | S::HitObject { .. }
        | S::SubgroupBallot { .. } | S::SubgroupGather { .. }
        | S::SubgroupCollectiveOperation { .. } | S::SubgroupBallotFindBit { .. }
        | S::CooperativeStore { .. } | S::DebugPrintf { .. } => {}
    }
}

/// Whether `expression` is evaluated by an `Emit`, and not up front or by a statement.
pub(super) fn needs_emit(expression: &Expression) -> bool {
    use Expression as E;
    !expression.needs_pre_emit()
        && !matches!(
            expression,
            E::CallResult(_)
                | E::AtomicResult { .. }
                | E::WorkGroupUniformLoadResult { .. }
                | E::RayQueryProceedResult
                | E::SubgroupBallotResult
                | E::SubgroupOperationResult { .. }
        )
}
