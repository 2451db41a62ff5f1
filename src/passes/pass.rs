//! What a workaround's file declares.

use naga::{Expression, Statement};

use super::PassError;
use super::rewriter::{Builder, Kinds, Rewriter, Value};
use crate::{Toggle, Toggles};

/// Builds a replacement for an expression, or returns `None` having built nothing.
pub(super) type ExpressionRule = fn(&mut Builder, &Expression) -> Option<Value>;

/// Builds the statements that take a statement's place, or returns `None` having built nothing.
pub(super) type StatementRule = fn(&mut Builder, &mut Statement) -> Option<()>;

/// One workaround.
pub(super) struct Pass {
    pub toggle: Toggle,
    /// The pass sees only these kinds of code, and costs nothing where there are none.
    pub trigger: Kinds,
    pub action: Action,
}

pub(super) enum Action {
    /// A local rewrite. All of them share one walk, and what one builds is offered to the others.
    Expression(ExpressionRule),
    Statement(StatementRule),
    Both(ExpressionRule, StatementRule),
    /// A rewrite that keeps state or changes declarations. Stages run one after another, before
    /// the local rewrites.
    Stage(fn(&mut Rewriter) -> Result<(), PassError>),
}

/// Whether the pass of `toggle` is to run. One that changes results must have been asked for.
pub(super) fn runs(toggle: Toggle, toggles: &Toggles) -> bool {
    toggles.contains(toggle) && (toggles.requested().contains(toggle) || !toggle.is_lossy())
}
