//! Moves each pure instruction out of every loop that does not change its operands.
//!
//! In a driver's loop over pixels or vertices, this leaves all that is constant for a draw as a
//! preamble.

use cranelift_entity::SecondaryMap;
use tepui_ir::{Alu, Block, Exit, Function, Node, Value};

use crate::edit::edit_body;

pub fn hoist(function: &mut Function) {
    let mut hoister = Hoister { depths: SecondaryMap::with_capacity(function.values.len()), before_loops: Vec::new() };
    edit_body(function, |function, body| hoister.block(function, body));
}

struct Hoister {
    /// How many loops are around each value's definition, once it has moved.
    depths: SecondaryMap<Value, usize>,
    /// What goes before each of the loops around the current block, outermost first.
    before_loops: Vec<Vec<Node>>,
}

impl Hoister {
    fn place(&mut self, values: impl IntoIterator<Item = Value>, depth: usize) {
        values.into_iter().for_each(|value| self.depths[value] = depth);
    }

    fn block(&mut self, function: &Function, block: &mut Block) {
        let depth = self.before_loops.len();
        for mut node in std::mem::take(&mut block.nodes) {
            let mut target = depth;
            match &mut node {
                Node::Inst(inst) => {
                    let inst = &function.insts[*inst];
                    if inst.op.is_pure() {
                        target = inst.args.iter().map(|&arg| self.depths[arg]).max().unwrap_or(0);
                    }
                    self.place(inst.results(), target);
                }
                Node::If(node) => {
                    node.branches.iter_mut().for_each(|branch| self.block(function, branch));
                    // Once its work has moved, a built-in function's rare branch is only a select.
                    let is_bare = |branch: &Block| branch.nodes.is_empty() && branch.exit == Exit::Yield;
                    if function.operands_of(node.condition, Alu::Rare).is_some() && node.branches.iter().all(is_bare) {
                        let args = node.branches.iter().flat_map(|branch| &branch.args);
                        target = args.map(|&arg| self.depths[arg]).fold(self.depths[node.condition], usize::max);
                    }
                    self.place(node.results.iter().copied(), target);
                }
                Node::Loop(node) => {
                    self.place(node.params.iter().copied(), depth + 1);
                    self.before_loops.push(Vec::new());
                    self.block(function, &mut node.body);
                    block.nodes.extend(self.before_loops.pop().into_iter().flatten());
                    self.place(node.results.iter().copied(), depth);
                }
            }
            self.before_loops.get_mut(target).unwrap_or(&mut block.nodes).push(node);
        }
    }
}
