//! Gives each array a home: one channel of a run of GPRs, or of scratch memory if the GPRs cannot hold it.

use super::CompileError;
use super::flatten::select;
use super::inst::{Inst, Kind, Scratch, Space};
use super::operand::{Array, Src};
use super::shader::{ArrayData, Shader};
use super::spill::reload;
use crate::{AluOp, PredSel};

/// The GPRs that inputs and arrays must leave. They are enough for any shader once it has spilled.
const WORKING_GPRS: u32 = 28;
/// The reach of the `ARRAY_SIZE` field.
pub const INDEXED_SLOTS: u32 = 1 << 12;

/// Takes `len` rows of the emptiest column, and gives the first of them and the column.
fn stack(columns: &mut [u32; 4], len: u32, limit: u32) -> Option<(u32, u8)> {
    let (chan, top) = (0..).zip(columns).min_by_key(|column| *column.1)?;
    let end = top.checked_add(len).filter(|&end| end <= limit)?;
    Some((std::mem::replace(top, end), chan))
}

/// Removes the writes to arrays that nothing reads.
pub fn drop_unread(shader: &mut Shader) {
    let mut is_read = vec![false; shader.arrays.len()];
    for inst in shader.insts() {
        if let Kind::Get { array, .. } = inst.kind {
            is_read[array.0] = true;
        }
    }
    shader.arrays.iter_mut().zip(&is_read).for_each(|(array, &is_read)| array.len *= u32::from(is_read));
    for block in &mut shader.blocks {
        block.insts.retain(|inst| !matches!(inst.kind, Kind::Set { array, .. } if !is_read[array.0]));
    }
}

pub fn place_arrays(shader: &mut Shader) -> Result<(), CompileError> {
    let (mut gprs, mut slots) = ([0; 4], [0; 4]);
    let mut in_scratch = vec![None; shader.arrays.len()];
    let mut order: Vec<_> = (0..shader.arrays.len()).collect();
    order.sort_by_key(|&array| shader.arrays[array].len);
    let room = u32::from(shader.gpr_limit).saturating_sub(WORKING_GPRS + shader.input_gprs);
    for array in order {
        let ArrayData { len, chan } = &mut shader.arrays[array];
        if let Some(place) = stack(&mut gprs, *len, room) {
            *chan = place.1;
        } else {
            let place = stack(&mut slots, std::mem::take(len), INDEXED_SLOTS);
            in_scratch[array] = Some(place.ok_or(CompileError::OutOfScratch)?);
        }
    }
    shader.scratch_slots = slots.into_iter().fold(0, u32::max);
    for block in 0..shader.blocks.len() {
        let mut out = Vec::new();
        for inst in std::mem::take(&mut shader.blocks[block].insts) {
            match inst.kind {
                Kind::Get { array, offset } | Kind::Set { array, offset }
                    if let Some((base, chan)) = in_scratch[array.0] =>
                {
                    access_scratch(shader, &inst, array, base + offset, chan.into(), &mut out);
                }
                _ => out.push(inst),
            }
        }
        shader.blocks[block].insts = out;
    }
    Ok(())
}

fn access_scratch(shader: &mut Shader, inst: &Inst, array: Array, slot: u32, chan: usize, out: &mut Vec<Inst>) {
    if let Some(mask) = inst.guard() {
        return update_scratch(shader, inst, mask.into(), array, slot, chan, out);
    }
    // Mesa's authors found that an indexed access does not add `ARRAY_BASE`, so the address holds it all.
    let address = inst.address().map(|mut address| {
        if slot != 0 {
            let index = std::mem::replace(&mut address, shader.reg());
            out.push(Inst::alu(AluOp::AddInt, Some(address), &[index.into(), Src::literal(slot)]));
        }
        [address.into(), Src::UNDEFINED, Src::UNDEFINED, Src::UNDEFINED]
    });
    let scratch = Scratch { slot: address.is_none().then_some(slot as u16), space: Space::of(array) };
    let mut access;
    if let [value] = inst.operands() {
        access = Inst::new(Kind::Spill(scratch), &[Src::UNDEFINED; 4], &[]);
        access.srcs[chan] = *value;
    } else {
        access = reload(shader, scratch);
        access.dsts[chan] = inst.dsts[0];
    }
    access.srcs.extend(address.into_iter().flatten());
    out.push(access);
}

/// A store to scratch cannot be predicated, so the other lanes store again what some element holds.
fn update_scratch(
    shader: &mut Shader,
    set: &Inst,
    mask: Src,
    array: Array,
    slot: u32,
    chan: usize,
    out: &mut Vec<Inst>,
) {
    let choose = |shader: &mut Shader, out: &mut Vec<Inst>, running, idle| {
        let (result, (then, other)) =
            (shader.reg(), if set.pred == PredSel::One { (running, idle) } else { (idle, running) });
        out.push(select(result, mask, then, other));
        Src::from(result)
    };
    let index = set.address().map(|index| choose(shader, out, index.into(), Src::ZERO));
    let old = shader.reg();
    let get = Inst::new(Kind::Get { array, offset: 0 }, index.as_slice(), &[Some(old)]);
    access_scratch(shader, &get, array, slot, chan, out);
    let mut store = Inst::new(set.kind.clone(), &[choose(shader, out, set.srcs[0], old.into())], &[]);
    store.srcs.extend(index);
    access_scratch(shader, &store, array, slot, chan, out);
}
