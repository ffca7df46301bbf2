//! Where lanes most likely access consecutive memory, checks that they do, and spares the gather.
//!
//! ```text
//! load (row + min (x, last))    =>    m = min (x, last)  guess = read_lane (m, 0) + lane_index
//!                                     if any (m != guess) { load (row + m) } else { load (row + guess) }
//! ```
//!
//! Such are the indices that are clamped at an edge, or that come from dividing a flat id into rows.

use tepui_ir::{Access, Alu, Function, Module, Op, Type, Val, Vals, Value};
use tepui_opt::Steps;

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
    let steps = Steps::guess(function, &lane_classes(function), lanes);
    let mut guesses = Vec::new();
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        if let Op::Load(access) | Op::Store(access) = inst.op {
            let is_near = steps.of(inst.args[1]).is_some_and(|step| step == 0 || step == access.size() as i32);
            let is_unknown = !steps.is_certain(inst.args[1]);
            guesses.push((is_near && is_unknown).then(|| guess(function, &steps, inst.args[1], MAX_DEPTH)));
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

fn guess(function: &Function, steps: &Steps, value: Value, depth: usize) -> Guess {
    match function.inst_of(value).map(|inst| (inst.op, &inst.args[..])) {
        _ if steps.is_certain(value) => Guess::Certain,
        Some((Op::Alu(Alu::IAdd | Alu::ISub | Alu::IMul | Alu::Shl), &[a, b])) if depth > 0 => {
            Guess::Linear([a, b].map(|operand| guess(function, steps, operand, depth - 1)).into())
        }
        _ => Guess::Step(steps.of(value).unwrap_or(0)),
    }
}
