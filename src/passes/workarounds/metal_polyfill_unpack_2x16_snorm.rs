//! Computes `unpack2x16snorm` without the builtin.

use super::normalized::unpack_halves;
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::MetalPolyfillUnpack2x16Snorm,
    trigger: Kinds::math(&[Math::Unpack2x16snorm]),
    action: Action::Expression(|b, call| unpack_halves(b, call, true)),
};

/// Two words, since the fault depends on how the word that is read is aligned.
const HALVES: [[u16; 2]; 2] = [[0x8000, 0x7fff], [0x1234, 0xffff]];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec2f>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
    output[i] = unpack2x16snorm(input[i]);
}",
    input: || words(HALVES.map(|[low, high]| u32::from(low) | u32::from(high) << 16)),
    expected: |_| {
        let unpack =
            |&half: &u16| Word::near((f32::from(half.cast_signed()) / 32767.0).max(-1.0), 1e-6);
        HALVES.as_flattened().iter().map(unpack).collect()
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Msl(|line| line.contains("unpack_snorm2x16_to_float")),
    Hazard::Spirv(|i| i.calls(&[Glsl450::UnpackSnorm2x16])),
];
