//! A short summary of the code in a function, so that most functions are never walked.

use naga::{
    Expression, Function, MathFunction, Module, ScalarKind, Statement, TypeInner, UnaryOperator,
};

use super::Value;

/// A set of kinds of expression and statement.
#[derive(Clone, Copy, Default)]
pub struct Kinds([u64; 3]);

/// From this bit on, each math function has one for scalar arguments and one for the others.
const FIRST_MATH: usize = 16;

impl Kinds {
    pub const NONE: Self = Self([0; 3]);
    pub const ALL: Self = Self([!0; 3]);
    pub const FLOAT_NEGATION: Self = Self::at(0);
    pub const BINARY: Self = Self::at(1);
    /// A conversion of a vector of floats to integers.
    pub const VECTOR_TO_INTEGERS: Self = Self::at(2);
    pub const LOAD: Self = Self::at(3);
    /// `Access`, whose index is an expression.
    pub const ACCESS: Self = Self::at(4);
    pub const COMPOSE: Self = Self::at(5);
    pub const CLAMPED_SAMPLE: Self = Self::at(6);
    pub const DEPTH_COMPARISON: Self = Self::at(7);
    /// A global, a local or an argument.
    pub const VARIABLE: Self = Self::at(8);
    /// A gather or a collective operation.
    pub const SUBGROUP: Self = Self::at(9);
    pub const STORE: Self = Self::at(10);
    pub const SWITCH: Self = Self::at(11);
    pub const CALL: Self = Self::at(12);
    /// An atomic operation. Only a module with a float atomic is searched for these.
    pub const FLOAT_ATOMIC: Self = Self::at(13);
    const OTHER: Self = Self::at(14);

    /// Nearly every function has these expressions, so none is searched for them.
    const COMMON: Self = (Self::BINARY.or(Self::LOAD).or(Self::ACCESS))
        .or(Self::COMPOSE.or(Self::VARIABLE).or(Self::OTHER));

    const fn at(bit: usize) -> Self {
        assert!(bit < 192);
        let (word, bit) = (bit / 64, bit % 64);
        Self([
            ((word == 0) as u64) << bit,
            ((word == 1) as u64) << bit,
            ((word == 2) as u64) << bit,
        ])
    }

    const fn calls(functions: &[MathFunction], on_vectors: bool) -> Self {
        match functions {
            [] => Self::NONE,
            [first, rest @ ..] => Self::call(*first, on_vectors).or(Self::calls(rest, on_vectors)),
        }
    }

    const fn call(function: MathFunction, on_vector: bool) -> Self {
        Self::at(FIRST_MATH + 2 * function as usize + on_vector as usize)
    }

    /// Calls of these functions.
    pub const fn math(functions: &[MathFunction]) -> Self {
        Self::scalar_math(functions).or(Self::vector_math(functions))
    }

    /// Calls of these functions whose first argument is a scalar.
    pub const fn scalar_math(functions: &[MathFunction]) -> Self {
        Self::calls(functions, false)
    }

    /// Calls of these functions whose first argument is no scalar.
    pub const fn vector_math(functions: &[MathFunction]) -> Self {
        Self::calls(functions, true)
    }

    pub const fn or(self, Self(other): Self) -> Self {
        let Self([first, second, third]) = self;
        Self([first | other[0], second | other[1], third | other[2]])
    }

    pub const fn intersects(self, Self(other): Self) -> bool {
        let Self([first, second, third]) = self;
        first & other[0] | second & other[1] | third & other[2] != 0
    }

    /// Whether these include expressions that are not [rare](is_rare).
    pub(super) const fn has_common(self) -> bool {
        self.intersects(Self::COMMON)
    }

    /// `ty` gives the types of the operands.
    #[inline(always)]
    pub(super) fn of_expression<'a>(
        expression: &Expression,
        ty: impl Fn(Value) -> &'a TypeInner,
    ) -> Self {
        let is_float = |inner: &TypeInner| inner.scalar_kind() == Some(ScalarKind::Float);
        let is_scalar = |inner: &TypeInner| matches!(inner, TypeInner::Scalar(_));
        match *expression {
            Expression::Math { fun, arg, .. } => Self::call(fun, !is_scalar(ty(arg))),
            Expression::Unary {
                op: UnaryOperator::Negate,
                expr,
            } if is_float(ty(expr)) => Self::FLOAT_NEGATION,
            Expression::As { expr, target }
                if matches!(target.kind, ScalarKind::Sint | ScalarKind::Uint)
                    && !is_scalar(ty(expr))
                    && is_float(ty(expr)) =>
            {
                Self::VECTOR_TO_INTEGERS
            }
            Expression::ImageSample {
                clamp_to_edge: true,
                ..
            } => Self::CLAMPED_SAMPLE,
            Expression::ImageSample {
                depth_ref: Some(_), ..
            } => Self::DEPTH_COMPARISON,
            Expression::SubgroupOperationResult { .. } => Self::SUBGROUP,
            Expression::Binary { .. } => Self::BINARY,
            Expression::Load { .. } => Self::LOAD,
            Expression::Access { .. } => Self::ACCESS,
            Expression::Compose { .. } => Self::COMPOSE,
            Expression::GlobalVariable(_)
            | Expression::LocalVariable(_)
            | Expression::FunctionArgument(_) => Self::VARIABLE,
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

    /// What any function is taken to have: common expressions, and the statements that leave no
    /// trace among the expressions.
    pub(super) fn presumed(module: &Module) -> Self {
        let mut atomics = module.types.iter().filter_map(|(_, ty)| match ty.inner {
            TypeInner::Atomic(scalar) => Some(scalar.kind),
            _ => None,
        });
        let always = Self::STORE.or(Self::SWITCH).or(Self::CALL).or(Self::COMMON);
        if atomics.any(|kind| kind == ScalarKind::Float) {
            always.or(Self::FLOAT_ATOMIC)
        } else {
            always
        }
    }

    /// The kind of each of the function's rare expressions.
    #[inline]
    pub(super) fn of_rare<'a>(
        function: &Function,
        ty: impl Fn(Value) -> &'a TypeInner + Copy,
    ) -> impl Iterator<Item = Self> {
        let all = function.expressions[function.expressions.range_from(0)].iter();
        let rare = all.filter(|expression| is_rare(expression));
        rare.map(move |expression| Self::of_expression(expression, ty))
    }
}

/// One test of a bit, where telling the kind takes a jump that is often mispredicted.
#[inline(always)]
pub(super) fn is_rare(expression: &Expression) -> bool {
    use Expression as E;
    matches!(
        expression,
        E::Math { .. }
            | E::Unary { .. }
            | E::As { .. }
            | E::ImageSample { .. }
            | E::SubgroupOperationResult { .. }
    )
}
