//! Removes texture and sampler parameters: a function is copied for each combination of globals
//! that reaches it, and each copy names its globals directly.

use naga::proc::any_statement;
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{
    Block, FastIndexSet, Function, FunctionArgument, GlobalVariable, Handle, Module, TypeInner,
};

use super::prelude::*;
use crate::passes::rewriter::child_blocks;

pub const PASS: Pass = Pass {
    toggle: Toggle::VulkanDirectVariableAccessTransformHandle,
    trigger: Kinds::VARIABLE,
    action: Action::Stage(run),
};

/// What a copy of a function has for one parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    /// The parameter itself.
    Passed,
    Global(Handle<GlobalVariable>),
    /// A fixed element of a binding array.
    Element(Handle<GlobalVariable>, u32),
    /// An element of a binding array, whose index is passed in its place.
    Indexed(Handle<GlobalVariable>),
}

/// A copy to be made, and for each of its calls, in order, which copy of the callee it means.
struct Variant {
    origins: Vec<Origin>,
    callees: Vec<usize>,
}

fn run(rewriter: &mut Rewriter) -> Result<(), PassError> {
    let module = &*rewriter.module;
    // Without entry points nothing would be left of such a function.
    if module.entry_points.is_empty()
        || !module
            .functions
            .iter()
            .any(|(_, f)| takes_handle(module, f))
    {
        return Ok(());
    }
    let variants = plan(rewriter)?;
    let module = &*rewriter.module;
    let is_unchanged = |(id, all): (FunctionId, &Vec<Variant>)| match &all[..] {
        [only] => only.origins == vec![Origin::Passed; id.get(module).arguments.len()],
        _ => false,
    };
    if FunctionId::all(module).zip(&variants).all(is_unchanged) {
        return Ok(());
    }
    let origins = copy_functions(rewriter, variants);
    rewriter.rescan()?;
    rewriter.edit_all(&mut Specialize(origins))
}

fn is_handle(module: &Module, parameter: &FunctionArgument) -> bool {
    let inner = &module.types[parameter.ty].inner;
    matches!(inner, TypeInner::Image { .. } | TypeInner::Sampler { .. })
}

fn takes_handle(module: &Module, function: &Function) -> bool {
    function.arguments.iter().any(|p| is_handle(module, p))
}

/// The copies of each function and entry point, found from the callers down.
fn plan(rewriter: &mut Rewriter) -> Result<Vec<Vec<Variant>>, PassError> {
    let ids: Vec<_> = FunctionId::all(rewriter.module).collect();
    let uniformity = uniformity(rewriter.module);
    let mut wanted = vec![FastIndexSet::<Vec<Origin>>::default(); ids.len()];
    let mut variants: Vec<Vec<Variant>> = ids.iter().map(|_| Vec::new()).collect();
    for (index, &id) in ids.iter().enumerate().rev() {
        let function = id.get(rewriter.module);
        if !takes_handle(rewriter.module, function) {
            wanted[index].insert(vec![Origin::Passed; function.arguments.len()]);
        }
        let mut size = function.expressions.len() + function.local_variables.len();
        let mut calls = Vec::new();
        any_statement(&function.body, &mut |statement| {
            size += 1;
            if let Statement::Call {
                function,
                arguments,
                ..
            } = statement
            {
                size += arguments.len();
                calls.push((*function, arguments.clone()));
            }
            false
        });
        // Charged before the callees are looked at, whose copies multiply.
        rewriter.grow(size.saturating_mul(wanted[index].len().saturating_sub(1)))?;

        let module = &*rewriter.module;
        for origins in std::mem::take(&mut wanted[index]) {
            let callees = calls.iter().map(|(callee, arguments)| {
                let parameters = module.functions[*callee].arguments.iter();
                let passed = parameters.zip(arguments).map(|(parameter, &argument)| {
                    let found = origin(module, id, &origins, argument, uniformity.as_ref());
                    found
                        .filter(|_| is_handle(module, parameter))
                        .unwrap_or(Origin::Passed)
                });
                wanted[callee.index()].insert_full(passed.collect()).0
            });
            let callees = callees.collect();
            variants[index].push(Variant { origins, callees });
        }
    }
    Ok(variants)
}

/// naga's uniformity analysis, if there is a binding array for it to matter to.
fn uniformity(module: &Module) -> Option<ModuleInfo> {
    let mut types = module.types.iter();
    types.find(|(_, ty)| matches!(ty.inner, TypeInner::BindingArray { .. }))?;
    let mut analyzer = Validator::new(ValidationFlags::empty(), Capabilities::all());
    analyzer.validate(module).ok()
}

fn origin(
    module: &Module,
    caller: FunctionId,
    origins: &[Origin],
    argument: Value,
    uniformity: Option<&ModuleInfo>,
) -> Option<Origin> {
    let expressions = &caller.get(module).expressions;
    let global = |value: Value| match expressions[value] {
        Expression::GlobalVariable(global) => Some(global),
        _ => None,
    };
    match expressions[argument] {
        Expression::FunctionArgument(position) => Some(origins[position as usize]),
        Expression::AccessIndex { base, index } => Some(Origin::Element(global(base)?, index)),
        Expression::Access { base, index } => {
            // naga takes every parameter to be non-uniform. Turning a uniform index into one would
            // ask the device for a feature that the shader did not need.
            caller.info(uniformity?)[index]
                .uniformity
                .non_uniform_result?;
            global(base).map(Origin::Indexed)
        }
        _ => global(argument).map(Origin::Global),
    }
}

/// Replaces each function by its copies, still with all parameters. Returns their origins.
fn copy_functions(rewriter: &mut Rewriter, variants: Vec<Vec<Variant>>) -> Vec<Vec<Origin>> {
    let mut old = rewriter.module.functions.take();
    let mut variants = variants.into_iter();
    let (mut copies, mut origins) = (Vec::<Vec<Handle<Function>>>::new(), Vec::new());
    for ((_, function, span), all) in old.drain().zip(&mut variants) {
        if all.is_empty() {
            rewriter.count();
        }
        let (module, count) = (&mut *rewriter.module, all.len());
        let mut handles = Vec::new();
        for (variant, mut copy) in all.into_iter().zip(std::iter::repeat_n(function, count)) {
            if count > 1 {
                copy.name = copy
                    .name
                    .map(|name| name + &suffix(module, &variant.origins));
            }
            retarget(&mut copy, &variant.callees, &copies);
            handles.push(module.functions.append(copy, span));
            origins.push(variant.origins);
        }
        copies.push(handles);
    }
    for (entry_point, only) in rewriter.module.entry_points.iter_mut().zip(variants) {
        retarget(&mut entry_point.function, &only[0].callees, &copies);
    }
    origins
}

fn suffix(module: &Module, origins: &[Origin]) -> String {
    let globals = origins.iter().filter_map(|origin| match *origin {
        Origin::Passed => None,
        Origin::Global(global) | Origin::Element(global, _) | Origin::Indexed(global) => {
            module.global_variables[global].name.as_ref()
        }
    });
    globals.flat_map(|name| ["_", name]).collect()
}

fn retarget(function: &mut Function, callees: &[usize], copies: &[Vec<Handle<Function>>]) {
    fn calls(block: &mut Block, visit: &mut impl FnMut(&mut Handle<Function>, Option<Value>)) {
        for statement in block.iter_mut() {
            match statement {
                Statement::Call {
                    function, result, ..
                } => visit(function, *result),
                _ => child_blocks(statement, |child| calls(child, visit)),
            }
        }
    }
    let mut callees = callees.iter();
    calls(&mut function.body, &mut |callee, result| {
        *callee = copies[callee.index()][*callees.next().expect("planned for each call")];
        if let Some(result) = result {
            function.expressions[result] = Expression::CallResult(*callee);
        }
    });
}

/// The origins of each function's parameters.
struct Specialize(Vec<Vec<Origin>>);

impl Specialize {
    fn own(&self, b: &Builder) -> &[Origin] {
        match b.id() {
            FunctionId::Function(handle) => &self.0[handle.index()],
            FunctionId::EntryPoint(_) => &[],
        }
    }
}

fn is_kept(origin: &Origin) -> bool {
    matches!(origin, Origin::Passed | Origin::Indexed(_))
}

fn changes(origins: &[Origin]) -> bool {
    origins.iter().any(|origin| *origin != Origin::Passed)
}

impl Edit for Specialize {
    fn trigger(&self) -> Kinds {
        Kinds::VARIABLE.or(Kinds::CALL)
    }

    fn begin(&mut self, b: &mut Builder) {
        let origins = self.own(b);
        if !changes(origins) {
            return;
        }
        for (mut parameter, origin) in std::mem::take(&mut b.function.arguments)
            .into_iter()
            .zip(origins)
        {
            if let Origin::Indexed(_) = origin {
                parameter.ty = b.declare(TypeInner::Scalar(Scalar::U32));
            }
            b.function
                .arguments
                .extend(is_kept(origin).then_some(parameter));
        }
        b.count();
    }

    fn expression(
        &mut self,
        b: &mut Builder,
        old: Value,
        expression: &Expression,
    ) -> Option<Value> {
        let (&Expression::FunctionArgument(position), origins) = (expression, self.own(b)) else {
            return None;
        };
        let (before, &origin) = (
            origins.get(..position as usize)?,
            origins.get(position as usize)?,
        );
        let position = before.iter().filter(|origin| is_kept(origin)).count() as u32;
        let parameter = Expression::FunctionArgument(position);
        let global = match origin {
            Origin::Passed => return (parameter != *expression).then(|| b.push(parameter)),
            Origin::Global(global) | Origin::Element(global, _) | Origin::Indexed(global) => global,
        };
        // Passing a texture was a use of it. The name keeps it in automatic pipeline layouts.
        let base = b.push(Expression::GlobalVariable(global));
        let name = b.function.named_expressions.swap_remove(&old);
        b.function
            .named_expressions
            .insert(base, name.unwrap_or("resource".into()));
        Some(match origin {
            Origin::Element(_, index) => b.part(base, index),
            Origin::Indexed(_) => {
                let index = b.push(parameter);
                b.push(Expression::Access { base, index })
            }
            _ => base,
        })
    }

    fn statement(&mut self, b: &mut Builder, statement: &mut Statement) -> Option<()> {
        let Statement::Call {
            function,
            arguments,
            ..
        } = statement
        else {
            return None;
        };
        let origins = Some(&self.0[function.index()]).filter(|origins| changes(origins))?;
        let kept = arguments
            .iter()
            .zip(origins)
            .filter(|(_, origin)| is_kept(origin));
        *arguments = kept
            .map(|(&argument, origin)| match (origin, &b[argument]) {
                (Origin::Indexed(_), &Expression::Access { index, .. }) => {
                    b.convert(index, Scalar::U32)
                }
                _ => argument,
            })
            .collect();
        b.statement(statement.clone());
        Some(())
    }
}

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var first: texture_2d<f32>;
@group(0) @binding(1) var second: texture_2d<f32>;
@group(0) @binding(2) var blend: sampler;
@group(0) @binding(3) var<storage, read_write> output: array<vec2f, 2>;

fn fetch(image: texture_2d<f32>, at: vec2u) -> f32 { return textureLoad(image, at, 0).x; }

fn both(at: vec2u, loaded: texture_2d<f32>, sampled: texture_2d<f32>, how: sampler) -> vec2f {
    return vec2(fetch(loaded, at), textureSampleLevel(sampled, how, (vec2f(at) + 0.5) / 4.0, 0.0).x);
}

@compute @workgroup_size(1)
fn main() {
    output[0] = both(vec2(1, 2), first, second, blend);
    output[1] = both(vec2(3, 0), second, first, blend);
}",
    input: Vec::new,
    expected: |_| {
        let reads = [(0, [1, 2, 0]), (1, [1, 2, 0]), (1, [3, 0, 0]), (0, [3, 0, 0])];
        words(reads.map(|(binding, at)| Word::near(crate::verify::texel(binding, at)[0], 0.002)))
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    let is_handle = |ty: Instruction| ty.is(Spv::TypeImage) || ty.is(Spv::TypeSampler);
    i.is(Spv::FunctionParameter) && (is_handle(i.ty()) || i.ty().arguments().any(is_handle))
})];
