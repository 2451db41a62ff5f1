//! Stores through a run-time index into an array inside a local or private struct, which FXC
//! refuses, by copying the array out, changing the copy and copying it back.

use naga::TypeInner;

use super::lane_store::is_private;
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::FxcCopyStructArrayStore,
    trigger: Kinds::STORE,
    action: Action::Statement(rewrite),
};

fn rewrite(b: &mut Builder, statement: &mut Statement) -> Option<()> {
    let Statement::Store { pointer, value } = *statement else {
        return None;
    };
    if !is_private(b, pointer) {
        return None;
    }
    let (root, links) = b.chain(pointer);
    let types = &b.module().types;
    let TypeInner::Struct { .. } = b.pointee(root).inner_with(types) else {
        return None;
    };
    let (position, array, ty) = links.iter().enumerate().find_map(|(position, &link)| {
        let (array, _) = b.run_time_access(link)?;
        let ty = b.pointee(array).handle()?;
        matches!(types[ty].inner, TypeInner::Array { .. }).then_some((position, array, ty))
    })?;
    let (copy, before) = (b.local("array_copy", ty), b.load(array));
    b.store(copy, before);
    let target = b.retrace(copy, &links[position..]);
    b.store(target, value);
    let after = b.load(copy);
    b.store(array, after);
    Some(())
}

pub const CASE: Case = Case {
    wgsl: "
struct Path { length: u32, points: array<vec2u, 2> }

@group(0) @binding(0) var<storage> input: u32;
@group(0) @binding(1) var<storage, read_write> output: array<u32, 4>;

@compute @workgroup_size(1)
fn main() {
    var path = Path(2, array(vec2(1, 2), vec2(3, 4)));
    path.points[input].y = 9;
    output = array(path.points[0].x, path.points[0].y, path.points[1].x, path.points[1].y);
}",
    input: || words([1u32]),
    expected: |_| words([1u32, 2, 3, 9]),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Hlsl(|line| line.starts_with("path.points[min("))];
