//! The control-flow stack. A loop or a call takes a whole entry, and a push one element of an entry.

use crate::{AluClauseOp, Cf, CfKind, Chip, FlowOp, Generation, Program};

/// `STACK_SIZE` counts in fours of elements, whatever the size of the chip's entries.
const ELEMENTS_PER_UNIT: u32 = 4;

/// What the stack holds at some point of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Depth {
    pub loops: u32,
    pub pushes: u32,
}

impl Depth {
    fn elements(self, chip: Chip) -> u32 {
        let spare = match chip.generation() {
            Generation::Cayman if self != Self::default() => 2,
            _ if self.pushes == 0 => 0,
            Generation::Evergreen => 1,
            _ => 2,
        };
        self.loops * chip.stack_entry_size() + self.pushes + spare
    }

    /// The `STACK_SIZE` that holds this much, with the spare elements that the chip needs.
    pub fn entries(self, chip: Chip) -> u32 {
        self.elements(chip).div_ceil(ELEMENTS_PER_UNIT)
    }

    /// Whether `ALU_PUSH_BEFORE` is safe where the stack is this deep before it. If not, use `PUSH` and a plain `ALU`.
    pub fn allows_push_before(self, chip: Chip) -> bool {
        let size = chip.stack_entry_size();
        let at_edge = (self.pushes + 1).is_multiple_of(size) || (self.pushes + 2).is_multiple_of(size);
        !(chip.has_push_bug() && at_edge || chip.generation() == Generation::Cayman && self.loops > 1)
    }

    /// Whether `ALU_PUSH_BEFORE` is known to fail here. Mesa also avoids it at the end of the first entry, and LLVM
    /// does not, so there it is neither relied on nor refused.
    pub(crate) fn breaks_push_before(self, chip: Chip) -> bool {
        !self.allows_push_before(chip) && (!chip.has_push_bug() || self.pushes + 1 >= chip.stack_entry_size())
    }

    pub(crate) fn popped(self, count: u8) -> Option<Self> {
        Some(Self { pushes: self.pushes.checked_sub(count.into())?, ..self })
    }

    fn pushed(self) -> Self {
        Self { pushes: self.pushes + 1, ..self }
    }

    /// The depth when execution goes on from `cf` to the next instruction, unless the stack runs dry.
    pub(crate) fn after(self, cf: &Cf) -> Option<Self> {
        match &cf.kind {
            CfKind::Alu(clause) => match clause.op {
                AluClauseOp::PushBefore => Some(self.pushed()),
                AluClauseOp::PopAfter => self.popped(1),
                AluClauseOp::Pop2After => self.popped(2),
                _ => Some(self),
            },
            CfKind::Flow(flow) => match flow.op {
                FlowOp::Push | FlowOp::PushElse | FlowOp::PushWqm => Some(self.pushed()),
                FlowOp::Pop | FlowOp::PopJump | FlowOp::PopWqm => self.popped(flow.pop_count),
                FlowOp::PopPush | FlowOp::PopPushElse => self.popped(flow.pop_count).map(Self::pushed),
                FlowOp::LoopEnd => Some(Self { loops: self.loops.checked_sub(1)?, ..self }),
                op => Some(Self { loops: self.loops + u32::from(op.starts_loop()), ..self }),
            },
            _ => Some(self),
        }
    }

    /// The `STACK_SIZE` that `cf` needs if it leaves the stack this deep. What a callee adds is not counted.
    pub(crate) fn entries_for(self, cf: &Cf, chip: Chip) -> u32 {
        let calls = matches!(&cf.kind, CfKind::Flow(flow) if matches!(flow.op, FlowOp::Call | FlowOp::CallFs));
        self.entries(chip) + u32::from(calls)
    }
}

/// The `STACK_SIZE` that a program needs.
pub fn stack_entries(program: &Program) -> u32 {
    let needs = program.cf.iter().scan(Depth::default(), |depth, cf| {
        *depth = depth.after(cf).unwrap_or(*depth);
        Some(depth.entries_for(cf, program.chip))
    });
    needs.max().unwrap_or(0)
}
