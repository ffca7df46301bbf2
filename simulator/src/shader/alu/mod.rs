//! ALU clauses: what lasts for one, and what each does to the stack.

mod across;
mod arithmetic;
mod definedness;
mod float;
mod group;
mod operand;

use std::collections::VecDeque;

use tepui_r600::{AluClause, AluClauseOp, GPR_LIMIT, Rule};

pub(super) use self::float::difference;
pub(super) use self::group::Datapath;
use super::run::{Next, Runner};
use super::stack::Leave;
use super::word::{Row, each};
use super::{Fault, Lanes, Origin, Word};

/// None of this outlives a clause.
#[derive(Default)]
pub(super) struct ClauseState {
    /// The group after the barrier at which the wavefront waits.
    resume_at: Option<usize>,
    /// PV and PS, by slot and lane.
    previous: Vec<Word>,
    previous_lanes: [Lanes; 5],
    /// Each channel of AR, or nothing before a `MOVA`.
    address: [Vec<Word>; 4],
    predicate: Lanes,
    predicate_lanes: Lanes,
    /// The lanes that stop being active, and those that stop being valid, when the clause ends.
    failed: Lanes,
    killed: Lanes,
    /// A bit for each clause temporary that was written, from the highest GPR down.
    temporaries: u64,
    queues: [VecDeque<Row>; 2],
}

impl ClauseState {
    pub fn new(width: usize) -> Self {
        Self { previous: vec![Word::new(0); 5 * width], ..Self::default() }
    }

    pub fn is_suspended(&self) -> bool {
        self.resume_at.is_some()
    }
}

impl Runner<'_, '_> {
    pub(super) fn alu_clause(&mut self, clause: &AluClause, lanes: Lanes, first_word: usize) -> Result<Next, Fault> {
        if clause.alt_const && self.generation != tepui_r600::Generation::R600 {
            return Err(Fault::not_modelled("another stage's constants"));
        }
        let resume_at = self.wave.clause.resume_at.take();
        if resume_at.is_none() && clause.op == AluClauseOp::PushBefore {
            self.wave.stack.push();
            self.check_stack()?;
        }
        let own_word = std::mem::replace(&mut self.word, first_word);
        for (index, group) in clause.groups.iter().enumerate() {
            if index >= resume_at.unwrap_or(0) {
                self.core.statistics.groups += 1;
                self.core.check_budget()?;
                if self.group(clause, group, lanes)? {
                    self.wave.clause.resume_at = Some(index + 1);
                    return Ok(Next::Barrier);
                }
            }
            self.word += group.size();
        }
        self.word = own_word;
        self.end_clause(clause.op).map(|()| Next::Following)
    }

    fn end_clause(&mut self, op: AluClauseOp) -> Result<(), Fault> {
        let wave = &mut *self.wave;
        for gpr in each(std::mem::take(&mut wave.clause.temporaries)).map(|bit| GPR_LIMIT - 1 - bit as u8) {
            for channel in 0..4 {
                let row = wave.row(wave.place(gpr)?, channel);
                wave.registers[row].fill(Word::undefined(Origin::Register { gpr, channel }));
            }
        }
        let (state, stack) = (&mut wave.clause, &mut wave.stack);
        if state.queues.iter().any(|queue| !queue.is_empty()) {
            return Err(Fault::rule(Rule::LdsQueue, "the clause ends with values in an LDS queue"));
        }
        state.address.iter_mut().for_each(Vec::clear);
        (state.previous_lanes, state.predicate_lanes) = ([0; 5], 0);
        wave.valid &= !std::mem::take(&mut state.killed);

        let failed = std::mem::take(&mut state.failed) & stack.active;
        stack.active &= !failed;
        match op {
            AluClauseOp::Alu | AluClauseOp::PushBefore => Ok(()),
            AluClauseOp::PopAfter => stack.pop(1),
            AluClauseOp::Pop2After => stack.pop(2),
            AluClauseOp::ElseAfter => stack.invert(!0),
            AluClauseOp::Break => stack.leave(Leave::Break, failed).map(drop),
            AluClauseOp::Continue => stack.leave(Leave::Continue, failed).map(drop),
        }
    }
}
