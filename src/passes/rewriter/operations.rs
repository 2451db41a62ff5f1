//! Shorthand for the code that passes build most.

use naga::proc::TypeResolution;
use naga::{
    BinaryOperator, Expression, Handle, Literal, LocalVariable, MathFunction, Scalar, ScalarKind,
    Span, Statement, Type, TypeInner, VectorSize,
};

use super::{Builder, Value};

/// The type of a scalar or a vector.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    pub size: Option<VectorSize>,
    pub scalar: Scalar,
}

impl Shape {
    pub fn of(inner: &TypeInner) -> Option<Self> {
        let (size, scalar) = inner.vector_size_and_scalar()?;
        Some(Self { size, scalar })
    }

    /// The same number of lanes, of another type.
    pub fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn lanes(self) -> u32 {
        self.size.map_or(1, u32::from)
    }

    pub fn is_float(self) -> bool {
        self.scalar.kind == ScalarKind::Float
    }

    pub fn inner(self) -> TypeInner {
        match self.size {
            Some(size) => self.scalar.to_inner_vector(size),
            None => self.scalar.to_inner_scalar(),
        }
    }
}

impl Builder<'_, '_> {
    /// The type of `value`, if it is a scalar or a vector.
    #[inline]
    pub fn shape(&self, value: Value) -> Option<Shape> {
        Shape::of(self.ty(value))
    }

    /// Finds or declares an unnamed type.
    pub fn declare(&mut self, inner: TypeInner) -> Handle<Type> {
        self.module_mut()
            .types
            .insert(Type { name: None, inner }, Span::UNDEFINED)
    }

    pub fn declare_resolved(&mut self, ty: TypeResolution) -> Handle<Type> {
        match ty {
            TypeResolution::Handle(handle) => handle,
            TypeResolution::Value(inner) => self.declare(inner),
        }
    }

    /// The type of `value`, declared if need be.
    pub fn ty_handle(&mut self, value: Value) -> Handle<Type> {
        self.declare_resolved(self.resolution(value).clone())
    }

    /// The type that `pointer` points to, or the type of a value that is no pointer.
    pub fn pointee(&self, pointer: Value) -> TypeResolution {
        self.ty(pointer)
            .pointer_base_type()
            .unwrap_or_else(|| self.resolution(pointer).clone())
    }

    /// Whether `value` is a constant scalar or vector whose lanes all pass `test`.
    pub fn is_constant(&self, value: Value, test: impl Fn(Literal) -> bool) -> bool {
        let module = self.module();
        let mut unvisited = vec![(&self.function.expressions, value)];
        while let Some((arena, value)) = unvisited.pop() {
            let literal = match arena[value] {
                Expression::Literal(literal) => Some(literal),
                Expression::ZeroValue(ty) => {
                    module.types[ty].inner.scalar().and_then(Literal::zero)
                }
                Expression::Constant(constant) => {
                    unvisited.push((&module.global_expressions, module.constants[constant].init));
                    continue;
                }
                Expression::Splat { value, .. } => {
                    unvisited.push((arena, value));
                    continue;
                }
                Expression::Compose { ref components, .. } => {
                    unvisited.extend(components.iter().map(|&component| (arena, component)));
                    continue;
                }
                _ => None,
            };
            if !literal.is_some_and(&test) {
                return false;
            }
        }
        true
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.push(Expression::Literal(Literal::U32(value)))
    }

    /// `literal` in every lane of `shape`.
    pub fn splat(&mut self, shape: Shape, literal: Literal) -> Value {
        let value = self.push(Expression::Literal(literal));
        self.spread(shape, value)
    }

    /// A small whole number in every lane of `shape`, which is numeric.
    pub fn number(&mut self, shape: Shape, value: u8) -> Value {
        let literal = Literal::new(value, shape.scalar).expect("the shape is numeric");
        self.splat(shape, literal)
    }

    /// A scalar in every lane of `shape`.
    pub fn spread(&mut self, shape: Shape, value: Value) -> Value {
        match shape.size {
            Some(size) => self.push(Expression::Splat { size, value }),
            None => value,
        }
    }

    pub fn zero(&mut self, ty: Handle<Type>) -> Value {
        self.push(Expression::ZeroValue(ty))
    }

    pub fn binary(&mut self, left: Value, op: BinaryOperator, right: Value) -> Value {
        self.push(Expression::Binary { op, left, right })
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Value]) -> Value {
        let optional = |index| arguments.get(index).copied();
        self.push(Expression::Math {
            fun,
            arg: arguments[0],
            arg1: optional(1),
            arg2: optional(2),
            arg3: optional(3),
        })
    }

    /// `accept` where `condition` holds, else `reject`.
    pub fn select(&mut self, condition: Value, accept: Value, reject: Value) -> Value {
        self.push(Expression::Select {
            condition,
            accept,
            reject,
        })
    }

    /// Converts each lane to `target`, unless it has that type already.
    pub fn convert(&mut self, value: Value, target: Scalar) -> Value {
        if self.ty(value).scalar() == Some(target) {
            return value;
        }
        self.push(Expression::As {
            expr: value,
            target,
        })
    }

    /// Reads the bits of `value` as `shape`.
    pub fn bitcast(&mut self, value: Value, shape: Shape) -> Value {
        if self.shape(value) == Some(shape) {
            return value;
        }
        let ty = self.declare(shape.inner());
        self.push(Expression::Bitcast { expr: value, ty })
    }

    /// A lane, column, element or member of a value, or a pointer to it from a pointer.
    pub fn part(&mut self, base: Value, index: u32) -> Value {
        let known = match (&self[base], self.ty(base)) {
            (&Expression::Splat { value, .. }, _) => Some(value),
            (Expression::Compose { components, .. }, inner)
                if inner.components() == Some(components.len() as u32) =>
            {
                components.get(index as usize).copied()
            }
            _ => None,
        };
        known.unwrap_or_else(|| self.push(Expression::AccessIndex { base, index }))
    }

    /// A lane of a vector, for use as an argument. Seeing through a `let` could turn a run-time
    /// argument into a constant one, for which WGSL has stricter rules.
    fn argument_lane(&mut self, base: Value, index: u32) -> Value {
        let is_built = matches!(
            self[base],
            Expression::Splat { .. } | Expression::Compose { .. }
        );
        if is_built && !self.function.named_expressions.contains_key(&base) {
            self.part(base, index)
        } else {
            self.push(Expression::AccessIndex { base, index })
        }
    }

    pub fn compose(&mut self, ty: Handle<Type>, components: Vec<Value>) -> Value {
        self.push(Expression::Compose { ty, components })
    }

    /// A value of `shape`, built lane by lane.
    pub fn vector(&mut self, shape: Shape, mut lane: impl FnMut(&mut Self, u32) -> Value) -> Value {
        if shape.size.is_none() {
            return lane(self, 0);
        }
        let lanes = (0..shape.lanes()).map(|index| lane(self, index)).collect();
        let ty = self.declare(shape.inner());
        self.compose(ty, lanes)
    }

    /// One scalar call of `fun` for each lane of the arguments, which all have type `shape`.
    pub fn math_by_lane(
        &mut self,
        shape: Shape,
        fun: MathFunction,
        arguments: [Option<Value>; 3],
    ) -> Value {
        self.vector(shape, |b, lane| {
            let [arg, arg1, arg2] =
                arguments.map(|argument| argument.map(|vector| b.argument_lane(vector, lane)));
            let arg = arg.expect("every math function has an argument");
            b.push(Expression::Math {
                fun,
                arg,
                arg1,
                arg2,
                arg3: None,
            })
        })
    }

    /// Declares a variable and returns a pointer to it. It is zeroed once for each call, not each
    /// time this code runs.
    pub fn local(&mut self, name: &str, ty: Handle<Type>) -> Value {
        let local = LocalVariable {
            name: Some(name.to_owned()),
            ty,
            init: None,
        };
        let handle = self.function.local_variables.append(local, self.span);
        self.push(Expression::LocalVariable(handle))
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.push(Expression::Load { pointer })
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.statement(Statement::Store { pointer, value });
    }
}
