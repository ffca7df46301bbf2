//! Dissolves loops that never continue, which early returns, `switch` and unrolling leave behind.
//!
//! ```text
//! r = loop { if c { break (a) }  ...  break (b) }    =>    r = if c { yield (a) } else { ...  yield (b) }
//! ```

use tepui_ir::{Block, Exit, Function, Node, Type};

use crate::edit::{Aliases, edit_body};

/// Each early exit becomes a level of nesting.
const MAX_EARLY_EXITS: usize = 16;
const MAX_DEPTH: usize = 64;

pub fn dissolve(function: &mut Function) -> bool {
    let mut aliases = Aliases::default();
    let progress = edit_body(function, |function, body| block(function, body, &mut aliases, 0));
    if progress {
        aliases.apply(function);
    }
    progress
}

fn block(function: &mut Function, outer: &mut Block, aliases: &mut Aliases, depth: usize) -> bool {
    let mut progress = false;
    for node in std::mem::take(&mut outer.nodes) {
        match node {
            Node::Loop(mut once) if early_exits(&once.body).is_some_and(|count| fits(count, depth)) => {
                aliases.add(&once.params, &once.inits);
                nest(function, &mut once.body, &function.types_of(once.results.iter().copied()), aliases);
                block(function, &mut once.body, aliases, depth);
                aliases.add(&once.results, &once.body.args);
                outer.nodes.append(&mut once.body.nodes);
                progress = true;
            }
            mut node => {
                node.blocks_mut().iter_mut().for_each(|inner| progress |= block(function, inner, aliases, depth + 1));
                outer.nodes.push(node);
            }
        }
    }
    progress
}

fn fits(early_exits: usize, depth: usize) -> bool {
    early_exits == 0 || early_exits <= MAX_EARLY_EXITS && depth < MAX_DEPTH
}

/// Counts the `if`s that break, provided that the code after each follows just one of its branches.
fn early_exits(block: &Block) -> Option<usize> {
    let mut count = 0;
    for node in &block.nodes {
        if node.leaves_by(Exit::Continue) || matches!(node, Node::Loop(_)) && !node.finishes() {
            return None;
        }
        if node.leaves_by(Exit::Break) {
            let [then, other] = node.blocks() else { return None };
            if then.exit == Exit::Yield && other.exit == Exit::Yield {
                return None;
            }
            count += 1 + early_exits(then)? + early_exits(other)?;
        } else if !node.finishes() {
            return None;
        }
    }
    (block.exit != Exit::Continue).then_some(count)
}

/// Makes a block that ends in a break yield the loop's results instead.
fn nest(function: &mut Function, block: &mut Block, types: &[Type], aliases: &mut Aliases) {
    if let Some(at) = block.nodes.iter().position(|node| node.leaves_by(Exit::Break)) {
        let mut rest = block.nodes.split_off(at + 1);
        let Node::If(node) = &mut block.nodes[at] else { unreachable!("only an `if` breaks an outer loop") };
        for branch in &mut node.branches {
            if branch.exit == Exit::Yield {
                aliases.add(&node.results, &branch.args);
                branch.nodes.append(&mut rest);
                (branch.exit, branch.args) = (block.exit, std::mem::take(&mut block.args));
            }
            nest(function, branch, types, aliases);
        }
        node.results = types.iter().map(|&ty| function.join(ty)).collect();
        block.args = node.results.clone();
    }
    block.exit = Exit::Yield;
}
