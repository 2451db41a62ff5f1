//! Drops a `subgroupMin` or `subgroupMax` of the result of another, on which all lanes agree.
//!
//! That holds under divergence too, since only the lanes that computed the inner result can name
//! it. It does not hold through a variable, an argument or a call, so those are never followed.

use naga::{CollectiveOperation, FastHashSet, SubgroupOperation};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::CollapseSubgroupMinMax,
    trigger: Kinds::SUBGROUP,
    action: Action::Stage(|rewriter| rewriter.edit_all(&mut Collapse::default())),
};

#[derive(Default)]
struct Collapse {
    reduced: FastHashSet<Value>,
}

impl Edit for Collapse {
    fn trigger(&self) -> Kinds {
        Kinds::SUBGROUP
    }

    fn begin(&mut self, _: &mut Builder) {
        *self = Self::default();
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        let Statement::SubgroupCollectiveOperation {
            op: SubgroupOperation::Min | SubgroupOperation::Max,
            collective_op: CollectiveOperation::Reduce,
            argument,
            result,
        } = *statement
        else {
            return None;
        };
        if !self.reduced.contains(&argument) {
            self.reduced.insert(result);
            return None;
        }
        b.replace(result, argument);
        b.count();
        Some(())
    }
}

const INPUT: [i32; 4] = [7, -3, 12, 5];

pub const CASE: Case = Case {
    wgsl: "
enable subgroups;

@group(0) @binding(0) var<storage> input: array<i32, 4>;
@group(0) @binding(1) var<storage, read_write> output: array<vec2i, 4>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let least = subgroupMin(input[i]);
    output[i].x = subgroupMax(subgroupMin(least));
    output[i].y = subgroupMax(least + input[i]);
}",
    input: || words(INPUT),
    expected: |_| {
        let mut sorted = INPUT;
        sorted.sort_unstable();
        let [least, .., greatest] = sorted;
        words([least, least + greatest].repeat(4))
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    let reduces = |i: Instruction| {
        let name = i.name();
        name.starts_with("GroupNonUniform") && (name.ends_with("Min") || name.ends_with("Max"))
    };
    reduces(i) && reduces(i.argument(1))
})];
