//! Stores and atomic operations on random-access targets.

use tepui_r600::{Generation, Rat, RatOp, RatPath};

use super::atomic::Atomic;
use super::output::channels;
use super::run::Runner;
use super::word::each;
use super::{Fault, Lanes, Word};

/// Set in the numbers of the `*_RTN` operations.
const RETURNS: u16 = 0x20;
/// Bounds the memory that a loop without `WAIT_ACK` takes.
const MAX_RETURNS_IN_FLIGHT: usize = 1 << 12;

/// An old value on its way to the return buffer.
pub(super) struct Returned {
    target: u32,
    slot: u32,
    bytes: Vec<u8>,
}

impl Runner<'_, '_> {
    pub fn rat(&mut self, rat: &Rat, marked: bool, lanes: Lanes) -> Result<(), Fault> {
        let access = &rat.access;
        if access.burst != 0 || !access.indexed || rat.path == RatPath::CombinedCacheless {
            return Err(Fault::not_modelled("RAT writes in bursts, combined or without an index"));
        }
        if self.wave.returned.len() > MAX_RETURNS_IN_FLIGHT {
            self.deliver_returned()?;
        }
        let data = self.wave.loop_relative(access.gpr, access.rel, 0)?;
        let index = self.wave.lasting(access.index_gpr.into())?;
        let returns = rat.op.code(self.generation).is_some_and(|code| code & RETURNS != 0);
        for lane in each(lanes) {
            let target = self.wave.indexed(rat.id, rat.id_index)?;
            let data = self.wave.vector(data, lane);
            let [x, y, z, _] = self.wave.vector(index, lane);
            match rat.op {
                RatOp::StoreTyped => self.store_typed(target, [x, y, z], data)?,
                RatOp::StoreRaw | RatOp::StoreDword => {
                    for channel in channels(access) {
                        let x = Word::new(x.get()?.wrapping_add(channel as u32));
                        self.update(target, [x, y, z], Atomic::Write, data[channel], false)?;
                    }
                }
                op => {
                    let old = self.update(target, [x, y, z], self.rat_atomic(op, data)?, data[0], returns)?;
                    // Without an acknowledgement, nothing tells the shader when the value is there.
                    if returns && access.ack && marked {
                        self.wave.returned.push(Returned { target, slot: data[1].get()?, bytes: old });
                    }
                }
            }
        }
        Ok(())
    }

    fn rat_atomic(&self, op: RatOp, [_, _, z, w]: [Word; 4]) -> Result<Atomic, Fault> {
        use RatOp::*;
        Ok(match op {
            Nop | NopRtn => Atomic::Read,
            XchgRtn => Atomic::Write,
            CmpxchgInt | CmpxchgIntRtn => Atomic::WriteIf(if self.generation == Generation::Cayman { z } else { w }),
            Add | AddRtn => Atomic::Add,
            Sub | SubRtn => Atomic::Subtract,
            Rsub | RsubRtn => Atomic::SubtractFrom,
            MinInt | MinIntRtn => Atomic::Min,
            MinUint | MinUintRtn => Atomic::MinUnsigned,
            MaxInt | MaxIntRtn => Atomic::Max,
            MaxUint | MaxUintRtn => Atomic::MaxUnsigned,
            And | AndRtn => Atomic::And,
            Or | OrRtn => Atomic::Or,
            Xor | XorRtn => Atomic::Xor,
            Mskor | MskorRtn => Atomic::MaskedOr(w),
            IncUint | IncUintRtn => Atomic::Increment,
            DecUint | DecUintRtn => Atomic::Decrement,
            _ => return Err(Fault::not_modelled(op)),
        })
    }

    /// Applies an operation to an element, and gives its old bytes if they are wanted.
    fn update(&mut self, target: u32, at: [Word; 3], op: Atomic, value: Word, keep: bool) -> Result<Vec<u8>, Fault> {
        let Some(element) = self.bus.element(target, at)? else {
            return self.core.out_of_bounds("the RAT", at[0].get()?).map(|()| vec![0; 4]);
        };
        let old = if keep { element.bytes.to_vec() } else { Vec::new() };
        if !matches!(op, Atomic::Read) {
            let dword: &mut [u8; 4] = element
                .bytes
                .try_into()
                .map_err(|_| Fault::not_modelled("raw access to elements that are no dwords"))?;
            let new = op.apply(Word::new(u32::from_le_bytes(*dword)), value);
            *dword = stored(new, self.core.allow_undefined_stores)?.to_le_bytes();
        }
        Ok(old)
    }

    fn store_typed(&mut self, target: u32, at: [Word; 3], data: [Word; 4]) -> Result<(), Fault> {
        let Some(element) = self.bus.element(target, at)? else {
            return self.core.out_of_bounds("the RAT", at[0].get()?);
        };
        let mut value = [0; 4];
        for component in (0..4).filter(|&component| element.format.has_component(component)) {
            value[component] = stored(data[component], self.core.allow_undefined_stores)?;
        }
        element.bytes.copy_from_slice(&element.format.pack(value)[..element.bytes.len()]);
        Ok(())
    }

    pub fn deliver_returned(&mut self) -> Result<(), Fault> {
        self.wave.returned.drain(..).try_for_each(|old| self.bus.give_back(old.target, old.slot, &old.bytes))
    }
}

fn stored(word: Word, allow_undefined: bool) -> Result<u32, Fault> {
    if allow_undefined { Ok(word.or_garbage()) } else { word.get() }
}
