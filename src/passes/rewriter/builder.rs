//! Appends code to one function, at the place that the walk has reached.

use std::{mem, ops};

use naga::proc::TypeResolution;
use naga::{Block, Expression, Function, Module, Range, Scalar, Span, Statement, TypeInner};

use super::operands::{expression_operands, needs_emit, statement_operands};
use super::{FunctionId, Kinds, Rewriter, Summary, TYPICAL_EDIT, Value};
use crate::passes::PassError;
use crate::passes::pass::{self, Action};
use crate::passes::report::Site;
use crate::passes::workarounds::PASSES;
use crate::{Toggle, ToggleSet, Toggles};

/// A set of positions in [`PASSES`].
#[derive(Clone, Copy, Default)]
pub(super) struct Rules(u64);

const _: () = assert!(PASSES.len() <= u64::BITS as usize);

/// The toggles that have a pass, and for each toggle the position of that.
static REGISTERED: (ToggleSet, [u8; Toggle::ALL.len()]) = {
    let (mut all, mut positions, mut index) = (ToggleSet::EMPTY, [0; Toggle::ALL.len()], 0);
    while index < PASSES.len() {
        all.insert(PASSES[index].toggle);
        positions[PASSES[index].toggle as usize] = index as u8;
        index += 1;
    }
    (all, positions)
};

impl Rules {
    /// The passes that are to run.
    pub fn running(toggles: &Toggles) -> Self {
        let (all, positions) = &REGISTERED;
        let mut rules = Self::default();
        (toggles.enabled() & *all).iter().for_each(|toggle| {
            if pass::runs(toggle, toggles) {
                rules.insert(positions[toggle as usize].into());
            }
        });
        rules
    }

    pub fn insert(&mut self, index: usize) {
        self.0 |= 1 << index;
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        crate::Set::<Self>::from_bits(self.0).indices()
    }
}

/// Which expression took the place of which.
#[derive(Default)]
pub(super) struct Replacements {
    /// Empty until there is one.
    by_old: Vec<Option<Value>>,
    pub old: Vec<Value>,
    /// At most this many reads of them are still ahead of the walk. At 0 it need not look.
    pub reads_ahead: usize,
    /// Whether validation's counts of reads still hold for the function.
    pub has_counts: bool,
}

impl Replacements {
    /// Points `operand` at its replacement, and says whether it has one.
    #[inline(always)]
    pub fn follow(&self, operand: &mut Value) -> bool {
        let replacement = self.by_old.get(operand.index()).copied().flatten();
        replacement.map(|value| *operand = value).is_some()
    }

    /// [`Self::follow`] for an operand that the walk has come to.
    #[inline(always)]
    pub fn pass(&mut self, operand: &mut Value) -> bool {
        let is_stale = self.follow(operand);
        self.reads_ahead = self.reads_ahead.saturating_sub(is_stale.into());
        is_stale
    }

    /// `len` is the number of expressions in the function.
    pub fn insert(&mut self, old: Value, new: Value, len: usize) {
        if self.by_old.len() <= old.index() {
            self.by_old.resize(len, None);
        }
        self.by_old[old.index()] = Some(new);
        self.old.push(old);
    }
}

/// A function that is being edited.
///
/// New code runs just before the expression or statement on offer, and takes its span. Building
/// never fails: the first error is kept, and ends the walk.
pub struct Builder<'r, 'a> {
    rewriter: &'r mut Rewriter<'a>,
    id: FunctionId,
    /// Taken out of the module, and without its body while that is walked.
    pub function: Function,
    pub(super) summary: Summary<'a>,
    pub(super) replacements: Replacements,
    /// New statements, until the block that they belong to is put together.
    pub(super) pending: Vec<(Statement, Span)>,
    /// Where the statements that are being built now begin in `pending`.
    pub(super) floor: usize,
    pub(super) span: Span,
    /// The local rewrites to which new code is offered, and what they look for.
    pub(super) rules: Rules,
    pub(super) rule_trigger: Kinds,
    /// Where this function's entries begin in the report.
    first_site: usize,
    pub(super) error: Option<PassError>,
}

impl ops::Index<Value> for Builder<'_, '_> {
    type Output = Expression;

    fn index(&self, value: Value) -> &Expression {
        &self.function.expressions[value]
    }
}

impl<'r, 'a> Builder<'r, 'a> {
    pub(super) fn open(rewriter: &'r mut Rewriter<'a>, id: FunctionId) -> Self {
        Self {
            id,
            function: mem::take(id.get_mut(rewriter.module)),
            summary: mem::take(&mut rewriter.summaries[id.index(rewriter.module)]),
            replacements: Replacements::default(),
            pending: Vec::new(),
            floor: 0,
            span: Span::UNDEFINED,
            rules: Rules::default(),
            rule_trigger: Kinds::NONE,
            first_site: rewriter.sites.len(),
            error: None,
            rewriter,
        }
    }

    pub(super) fn close(self) -> Result<(), PassError> {
        let Rewriter {
            module, summaries, ..
        } = self.rewriter;
        summaries[self.id.index(module)] = self.summary;
        *self.id.get_mut(module) = self.function;
        self.error.map_or(Ok(()), Err)
    }

    pub fn id(&self) -> FunctionId {
        self.id
    }

    /// The module, less this function.
    pub fn module(&self) -> &Module {
        self.rewriter.module
    }

    pub fn module_mut(&mut self) -> &mut Module {
        self.rewriter.module
    }

    pub(super) fn resolution(&self, value: Value) -> &TypeResolution {
        self.summary.types.get(value)
    }

    /// The type of `value`.
    #[inline]
    pub fn ty(&self, value: Value) -> &TypeInner {
        self.summary.types.inner(value, self.module())
    }

    pub(super) fn kind(&self, expression: &Expression) -> Kinds {
        Kinds::of_expression(expression, |operand| self.ty(operand))
    }

    /// Whether a back end that writes text is sure to spell `value` out where it is used, and not
    /// to keep it in a variable.
    pub fn is_inlined(&self, value: Value) -> bool {
        self.summary.types.use_count(value) == Some(1)
            && !self.function.named_expressions.contains_key(&value)
    }

    /// Adds an expression, or what the local rewrites make of it.
    pub fn push(&mut self, mut expression: Expression) -> Value {
        expression_operands(&mut expression, |operand| {
            self.replacements.follow(operand);
        });
        let kind = self.kind(&expression);
        if let Some(value) = self.offer_expression(&expression, kind) {
            return value;
        }
        self.summary.kinds = self.summary.kinds.or(kind);
        self.reserve(1);
        let ty = self.resolve(&expression);
        self.append(expression, ty)
    }

    /// Adds a statement, or what the local rewrites make of it.
    pub fn statement(&mut self, mut statement: Statement) {
        statement_operands(&mut statement, |operand| {
            self.replacements.follow(operand);
        });
        if self.offer_statement(&mut statement).is_none() {
            self.reserve(1);
            self.pend(statement);
        }
    }

    /// Collects what `build` adds into a block. Values made there cannot be used outside it.
    pub fn block(&mut self, build: impl FnOnce(&mut Self)) -> Block {
        let outer = mem::replace(&mut self.floor, self.pending.len());
        build(self);
        let mut block = Block::with_capacity(self.pending.len() - self.floor);
        for (statement, span) in self.pending.drain(self.floor..) {
            block.push(statement, span);
        }
        self.floor = outer;
        block
    }

    /// Makes all later code read `new` where it read `old`, which goes away.
    ///
    /// The walk does this for an expression; a statement's rewrite does it for the result.
    pub fn replace(&mut self, old: Value, mut new: Value) {
        self.replacements.follow(&mut new);
        let len = self.function.expressions.len();
        self.replacements.insert(old, new, len);
        let Replacements {
            reads_ahead,
            has_counts,
            ..
        } = &mut self.replacements;
        let reads = self.summary.types.use_count(old).filter(|_| *has_counts);
        *reads_ahead = reads_ahead.saturating_add(reads.unwrap_or(usize::MAX));
        // A name is all that keeps `_ = resource` in an automatic pipeline layout.
        let names = &mut self.function.named_expressions;
        if let Some(name) = names.swap_remove(&old) {
            names.entry(new).or_insert(name);
        }
    }

    /// Reports one change in this function. Local rewrites are counted for them.
    pub fn count(&mut self) {
        let Rewriter {
            module,
            sites,
            toggle,
            ..
        } = &mut *self.rewriter;
        match sites[self.first_site..]
            .iter_mut()
            .find(|site| site.toggle == *toggle)
        {
            Some(site) => site.count += 1,
            None => sites.push(Site {
                toggle: *toggle,
                function: match self.id {
                    FunctionId::Function(_) => self.function.name.clone(),
                    FunctionId::EntryPoint(index) => Some(module.entry_points[index].name.clone()),
                },
                count: 1,
            }),
        }
    }

    /// Charges `size` to the growth limit, and says whether building may go on. Code that unrolls
    /// a type must ask as it goes, since a small shader can declare a huge one.
    #[inline]
    pub fn reserve(&mut self, size: usize) -> bool {
        if let Err(error) = self.rewriter.grow(size) {
            self.error.get_or_insert(error);
        }
        self.error.is_none()
    }

    pub(super) fn resolve(&mut self, expression: &Expression) -> TypeResolution {
        let resolved = self
            .summary
            .types
            .resolve(self.module(), &self.function, expression);
        resolved.unwrap_or_else(|source| {
            let toggle = self.rewriter.toggle;
            self.error
                .get_or_insert(PassError::IllTyped { toggle, source });
            TypeResolution::Value(TypeInner::Scalar(Scalar::U32))
        })
    }

    pub(super) fn append(&mut self, expression: Expression, ty: TypeResolution) -> Value {
        let emit = needs_emit(&expression);
        let value = self.function.expressions.append(expression, self.span);
        self.summary.types.push(ty);
        if emit {
            if let [.., (Statement::Emit(range), _)] = &mut self.pending[self.floor..]
                && let Some((first, last)) = range.first_and_last()
                && last.index() + 1 == value.index()
            {
                *range = Range::new_from_bounds(first, value);
            } else {
                self.pend(Statement::Emit(Range::new_from_bounds(value, value)));
            }
        }
        value
    }

    pub(super) fn pend(&mut self, statement: Statement) {
        if self.pending.capacity() == 0 {
            self.pending.reserve(TYPICAL_EDIT / 4);
        }
        self.pending.push((statement, self.span));
    }

    #[inline]
    pub(super) fn offer_expression(
        &mut self,
        expression: &Expression,
        kind: Kinds,
    ) -> Option<Value> {
        self.offer(kind, |builder, action| match action {
            Action::Expression(rule) | Action::Both(rule, _) => rule(builder, expression),
            Action::Statement(_) | Action::Stage(_) => None,
        })
    }

    pub(super) fn offer_statement(&mut self, statement: &mut Statement) -> Option<()> {
        self.offer(
            Kinds::of_statement(statement),
            |builder, action| match action {
                Action::Statement(rule) | Action::Both(_, rule) => rule(builder, statement),
                Action::Expression(_) | Action::Stage(_) => None,
            },
        )
    }

    /// Tries the local rewrites until one applies. None is offered what it builds itself, so the
    /// recursion ends.
    #[inline]
    fn offer<T>(
        &mut self,
        kind: Kinds,
        mut attempt: impl FnMut(&mut Self, &Action) -> Option<T>,
    ) -> Option<T> {
        if !kind.intersects(self.rule_trigger) {
            return None;
        }
        let (rules, outer) = (self.rules, self.rewriter.toggle);
        let mut triggered = rules
            .iter()
            .filter(|&index| PASSES[index].trigger.intersects(kind));
        let outcome = triggered.find_map(|index| {
            self.rules = Rules(rules.0 & !(1 << index));
            self.rewriter.toggle = PASSES[index].toggle;
            attempt(self, &PASSES[index].action).inspect(|_| self.count())
        });
        (self.rules, self.rewriter.toggle) = (rules, outer);
        outcome
    }
}
