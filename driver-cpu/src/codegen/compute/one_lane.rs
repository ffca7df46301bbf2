//! Runs work-items one at a time, where vectors would be slower or all but empty.
//!
//! Every lane then does the same work-item's job, so its integers are uniform and the translator makes
//! scalar code of them.

use tepui_ir::{Module, Op, Type, Vals};
use tepui_opt::Uniformity;

use super::estimate::{loops_gather, usual_paths};
use super::item::lane_classes;
use crate::codegen::lane_index;

/// A vector does about this many other instructions in the time that it loses by one gather.
const GATHER_COST: usize = 7;

/// Whether a work-item's time goes into loops of uneven length that mostly gather, as over the rows of a
/// sparse matrix.
pub fn is_quicker(item: &Module, lanes: u32) -> bool {
    let uniformity = |module: &Module| Uniformity::analyze(module.main(), &lane_classes(module.main()));
    let (loops, lanes_differ) = (item.main().body.innermost_loops(), uniformity(item));
    loops.iter().any(|node| lanes_differ.is_divergent(node)) && {
        let usual = usual_paths(item);
        let lanes_differ = uniformity(&usual);
        loops_gather(&usual, lanes, GATHER_COST, |node| lanes_differ.is_divergent(node))
    }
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
