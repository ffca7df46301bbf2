//! Which joins lanes reach at different times.
//!
//! Such a join is zero in the lanes that never reach it. Any other takes its arguments in all lanes,
//! active or not. Operations across lanes can see the difference, so all CPU targets share this rule.

use tepui_ir::{Block, Exit, If, Loop, Node};
use tepui_opt::Uniformity;

pub(crate) fn results_are_mixed(uniformity: &Uniformity, node: &If) -> bool {
    !uniformity.is_uniform(node.condition) && node.branches.iter().all(|branch| branch.exit == Exit::Yield)
}

pub(crate) fn params_are_mixed(uniformity: &Uniformity, node: &Loop) -> bool {
    let mut continues = 0;
    node.body.for_each_loop_exit(&mut |block| continues += usize::from(block.exit == Exit::Continue));
    continues > 1 && some_lanes_continue(uniformity, &node.body)
}

/// Whether some lanes may continue the loop around `block` while others have more of it to run.
fn some_lanes_continue(uniformity: &Uniformity, block: &Block) -> bool {
    block.nodes.iter().any(|node| match node {
        Node::If(inner) if uniformity.is_uniform(inner.condition) => {
            inner.branches.iter().any(|branch| some_lanes_continue(uniformity, branch))
        }
        _ => node.leaves_by(Exit::Continue),
    })
}
