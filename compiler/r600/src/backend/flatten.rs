//! Turns a small `if` of pure arithmetic into selects. Both branches then share groups with the code around them, and
//! no clause ends. It takes the slots that predicated instructions would, and one more for each result.
//!
//! ```text
//! r = if a > b { x + 1 } else { y }      =>      r = cnde_int (setgt a, b), y, (add x, 1)
//! ```

use std::collections::HashSet;

use super::builder::Builder;
use super::operand::{Reg, Src};
use super::shader::{Block, Exit, Inst};
use crate::{AluOp, Generation};

/// The most slots that are cheaper to fill in vain than to jump over.
const MOST_SLOTS: u32 = 30;

/// The comparison that gives all ones where the predicate holds.
fn mask_of(predicate: AluOp) -> Option<AluOp> {
    use AluOp::*;
    Some(match predicate {
        PredSete => SeteDx10,
        PredSetne => SetneDx10,
        PredSetgt => SetgtDx10,
        PredSetge => SetgeDx10,
        PredSeteInt => SeteInt,
        PredSetneInt => SetneInt,
        PredSetgtInt => SetgtInt,
        PredSetgeInt => SetgeInt,
        PredSetgtUint => SetgtUint,
        PredSetgeUint => SetgeUint,
        _ => return None,
    })
}

/// The slots that a branch needs for its results, if it does nothing else and may run in any lane.
fn slots_of(branch: &Block, yields: &[Src], generation: Generation) -> Option<u32> {
    let mut needed: HashSet<_> = yields.iter().filter_map(|src| src.reg()).collect();
    branch.insts.iter().rev().try_fold(0, |slots, inst| {
        if !inst.is_alu() || inst.has_effect() || inst.address().is_some() {
            return None;
        }
        if !inst.writes().any(|reg| needed.contains(&reg)) {
            return Some(slots);
        }
        needed.extend(inst.reads());
        Some(slots + inst.least_slots(generation))
    })
}

impl Builder {
    /// Replaces the `if` that has just ended, if it is small enough.
    pub(super) fn flatten(&mut self, results: &[Reg], yields: &[Vec<Src>]) -> bool {
        let ([.., before, first, second], [then, other]) = (&self.shader.blocks[..], yields) else { return false };
        let generation = self.shader.chip.generation();
        let slots = slots_of(first, then, generation).zip(slots_of(second, other, generation));
        let is_small = slots.is_some_and(|(first, second)| first + second + results.len() as u32 <= MOST_SLOTS);
        let test = before.insts.last().filter(|_| is_small && (before.end, first.end) == (Exit::If, Exit::Else));
        let Some((mask, a, b)) = test.and_then(|test| Some((mask_of(test.opcode().0)?, test.srcs[0], test.srcs[1])))
        else {
            return false;
        };
        let branches = self.shader.blocks.split_off(self.shader.blocks.len() - 2);
        let is_join = |inst: &Inst| inst.writes().any(|reg| results.contains(&reg));
        let block = self.block();
        block.end = Exit::default();
        block.insts.pop();
        block.insts.extend(branches.into_iter().flat_map(|branch| branch.insts).filter(|inst| !is_join(inst)));
        let holds = self.alu(mask, &[a, b]).into();
        for ((&result, &then), &other) in results.iter().zip(then).zip(other) {
            // All ones are a NaN, which is not zero, and only the float form takes a negated operand.
            let select = match mask {
                _ if then == other => Inst::copy(result, then),
                _ if then.neg || other.neg => Inst::alu(AluOp::Cnde, Some(result), &[holds, other, then]),
                AluOp::SetneInt if b == Src::ZERO => Inst::alu(AluOp::CndeInt, Some(result), &[a, other, then]),
                _ => Inst::alu(AluOp::CndeInt, Some(result), &[holds, other, then]),
            };
            self.push(select);
        }
        true
    }
}
