//! The members of a struct, and of the structs inside it, as one flat list.

use naga::{Expression, Function, Handle, Module, Span, StructMember, Type, TypeInner};

/// WGSL allows a function 255 parameters, and it may take one struct and return another.
const MOST_LEAVES: usize = 120;

/// A member that is not split further.
#[derive(Clone)]
pub struct Leaf {
    /// Its position in each struct on the way down.
    pub path: Vec<u32>,
    /// The member, named after the whole way down.
    pub member: StructMember,
}

impl Leaf {
    /// The name of this part of a variable.
    pub fn name(&self, whole: Option<&str>) -> Option<String> {
        let name = self.member.name.as_deref()?;
        Some(whole.map_or(name.into(), |whole| format!("{whole}_{name}")))
    }
}

/// How many leaves each type has, or 0 if it is not split.
pub struct Leaves(Vec<usize>);

impl Leaves {
    pub fn new(module: &Module, wanted: impl Fn(Handle<Type>) -> bool) -> Self {
        // Whether a type's values can be copied, and how many leaves it would have.
        let mut facts: Vec<(bool, usize)> = Vec::with_capacity(module.types.len());
        let counts = module.types.iter().map(|(handle, ty)| {
            let fact = match &ty.inner {
                TypeInner::Struct { members, .. } => members.iter().fold((true, 0), |sum, member| {
                    let (copyable, count) = facts[member.ty.index()];
                    (sum.0 && copyable, count.saturating_add(sum.1))
                }),
                TypeInner::Array { base, size, .. } => {
                    let is_fixed = matches!(size, naga::ArraySize::Constant(_));
                    (is_fixed && facts[base.index()].0, 1)
                }
                inner => (inner.is_constructible(&module.types), 1),
            };
            facts.push(fact);
            let is_struct = matches!(ty.inner, TypeInner::Struct { .. });
            let splits = is_struct && fact.0 && fact.1 <= MOST_LEAVES && wanted(handle);
            if splits { fact.1 } else { 0 }
        });
        Self(counts.collect())
    }

    pub fn splits(&self, ty: Handle<Type>) -> bool {
        self.0.get(ty.index()).is_some_and(|&count| count > 0)
    }

    /// How many values stand for one of type `ty`.
    pub fn count(&self, ty: Handle<Type>) -> usize {
        self.0.get(ty.index()).map_or(1, |&count| count.max(1))
    }

    /// The split type that `ty` is or points to.
    pub fn behind(&self, module: &Module, ty: Handle<Type>) -> Option<Handle<Type>> {
        let ty = match module.types[ty].inner {
            TypeInner::Pointer { base, .. } => base,
            _ => ty,
        };
        self.splits(ty).then_some(ty)
    }

    pub fn in_signature(&self, module: &Module, function: &Function) -> bool {
        let parameters = function.arguments.iter().map(|parameter| parameter.ty);
        let mut types = parameters.chain(function.result.as_ref().map(|result| result.ty));
        types.any(|ty| self.behind(module, ty).is_some())
    }

    /// The leaves of a type that is split, in order.
    pub fn of(&self, module: &Module, ty: Handle<Type>) -> Vec<Leaf> {
        let mut all = Vec::with_capacity(self.count(ty));
        for (index, member) in (0..).zip(members(module, ty)) {
            if !self.splits(member.ty) {
                let (path, member) = (vec![index], member.clone());
                all.push(Leaf { path, member });
                continue;
            }
            for mut leaf in self.of(module, member.ty) {
                leaf.path.insert(0, index);
                leaf.member.name = leaf.name(member.name.as_deref());
                all.push(leaf);
            }
        }
        all
    }
}

pub fn members(module: &Module, ty: Handle<Type>) -> &[StructMember] {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => members,
        _ => &[],
    }
}

/// The part at `path` of a module-scope initialiser, whose type is `ty`.
pub fn global_part(
    module: &mut Module,
    mut value: Handle<Expression>,
    mut path: &[u32],
    ty: Handle<Type>,
) -> Handle<Expression> {
    while let [index, rest @ ..] = path {
        let next = match module.global_expressions[value] {
            Expression::Constant(constant) => {
                value = module.constants[constant].init;
                continue;
            }
            Expression::Compose { ref components, .. } => components[*index as usize],
            Expression::ZeroValue(_) => {
                return (module.global_expressions).append(Expression::ZeroValue(ty), Span::UNDEFINED);
            }
            _ => {
                let (base, index) = (value, *index);
                let part = Expression::AccessIndex { base, index };
                module.global_expressions.append(part, Span::UNDEFINED)
            }
        };
        (value, path) = (next, rest);
    }
    value
}
