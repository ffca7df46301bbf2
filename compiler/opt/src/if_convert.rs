//! Replaces an `if` whose branches are cheap and harmless by both branches and selects.
//!
//! ```text
//! x = if c { yield (a) } else { discard (d)  yield (b) }    =>    discard (!c & d)  x = select (c, a, b)
//! ```

use tepui_ir::{Alu, Block, Exit, Function, If, Node, Op, Type};

use crate::cost::cost;
use crate::edit::{Aliases, edit_body, push, push_select};

/// About what a mispredicted branch costs.
pub const MISPREDICTION: usize = 24;

/// `max_cost` is that of both branches together.
pub fn convert(function: &mut Function, max_cost: usize) -> bool {
    let mut aliases = Aliases::default();
    let progress = edit_body(function, |function, body| block(function, body, max_cost, &mut aliases));
    if progress {
        aliases.apply(function);
    }
    progress
}

fn block(function: &mut Function, outer: &mut Block, max_cost: usize, aliases: &mut Aliases) -> bool {
    let mut progress = false;
    for mut node in std::mem::take(&mut outer.nodes) {
        node.blocks_mut().iter_mut().for_each(|inner| progress |= block(function, inner, max_cost, aliases));
        match node {
            Node::If(node) if is_worthwhile(function, &node, max_cost) => {
                flatten(function, *node, &mut outer.nodes, aliases);
                progress = true;
            }
            node => outer.nodes.push(node),
        }
    }
    progress
}

fn is_worthwhile(function: &Function, node: &If, max_cost: usize) -> bool {
    let harmless = |node: &Node| matches!(node, Node::Inst(inst) if function.insts[*inst].op.is_pure() || function.insts[*inst].op == Op::Discard);
    function.operands_of(node.condition, Alu::Rare).is_none()
        && node.branches.iter().all(|branch| branch.exit == Exit::Yield && branch.nodes.iter().all(harmless))
        && node.branches.iter().map(|branch| cost(function, branch)).sum::<usize>() <= max_cost
}

fn flatten(function: &mut Function, node: If, nodes: &mut Vec<Node>, aliases: &mut Aliases) {
    let If { condition, branches: [then, other], results } = node;
    for (inner, is_then) in [(then.nodes, true), (other.nodes, false)] {
        for node in inner {
            if let Node::Inst(inst) = node
                && function.insts[inst].op == Op::Discard
            {
                let taken = if is_then {
                    condition
                } else {
                    push(function, nodes, Op::Alu(Alu::Not), &[condition], Type::Bool)
                };
                let both = [taken, function.insts[inst].args[0]];
                function.insts[inst].args[0] = push(function, nodes, Op::Alu(Alu::And), &both, Type::Bool);
            }
            nodes.push(node);
        }
    }
    for ((result, then), other) in results.into_iter().zip(then.args).zip(other.args) {
        aliases.add(&[result], &[push_select(function, nodes, condition, then, other)]);
    }
}
