//! Keeps shuffles inside the subgroup: the operand is masked with `subgroup_size - 1`, and no
//! value comes from past the last live lane.
//!
//! Helper functions cannot have builtins, so each entry point that reaches a shuffle first stores
//! what the guards need in private variables.

use naga::proc::any_statement;
use naga::{
    AddressSpace, Binding, BuiltIn, CollectiveOperation, FunctionArgument, GatherMode,
    GlobalVariable, Handle, MemoryDecorations, ShaderStage, Span, SubgroupOperation, TypeInner,
};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::SubgroupShuffleClamped,
    trigger: Kinds::SUBGROUP,
    action: Action::Stage(run),
};

/// What a guard needs to know about its subgroup.
#[derive(Clone, Copy)]
enum Fact {
    Last,
    Mask,
    Lane,
}

/// For each [`Fact`], whether it is needed.
type Needs = [bool; 3];

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let mut guard = Guard::default();
    let mut callees: Vec<Needs> = Vec::new();
    for id in FunctionId::all(rewriter.module) {
        guard.needs = Needs::default();
        any_statement(&id.get(rewriter.module).body, &mut |statement| {
            let needs = match *statement {
                Statement::Call { function, .. } => callees[function.index()],
                Statement::SubgroupGather { mode, .. } => needs_of(mode),
                _ => return false,
            };
            guard.needs = std::array::from_fn(|fact| guard.needs[fact] || needs[fact]);
            false
        });
        callees.push(guard.needs);
        if guard.needs[Fact::Last as usize] {
            rewriter.edit(id, &mut guard)?;
        }
    }
    Ok(())
}

fn needs_of(mode: GatherMode) -> Needs {
    use GatherMode::*;
    match mode {
        BroadcastFirst | QuadBroadcast(_) | QuadSwap(_) => [false; 3],
        Broadcast(_) => [true, false, false],
        Shuffle(_) => [true, true, false],
        ShuffleUp(_) | ShuffleDown(_) | ShuffleXor(_) => [true; 3],
    }
}

#[derive(Default)]
struct Guard {
    variables: [Option<Handle<GlobalVariable>>; 3],
    /// Those of the function being walked and its callees.
    needs: Needs,
}

impl Guard {
    fn variable(&mut self, b: &mut Builder, fact: Fact) -> Value {
        let variable = *self.variables[fact as usize].get_or_insert_with(|| {
            let name = [
                "subgroup_last_lane",
                "subgroup_lane_mask",
                "subgroup_own_lane",
            ][fact as usize];
            let variable = GlobalVariable {
                name: Some(name.to_owned()),
                space: AddressSpace::Private,
                binding: None,
                ty: b.declare(Scalar::U32.to_inner_scalar()),
                init: None,
                memory_decorations: MemoryDecorations::empty(),
            };
            b.module_mut()
                .global_variables
                .append(variable, Span::UNDEFINED)
        });
        b.push(Expression::GlobalVariable(variable))
    }

    fn get(&mut self, b: &mut Builder, fact: Fact) -> Value {
        let pointer = self.variable(b, fact);
        b.load(pointer)
    }

    fn set(&mut self, b: &mut Builder, fact: Fact, value: impl FnOnce(&mut Builder) -> Value) {
        if self.needs[fact as usize] {
            let (value, pointer) = (value(b), self.variable(b, fact));
            b.store(pointer, value);
        }
    }

    fn masked(&mut self, b: &mut Builder, operand: Value) -> Value {
        let mask = self.get(b, Fact::Mask);
        b.binary(operand, Op::And, mask)
    }

    /// The gather with its operand masked, and the condition under which its result is kept. The
    /// comparisons are arranged so that none can wrap.
    fn bound(&mut self, b: &mut Builder, mode: GatherMode) -> Option<(GatherMode, Option<Value>)> {
        let (mode, source, limit) = match mode {
            GatherMode::Shuffle(id) => {
                let (id, last) = (self.masked(b, id), self.get(b, Fact::Last));
                return Some((GatherMode::Shuffle(b.math(Math::Min, &[id, last])), None));
            }
            GatherMode::ShuffleUp(delta) => {
                let delta = self.masked(b, delta);
                (GatherMode::ShuffleUp(delta), delta, self.get(b, Fact::Lane))
            }
            GatherMode::ShuffleDown(delta) => {
                let delta = self.masked(b, delta);
                let (last, lane) = (self.get(b, Fact::Last), self.get(b, Fact::Lane));
                (
                    GatherMode::ShuffleDown(delta),
                    delta,
                    b.binary(last, Op::Subtract, lane),
                )
            }
            GatherMode::ShuffleXor(flip) => {
                let (flip, lane) = (self.masked(b, flip), self.get(b, Fact::Lane));
                let source = b.binary(lane, Op::ExclusiveOr, flip);
                (
                    GatherMode::ShuffleXor(flip),
                    source,
                    self.get(b, Fact::Last),
                )
            }
            // Its operand must stay constant.
            GatherMode::Broadcast(id) => (mode, id, self.get(b, Fact::Last)),
            GatherMode::BroadcastFirst | GatherMode::QuadBroadcast(_) | GatherMode::QuadSwap(_) => {
                return None;
            }
        };
        Some((mode, Some(b.binary(source, Op::LessEqual, limit))))
    }
}

impl Edit for Guard {
    fn trigger(&self) -> Kinds {
        Kinds::SUBGROUP
    }

    fn begin(&mut self, b: &mut Builder) {
        let FunctionId::EntryPoint(index) = b.id() else {
            return;
        };
        let entry = &b.module().entry_points[index];
        let has_size = entry.stage != ShaderStage::Vertex;
        let overrides = entry.workgroup_size_overrides.unwrap_or_default();
        let is_flat =
            (1..3).all(|axis| entry.workgroup_size[axis] <= 1 && overrides[axis].is_none());

        let last = last_live_lane(b);
        self.set(b, Fact::Last, |_| last);
        self.set(b, Fact::Mask, |b| {
            let one = b.u32(1);
            let size = if has_size {
                builtin(b, BuiltIn::SubgroupSize, "subgroup_size")
            } else {
                let (odd, two) = (b.binary(last, Op::InclusiveOr, one), b.u32(2));
                let top_bit = b.math(Math::FirstLeadingBit, &[odd]);
                b.binary(two, Op::ShiftLeft, top_bit)
            };
            b.binary(size, Op::Subtract, one)
        });
        self.set(b, Fact::Lane, |b| match has_size && is_flat {
            true => builtin(b, BuiltIn::SubgroupInvocationId, "subgroup_invocation_id"),
            false => count_lower_lanes(b),
        });
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        let Statement::SubgroupGather {
            mode,
            argument,
            result: old,
        } = *statement
        else {
            return None;
        };
        let (mode, in_range) = self.bound(b, mode)?;
        let ty = b.ty_handle(old);
        let mut result = b.push(Expression::SubgroupOperationResult { ty });
        b.statement(Statement::SubgroupGather {
            mode,
            argument,
            result,
        });
        if let Some(in_range) = in_range {
            let zero = b.zero(ty);
            result = b.select(in_range, result, zero);
        }
        b.replace(old, result);
        b.count();
        Some(())
    }
}

/// The highest bit of a ballot, in builtins that standard WGSL has.
fn last_live_lane(b: &mut Builder) -> Value {
    let predicate = Some(b.push(Expression::Literal(Literal::Bool(true))));
    let result = b.push(Expression::SubgroupBallotResult);
    b.statement(Statement::SubgroupBallot { result, predicate });
    let (top_bits, zero) = (b.math(Math::FirstLeadingBit, &[result]), b.u32(0));
    let lowest = b.part(top_bits, 0);
    (1..4).fold(lowest, |last, index| {
        let (word, top_bit, base) = (
            b.part(result, index),
            b.part(top_bits, index),
            b.u32(32 * index),
        );
        let is_live = b.binary(word, Op::NotEqual, zero);
        let lane = b.binary(base, Op::InclusiveOr, top_bit);
        b.select(is_live, lane, last)
    })
}

/// Stands in for `subgroup_invocation_id` where naga forbids it. Exact unless the subgroup starts
/// out with gaps between its live lanes.
fn count_lower_lanes(b: &mut Builder) -> Value {
    let argument = b.u32(1);
    let ty = b.ty_handle(argument);
    let result = b.push(Expression::SubgroupOperationResult { ty });
    b.statement(Statement::SubgroupCollectiveOperation {
        op: SubgroupOperation::Add,
        collective_op: CollectiveOperation::ExclusiveScan,
        argument,
        result,
    });
    result
}

/// Reads a `u32` builtin from the argument or member that has it, or else from a new argument.
fn builtin(b: &mut Builder, builtin: BuiltIn, name: &str) -> Value {
    let binding = Some(Binding::BuiltIn(builtin));
    let mut arguments = (0..).zip(&b.function.arguments);
    let existing =
        arguments.find_map(
            |(index, argument)| match &b.module().types[argument.ty].inner {
                TypeInner::Struct { members, .. } => {
                    let member = members
                        .iter()
                        .position(|member| member.binding == binding)?;
                    Some((index, Some(member as u32)))
                }
                _ => (argument.binding == binding).then_some((index, None)),
            },
        );
    let (index, member) = existing.unwrap_or_else(|| {
        let (name, ty) = (
            Some(name.to_owned()),
            b.declare(Scalar::U32.to_inner_scalar()),
        );
        b.function
            .arguments
            .push(FunctionArgument { name, ty, binding });
        (b.function.arguments.len() as u32 - 1, None)
    });
    let argument = b.push(Expression::FunctionArgument(index));
    member.map_or(argument, |member| b.part(argument, member))
}

/// Three lanes fill no subgroup, and every subgroup size masks the last operand down to 1.
const OPERANDS: [u32; 3] = [1, 3, 257];

pub const CASE: Case = Case {
    wgsl: "
enable subgroups;

@group(0) @binding(0) var<uniform> operands: vec3u;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

fn shuffles(value: u32, operand: u32) -> vec4u {
    return vec4(
        subgroupShuffle(value, operand),
        subgroupShuffleUp(value, operand),
        subgroupShuffleDown(value, operand),
        subgroupShuffleXor(value, operand),
    );
}

@compute @workgroup_size(3)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
    for (var i = 0u; i < 3; i++) {
        output[3 * i + lane] = shuffles(10 + lane, operands[i]);
    }
}",
    input: || words(OPERANDS),
    expected: |_| {
        let shuffles = |operand: u32, lane: u32| {
            let masked = operand % 4;
            let sources = [
                masked,
                lane.wrapping_sub(masked),
                lane + masked,
                lane ^ masked,
            ];
            // Past the last lane, a plain shuffle reads that lane and the others give zero.
            sources
                .into_iter()
                .zip([12, 0, 0, 0])
                .map(move |(source, beyond)| match source < 3 {
                    true if masked == operand => Word::from(10 + source),
                    true => Word::from(10 + source).only_with_pass(),
                    false => Word::from(beyond).only_with_pass(),
                })
        };
        let lanes = |operand| (0..3).flat_map(move |lane| shuffles(operand, lane));
        OPERANDS.into_iter().flat_map(lanes).collect()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    if !i.name().starts_with("GroupNonUniformShuffle") {
        return false;
    }
    let operand = i.argument(2);
    let is_clamped = operand.calls(&[Glsl450::UMin]) && operand.argument(0).is(Spv::BitwiseAnd);
    // naga writes a broadcast as a shuffle with a constant operand.
    let is_masked = operand.is(Spv::BitwiseAnd) || operand.is_constant();
    // An `f16` may be unpacked first, by another pass.
    let is_guarded = i
        .users()
        .all(|user| user.is(Spv::Select) || user.is(Spv::Bitcast));
    !(is_clamped || is_masked && is_guarded)
})];
