//! Keeps each `bool` in workgroup memory as a `u32`.

use super::prelude::*;
use super::workgroup_bool::{is_bool, widen};

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalReplaceWorkgroupBoolWithU32,
    trigger: Kinds::ALL,
    action: Action::Stage(|rewriter| widen(rewriter, |_, inner| is_bool(inner))),
};

const INPUT: [u32; 4] = [1, 6, 4, 7];

pub const CASE: Case = Case {
    wgsl: "
struct Vote { yes: bool, weight: u32, parity: vec2<bool> }

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

var<workgroup> votes: array<Vote, 4>;
var<workgroup> done: bool;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let n = input[i];
    votes[i] = Vote(n > 4, n, vec2((n & 1) != 0, (n & 2) != 0));
    if i == 0 { done = true; }
    if workgroupUniformLoad(&done) {
        let vote = votes[3 - i];
        output[i] = vec4(u32(vote.yes), vote.weight, vec2u(vote.parity));
    }
}",
    input: || words(INPUT),
    expected: |_| {
        words(
            INPUT
                .into_iter()
                .rev()
                .flat_map(|n| [(n > 4).into(), n, n & 1, n >> 1 & 1]),
        )
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Msl(|line| line.contains("threadgroup bool")),
    Hazard::Spirv(|i| {
        i.is(Spv::Variable)
            && i.points_into(StorageClass::Workgroup)
            && i.ty().holds(|ty| ty.is(Spv::TypeBool))
    }),
];
