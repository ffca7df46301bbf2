//! The choices that one attempt at scheduling makes.

use super::channels::Channels;
use super::shader::{Inst, Kind, Modifiers};
use crate::AluOp;

/// What to do, while a fetch waits, with ALU instructions that it does not need.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bystanders {
    /// All that are ready go first: the fewest clauses.
    First,
    /// They fill spare slots.
    Fill,
    /// They wait, so that their results need not outlive a clause.
    Wait,
}

/// The choices for one instruction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    /// Added to its priority, in quarters of a group.
    pub bias: i8,
    /// A dot product becomes a chain of multiply-adds.
    pub split: bool,
}

#[derive(Clone, Debug)]
pub struct Strategy {
    pub window: usize,
    pub bystanders: Bystanders,
    /// Added to the priority of instructions of four slots, which otherwise find groups already begun.
    pub wide_bias: i8,
    /// For each instruction of the shader.
    pub choices: Vec<Choice>,
}

/// A block's instructions with the chosen dot products split, and the bias of each.
pub fn apply(insts: &[Inst], choices: &[Choice], channels: &mut Channels) -> (Vec<Inst>, Vec<i32>) {
    let (mut out, mut biases) = (Vec::with_capacity(insts.len() + 8), Vec::with_capacity(insts.len() + 8));
    for (inst, choice) in insts.iter().zip(choices) {
        match inst.kind {
            Kind::Dot { op, modifiers, may_split: true } if choice.split => {
                let (mul, muladd) =
                    if op == AluOp::Dot4 { (AluOp::Mul, AluOp::Muladd) } else { (AluOp::MulIeee, AluOp::MuladdIeee) };
                let mut sum = None;
                for (index, term) in inst.srcs.chunks(2).enumerate() {
                    let is_last = 2 * index + 2 == inst.srcs.len();
                    let (dst, modifiers) = if is_last {
                        (inst.dsts[0], modifiers)
                    } else {
                        (Some(channels.new_reg(None)), Modifiers::default())
                    };
                    let mut step =
                        Inst::new(Kind::Alu { op: if index == 0 { mul } else { muladd }, modifiers }, term, &[dst]);
                    step.srcs.extend(std::mem::replace(&mut sum, dst).map(Into::into));
                    out.push(step);
                }
            }
            _ => out.push(inst.clone()),
        }
        biases.resize(out.len(), choice.bias.into());
    }
    (out, biases)
}
