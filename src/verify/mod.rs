//! Does this driver have the bug, and does the workaround cure it?

mod case;

pub use case::{Case, Word, texel, words};
