//! Rebuilds each access's offset as a sum whose outermost loops' terms come first and whose constant comes
//! last. The first part can then leave the inner loops, and neighbouring accesses share all but the last.
//!
//! ```text
//! (row + (i + 1)) << 2    =>    ((row << 2) + (i << 2)) + 4
//! ```

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use tepui_ir::{Alu, Block, Function, Module, Node, Op, Type, Value};

use crate::edit::{edit_body, push};
use crate::{hoist, run, tidy};

/// The most operations that are looked through for one offset.
const MAX_STEPS: usize = 24;

/// Keeps results the same to the bit. It also hoists, so that [`crate::finish`] merges what different
/// branches have in common.
pub fn share_offsets(module: &mut Module) {
    tidy(module);
    let mut sharer = Sharer { depths: SecondaryMap::new() };
    run(module, "sharing offsets", |module| {
        edit_body(module.main_mut(), |function, body| sharer.block(function, body, 0))
    });
    run(module, "hoisting", |module| hoist::hoist(module.main_mut()));
}

#[derive(Default)]
struct Sum {
    /// With their factors.
    terms: SmallVec<[(Value, u32); 8]>,
    constant: u32,
    steps: usize,
}

impl Sum {
    fn add(&mut self, function: &Function, value: Value, factor: u32) {
        let constant = |value| function.constant_of(value).map(|bits| bits as u32);
        if let Some(bits) = constant(value) {
            self.constant = self.constant.wrapping_add(bits.wrapping_mul(factor));
            return;
        }
        self.steps += 1;
        let inst = function.inst_of(value).filter(|_| self.steps <= MAX_STEPS);
        match inst.map(|inst| (inst.op, &inst.args[..])) {
            Some((Op::Alu(op @ (Alu::IAdd | Alu::ISub)), &[a, b])) => {
                self.add(function, a, factor);
                self.add(function, b, if op == Alu::IAdd { factor } else { factor.wrapping_neg() });
            }
            Some((Op::Alu(Alu::IMul), &[a, b])) if let Some(b) = constant(b) => {
                self.add(function, a, factor.wrapping_mul(b))
            }
            Some((Op::Alu(Alu::Shl), &[a, b])) if let Some(b) = constant(b) => {
                self.add(function, a, factor.wrapping_shl(b))
            }
            _ => match self.terms.iter_mut().find(|term| term.0 == value) {
                Some(term) => term.1 = term.1.wrapping_add(factor),
                None => self.terms.push((value, factor)),
            },
        }
    }
}

struct Sharer {
    /// How many loops each value changes in.
    depths: SecondaryMap<Value, usize>,
}

impl Sharer {
    fn block(&mut self, function: &mut Function, block: &mut Block, depth: usize) {
        for mut node in std::mem::take(&mut block.nodes) {
            match &mut node {
                Node::Inst(inst) => {
                    let data = &function.insts[*inst];
                    let deepest = data.args.iter().map(|&arg| self.depths[arg]).max().unwrap_or(0);
                    data.results()
                        .for_each(|result| self.depths[result] = if data.op.is_pure() { deepest } else { depth });
                    if matches!(data.op, Op::Load(_) | Op::Store(_) | Op::Atomic { .. }) {
                        function.insts[*inst].args[1] = self.rebuild(function, &mut block.nodes, data.args[1]);
                    }
                }
                Node::If(node) => {
                    node.branches.iter_mut().for_each(|branch| self.block(function, branch, depth));
                    node.results.iter().for_each(|&result| self.depths[result] = depth);
                }
                Node::Loop(node) => {
                    node.params.iter().for_each(|&param| self.depths[param] = depth + 1);
                    self.block(function, &mut node.body, depth + 1);
                    node.results.iter().for_each(|&result| self.depths[result] = depth);
                }
            }
            block.nodes.push(node);
        }
    }

    fn rebuild(&self, function: &mut Function, nodes: &mut Vec<Node>, offset: Value) -> Value {
        let mut sum = Sum::default();
        sum.add(function, offset, 1);
        if sum.steps > MAX_STEPS {
            return offset;
        }
        // Terms that change together and have one factor, or its negation, are scaled together.
        let group = |&(value, factor): &(Value, u32)| (self.depths[value], (factor as i32).unsigned_abs());
        sum.terms.sort_unstable_by_key(|term| (group(term), (term.1 as i32) < 0, term.0));
        let zero = function.constant(Type::I32, 0);
        let mut apply = |function: &mut Function, op, a, b| push(function, nodes, Op::Alu(op), &[a, b], Type::I32);
        let mut total = zero;
        for terms in sum.terms.chunk_by(|a, b| group(a) == group(b)) {
            let factor = terms[0].1;
            let part = terms.iter().fold(zero, |part, &(value, own)| {
                apply(function, if own == factor { Alu::IAdd } else { Alu::ISub }, part, value)
            });
            let factor = function.constant(Type::I32, factor.into());
            let scaled = apply(function, Alu::IMul, part, factor);
            total = apply(function, Alu::IAdd, total, scaled);
        }
        let constant = function.constant(Type::I32, sum.constant.into());
        apply(function, Alu::IAdd, total, constant)
    }
}
