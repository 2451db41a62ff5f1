//! Stores global variables in another form, unseen by the code that uses them.
//!
//! Each pointer into such a variable becomes a [`Place`], which describes it in terms of the old
//! type. Code is built only where the pointer is used, by the pass's [`Storage`].

use naga::proc::TypeResolution;
use naga::{
    AddressSpace, Expression, FastHashMap, GlobalVariable, Handle, Module, Statement, Type,
    TypeInner,
};

use super::operands::{expression_operands, statement_operands};
use super::{Builder, Edit, Index, Kinds, Rewriter, Value};
use crate::passes::PassError;

/// Arrays of more bytes than this are copied in a loop.
const UNROLLED_BYTES: u32 = 256;

/// How deeply the type of a variable that is retyped may nest arrays and structs.
pub const TYPE_DEPTH_LIMIT: usize = 128;

/// A part of a variable.
#[derive(Clone)]
pub struct Place {
    pub variable: Handle<GlobalVariable>,
    /// Each step from the variable, with the type that it steps into.
    pub path: Vec<(TypeResolution, Index)>,
    /// The type that the shader sees here.
    pub ty: TypeResolution,
    /// Whether reads must be `workgroupUniformLoad`s.
    uniform: bool,
}

impl Place {
    pub fn inner<'m>(&'m self, module: &'m Module) -> &'m TypeInner {
        self.ty.inner_with(&module.types)
    }

    fn step(&self, module: &Module, index: Index) -> Self {
        let mut part = self.clone();
        part.ty = part_type(self.inner(module), index);
        part.path.push((self.ty.clone(), index));
        part
    }

    /// Loads from `pointer` in the way that the shader loads from this place.
    pub fn read(&self, b: &mut Builder, pointer: Value) -> Value {
        if !self.uniform {
            return b.load(pointer);
        }
        let ty = match b.pointee(pointer) {
            TypeResolution::Handle(ty) => match b.module().types[ty].inner {
                TypeInner::Atomic(scalar) => b.declare(scalar.to_inner_scalar()),
                _ => ty,
            },
            TypeResolution::Value(inner) => b.declare(inner),
        };
        let result = b.push(Expression::WorkGroupUniformLoadResult { ty });
        b.statement(Statement::WorkGroupUniformLoad { pointer, result });
        result
    }
}

/// The type that `index` selects from a composite.
pub fn part_type(composite: &TypeInner, index: Index) -> TypeResolution {
    let part = match (composite, index) {
        (&TypeInner::Array { base, .. } | &TypeInner::BindingArray { base, .. }, _) => {
            Some(TypeResolution::Handle(base))
        }
        (_, Index::Fixed(index)) => composite.component_type(index as usize),
        (_, Index::Computed(_)) => composite.component_type(0),
    };
    part.expect("validation lets only composites be indexed")
}

/// The new form of some variables.
pub trait Storage {
    /// Changes the declaration of `variable`.
    fn retype(
        &mut self,
        rewriter: &mut Rewriter,
        variable: Handle<GlobalVariable>,
    ) -> Result<(), PassError>;

    /// A pointer to `place`, if it is stored with the type that the shader sees. An atomic must be.
    fn pointer(&self, b: &mut Builder, place: &Place) -> Option<Value>;

    /// Reads a place that has no pointer. `None` has it read part by part.
    fn load(&self, b: &mut Builder, place: &Place) -> Option<Value>;

    /// Writes a place that has no pointer. `None` has it written part by part.
    fn store(&self, _: &mut Builder, _: &Place, _value: Value) -> Option<()> {
        None
    }
}

/// For each type, whether it is, or holds, one that satisfies `wanted`.
pub fn types_holding(module: &Module, wanted: impl Fn(&TypeInner) -> bool) -> Vec<bool> {
    let mut holds = Vec::with_capacity(module.types.len());
    for (_, ty) in module.types.iter() {
        holds.push(wanted(&ty.inner) || nested_types(&ty.inner).any(|part| holds[part.index()]));
    }
    holds
}

fn nested_types(inner: &TypeInner) -> impl Iterator<Item = Handle<Type>> {
    let (base, members) = match inner {
        TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
            (Some(*base), &[][..])
        }
        TypeInner::Struct { members, .. } => (None, &members[..]),
        _ => (None, &[][..]),
    };
    base.into_iter()
        .chain(members.iter().map(|member| member.ty))
}

/// The variables in `space` whose type is `wanted`, with that type. A mesh shader's output is left
/// out, since its type is an interface.
pub fn variables_in(
    module: &Module,
    space: AddressSpace,
    wanted: impl Fn(Handle<Type>) -> bool,
) -> FastHashMap<Handle<GlobalVariable>, Handle<Type>> {
    let meshes = module
        .entry_points
        .iter()
        .filter_map(|entry| entry.mesh_info.as_ref());
    let outputs: Vec<_> = meshes.map(|mesh| mesh.output_variable).collect();
    let variables = module.global_variables.iter();
    variables
        .filter(|(handle, variable)| variable.space == space && !outputs.contains(handle))
        .map(|(handle, variable)| (handle, variable.ty))
        .filter(|&(_, ty)| wanted(ty))
        .collect()
}

impl Rewriter<'_> {
    /// Gives `variables` the form that `storage` defines, and rewrites every use of them.
    pub fn retype(
        &mut self,
        variables: FastHashMap<Handle<GlobalVariable>, Handle<Type>>,
        mut storage: impl Storage,
    ) -> Result<(), PassError> {
        if variables.is_empty() {
            return Ok(());
        }
        let mut depths: Vec<usize> = Vec::with_capacity(self.module.types.len());
        for (_, ty) in self.module.types.iter() {
            depths.push(
                nested_types(&ty.inner)
                    .map(|part| depths[part.index()] + 1)
                    .max()
                    .unwrap_or(0),
            );
        }
        for variable in self.module.global_variables.range_from(0) {
            let Some(ty) = variables.get(&variable) else {
                continue;
            };
            if depths[ty.index()] > TYPE_DEPTH_LIMIT {
                return Err(PassError::TooDeep {
                    toggle: self.toggle,
                });
            }
            storage.retype(self, variable)?;
            self.count();
        }
        self.edit_all(&mut Retype {
            storage,
            variables,
            places: FastHashMap::default(),
        })
    }
}

struct Retype<S> {
    storage: S,
    /// With their old types.
    variables: FastHashMap<Handle<GlobalVariable>, Handle<Type>>,
    /// By the expression that stands in for the pointer.
    places: FastHashMap<Value, Place>,
}

impl<S: Storage> Retype<S> {
    /// The stand-in is the whole variable, so that a pointer which is only named keeps its
    /// binding in an automatic layout.
    fn stand_in(&mut self, b: &mut Builder, place: Place) -> Value {
        let value = b.push(Expression::GlobalVariable(place.variable));
        self.places.insert(value, place);
        value
    }

    fn load(&self, b: &mut Builder, place: &Place) -> Value {
        if let Some(pointer) = self.storage.pointer(b, place) {
            return place.read(b, pointer);
        }
        if let Some(value) = self.storage.load(b, place) {
            return value;
        }
        let ty = b.declare_resolved(place.ty.clone());
        let (len, looped) = extent(b, place);
        if looped {
            let copy = b.local("copy", ty);
            b.repeat(len, |b, index| {
                let value = self.load(b, &place.step(b.module(), Index::Computed(index)));
                let element = b.index(copy, Index::Computed(index));
                b.store(element, value);
            });
            return b.load(copy);
        }
        let part = |index| {
            b.reserve(1)
                .then(|| self.load(b, &place.step(b.module(), Index::Fixed(index))))
        };
        let parts = (0..len).map_while(part).collect();
        b.compose(ty, parts)
    }

    fn store(&self, b: &mut Builder, place: &Place, value: Value) {
        if let Some(pointer) = self.storage.pointer(b, place) {
            return b.store(pointer, value);
        }
        if self.storage.store(b, place, value).is_some() {
            return;
        }
        let store_part = |b: &mut Builder, index| {
            if b.reserve(1) {
                let part = b.index(value, index);
                self.store(b, &place.step(b.module(), index), part);
            }
        };
        match extent(b, place) {
            (len, true) => b.repeat(len, |b, index| store_part(b, Index::Computed(index))),
            (len, false) => (0..len).for_each(|index| store_part(b, Index::Fixed(index))),
        }
    }

    /// Turns a stand-in into a real pointer, for atomics and cooperative matrices.
    fn realize(&self, b: &mut Builder, operand: &mut Value) -> bool {
        let pointer = self
            .places
            .get(operand)
            .and_then(|place| self.storage.pointer(b, place));
        pointer.map(|pointer| *operand = pointer).is_some()
    }
}

/// How many parts a composite has, and whether to go through them in a loop.
fn extent(b: &Builder, place: &Place) -> (u32, bool) {
    let inner = place.inner(b.module());
    let is_long = matches!(inner, TypeInner::Array { .. })
        && inner.size(b.module().to_ctx()) > UNROLLED_BYTES;
    (inner.components().unwrap_or(0), is_long)
}

impl<S: Storage> Edit for Retype<S> {
    fn trigger(&self) -> Kinds {
        Kinds::VARIABLE
    }

    fn begin(&mut self, _: &mut Builder) {
        self.places = FastHashMap::default();
    }

    fn expression(&mut self, b: &mut Builder, _: Value, expression: &Expression) -> Option<Value> {
        if let Some((base, index)) = Index::of(expression) {
            let place = self.places.get(&base)?.step(b.module(), index);
            return Some(self.stand_in(b, place));
        }
        match *expression {
            Expression::GlobalVariable(variable) => {
                let ty = TypeResolution::Handle(*self.variables.get(&variable)?);
                Some(self.stand_in(
                    b,
                    Place {
                        variable,
                        path: Vec::new(),
                        ty,
                        uniform: false,
                    },
                ))
            }
            Expression::Load { pointer } => {
                let place = self.places.get(&pointer)?;
                b.count();
                Some(self.load(b, place))
            }
            Expression::CooperativeLoad { .. } => {
                let (mut expression, mut changed) = (expression.clone(), false);
                expression_operands(&mut expression, |operand| {
                    changed |= self.realize(b, operand)
                });
                changed.then(|| b.push(expression))
            }
            _ => None,
        }
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        match *statement {
            Statement::Store { pointer, value } => self.store(b, self.places.get(&pointer)?, value),
            Statement::WorkGroupUniformLoad { pointer, result } => {
                let place = Place {
                    uniform: true,
                    ..self.places.get(&pointer)?.clone()
                };
                let value = self.load(b, &place);
                b.replace(result, value);
            }
            _ => {
                let mut changed = false;
                statement_operands(statement, |operand| changed |= self.realize(b, operand));
                changed.then(|| b.statement(statement.clone()))?;
            }
        }
        b.count();
        Some(())
    }
}
