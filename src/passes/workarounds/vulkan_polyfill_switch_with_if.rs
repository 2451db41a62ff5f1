//! Turns a `switch` whose values lie far apart into a run of `if`s. They stay inside a `switch`
//! with only a default, so that `break` keeps its target.

use naga::{Block, SwitchCase, SwitchValue};
use std::mem;

use super::prelude::*;

pub const PASS: Pass = Pass {
    toggle: Toggle::VulkanPolyfillSwitchWithIf,
    trigger: Kinds::SWITCH,
    action: Action::Statement(rewrite),
};

/// The least distance between two values, read as `u32`, at which the driver goes wrong.
const FAULTY_SPAN: u32 = 0x7fff_fffe;

fn rewrite(b: &mut Builder, statement: &mut Statement) -> Option<()> {
    let Statement::Switch {
        selector,
        ref mut cases,
    } = *statement
    else {
        return None;
    };
    let values = cases.iter().filter_map(|case| match case.value {
        SwitchValue::I32(value) => Some(value.cast_unsigned()),
        SwitchValue::U32(value) => Some(value),
        SwitchValue::Default => None,
    });
    if values.clone().max()? - values.min()? < FAULTY_SPAN {
        return None;
    }
    // A run of cases falls through to its last one. The run with the default is left for the end.
    let mut runs: Vec<_> = cases
        .split_inclusive_mut(|case| !case.fall_through)
        .collect();
    runs.sort_by_key(|run| run.iter().any(|case| case.value == SwitchValue::Default));
    let body = b.block(|b| runs.into_iter().for_each(|run| branch(b, selector, run)));
    let cases = vec![SwitchCase {
        value: SwitchValue::Default,
        body,
        fall_through: false,
    }];
    b.statement(Statement::Switch { selector, cases });
    Some(())
}

/// Guards each body of a run with the values that enter the run at it or before it.
fn branch(b: &mut Builder, selector: Value, run: &mut [SwitchCase]) {
    let default = run
        .iter()
        .position(|case| case.value == SwitchValue::Default);
    for index in 0..run.len() {
        let mut body = mem::take(&mut run[index].body);
        if !run[index].fall_through
            && default.is_none()
            && !body.last().is_some_and(Statement::is_terminator)
        {
            body.push(Statement::Break, Default::default());
        }
        if body.is_empty() {
            continue;
        }
        // Past the default, it is quicker to say which values have yet to enter.
        let (entered, later) = run.split_at(index + 1);
        let past_default = default.is_some_and(|default| default <= index);
        let statement = match is_any(b, selector, if past_default { later } else { entered }) {
            None => Statement::Block(body),
            Some(condition) if past_default => Statement::If {
                condition,
                accept: Block::new(),
                reject: body,
            },
            Some(condition) => Statement::If {
                condition,
                accept: body,
                reject: Block::new(),
            },
        };
        b.statement(statement);
        if !b.reserve(0) {
            return;
        }
    }
}

/// Whether `selector` is the value of one of `cases`.
fn is_any(b: &mut Builder, selector: Value, cases: &[SwitchCase]) -> Option<Value> {
    let literals = cases.iter().filter_map(|case| match case.value {
        SwitchValue::I32(value) => Some(Literal::I32(value)),
        SwitchValue::U32(value) => Some(Literal::U32(value)),
        SwitchValue::Default => None,
    });
    let mut tests: Vec<_> = literals
        .map(|literal| {
            let value = b.push(Expression::Literal(literal));
            b.binary(selector, Op::Equal, value)
        })
        .collect();
    // Joined as a tree, since back ends recurse into an expression.
    while tests.len() > 1 {
        tests = tests
            .chunks(2)
            .map(|pair| match *pair {
                [left, right] => b.binary(left, Op::LogicalOr, right),
                _ => pair[0],
            })
            .collect();
    }
    tests.pop()
}

const INPUT: [i32; 7] = [-2147483647, 7, 3, 99, 1, 1, -1];

pub const CASE: Case = Case {
    wgsl: "
@group(0) @binding(0) var<storage> input: array<i32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(7)
fn main(@builtin(local_invocation_index) i: u32) {
    switch input[i] {
        case -2147483647, 7: { output[i] = 1; }
        case 3, default: { output[i] = 2; }
        case 1: {
            output[i] = 3;
            if i == 4 { break; }
            output[i] = 4;
        }
        case -1: {}
    }
    output[i] += 10;
}",
    input: || words(INPUT),
    expected: |_| {
        let result = |(lane, value)| match value {
            -2147483647 | 7 => 1,
            1 if lane == 4 => 3,
            1 => 4,
            -1 => 0,
            _ => 2,
        };
        words(INPUT.into_iter().enumerate().map(result).map(|n| n + 10))
    },
};

#[cfg(test)]
pub const HAZARDS: &[Hazard] = &[Hazard::Spirv(|i| {
    let values = i.raw.operands.iter().filter_map(|operand| match *operand {
        rspirv::dr::Operand::LiteralBit32(value) => Some(value),
        _ => None,
    });
    let span = values
        .clone()
        .max()
        .zip(values.min())
        .map(|(max, min)| max - min);
    i.is(Spv::Switch) && span >= Some(FAULTY_SPAN)
})];
