//! Splits the struct values of fragment shaders into their members: variables, parameters,
//! results, constructors, whole loads and stores, and the entry point's inputs.
//!
//! Structs in buffers and arrays stay, and are read and written a member at a time.

mod leaves;
mod split;

use naga::proc::any_statement;
use naga::{AddressSpace, Function, Module, ShaderStage, TypeInner};

use super::prelude::*;
use leaves::Leaves;
use split::Split;

pub const PASS: Pass = Pass {
    toggle: Toggle::FlattenStructValues,
    trigger: Kinds::ALL,
    action: Action::Stage(run),
};

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let module = &*rewriter.module;
    let in_fragment = reached_from_fragment(module);
    let leaves = Leaves::new(module, |_| true);
    let ids: Vec<_> = FunctionId::all(module).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = (ids.iter().zip(&in_fragment)).partition(|f| *f.1);
    let inside: Vec<_> = inside.into_iter().map(|(&id, _)| id).collect();
    if !inside.iter().any(|&id| has_struct_values(rewriter, &leaves, id)) {
        return Ok(());
    }

    // Where other stages share a function or a variable that changes, they change with it.
    let mut private = vec![false; module.global_variables.len()];
    for id in &inside {
        for global in private_structs(module, &leaves, id.get(module)) {
            private[global] = true;
        }
    }
    let shares = |function: &Function| {
        let changes = |callee: naga::Handle<Function>| {
            in_fragment[callee.index()] && leaves.in_signature(module, &module.functions[callee])
        };
        private_structs(module, &leaves, function).any(|global| private[global])
            || any_statement(&function.body, &mut |statement| {
                matches!(*statement, Statement::Call { function, .. } if changes(function))
            })
    };
    let everywhere = outside.iter().any(|(id, _)| shares(id.get(module)));
    let split = Split::new(rewriter, leaves, |global| everywhere || private[global.index()])?;
    split.functions(rewriter, if everywhere { ids } else { inside })
}

/// Splits the values of types like the result of `modf`, which WGSL has no way to name.
#[cfg(feature = "wgsl")]
pub fn split_predeclared(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let module = &*rewriter.module;
    let predeclared = &module.special_types.predeclared_types;
    let leaves = Leaves::new(module, |ty| predeclared.values().any(|&other| other == ty));
    let ids = FunctionId::all(module).filter(|&id| has_struct_values(rewriter, &leaves, id));
    let ids = ids.collect();
    Split::new(rewriter, leaves, |_| false)?.functions(rewriter, ids)
}

/// For each function and entry point, whether it runs in a fragment shader.
fn reached_from_fragment(module: &Module) -> Vec<bool> {
    let mut reached = vec![false; module.functions.len()];
    let stages = module.entry_points.iter().map(|entry| entry.stage);
    reached.extend(stages.map(|stage| stage == ShaderStage::Fragment));
    let ids: Vec<_> = FunctionId::all(module).collect();
    for (index, id) in ids.into_iter().enumerate().rev() {
        if reached[index] {
            any_statement(&id.get(module).body, &mut |statement| {
                if let Statement::Call { function, .. } = statement {
                    reached[function.index()] = true;
                }
                false
            });
        }
    }
    reached
}

/// The positions of the private struct variables that `function` names.
fn private_structs<'a>(
    module: &'a Module,
    leaves: &'a Leaves,
    function: &'a Function,
) -> impl Iterator<Item = usize> + 'a {
    function.expressions.iter().filter_map(|(_, expression)| {
        let &Expression::GlobalVariable(handle) = expression else {
            return None;
        };
        let global = &module.global_variables[handle];
        (global.space == AddressSpace::Private && leaves.splits(global.ty)).then(|| handle.index())
    })
}

fn has_struct_values(rewriter: &Rewriter, leaves: &Leaves, id: FunctionId) -> bool {
    let (module, function) = (&*rewriter.module, id.get(rewriter.module));
    // An entry point has no other way to return several values.
    let outputs = function.result.as_ref().map(|result| result.ty).filter(|&ty| {
        let several = matches!(&module.types[ty].inner, TypeInner::Struct { members, .. } if members.len() > 1);
        several && matches!(id, FunctionId::EntryPoint(_))
    });
    let is_value = |ty| leaves.splits(ty) && Some(ty) != outputs;
    function.arguments.iter().any(|parameter| leaves.behind(module, parameter.ty).is_some())
        || function.result.as_ref().is_some_and(|result| is_value(result.ty))
        || function.local_variables.iter().any(|(_, local)| leaves.splits(local.ty))
        || private_structs(module, leaves, function).next().is_some()
        || function.expressions.iter().any(|(value, expression)| match *expression {
            Expression::Compose { ty, .. } | Expression::ZeroValue(ty) => is_value(ty),
            Expression::Load { .. } => {
                let ty = rewriter.resolution(id, value).handle();
                ty.is_some_and(|ty| leaves.splits(ty))
            }
            _ => false,
        })
}

/// Each needs more than 16 bits.
const INPUT: [u32; 4] = [0x8012_3456, 0x0010_0001, 0x4b7f_ffff, 0x0abc_def1];

pub const CASE: Case = Case {
    wgsl: "
struct Paint { flags: u32, size: f32 }
struct Layer { id: u32, paint: Paint }
struct Varyings { @builtin(position) position: vec4f, @location(0) @interpolate(flat) tag: u32 }

@group(0) @binding(0) var<uniform> input: array<vec4u, 1>;
var<private> last: Paint;

fn unpack(raw: vec4u) -> Layer { return Layer(raw.x, Paint(raw.y, bitcast<f32>(raw.z))); }

fn mark(paint: ptr<function, Paint>, varyings: Varyings) {
    last = *paint;
    paint.flags += u32(varyings.position.x);
}

@vertex
fn vertex(@builtin(vertex_index) i: u32) -> Varyings {
    return Varyings(vec4(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0), input[0].w);
}

@fragment
fn fragment(varyings: Varyings) -> @location(0) vec4u {
    let layer = unpack(input[0]);
    var paint = layer.paint;
    mark(&paint, varyings);
    return vec4(layer.id ^ varyings.tag, paint.flags, bitcast<u32>(paint.size), last.flags);
}",
    input: || words(INPUT),
    expected: |_| {
        let [id, flags, size, tag] = INPUT;
        let columns = (0..Case::SIDE * Case::SIDE).map(|pixel| pixel % Case::SIDE);
        words(columns.flat_map(|x| [id ^ tag, flags + x, size, flags]))
    },
};

/// GLSL begins a struct variable or parameter with its type, and the case's types are capitalised.
#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Glsl(|line| {
    ["Paint ", "Layer ", "Varyings varyings"].iter().any(|ty| line.contains(ty))
        && line.contains(['=', '('])
})];
