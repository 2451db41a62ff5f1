//! Computes `min`, `max` and `clamp` of vectors one lane at a time, and does the same for all
//! that naga's back ends would write with a vector clamp.

use naga::{ImageClass, ImageQuery, TypeInner};

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::ScalarizeMaxMinClamp,
    trigger: Kinds::vector_math(&[
        Math::Min,
        Math::Max,
        Math::Clamp,
        Math::Saturate,
        Math::SmoothStep,
        Math::CountTrailingZeros,
        Math::Pack4xI8Clamp,
        Math::Pack4xU8Clamp,
    ])
    .or(Kinds::VECTOR_TO_INTEGERS)
    .or(Kinds::CLAMPED_SAMPLE),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    match *expression {
        Expression::Math {
            fun,
            arg,
            arg1,
            arg2,
            ..
        } => {
            let shape = b.shape(arg)?;
            let (pack, low, high) = match fun {
                Math::Pack4xI8Clamp => (Math::Pack4xI8, Literal::I32(-128), Literal::I32(127)),
                Math::Pack4xU8Clamp => (Math::Pack4xU8, Literal::U32(0), Literal::U32(255)),
                _ => return Some(b.math_by_lane(shape, fun, [Some(arg), arg1, arg2])),
            };
            let (low, high) = (b.splat(shape, low), b.splat(shape, high));
            let clamped = b.math_by_lane(shape, Math::Clamp, [arg, low, high].map(Some));
            Some(b.math(pack, &[clamped]))
        }
        Expression::As { expr, target } => {
            let shape = b.shape(expr)?;
            Some(b.vector(shape.with(target), |b, lane| {
                let float = b.part(expr, lane);
                b.convert(float, target)
            }))
        }
        Expression::ImageSample {
            image,
            coordinate,
            clamp_to_edge: true,
            ..
        } => {
            let inside = clamp_to_edge(b, image, coordinate)?;
            let mut sample = expression.clone();
            if let Expression::ImageSample {
                coordinate,
                clamp_to_edge,
                ..
            } = &mut sample
            {
                (*coordinate, *clamp_to_edge) = (inside, false);
            }
            Some(b.push(sample))
        }
        _ => None,
    }
}

/// Keeps `coordinate` half a texel away from the image's edges.
fn clamp_to_edge(b: &mut Builder, image: Value, coordinate: Value) -> Option<Value> {
    // An external texture can be sampled in no other way, and naga writes no SPIR-V for it.
    if matches!(
        b.ty(image),
        TypeInner::Image {
            class: ImageClass::External,
            ..
        }
    ) {
        return None;
    }
    let shape = b.shape(coordinate)?;
    let (half, one) = (
        b.splat(shape, Literal::F32(0.5)),
        b.splat(shape, Literal::F32(1.0)),
    );
    let size = b.push(Expression::ImageQuery {
        image,
        query: ImageQuery::Size { level: None },
    });
    let size = b.convert(size, Scalar::F32);
    let low = b.binary(half, Op::Divide, size);
    let high = b.binary(one, Op::Subtract, low);
    Some(b.math_by_lane(shape, Math::Clamp, [coordinate, low, high].map(Some)))
}

const INPUT: [f32; 4] = [-300.5, 0.25, 2.0, 200.0];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u, 3>;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var linear: sampler;

@compute @workgroup_size(1)
fn main() {
    let v = input;
    output[0] = bitcast<vec4u>(clamp(v, vec4(-1.0, 0.5, 0.0, 0.0), vec4(100.0)));
    output[1] = bitcast<vec4u>(vec4(max(v.xy, v.yx), saturate(v.yz)));
    output[2].x = pack4xI8Clamp(vec4i(v));
    output[2].y = bitcast<u32>(textureSampleBaseClampToEdge(image, linear, v.xw).r);
}",
    input: || words(INPUT),
    expected: |_| {
        let [x, y, z, w] = INPUT;
        let clamped = [(x, -1.0), (y, 0.5), (z, 0.0), (w, 0.0)].map(|(v, low)| v.clamp(low, 100.0));
        let paired = [x.max(y), y.max(x), y.clamp(0.0, 1.0), z.clamp(0.0, 1.0)];
        let packed = u32::from_le_bytes(INPUT.map(|v| (v as i8).cast_unsigned()));
        let [corner, ..] = crate::verify::texel(2, [0, Case::SIDE - 1, 0]);
        [
            words(clamped),
            words(paired),
            vec![packed.into(), Word::near(corner, 0.01)],
        ]
        .concat()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    use Glsl450::*;
    let min_max = [FMin, NMin, SMin, UMin, FMax, NMax, SMax, UMax];
    let clamps = [FClamp, NClamp, SClamp, UClamp, SmoothStep];
    (i.calls(&min_max) || i.calls(&clamps)) && i.is_vector()
})];
