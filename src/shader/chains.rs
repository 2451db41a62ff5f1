//! Keeps written expressions shallow.
//!
//! naga's writers put an expression inside its user, in brackets and by recursion, and a pass may
//! put ten operations where there was one. Compilers limit the nesting of brackets.

use naga::Module;
use naga::valid::ModuleInfo;

use crate::passes::{FunctionId, expression_operands};

const INLINE_DEPTH: u32 = 24;

/// Names one link in every so many, which makes it a statement of its own. `info` stays true.
pub(super) fn break_long_chains(module: &mut Module, info: &ModuleInfo) {
    for id in FunctionId::all(module) {
        let mut function = std::mem::take(id.get_mut(module));
        let info = id.info(info);
        let mut depths: Vec<u32> = Vec::with_capacity(function.expressions.len());
        for (handle, expression) in function.expressions.iter_mut() {
            let mut depth = 0;
            expression_operands(expression, |operand| {
                depth = depth.max(depths[operand.index()] + 1)
            });
            let names = &mut function.named_expressions;
            let ty = info[handle].ty.inner_with(&module.types);
            if depth >= INLINE_DEPTH && ty.is_constructible(&module.types) {
                names.entry(handle).or_insert_with(|| "part".into());
            }
            depths.push(if names.contains_key(&handle) {
                0
            } else {
                depth
            });
        }
        *id.get_mut(module) = function;
    }
}
