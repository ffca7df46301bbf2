//! Reads a counted loop's end once, if nothing in the loop could change it.
//!
//! ```text
//! loop (j) { end = memory read (p)  if end <= j { break } ... }    =>    end = memory read (p)  loop (j) { ... }
//! ```
//!
//! No other read leaves its loop, since it may be waiting for another work-item.

use rustc_hash::FxHashSet;
use tepui_ir::{Alu, Block, Function, Loop, Node, Op, Signature, Value};

use crate::edit::edit_body;

pub fn hoist(function: &mut Function) {
    edit_body(function, |function, body| visit(function, body));
}

fn visit(function: &Function, block: &mut Block) {
    for mut node in std::mem::take(&mut block.nodes) {
        node.blocks_mut().iter_mut().for_each(|inner| visit(function, inner));
        if let Node::Loop(node) = &mut node {
            let needed = end_of(function, node).unwrap_or_default();
            let is_needed = |inner: &mut Node| function.results_of(inner).iter().any(|value| needed.contains(value));
            block.nodes.extend(node.body.nodes.extract_if(.., is_needed));
        }
        block.nodes.push(node);
    }
}

/// The values in the loop that make up its end, if that is read from memory and is the same in every trip.
fn end_of(function: &Function, node: &Loop) -> Option<FxHashSet<Value>> {
    let first = node.body.nodes.iter().position(|inner| !matches!(inner, Node::Inst(_)))?;
    let Node::If(test) = &node.body.nodes[first] else { return None };
    let test = function.inst_of(test.condition)?;
    let (Op::Alu(op), &[a, b]) = (test.op, &test.args[..]) else { return None };
    let is_counter = |value| {
        let value = function
            .operands_of(value, Alu::SResize)
            .or(function.operands_of(value, Alu::UResize))
            .map_or(value, |narrow| narrow[0]);
        let next = node.params.iter().position(|&param| param == value).and_then(|index| node.body.args.get(index));
        next.and_then(|&next| function.operands_of(next, Alu::IAdd)).is_some_and(|sum| sum[0] == value)
    };
    let is_counted = op.signature() == Signature::IntCompare && is_counter(a) != is_counter(b);
    let mut needed = FxHashSet::from_iter(is_counted.then(|| if is_counter(a) { b } else { a }));
    let mut reads = false;
    for inner in node.body.nodes[..first].iter().rev() {
        let Node::Inst(inst) = inner else { continue };
        let inst = &function.insts[*inst];
        if inst.results().any(|result| needed.contains(&result)) {
            (inst.op.is_pure() || matches!(inst.op, Op::Memory(_))).then_some(())?;
            reads |= !inst.op.is_pure();
            needed.extend(inst.args.iter().copied());
        }
    }
    (reads && !node.params.iter().any(|param| needed.contains(param))).then_some(())?;
    let mut has_effect = false;
    node.body.for_each_inst(|inst| has_effect |= function.insts[inst].op.has_effect());
    (!has_effect).then_some(needed)
}
