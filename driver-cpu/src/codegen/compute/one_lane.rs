//! Runs work-items one at a time, where vectors would be slower or all but empty.
//!
//! Every lane then does the same work-item's job, so its integers are uniform and the translator makes
//! scalar code of them.

use tepui_ir::{Module, Node, Op, Type, Vals};
use tepui_opt::{Class, Uniformity};

use super::item::lane_classes;
use crate::codegen::lane_index;

/// A vector does about this many other instructions in the time that it loses by one gather.
const GATHER_COST: usize = 10;

/// Whether a work-item's time goes into loops of uneven length that mostly gather, as over the rows of a
/// sparse matrix.
pub fn is_quicker(item: &Module) -> bool {
    let function = item.main();
    let (uniformity, loops) = (Uniformity::analyze(function, &lane_classes(function)), function.body.innermost_loops());
    let gathers_mostly = |node: &&tepui_ir::Loop| {
        let mut gathers = 0;
        node.body.for_each_node(&mut |node| {
            let Node::Inst(inst) = node else { return };
            let inst = &function.insts[*inst];
            gathers += usize::from(
                matches!(inst.op, Op::Load(_) | Op::Store(_)) && uniformity.class(inst.args[1]) == Class::Varying,
            );
        });
        uniformity.is_divergent(node) && gathers * GATHER_COST >= node.body.size()
    };
    !loops.is_empty() && loops.iter().all(gathers_mostly)
}

/// Lets only the first lane update memory, and shows that all lanes read the same from it.
pub fn adapt(item: &mut Module) {
    tepui_opt::rewrite(item, |b, op, args, types| {
        let results = match op {
            Op::Atomic { .. } => {
                let zeros = types.iter().map(|&ty| b.constant(ty, 0)).collect();
                b.if_else(lane_index(b).equals(0), || b.inst(op, args, types), || zeros)
            }
            Op::Get(_) if types == [Type::I32] => b.inst(op, args, types),
            _ => return None,
        };
        Some(results.iter().map(|result| result.read_lane(0)).collect::<Vals<'_>>())
    });
}
