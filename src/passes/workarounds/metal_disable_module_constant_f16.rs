//! Keeps constant arrays and structs that hold `f16` out of module scope. naga writes a constant
//! that has no name wherever it is used.

use naga::TypeInner;

use super::prelude::*;
use crate::passes::rewriter::retype::types_holding;

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalDisableModuleConstantF16,
    trigger: Kinds::ALL,
    action: Action::Stage(run),
};

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let module = &*rewriter.module;
    let holds_f16 = types_holding(module, |inner| inner.scalar() == Some(Scalar::F16));
    // For each constant to be inlined, the most values that it can hold.
    let sizes: Vec<_> = module
        .constants
        .iter()
        .map(|(_, constant)| {
            let inner = &module.types[constant.ty].inner;
            let is_composite = matches!(inner, TypeInner::Array { .. } | TypeInner::Struct { .. });
            let is_hoisted =
                is_composite && holds_f16[constant.ty.index()] && constant.name.is_some();
            is_hoisted.then(|| inner.size(module.to_ctx()) as usize / 2)
        })
        .collect();
    if sizes.iter().all(Option::is_none) {
        return Ok(());
    }

    let expressions = FunctionId::all(module).flat_map(|id| id.get(module).expressions.iter());
    let copies = expressions.filter_map(|(_, expression)| match expression {
        Expression::Constant(constant) => sizes[constant.index()],
        _ => None,
    });
    rewriter.grow(copies.fold(0, usize::saturating_add))?;
    for constant in rewriter.module.constants.range_from(0) {
        if sizes[constant.index()].is_some() {
            rewriter.module.constants[constant].name = None;
            rewriter.count();
        }
    }
    Ok(())
}

pub const CASE: Case = Case {
    wgsl: "
enable f16;

const TABLE = array<f16, 4>(0.5, -1.0, 2.0, 96.0);

@group(0) @binding(0) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = f32(TABLE[i]);
}",
    input: Vec::new,
    expected: |_| words([0.5f32, -1.0, 2.0, 96.0]),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Msl(|line| {
    line.starts_with("constant ") && line.contains("0h")
})];
