//! Machine instructions over virtual registers.

use smallvec::{SmallVec, smallvec};

use super::operand::{Array, Reg, Src, Value};
use crate::{AluOp, ExportKind, Fetch, Flow, MemWrite, Omod, PredSel, Rat};

/// What becomes of a float result: it is scaled, then clamped to the range from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers {
    pub omod: Omod,
    pub clamp: bool,
}

/// A write to memory. The back end fills in its registers, its mask and its acknowledgement.
#[derive(Clone, Copy, Debug)]
pub enum Store {
    Rat(Rat),
    Mem(MemWrite),
}

/// State other than registers, whose reads and writes keep their order.
#[derive(Clone, Copy, Debug)]
pub struct Space(pub usize);

impl Space {
    pub const MEMORY: Self = Self(0);
    pub const LOCAL: Self = Self(1);

    pub fn of(array: Array) -> Self {
        Self(2 + array.0)
    }
}

/// A vector of scratch memory: the one at `slot`, or without that the one that an index names.
#[derive(Clone, Copy, Debug)]
pub struct Scratch {
    pub slot: Option<u16>,
    pub space: Space,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// At most one result, in any channel.
    Alu {
        op: AluOp,
        modifiers: Modifiers,
    },
    /// The sources are pairs of factors.
    Dot {
        op: AluOp,
        modifiers: Modifiers,
        may_split: bool,
    },
    /// Neighbouring vector slots that work as one, each with sources and a result of its own.
    Slots {
        op: AluOp,
        first: u8,
    },
    /// Reads the element at `offset`, plus its source if it has one.
    Get {
        array: Array,
        offset: u32,
    },
    /// Writes its first source at `offset`, plus its second source if it has one.
    Set {
        array: Array,
        offset: u32,
    },
    /// Instructions that must be neighbours, with a vector of sources each. The last gives the results.
    Fetch {
        steps: Vec<Fetch>,
        ordered: bool,
    },
    Export {
        kind: ExportKind,
        base: u16,
    },
    /// A vector of data, then one of address.
    Store(Store),
    /// `EMIT_VERTEX` or `CUT_VERTEX`.
    Signal(Flow),
    /// A vector of data, then one of address if it is indexed.
    Spill(Scratch),
    /// A vector of address if it is indexed. R600 reads scratch with a control-flow instruction, `in_place`.
    Reload {
        from: Scratch,
        in_place: bool,
    },
}

/// How an instruction takes the lanes of its vector operands from their GPR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// Each is any channel, 0 or 1.
    Swizzled,
    AnyChannel,
    InPlace,
}

impl Lanes {
    pub fn needs_register(self, src: Src) -> bool {
        src.value != Value::Undefined && !(self == Self::Swizzled && (src == Src::ZERO || src == Src::ONE))
    }
}

impl Kind {
    /// `None` for ALU instructions.
    pub fn lanes(&self) -> Option<Lanes> {
        match self {
            Self::Alu { .. } | Self::Dot { .. } | Self::Slots { .. } | Self::Get { .. } | Self::Set { .. } => None,
            Self::Fetch { steps, .. } if matches!(steps[0], Fetch::Vtx(_) | Fetch::Mem(_)) => Some(Lanes::AnyChannel),
            Self::Reload { in_place: false, .. } => Some(Lanes::AnyChannel),
            Self::Fetch { .. } | Self::Export { .. } => Some(Lanes::Swizzled),
            Self::Store(_) | Self::Signal(_) | Self::Spill(_) | Self::Reload { .. } => Some(Lanes::InPlace),
        }
    }

    pub fn writes_in_place(&self) -> bool {
        matches!(self, Self::Reload { in_place: true, .. })
    }
}

/// What an ALU instruction does besides giving a result. A group has room for one such.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Kill,
    /// Decides the `if` that ends its block.
    Branch,
    Address,
    /// Sets the predicate.
    Predicate,
    Local,
    /// Takes the answer of the `Local` instruction just before it.
    Pop,
    Barrier,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub kind: Kind,
    pub role: Option<Role>,
    /// Unless `Off`, there is one more source, and the instruction runs only where that is zero, or is not.
    pub pred: PredSel,
    pub srcs: SmallVec<[Src; 8]>,
    pub dsts: SmallVec<[Option<Reg>; 4]>,
}

impl Inst {
    pub fn new(kind: Kind, srcs: &[Src], dsts: &[Option<Reg>]) -> Self {
        Self { kind, role: None, pred: PredSel::Off, srcs: srcs.into(), dsts: dsts.into() }
    }

    pub fn alu(op: AluOp, dst: Option<Reg>, srcs: &[Src]) -> Self {
        Self::new(Kind::Alu { op, modifiers: Modifiers::default() }, srcs, &[dst])
    }

    pub fn copy(dst: Reg, src: Src) -> Self {
        Self::alu(AluOp::Mov, Some(dst), &[src])
    }

    pub fn with_role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    /// The destination and the source, if it copies a register unchanged.
    pub fn as_copy(&self) -> Option<(Reg, Reg)> {
        match self.kind {
            Kind::Alu { op: AluOp::Mov, modifiers } if modifiers == Modifiers::default() => {
                self.dsts[0].zip(self.srcs[0].plain_reg())
            }
            _ => None,
        }
    }

    pub fn is_alu(&self) -> bool {
        self.kind.lanes().is_none()
    }

    pub fn is_free_sum(&self) -> bool {
        matches!(self.kind, Kind::Dot { may_split: true, .. })
    }

    pub fn is_fetch(&self) -> bool {
        matches!(self.kind, Kind::Fetch { .. } | Kind::Reload { .. })
    }

    /// What it counts for on a path, in groups.
    pub fn latency(&self) -> u32 {
        if self.is_fetch() { 4 } else { self.is_alu().into() }
    }

    pub fn reads(&self) -> impl Iterator<Item = Reg> {
        self.srcs.iter().filter_map(|src| src.reg())
    }

    pub fn writes(&self) -> impl Iterator<Item = Reg> {
        self.dsts.iter().flatten().copied()
    }

    pub fn regs_mut(&mut self) -> impl Iterator<Item = &mut Reg> {
        self.srcs.iter_mut().filter_map(Src::reg_mut).chain(self.dsts.iter_mut().flatten())
    }

    fn unguarded_srcs(&self) -> &[Src] {
        &self.srcs[..self.srcs.len() - usize::from(self.pred != PredSel::Off)]
    }

    /// The sources but for those that come through the address register and the predicate.
    pub fn operands(&self) -> &[Src] {
        match self.kind {
            Kind::Get { .. } => &[],
            Kind::Set { .. } => &self.srcs[..1],
            _ => self.unguarded_srcs(),
        }
    }

    pub fn address(&self) -> Option<Reg> {
        self.unguarded_srcs().get(self.operands().len())?.reg()
    }

    pub fn guard(&self) -> Option<Reg> {
        self.srcs.get(self.unguarded_srcs().len())?.reg()
    }

    pub fn space_read(&self) -> Option<Space> {
        match self.kind {
            Kind::Get { array, .. } => Some(Space::of(array)),
            Kind::Reload { from, .. } => Some(from.space),
            Kind::Fetch { ordered: true, .. } | Kind::Export { .. } => Some(Space::MEMORY),
            _ => None,
        }
    }

    pub fn spaces_written(&self) -> SmallVec<[Space; 2]> {
        match (&self.kind, self.role) {
            (Kind::Set { array, .. }, _) => smallvec![Space::of(*array)],
            (Kind::Spill(to), _) => smallvec![to.space],
            (Kind::Store(_) | Kind::Signal(_), _) | (_, Some(Role::Kill)) => smallvec![Space::MEMORY],
            (_, Some(Role::Local | Role::Pop)) => smallvec![Space::LOCAL],
            (_, Some(Role::Barrier)) => smallvec![Space::MEMORY, Space::LOCAL],
            _ => smallvec![],
        }
    }

    pub fn has_effect(&self) -> bool {
        self.role.is_some() || matches!(self.kind, Kind::Export { .. }) || !self.spaces_written().is_empty()
    }
}
