//! Why a shader could not be transformed.

use std::fmt::Display;

/// Why a shader could not be transformed. It displays the place and the source line where known.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct Error {
    kind: ErrorKind,
    text: String,
    location: Option<naga::SourceLocation>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The shader does not parse or validate.
    Invalid,
    /// The shader is past one of the [`limits`](super::limits).
    Limit,
    /// The entry point or the constants asked for do not fit the shader.
    Options,
    /// The shader may well be valid, but a pass or naga failed on it.
    Failed,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The place in the WGSL text, not counting a byte-order mark.
    pub fn location(&self) -> Option<naga::SourceLocation> {
        self.location
    }

    pub(crate) fn new(kind: ErrorKind, name: &str, message: impl Display) -> Self {
        Self {
            kind,
            text: format!("{name}: {message}"),
            location: None,
        }
    }

    /// An error at a place whose line may be too long to show.
    pub(super) fn limit_at(name: &str, at: naga::SourceLocation, message: impl Display) -> Self {
        let place = format!("{name}:{}:{}", at.line_number, at.line_position);
        Self {
            location: Some(at),
            ..Self::new(ErrorKind::Limit, &place, message)
        }
    }

    /// From one of naga's diagnostics. Whoever prints the error says "error".
    pub(super) fn invalid(diagnostic: &str, location: Option<naga::SourceLocation>) -> Self {
        Self {
            kind: ErrorKind::Invalid,
            text: diagnostic.trim_start_matches("error: ").trim_end().into(),
            location,
        }
    }
}

/// An error's message followed by those of its causes.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    let mut messages: Vec<_> = chain.map(ToString::to_string).collect();
    messages.dedup();
    messages.join(": ")
}
