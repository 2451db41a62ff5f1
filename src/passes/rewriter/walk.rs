//! Takes a function's code past an [`Edit`], in the order in which it runs.

use std::mem;

use naga::proc::any_statement;
use naga::{Block, Expression, Function, GatherMode, Literal, Range, Span, Statement};

use super::builder::Rules;
use super::kinds::is_rare;
use super::operands::{child_blocks, expression_operands, statement_operands};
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
    /// Whether no stage has changed the module.
    pub is_as_validated: bool,
}

impl Edit for LocalRules {
    fn trigger(&self) -> Kinds {
        self.trigger
    }

    fn begin(&mut self, b: &mut Builder) {
        (b.rules, b.rule_trigger) = (self.rules, self.trigger);
        b.replacements.has_counts = self.is_as_validated;
    }

    fn expression(&mut self, b: &mut Builder, _: Value, expression: &Expression) -> Option<Value> {
        b.offer_expression(expression, b.kind(expression))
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
}

impl<E: Edit> Walk<'_, '_, '_, E> {
    fn prologue(&mut self, original: Range<Expression>) -> Block {
        self.b.block(|b| {
            self.edit.begin(b);
            if !self.trigger.intersects(Kinds::VARIABLE) {
                return;
            }
            for old in original {
                if b.kind(&b[old]).intersects(Kinds::VARIABLE) {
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
        let pending = &mut self.b.pending[first_pending..];
        let len = block.len() + pending.len();
        let (mut statements, mut spans) = (Vec::with_capacity(len), Vec::with_capacity(len));
        let old_spans: Vec<Span> = block.span_iter().map(|(_, &span)| span).collect();
        let take = |statement: &mut Statement| mem::replace(statement, Statement::Break);
        let (mut pending, mut next) = (pending.iter_mut(), 0);
        let end = Splice {
            index: block.len(),
            len: 0,
        };
        for Splice { index, len } in self.splices.drain(first_splice..).chain([end]) {
            statements.extend(block[next..index].iter_mut().map(take));
            spans.extend_from_slice(&old_spans[next..index]);
            for (statement, span) in pending.by_ref().take(len) {
                statements.push(take(statement));
                spans.push(*span);
            }
            next = index + 1;
        }
        self.b.pending.truncate(first_pending);
        // This moves runs of statements at once, which `Block::push` cannot.
        *block = Block::from_vec(statements);
        let slots = block.span_iter_mut().filter_map(|(_, span)| span);
        slots.zip(spans).for_each(|(slot, span)| *slot = span);
    }

    #[inline(always)]
    fn statement(&mut self, statement: &mut Statement, span: Span) -> bool {
        child_blocks(statement, |block| self.block(block));
        let mut stale = false;
        if self.b.replacements.reads_ahead > 0 {
            statement_operands(statement, |operand| {
                stale |= self.b.replacements.pass(operand)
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
        let (mut kept, mut next) = (start, start);
        while let Some((old, stale)) = self.next_candidate(next..end) {
            next = old.index() as u32 + 1;
            if kept == start {
                self.b.floor = self.b.pending.len();
            }
            if self.expression(old, stale, kept, span) {
                kept = next;
            }
        }
        if kept != start {
            self.keep(kept..end, span);
        }
        kept != start
    }

    /// The first of `values` that may be for the edit, and whether it read a replaced expression.
    #[inline(always)]
    fn next_candidate(&mut self, values: std::ops::Range<u32>) -> Option<(Value, bool)> {
        let Builder {
            function: Function { expressions, .. },
            replacements,
            ..
        } = &mut *self.b;
        let mut values = Range::from_index_range(values, expressions);
        let wants_common = self.trigger.has_common();
        if replacements.reads_ahead == 0 && !wants_common {
            let skipped = expressions[values.clone()].iter().position(is_rare)?;
            return Some((values.nth(skipped)?, false));
        }
        values.find_map(|value| {
            let (expression, mut stale) = (&mut expressions[value], false);
            if replacements.reads_ahead > 0 {
                expression_operands(expression, |operand| stale |= replacements.pass(operand));
            }
            (stale || wants_common || is_rare(expression)).then_some((value, stale))
        })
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
        if !stale && !self.b.kind(&self.b[old]).intersects(self.trigger) {
            return false;
        }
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
        // An expression that no `Emit` covers is dead, yet validation still reads its operands.
        if replacements.reads_ahead > 0 {
            let len = function.expressions.len();
            for value in original {
                let mut stale = false;
                expression_operands(&mut function.expressions[value], |operand| {
                    stale |= replacements.follow(operand)
                });
                if stale {
                    replacements.insert(value, value, len);
                    function.named_expressions.swap_remove(&value);
                }
            }
        }
        for &old in &replacements.old {
            function.expressions[old] = BLANK;
        }
    }
}
