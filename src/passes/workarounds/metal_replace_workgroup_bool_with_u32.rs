//! Keeps each `bool` in workgroup memory as a `u32`.

use naga::proc::Layouter;
use naga::proc::{Alignment, TypeLayout};
use naga::{AddressSpace, FastHashMap, GlobalVariable, Handle, Module, Span, Type, TypeInner};

use super::prelude::*;
use crate::passes::rewriter::retype::{Place, Storage, types_holding, variables_in};

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalReplaceWorkgroupBoolWithU32,
    trigger: Kinds::ALL,
    action: Action::Stage(run),
};

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let holds_bool = types_holding(rewriter.module, is_bool);
    let variables = variables_in(rewriter.module, AddressSpace::WorkGroup);
    let variables = variables.filter(|(_, ty)| holds_bool[ty.index()]).collect();
    rewriter.retype(
        variables,
        Widened {
            holds_bool,
            ..Default::default()
        },
    )
}

fn is_bool(inner: &TypeInner) -> bool {
    inner.scalar() == Some(Scalar::BOOL)
}

#[derive(Default)]
struct Widened {
    holds_bool: Vec<bool>,
    /// Each type's counterpart. The original may be in use elsewhere.
    types: FastHashMap<Handle<Type>, Handle<Type>>,
    layouter: Layouter,
}

impl Widened {
    /// The counterpart of `ty` and its layout, or `None` if that is too large for a type.
    fn widen(
        &mut self,
        module: &mut Module,
        ty: Handle<Type>,
    ) -> Option<(Handle<Type>, TypeLayout)> {
        let wide = match self.types.get(&ty) {
            Some(&wide) => wide,
            None if self.holds_bool[ty.index()] => self.declare(module, ty)?,
            None => ty,
        };
        self.types.insert(ty, wide);
        self.layouter.update(module.to_ctx()).ok()?;
        Some((wide, self.layouter[wide]))
    }

    fn declare(&mut self, module: &mut Module, ty: Handle<Type>) -> Option<Handle<Type>> {
        let Type { name, mut inner } = module.types[ty].clone();
        match &mut inner {
            TypeInner::Array { base, stride, .. } => {
                let (wide, layout) = self.widen(module, *base)?;
                (*base, *stride) = (wide, layout.to_stride());
            }
            TypeInner::Struct { members, span } => {
                let (mut end, mut alignment) = (0, Alignment::ONE);
                for member in members {
                    let (wide, layout) = self.widen(module, member.ty)?;
                    (member.ty, member.offset, member.binding) =
                        (wide, layout.alignment.round_up(end), None);
                    end = member
                        .offset
                        .checked_add(layout.size)
                        .filter(|&end| end <= naga::valid::MAX_TYPE_SIZE)?;
                    alignment = alignment.max(layout.alignment);
                }
                *span = alignment.round_up(end);
            }
            _ => inner = Shape::of(&inner)?.with(Scalar::U32).inner(),
        }
        let name = name.map(|name| name + "_widened");
        Some(module.types.insert(Type { name, inner }, Span::UNDEFINED))
    }
}

/// Members and elements keep their positions.
fn address(b: &mut Builder, place: &Place) -> Value {
    let variable = b.push(Expression::GlobalVariable(place.variable));
    place
        .path
        .iter()
        .fold(variable, |pointer, &(_, index)| b.index(pointer, index))
}

impl Storage for Widened {
    fn retype(
        &mut self,
        rewriter: &mut Rewriter,
        variable: Handle<GlobalVariable>,
    ) -> Result<(), PassError> {
        let ty = rewriter.module.global_variables[variable].ty;
        let (wide, _) = self
            .widen(rewriter.module, ty)
            .ok_or_else(|| rewriter.too_large())?;
        rewriter.module.global_variables[variable].ty = wide;
        Ok(())
    }

    fn pointer(&self, b: &mut Builder, place: &Place) -> Option<Value> {
        let is_widened = match place.ty.handle() {
            Some(ty) => self.holds_bool[ty.index()],
            None => is_bool(place.inner(b.module())),
        };
        (!is_widened).then(|| address(b, place))
    }

    fn load(&self, b: &mut Builder, place: &Place) -> Option<Value> {
        let shape = Shape::of(place.inner(b.module()))?;
        let pointer = address(b, place);
        let (word, zero) = (place.read(b, pointer), b.number(shape.with(Scalar::U32), 0));
        Some(b.binary(word, Op::NotEqual, zero))
    }

    fn store(&self, b: &mut Builder, place: &Place, value: Value) -> Option<()> {
        b.shape(value)?;
        let (pointer, word) = (address(b, place), b.convert(value, Scalar::U32));
        b.store(pointer, word);
        Some(())
    }
}

const INPUT: [u32; 4] = [1, 6, 4, 7];

pub const CASE: Case = Case {
    wgsl: "
struct Vote { yes: bool, weight: u32, parity: vec2<bool> }

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

var<workgroup> votes: array<Vote, 4>;
var<workgroup> done: bool;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let n = input[i];
    votes[i] = Vote(n > 4, n, vec2((n & 1) != 0, (n & 2) != 0));
    if i == 0 { done = true; }
    if workgroupUniformLoad(&done) {
        let vote = votes[3 - i];
        output[i] = vec4(u32(vote.yes), vote.weight, vec2u(vote.parity));
    }
}",
    input: || words(INPUT),
    expected: |_| {
        words(
            INPUT
                .into_iter()
                .rev()
                .flat_map(|n| [(n > 4).into(), n, n & 1, n >> 1 & 1]),
        )
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Msl(|line| line.contains("threadgroup bool")),
    Hazard::Spirv(|i| {
        i.is(Spv::Variable)
            && i.points_into(StorageClass::Workgroup)
            && i.ty().holds(|ty| ty.is(Spv::TypeBool))
    }),
];
