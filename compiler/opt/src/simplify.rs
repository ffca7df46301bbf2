//! Rebuilds a function, folding constants, applying the algebraic rules and numbering values as each
//! instruction is copied, so that one walk sees the effects of all three.
//!
//! It also takes branches whose conditions are known, unrolls loops, and drops joins that always
//! receive the same value.

use std::collections::hash_map::Entry;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::{
    Action, Alu, Block, Def, Exit, Function, FunctionBuilder, If, InstData, Loop, MemoryOp, Node, Op, Precision,
    Signature, Type, Value, Values,
};

use crate::rules::{self, Phase};
use crate::unroll::{self, Unrolling};

/// Returns whether it unrolled a loop.
pub fn simplify(function: &mut Function, phase: Phase, unroll: Option<Unrolling<'_>>) -> bool {
    let numbers = FxHashMap::with_capacity_and_hasher(function.insts.len(), Default::default());
    let emitter = Emitter { builder: FunctionBuilder::default(), phase, numbers, scope: Vec::new(), epoch: 0 };
    let copies = SecondaryMap::with_capacity(function.values.len());
    let mut copier = Copier { source: function, emitter, copies, unroll, unrolled: false };
    for &param in &function.params {
        copier.copies[param] = copier.emitter.builder.param(function.ty(param));
    }
    copier.block(&function.body);
    let unrolled = copier.unrolled;
    *function = copier.emitter.builder.finish(&function.result_types);
    unrolled
}

/// All that decides a pure instruction's results.
pub type Key = (Op, Precision, Option<Type>, Values);

/// Appends instructions, unless something simpler or something earlier will do.
pub struct Emitter {
    pub builder: FunctionBuilder,
    pub phase: Phase,
    /// The first result of each pure instruction that is in scope.
    numbers: FxHashMap<Key, Value>,
    scope: Vec<Key>,
    /// Counts the places where memory may change. Reads through a pointer are numbered too, within one.
    epoch: u32,
}

impl Emitter {
    pub fn alu(&mut self, op: Alu, precision: Precision, ty: Type, args: &[Value]) -> Value {
        if let Some(folded) = self.builder.fold(op, ty, args) {
            return folded;
        }
        let mut args = Values::from_slice(args);
        // Only constants move. Sorting floats by number would let the rest of a shader decide which
        // product is contracted, and position would no longer be invariant.
        if op.commutes() && self.builder.function.constant_of(args[0]).is_some() {
            args.swap(0, 1);
        }
        let precision =
            if ty.is_float() || op.signature() == Signature::FloatToInt { precision } else { Precision::Exact };
        rules::apply(self, op, precision, ty, &args)
            .unwrap_or_else(|| self.inst(Op::Alu(op), precision, args, &[ty])[0])
    }

    fn inst(&mut self, op: Op, precision: Precision, args: Values, types: &[Type]) -> Values {
        let (count, mut key) = (args.len(), (op, precision, types.first().copied(), args));
        match op {
            Op::Memory(access) if access.action == Action::Read => {
                key.0 = Op::Memory(MemoryOp { site: self.epoch, ..access });
                key.3.push(self.builder.function.constant(Type::I32, types.len() as u64));
            }
            _ if op.is_pure() => {}
            _ => {
                self.epoch += u32::from(op.has_effect() && !matches!(op, Op::Set(_)));
                return self.builder.inst(op, precision, &key.3, types);
            }
        }
        match self.numbers.entry(key) {
            Entry::Occupied(earlier) => {
                let earlier = self.builder.function.inst_of(*earlier.get()).expect("an instruction made it");
                earlier.results().collect()
            }
            Entry::Vacant(slot) => {
                let results = self.builder.inst(op, precision, &slot.key().3[..count], types);
                if self.builder.depth() > 0 {
                    self.scope.push(slot.key().clone());
                }
                slot.insert(results[0]);
                results
            }
        }
    }

    fn end_scope(&mut self, mark: usize) {
        for key in self.scope.drain(mark..) {
            self.numbers.remove(&key);
        }
    }
}

struct Copier<'a> {
    source: &'a Function,
    emitter: Emitter,
    copies: SecondaryMap<Value, Value>,
    unroll: Option<Unrolling<'a>>,
    unrolled: bool,
}

impl Copier<'_> {
    fn copy_of(&mut self, value: Value) -> Value {
        match self.source.values[value].def {
            Def::Constant(bits) => self.emitter.builder.function.constant(self.source.ty(value), bits),
            _ => self.copies[value],
        }
    }

    fn copies_of(&mut self, values: &[Value]) -> Values {
        values.iter().map(|&value| self.copy_of(value)).collect()
    }

    fn define(&mut self, values: &[Value], copies: &[Value]) {
        values.iter().zip(copies).for_each(|(&value, &copy)| self.copies[value] = copy);
    }

    /// Copies the nodes, and returns the arguments if the end is reachable.
    fn nodes(&mut self, block: &Block) -> Option<Values> {
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => self.inst(&self.source.insts[*inst]),
                Node::If(node) => self.branch(node),
                Node::Loop(node) => self.repeat(node),
            }
            if !self.emitter.builder.is_reachable() {
                return None;
            }
        }
        Some(self.copies_of(&block.args))
    }

    /// Copies a block into the current one, and returns its arguments if it yields.
    fn block(&mut self, block: &Block) -> Option<Values> {
        let args = self.nodes(block)?;
        if block.exit != Exit::Yield {
            self.emitter.builder.exit(block.exit, &args);
            return None;
        }
        Some(args)
    }

    fn scoped_block(&mut self, block: &Block) -> Option<Values> {
        let mark = self.emitter.scope.len();
        let yielded = self.block(block);
        self.emitter.end_scope(mark);
        yielded
    }

    fn inst(&mut self, inst: &InstData) {
        let args = self.copies_of(&inst.args);
        if let Op::Alu(op) = inst.op {
            self.copies[inst.result()] = self.emitter.alu(op, inst.precision, self.source.ty(inst.result()), &args);
        } else if inst.op != Op::Discard || self.emitter.builder.function.constant_of(args[0]) != Some(0) {
            let results = self.emitter.inst(inst.op, Precision::Exact, args, &self.source.types_of(inst.results()));
            inst.results().zip(results).for_each(|(result, copy)| self.copies[result] = copy);
        }
    }

    /// Copies a branch in line, as the only way on from its `if`.
    fn only_branch(&mut self, node: &If, index: usize) {
        if let Some(yielded) = self.block(&node.branches[index]) {
            self.define(&node.results, &yielded);
        }
    }

    fn branch(&mut self, node: &If) {
        let mut condition = self.copy_of(node.condition);
        if let Some(bits) = self.emitter.builder.function.constant_of(condition) {
            return self.only_branch(node, usize::from(bits == 0));
        }
        let mut order = [0, 1];
        if let Some(&[inverse]) = self.emitter.builder.function.operands_of(condition, Alu::Not) {
            (condition, order) = (inverse, [1, 0]);
        }
        // Where one branch leaves, the other can follow the `if`.
        let yields = node.branches.each_ref().map(|branch| branch.exit == Exit::Yield);
        let follows = (yields[0] != yields[1]).then_some(usize::from(yields[1]));
        let arm = |this: &mut Self, index: usize| match follows {
            Some(follows) if follows == index => Some(Values::new()),
            _ => this.scoped_block(&node.branches[index]),
        };
        self.emitter.builder.begin_if(condition);
        let then = arm(self, order[0]);
        self.emitter.builder.begin_else(then.as_deref().unwrap_or_default());
        let other = arm(self, order[1]);
        let joined = if follows.is_some() { &[][..] } else { &node.results };
        let types = self.source.types_of(joined.iter().copied());
        let mut results = self.emitter.builder.end_if(other.as_deref().unwrap_or_default(), &types);
        if let Some(follows) = follows {
            return self.only_branch(node, follows);
        }
        if let (Some(then), Some(other)) = (then, other) {
            for ((result, then), _) in
                results.iter_mut().zip(then).zip(other).filter(|((_, then), other)| then == other)
            {
                *result = then;
            }
        }
        self.define(&node.results, &results);
    }

    fn repeat(&mut self, node: &Loop) {
        let inits = self.copies_of(&node.inits);
        let types = self.source.types_of(node.results.iter().copied());
        let unrolling = self.unroll.filter(|unrolling| self.emitter.builder.function.insts.len() < unrolling.budget);
        let mark = self.emitter.scope.len();
        if let Some(copies) = unrolling.and_then(|unrolling| unroll::copies(self.source, node, unrolling)) {
            // The copies break out of a loop of one trip.
            self.emitter.builder.begin_loop(&[]);
            let mut params = Some(inits);
            for _ in 0..copies {
                self.define(&node.params, &params.expect("only the last copy must break"));
                params = self.nodes(&node.body);
                if params.is_none() {
                    break;
                }
            }
            self.unrolled = true;
        } else {
            self.emitter.epoch += 1;
            let mut params = self.emitter.builder.begin_loop(&inits);
            for (index, _) in unchanging_params(node).into_iter().enumerate().filter(|&(_, unchanging)| unchanging) {
                params[index] = inits[index];
            }
            self.define(&node.params, &params);
            self.block(&node.body);
        }
        self.emitter.end_scope(mark);
        let results = self.emitter.builder.end_loop(&[], &types);
        self.define(&node.results, &results);
    }
}

fn unchanging_params(node: &Loop) -> Vec<bool> {
    let mut unchanging = vec![true; node.params.len()];
    node.body.for_each_loop_exit(&mut |block| {
        for (index, &arg) in block.args.iter().enumerate().filter(|_| block.exit == Exit::Continue) {
            unchanging[index] &= arg == node.params[index] || arg == node.inits[index];
        }
    });
    unchanging
}
