//! One file for each workaround. It declares the `PASS`, the `CASE` that tests it on a GPU, and
//! the `HAZARDS` that it keeps out of the emitted code.

#![cfg_attr(all(test, not(feature = "emit")), allow(dead_code))]

mod sign_bit;

#[cfg(feature = "wgsl")]
pub(super) use flatten_struct_values::split_predeclared;

/// What a workaround's file usually needs.
mod prelude {
    pub(super) use naga::{
        BinaryOperator as Op, Expression, Literal, MathFunction as Math, Scalar, Statement,
    };

    pub(super) use crate::Toggle;
    pub(super) use crate::passes::PassError;
    #[cfg(test)]
    pub(super) use crate::passes::hazard::*;
    pub(super) use crate::passes::pass::{Action, Pass};
    pub(super) use crate::passes::rewriter::{
        Builder, Edit, FunctionId, Kinds, Rewriter, Shape, Value,
    };
    pub(super) use crate::verify::{Case, Word, words};
}

macro_rules! register {
    ($($name:ident,)*) => {
        $(mod $name;)*

        /// Stages run in this order. Where two local rewrites match, the earlier one goes first.
        pub(super) const PASSES: &[prelude::Pass] = &[$($name::PASS),*];
        /// Kept apart, so that a program which never verifies a driver does not link them.
        pub(super) const CASES: &[prelude::Case] = &[$($name::CASE),*];
        #[cfg(all(test, feature = "emit"))]
        #[allow(dead_code)]
        pub(super) const HAZARDS: &[&[prelude::Hazard]] = &[$($name::HAZARDS),*];
    };
}

register! {
    // Stages.
    vulkan_direct_variable_access_transform_handle,
    flatten_struct_values,
    pass_matrix_by_pointer,
    collapse_subgroup_min_max,
    subgroup_shuffle_clamped,
    // Local rewrites.
    scalarize_max_min_clamp,
    spirv_polyfill_float_negation,
    spirv_polyfill_float_abs,
}
