//! Finds the variables whose first zeros can be seen, so that the others need no clearing.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::{Alu, Block, Exit, Function, Loop, Module, Node, Op, Value, Variable};

impl Module {
    /// The variables of which `function` may read an element, in any lane, before writing it.
    /// `keeps_lanes` says whether all the lanes that reach an `if` or a loop go through it together.
    pub fn read_unwritten(&self, function: &Function, keeps_lanes: impl Fn(&Node) -> bool) -> EntitySet<Variable> {
        let (written, counts, scope, found) = Default::default();
        let mut finder = Finder { module: self, function, keeps_lanes, written, counts, scope, found };
        if !self.variables.is_empty() {
            finder.block(&function.body, true);
        }
        finder.found
    }
}

/// One element, or with no index all of them.
type Elements = (Variable, Option<u64>);

struct Finder<'a, F> {
    module: &'a Module,
    function: &'a Function,
    keeps_lanes: F,
    /// In every lane, on every path to here.
    written: FxHashSet<Elements>,
    /// Of each variable's single elements in `written`.
    counts: SecondaryMap<Variable, u32>,
    scope: Vec<Elements>,
    found: EntitySet<Variable>,
}

impl<F: Fn(&Node) -> bool> Finder<'_, F> {
    fn write(&mut self, elements: Elements) {
        if self.written.insert(elements) {
            self.counts[elements.0] += u32::from(elements.1.is_some());
            self.scope.push(elements);
        }
    }

    fn is_written(&self, variable: Variable, index: Option<u64>) -> bool {
        self.counts[variable] == self.module.variables[variable].len
            || [index, None].iter().any(|&index| self.written.contains(&(variable, index)))
    }

    fn block(&mut self, block: &Block, all_lanes: bool) {
        let start = self.scope.len();
        for node in &block.nodes {
            if let Node::Inst(inst) = node {
                let inst = &self.function.insts[*inst];
                let (Op::Get(variable) | Op::Set(variable)) = inst.op else { continue };
                let len = self.module.variables[variable].len;
                let index = self.function.constant_of(inst.args[0]).filter(|&index| index < len.into());
                match inst.op {
                    Op::Get(_) if !self.is_written(variable, index) => _ = self.found.insert(variable),
                    Op::Set(_) if all_lanes && index.is_some() => self.write((variable, index)),
                    _ => {}
                }
                continue;
            }
            let together = all_lanes && (self.keeps_lanes)(node);
            node.blocks().iter().for_each(|inner| self.block(inner, together));
            if let (Node::Loop(node), true) = (node, all_lanes) {
                self.filled_by(node).into_iter().flatten().for_each(|variable| self.write((variable, None)));
            }
        }
        for (variable, index) in self.scope.drain(start..) {
            self.written.remove(&(variable, index));
            self.counts[variable] -= u32::from(index.is_some());
        }
    }

    /// The variables that a loop writes from end to end, if it only counts up from zero to a constant.
    fn filled_by(&self, node: &Loop) -> Option<Vec<Variable>> {
        let (function, body) = (self.function, &node.body);
        let with_constant = |value: Value, op: Alu| match *function.operands_of(value, op)? {
            [a, b] => Some((a, function.constant_of(b)?)),
            _ => None,
        };
        let mut exits = body.nodes.iter().filter(|node| node.leaves_by(Exit::Break) || node.leaves_by(Exit::Continue));
        let (Node::If(test), None, Exit::Continue) = (exits.next()?, exits.next(), body.exit) else { return None };
        let &[limit, counter] = function.operands_of(test.condition, Alu::SLe)? else { return None };
        let (limit, at) = (function.constant_of(limit)?, node.params.iter().position(|&param| param == counter)?);
        let only_breaks = test.branches[0].exit == Exit::Break && test.branches[1].nodes.is_empty();
        let counts = function.constant_of(node.inits[at]) == Some(0)
            && with_constant(body.args[at], Alu::IAdd) == Some((counter, 1));
        let filled = body.nodes.iter().filter_map(|inner| {
            let Node::Inst(inst) = inner else { return None };
            let inst = &function.insts[*inst];
            let Op::Set(variable) = inst.op else { return None };
            let len = u64::from(self.module.variables[variable].len);
            let follows = inst.args[0] == counter || with_constant(inst.args[0], Alu::UMin) == Some((counter, len - 1));
            (follows && limit == len).then_some(variable)
        });
        let rejoins = test.branches[1].exit == Exit::Yield && !test.branches[0].leaves_by(Exit::Continue);
        (only_breaks && rejoins && counts).then(|| filled.collect())
    }
}
