//! A workaround's test shader, and what it must compute.

use std::fmt;

/// A small shader aimed at one driver fault, with its result worked out on the CPU.
///
/// Everything else about a run is read from the shader. All resources are in group 0:
///
/// | The shader declares | It gets |
/// |---|---|
/// | a storage buffer named `output` | [`Case::OUTPUT_WORDS`] zeros; this is the result |
/// | any other storage or uniform buffer | the input words, then zeros up to its size |
/// | a float or depth texture (2D, cube, or an array of either) | the pattern of [`texel`] |
/// | a sampler | linear filtering, clamped to the edge; a comparison is "less" |
/// | a compute entry point | one workgroup |
/// | a vertex and a fragment entry point | three vertices drawn on [`Case::SIDE`] by [`Case::SIDE`] pixels of `vec4<u32>`; those are the result, row by row from the top |
///
/// A device that lacks a feature which the shader uses cannot run the case.
///
/// ```
/// use gpu_toggles::verify::{Case, words};
///
/// const INPUT: [f32; 2] = [-1.5, 2.0];
/// const CASE: Case = Case {
///     wgsl: "
///         @group(0) @binding(0) var<storage> input: array<f32>;
///         @group(0) @binding(1) var<storage, read_write> output: array<f32>;
///         @compute @workgroup_size(2)
///         fn main(@builtin(local_invocation_index) i: u32) { output[i] = abs(input[i]); }",
///     input: || words(INPUT),
///     expected: |_| words(INPUT.map(f32::abs)),
/// };
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The shader.
    pub wgsl: &'static str,
    /// What its input buffers hold.
    pub input: fn() -> Vec<Word>,
    /// How the result must begin; the rest must stay zero.
    ///
    /// The argument is the subgroup size. A driver may choose that anew for each shader, so a
    /// case that needs it stores `subgroup_size` in the first word of its result.
    pub expected: fn(u32) -> Vec<Word>,
}

impl Case {
    /// The length of the `output` buffer, in 32-bit words.
    pub const OUTPUT_WORDS: usize = 4096;
    /// The width and height of every texture, and of the image drawn.
    pub const SIDE: u32 = 4;
}

/// The colour at `[x, y, layer]` of the texture at `binding`, in steps of 1/255.
///
/// A depth texture holds the first channel. Arrays have two elements, and a cube is six layers.
pub fn texel(binding: u32, [x, y, layer]: [u32; 3]) -> [f32; 4] {
    let seed = 53 * x + 101 * y + 37 * x * y + 29 * layer + 17 * binding;
    [0, 1, 2, 3].map(|channel| ((seed + 64 * channel) % 256) as f32 / 255.0)
}

/// Turns numbers into [`Word`]s that must match bit for bit.
pub fn words<T: Into<Word>>(values: impl IntoIterator<Item = T>) -> Vec<Word> {
    values.into_iter().map(Into::into).collect()
}

/// 32 bits of a buffer, made from a `u32`, an `i32`, an `f32` or a `bool`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    bits: u32,
    tolerance: Option<f32>,
    only_with_pass: bool,
}

impl Word {
    /// A float that may be off by `tolerance` either way.
    pub fn near(value: f32, tolerance: f32) -> Self {
        Self {
            tolerance: Some(tolerance),
            ..value.into()
        }
    }

    /// Marks a result that the pass defines and WGSL leaves open: it is checked with the pass on.
    pub fn only_with_pass(self) -> Self {
        Self {
            only_with_pass: true,
            ..self
        }
    }

    /// The value's bits.
    pub fn bits(self) -> u32 {
        self.bits
    }

    /// Whether a run with the pass on or off may give `bits` here.
    pub fn accepts(self, bits: u32, pass_on: bool) -> bool {
        let distance = (f32::from_bits(bits) - f32::from_bits(self.bits)).abs();
        bits == self.bits
            || self.tolerance.is_some_and(|limit| distance <= limit)
            || self.only_with_pass && !pass_on
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#010x}", self.bits)?;
        match self.tolerance {
            Some(tolerance) => write!(f, " ({} ± {tolerance})", f32::from_bits(self.bits)),
            None => Ok(()),
        }
    }
}

impl From<u32> for Word {
    fn from(bits: u32) -> Self {
        Self {
            bits,
            tolerance: None,
            only_with_pass: false,
        }
    }
}

impl From<i32> for Word {
    fn from(value: i32) -> Self {
        value.cast_unsigned().into()
    }
}

impl From<f32> for Word {
    fn from(value: f32) -> Self {
        value.to_bits().into()
    }
}

impl From<bool> for Word {
    fn from(value: bool) -> Self {
        u32::from(value).into()
    }
}
