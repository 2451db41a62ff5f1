//! Keeps an edited function fit for naga's `process_overrides`.
//!
//! That evaluates every constant expression, and moves the two ends of each `Emit` to their
//! values. The value of an index or a `select` is an earlier expression, so an `Emit` that begins
//! or ends with one comes to cover others a second time, and creating the pipeline fails. Edits cut
//! `Emit`s at new places, so afterwards no such expression is left where it could be an end.

use naga::proc::ExpressionKindTracker;
use naga::{Expression, Function};

use super::{Builder, Edit, Index, Kinds, Value};

pub(super) struct Isolate(ExpressionKindTracker);

impl Isolate {
    /// The edit that `function` needs, if it needs one.
    pub fn for_function(function: &Function) -> Option<Self> {
        let isolate = Self(ExpressionKindTracker::from_arena(&function.expressions));
        let mut expressions = function.expressions.iter();
        expressions
            .any(|(value, expression)| isolate.forwards(value, expression))
            .then_some(isolate)
    }

    fn forwards(&self, value: Value, expression: &Expression) -> bool {
        use Expression::{Access, AccessIndex, Relational, Select};
        matches!(
            expression,
            Access { .. } | AccessIndex { .. } | Select { .. } | Relational { .. }
        ) && self.0.is_const_or_override(value)
    }
}

impl Edit for Isolate {
    fn trigger(&self) -> Kinds {
        Kinds::ALL
    }

    fn expression(
        &mut self,
        b: &mut Builder,
        old: Value,
        expression: &Expression,
    ) -> Option<Value> {
        if !self.forwards(old, expression) {
            return None;
        }
        // A `let` keeps it apart when it is written as WGSL and parsed again.
        b.function
            .named_expressions
            .entry(old)
            .or_insert_with(|| "part".to_owned());
        // A scalar evaluates to a literal, which needs no `Emit` and may be covered twice.
        let is_scalar = b.shape(old).is_some_and(|shape| shape.size.is_none());
        Some(match Index::of(expression).filter(|_| !is_scalar) {
            None => alone(b, |b| b.push(expression.clone())),
            Some((base, Index::Fixed(index))) => alone(b, |b| b.part(base, index)),
            Some((base, Index::Computed(index)))
                if let Expression::Literal(literal) = b[index]
                    && let Ok(index) = literal.try_into() =>
            {
                alone(b, |b| b.part(base, index))
            }
            // Through a variable, the index is no constant.
            Some((base, Index::Computed(index))) => {
                let ty = b.ty_handle(index);
                let variable = b.local("index", ty);
                b.store(variable, index);
                let index = b.load(variable);
                b.index(base, Index::Computed(index))
            }
        })
    }
}

/// Gives what `build` adds an `Emit` of its own.
fn alone(b: &mut Builder, build: impl FnOnce(&mut Builder) -> Value) -> Value {
    b.floor = b.pending.len();
    let value = build(b);
    b.floor = b.pending.len();
    value
}
