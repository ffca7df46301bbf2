//! Lays a schedule out as control-flow instructions.
//!
//! ```text
//! ALU_PUSH_BEFORE   the comparison            LOOP_START_DX10  past the end
//! JUMP              to the ELSE                 LOOP_BREAK     to the end
//! ELSE              past the POP, popping     LOOP_END         past the start
//! POP               or ALU_POP_AFTER
//! ```

use super::allocate::Allocation;
use super::inst::{Inst, Kind, Role, Store};
use super::lower::{Lowered, Lowering};
use super::schedule::{Item, Schedule, ScheduledBlock};
use super::shader::{Exit, Shader};
use crate::{
    AluClauseOp, Cf, CfKind, Chip, Depth, Fetch, FetchClause, FetchClauseOp, Flow, FlowOp, Generation, Program,
};

struct Emitter {
    chip: Chip,
    cf: Vec<Cf>,
    depth: Depth,
    /// The `JUMP` or `ELSE` of each open `if`.
    ifs: Vec<usize>,
    /// The start of each open loop, then its breaks and continues.
    loops: Vec<Vec<usize>>,
    /// Whether a store may be unacknowledged.
    is_storing: bool,
}

fn awaits_stores(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Fetch { ordered: true, .. } | Kind::Reload { in_place: false, .. })
        || inst.role == Some(Role::Barrier)
}

fn is_store(inst: &Inst) -> bool {
    matches!(inst.kind, Kind::Store(Store::Rat(_)) | Kind::Spill(_))
}

impl Emitter {
    fn flow(&mut self, op: FlowOp) -> usize {
        self.cf.push(Flow::new(op).into());
        self.cf.len() - 1
    }

    fn aim(&mut self, at: usize, target: usize, pop_count: u8) {
        if let CfKind::Flow(flow) = &mut self.cf[at].kind {
            *flow = Flow::to(flow.op, target as u32, pop_count);
        }
    }

    fn fetch(&mut self, fetches: Vec<Fetch>, may_join: bool) {
        let generation = self.chip.generation();
        let op = match fetches[0] {
            Fetch::Gds(_) => FetchClauseOp::Gds,
            Fetch::Tex(_) => FetchClauseOp::Tex,
            _ if generation >= Generation::Evergreen => FetchClauseOp::Tex,
            _ => FetchClauseOp::Vtx,
        };
        if let Some(Cf { kind: CfKind::Fetch(clause), .. }) = self.cf.last_mut()
            && may_join
            && clause.op == op
            && clause.fetches.len() + fetches.len() <= generation.max_fetches_per_clause()
            && !fetches.iter().any(|fetch| clause.fetches.iter().any(|earlier| depends(fetch, earlier)))
        {
            return clause.fetches.extend(fetches);
        }
        self.cf.push(FetchClause { op, fetches }.into());
    }

    fn block(&mut self, lowering: &Lowering, block: &ScheduledBlock) {
        for (index, item) in block.items.iter().enumerate() {
            let first = match item {
                Item::Clause(clause) => clause.groups[0].members[0].0,
                Item::Single(node) => *node,
            };
            let inst = &block.insts[first as usize];
            if awaits_stores(inst) && std::mem::take(&mut self.is_storing) {
                self.flow(FlowOp::WaitAck);
            }
            self.is_storing |= is_store(inst);
            match item {
                Item::Clause(clause) => self.cf.push(lowering.clause(&block.insts, clause).into()),
                Item::Single(_) => match lowering.single(inst) {
                    Lowered::Fetches(fetches) => self.fetch(fetches, index > 0),
                    Lowered::Cf(cf) => self.cf.push(cf),
                },
            }
        }
    }

    fn begin_if(&mut self) {
        let last = self.cf.len() - 1;
        match &mut self.cf[last].kind {
            CfKind::Alu(clause) if self.depth.allows_push_before(self.chip) => clause.op = AluClauseOp::PushBefore,
            _ => self.cf.insert(last, Flow::to(FlowOp::Push, last as u32 + 1, 0).into()),
        }
        self.depth.pushes += 1;
        let jump = self.flow(FlowOp::Jump);
        self.ifs.push(jump);
    }

    fn begin_else(&mut self) {
        let other = self.flow(FlowOp::Else);
        let jump = self.ifs.pop().expect("an `if` is open");
        self.aim(jump, other, 0);
        self.ifs.push(other);
    }

    /// The last clause can pop, unless a jump passes it.
    fn end_if(&mut self, ends_in_own_code: bool) {
        match self.cf.last_mut().map(|cf| &mut cf.kind) {
            Some(CfKind::Alu(clause))
                if ends_in_own_code
                    && !clause
                        .groups
                        .iter()
                        .flat_map(|group| group.instructions())
                        .any(|(_, alu)| alu.op.is_kill()) =>
            {
                clause.op = AluClauseOp::PopAfter;
            }
            _ => {
                let pop = self.flow(FlowOp::Pop);
                self.aim(pop, pop + 1, 1);
            }
        }
        self.depth.pushes -= 1;
        let skip = self.ifs.pop().expect("an `if` is open");
        self.aim(skip, self.cf.len(), 1);
    }

    fn begin_loop(&mut self) {
        let start = self.flow(FlowOp::LoopStartDx10);
        self.loops.push(vec![start]);
        self.depth.loops += 1;
    }

    fn leave(&mut self, op: FlowOp) {
        let exit = self.flow(op);
        self.loops.last_mut().expect("a loop is open").push(exit);
    }

    fn end_loop(&mut self) {
        let end = self.flow(FlowOp::LoopEnd);
        let jumps = self.loops.pop().expect("a loop is open");
        self.aim(jumps[0], end + 1, 0);
        self.aim(end, jumps[0] + 1, 0);
        jumps[1..].iter().for_each(|&exit| self.aim(exit, end, 0));
        self.depth.loops -= 1;
    }

    fn mark_last_exports(&mut self) {
        let mut seen = [false; 3];
        for cf in self.cf.iter_mut().rev() {
            if let CfKind::Export(export) = &mut cf.kind {
                export.done = !std::mem::replace(&mut seen[export.kind as usize], true);
            }
        }
    }
}

fn depends(fetch: &Fetch, earlier: &Fetch) -> bool {
    fetch.reads().zip(earlier.writes()).is_some_and(|(read, written)| read.0 == written.0)
}

pub fn emit(shader: &Shader, schedule: &Schedule, allocation: &Allocation) -> Program {
    let acknowledges = shader.insts().any(awaits_stores) && shader.insts().any(is_store);
    let lowering = Lowering { shader, chans: &schedule.chans, allocation, acknowledges };
    let (chip, depth) = (shader.chip, Depth::default());
    let mut emitter = Emitter { chip, cf: Vec::new(), depth, ifs: Vec::new(), loops: Vec::new(), is_storing: false };
    if shader.calls_fetch_shader {
        emitter.flow(FlowOp::CallFs);
    }
    let is_bare = |block: usize, end| shader.blocks[block].end == end && shader.blocks[block].insts.is_empty();
    let (mut has_stored, mut ends_in_own_code) = (false, false);
    for (index, (source, block)) in shader.blocks.iter().zip(&schedule.blocks).enumerate() {
        // A wait in another block may have been jumped over.
        emitter.is_storing = has_stored || (acknowledges && source.loop_depth > 0);
        has_stored |= source.insts.iter().any(is_store);
        emitter.block(&lowering, block);
        ends_in_own_code |= !block.items.is_empty();
        match source.end {
            Exit::Else if is_bare(index + 1, Exit::EndIf) => continue,
            Exit::Continue if is_bare(index + 1, Exit::EndLoop) => {}
            Exit::If => emitter.begin_if(),
            Exit::Else => emitter.begin_else(),
            Exit::EndIf => emitter.end_if(ends_in_own_code),
            Exit::Loop => emitter.begin_loop(),
            Exit::Break => emitter.leave(FlowOp::LoopBreak),
            Exit::Continue => emitter.leave(FlowOp::LoopContinue),
            Exit::EndLoop => emitter.end_loop(),
            Exit::Program => emitter.mark_last_exports(),
        }
        ends_in_own_code = false;
    }
    let mut program = Program::new(chip, emitter.cf);
    program.end();
    program
}
