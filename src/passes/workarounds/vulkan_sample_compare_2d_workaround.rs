//! Gathers the four depth comparisons of a 2D sample and blends them in the shader. That always
//! reads mip level 0 and always filters, whatever the sampler says.

use naga::{ImageDimension, ImageQuery};

use super::prelude::*;
use super::sample_compare::{compared_image, gather, lit_share};

pub const PASS: Pass = Pass {
    toggle: Toggle::VulkanSampleCompare2dWorkaround,
    trigger: Kinds::DEPTH_COMPARISON,
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let (ImageDimension::D2, _) = compared_image(b, expression)? else {
        return None;
    };
    let Expression::ImageSample {
        image,
        coordinate,
        offset,
        ..
    } = *expression
    else {
        return None;
    };
    let shape = b.shape(coordinate)?;
    let (half, one) = (b.splat(shape, Literal::F32(0.5)), b.number(shape, 1));
    let size = b.push(Expression::ImageQuery {
        image,
        query: ImageQuery::Size { level: None },
    });
    let size = b.convert(size, Scalar::F32);
    let scaled = b.binary(coordinate, Op::Multiply, size);
    let mut position = b.binary(scaled, Op::Subtract, half);
    if let Some(offset) = offset {
        let offset = b.convert(offset, Scalar::F32);
        position = b.binary(position, Op::Add, offset);
    }
    // Gathering where the four texels meet leaves rounding no way to choose others.
    let first = b.math(Math::Floor, &[position]);
    let meeting = b.binary(first, Op::Add, one);
    let meeting = b.binary(meeting, Op::Divide, size);
    let [bottom_left, bottom_right, top_right, top_left] = gather(b, expression, meeting);

    let weights = b.binary(position, Op::Subtract, first);
    let (right, down) = (b.part(weights, 0), b.part(weights, 1));
    let top = b.math(Math::Mix, &[top_left, top_right, right]);
    let bottom = b.math(Math::Mix, &[bottom_left, bottom_right, right]);
    Some(b.math(Math::Mix, &[top, bottom, down]))
}

const REFERENCES: [f32; 4] = [0.15, 0.35, 0.6, 0.8];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f>;
@group(0) @binding(2) var depth: texture_depth_2d;
@group(0) @binding(3) var layers: texture_depth_2d_array;
@group(0) @binding(4) var less: sampler_comparison;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
    let uv = vec2(1.75, 0.875) / 4;
    output[i].x = textureSampleCompareLevel(depth, less, uv, input[i]);
    output[i].y = textureSampleCompareLevel(layers, less, uv, 1, input[i], vec2(1, 2));
}",
    input: || words(REFERENCES),
    expected: |_| {
        let shares = |reference| {
            [(2, [1, 0, 0]), (3, [2, 2, 1])]
                .map(|(binding, corner)| lit_share(binding, corner, [0.25, 0.375], reference))
        };
        REFERENCES
            .into_iter()
            .flat_map(shares)
            .map(|share| Word::near(share, 0.02))
            .collect()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    i.compared_image()
        .is_some_and(|image| image.has(Dim::Dim2D))
})];
