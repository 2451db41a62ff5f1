//! Stores to a lane of a `bool` vector without indexing it at run time.

use super::lane_store::{is_private, run_time_lane, select_and_store};
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalPolyfillBoolVecDynamicStore,
    trigger: Kinds::STORE,
    action: Action::Statement(rewrite),
};

fn rewrite(b: &mut Builder, statement: &mut Statement) -> Option<()> {
    let Statement::Store { pointer, value } = *statement else {
        return None;
    };
    let (vector, shape, lane) =
        run_time_lane(b, pointer).filter(|(_, shape, _)| shape.scalar == Scalar::BOOL)?;
    if is_private(b, pointer) {
        select_and_store(b, vector, shape, lane, value);
    } else {
        // Storing the whole vector would race with invocations that write its other lanes.
        b.branch_on(lane, shape.lanes(), &mut |b, lane| {
            let pointer = b.part(vector, lane);
            b.store(pointer, value);
        });
    }
    Some(())
}

const LANES: [u32; 2] = [3, 2];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec2i;
@group(0) @binding(1) var<storage, read_write> output: vec4u;

@compute @workgroup_size(1)
fn main() {
    var flags = vec4(true, false, true, false);
    flags[input.x] = true;
    flags[input.y] = false;
    output = vec4u(flags);
}",
    input: || words(LANES),
    expected: |_| {
        let mut flags = [true, false, true, false];
        (flags[LANES[0] as usize], flags[LANES[1] as usize]) = (true, false);
        words(flags)
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Msl(|line| line.starts_with("flags[")),
    Hazard::Spirv(|i| {
        i.stores_through_run_time_index(|ty| {
            ty.is(Spv::TypeVector) && ty.argument(0).is(Spv::TypeBool)
        })
    }),
];
