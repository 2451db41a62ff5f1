//! Which workgroup variables `widen_workgroup_bool_arrays` takes, and which it leaves.

use gpu_toggles::{Toggle, Toggles};

use crate::support::{GPU, rewritten};

const WIDEN: Toggle = Toggle::WidenWorkgroupBoolArrays;

const SHADER: &str = "
    struct Cell { live: bool, count: u32 }
    struct Table { rows: array<array<bool, 2>, 2> }
    override size = 4;
    @group(0) @binding(0) var<storage, read_write> output: array<vec4u>;
    var<workgroup> lone: vec2<bool>;
    var<workgroup> cells: array<Cell, 4>;
    var<workgroup> table: Table;
    var<workgroup> sized: array<bool, size>;
    var<private> own: array<bool, 4>;

    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
        if i == 0 { lone.y = true; }
        own[i] = i == 1;
        cells[i].live = i == 2;
        table.rows[i / 2][i % 2] = own[i];
        sized[i] = i == 3;
        workgroupBarrier();
        output[i] = vec4u(vec4(lone.y, cells[i].live, table.rows[i / 2][i % 2], sized[3 - i]));
    }";

#[test]
fn only_workgroup_arrays_of_bools_are_widened() {
    let output = rewritten(SHADER, WIDEN);
    for wanted in [
        "lone: vec2<bool>;",
        "cells: array<Cell, 4>;",
        "own: array<bool, 4>;",
        "rows: array<array<u32, 2>, 2>",
        "sized: array<u32,",
    ] {
        assert!(output.contains(wanted), "no {wanted} in {output}");
    }
}

#[test]
#[ignore = "needs a GPU"]
fn widened_and_plain_variables_work_side_by_side() {
    let result = GPU.execute(SHADER, &[], &Toggles::only([WIDEN])).unwrap();
    let expected = [[1, 0, 0, 1], [1, 0, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0]];
    assert_eq!(result[..16], *expected.as_flattened());
}
