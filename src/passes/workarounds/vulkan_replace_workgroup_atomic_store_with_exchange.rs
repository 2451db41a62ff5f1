//! Stores to an atomic in workgroup memory with an exchange, whose result is dropped.

use naga::{AddressSpace, AtomicFunction};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::VulkanReplaceWorkgroupAtomicStoreWithExchange,
    trigger: Kinds::STORE,
    action: Action::Statement(rewrite),
};

fn rewrite(b: &mut Builder, statement: &mut Statement) -> Option<()> {
    let Statement::Store { pointer, value } = *statement else {
        return None;
    };
    let target = b.ty(pointer);
    let is_atomic = target.pointer_space() == Some(AddressSpace::WorkGroup)
        && target.is_atomic_pointer(&b.module().types);
    // A 64-bit exchange is a capability of its own.
    if !is_atomic || b.ty(value).scalar_width() != Some(4) {
        return None;
    }
    let ty = b.ty_handle(value);
    let result = Some(b.push(Expression::AtomicResult {
        ty,
        comparison: false,
    }));
    let fun = AtomicFunction::Exchange { compare: None };
    b.statement(Statement::Atomic {
        pointer,
        fun,
        value,
        result,
    });
    Some(())
}

const INPUT: [i32; 4] = [5, -6, 7, 8];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<i32>;
@group(0) @binding(1) var<storage, read_write> output: array<i32>;

var<workgroup> slots: array<atomic<i32>, 4>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    atomicAdd(&slots[i], 100);
    atomicStore(&slots[i], input[i]);
    workgroupBarrier();
    output[i] = atomicLoad(&slots[3 - i]);
}",
    input: || words(INPUT),
    expected: |_| words(INPUT.into_iter().rev()),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    i.is(Spv::AtomicStore)
        && i.argument(0).points_into(StorageClass::Workgroup)
        && i.argument(3).width() == 32
})];
