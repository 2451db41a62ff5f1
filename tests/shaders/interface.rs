//! Everything about a module that an application can observe without running it.

use std::collections::BTreeSet;

use naga::valid::ModuleInfo;
use naga::{ArraySize, Binding, BuiltIn, Handle, Module, Type, TypeInner};

/// One line for each fact.
pub fn interface(module: &Module, info: &ModuleInfo) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    for (_, item) in module.overrides.iter().filter(|(_, o)| o.name.is_some()) {
        let ty = &module.types[item.ty].inner;
        let (name, id, default) = (&item.name, item.id, item.init.is_some());
        facts.insert(format!("override {name:?} {id:?} {ty:?} {default}"));
    }
    for (index, entry) in module.entry_points.iter().enumerate() {
        let mut add = |fact: String| facts.extend([format!("{}: {fact}", entry.name)]);
        let overridden = entry
            .workgroup_size_overrides
            .map(|size| size.map(|n| n.is_some()));
        add(format!(
            "{:?} {:?} {overridden:?}",
            entry.stage, entry.workgroup_size
        ));
        add(format!("{:?}", entry.early_depth_test));
        for argument in &entry.function.arguments {
            varyings(module, argument.ty, &argument.binding, &mut |v| {
                add(format!("in {v}"))
            });
        }
        if let Some(result) = &entry.function.result {
            varyings(module, result.ty, &result.binding, &mut |v| {
                add(format!("out {v}"))
            });
        }
        for (handle, global) in module.global_variables.iter() {
            let is_used = !info.get_entry_point(index)[handle].is_empty();
            if let Some(binding) = global.binding.filter(|_| is_used) {
                let size = module.types[global.ty].inner.size(module.to_ctx());
                add(format!(
                    "{binding:?} {:?} {:?} {size}",
                    global.name, global.space
                ));
                layout(module, global.ty, 0, &mut |part| {
                    add(format!("{binding:?} holds {part}"))
                });
            }
        }
    }
    facts
}

fn varyings(
    module: &Module,
    ty: Handle<Type>,
    binding: &Option<Binding>,
    add: &mut dyn FnMut(String),
) {
    match (binding, &module.types[ty].inner) {
        // These cost a pipeline nothing, and a pass may add them.
        (
            Some(Binding::BuiltIn(
                BuiltIn::SubgroupSize
                | BuiltIn::SubgroupInvocationId
                | BuiltIn::LocalInvocationIndex,
            )),
            _,
        ) => {}
        (Some(binding), inner) => add(format!("{binding:?} {:?}", inner.vector_size_and_scalar())),
        (None, TypeInner::Struct { members, .. }) => {
            members
                .iter()
                .for_each(|m| varyings(module, m.ty, &m.binding, add));
        }
        (None, _) => unreachable!("validated"),
    }
}

/// The offset of each scalar, for the first two elements of an array.
fn layout(module: &Module, ty: Handle<Type>, at: u32, add: &mut dyn FnMut(String)) {
    let mut vector = |at: u32, lanes: u32, scalar: naga::Scalar| {
        for lane in 0..lanes {
            add(format!(
                "{} {scalar:?}",
                at + lane * u32::from(scalar.width)
            ));
        }
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => vector(at, 1, scalar),
        TypeInner::Vector { size, scalar } => vector(at, size.into(), scalar),
        TypeInner::Matrix {
            columns,
            rows,
            scalar,
        } => {
            let stride = u32::from(rows).next_power_of_two() * u32::from(scalar.width);
            (0..columns.into())
                .for_each(|column: u32| vector(at + column * stride, rows.into(), scalar));
        }
        TypeInner::Array { base, size, stride } => {
            let is_single = matches!(size, ArraySize::Constant(length) if length.get() == 1);
            (0..if is_single { 1 } else { 2 })
                .for_each(|i| layout(module, base, at + i * stride, add));
        }
        TypeInner::Struct { ref members, .. } => {
            members
                .iter()
                .for_each(|m| layout(module, m.ty, at + m.offset, add));
        }
        TypeInner::BindingArray { base, .. } => layout(module, base, at, add),
        ref handle => add(format!("{handle:?}")),
    }
}
