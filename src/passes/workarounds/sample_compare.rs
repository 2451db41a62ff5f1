//! What the two depth-comparison workarounds share.

use naga::{ImageDimension, SampleLevel, SwizzleComponent, TypeInner};

use super::prelude::*;

/// The dimension of the image that `sample` compares with, and whether that is an array.
pub fn compared_image(b: &Builder, sample: &Expression) -> Option<(ImageDimension, bool)> {
    let Expression::ImageSample {
        image,
        gather: None,
        depth_ref: Some(_),
        ..
    } = *sample
    else {
        return None;
    };
    match *b.ty(image) {
        TypeInner::Image { dim, arrayed, .. } => Some((dim, arrayed)),
        _ => None,
    }
}

/// The four comparisons around `at`, in mip level 0 of the image that `sample` reads.
pub fn gather(b: &mut Builder, sample: &Expression, at: Value) -> [Value; 4] {
    let mut sample = sample.clone();
    if let Expression::ImageSample {
        gather,
        coordinate,
        offset,
        level,
        ..
    } = &mut sample
    {
        (*gather, *coordinate) = (Some(SwizzleComponent::X), at);
        (*offset, *level) = (None, SampleLevel::Zero);
    }
    let gathered = b.push(sample);
    [0, 1, 2, 3].map(|lane| b.part(gathered, lane))
}

/// The share of the texels around `corner` that pass a "less" comparison, for the test shaders.
pub fn lit_share(
    binding: u32,
    [left, top, layer]: [u32; 3],
    [right, down]: [f32; 2],
    reference: f32,
) -> f32 {
    let lit =
        |x, y| f32::from(reference < crate::verify::texel(binding, [left + x, top + y, layer])[0]);
    let row = |y| lit(0, y) * (1.0 - right) + lit(1, y) * right;
    row(0) * (1.0 - down) + row(1) * down
}
