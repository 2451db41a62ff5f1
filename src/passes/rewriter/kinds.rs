//! A one-word summary of the code in a function, so that most functions are never walked.

use naga::{Expression, Function, MathFunction, Module, ScalarKind, Statement, TypeInner};

/// A set of kinds of expression and statement.
#[derive(Clone, Copy, Default)]
pub struct Kinds(u128);

/// The bits below this one stand for the math functions.
const FIRST_NAMED: u32 = 96;

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(!0);
    pub const UNARY: Self = Self::named(0);
    pub const BINARY: Self = Self::named(1);
    pub const CONVERSION: Self = Self::named(2);
    pub const LOAD: Self = Self::named(3);
    /// `Access`, whose index is an expression.
    pub const ACCESS: Self = Self::named(4);
    pub const COMPOSE: Self = Self::named(5);
    pub const SAMPLE: Self = Self::named(6);
    /// A global, a local or an argument.
    pub const VARIABLE: Self = Self::named(7);
    /// A gather or a collective operation.
    pub const SUBGROUP: Self = Self::named(8);
    pub const STORE: Self = Self::named(9);
    pub const SWITCH: Self = Self::named(10);
    pub const CALL: Self = Self::named(11);
    /// An atomic operation. Only a module with a float atomic is searched for these.
    pub const FLOAT_ATOMIC: Self = Self::named(12);
    const OTHER: Self = Self::named(13);

    const fn named(index: u32) -> Self {
        Self(1 << (FIRST_NAMED + index))
    }

    /// Calls of these functions.
    pub const fn math(functions: &[MathFunction]) -> Self {
        match functions {
            [] => Self::NONE,
            [first, rest @ ..] => {
                assert!((*first as u32) < FIRST_NAMED);
                Self(1 << *first as u32).or(Self::math(rest))
            }
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(super) fn of_expression(expression: &Expression) -> Self {
        use Expression as E;
        match *expression {
            E::Math { fun, .. } => Self(1 << fun as u32),
            E::Unary { .. } => Self::UNARY,
            E::Binary { .. } => Self::BINARY,
            E::As { .. } => Self::CONVERSION,
            E::Load { .. } => Self::LOAD,
            E::Access { .. } => Self::ACCESS,
            E::Compose { .. } => Self::COMPOSE,
            E::ImageSample { .. } => Self::SAMPLE,
            E::GlobalVariable(_) | E::LocalVariable(_) | E::FunctionArgument(_) => Self::VARIABLE,
            E::SubgroupOperationResult { .. } => Self::SUBGROUP,
            _ => Self::OTHER,
        }
    }

    #[inline]
    pub(super) fn of_statement(statement: &Statement) -> Self {
        use Statement as S;
        match statement {
            S::Store { .. } => Self::STORE,
            S::Switch { .. } => Self::SWITCH,
            S::Call { .. } => Self::CALL,
            S::Atomic { .. } => Self::FLOAT_ATOMIC,
            S::SubgroupGather { .. } | S::SubgroupCollectiveOperation { .. } => Self::SUBGROUP,
            _ => Self::OTHER,
        }
    }

    /// The statements that leave no trace among the expressions, so any function may have them.
    pub(super) fn possible_statements(module: &Module) -> Self {
        let is_float_atomic = |inner: &TypeInner| matches!(inner, TypeInner::Atomic(scalar) if scalar.kind == ScalarKind::Float);
        let always = Self::STORE.or(Self::SWITCH).or(Self::CALL).or(Self::OTHER);
        if module
            .types
            .iter()
            .any(|(_, ty)| is_float_atomic(&ty.inner))
        {
            always.or(Self::FLOAT_ATOMIC)
        } else {
            always
        }
    }

    pub(super) fn of_expressions(function: &Function) -> Self {
        let all = &function.expressions[function.expressions.range_from(0)];
        all.iter()
            .map(Self::of_expression)
            .fold(Self::NONE, Self::or)
    }
}
