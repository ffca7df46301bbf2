//! Delays each load from one address for all lanes, with the arithmetic on it, until its first use in
//! its block.
//!
//! A fragment shader's inputs are all interpolated at its top, from such loads. Left there, they would
//! hold a register each until they are needed.

use cranelift_entity::EntitySet;
use tepui_ir::{Block, Def, Function, Inst, Node, Op, Value};

use crate::edit::{edit_body, operands};
use crate::{Class, Uniformity};

pub fn sink(function: &mut Function) {
    let uniformity = Uniformity::analyze(function, &vec![Class::Constant; function.params.len()]);
    let mut sinker = Sinker { uniformity, delayed: EntitySet::new(), pending: Vec::new() };
    edit_body(function, |function, body| sinker.block(function, body));
}

struct Sinker {
    uniformity: Uniformity,
    /// Of the current block only: a node gets all that it uses before its own blocks are entered.
    delayed: EntitySet<Inst>,
    pending: Vec<(Inst, bool)>,
}

impl Sinker {
    fn delayed_source(&self, function: &Function, value: Value) -> Option<Inst> {
        match function.values[value].def {
            Def::Inst(inst) if self.delayed.contains(inst) => Some(inst),
            _ => None,
        }
    }

    fn may_wait(&self, function: &Function, inst: Inst) -> bool {
        let inst = &function.insts[inst];
        let is_delayed_load = |&arg: &Value| {
            self.delayed_source(function, arg).is_some_and(|source| matches!(function.insts[source].op, Op::Load(_)))
        };
        match inst.op {
            Op::Load(access) => access.invariant && self.uniformity.is_uniform(inst.result()),
            Op::Alu(_) => inst.args.iter().any(is_delayed_load),
            _ => false,
        }
    }

    /// Appends the delayed instructions that `values` need, each after those that it needs.
    fn demand(&mut self, function: &Function, values: &[Value], nodes: &mut Vec<Node>) {
        for &value in values {
            self.pending.extend(self.delayed_source(function, value).map(|inst| (inst, false)));
            while let Some((inst, ready)) = self.pending.pop() {
                if ready {
                    nodes.push(Node::Inst(inst));
                } else if self.delayed.remove(inst) {
                    self.pending.push((inst, true));
                    for &arg in &function.insts[inst].args {
                        self.pending.extend(self.delayed_source(function, arg).map(|source| (source, false)));
                    }
                }
            }
        }
    }

    fn demand_within(&mut self, function: &Function, node: &Node, nodes: &mut Vec<Node>) {
        self.demand(function, operands(function, node), nodes);
        for block in node.blocks() {
            block.nodes.iter().for_each(|inner| self.demand_within(function, inner, nodes));
            self.demand(function, &block.args, nodes);
        }
    }

    fn block(&mut self, function: &Function, block: &mut Block) {
        for mut node in std::mem::take(&mut block.nodes) {
            if let Node::Inst(inst) = node
                && self.may_wait(function, inst)
            {
                self.delayed.insert(inst);
                continue;
            }
            self.demand_within(function, &node, &mut block.nodes);
            node.blocks_mut().iter_mut().for_each(|inner| self.block(function, inner));
            block.nodes.push(node);
        }
        self.demand(function, &block.args, &mut block.nodes);
    }
}
