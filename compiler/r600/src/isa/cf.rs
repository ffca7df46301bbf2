//! Programs and their control-flow instructions.

use crate::ops::{FlowOp, MemWriteOp, RatOp, RatPath, choices};
use crate::{AluClause, CfIndex, Chip, FetchClause, Generation, Swizzled};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub chip: Chip,
    pub cf: Vec<Cf>,
    /// Where a decoded program's clauses lay, so that it encodes to the same bytes. Set it to `None` after changing
    /// the size of anything.
    pub layout: Option<Layout>,
}

/// Where everything lies in a binary, in 64-bit words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// For each CF instruction, its own address.
    pub cf: Vec<usize>,
    /// For each CF instruction, its clause's address, or 0.
    pub clauses: Vec<usize>,
    /// The words between clauses that are not zero.
    pub padding: Vec<(usize, u64)>,
    pub size: usize,
}

impl Program {
    pub fn new(chip: Chip, cf: Vec<Cf>) -> Self {
        Self { chip, cf, layout: None }
    }

    /// Ends the program as its chip requires, on the last instruction if that can carry the mark. A jump may name the
    /// index just past the instructions that are there before this call.
    pub fn end(&mut self) {
        if self.chip.generation() == Generation::Cayman {
            return self.cf.push(Flow::new(FlowOp::End).into());
        }
        let jumps_past = self.cf.iter().any(|cf| cf.target() == Some(self.cf.len()));
        if jumps_past || self.cf.last().is_none_or(|cf| matches!(cf.kind, CfKind::Alu(_) | CfKind::Flow(_))) {
            self.cf.push(Flow::new(FlowOp::Nop).into());
        }
        if let Some(last) = self.cf.last_mut() {
            last.end_of_program = true;
        }
    }

    pub fn alu_clauses(&self) -> impl Iterator<Item = &AluClause> {
        self.cf.iter().filter_map(|cf| if let CfKind::Alu(clause) = &cf.kind { Some(clause) } else { None })
    }
}

/// A control-flow instruction. `into()` makes one, with a barrier, from any of its kinds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cf {
    pub kind: CfKind,
    /// Waits for all earlier instructions.
    pub barrier: bool,
    /// Not on ALU clauses, nor on Cayman, which has `FlowOp::End`.
    pub end_of_program: bool,
    /// Not on ALU clauses.
    pub valid_pixel_mode: bool,
    /// Not on exports and memory writes from Evergreen on.
    pub whole_quad_mode: bool,
    /// On exports and memory writes from Evergreen on: asks for the acknowledgement that `WAIT_ACK` awaits.
    pub mark: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CfKind {
    Alu(AluClause),
    Fetch(FetchClause),
    Flow(Flow),
    Export(Export),
    Mem(MemWrite),
    Rat(Rat),
}

impl Cf {
    pub fn new(kind: CfKind) -> Self {
        Self {
            kind,
            barrier: true,
            end_of_program: false,
            valid_pixel_mode: false,
            whole_quad_mode: false,
            mark: false,
        }
    }

    /// The index of the instruction that this one may jump to.
    pub fn target(&self) -> Option<usize> {
        match self.kind {
            CfKind::Flow(flow) if flow.op.has_target() => Some(flow.target as usize),
            _ => None,
        }
    }

    /// Whether execution never goes on to the next instruction.
    pub fn is_last(&self) -> bool {
        self.end_of_program || matches!(self.kind, CfKind::Flow(Flow { op: FlowOp::End | FlowOp::Return, .. }))
    }
}

macro_rules! cf_from {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Cf {
            fn from(kind: $kind) -> Self {
                Self::new(CfKind::$variant(kind))
            }
        }
    )*};
}

cf_from!(Alu(AluClause), Fetch(FetchClause), Flow(Flow), Export(Export), Mem(MemWrite), Rat(Rat));

choices! {
    /// Which threads pass a flow instruction's test. `Bool` and `NotBool` read the boolean constant `constant`.
    Cond { Active = 0, False = 1, Bool = 2, NotBool = 3 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flow {
    pub op: FlowOp,
    /// An index into the program's instructions if `op.has_target()`, and otherwise the bare address field.
    ///
    /// `LOOP_START*` names the instruction after its `LOOP_END`, `LOOP_END` the one after its `LOOP_START*`, and
    /// `LOOP_BREAK` and `LOOP_CONTINUE` the `LOOP_END`.
    pub target: u32,
    pub pop_count: u8,
    pub cond: Cond,
    /// The loop or boolean constant.
    pub constant: u8,
    /// The stream of `EMIT_VERTEX` and `CUT_VERTEX`.
    pub count: u8,
    /// Before Evergreen.
    pub call_count: u8,
}

impl Flow {
    pub fn new(op: FlowOp) -> Self {
        Self { op, ..Self::default() }
    }

    pub fn to(op: FlowOp, target: u32, pop_count: u8) -> Self {
        Self { op, target, pop_count, ..Self::default() }
    }
}

choices! {
    ExportKind { Pixel = 0, Position = 1, Param = 2 }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Export {
    pub kind: ExportKind,
    /// The last export of its kind.
    pub done: bool,
    /// The colour buffer or parameter. Positions start at 60, and depth is pixel 61.
    pub array_base: u16,
    pub src: Swizzled,
    /// Further registers, for the targets that follow.
    pub burst: u8,
    pub index_gpr: u8,
    pub elem_size: u8,
    /// On Cayman: the bit that ends a program on earlier chips. LLVM still sets it.
    pub unused_end: bool,
}

/// The data and the address of a write to memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub gpr: u8,
    pub rel: bool,
    /// Bit `c` writes channel `c`.
    pub mask: u8,
    /// Whether `index_gpr` holds an address.
    pub indexed: bool,
    pub index_gpr: u8,
    /// Asks for an acknowledgement. On R600 it turns the write into a read.
    pub ack: bool,
    /// Dwords in an element, less one.
    pub elem_size: u8,
    pub array_size: u16,
    /// Further registers, for the elements that follow.
    pub burst: u8,
}

/// A write to scratch memory, a stream-out buffer or a ring.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemWrite {
    pub op: MemWriteOp,
    pub array_base: u16,
    pub access: Access,
}

/// A store or an atomic operation on a random-access target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rat {
    pub path: RatPath,
    pub op: RatOp,
    pub id: u8,
    pub id_index: CfIndex,
    pub access: Access,
}
