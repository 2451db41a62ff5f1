//! Keeps each workgroup variable in a flat array of `u32`, read and written a word at a time.
//!
//! Atomics and scalars that are not 32 bits wide get flat arrays of their own: writing half of a
//! word would race with an invocation that writes the other half.

use naga::proc::{TypeResolution, any_statement};
use naga::{
    AddressSpace, ArraySize, FastHashMap, GlobalVariable, Handle, Module, Span, Type, TypeInner,
};
use std::num::NonZeroU32;

use super::prelude::*;
use crate::passes::rewriter::retype::{Place, Storage, part_type, variables_in};

pub const PASS: Pass = Pass {
    toggle: Toggle::D3d12DecomposeWorkgroupAccess,
    trigger: Kinds::ALL,
    action: Action::Stage(run),
};

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let module = &*rewriter.module;
    let mut variables = variables_in(module, AddressSpace::WorkGroup, |ty| !is_flat(module, ty));
    if variables.is_empty() {
        return Ok(());
    }
    // A cooperative matrix is loaded and stored through a typed pointer.
    for function in FunctionId::all(module).map(|id| id.get(module)) {
        let mut keep = |pointer| {
            function
                .originating_global(pointer)
                .map(|variable| variables.remove(&variable));
        };
        for (_, expression) in function.expressions.iter() {
            if let Expression::CooperativeLoad { data, .. } = expression {
                keep(data.pointer);
            }
        }
        any_statement(&function.body, &mut |statement| {
            if let Statement::CooperativeStore { data, .. } = statement {
                keep(data.pointer);
            }
            false
        });
    }
    rewriter.retype(variables, Flat::default())
}

/// The element type of one of a variable's arrays.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    Plain(Scalar),
    Atomic(Scalar),
}

impl Cell {
    /// Where the scalars of a type without members or elements are kept.
    fn of(inner: &TypeInner) -> Option<Self> {
        Some(match (inner, inner.scalar()) {
            (&TypeInner::Atomic(scalar), _) => Self::Atomic(scalar),
            (_, Some(Scalar::BOOL | Scalar { width: 4, .. })) => Self::Plain(Scalar::U32),
            (_, scalar) => Self::Plain(scalar?),
        })
    }

    fn scalar(self) -> Scalar {
        let (Self::Plain(scalar) | Self::Atomic(scalar)) = self;
        scalar
    }

    fn inner(self) -> TypeInner {
        match self {
            Self::Plain(scalar) => scalar.to_inner_scalar(),
            Self::Atomic(scalar) => scalar.to_inner_atomic(),
        }
    }
}

/// Whether `ty` has the form that this pass gives a variable, or is a lone atomic.
fn is_flat(module: &Module, ty: Handle<Type>) -> bool {
    let is_cell = |ty: Handle<Type>| {
        let inner = &module.types[ty].inner;
        Cell::of(inner).is_some_and(|cell| cell.inner() == *inner)
    };
    match module.types[ty].inner {
        TypeInner::Array { base, size, .. } => match (&module.types[base].inner, size) {
            (&TypeInner::Array { base, .. }, ArraySize::Pending(_)) => is_cell(base),
            _ => is_cell(base),
        },
        ref inner => matches!(inner, TypeInner::Atomic(_)),
    }
}

/// How many cells of each kind a type takes.
type Census = Vec<(Cell, u32)>;

fn count(census: &Census, cell: Cell) -> u32 {
    census
        .iter()
        .find(|(other, _)| *other == cell)
        .map_or(0, |&(_, count)| count)
}

#[derive(Default)]
struct Flat {
    censuses: FastHashMap<Handle<Type>, Census>,
    /// For each struct, what the members before each one take.
    member_starts: FastHashMap<Handle<Type>, Vec<Census>>,
    arrays: FastHashMap<(Handle<GlobalVariable>, Cell), Handle<GlobalVariable>>,
}

impl Flat {
    /// Counts cannot overflow, since validation bounds a type's size in bytes. An array sized by an
    /// override counts as one element.
    fn survey(&mut self, module: &Module, ty: Handle<Type>) -> Census {
        if let Some(census) = self.censuses.get(&ty) {
            return census.clone();
        }
        let mut census = Census::new();
        match &module.types[ty].inner {
            inner @ &TypeInner::Array { base, .. } => {
                census = self.survey(module, base);
                census
                    .iter_mut()
                    .for_each(|(_, count)| *count *= inner.components().unwrap_or(1));
            }
            TypeInner::Struct { members, .. } => {
                let mut starts = Vec::new();
                for member in members {
                    starts.push(census.clone());
                    for (cell, more) in self.survey(module, member.ty) {
                        match census.iter_mut().find(|(other, _)| *other == cell) {
                            Some((_, count)) => *count += more,
                            None => census.push((cell, more)),
                        }
                    }
                }
                self.member_starts.insert(ty, starts);
            }
            inner => census.extend(Cell::of(inner).map(|cell| (cell, scalars(inner)))),
        }
        self.censuses.insert(ty, census.clone());
        census
    }

    fn cells_in(&self, module: &Module, ty: &TypeResolution, cell: Cell) -> u32 {
        match ty.handle().and_then(|ty| self.censuses.get(&ty)) {
            Some(census) => count(census, cell),
            None => scalars(ty.inner_with(&module.types)),
        }
    }

    /// A pointer to the cell that holds a scalar or an atomic.
    fn address(&self, b: &mut Builder, place: &Place, cell: Cell) -> Value {
        let mut array = b.push(Expression::GlobalVariable(
            self.arrays[&(place.variable, cell)],
        ));
        let (mut fixed, mut computed) = (0, None);
        for (ty, index) in &place.path {
            let inner = ty.inner_with(&b.module().types);
            let stride = self.cells_in(b.module(), &part_type(inner, *index), cell);
            let starts = ty.handle().and_then(|ty| self.member_starts.get(&ty));
            match (inner.components(), *index, starts) {
                (None, ..) if stride == 1 => return b.index(array, *index),
                (None, ..) => array = b.index(array, *index),
                (_, Index::Fixed(member), Some(starts)) => {
                    fixed += count(&starts[member as usize], cell)
                }
                (_, Index::Fixed(index), None) => fixed += index * stride,
                (Some(len), Index::Computed(index), _) => {
                    // Left unbounded, an index could reach a neighbouring member.
                    let (index, last) = (b.convert(index, Scalar::U32), b.u32(len - 1));
                    let mut offset = b.math(Math::Min, &[index, last]);
                    if stride != 1 {
                        let stride = b.u32(stride);
                        offset = b.binary(offset, Op::Multiply, stride);
                    }
                    computed = Some(computed.map_or(offset, |sum| b.binary(sum, Op::Add, offset)));
                }
            }
        }
        let index = match (computed, fixed) {
            (None, _) => Index::Fixed(fixed),
            (Some(computed), 0) => Index::Computed(computed),
            (Some(computed), _) => {
                let fixed = b.u32(fixed);
                Index::Computed(b.binary(computed, Op::Add, fixed))
            }
        };
        b.index(array, index)
    }
}

/// The number of scalars in a scalar, an atomic, a vector or a matrix.
fn scalars(inner: &TypeInner) -> u32 {
    match *inner {
        TypeInner::Matrix { columns, rows, .. } => u32::from(columns) * u32::from(rows),
        _ => inner.components().unwrap_or(1),
    }
}

const WORD: Cell = Cell::Plain(Scalar::U32);

impl Storage for Flat {
    fn retype(
        &mut self,
        rewriter: &mut Rewriter,
        variable: Handle<GlobalVariable>,
    ) -> Result<(), PassError> {
        let module = &mut *rewriter.module;
        let original = module.global_variables[variable].clone();
        for (position, (cell, count)) in self.survey(module, original.ty).into_iter().enumerate() {
            let outer_size = match module.types[original.ty].inner {
                TypeInner::Array {
                    size: size @ ArraySize::Pending(_),
                    ..
                } => Some(size),
                _ => None,
            };
            let mut declare = |inner| {
                module
                    .types
                    .insert(Type { name: None, inner }, Span::UNDEFINED)
            };
            let (mut ty, mut stride) = (declare(cell.inner()), u32::from(cell.scalar().width));
            if let Some(len) = NonZeroU32::new(count).filter(|_| count > 1 || outer_size.is_none())
            {
                ty = declare(TypeInner::Array {
                    base: ty,
                    size: ArraySize::Constant(len),
                    stride,
                });
                stride = stride.saturating_mul(count);
            }
            // An override cannot be multiplied without adding another, so it keeps a dimension.
            if let Some(size) = outer_size {
                ty = declare(TypeInner::Array {
                    base: ty,
                    size,
                    stride,
                });
            }
            let array = match position {
                0 => variable,
                _ => module
                    .global_variables
                    .append(original.clone(), Span::UNDEFINED),
            };
            module.global_variables[array].ty = ty;
            self.arrays.insert((variable, cell), array);
        }
        Ok(())
    }

    fn pointer(&self, b: &mut Builder, place: &Place) -> Option<Value> {
        let inner = place.inner(b.module());
        let cell = Cell::of(inner).filter(|cell| cell.inner() == *inner)?;
        Some(self.address(b, place, cell))
    }

    fn load(&self, b: &mut Builder, place: &Place) -> Option<Value> {
        let &TypeInner::Scalar(scalar) = place.inner(b.module()) else {
            return None;
        };
        let pointer = self.address(b, place, WORD);
        let word = place.read(b, pointer);
        Some(match scalar {
            Scalar::BOOL => b.convert(word, scalar),
            _ => b.bitcast(word, Shape { size: None, scalar }),
        })
    }

    fn store(&self, b: &mut Builder, place: &Place, value: Value) -> Option<()> {
        let shape = b.shape(value).filter(|shape| shape.size.is_none())?;
        let pointer = self.address(b, place, WORD);
        let word = match shape.scalar {
            Scalar::BOOL => b.convert(value, Scalar::U32),
            _ => b.bitcast(value, shape.with(Scalar::U32)),
        };
        b.store(pointer, word);
        Some(())
    }
}

const INPUT: [f32; 4] = [1.5, -2.0, 3.25, 1e10];

pub const CASE: Case = Case {
    wgsl: "
struct Tile { count: atomic<u32>, last: i32, points: array<vec2f, 4> }

@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;

var<workgroup> tile: Tile;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    tile.points[i] = vec2(input[i], 2 * input[i]);
    atomicAdd(&tile.count, 1);
    if i == 3 { tile.last = -7; }
    workgroupBarrier();
    output[i] = vec4(tile.points[3 - i], f32(atomicLoad(&tile.count)), f32(tile.last));
}",
    input: || words(INPUT),
    expected: |_| {
        words(
            INPUT
                .into_iter()
                .rev()
                .flat_map(|x| [x, 2.0 * x, 4.0, -7.0]),
        )
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Hlsl(|line| line.starts_with("groupshared ") && !line.starts_with("groupshared uint ")),
    Hazard::Spirv(|i| {
        let is_typed = |ty: Instruction| ty.is(Spv::TypeStruct) || ty.is(Spv::TypeVector);
        i.is(Spv::Variable) && i.points_into(StorageClass::Workgroup) && i.ty().holds(is_typed)
    }),
];
