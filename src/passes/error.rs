//! Why a module could not be rewritten.

use naga::WithSpan;
use naga::proc::ResolveError;
use naga::valid::ValidationError;

use crate::Toggle;

/// Why the workarounds could not be applied to a module.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PassError {
    /// A pass would grow the shader past the limit: see [`GROWTH_FACTOR`](super::GROWTH_FACTOR).
    #[error("`{toggle}` would add more than {limit} expressions and statements to this shader")]
    TooLarge {
        /// The pass that reached the limit.
        toggle: Toggle,
        /// How much all passes together may add to this module.
        limit: usize,
    },
    /// A variable that must change its type nests more than
    /// [`TYPE_DEPTH_LIMIT`](super::TYPE_DEPTH_LIMIT) arrays and structs.
    #[error(
        "`{toggle}` cannot rewrite a type nested more than {} deep",
        super::TYPE_DEPTH_LIMIT
    )]
    TooDeep {
        /// The pass that met the variable.
        toggle: Toggle,
    },
    /// A pass built an expression that has no type, which is a bug in the pass.
    #[error("`{toggle}` built an ill-typed expression")]
    IllTyped {
        /// The pass at fault.
        toggle: Toggle,
        /// naga's complaint.
        source: ResolveError,
    },
    /// The result is not valid: a bug in a pass, or fewer capabilities than the input needs.
    #[error("the rewritten shader does not validate")]
    Invalid(#[source] Box<WithSpan<ValidationError>>),
    /// A pass or naga panicked: a bug, or a `ModuleInfo` that belongs to another module.
    #[error("rewriting the shader failed unexpectedly")]
    Panicked,
}
