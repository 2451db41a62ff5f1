//! One file for each workaround. It declares the `PASS`, the `CASE` that tests it on a GPU, and
//! the `HAZARDS` that it keeps out of the emitted code.

#![cfg_attr(all(test, not(feature = "emit")), allow(dead_code))]

mod bit_field;
mod lane_store;
mod normalized;
mod sample_compare;
mod sign_bit;
mod workgroup_bool;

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
        Builder, Edit, FunctionId, Index, Kinds, Rewriter, Shape, Value,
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
    metal_disable_module_constant_f16,
    split_uniform_matcx3,
    widen_workgroup_bool_arrays,
    metal_replace_workgroup_bool_with_u32,
    d3d12_decompose_workgroup_access,
    // Local rewrites.
    saturate_as_min_max_f16,
    scalarize_max_min_clamp,
    spirv_polyfill_float_negation,
    spirv_polyfill_float_abs,
    polyfill_pack_unpack_4x8_norm,
    vulkan_polyfill_switch_with_if,
    vulkan_rewrite_unsigned_compare_zero,
    vulkan_replace_workgroup_atomic_store_with_exchange,
    vulkan_sample_compare_2d_workaround,
    vulkan_sample_compare_depth_cube_array_workaround,
    load_whole_uniform_vector,
    scalarize_quantize_to_f16,
    enable_subgroups_intel_gen9,
    metal_polyfill_clamp_float,
    metal_polyfill_tanh_f16,
    metal_polyfill_unpack_2x16_snorm,
    metal_polyfill_unpack_2x16_unorm,
    metal_polyfill_bool_vec_dynamic_store,
    clamp_insert_bits_offset,
    guard_extract_bits_zero_count,
    limit_tanh_argument,
    d3d12_polyfill_reflect_vec2_f32,
    fxc_select_dynamic_vector_store,
    fxc_copy_struct_array_store,
    fxc_polyfill_trunc,
    branch_small_array_index,
    store_array_constructor_elements,
}
