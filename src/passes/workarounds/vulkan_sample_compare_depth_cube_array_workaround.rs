//! Gathers the four depth comparisons of a cube array sample and averages them. That always reads
//! mip level 0, and makes the edges of shadows coarser.

use naga::ImageDimension;

use super::prelude::*;
use super::sample_compare::{compared_image, gather, lit_share};

pub const PASS: Pass = Pass {
    toggle: Toggle::VulkanSampleCompareDepthCubeArrayWorkaround,
    trigger: Kinds::DEPTH_COMPARISON,
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let (ImageDimension::Cube, true) = compared_image(b, expression)? else {
        return None;
    };
    let Expression::ImageSample { coordinate, .. } = *expression else {
        return None;
    };
    let quarter = b.push(Expression::Literal(Literal::F32(0.25)));
    let [first, rest @ ..] = gather(b, expression, coordinate);
    let sum = rest
        .into_iter()
        .fold(first, |sum, lit| b.binary(sum, Op::Add, lit));
    Some(b.binary(sum, Op::Multiply, quarter))
}

const REFERENCES: [f32; 4] = [0.15, 0.35, 0.6, 0.8];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(0) @binding(2) var cubes: texture_depth_cube_array;
@group(0) @binding(3) var less: sampler_comparison;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = textureSampleCompareLevel(cubes, less, vec3(1.0, 0.0, 0.0), 1, input[i]);
}",
    input: || words(REFERENCES),
    expected: |_| {
        // At the middle of a face, filtering and averaging agree.
        let share = |reference| Word::near(lit_share(2, [1, 1, 6], [0.5, 0.5], reference), 0.02);
        REFERENCES.map(share).into()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    i.compared_image().is_some_and(|image| {
        image.has(Dim::DimCube) && image.raw.operands[3].unwrap_literal_bit32() == 1
    })
})];
