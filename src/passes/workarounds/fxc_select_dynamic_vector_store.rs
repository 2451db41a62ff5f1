//! Stores to local and private vectors and matrices without a run-time index, which FXC refuses:
//! a `select` for the lane, and a branch for the column.

use naga::TypeInner;

use super::lane_store::{is_private, run_time_lane, select_and_store};
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::FxcSelectDynamicVectorStore,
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
    let (base, step) = Index::of(&b[pointer])?;
    let lane = run_time_lane(b, pointer);
    let (column, rest) = match (run_time_column(b, pointer), run_time_column(b, base)) {
        (Some(column), _) => (column, None),
        (_, Some(column)) => (column, Some(step)),
        _ => {
            return lane
                .map(|(vector, shape, lane)| select_and_store(b, vector, shape, lane, value));
        }
    };
    let (matrix, columns, index) = column;
    b.branch_on(index, columns, &mut |b, column| {
        let column = b.part(matrix, column);
        if let Some((_, shape, lane)) = lane {
            return select_and_store(b, column, shape, lane, value);
        }
        let pointer = rest.map_or(column, |lane| b.index(column, lane));
        b.store(pointer, value);
    });
    Some(())
}

/// The matrix that `pointer` points into through a run-time index, its width, and that index.
fn run_time_column(b: &Builder, pointer: Value) -> Option<(Value, u32, Value)> {
    let (matrix, index) = b.run_time_access(pointer)?;
    match *b.pointee(matrix).inner_with(&b.module().types) {
        TypeInner::Matrix { columns, .. } => Some((matrix, columns.into(), index)),
        _ => None,
    }
}

const INDICES: [u32; 2] = [1, 2];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec2u;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f, 4>;

@compute @workgroup_size(1)
fn main() {
    var v = vec2(1.0, 2.0);
    var m = mat3x2f();
    v[input.x] = 3.0;
    m[input.y] = v;
    m[input.x][input.x] = 4.0;
    m[input.x - 1].x = 5.0;
    output = array(v, m[0], m[1], m[2]);
}",
    input: || words(INDICES),
    expected: |_| {
        let [x, y] = INDICES.map(|index| index as usize);
        let (mut v, mut m) = ([1.0f32, 2.0], [[0.0; 2]; 3]);
        v[x] = 3.0;
        m[y] = v;
        m[x][x] = 4.0;
        m[x - 1][0] = 5.0;
        words([v, m[0], m[1], m[2]].concat())
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Hlsl(|line| line.starts_with("v[min(") || line.starts_with("m[min(")),
    Hazard::Spirv(|i| {
        i.stores_through_run_time_index(|ty| ty.is(Spv::TypeVector) || ty.is(Spv::TypeMatrix))
            && i.argument(0).is_private()
    }),
];
