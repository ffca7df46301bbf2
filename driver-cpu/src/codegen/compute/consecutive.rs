//! Where lanes most likely access consecutive memory, checks that they do, and spares the gather.
//!
//! ```text
//! load (row + min (x, last))    =>    m = min (x, last)  guess = read_lane (m, 0) + lane_index
//!                                     if any (m != guess) { load (row + m) } else { load (row + guess) }
//! ```
//!
//! Such are the indices that are clamped at an edge, or that come from dividing a flat id into rows.

use cranelift_entity::SecondaryMap;
use tepui_ir::{Access, Alu, Block, Exit, Function, InstData, Module, Node, Op, Type, Val, Vals, Value};
use tepui_opt::{Class, Uniformity};

use super::item::lane_classes;

/// Of the sum that an offset is taken apart into.
const MAX_DEPTH: usize = 8;

/// How to build an offset's guess.
enum Guess {
    Certain,
    /// The same operation, on the guesses of its operands.
    Linear(Box<[Guess; 2]>),
    /// Its first lane, and this step from there.
    Step(i32),
}

pub fn speculate(module: &mut Module, lanes: u32) {
    let function = module.main();
    let uniformity = Uniformity::analyze(function, &lane_classes(function));
    let mut guesser = Guesser { function, uniformity, lanes: lanes.into(), steps: SecondaryMap::new() };
    guesser.block(&function.body, &[], &[]);
    let mut guesses = Vec::new();
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Load(access) | Op::Store(access) = inst.op {
            let is_near = guesser.step(inst.args[1]).is_some_and(|step| step == 0 || step == access.size() as i32);
            let is_unknown = guesser.uniformity.class(inst.args[1]) == Class::Varying;
            guesses.push((is_near && is_unknown).then(|| guesser.guess(inst.args[1], MAX_DEPTH)));
        }
    });
    if guesses.iter().all(Option::is_none) {
        return;
    }
    let (lane, mut guesses) = (function.params.len() - 3, guesses.into_iter());
    tepui_opt::rewrite(module, |b, op, args, types| {
        let likely = match op {
            // The guess may be wrong in lanes that are not active.
            Op::Load(access) => Op::Load(Access { invariant: false, ..access }),
            Op::Store(_) => op,
            _ => return None,
        };
        let (guess, mut wrong) = (guesses.next()??, b.bool(false));
        let lane = b.raw().function.params[lane];
        let offset = guess.build(args[1], b.val(lane), &mut wrong);
        let guessed: Vals<'_> = [&[args[0], offset], &args[2..]].concat().into();
        Some(b.if_else(
            b.alu(Alu::Rare, &[wrong.any()]),
            || b.inst(op, args, types),
            || b.inst(likely, &guessed, types),
        ))
    });
}

impl Guess {
    fn build<'b>(&self, value: Val<'b>, lane: Val<'b>, wrong: &mut Val<'b>) -> Val<'b> {
        let b = value.builder();
        match self {
            Self::Certain => value,
            Self::Linear(operands) => {
                let inst = b.raw().function.inst_of(value.value).expect("the copy is like the original").clone();
                let args = [0, 1].map(|index| operands[index].build(b.val(inst.args[index]), lane, wrong));
                b.inst(inst.op, &args, &[Type::I32])[0]
            }
            Self::Step(step) => {
                let guess = value.read_lane(0) + lane * *step;
                *wrong = *wrong | guess.differs(value);
                guess
            }
        }
    }
}

struct Guesser<'a> {
    function: &'a Function,
    uniformity: Uniformity,
    lanes: u64,
    /// The likely difference between neighbouring lanes.
    steps: SecondaryMap<Value, Option<i32>>,
}

impl Guesser<'_> {
    fn step(&self, value: Value) -> Option<i32> {
        self.uniformity.class(value).stride().or(self.steps[value])
    }

    fn guess(&self, value: Value, depth: usize) -> Guess {
        match self.function.inst_of(value).map(|inst| (inst.op, &inst.args[..])) {
            _ if self.uniformity.class(value) != Class::Varying => Guess::Certain,
            Some((Op::Alu(Alu::IAdd | Alu::ISub | Alu::IMul | Alu::Shl), &[a, b])) if depth > 0 => {
                Guess::Linear([a, b].map(|operand| self.guess(operand, depth - 1)).into())
            }
            _ => Guess::Step(self.step(value).unwrap_or(0)),
        }
    }

    /// A join is taken to be like its first argument that changes from lane to lane.
    fn flow(&mut self, joins: &[Value], args: &[Value]) {
        for (&join, &arg) in joins.iter().zip(args) {
            if !self.uniformity.is_uniform(arg) && self.steps[join].is_none_or(|step| step == 0) {
                self.steps[join] = self.step(arg);
            }
        }
    }

    fn block(&mut self, block: &Block, yields: &[Value], breaks: &[Value]) {
        for node in &block.nodes {
            match node {
                Node::Inst(inst) => {
                    let inst = &self.function.insts[*inst];
                    if let Op::Alu(op) = inst.op
                        && self.function.ty(inst.result()) == Type::I32
                    {
                        self.steps[inst.result()] = self.step_of(op, inst);
                    }
                }
                Node::If(node) => node.branches.iter().for_each(|branch| self.block(branch, &node.results, breaks)),
                Node::Loop(node) => {
                    self.flow(&node.params, &node.inits);
                    self.block(&node.body, &[], &node.results);
                }
            }
        }
        match block.exit {
            Exit::Yield => self.flow(yields, &block.args),
            Exit::Break => self.flow(breaks, &block.args),
            _ => {}
        }
    }

    fn step_of(&self, op: Alu, inst: &InstData) -> Option<i32> {
        let &[a, b] = inst.args.last_chunk()?;
        let (first, second, constant) = (self.step(a)?, self.step(b)?, self.function.constant_of(b));
        // Whether a period, or a divisor, is likely to span a whole vector.
        let spans = |period: fn(u64) -> u64| {
            constant.is_none_or(|bits| period(bits) >= self.lanes * u64::from(first.unsigned_abs()))
        };
        let low_bits_kept = |bits: u64| 1 << (bits as u32).trailing_ones();
        let low_bits_clear = |bits: u64| 1 << (bits as u32).trailing_zeros();
        match op {
            _ if first == 0 && second == 0 => Some(0),
            Alu::IAdd => first.checked_add(second),
            Alu::ISub => first.checked_sub(second),
            Alu::IMul => first.checked_mul(constant? as i32),
            Alu::Shl => first.checked_mul(1 << (constant? % 32)),
            Alu::SMin | Alu::SMax | Alu::UMin | Alu::UMax | Alu::Select => {
                Some(if first == 0 { second } else { first })
            }
            Alu::And | Alu::Or | Alu::Xor if first == 0 => Some(second),
            _ if second != 0 => None,
            Alu::And if spans(low_bits_kept) => Some(first),
            Alu::And if spans(low_bits_clear) => Some(0),
            Alu::Or | Alu::Xor if spans(low_bits_clear) => Some(first),
            Alu::SRem | Alu::URem if spans(|bits| bits) => Some(first),
            Alu::SDiv | Alu::UDiv if spans(|bits| bits) => Some(0),
            Alu::SShr | Alu::UShr if spans(|bits| 1 << (bits % 32)) => Some(0),
            // What is left of a division by a constant.
            Alu::SMulHigh | Alu::UMulHigh => Some(0),
            _ => None,
        }
    }
}
