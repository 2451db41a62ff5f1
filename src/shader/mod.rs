//! WGSL text in, the workarounds applied, and WGSL or a back end's language out.
//!
//! ```
//! use gpu_toggles::shader::{Code, Options, transform};
//! use gpu_toggles::{Toggle, Toggles};
//!
//! let source = "fn flip(x: f32) -> f32 { return -x; }";
//! let toggles = Toggles::only([Toggle::SpirvPolyfillFloatNegation]);
//! let output = transform(source, &toggles, &Options::default())?;
//! assert!(output.report.changed(Toggle::SpirvPolyfillFloatNegation));
//! assert!(matches!(output.code, Code::Text(wgsl) if wgsl.contains("bitcast")));
//! # Ok::<(), gpu_toggles::shader::Error>(())
//! ```

mod chains;
#[cfg(feature = "emit")]
mod emit;
mod error;
pub mod limits;
mod parse;
mod tokens;
mod wgsl;

use std::fmt;

use naga::Module;
use naga::valid::{Capabilities, ModuleInfo};

pub use error::{Error, ErrorKind};
pub(crate) use parse::Source;

use crate::Toggles;
use crate::passes::{self, PassError, Report, Rewritten};
#[cfg(feature = "verify")]
pub(crate) use error::with_causes;

/// What [`transform`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A drop-in replacement for the input: only the declarations that a pass changed are written
    /// anew, and a shader with nothing to fix comes back byte for byte.
    #[default]
    Wgsl,
    /// SPIR-V 1.3, for Vulkan.
    #[cfg(feature = "emit")]
    Spirv,
    /// Metal Shading Language 3.1.
    #[cfg(feature = "emit")]
    Msl,
    /// HLSL for shader model 6.5, or 5.1 where the compiler is known to be FXC.
    #[cfg(feature = "emit")]
    Hlsl,
    /// GLSL ES 3.10, which holds one entry point.
    #[cfg(feature = "emit")]
    Glsl,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wgsl => "WGSL",
            #[cfg(feature = "emit")]
            Self::Spirv => "SPIR-V",
            #[cfg(feature = "emit")]
            Self::Msl => "MSL",
            #[cfg(feature = "emit")]
            Self::Hlsl => "HLSL",
            #[cfg(feature = "emit")]
            Self::Glsl => "GLSL",
        })
    }
}

/// How to [`transform`] a shader. The default writes WGSL.
#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    /// What errors call the shader, such as its path.
    pub name: &'a str,
    /// What to write.
    pub language: Language,
    /// The one entry point to write; by default all. Not for WGSL.
    pub entry_point: Option<&'a str>,
    /// Values for overrides, by name or by ID. Not for WGSL, where they stay overridable.
    pub constants: &'a [(&'a str, f64)],
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            name: "shader",
            language: Language::Wgsl,
            entry_point: None,
            constants: &[],
        }
    }
}

impl Options<'_> {
    fn unwritable(&self, cause: impl fmt::Display) -> Error {
        let message = format!("cannot be written as {}: {cause}", self.language);
        Error::new(ErrorKind::Failed, self.name, message)
    }
}

/// A transformed shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The shader.
    pub code: Code,
    /// Which passes changed what, and which workarounds are still open.
    pub report: Report,
}

/// A shader in any [`Language`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Code {
    /// WGSL, MSL, HLSL or GLSL.
    Text(String),
    /// SPIR-V's words.
    Spirv(Vec<u32>),
}

impl Code {
    /// The contents of a file that holds the shader.
    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Text(text) => text.into_bytes(),
            Self::Spirv(words) => words.into_iter().flat_map(u32::to_le_bytes).collect(),
        }
    }
}

/// Applies the enabled workarounds to standard WGSL.
///
/// Input past the [`limits`] is refused. Any other runs on as much stack as it needs, whatever the
/// calling thread has, and a panic in naga comes back as an error.
pub fn transform(source: &str, toggles: &Toggles, options: &Options<'_>) -> Result<Output, Error> {
    let input = Source::new(options.name, source);
    limits::measure_text(input.text, input.name)?.run(input.name, || {
        let parsed = input.parse(Capabilities::all())?;
        #[cfg(feature = "emit")]
        if options.language != Language::Wgsl {
            return emit::write(parsed, toggles, options);
        }
        let (text, report) = wgsl::rewrite(input, parsed, toggles, options)?;
        let code = Code::Text(text.unwrap_or_else(|| source.into()));
        Ok(Output { code, report })
    })
}

/// [`passes::apply`], with its error told against the shader's name.
pub(crate) fn apply(
    (module, info): (Module, ModuleInfo),
    toggles: &Toggles,
    capabilities: Capabilities,
    name: &str,
) -> Result<Rewritten, Error> {
    passes::apply(module, info, toggles, capabilities).map_err(|error| {
        let kind = match error {
            PassError::TooLarge { .. } => ErrorKind::Limit,
            _ => ErrorKind::Failed,
        };
        Error::new(kind, name, error::with_causes(&error))
    })
}
