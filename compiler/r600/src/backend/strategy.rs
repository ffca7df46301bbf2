//! The choices that one attempt at scheduling makes.

use super::channels::Channels;
use super::inst::Inst;
use super::sums::{Shape, expand};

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
    /// For a sum.
    pub shape: Shape,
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

/// A block's instructions with its sums in their chosen shapes, and the bias of each.
pub fn apply(insts: &[Inst], choices: &[Choice], channels: &mut Channels) -> (Vec<Inst>, Vec<i32>) {
    let (mut out, mut biases) = (Vec::with_capacity(insts.len() + 8), Vec::with_capacity(insts.len() + 8));
    for (inst, choice) in insts.iter().zip(choices) {
        if inst.is_free_sum() {
            expand(inst, choice.shape, &mut out, &mut || channels.new_reg(None));
        } else {
            out.push(inst.clone());
        }
        biases.resize(out.len(), choice.bias.into());
    }
    (out, biases)
}
