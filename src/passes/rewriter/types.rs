//! The type of each expression of a function that is being edited.

use naga::proc::{ResolveContext, ResolveError, TypeResolution};
use naga::valid::FunctionInfo;
use naga::{Expression, Function, MathFunction, Module, TypeInner};

use super::{Kinds, Value};

/// Edits only append, so validation's answers stay right for the expressions that it saw.
#[derive(Default)]
pub(super) struct Types<'a> {
    validated: Option<&'a FunctionInfo>,
    appended: Vec<TypeResolution>,
}

impl<'a> Types<'a> {
    pub fn new(info: &'a FunctionInfo) -> Self {
        Self {
            validated: Some(info),
            appended: Vec::new(),
        }
    }

    fn validated_len(&self) -> usize {
        self.validated.map_or(0, FunctionInfo::expression_count)
    }

    #[inline]
    pub fn get(&self, value: Value) -> &TypeResolution {
        match self.validated {
            Some(info) if value.index() < info.expression_count() => &info[value].ty,
            _ => &self.appended[value.index() - self.validated_len()],
        }
    }

    /// As naga's `inner_with`, which is not inlined.
    #[inline(always)]
    pub fn inner<'s>(&'s self, value: Value, module: &'s Module) -> &'s TypeInner {
        match self.get(value) {
            TypeResolution::Handle(handle) => &module.types[*handle].inner,
            TypeResolution::Value(inner) => inner,
        }
    }

    #[inline]
    pub fn rare_kinds<'s>(
        &'s self,
        module: &'s Module,
        function: &'s Function,
    ) -> impl Iterator<Item = Kinds> {
        Kinds::of_rare(function, move |value| self.inner(value, module))
    }

    /// Whether there are expressions that validation has not seen.
    pub fn has_grown(&self) -> bool {
        !self.appended.is_empty()
    }

    /// How often `value` was read when the function was validated, if it existed then.
    pub fn use_count(&self, value: Value) -> Option<usize> {
        let info = self
            .validated
            .filter(|info| value.index() < info.expression_count())?;
        Some(info[value].ref_count)
    }

    /// Records the type of the next expression.
    #[inline]
    pub fn push(&mut self, ty: TypeResolution) {
        if self.appended.is_empty() {
            self.appended.reserve(super::TYPICAL_EDIT);
        }
        self.appended.push(ty);
    }

    /// Works out the types of the expressions that have none yet.
    pub fn catch_up(&mut self, module: &Module, function: &Function) -> Result<(), ResolveError> {
        let known = self.validated_len() + self.appended.len();
        for expression in &function.expressions[function.expressions.range_from(known)] {
            self.push(self.resolve(module, function, expression)?);
        }
        Ok(())
    }

    pub fn resolve(
        &self,
        module: &Module,
        function: &Function,
        expression: &Expression,
    ) -> Result<TypeResolution, ResolveError> {
        use MathFunction::{Abs, Clamp, Max, Min, Saturate};
        // naga would search the function's overloads, which costs more than the rest of an edit.
        if let Expression::Math {
            fun: Abs | Clamp | Max | Min | Saturate,
            arg,
            ..
        } = *expression
        {
            return Ok(self.get(arg).clone());
        }
        ResolveContext::with_locals(module, &function.local_variables, &function.arguments)
            .resolve(expression, |operand| Ok(self.get(operand)))
    }
}
