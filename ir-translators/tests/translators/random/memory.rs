//! Makes a program's loads and stores, in every shape.
//!
//! The output is a row of slots. Each slot is written by one instruction, or by lanes that may overlap.

use tepui_ir::Type::{F16, F32, F64, I8, I16, I32, I64};
use tepui_ir::{Access, Alu, Atomic, Op, ROW_LANES, Type, Val};

use super::generator::{Coupling, Generator};
use crate::machine::lane_index;

const SLOT_BYTES: usize = 1024;
const SLOTS: usize = 32;
/// The first slot gathers hashes, the second takes the stores that overlap, and the third has atomics.
const FIRST_PRIVATE_SLOT: usize = 3;
pub const INPUT_WORDS: usize = SLOT_BYTES / 4;
pub const OUTPUT_WORDS: usize = SLOTS * SLOT_BYTES / 4;

impl<'b> Generator<'_, 'b> {
    fn shape(&mut self) -> (Access, Type) {
        if self.all_types && self.rng.bool() {
            let ty = self.unusual_type(&[I8, I16, F16, I64, F64, F64]);
            return (Access::host(ty.bits() as u8 / 8, 1).at(self.one_of(&[0, 3])), ty);
        }
        let (bytes, count) = self.one_of(&[(1, 1), (2, 1), (4, 1), (4, 1), (4, 1), (4, 2), (4, 3), (4, 4)]);
        (
            Access::host(bytes, count).at(self.one_of(&[0, 0, 1, 64])),
            if bytes < 4 { I32 } else { self.one_of(&[I32, F32]) },
        )
    }

    /// Below 256.
    fn uniform_offset(&mut self) -> Val<'b> {
        self.pick(I32, true).val & 255
    }

    /// An offset into a slot, at which no lane's `size` bytes meet another's.
    fn separate_offsets(&mut self, size: i32) -> Val<'b> {
        let lane = lane_index(self.b);
        match self.rng.u8(..9) {
            6 => (lane + 2) * self.one_of(&[16, 32]) - 12,
            7 => (lane + 3) * size + 8,
            8 => (lane + (self.pick(I32, false).val & 31).equals(0).select(lane.like(16), 0)) * size,
            0 => (lane ^ 5) * size,
            1 => lane * 32 + (self.pick(I32, false).val & 15),
            2 => (15 - lane) * size,
            3 => lane * (size + self.one_of(&[1, 2, 4, 4])) + self.rng.i32(0..256),
            _ => lane * size,
        }
    }

    /// An offset into a slot, and whether it is uniform.
    fn any_offset(&mut self, size: i32) -> (Val<'b>, bool) {
        match self.rng.u8(..7) {
            5 => ((lane_index(self.b) + (self.uniform_offset() & 15) - 3).clamp(0, 24) * size, false),
            6 => ((self.uniform_offset() - 40) + 40, true),
            0 => (self.uniform_offset(), true),
            1 => (self.pick(I32, false).val & self.one_of(&[7, 511]), false),
            2 => (lane_index(self.b) * self.one_of(&[0, 1, size, size]) + self.uniform_offset(), false),
            _ => (self.separate_offsets(size), false),
        }
    }

    /// A base and an offset for each row.
    fn rows(&mut self, base: Val<'b>, access: Access) -> Vec<Val<'b>> {
        let (adjacent, row_bytes) = (self.one_in(3), ROW_LANES as i32 * access.size() as i32);
        let rows = 0..(self.lanes / ROW_LANES) as i32;
        let offset = |row| if adjacent { self.b.i32(row * row_bytes) } else { self.uniform_offset() + 128 * row + 64 };
        [base].into_iter().chain(rows.map(offset)).collect()
    }

    pub fn load(&mut self) {
        let (b, input, (mut access, ty)) = (self.b, self.input, self.shape());
        let (offset, mut uniform) = self.any_offset(access.size() as i32);
        let values = match self.rng.u8(..8) {
            0 => {
                let offset = self.uniform_offset();
                uniform = true;
                b.load(Access::host(8, 1), I64, input, offset)
            }
            1 => {
                uniform = false;
                let address = self.rows(input, access);
                b.inst(Op::LoadRows(access), &address, &[ty; 4][..access.count.into()])
            }
            // The lanes that skip this load have addresses before the input, or far after it.
            2 => {
                uniform = false;
                let offset = if self.rng.bool() { offset - 24 } else { offset | (self.pick(I32, false).val << 30) };
                let zeros = || (0..access.count).map(|_| b.constant(ty, 0)).collect();
                b.if_else(offset.apply(Alu::ULt, 1024), || b.load(access, ty, input, offset), zeros)
            }
            3 if self.coupling == Coupling::Any => b.load(access, ty, self.output, offset + SLOT_BYTES as i32),
            _ => {
                access.invariant = self.rng.bool();
                b.load(access, ty, input, offset)
            }
        };
        values.into_iter().for_each(|val| self.add(val, uniform));
    }

    pub fn store(&mut self) {
        let (b, (access, ty), uniform) = (self.b, self.shape(), self.one_in(4));
        let values = self.picks(&[ty; 4][..access.count.into()], uniform);
        let values: Vec<Val<'b>> = values.into_iter().map(|val| self.definite(val)).collect();
        if self.coupling == Coupling::Any && self.rng.bool() {
            return self.overlapping_store(access, &values);
        }
        let slot = FIRST_PRIVATE_SLOT + self.next_slot;
        if slot < SLOTS {
            self.next_slot += 1;
            let (base, offset) =
                (self.output + (slot * SLOT_BYTES) as i32, self.separate_offsets(access.size() as i32));
            if self.rng.bool() {
                b.load(access, ty, base, offset).into_iter().for_each(|val| self.add(val, false));
            }
            b.store(access, base, offset, &values);
        }
    }

    /// Lanes that may be compared with running each alone have places of their own.
    pub fn atomic(&mut self) {
        let ty = if self.all_types { self.one_of(&[I32, I64]) } else { I32 };
        let (b, size, shared) = (self.b, ty.bits() as i32 / 8, self.rng.bool());
        let (slot, index) = match self.rng.u8(..3) {
            kind @ 0..2 if self.coupling == Coupling::Any => (1, self.pick(I32, kind == 0).val & 7),
            0 => (2, (lane_index(b) ^ 3) * (8 / size) + 256 / size),
            _ => (2, lane_index(b) * (8 / size)),
        };
        let (op, uniform) = (self.one_of(Atomic::ALL), self.one_in(3));
        let (base, offset) = (self.output + (slot * SLOT_BYTES) as i32, index * size);
        let mut args = vec![base, offset, self.pick(ty, uniform).val];
        if op == Atomic::CompareExchange {
            let present = b.load(Access::host(size as u8, 1), ty, base, offset)[0];
            args.push(if self.rng.bool() { present } else { self.pick(ty, uniform).val });
        }
        let old = b.inst(Op::Atomic { op, shared, once: false }, &args, &[ty])[0];
        if self.rng.bool() {
            self.add(old, false);
        } else if self.one_in(4) {
            b.inst(Op::Fence, &[], &[]);
        }
    }

    fn overlapping_store(&mut self, access: Access, values: &[Val<'b>]) {
        let (b, base) = (self.b, self.output + SLOT_BYTES as i32);
        match self.rng.u8(..6) {
            0 => b.store(Access::host(8, 1), base, self.uniform_offset(), &[self.pick(I64, true).val]),
            1 | 2 => _ = b.inst(Op::StoreRows(access), &[&self.rows(base, access), values].concat(), &[]),
            _ => b.store(access, base, self.any_offset(access.size() as i32).0, values),
        }
    }

    /// Stirs a word into this lane's hash.
    pub fn accumulate(&mut self, word: Val<'b>) {
        let (access, own) = (Access::host(4, 1), lane_index(self.b) * 4);
        let hash = self.b.load(access, I32, self.output, own)[0];
        self.b.store(access, self.output, own, &[hash * 33 + word]);
    }
}
