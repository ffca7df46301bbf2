//! Decides which loops `simplify` copies trip by trip, by running their exit tests on constants.

use rustc_hash::FxHashMap;
use tepui_ir::{Exit, Function, Loop, Node, Op, Value};

use crate::cost::cost;

const MAX_TRIPS: usize = 64;

/// Of the expression that an exit test or a counter's step may be.
const MAX_DEPTH: usize = 8;

/// How much unrolling may make.
#[derive(Clone, Copy)]
pub struct Unrolling<'a> {
    /// Past this many instructions in the function, loops stay rolled.
    pub budget: usize,
    /// The most that all the copies of a loop's body may cost.
    limit: &'a dyn Fn(&Function, &Loop) -> usize,
}

impl<'a> Unrolling<'a> {
    pub const SHADERS: Self = Self { budget: 20_000, limit: &|_, _| 2000 };

    pub fn for_kernels(limit: &'a dyn Fn(&Function, &Loop) -> usize) -> Self {
        Self { budget: 200_000, limit }
    }
}

/// How many copies of the body it takes for the last to break for certain, if they are few and
/// small enough. Inner loops go first, so that each is priced as it will be.
pub fn copies(function: &Function, node: &Loop, unrolling: Unrolling<'_>) -> Option<usize> {
    let body = &node.body;
    if body.exit != Exit::Continue || body.nodes.iter().any(|node| node.leaves_by(Exit::Continue)) {
        return None;
    }
    let copies = count_copies(function, node)?;
    let mut inner_first = false;
    body.for_each_node(&mut |inner| {
        inner_first |= matches!(inner, Node::Loop(inner) if count_copies(function, inner).is_some());
    });
    (!inner_first && (copies - 1) * cost(function, body) <= (unrolling.limit)(function, node)).then_some(copies)
}

fn count_copies(function: &Function, node: &Loop) -> Option<usize> {
    let mut known = FxHashMap::default();
    let mut args = &node.inits;
    for copies in 1..=MAX_TRIPS + 1 {
        let next = |(&param, &arg)| Some((param, evaluate(function, &known, arg, MAX_DEPTH)?));
        known = node.params.iter().zip(args).filter_map(next).collect();
        let mut decided = false;
        for inner in &node.body.nodes {
            if let Node::If(test) = inner
                && let Some(condition) = evaluate(function, &known, test.condition, MAX_DEPTH)
            {
                if test.branches[usize::from(condition == 0)].exit == Exit::Break {
                    return Some(copies);
                }
                decided = true;
            }
        }
        if !decided || node.body.exit != Exit::Continue {
            return None;
        }
        args = &node.body.args;
    }
    None
}

fn evaluate(function: &Function, known: &FxHashMap<Value, u64>, value: Value, depth: usize) -> Option<u64> {
    let Some(inst) = function.inst_of(value) else {
        return function.constant_of(value).or_else(|| known.get(&value).copied());
    };
    let Op::Alu(op) = inst.op else { return None };
    let mut operands = [0; 3];
    for (operand, &arg) in operands.iter_mut().zip(&inst.args) {
        *operand = evaluate(function, known, arg, depth.checked_sub(1)?)?;
    }
    Some(op.evaluate(function.ty(*inst.args.last()?), function.ty(value), operands))
}
