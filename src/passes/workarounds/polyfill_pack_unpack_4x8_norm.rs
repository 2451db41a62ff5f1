//! Packs and unpacks four normalised bytes without the builtins.

use naga::VectorSize;

use super::normalized::Packing;
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::PolyfillPackUnpack4x8Norm,
    trigger: Kinds::math(&[
        Math::Pack4x8snorm,
        Math::Pack4x8unorm,
        Math::Unpack4x8snorm,
        Math::Unpack4x8unorm,
    ]),
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Math { fun, arg, .. } = *expression else {
        return None;
    };
    let signed = matches!(fun, Math::Pack4x8snorm | Math::Unpack4x8snorm);
    let packing = Packing {
        size: VectorSize::Quad,
        signed,
    };
    Some(match fun {
        Math::Pack4x8snorm | Math::Pack4x8unorm => packing.pack(b, arg),
        _ => packing.unpack(b, arg),
    })
}

const FLOATS: [f32; 4] = [-3.0, -0.3, 0.61, 1.5];
const BYTES: [u8; 4] = [0x80, 0x7f, 0x21, 0xf0];

pub const CASE: Case = Case {
    wgsl: "
struct Input { floats: vec4f, word: u32 }
struct Output { unpacked: array<vec4f, 2>, packed: vec2u }

@group(0) @binding(0) var<storage> input: Input;
@group(0) @binding(1) var<storage, read_write> output: Output;

@compute @workgroup_size(1)
fn main() {
    output.unpacked[0] = unpack4x8snorm(input.word);
    output.unpacked[1] = unpack4x8unorm(input.word);
    output.packed = vec2(pack4x8snorm(input.floats), pack4x8unorm(input.floats));
}",
    input: || [words(FLOATS), words([u32::from_le_bytes(BYTES)])].concat(),
    expected: |_| {
        let signed = BYTES.map(|byte| (f32::from(byte.cast_signed()) / 127.0).max(-1.0));
        let unsigned = BYTES.map(|byte| f32::from(byte) / 255.0);
        let unpacked = signed
            .into_iter()
            .chain(unsigned)
            .map(|x| Word::near(x, 1e-6));
        let signed = FLOATS.map(|x| ((x.clamp(-1.0, 1.0) * 127.0).round() as i8).cast_unsigned());
        let unsigned = FLOATS.map(|x| (x * 255.0).round() as u8);
        unpacked
            .chain(words([signed, unsigned].map(u32::from_le_bytes)))
            .collect()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    use Glsl450::*;
    i.calls(&[PackSnorm4x8, PackUnorm4x8, UnpackSnorm4x8, UnpackUnorm4x8])
})];
