//! Moves each pure instruction out of every loop that does not change its operands.
//!
//! In a driver's loop over pixels or vertices, this leaves all that is constant for a draw as a
//! preamble. Equal instructions that meet there from different branches become one, or the values that
//! live through the loop would grow with its length, and allocating registers with its square.

use std::collections::hash_map::Entry;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::{Alu, Block, Exit, Function, Inst, Node, Value, Values};

use crate::edit::{Aliases, edit_body};
use crate::simplify::Key;

pub fn hoist(function: &mut Function) {
    let depths = SecondaryMap::with_capacity(function.values.len());
    let mut hoister = Hoister { depths, before_loops: Vec::new(), aliases: Aliases::default() };
    edit_body(function, |function, body| hoister.block(function, body));
    hoister.aliases.apply(function);
}

/// What has moved to just before one loop.
#[derive(Default)]
struct Preamble {
    nodes: Vec<Node>,
    numbers: FxHashMap<Key, Inst>,
}

struct Hoister {
    /// How many loops are around each value's definition, once it has moved.
    depths: SecondaryMap<Value, usize>,
    /// What goes before each of the loops around the current block, outermost first.
    before_loops: Vec<Preamble>,
    aliases: Aliases,
}

impl Hoister {
    fn place(&mut self, values: impl IntoIterator<Item = Value>, depth: usize) {
        values.into_iter().for_each(|value| self.depths[value] = depth);
    }

    /// Whether the preamble at `depth` has the like of `inst` already, which then stands for it.
    fn merge(&mut self, function: &Function, inst: Inst, depth: usize) -> bool {
        let Some(preamble) = self.before_loops.get_mut(depth) else { return false };
        let data = &function.insts[inst];
        let args = data.args.iter().map(|&arg| self.aliases.resolve(arg)).collect();
        match preamble.numbers.entry((
            data.op,
            data.precision,
            data.results().next().map(|first| function.ty(first)),
            args,
        )) {
            Entry::Occupied(earlier) => {
                let [own, earlier] =
                    [data, &function.insts[*earlier.get()]].map(|data| data.results().collect::<Values>());
                self.aliases.add(&own, &earlier);
                true
            }
            Entry::Vacant(slot) => {
                slot.insert(inst);
                false
            }
        }
    }

    fn block(&mut self, function: &Function, block: &mut Block) {
        let depth = self.before_loops.len();
        for mut node in std::mem::take(&mut block.nodes) {
            let mut target = depth;
            match &mut node {
                &mut Node::Inst(id) => {
                    let inst = &function.insts[id];
                    if inst.op.is_pure() {
                        target = inst.args.iter().map(|&arg| self.depths[arg]).max().unwrap_or(0);
                    }
                    self.place(inst.results(), target);
                    if self.merge(function, id, target) {
                        continue;
                    }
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
                    self.before_loops.push(Preamble::default());
                    self.block(function, &mut node.body);
                    block.nodes.extend(self.before_loops.pop().into_iter().flat_map(|preamble| preamble.nodes));
                    self.place(node.results.iter().copied(), depth);
                }
            }
            self.before_loops.get_mut(target).map_or(&mut block.nodes, |preamble| &mut preamble.nodes).push(node);
        }
    }
}
