//! Chains of indices into variables and values, and control flow over an index.

use naga::{BinaryOperator as Op, Expression, Literal, Scalar, Statement};

use super::{Builder, Value};

/// One step into a struct, an array, a matrix or a vector.
#[derive(Clone, Copy)]
pub enum Index {
    Fixed(u32),
    Computed(Value),
}

impl Index {
    /// What `expression` indexes, and with what.
    pub fn of(expression: &Expression) -> Option<(Value, Self)> {
        match *expression {
            Expression::AccessIndex { base, index } => Some((base, Self::Fixed(index))),
            Expression::Access { base, index } => Some((base, Self::Computed(index))),
            _ => None,
        }
    }
}

impl Builder<'_, '_> {
    /// The variable or argument that `pointer` points into, and the expressions that lead from
    /// there to `pointer`.
    pub fn chain(&self, mut pointer: Value) -> (Value, Vec<Value>) {
        let mut links = Vec::new();
        while let Some((base, _)) = Index::of(&self[pointer]) {
            links.push(pointer);
            pointer = base;
        }
        links.reverse();
        (pointer, links)
    }

    /// The base and the index of `access`, if a back end will not see the index as a constant.
    pub fn run_time_access(&self, access: Value) -> Option<(Value, Value)> {
        match self[access] {
            Expression::Access { base, index } if self[index].is_dynamic_index() => {
                Some((base, index))
            }
            _ => None,
        }
    }

    pub fn index(&mut self, base: Value, index: Index) -> Value {
        match index {
            Index::Fixed(index) => self.part(base, index),
            Index::Computed(index) => self.push(Expression::Access { base, index }),
        }
    }

    /// Takes the steps of `links`, a part of a [`chain`](Self::chain), from another base.
    pub fn retrace(&mut self, base: Value, links: &[Value]) -> Value {
        links
            .iter()
            .fold(base, |base, &link| match Index::of(&self[link]) {
                Some((_, index)) => self.index(base, index),
                None => base,
            })
    }

    /// An `if` chain with one arm for each `index` below `len`. The last arm also takes an index
    /// that is out of range, as naga's bounds checks do.
    pub fn branch_on(&mut self, index: Value, len: u32, arm: &mut dyn FnMut(&mut Self, u32)) {
        let index = self.convert(index, Scalar::U32);
        self.branch_from(0, index, len, arm);
    }

    fn branch_from(
        &mut self,
        first: u32,
        index: Value,
        len: u32,
        arm: &mut dyn FnMut(&mut Self, u32),
    ) {
        if first + 1 == len {
            return arm(self, first);
        }
        let literal = self.u32(first);
        let condition = self.binary(index, Op::Equal, literal);
        let accept = self.block(|b| arm(b, first));
        let reject = self.block(|b| b.branch_from(first + 1, index, len, arm));
        self.statement(Statement::If {
            condition,
            accept,
            reject,
        });
    }

    /// A loop that runs `body` with each index below `len`, which is not zero.
    pub fn repeat(&mut self, len: u32, body: impl FnOnce(&mut Self, Value)) {
        let [zero, one, len] = [0, 1, len].map(|n| self.push(Expression::Literal(Literal::U32(n))));
        let ty = self.ty_handle(zero);
        let counter = self.local("element", ty);
        self.store(counter, zero);
        let (mut index, mut break_if) = (zero, None);
        let body = self.block(|b| {
            index = b.load(counter);
            body(b, index);
        });
        let continuing = self.block(|b| {
            let next = b.binary(index, Op::Add, one);
            b.store(counter, next);
            break_if = Some(b.binary(next, Op::GreaterEqual, len));
        });
        self.statement(Statement::Loop {
            body,
            continuing,
            break_if,
        });
    }
}
