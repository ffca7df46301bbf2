//! Which slots of a group an instruction takes, and what it puts in them.

use super::inst::{Inst, Kind, Modifiers, Role};
use super::operand::Reg;
use crate::{Alu, AluOp, Dst, Generation, Sel, Slots, TRANS};

pub const ALL_CHANS: u8 = 0b1111;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footprint {
    Any,
    Trans,
    /// These vector slots, and that of the result's channel.
    Vector(u8),
}

impl Footprint {
    /// The fewest slots that it takes.
    pub fn width(self) -> u32 {
        match self {
            Self::Vector(mask @ 1..) => mask.count_ones(),
            _ => 1,
        }
    }
}

/// Where an instruction is in its group.
#[derive(Clone, Copy, Debug, Default)]
pub struct Seat {
    /// The result's, or for an instruction with several the first slot.
    pub chan: u8,
    pub trans: bool,
}

impl Seat {
    pub fn slot(self) -> usize {
        if self.trans { TRANS } else { self.chan.into() }
    }
}

/// A register that a group writes.
#[derive(Clone, Copy)]
pub struct Written {
    pub reg: Reg,
    pub slot: usize,
    /// The slot whose PV or PS the next group finds it in.
    pub forwarded_in: usize,
}

impl Inst {
    pub fn opcode(&self) -> (AluOp, Modifiers) {
        match self.kind {
            Kind::Alu { op, modifiers } | Kind::Dot { op, modifiers, .. } => (op, modifiers),
            Kind::Slots { op, .. } => (op, Modifiers::default()),
            _ => (AluOp::Mov, Modifiers::default()),
        }
    }

    pub fn footprint(&self, generation: Generation) -> Footprint {
        if let Kind::Slots { first, .. } = self.kind {
            return Footprint::Vector(((1 << self.dsts.len()) - 1) << first);
        }
        match self.opcode().0.slots(generation) {
            Some(Slots::Trans) => Footprint::Trans,
            Some(Slots::Four) => Footprint::Vector(ALL_CHANS),
            Some(Slots::Three) => Footprint::Vector(0b0111),
            Some(Slots::Any)
                if generation.has_trans_slot() && self.role.is_none() && self.operands().len() == self.srcs.len() =>
            {
                Footprint::Any
            }
            _ => Footprint::Vector(0),
        }
    }

    pub fn least_slots(&self, generation: Generation) -> u32 {
        if self.is_free_sum() { self.srcs.len() as u32 / 2 } else { self.footprint(generation).width() }
    }

    pub fn results(&self, seat: Seat) -> impl Iterator<Item = Written> {
        let is_dot = matches!(self.kind, Kind::Dot { .. });
        (seat.slot()..).zip(&self.dsts).filter_map(move |(slot, dst)| {
            Some(Written { reg: (*dst)?, slot, forwarded_in: if is_dot { 0 } else { slot } })
        })
    }

    /// Fills its slots, with `srcs` for its operands and no destination.
    pub fn occupy(&self, footprint: Footprint, seat: Seat, srcs: &[crate::Src], slots: &mut [Option<Alu>; 5]) {
        let (op, Modifiers { omod, clamp }) = self.opcode();
        let branches = self.role == Some(Role::Branch);
        let alu = |chan, srcs: &[_]| Alu {
            omod,
            clamp,
            update_exec_mask: branches,
            update_pred: branches || self.role == Some(Role::Predicate),
            pred: self.pred,
            ..Alu::new(op, Dst::masked(chan), srcs)
        };
        let Footprint::Vector(mask @ 1..) = footprint else {
            slots[seat.slot()] = Some(alu(seat.chan, srcs));
            return;
        };
        let mut pairs = srcs.chunks(2);
        for chan in (0..4).filter(|&chan| mask >> chan & 1 != 0 || chan == seat.chan) {
            let zeros = [crate::Src::new(Sel::Zero, 0); 2];
            let srcs = if matches!(self.kind, Kind::Alu { .. }) { srcs } else { pairs.next().unwrap_or(&zeros) };
            slots[usize::from(chan)] = Some(alu(chan, srcs));
        }
    }
}
