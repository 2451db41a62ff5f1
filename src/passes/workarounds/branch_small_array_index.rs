//! Reads a small constant, local or private array through an `if` chain with constant indices.

use naga::TypeInner;

use super::lane_store::is_private;
use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::BranchSmallArrayIndex,
    trigger: Kinds::ACCESS.or(Kinds::LOAD),
    action: Action::Expression(rewrite),
};

/// The longest array that counts as small.
const SMALL: u32 = 8;

/// The most arms that one read may turn into, when it indexes small arrays inside each other.
const MOST_ARMS: u32 = SMALL * SMALL;

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    match *expression {
        Expression::Access { base, index } if b[index].is_dynamic_index() => {
            let &TypeInner::Array { base: ty, .. } = b.ty(base) else {
                return None;
            };
            let len = small_len(b, base)?;
            let result = b.local("element", ty);
            b.branch_on(index, len, &mut |b, index| {
                let element = b.part(base, index);
                b.store(result, element);
            });
            Some(b.load(result))
        }
        Expression::Load { pointer } if is_private(b, pointer) => {
            let (root, links) = b.chain(pointer);
            let lens = links
                .iter()
                .filter_map(|&link| Some(small_access(b, link)?.1));
            lens.reduce(u32::saturating_mul)
                .filter(|&arms| arms <= MOST_ARMS)?;
            let ty = b.declare_resolved(b.pointee(pointer));
            let result = b.local("element", ty);
            load_into(b, result, root, &links);
            Some(b.load(result))
        }
        _ => None,
    }
}

/// Follows `links` from `pointer`, branching at each small array, and copies what they reach.
fn load_into(b: &mut Builder, result: Value, pointer: Value, links: &[Value]) {
    let mut accesses = links.iter().enumerate();
    match accesses.find_map(|(position, &link)| Some((position, small_access(b, link)?))) {
        Some((position, (index, len))) => {
            let array = b.retrace(pointer, &links[..position]);
            b.branch_on(index, len, &mut |b, index| {
                let element = b.part(array, index);
                load_into(b, result, element, &links[position + 1..]);
            });
        }
        None => {
            let pointer = b.retrace(pointer, links);
            let value = b.load(pointer);
            b.store(result, value);
        }
    }
}

/// The run-time index with which `access` enters a small array, and the array's length.
fn small_access(b: &Builder, access: Value) -> Option<(Value, u32)> {
    let (array, index) = b.run_time_access(access)?;
    Some((index, small_len(b, array)?))
}

fn small_len(b: &Builder, array: Value) -> Option<u32> {
    match b.pointee(array).inner_with(&b.module().types) {
        inner @ TypeInner::Array { .. } => inner.components().filter(|&len| len <= SMALL),
        _ => None,
    }
}

pub const CASE: Case = Case {
    wgsl: "
const CORNERS = array(vec2(-1.0, -1.0), vec2(3.0, -1.0), vec2(-1.0, 3.0));

@vertex
fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4(CORNERS[i], 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4u {
    var shades = array(10u, 20u, 30u, 40u);
    return vec4(shades[u32(position.x)]);
}",
    input: Vec::new,
    expected: |_| {
        words(
            [10u32, 20, 30, 40]
                .map(|shade| [shade; 4])
                .concat()
                .repeat(Case::SIDE as usize),
        )
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Spirv(|i| {
        let is_small = |ty: Instruction| {
            ty.is(Spv::TypeArray) && ty.argument(1).raw.operands[0].unwrap_literal_bit32() <= SMALL
        };
        i.is(Spv::Load) && i.argument(0).is_private() && i.argument(0).has_run_time_index(is_small)
    }),
    Hazard::Glsl(|line| line.contains("CORNERS[i]") || line.contains("shades[uint(")),
];
