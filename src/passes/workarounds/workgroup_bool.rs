//! Workgroup variables that keep each of their `bool`s as a `u32`.

use naga::proc::{Alignment, Layouter, TypeLayout};
use naga::{AddressSpace, FastHashMap, GlobalVariable, Handle, Module, Span, Type, TypeInner};

use super::prelude::*;
use crate::passes::rewriter::retype::{Place, Storage, types_holding, variables_in};

/// Widens the variables that hold a type which `is_faulty`.
pub fn widen(
    rewriter: &mut Rewriter,
    is_faulty: fn(&Module, &TypeInner) -> bool,
) -> Result<(), PassError> {
    let module = &*rewriter.module;
    let holds_fault = types_holding(module, |inner| is_faulty(module, inner));
    let variables = variables_in(module, AddressSpace::WorkGroup, |ty| {
        holds_fault[ty.index()]
    });
    if variables.is_empty() {
        return Ok(());
    }
    let storage = Widened {
        holds_bool: types_holding(module, is_bool),
        ..Default::default()
    };
    rewriter.retype(variables, storage)
}

pub fn is_bool(inner: &TypeInner) -> bool {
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
