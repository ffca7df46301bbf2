//! Bets that every work-item passes a test of what it has read, such as a count in a buffer.
//!
//! Loops under such a test cannot be interleaved, since the vectors might disagree. Nothing has been written by then, so a
//! region that loses the bet gives up, and is run again as it was.

use tepui_ir::{Alu, Block, Function, Lanes, Module, Node, Op, Type, Value};
use tepui_opt::{Class, Uniformity, push};

use super::item::classes;

/// Gives the region a result, which says whether it gave up, if there is such a test at its end.
pub fn gamble(region: &mut Module) {
    let function = region.main_mut();
    let Some((Node::If(test), before)) = function.body.nodes.split_last() else { return };
    let has_loops = test.branches.each_ref().map(|branch| !branch.innermost_loops().is_empty());
    let is_idle = |branch: &Block| branch.nodes.is_empty();
    let is_uniform =
        || Uniformity::analyze(function, &classes(function, [Class::Varying; 3])).is_uniform(test.condition);
    if !(has_loops.contains(&true) && test.branches.iter().any(is_idle) && can_repeat(function, before)) || is_uniform()
    {
        return;
    }
    tepui_opt::edit_body(function, |function, body| {
        let Some(Node::If(mut test)) = body.nodes.pop() else { unreachable!("it was just seen") };
        let mut apply = |function: &mut Function, op, args: &[Value], ty| push(function, &mut body.nodes, op, args, ty);
        let mut fails = test.condition;
        if has_loops[0] {
            fails = apply(function, Op::Alu(Alu::Not), &[fails], Type::Bool);
            test.branches.swap(0, 1);
        }
        // Once the vectors are interleaved, this covers them all.
        let votes = [apply(function, Op::Lanes(Lanes::Ballot), &[fails], Type::I32), function.constant(Type::I32, 0)];
        test.condition = apply(function, Op::Alu(Alu::INe), &votes, Type::Bool);
        body.args.push(test.condition);
        function.result_types.push(Type::Bool);
        body.nodes.push(Node::If(test));
    });
}

/// A rare branch at most reports a fault, unless its other branch writes too.
fn can_repeat(function: &Function, nodes: &[Node]) -> bool {
    nodes.iter().all(|node| match node {
        Node::Inst(inst) => !function.insts[*inst].op.has_effect(),
        Node::If(node) => {
            let is_rare = function.operands_of(node.condition, Alu::Rare).is_some();
            node.branches[usize::from(is_rare)..].iter().all(|branch| can_repeat(function, &branch.nodes))
        }
        Node::Loop(_) => false,
    })
}
