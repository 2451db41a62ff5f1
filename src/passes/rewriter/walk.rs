//! Takes a function's code past an [`Edit`], in the order in which it runs.

use std::mem;

use naga::proc::any_statement;
use naga::{Block, Expression, GatherMode, Literal, Range, Span, Statement};

use super::builder::Rules;
use super::operands::{child_blocks, expression_operands, needs_emit, statement_operands};
use super::{Builder, Kinds, Value};

/// One walk's rewrite. It is offered the code that its trigger names, and all code that reads
/// something it has replaced. Operands already point at their replacements.
pub trait Edit {
    fn trigger(&self) -> Kinds;

    /// Builds code for the top of the function.
    fn begin(&mut self, _: &mut Builder) {}

    /// Builds a replacement for `old`, or returns `None` having built nothing. Variables and
    /// arguments are offered at the top of the function.
    fn expression(&mut self, _: &mut Builder, _old: Value, _: &Expression) -> Option<Value> {
        None
    }

    /// Builds what takes the statement's place, or returns `None` having built nothing. The
    /// statement's blocks have been walked already.
    fn statement(&mut self, _: &mut Builder, _: &mut Statement) -> Option<()> {
        None
    }
}

/// The enabled local rewrites, all in one walk.
pub(super) struct LocalRules {
    pub rules: Rules,
    pub trigger: Kinds,
}

impl Edit for LocalRules {
    fn trigger(&self) -> Kinds {
        self.trigger
    }

    fn begin(&mut self, b: &mut Builder) {
        (b.rules, b.rule_trigger) = (self.rules, self.trigger);
    }

    fn expression(&mut self, b: &mut Builder, _: Value, expression: &Expression) -> Option<Value> {
        b.offer_expression(expression)
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        b.offer_statement(statement)
    }
}

pub(super) fn function(b: &mut Builder, edit: &mut impl Edit) {
    let original = b.function.expressions.range_from(0);
    let mut walk = Walk {
        trigger: edit.trigger(),
        pinned: pinned(b),
        splices: Vec::new(),
        emitted: 0,
        edit,
        b,
    };
    let mut body = mem::take(&mut walk.b.function.body);
    let prologue = walk.prologue(original.clone());
    walk.block(&mut body);
    if !prologue.is_empty() {
        body.splice(0..0, prologue);
    }
    walk.b.function.body = body;
    walk.blank_replaced(original);
}

/// The expressions that must stay constant, sorted. naga cannot evaluate a bit cast, for one, and
/// these are folded before a driver sees them.
fn pinned(b: &mut Builder) -> Vec<Value> {
    let function = &mut b.function;
    let initializers = function
        .local_variables
        .iter()
        .filter_map(|(_, local)| local.init);
    let computed = initializers.filter(|&init| !function.expressions[init].needs_pre_emit());
    let mut unvisited: std::collections::BinaryHeap<Value> = computed.collect();
    if b.summary.kinds.intersects(Kinds::SUBGROUP) {
        any_statement(&function.body, &mut |statement| {
            if let Statement::SubgroupGather {
                mode: GatherMode::Broadcast(lane) | GatherMode::QuadBroadcast(lane),
                ..
            } = *statement
            {
                unvisited.push(lane);
            }
            false
        });
    }
    // Operands come before their users, so going from last to first visits each once.
    let mut pinned = Vec::new();
    while let Some(value) = unvisited.pop() {
        if pinned.last() != Some(&value) {
            pinned.push(value);
            expression_operands(&mut function.expressions[value], |operand| {
                unvisited.push(*operand)
            });
        }
    }
    pinned.reverse();
    pinned
}

/// The statement at `index` of a block gives way to `len` pending ones.
struct Splice {
    index: usize,
    len: usize,
}

struct Walk<'w, 'r, 'a, E> {
    b: &'w mut Builder<'r, 'a>,
    edit: &'w mut E,
    trigger: Kinds,
    pinned: Vec<Value>,
    /// Those of the blocks that are being walked, outermost first.
    splices: Vec<Splice>,
    /// How many expressions the body's `Emit`s have covered.
    emitted: usize,
}

impl<E: Edit> Walk<'_, '_, '_, E> {
    fn prologue(&mut self, original: Range<Expression>) -> Block {
        self.b.block(|b| {
            self.edit.begin(b);
            if !self.trigger.intersects(Kinds::VARIABLE) {
                return;
            }
            for old in original {
                if Kinds::of_expression(&b[old]).intersects(Kinds::VARIABLE) {
                    b.span = b.function.expressions.get_span(old);
                    let variable = b[old].clone();
                    if let Some(new) = self.edit.expression(b, old, &variable) {
                        b.replace(old, new);
                    }
                }
            }
        })
    }

    fn block(&mut self, block: &mut Block) {
        let (first_splice, first_pending) = (self.splices.len(), self.b.pending.len());
        for (index, (statement, span)) in block.span_iter_mut().enumerate() {
            let span = span.map_or(Span::UNDEFINED, |span| *span);
            let start = self.b.pending.len();
            let replaced = match statement {
                Statement::Emit(range) => self.emit(range.clone(), span),
                _ => self.statement(statement, span),
            };
            if !replaced {
                continue;
            }
            let len = self.b.pending.len() - start;
            if len == 1
                && let Some((only, _)) = self.b.pending.pop()
            {
                *statement = only;
            } else {
                self.splices.push(Splice { index, len });
            }
        }
        if self.splices.len() > first_splice {
            self.splice(block, first_splice, first_pending);
        }
    }

    /// Puts the block's pending statements in their places, all in one go.
    fn splice(&mut self, block: &mut Block, first_splice: usize, first_pending: usize) {
        let mut pending = self.b.pending.drain(first_pending..);
        let spliced = Block::with_capacity(block.len() + pending.len());
        let mut old = mem::replace(block, spliced).span_into_iter();
        let mut next = 0;
        for Splice { index, len } in self.splices.drain(first_splice..) {
            old.by_ref()
                .take(index - next)
                .for_each(|(statement, span)| block.push(statement, span));
            pending
                .by_ref()
                .take(len)
                .for_each(|(statement, span)| block.push(statement, span));
            old.next();
            next = index + 1;
        }
        old.for_each(|(statement, span)| block.push(statement, span));
    }

    #[inline(always)]
    fn statement(&mut self, statement: &mut Statement, span: Span) -> bool {
        child_blocks(statement, |block| self.block(block));
        let mut stale = false;
        if !self.b.replacements.0.is_empty() {
            statement_operands(statement, |operand| {
                stale |= self.b.replacements.follow(operand)
            });
        }
        if !stale && !Kinds::of_statement(statement).intersects(self.trigger)
            || self.b.error.is_some()
        {
            return false;
        }
        (self.b.span, self.b.floor) = (span, self.b.pending.len());
        self.edit.statement(self.b, statement).is_some()
    }

    /// Cuts the expressions that are replaced out of `range`, and emits their replacements at
    /// the same point, so that no load moves.
    #[inline(always)]
    fn emit(&mut self, range: Range<Expression>, span: Span) -> bool {
        let (start, end) = (range.index_range().start, range.index_range().end);
        self.emitted += (end - start) as usize;
        let mut kept = start;
        for old in range {
            let b = &mut *self.b;
            let expression = &mut b.function.expressions[old];
            let mut stale = false;
            if !b.replacements.0.is_empty() {
                expression_operands(expression, |operand| {
                    stale |= b.replacements.follow(operand)
                });
            }
            if stale || Kinds::of_expression(expression).intersects(self.trigger) {
                if kept == start {
                    b.floor = b.pending.len();
                }
                if self.expression(old, stale, kept, span) {
                    kept = old.index() as u32 + 1;
                }
            }
        }
        if kept != start {
            self.keep(kept..end, span);
        }
        kept != start
    }

    fn keep(&mut self, untouched: std::ops::Range<u32>, span: Span) {
        if !untouched.is_empty() {
            let range = Range::from_index_range(untouched, &self.b.function.expressions);
            self.b.span = span;
            self.b.pend(Statement::Emit(range));
        }
    }

    /// Replaces `old` if the edit wants to, or if it is `stale` and must follow an operand.
    #[inline(never)]
    fn expression(&mut self, old: Value, stale: bool, kept: u32, span: Span) -> bool {
        if self.b.error.is_some() || self.pinned.binary_search(&old).is_ok() {
            return false;
        }
        let start = self.b.pending.len();
        self.keep(kept..old.index() as u32, span);
        let b = &mut *self.b;
        b.span = b.function.expressions.get_span(old);
        let expression = b[old].clone();
        let new = match self.edit.expression(b, old, &expression) {
            Some(new) => new,
            None if stale => {
                // A stage may have changed what a pointer points to.
                let ty = match expression {
                    Expression::Access { .. }
                    | Expression::AccessIndex { .. }
                    | Expression::Load { .. } => b.resolve(&expression),
                    _ => b.resolution(old).clone(),
                };
                b.append(expression, ty)
            }
            None => {
                b.pending.truncate(start);
                return false;
            }
        };
        b.replace(old, new);
        true
    }

    /// Fills the slots of replaced expressions with a literal that nothing reads, so that no back
    /// end writes a helper function for them.
    fn blank_replaced(&mut self, original: Range<Expression>) {
        const BLANK: Expression = Expression::Literal(Literal::U32(0));
        let Builder {
            function,
            replacements,
            ..
        } = &mut *self.b;
        if replacements.0.is_empty() {
            return;
        }
        let computed = function.expressions[original.clone()]
            .iter()
            .filter(|e| needs_emit(e));
        // An expression that no `Emit` covers is dead, yet validation still reads its operands.
        if computed.count() != self.emitted {
            for value in original {
                let mut stale = false;
                expression_operands(&mut function.expressions[value], |operand| {
                    stale |= replacements.follow(operand)
                });
                if stale {
                    replacements.0[value.index()] = Some(value);
                    function.named_expressions.swap_remove(&value);
                }
            }
        }
        for ((_, expression), replacement) in function.expressions.iter_mut().zip(&replacements.0) {
            if replacement.is_some() {
                *expression = BLANK;
            }
        }
    }
}
