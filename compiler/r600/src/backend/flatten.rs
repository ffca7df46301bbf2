//! Removes a small `if`, so that its branches share groups with the code around them and no clause ends. Their
//! arithmetic runs in every lane, selects give the results, and writes to arrays and to local memory are predicated.
//!
//! ```text
//! r = if a > b { v[i] = x; x + 1 } else { y }      =>      m = setgt a, b
//!                                                          v[i] = x, where m
//!                                                          r = cnde_int m, y, (add x, 1)
//! ```

use std::collections::HashSet;

use super::builder::Builder;
use super::inst::{Inst, Kind, Role};
use super::operand::{Reg, Src};
use super::shader::{Block, Exit};
use crate::{AluOp, Generation, PredSel};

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

/// The slots that a branch needs, if it can do without the execution mask.
fn slots_of(branch: &Block, yields: &[Src], generation: Generation) -> Option<u32> {
    let mut needed: HashSet<_> = yields.iter().filter_map(|src| src.reg()).collect();
    branch.insts.iter().rev().try_fold(0, |slots, inst| {
        let can_run = match (&inst.kind, inst.role) {
            (Kind::Set { .. }, _) | (_, Some(Role::Local)) => inst.guard().is_none(),
            _ => inst.is_alu() && !inst.has_effect() && inst.address().is_none(),
        };
        let is_needed = inst.has_effect() || inst.writes().any(|reg| needed.contains(&reg));
        needed.extend(inst.reads().filter(|_| is_needed));
        // A write takes most of a group.
        let own = if inst.has_effect() { 4 } else { inst.least_slots(generation) };
        can_run.then_some(slots + own * u32::from(is_needed))
    })
}

/// `then` where `mask` is not zero, and `other` where it is.
pub fn select(result: Reg, mask: Src, then: Src, other: Src) -> Inst {
    if then == other { Inst::copy(result, then) } else { Inst::alu(AluOp::CndeInt, Some(result), &[mask, other, then]) }
}

impl Builder {
    /// Replaces the `if` that has just ended, if it is small enough.
    pub(super) fn flatten(&mut self, results: &[Reg], yields: &[Vec<Src>]) -> bool {
        let (before, branches) = match &self.shader.blocks[..] {
            [.., before, _] if before.end == Exit::If => (before, 1),
            [.., before, first, _] if (before.end, first.end) == (Exit::If, Exit::Else) => (before, 2),
            _ => return false,
        };
        let first = self.shader.blocks.len() - branches;
        let yielded = |branch: usize| yields.get(branch).map_or(&[][..], |args| args);
        let generation = self.shader.chip.generation();
        let slots =
            (0..branches).map(|branch| slots_of(&self.shader.blocks[first + branch], yielded(branch), generation));
        let is_small = slots.sum::<Option<u32>>().is_some_and(|slots| slots + results.len() as u32 <= MOST_SLOTS);
        let test = before.insts.last().filter(|_| is_small);
        let Some((op, a, b)) = test.and_then(|test| Some((mask_of(test.opcode().0)?, test.srcs[0], test.srcs[1])))
        else {
            return false;
        };
        let branches = self.shader.blocks.split_off(first);
        self.block().end = Exit::default();
        self.block().insts.pop();
        let mask = self.alu(op, &[a, b]).into();
        for (branch, pred) in branches.into_iter().zip([PredSel::One, PredSel::Zero]) {
            for mut inst in branch.insts.into_iter().filter(|inst| !inst.writes().any(|reg| results.contains(&reg))) {
                if inst.has_effect() {
                    inst.pred = pred;
                    inst.srcs.push(mask);
                }
                self.push(inst);
            }
        }
        for ((&result, &then), &other) in results.iter().zip(yielded(0)).zip(yielded(1)) {
            let is_direct = op == AluOp::SetneInt && b == Src::ZERO;
            self.push(select(result, if is_direct { a } else { mask }, then, other));
        }
        true
    }
}
