//! Passes a matrix, or anything that holds one, by pointer to a copy instead of by value.

use naga::{AddressSpace, FastHashMap, Function, Handle, Type, TypeInner, VectorSize};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::PassMatrixByPointer,
    trigger: Kinds::VARIABLE,
    action: Action::Stage(run),
};

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    if rewriter.module.types.iter().any(|(_, ty)| has_two_rows(ty)) {
        rewriter.edit_all(&mut LoadBeforeIndexing)?;
    }
    let module = &*rewriter.module;
    let mut holds_matrix = Vec::with_capacity(module.types.len());
    for (_, ty) in module.types.iter() {
        holds_matrix.push(match &ty.inner {
            TypeInner::Matrix { .. } => true,
            TypeInner::Array { base, .. } => holds_matrix[base.index()],
            TypeInner::Struct { members, .. } => members.iter().any(|m| holds_matrix[m.ty.index()]),
            _ => false,
        });
    }
    let by_pointer = module.functions.iter().filter_map(|(handle, function)| {
        let types = function.arguments.iter().map(|argument| argument.ty);
        let matrices = types.enumerate().filter(|(_, ty)| holds_matrix[ty.index()]);
        Some((handle, matrices.collect::<Vec<_>>())).filter(|(_, all)| !all.is_empty())
    });
    let mut edit = ByPointer(by_pointer.collect());
    if edit.0.is_empty() {
        return Ok(());
    }
    rewriter.edit_all(&mut edit)
}

fn has_two_rows(ty: &Type) -> bool {
    matches!(ty.inner, TypeInner::Matrix { rows: VectorSize::Bi, .. })
}

/// To index a uniform matrix of two rows at run time, naga's SPIR-V writer adds a function that
/// takes it by value. It needs none if the matrix is loaded first.
struct LoadBeforeIndexing;

impl Edit for LoadBeforeIndexing {
    fn trigger(&self) -> Kinds {
        Kinds::ACCESS
    }

    fn expression(&mut self, b: &mut Builder, _: Value, expression: &Expression) -> Option<Value> {
        match *expression {
            Expression::Access { base, index } => {
                let TypeInner::Pointer { base: ty, space: AddressSpace::Uniform } = *b.ty(base) else {
                    return None;
                };
                has_two_rows(&b.module().types[ty]).then(|| {
                    b.count();
                    let base = b.load(base);
                    b.push(Expression::Access { base, index })
                })
            }
            // What pointed into the matrix is now the value itself.
            Expression::Load { pointer } => b.ty(pointer).pointer_space().is_none().then_some(pointer),
            _ => None,
        }
    }
}

/// The position and type of each function's matrix parameters.
struct ByPointer(FastHashMap<Handle<Function>, Vec<(usize, Handle<Type>)>>);

impl ByPointer {
    fn own(&self, b: &Builder) -> &[(usize, Handle<Type>)] {
        match b.id() {
            FunctionId::Function(handle) => self.0.get(&handle).map_or(&[], |all| all),
            FunctionId::EntryPoint(_) => &[],
        }
    }
}

impl Edit for ByPointer {
    fn trigger(&self) -> Kinds {
        Kinds::VARIABLE.or(Kinds::CALL)
    }

    fn begin(&mut self, b: &mut Builder) {
        for &(position, base) in self.own(b) {
            let space = AddressSpace::Function;
            b.function.arguments[position].ty = b.declare(TypeInner::Pointer { base, space });
            b.count();
        }
    }

    fn expression(&mut self, b: &mut Builder, _: Value, expression: &Expression) -> Option<Value> {
        let Expression::FunctionArgument(position) = *expression else {
            return None;
        };
        let own = self.own(b);
        own.binary_search_by_key(&(position as usize), |parameter| parameter.0)
            .ok()?;
        let pointer = b.push(expression.clone());
        Some(b.load(pointer))
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        let Statement::Call {
            function,
            arguments,
            ..
        } = statement
        else {
            return None;
        };
        for &(position, ty) in self.0.get(function)? {
            // Stored here and not initialised, since a call in a loop needs a fresh copy each time.
            let copy = b.local("matrix", ty);
            b.store(copy, arguments[position]);
            arguments[position] = copy;
        }
        b.statement(statement.clone());
        Some(())
    }
}

const INPUT: [f32; 4] = [1.0, 2.0, -3.0, 0.5];

pub const CASE: Case = Case {
    wgsl: "
struct Placement { turn: mat2x2f, shift: vec2f }

@group(0) @binding(0) var<storage> input: mat2x2f;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f, 3>;

fn turn(m: mat2x2f, point: vec2f) -> vec2f { return m * point; }

fn place(point: vec2f, placement: Placement) -> vec2f {
    return turn(placement.turn, point) + placement.shift;
}

@compute @workgroup_size(1)
fn main() {
    for (var i = 0u; i < 3u; i++) {
        output[i] = place(vec2(2.0, 4.0), Placement(input * f32(i + 1u), vec2(0.25)));
    }
}",
    input: || words(INPUT),
    expected: |_| {
        let [a, b, c, d] = INPUT;
        let turned = [2.0 * a + 4.0 * c, 2.0 * b + 4.0 * d];
        words(
            [1.0, 2.0, 3.0]
                .into_iter()
                .flat_map(|scale| turned.map(|x| x * scale + 0.25)),
        )
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    fn holds_matrix(ty: Instruction) -> bool {
        let is_composite = ty.is(Spv::TypeStruct) || ty.is(Spv::TypeArray);
        ty.is(Spv::TypeMatrix) || is_composite && ty.arguments().any(holds_matrix)
    }
    i.is(Spv::FunctionParameter) && holds_matrix(i.ty())
})];
