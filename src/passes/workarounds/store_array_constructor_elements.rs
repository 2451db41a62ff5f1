//! Builds an array with run-time elements in a zeroed variable, one store for each element.

use naga::TypeInner;

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::StoreArrayConstructorElements,
    trigger: Kinds::COMPOSE,
    action: Action::Expression(rewrite),
};

fn rewrite(b: &mut Builder, expression: &Expression) -> Option<Value> {
    let Expression::Compose { ty, ref components } = *expression else {
        return None;
    };
    let is_array = matches!(b.module().types[ty].inner, TypeInner::Array { .. });
    if !is_array || are_written_as_constants(b, components) {
        return None;
    }
    let array = b.local("elements", ty);
    for (index, &component) in (0..).zip(components) {
        let element = b.part(array, index);
        b.store(element, component);
    }
    Some(b.load(array))
}

/// A constant that GLSL output keeps in a variable is no constant to the driver.
fn are_written_as_constants(b: &Builder, values: &[Value]) -> bool {
    let mut unvisited = values.to_vec();
    while let Some(value) = unvisited.pop() {
        match &b[value] {
            Expression::Literal(_)
            | Expression::Constant(_)
            | Expression::Override(_)
            | Expression::ZeroValue(_) => {}
            Expression::Splat { value: lane, .. } if b.is_inlined(value) => unvisited.push(*lane),
            Expression::Compose { components, .. } if b.is_inlined(value) => {
                unvisited.extend(components)
            }
            _ => return false,
        }
    }
    true
}

const INPUT: [f32; 2] = [0.25, -3.0];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: vec2f;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
    let weights = array(input.x, 0.5, input.x * input.y);
    output[i] = weights[i];
}",
    input: || words(INPUT),
    expected: |_| words([INPUT[0], 0.5, INPUT[0] * INPUT[1]]),
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[
    Hazard::Glsl(|line| line.contains("float[3](") && line.contains("_e")),
    Hazard::Spirv(|i| i.is(Spv::CompositeConstruct) && i.ty().is(Spv::TypeArray)),
];
