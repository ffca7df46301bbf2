//! The builder's structured control flow. Values leave an `if` or a loop as the arguments of its exits, which become
//! copies to the registers of the join.

use smallvec::SmallVec;

use super::builder::Builder;
use super::inst::{Inst, Role};
use super::operand::{Reg, Src};
use super::shader::{Block, Exit};
use crate::AluOp;

type Blocks = SmallVec<[usize; 2]>;

pub(super) enum Frame {
    /// `skipping` is the block that reaches the end of the `if` other than through the open branch.
    If {
        results: Vec<Reg>,
        skipping: usize,
        /// What each branch has yielded so far.
        yields: Vec<Vec<Src>>,
    },
    Loop {
        params: Vec<Reg>,
        results: Vec<Reg>,
        header: usize,
        breaks: Blocks,
    },
}

impl Builder {
    fn current(&self) -> usize {
        self.shader.blocks.len() - 1
    }

    fn regs(&mut self, count: usize) -> Vec<Reg> {
        (0..count).map(|_| self.shader.reg()).collect()
    }

    fn end_block(&mut self, end: Exit, predecessors: &[usize]) {
        self.block().end = end;
        let loop_depth = self.block().loop_depth + u32::from(end == Exit::Loop) - u32::from(end == Exit::EndLoop);
        self.shader.blocks.push(Block { predecessors: predecessors.into(), loop_depth, ..Block::default() });
    }

    /// Copies all at once: a source that is also a destination is saved first.
    fn assign(&mut self, dsts: &[Reg], srcs: &[Src]) {
        assert_eq!(dsts.len(), srcs.len(), "the arguments of an exit");
        let mut copies: Vec<_> =
            dsts.iter().zip(srcs.iter().copied()).filter(|&(&dst, src)| src != dst.into()).collect();
        for (_, src) in &mut copies {
            if src.reg().is_some_and(|reg| dsts.binary_search(&reg).is_ok()) {
                *src = self.alu(AluOp::Mov, &[*src]).into();
            }
        }
        copies.into_iter().for_each(|(&dst, src)| self.push(Inst::copy(dst, src)));
    }

    /// Opens the branch for lanes where the `PRED_SET*` comparison holds, and gives the results of the whole `if`.
    pub fn begin_if(&mut self, op: AluOp, a: Src, b: Src, results: usize) -> Vec<Reg> {
        self.push(Inst::alu(op, None, &[a, b]).with_role(Role::Branch));
        let (results, before) = (self.regs(results), self.current());
        self.frames.push(Frame::If { results: results.clone(), skipping: before, yields: Vec::new() });
        self.end_block(Exit::If, &[before]);
        results
    }

    /// Gives the open branch's results, as the last thing in it.
    pub fn yield_(&mut self, args: &[Src]) {
        let Some(Frame::If { results, yields, .. }) = self.frames.last_mut() else { panic!("a yield outside an `if`") };
        yields.push(args.into());
        let results = results.clone();
        self.assign(&results, args);
    }

    /// An `if` without results needs none.
    pub fn begin_else(&mut self) {
        let current = self.current();
        let Some(Frame::If { skipping, .. }) = self.frames.last_mut() else { panic!("an else outside an `if`") };
        let before = std::mem::replace(skipping, current);
        self.end_block(Exit::Else, &[before]);
    }

    pub fn end_if(&mut self) {
        let Some(Frame::If { skipping, results, yields }) = self.frames.pop() else { panic!("no `if` is open") };
        if !self.flatten(&results, &yields) {
            self.end_block(Exit::EndIf, &[skipping, self.current()]);
        }
    }

    /// Gives the loop's parameters and its results. Each path through the body must break or continue.
    pub fn begin_loop(&mut self, inits: &[Src], results: usize) -> (Vec<Reg>, Vec<Reg>) {
        let (params, results) = (self.regs(inits.len()), self.regs(results));
        self.assign(&params, inits);
        self.end_block(Exit::Loop, &[self.current()]);
        let header = self.current();
        self.frames.push(Frame::Loop {
            params: params.clone(),
            results: results.clone(),
            header,
            breaks: Blocks::new(),
        });
        (params, results)
    }

    pub fn break_(&mut self, args: &[Src]) {
        self.leave(Exit::Break, args);
    }

    pub fn continue_(&mut self, args: &[Src]) {
        self.leave(Exit::Continue, args);
    }

    fn leave(&mut self, end: Exit, args: &[Src]) {
        let current = self.current();
        let innermost = self.frames.iter_mut().rfind(|frame| matches!(frame, Frame::Loop { .. }));
        let Some(Frame::Loop { params, results, header, breaks }) = innermost else { panic!("no loop is open") };
        let (dsts, edges) = match end {
            Exit::Break => (results.clone(), breaks),
            _ => (params.clone(), &mut self.shader.blocks[*header].predecessors),
        };
        edges.push(current);
        self.assign(&dsts, args);
        self.end_block(end, &[]);
    }

    pub fn end_loop(&mut self) {
        let Some(Frame::Loop { breaks, .. }) = self.frames.pop() else { panic!("no loop is open") };
        self.end_block(Exit::EndLoop, &breaks);
    }
}
