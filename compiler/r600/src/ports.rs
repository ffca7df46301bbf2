//! Read ports.
//!
//! A group reads its GPRs in three cycles, one register for each channel in each cycle. An instruction's bank swizzle
//! says in which cycle each of its operands is read.

use std::ops::Range;

use crate::{Alu, AluOp, Generation, Sel, Special, TRANS};

/// For each bank swizzle, the cycles of the three operands.
pub(crate) const VECTOR_CYCLES: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
pub(crate) const TRANS_CYCLES: [[u8; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// For one cycle, a byte for each channel.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cycle {
    registers: u32,
    taken: u32,
}

/// What an instruction in some slot asks of the ports, whatever its bank swizzle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reads {
    operands: [Cycle; 3],
    /// For each operand. The trans slot spends its first cycles on its constants.
    earliest: [u8; 3],
    cycles: &'static [[u8; 3]],
}

impl Reads {
    pub fn new(alu: &Alu, slot: usize) -> Self {
        let (trans, first) = (slot == TRANS, &alu.src[0]);
        let mut reads = Self { cycles: if trans { &TRANS_CYCLES } else { &VECTOR_CYCLES }, ..Self::default() };
        let first_cycle = if trans { constant_operands(alu) as u8 } else { 0 };
        for (index, src) in alu.sources().iter().enumerate() {
            if matches!(src.sel, Sel::Gpr(_) | Sel::Pv | Sel::Ps) {
                reads.earliest[index] = first_cycle;
            }
            let Sel::Gpr(gpr) = src.sel else { continue };
            if trans || index != 1 || (src.sel, src.chan, src.rel) != (first.sel, first.chan, first.rel) {
                let (register, shift) = (u32::from(gpr | u8::from(src.rel) << 7), 8 * (src.chan % 4));
                reads.operands[index] = Cycle { registers: register << shift, taken: 0xff << shift };
            }
        }
        reads
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Ports([Cycle; 3]);

impl Ports {
    /// These ports and the ones that `reads` go through, unless two registers meet on one.
    #[inline]
    pub fn with(mut self, reads: &Reads, swizzle: u8) -> Option<Self> {
        let cycles = reads.cycles.get(usize::from(swizzle))?;
        for ((read, earliest), &cycle) in reads.operands.iter().zip(reads.earliest).zip(cycles) {
            let ports = &mut self.0[usize::from(cycle)];
            if cycle < earliest || (ports.registers ^ read.registers) & ports.taken & read.taken != 0 {
                return None;
            }
            ports.registers |= read.registers;
            ports.taken |= read.taken;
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
fn candidates(alu: &Alu) -> Range<u8> {
    let reads_queue = |sel| matches!(sel, Sel::Special(Special::LdsOqA | Special::LdsOqAPop));
    match alu.op {
        AluOp::InterpXy | AluOp::InterpZw | AluOp::InterpX | AluOp::InterpZ => 5..6,
        _ if alu.sources().iter().any(|src| reads_queue(src.sel)) => 0..2,
        _ => 0..6,
    }
}

/// A bank swizzle for each slot under which the group can read all its GPRs and constants, if there is any.
pub fn find_bank_swizzles(generation: Generation, slots: &[Option<Alu>; 5]) -> Option<[u8; 5]> {
    if constant_excess(generation, slots).is_some() {
        return None;
    }
    let asking = |slot: usize| slots[slot].as_ref().map(|alu| (Reads::new(alu, slot), candidates(alu)));
    let mut swizzles = [0; 5];
    search(&std::array::from_fn::<_, 5, _>(asking), Ports::default(), &mut swizzles).then_some(swizzles)
}

/// Places the last instruction first, since the trans slot has the least choice.
fn search(slots: &[Option<(Reads, Range<u8>)>], ports: Ports, swizzles: &mut [u8; 5]) -> bool {
    let Some(slot) = slots.iter().rposition(Option::is_some) else { return true };
    let (reads, candidates) = slots[slot].as_ref().expect("it was just found");
    let mut tried = [None; 6];
    for swizzle in candidates.clone() {
        let Some(next) = ports.with(reads, swizzle) else { continue };
        if tried[..usize::from(swizzle)].contains(&Some(next)) {
            continue;
        }
        if search(&slots[..slot], next, swizzles) {
            swizzles[slot] = swizzle;
            return true;
        }
        if next == ports {
            // It took no port, so no other swizzle leaves more room.
            break;
        }
        tried[usize::from(swizzle)] = Some(next);
    }
    false
}
