//! Read ports.
//!
//! A group reads its GPRs in three cycles, one register for each channel in each cycle. An instruction's bank swizzle
//! says in which cycle each of its operands is read.

use crate::{Alu, AluOp, Generation, Sel, Special, TRANS};

/// For each bank swizzle, the cycles of the three operands.
pub(crate) const VECTOR_CYCLES: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
pub(crate) const TRANS_CYCLES: [[u8; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// A byte for each of the twelve ports.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ports {
    registers: u128,
    taken: u128,
}

impl Ports {
    /// These ports and the ones that `alu` reads through, unless two registers meet on one.
    pub fn with(mut self, alu: &Alu, slot: usize, swizzle: u8) -> Option<Self> {
        let trans = slot == TRANS;
        let cycles = if trans { &TRANS_CYCLES[..] } else { &VECTOR_CYCLES }.get(usize::from(swizzle))?;
        // The trans slot spends its first cycles on its constants.
        let first_cycle = if trans { constant_operands(alu) } else { 0 };
        let first = &alu.src[0];
        for (index, (src, &cycle)) in alu.sources().iter().zip(cycles).enumerate() {
            if usize::from(cycle) < first_cycle && matches!(src.sel, Sel::Gpr(_) | Sel::Pv | Sel::Ps) {
                return None;
            }
            let Sel::Gpr(gpr) = src.sel else { continue };
            if !trans && index == 1 && (src.sel, src.chan, src.rel) == (first.sel, first.chan, first.rel) {
                continue;
            }
            let shift = 8 * (4 * cycle + src.chan % 4);
            let (register, port) = (u128::from(gpr | u8::from(src.rel) << 7) << shift, 0xff << shift);
            if (self.registers ^ register) & self.taken & port != 0 {
                return None;
            }
            self.registers |= register;
            self.taken |= port;
        }
        Some(self)
    }
}

fn constant_operands(alu: &Alu) -> usize {
    let is_constant = |sel| !matches!(sel, Sel::Gpr(_) | Sel::Pv | Sel::Ps | Sel::Param(_) | Sel::Special(_));
    alu.sources().iter().filter(|src| is_constant(src.sel)).count()
}

/// The limit on constants that these instructions exceed, if any.
pub(crate) fn constant_excess(generation: Generation, slots: &[Option<Alu>; 5]) -> Option<&'static str> {
    if slots[TRANS].as_ref().is_some_and(|alu| constant_operands(alu) > 2) {
        return Some("the trans slot reads three constants");
    }
    let (limit, channels, excess) = match generation {
        Generation::R600 => (4, 1, "the group reads more than four constants"),
        _ => (2, 2, "the group reads more than two pairs of constants"),
    };
    let mut ports = [None; 4];
    for src in slots.iter().flatten().flat_map(Alu::sources) {
        if matches!(src.sel, Sel::Kcache { .. } | Sel::Cfile(_)) {
            let read = Some((src.sel, src.rel, src.chan / channels));
            match ports[..limit].iter_mut().find(|port| port.is_none() || **port == read) {
                Some(port) => *port = read,
                None => return Some(excess),
            }
        }
    }
    None
}

/// The bank swizzles to choose from. Interpolation and the LDS queue are given only those known to work on cards.
fn candidates(alu: &Alu) -> std::ops::Range<u8> {
    let reads_queue = |sel| matches!(sel, Sel::Special(Special::LdsOqA | Special::LdsOqAPop));
    match alu.op {
        AluOp::InterpXy | AluOp::InterpZw | AluOp::InterpX | AluOp::InterpZ => 5..6,
        _ if alu.sources().iter().any(|src| reads_queue(src.sel)) => 0..2,
        _ => 0..6,
    }
}

/// A bank swizzle for each slot under which the group can read all its GPRs and constants, if there is any.
pub fn find_bank_swizzles(generation: Generation, slots: &[Option<Alu>; 5]) -> Option<[u8; 5]> {
    let mut swizzles = [0; 5];
    (constant_excess(generation, slots).is_none() && search(slots, Ports::default(), &mut swizzles)).then_some(swizzles)
}

/// Places the last instruction first, since the trans slot has the least choice.
fn search(slots: &[Option<Alu>], ports: Ports, swizzles: &mut [u8; 5]) -> bool {
    let Some(slot) = slots.iter().rposition(Option::is_some) else { return true };
    let alu = slots[slot].as_ref().expect("it was just found");
    let mut tried = [(0, u128::MAX); 6];
    for swizzle in candidates(alu) {
        let Some(next) = ports.with(alu, slot, swizzle) else { continue };
        if tried.contains(&(next.registers, next.taken)) {
            continue;
        }
        if search(&slots[..slot], next, swizzles) {
            swizzles[slot] = swizzle;
            return true;
        }
        if next.taken == ports.taken {
            // It took no port, so no other swizzle leaves more room.
            break;
        }
        tried[usize::from(swizzle)] = (next.registers, next.taken);
    }
    false
}
