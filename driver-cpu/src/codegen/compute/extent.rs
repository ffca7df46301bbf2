//! Finds the part of a group that has anything to do in a region, such as one step of a reduction.

use tepui_ir::{Exit, Function, Node, Op, Value};

/// Of the expression that a test of ids may be.
const MAX_DEPTH: usize = 6;

/// The first x and row, and those after the last, at which a region of `size` may have an effect. The x's
/// are those of whole vectors.
pub fn busy_part(function: &Function, size: [u32; 2], lanes: u32) -> [[u32; 2]; 2] {
    let whole = [[0; 2], size];
    let mut acting = function.body.nodes.iter().filter(|node| match node {
        Node::Inst(inst) => function.insts[*inst].op.has_effect(),
        _ => true,
    });
    let (Some(Node::If(node)), None) = (acting.next(), acting.next()) else { return whole };
    let Some(idle) = node.branches.iter().position(|branch| branch.nodes.is_empty() && branch.exit == Exit::Yield)
    else {
        return whole;
    };
    let (mut start, mut end) = (size, [0; 2]);
    for (row, x) in (0..size[1]).flat_map(|row| (0..size[0]).step_by(lanes as usize).map(move |x| (row, x))) {
        let is_idle = |lane| evaluate(function, node.condition, [lane, x, row], MAX_DEPTH) == Some((idle == 0).into());
        if !(0..lanes.min(size[0] - x)).all(is_idle) {
            start = [start[0].min(x), start[1].min(row)];
            end = [end[0].max(size[0].min(x + lanes)), row + 1];
        }
    }
    [start, end]
}

/// `None` if it depends on more than the position.
fn evaluate(function: &Function, value: Value, position: [u32; 3], depth: usize) -> Option<u64> {
    let Some(inst) = function.inst_of(value) else {
        let place = function.params.last_chunk::<3>()?.iter().position(|&param| param == value);
        return function.constant_of(value).or(place.map(|index| position[index].into()));
    };
    let (Op::Alu(op), depth) = (inst.op, depth.checked_sub(1)?) else { return None };
    let operands = [0, 1, 2].map(|index| evaluate(function, *inst.args.get(index)?, position, depth));
    if op == tepui_ir::Alu::And && operands.contains(&Some(0)) {
        return Some(0);
    }
    let known = operands[..inst.args.len()].iter().all(Option::is_some);
    known.then(|| {
        op.evaluate(
            function.ty(inst.args[inst.args.len() - 1]),
            function.ty(value),
            operands.map(Option::unwrap_or_default),
        )
    })
}
