//! The walk that does the splitting.
//!
//! Each struct value, and each pointer to a struct variable, is replaced by a *token*: a literal
//! that nothing reads in the end, and that stands for a list of leaves. Code that takes a member
//! gets the leaf; code that needs the whole struct after all gets it put together on the spot.

use naga::{
    AddressSpace, Constant, FastHashMap, Function, FunctionArgument, FunctionResult,
    GlobalVariable, Handle, LocalVariable, Type, TypeInner,
};

use super::super::prelude::*;
use super::leaves::{Leaf, Leaves, global_part, members};
use crate::passes::rewriter::{expression_operands, statement_operands};

/// What a token stands for: values, or pointers.
#[derive(Clone)]
struct Parts {
    ty: Handle<Type>,
    leaves: Vec<Value>,
}

/// A function's parameter and result types before it was split.
struct Signature {
    parameters: Vec<Handle<Type>>,
    result: Option<Handle<Type>>,
}

/// A variable's type before it was split, and the variables that it became.
type Pieces<T> = FastHashMap<Handle<T>, (Handle<Type>, Vec<Handle<T>>)>;

pub struct Split {
    leaves: Leaves,
    globals: Pieces<GlobalVariable>,
    signatures: FastHashMap<Handle<Function>, Signature>,
    current: Current,
}

/// What is known about the function at hand.
#[derive(Default)]
struct Current {
    tokens: FastHashMap<Value, Parts>,
    locals: Pieces<LocalVariable>,
    /// The old type and the new position of each parameter.
    parameters: Vec<(Handle<Type>, u32)>,
    /// The old result, if it was split, and the pointers that take its place.
    result: Option<Parts>,
}

impl Split {
    /// Splits the `wanted` private variables. The first leaf takes the old one's place.
    pub fn new(
        rewriter: &mut Rewriter,
        leaves: Leaves,
        wanted: impl Fn(Handle<GlobalVariable>) -> bool,
    ) -> Result<Self, PassError> {
        let mut globals = Pieces::default();
        for handle in rewriter.module.global_variables.range_from(0) {
            let whole = rewriter.module.global_variables[handle].clone();
            if whole.space != AddressSpace::Private || !leaves.splits(whole.ty) || !wanted(handle) {
                continue;
            }
            rewriter.grow(leaves.count(whole.ty))?;
            rewriter.count();
            let module = &mut *rewriter.module;
            let pieces = leaves.of(module, whole.ty).into_iter().map(|leaf| GlobalVariable {
                name: leaf.name(whole.name.as_deref()),
                ty: leaf.member.ty,
                init: (whole.init).map(|init| global_part(module, init, &leaf.path, leaf.member.ty)),
                ..whole.clone()
            });
            let pieces = pieces.collect();
            globals.insert(handle, (whole.ty, spread(&mut module.global_variables, handle, pieces)));
        }
        Ok(Self {
            leaves,
            globals,
            signatures: FastHashMap::default(),
            current: Current::default(),
        })
    }

    /// Splits `functions`, which list callees first.
    pub fn functions(mut self, rewriter: &mut Rewriter, functions: Vec<FunctionId>) -> Result<(), PassError> {
        functions.into_iter().try_for_each(|id| rewriter.edit(id, &mut self))
    }

    fn split_parameters(&mut self, b: &mut Builder) {
        for whole in std::mem::take(&mut b.function.arguments) {
            let position = b.function.arguments.len() as u32;
            self.current.parameters.push((whole.ty, position));
            let Some(ty) = self.leaves.behind(b.module(), whole.ty) else {
                b.function.arguments.push(whole);
                continue;
            };
            let space = b.module().types[whole.ty].inner.pointer_space();
            self.add_parameters(b, ty, whole.name.as_deref(), space);
        }
    }

    fn add_parameters(&self, b: &mut Builder, ty: Handle<Type>, name: Option<&str>, space: Option<AddressSpace>) {
        if !b.reserve(self.leaves.count(ty)) {
            return;
        }
        let is_entry_point = matches!(b.id(), FunctionId::EntryPoint(_));
        for leaf in self.leaves.of(b.module(), ty) {
            let base = leaf.member.ty;
            let parameter = FunctionArgument {
                name: leaf.name(name),
                ty: space.map_or(base, |space| b.declare(TypeInner::Pointer { base, space })),
                binding: leaf.member.binding.filter(|_| is_entry_point),
            };
            b.function.arguments.push(parameter);
        }
        b.count();
    }

    /// A function returns its leaves through pointers. An entry point can only return a lone one.
    fn split_result(&mut self, b: &mut Builder) {
        let result = b.function.result.as_ref().map(|result| result.ty);
        let Some(ty) = result.filter(|&ty| self.leaves.splits(ty)) else {
            return;
        };
        let mut leaves = Vec::new();
        if let FunctionId::Function(_) = b.id() {
            let first = b.function.arguments.len() as u32;
            self.add_parameters(b, ty, Some("result"), Some(AddressSpace::Function));
            leaves = parameters(b, first..b.function.arguments.len() as u32);
            b.function.result = None;
        } else if let [only] = members(b.module(), ty) {
            let (ty, binding) = (only.ty, only.binding.clone());
            b.function.result = Some(FunctionResult { ty, binding });
            b.count();
        } else {
            return;
        }
        self.current.result = Some(Parts { ty, leaves });
    }

    fn split_locals(&mut self, b: &mut Builder) {
        for handle in b.function.local_variables.range_from(0) {
            let whole = b.function.local_variables[handle].clone();
            if !self.leaves.splits(whole.ty) || !b.reserve(self.leaves.count(whole.ty)) {
                continue;
            }
            let pieces = self.leaves.of(b.module(), whole.ty).into_iter().map(|leaf| {
                let init = match whole.init {
                    Some(init) => Some(constant_part(b, init, &leaf)?),
                    None => None,
                };
                let (name, ty) = (leaf.name(whole.name.as_deref()), leaf.member.ty);
                Some(LocalVariable { name, ty, init })
            });
            if let Some(pieces) = pieces.collect() {
                let pieces = spread(&mut b.function.local_variables, handle, pieces);
                self.current.locals.insert(handle, (whole.ty, pieces));
                b.count();
            }
        }
    }

    /// The token that takes the place of `old`. Its name goes to the leaves.
    fn token(&mut self, b: &mut Builder, old: Value, ty: Handle<Type>, leaves: Vec<Value>) -> Value {
        if let Some(whole) = b.function.named_expressions.swap_remove(&old) {
            for (leaf, &value) in self.leaves.of(b.module(), ty).iter().zip(&leaves) {
                if let Some(name) = leaf.name(Some(&whole)) {
                    b.function.named_expressions.entry(value).or_insert(name);
                }
            }
        }
        let token = b.u32(0);
        self.current.tokens.insert(token, Parts { ty, leaves });
        token
    }

    /// The leaves of a value of type `ty`, or pointers to them from a pointer.
    fn parts(&self, b: &mut Builder, value: Value, ty: Handle<Type>) -> Vec<Value> {
        if let Some(parts) = self.current.tokens.get(&value) {
            return parts.leaves.clone();
        }
        if !self.leaves.splits(ty) {
            return vec![value];
        }
        if !b.reserve(self.leaves.count(ty)) {
            return vec![value; self.leaves.count(ty)];
        }
        let leaves = self.leaves.of(b.module(), ty).into_iter();
        let part = |leaf: Leaf| {
            let step = |b: &mut Builder| leaf.path.iter().fold(value, |base, &index| b.part(base, index));
            constant_part(b, value, &leaf).unwrap_or_else(|| step(b))
        };
        leaves.map(part).collect()
    }

    /// The split type of `value`, or of what it points to.
    fn split_type(&self, b: &mut Builder, value: Value) -> Option<Handle<Type>> {
        if let Some(parts) = self.current.tokens.get(&value) {
            return Some(parts.ty);
        }
        let ty = match *b.ty(value) {
            TypeInner::Pointer { base, .. } => base,
            TypeInner::Struct { .. } => b.ty_handle(value),
            _ => return None,
        };
        self.leaves.splits(ty).then_some(ty)
    }

    /// Puts `operand` together again if it is a token, and says whether it was.
    fn rebuild(&self, b: &mut Builder, operand: &mut Value) -> bool {
        let parts = self.current.tokens.get(operand);
        let whole = parts.map(|parts| self.compose(b, parts.ty, &mut parts.leaves.iter()));
        whole.map(|whole| *operand = whole).is_some()
    }

    fn compose(&self, b: &mut Builder, ty: Handle<Type>, leaves: &mut std::slice::Iter<Value>) -> Value {
        if !self.leaves.splits(ty) {
            return *leaves.next().expect("a token has all leaves of its type");
        }
        let types: Vec<_> = members(b.module(), ty).iter().map(|member| member.ty).collect();
        let components = types.into_iter().map(|ty| self.compose(b, ty, leaves)).collect();
        b.compose(ty, components)
    }

    fn member(&mut self, b: &mut Builder, old: Value, base: Value, index: u32) -> Option<Value> {
        let ty = self.split_type(b, base)?;
        let members = members(b.module(), ty);
        let member = members[index as usize].ty;
        let Some(parts) = self.current.tokens.get(&base) else {
            // A member of a struct that stays needs no help, unless that struct is a constant.
            let (path, member) = (vec![index], members[index as usize].clone());
            return constant_part(b, base, &Leaf { path, member }).inspect(|_| b.count());
        };
        let before = members[..index as usize].iter().map(|m| self.leaves.count(m.ty));
        let leaves = parts.leaves[before.sum()..][..self.leaves.count(member)].to_vec();
        Some(match self.leaves.splits(member) {
            true => self.token(b, old, member, leaves),
            false => leaves[0],
        })
    }

    fn store(&self, b: &mut Builder, pointers: &[Value], value: Value, ty: Handle<Type>) {
        for (&pointer, value) in pointers.iter().zip(self.parts(b, value, ty)) {
            b.store(pointer, value);
        }
    }

    fn call(&mut self, b: &mut Builder, function: Handle<Function>, old: &[Value], result: Option<Value>) -> Option<()> {
        let signature = self.signatures.get(&function)?;
        let mut arguments = Vec::new();
        for (&argument, &ty) in old.iter().zip(&signature.parameters) {
            let ty = self.leaves.behind(b.module(), ty).unwrap_or(ty);
            arguments.extend(self.parts(b, argument, ty));
        }
        let Some(ty) = signature.result else {
            b.statement(Statement::Call { function, arguments, result });
            return Some(());
        };
        let leaves = self.leaves.of(b.module(), ty).into_iter();
        let local = |leaf: Leaf| b.local(&leaf.name(Some("returned")).unwrap_or_default(), leaf.member.ty);
        let pointers: Vec<_> = leaves.map(local).collect();
        arguments.extend(&pointers);
        b.statement(Statement::Call { function, arguments, result: None });
        if let Some(result) = result {
            let values = pointers.into_iter().map(|pointer| b.load(pointer)).collect();
            let token = self.token(b, result, ty, values);
            b.replace(result, token);
        }
        Some(())
    }
}

impl Edit for Split {
    fn trigger(&self) -> Kinds {
        Kinds::ALL
    }

    fn begin(&mut self, b: &mut Builder) {
        self.current = Current::default();
        let changes = self.leaves.in_signature(b.module(), &b.function);
        self.split_parameters(b);
        self.split_result(b);
        self.split_locals(b);
        if let (FunctionId::Function(handle), true) = (b.id(), changes) {
            let parameters = self.current.parameters.iter().map(|old| old.0).collect();
            let result = self.current.result.as_ref().map(|parts| parts.ty);
            self.signatures.insert(handle, Signature { parameters, result });
        }
    }

    fn expression(&mut self, b: &mut Builder, old: Value, expression: &Expression) -> Option<Value> {
        if !b.reserve(0) {
            return None;
        }
        let (ty, leaves) = match *expression {
            Expression::FunctionArgument(position) => {
                let (ty, first) = self.current.parameters[position as usize];
                let Some(ty) = self.leaves.behind(b.module(), ty) else {
                    return (first != position).then(|| b.push(Expression::FunctionArgument(first)));
                };
                (ty, parameters(b, first..first + self.leaves.count(ty) as u32))
            }
            Expression::LocalVariable(whole) => {
                let (ty, pieces) = self.current.locals.get(&whole)?;
                (*ty, pieces.iter().map(|&piece| b.push(Expression::LocalVariable(piece))).collect())
            }
            Expression::GlobalVariable(whole) => {
                let (ty, pieces) = self.globals.get(&whole)?;
                (*ty, pieces.iter().map(|&piece| b.push(Expression::GlobalVariable(piece))).collect())
            }
            Expression::AccessIndex { base, index } => return self.member(b, old, base, index),
            Expression::Load { pointer } => {
                let ty = self.split_type(b, pointer)?;
                let pointers = self.parts(b, pointer, ty);
                b.count();
                (ty, pointers.into_iter().map(|pointer| b.load(pointer)).collect())
            }
            Expression::Compose { ty, ref components } if self.leaves.splits(ty) => {
                let mut leaves = Vec::new();
                for (index, &component) in components.iter().enumerate() {
                    let member = members(b.module(), ty)[index].ty;
                    leaves.extend(self.parts(b, component, member));
                }
                b.count();
                (ty, leaves)
            }
            _ => {
                let (mut expression, mut rebuilt) = (expression.clone(), false);
                expression_operands(&mut expression, |operand| rebuilt |= self.rebuild(b, operand));
                return rebuilt.then(|| b.push(expression));
            }
        };
        Some(self.token(b, old, ty, leaves))
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        match *statement {
            Statement::Store { pointer, value } => {
                let ty = self.split_type(b, pointer)?;
                let pointers = self.parts(b, pointer, ty);
                self.store(b, &pointers, value, ty);
                b.count();
            }
            Statement::Return { value: Some(value) } if self.current.result.is_some() => {
                let Parts { ty, leaves } = self.current.result.as_ref()?;
                let value = match b.id() {
                    FunctionId::EntryPoint(_) => Some(self.parts(b, value, *ty)[0]),
                    FunctionId::Function(_) => {
                        self.store(b, leaves, value, *ty);
                        None
                    }
                };
                b.statement(Statement::Return { value });
            }
            Statement::Call { function, ref arguments, result } if self.signatures.contains_key(&function) => {
                self.call(b, function, arguments, result)?;
            }
            _ => {
                let mut rebuilt = false;
                statement_operands(statement, |operand| rebuilt |= self.rebuild(b, operand));
                rebuilt.then(|| b.statement(statement.clone()))?;
            }
        }
        Some(())
    }
}

fn parameters(b: &mut Builder, positions: std::ops::Range<u32>) -> Vec<Value> {
    positions.map(|position| b.push(Expression::FunctionArgument(position))).collect()
}

/// Puts the first of `pieces` in the place of `whole`, and the others at the end.
fn spread<T>(arena: &mut naga::Arena<T>, whole: Handle<T>, pieces: Vec<T>) -> Vec<Handle<T>> {
    let (span, mut pieces) = (arena.get_span(whole), pieces.into_iter());
    if let Some(first) = pieces.next() {
        arena[whole] = first;
    }
    std::iter::once(whole).chain(pieces.map(|piece| arena.append(piece, span))).collect()
}

/// A leaf of `value`, if it can be had without running any code.
fn constant_part(b: &mut Builder, mut value: Value, leaf: &Leaf) -> Option<Value> {
    let ty = leaf.member.ty;
    for (depth, &index) in leaf.path.iter().enumerate() {
        value = match b[value] {
            Expression::Compose { ref components, .. } => components[index as usize],
            Expression::ZeroValue(_) => return Some(b.zero(ty)),
            Expression::Constant(whole) => {
                let (span, module) = (naga::Span::UNDEFINED, b.module_mut());
                let init = global_part(module, module.constants[whole].init, &leaf.path[depth..], ty);
                let part = module.constants.append(Constant { name: None, ty, init }, span);
                return Some(b.push(Expression::Constant(part)));
            }
            _ => return None,
        };
    }
    Some(value)
}
