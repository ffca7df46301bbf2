//! ALU instructions, their groups and their clauses.

use smallvec::SmallVec;

use crate::ops::{AluClauseOp, AluOp, choices};
use crate::{CfIndex, Dst, Generation, Sel, Slots, Src};

/// The index of the trans slot in a group.
pub const TRANS: usize = 4;
/// The most 64-bit words, of instructions and literals together, in an ALU clause.
pub const MAX_ALU_SLOTS: usize = 128;
pub const MAX_LITERALS: usize = 4;
/// Constants in a line of the constant cache.
pub const KCACHE_LINE: usize = 16;

choices! {
    /// Scales a float result. On Cayman, with `update_exec_mask`, the same four values say what becomes of a thread
    /// that fails: it is deactivated, breaks, continues or is killed.
    Omod { None = 0, Mul2 = 1, Mul4 = 2, Div2 = 3 }
}

choices! {
    /// Runs an instruction only where the predicate has this value.
    PredSel { Off = 0, Zero = 2, One = 3 }
}

choices! {
    /// What relative operands add.
    IndexMode { ArX = 0, ArY = 1, ArZ = 2, ArW = 3, Loop = 4, Global = 5, GlobalArX = 6 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Alu {
    pub op: AluOp,
    pub dst: Dst,
    pub src: [Src; 3],
    pub clamp: bool,
    /// Instructions of three operands have none.
    pub omod: Omod,
    /// 0 to 5 in a vector slot, 0 to 3 in the trans slot.
    pub bank_swizzle: u8,
    pub pred: PredSel,
    pub index_mode: IndexMode,
    pub update_exec_mask: bool,
    pub update_pred: bool,
    /// In dwords: how far the second address of an `LDS_*_REL` lies from the first.
    pub lds_offset: u8,
}

impl Alu {
    pub fn new(op: AluOp, dst: Dst, sources: &[Src]) -> Self {
        let src = std::array::from_fn(|index| sources.get(index).copied().unwrap_or_default());
        Self { op, dst, src, ..Self::default() }
    }

    /// The operands that the opcode reads.
    pub fn sources(&self) -> &[Src] {
        &self.src[..self.op.operands()]
    }

    pub fn writes_gpr(&self) -> bool {
        self.op.is_op3() || self.dst.write && !self.op.is_lds() && !self.op.is_mova()
    }
}

/// Instructions that issue together: all read before any writes.
///
/// The encoding does not name slots. An opcode that fits either kind reaches the trans slot only when the vector
/// slot of its destination's channel is taken, if only by a `NOP`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    /// x, y, z, w and trans.
    pub slots: [Option<Alu>; 5],
    /// Padded to an even number when encoded.
    pub literals: SmallVec<[u32; MAX_LITERALS]>,
}

impl Group {
    /// Each instruction with its slot.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, &Alu)> {
        self.slots.iter().enumerate().filter_map(|(slot, alu)| Some((slot, alu.as_ref()?)))
    }

    /// The slot that the hardware gives `alu` if it follows the instructions that are here.
    pub fn slot_for(&self, generation: Generation, alu: &Alu) -> usize {
        let vector = usize::from(alu.dst.chan % 4);
        match alu.op.slots(generation) {
            Some(Slots::Trans) => TRANS,
            Some(Slots::Any) if self.slots[vector].is_some() => TRANS,
            _ => vector,
        }
    }

    /// One more than the highest literal that is read.
    pub fn literals_read(&self) -> usize {
        let sources = self.instructions().flat_map(|(_, alu)| alu.sources());
        sources.filter(|src| src.sel == Sel::Literal).map(|src| usize::from(src.chan) + 1).max().unwrap_or(0)
    }

    /// In 64-bit words.
    pub fn size(&self) -> usize {
        self.instructions().count() + self.literals.len().div_ceil(2)
    }
}

choices! {
    KcacheMode { None = 0, Lock1 = 1, Lock2 = 2, LockLoopIndex = 3 }
}

/// One or two lines of a constant buffer, locked for a clause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kcache {
    pub mode: KcacheMode,
    /// The constant buffer.
    pub bank: u8,
    /// The first line.
    pub line: u8,
    pub index: CfIndex,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AluClause {
    pub op: AluClauseOp,
    /// The last two sets, or any index, cost an `ALU_EXTENDED` prefix, which the encoder adds.
    pub kcache: [Kcache; 4],
    /// `USES_WATERFALL` on R600.
    pub alt_const: bool,
    pub groups: Vec<Group>,
}

impl AluClause {
    pub fn new(op: AluClauseOp, groups: Vec<Group>) -> Self {
        Self { op, groups, ..Self::default() }
    }

    /// In 64-bit words.
    pub fn size(&self) -> usize {
        self.groups.iter().map(Group::size).sum()
    }

    pub fn is_extended(&self) -> bool {
        self.kcache[2..] != [Kcache::default(); 2] || self.kcache.iter().any(|set| set.index != CfIndex::None)
    }
}
