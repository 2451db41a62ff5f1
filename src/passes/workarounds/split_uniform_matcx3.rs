//! Declares each three-row matrix in a uniform buffer as separate columns, at the same offsets.

use naga::{
    AddressSpace, FastHashMap, GlobalVariable, Handle, Module, Span, StructMember, Type, TypeInner,
    VectorSize,
};

use super::prelude::*;
use crate::passes::rewriter::retype::{Place, Storage, part_type, types_holding, variables_in};

pub const PASS: Pass = Pass {
    toggle: Toggle::SplitUniformMatcx3,
    trigger: Kinds::ALL,
    action: Action::Stage(run),
};

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let holds_matrix = types_holding(rewriter.module, |inner| three_rows(inner).is_some());
    let variables = variables_in(rewriter.module, AddressSpace::Uniform, |ty| holds_matrix[ty.index()]);
    rewriter.retype(
        variables,
        Columns {
            holds_matrix,
            ..Default::default()
        },
    )
}

/// The width and the component type of a matrix with three rows.
fn three_rows(inner: &TypeInner) -> Option<(u32, Scalar)> {
    match *inner {
        TypeInner::Matrix {
            columns,
            rows: VectorSize::Tri,
            scalar,
        } => Some((columns.into(), scalar)),
        _ => None,
    }
}

/// A matrix's columns become members of its struct, or else of a struct of their own.
#[derive(Default)]
struct Columns {
    holds_matrix: Vec<bool>,
    /// Each type's counterpart. The original may be in use elsewhere.
    types: FastHashMap<Handle<Type>, Handle<Type>>,
    /// For each struct, the new position of each member.
    positions: FastHashMap<Handle<Type>, Vec<u32>>,
}

impl Columns {
    fn split(&mut self, module: &mut Module, ty: Handle<Type>) -> Handle<Type> {
        if !self.holds_matrix[ty.index()] {
            return ty;
        }
        if let Some(&split) = self.types.get(&ty) {
            return split;
        }
        let Type {
            mut name,
            mut inner,
        } = module.types[ty].clone();
        match &mut inner {
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
                *base = self.split(module, *base)
            }
            TypeInner::Struct { members, .. } => {
                let mut positions = Vec::new();
                for member in std::mem::take(members) {
                    positions.push(members.len() as u32);
                    self.add_member(module, members, member);
                }
                self.positions.insert(ty, positions);
            }
            _ => {
                let (mut members, span) = (Vec::new(), inner.size(module.to_ctx()));
                let matrix = StructMember {
                    name: None,
                    ty,
                    binding: None,
                    offset: 0,
                };
                self.add_member(module, &mut members, matrix);
                (name, inner) = (
                    Some("Matrix".to_owned()),
                    TypeInner::Struct { members, span },
                );
            }
        }
        let name = name.map(|name| name + "_columns");
        let split = module.types.insert(Type { name, inner }, Span::UNDEFINED);
        self.types.insert(ty, split);
        split
    }

    fn add_member(
        &mut self,
        module: &mut Module,
        members: &mut Vec<StructMember>,
        member: StructMember,
    ) {
        let Some((columns, scalar)) = three_rows(&module.types[member.ty].inner) else {
            let ty = self.split(module, member.ty);
            return members.push(StructMember {
                ty,
                binding: None,
                ..member
            });
        };
        let name = member.name.as_deref().unwrap_or("matrix");
        let mut add = |suffix: &str, inner, components: u32| {
            members.push(StructMember {
                name: Some(format!("{name}_{suffix}")),
                ty: module
                    .types
                    .insert(Type { name: None, inner }, Span::UNDEFINED),
                binding: None,
                offset: member.offset + components * u32::from(scalar.width),
            })
        };
        for (column, suffix) in (0..columns).zip(["x", "y", "z", "w"]) {
            add(suffix, scalar.to_inner_vector(VectorSize::Tri), 4 * column);
        }
        // GLSL has no offsets here, and would pack a scalar that follows into the last column.
        add("padding", scalar.to_inner_scalar(), 4 * columns - 1);
    }

    /// A pointer to where `depth` steps of the path lead. For a matrix that is the struct which has its columns, given
    /// with the position of the first.
    fn follow(&self, b: &mut Builder, place: &Place, depth: usize) -> (Value, u32) {
        let mut pointer = b.push(Expression::GlobalVariable(place.variable));
        for (ty, index) in &place.path[..depth] {
            let positions = ty
                .handle()
                .and_then(|ty| Some((ty, self.positions.get(&ty)?)));
            let (Some((ty, positions)), &Index::Fixed(member)) = (positions, index) else {
                pointer = b.index(pointer, *index);
                continue;
            };
            let (types, position) = (&b.module().types, positions[member as usize]);
            if three_rows(part_type(&types[ty].inner, *index).inner_with(types)).is_some() {
                return (pointer, position);
            }
            pointer = b.part(pointer, position);
        }
        (pointer, 0)
    }
}

/// How many steps of the path lead to a matrix that is split, and that matrix's width.
fn matrix_on_path(module: &Module, place: &Place) -> Option<(usize, u32)> {
    let types = place.path.iter().map(|(ty, _)| ty).chain([&place.ty]);
    types
        .enumerate()
        .find_map(|(depth, ty)| Some((depth, three_rows(ty.inner_with(&module.types))?.0)))
}

impl Storage for Columns {
    fn retype(
        &mut self,
        rewriter: &mut Rewriter,
        variable: Handle<GlobalVariable>,
    ) -> Result<(), PassError> {
        let ty = rewriter.module.global_variables[variable].ty;
        rewriter.module.global_variables[variable].ty = self.split(rewriter.module, ty);
        Ok(())
    }

    fn pointer(&self, b: &mut Builder, place: &Place) -> Option<Value> {
        let Some((depth, _)) = matrix_on_path(b.module(), place) else {
            let is_split = place
                .ty
                .handle()
                .is_some_and(|ty| self.holds_matrix[ty.index()]);
            return (!is_split).then(|| self.follow(b, place, place.path.len()).0);
        };
        let [(_, Index::Fixed(column)), lane @ ..] = &place.path[depth..] else {
            return None;
        };
        let (parent, first) = self.follow(b, place, depth);
        let column = b.part(parent, first + column);
        Some(
            lane.iter()
                .fold(column, |column, &(_, lane)| b.index(column, lane)),
        )
    }

    /// Members cannot be chosen at run time, so this puts the matrix together and indexes that.
    fn load(&self, b: &mut Builder, place: &Place) -> Option<Value> {
        let (depth, columns) = matrix_on_path(b.module(), place)?;
        let (parent, first) = self.follow(b, place, depth);
        let column = |index| {
            let pointer = b.part(parent, first + index);
            b.load(pointer)
        };
        let columns = (0..columns).map(column).collect();
        let ty = place.path.get(depth).map_or(&place.ty, |(ty, _)| ty);
        let ty = b.declare_resolved(ty.clone());
        let matrix = b.compose(ty, columns);
        Some(
            place.path[depth..]
                .iter()
                .fold(matrix, |value, &(_, index)| b.index(value, index)),
        )
    }
}

pub const CASE: Case = Case {
    wgsl: "
struct Input { normal: mat3x3f, scale: f32, bones: array<mat2x3f, 2> }

@group(0) @binding(0) var<uniform> input: Input;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
    let bones = input.bones;
    output[2 * i] = vec4(input.normal[i + 1], input.scale);
    output[2 * i + 1] = vec4(bones[i][1], input.normal[1].z);
}",
    input: || words((0..32u8).map(f32::from)),
    expected: |_| {
        // Each input word holds its own position.
        let lane = |i: u8| {
            let (column, bone) = (4 * (i + 1), 16 + 8 * i + 4);
            [
                column,
                column + 1,
                column + 2,
                12,
                bone,
                bone + 1,
                bone + 2,
                6,
            ]
        };
        words((0..2).flat_map(lane).map(f32::from))
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Spirv(|i| {
        let has_three_rows = |ty: Instruction| {
            ty.is(Spv::TypeMatrix) && ty.argument(0).raw.operands[1].unwrap_literal_bit32() == 3
        };
        i.is(Spv::Variable) && i.points_into(StorageClass::Uniform) && i.ty().holds(has_three_rows)
    }),
    Hazard::Glsl(|line| line.contains("_group_0_binding_0") && line.contains("{ Input _")),
];
