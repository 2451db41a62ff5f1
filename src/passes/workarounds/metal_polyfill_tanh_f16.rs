//! Computes `tanh` of `f16` in `f32`.

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalPolyfillTanhF16,
    trigger: Kinds::math(&[Math::Tanh]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { fun, arg, .. } = *expression else {
        return None;
    };
    b.shape(arg).filter(|shape| shape.scalar == Scalar::F16)?;
    let wide = b.convert(arg, Scalar::F32);
    let tanh = b.math(fun, &[wide]);
    Some(b.convert(tanh, Scalar::F16))
}

const INPUT: [f32; 4] = [0.5, -2.0, 6.0, -12.0];

pub const CASE: Case = Case {
    wgsl: "
enable f16;

@group(0) @binding(0) var<storage> input: vec4f;
@group(0) @binding(1) var<storage, read_write> output: vec4f;

@compute @workgroup_size(1)
fn main() {
    let result = tanh(vec4h(input));
    output = vec4f(result);
}",
    input: || words(INPUT),
    expected: |_| INPUT.map(|x| Word::near(x.tanh(), 0.005)).into(),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Msl(|line| line.starts_with("metal::half4 result = metal::tanh(")),
    Hazard::Spirv(|i| i.calls(&[Glsl450::Tanh]) && i.width() == 16),
];
