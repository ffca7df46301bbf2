//! With AVX-512, folds a broadcast from memory into the one instruction that reads it.
//!
//! ```text
//! vpbroadcastd b, [p]        =>    vmulps c, a, [p]{1to16}
//! vmulps c, b, a
//! ```

use crate::forms::{BINARY, BROADCASTS, COMMUTING, FUSED, FUSED_ORDERS, UNARY, VPBROADCASTD};
use crate::inst::{BASE, INDEX, SOURCES};
use crate::{Assembly, Inst, Isa, Reg, View};

/// Further apart, the address would hold its registers for too long.
const MAX_DISTANCE: usize = 8;

/// A load that was folded is left with no reader, for the allocator to drop.
pub(crate) fn fold_broadcasts(assembly: &mut Assembly) {
    if assembly.isa != Isa::Avx512 {
        return;
    }
    let mut reads = vec![0u32; assembly.regs.len()];
    assembly.insts.iter().flat_map(|inst| inst.uses).flatten().for_each(|reg| reads[reg.index()] += 1);
    let mut written_at: Vec<Option<usize>> = vec![None; assembly.regs.len()];
    for block in &assembly.blocks {
        // Loads before this may not move down.
        let mut barrier = block.insts.start;
        for position in block.insts.clone() {
            let load_of = |reg: Reg| {
                let at = written_at[reg.index()].filter(|&at| at >= barrier && position - at <= MAX_DISTANCE)?;
                let load = assembly.insts[at];
                let steady = load.uses.iter().flatten().all(|part| written_at[part.index()] < Some(at));
                let foldable = load.form == Some(VPBROADCASTD) && load.uses[BASE].is_some() && reg.view == View::Zmm;
                (foldable && steady && reads[reg.index()] == 1).then_some(load)
            };
            let inst = folded(assembly.insts[position], load_of).unwrap_or(assembly.insts[position]);
            assembly.insts[position] = inst;
            match inst.destination {
                Some(reg) => written_at[reg.index()] = Some(position),
                None if inst.uses[BASE].is_some() => barrier = position,
                None => {}
            }
        }
    }
}

fn folded(mut inst: Inst, load_of: impl Fn(Reg) -> Option<Inst>) -> Option<Inst> {
    let form = inst.form.filter(|form| form.is(BROADCASTS) && inst.uses[BASE].is_none())?;
    let slots: &[usize] = match form {
        _ if form.is(FUSED) => &[0, 1, 2],
        _ if form.is(COMMUTING) => &[1, 0],
        _ if form.is(BINARY) => &[1],
        _ if form.is(UNARY) => &[0],
        _ => &[],
    };
    let (slot, load) = slots.iter().find_map(|&slot| Some((slot, load_of(inst.uses[slot]?)?)))?;
    if slot == 2 {
        inst.form = FUSED_ORDERS.iter().find(|orders| orders[0] == form).map(|orders| orders[1]);
    }
    inst.uses[slot] = None;
    inst.uses[slot..SOURCES].rotate_left(1);
    (inst.uses[BASE], inst.uses[INDEX]) = (load.uses[BASE], load.uses[INDEX]);
    Some(Inst { displacement: load.displacement, broadcast: true, ..inst })
}
