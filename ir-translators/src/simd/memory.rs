//! Loads and stores of the host's memory.
//!
//! Lanes with addresses of their own are served one at a time, which is no slower than a gather
//! instruction on AMD's processors and does not depend on Intel's microcode. An inactive lane is
//! pointed at the arena instead, so that nothing branches.

use smallvec::smallvec;
use tepui_ir::{Access, InstData, ROW_LANES, Value};
use tepui_x86::{Address, Condition, Inst, Reg, View, forms};

use super::leaf::Leaf;
use super::plan::{SCALAR, VECTOR};
use super::rows::{Addresses, ROW_BYTES};
use super::vector::Regs;
use super::{OFFSETS_AT, Place, SimdTranslator};

/// Where each lane's memory is.
#[derive(Clone, Copy)]
pub(super) struct Scatter {
    pub start: Address,
    pub stride: i32,
    /// Each lane also adds its offset from `OFFSETS_AT`.
    pub has_offsets: bool,
    /// A bit for each lane that may touch memory, unless all may.
    pub allowed: Option<Reg>,
}

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn address(&mut self, access: Access, base: Value, offset: Value) -> Address {
        let address = Address::at(self.scalar(base)).plus(access.displacement);
        match self.immediate(offset).filter(|offset| offset.checked_add(access.displacement).is_some()) {
            Some(offset) => address.plus(offset),
            None => address.indexed(self.scalar(offset)),
        }
    }

    pub(super) fn store_offsets(&mut self, offsets: Reg) {
        if self.stored_offsets.replace(offsets) != Some(offsets) {
            self.asm
                .effect(Inst::new(forms::STORE_VECTOR, &[offsets]).memory(Address::at(Reg::ARENA).plus(OFFSETS_AT)));
        }
    }

    fn scatter(&mut self, access: Access, base: Value, offset: Value, mask: Option<Reg>) -> Scatter {
        let allowed = mask.map(|mask| self.bits(mask.into()));
        let Some(stride) = self.plan.stride(offset) else {
            let offsets = self.vector(offset);
            self.store_offsets(offsets);
            let start = Address::at(self.scalar(base)).plus(access.displacement);
            return Scatter { start, stride: 0, has_offsets: true, allowed };
        };
        let mut start = self.address(access, base, offset);
        // The first lane's offset may be negative if that lane is inactive.
        if let Some(first) = start.index.filter(|_| mask.is_some()) {
            start.index = Some(self.op(View::R64, forms::MOVSXD, &[first]));
        }
        Scatter { start, stride, has_offsets: false, allowed }
    }

    fn lane_address(&mut self, scatter: Scatter, lane: usize) -> Address {
        let mut address = scatter.start.plus(scatter.stride * lane as i32);
        if scatter.has_offsets {
            let stored = Address::at(Reg::ARENA).plus(OFFSETS_AT + 4 * lane as i32);
            address = address.indexed(self.asm.define(View::R32, Inst::new(forms::MOV, &[]).memory(stored)));
        }
        let Some(allowed) = scatter.allowed else { return address };
        let wanted = self.asm.define(View::R64, Inst::new(forms::LEA, &[]).memory(address));
        self.asm.effect(Inst::new(forms::TEST_IMMEDIATE, &[allowed]).immediate(1 << lane));
        Address::at(self.op(View::R64, Condition::Equal.select(), &[wanted, Reg::ARENA]))
    }

    /// The rows' addresses, if the lanes' memory is consecutive and all of it may be touched.
    fn as_rows(access: Access, scatter: Scatter) -> Option<Addresses> {
        let row = |first: usize| scatter.start.plus(scatter.stride * first as i32);
        (scatter.stride == access.size() as i32 && scatter.allowed.is_none())
            .then(|| (0..L::LANES).step_by(ROW_LANES).map(row).collect())
    }

    fn is_one_vector(access: Access, scatter: Scatter) -> bool {
        access.size() == 4 && scatter.stride == 4
    }

    /// Reads `count` values of `bytes` each for every lane.
    pub(super) fn gather(&mut self, scatter: Scatter, bytes: usize, count: usize) -> Regs {
        let (mut columns, mut tails) = (Regs::new(), Regs::new());
        for column in 0..ROW_LANES {
            let lanes = (column..L::LANES).step_by(ROW_LANES);
            let rows: Addresses = lanes.map(|lane| self.lane_address(scatter, lane)).collect();
            columns.push(self.fill_rows(&rows, 0, if count == 3 { 8 } else { bytes * count }));
            if count == 3 {
                tails.push(self.fill_rows(&rows, 8, 4));
            }
        }
        if count == 1 {
            let words = self.mix(&columns, |lane| lane);
            return smallvec![if bytes < 4 {
                self.with_splat(forms::VPAND, words, (1 << (8 * bytes)) - 1)
            } else {
                words
            }];
        }
        if count == 4 {
            return self.transpose([0, 1, 2, 3].map(|column| columns[column])).into();
        }
        let [first, second] = [&columns[..2], &columns[2..]].map(|pair| self.mix(pair, |lane| lane / 2));
        let mut words: Regs = self.unzip(first, second).into_iter().collect();
        if count == 3 {
            words.push(self.mix(&tails, |lane| lane));
        }
        words
    }

    /// Writes the lanes in order, so that the highest wins.
    pub(super) fn write_lanes(&mut self, scatter: Scatter, bytes: usize, words: &[Reg]) {
        let chunks: Regs = match *words {
            [a, b] => self.zip(a, b).into_iter().collect(),
            [a, b, c] => self.transpose([a, b, c, c]).into(),
            [a, b, c, d] => self.transpose([a, b, c, d]).into(),
            _ => words.into(),
        };
        let (size, lanes_in_chunk) = (bytes * words.len(), ROW_LANES / chunks.len());
        for first in (0..L::LANES).step_by(lanes_in_chunk) {
            let (chunk, row) = (chunks[first % ROW_LANES / lanes_in_chunk], first / ROW_LANES);
            if lanes_in_chunk == 1 {
                let to = self.lane_address(scatter, first);
                self.store_row(to, chunk, row, size);
                continue;
            }
            let row = self.row(chunk, row);
            for index in 0..lanes_in_chunk {
                let to = self.lane_address(scatter, first + index);
                self.store_part(to, row, index * ROW_BYTES / lanes_in_chunk, size);
            }
        }
    }

    pub(super) fn load_uniform(&mut self, access: Access, inst: &InstData) {
        let start = self.address(access, inst.args[0], inst.args[1]);
        for (word, result) in (0..).zip(inst.results()) {
            let (homes, view) = (self.plan.homes(inst.op, result), self.view(result));
            let mut read = |view, form| self.asm.define(view, Inst::new(form, &[]).memory(start.plus(4 * word)));
            let form = match access.bytes {
                1 => forms::MOVZX8,
                2 => forms::MOVZX16,
                _ => forms::MOV,
            };
            let scalar = (homes & SCALAR != 0).then(|| read(view, form));
            let vector = (homes & VECTOR != 0).then(|| read(L::VECTOR, forms::VPBROADCASTD).into());
            self.define(result, Place { scalar, vector });
        }
    }

    pub(super) fn load_varying(&mut self, access: Access, inst: &InstData) {
        let mask = self.flow.active.filter(|_| !access.invariant);
        let mut scatter = self.scatter(access, inst.args[0], inst.args[1], mask);
        let needed = |result| self.plan.needs(result) != 0;
        let mut first = 0;
        let words = if let Some(rows) = Self::as_rows(access, scatter) {
            self.read_rows(access, &rows)
        } else if let Some(mask) = mask.filter(|_| Self::is_one_vector(access, scatter)) {
            smallvec![L::load_masked(&mut self.asm, mask, scatter.start)]
        } else {
            first = inst.results().position(needed).unwrap_or(0);
            let end =
                inst.results().enumerate().filter(|&(_, result)| needed(result)).last().map_or(1, |last| last.0 + 1);
            // One load for four words is cheaper than two for three.
            let count = if end - first == 3 { access.count.into() } else { end - first };
            first = first.min(usize::from(access.count) - count);
            scatter.start = scatter.start.plus(4 * first as i32);
            let words = self.gather(scatter, access.bytes.into(), count);
            words.into_iter().map(|word| mask.map_or(word, |mask| L::keep(&mut self.asm, mask.into(), word))).collect()
        };
        inst.results().skip(first).zip(words).for_each(|(result, word)| self.define_vector(result, word));
    }

    pub(super) fn store_scalar(&mut self, to: Address, scalar: Reg, bytes: usize) {
        let (form, view) = match bytes {
            1 => (forms::STORE8, View::R8),
            2 => (forms::STORE16, View::R16),
            _ => (forms::STORE, scalar.view),
        };
        self.asm.effect(Inst::new(form, &[scalar.viewed(view)]).memory(to));
    }

    /// Some lane is active, or the block would have been skipped.
    pub(super) fn store_uniform(&mut self, access: Access, inst: &InstData) {
        let (offset, start) = (inst.args[1], self.address(access, inst.args[0], inst.args[1]));
        for (word, &value) in (0..).zip(&inst.args[2..]) {
            let to = start.plus(4 * word);
            if self.plan.stores_scalar(offset, value) {
                let scalar = self.scalar(value);
                self.store_scalar(to, scalar, access.bytes.into());
                continue;
            }
            let vector = self.vector(value);
            if self.plan.uniformity.is_uniform(value) {
                self.store_row(to, vector, 0, access.bytes.into());
            } else {
                let allowed = self.flow.active.map(|mask| self.bits(mask.into()));
                self.write_lanes(
                    Scatter { start: to, stride: 0, has_offsets: false, allowed },
                    access.bytes.into(),
                    &[vector],
                );
            }
        }
    }

    pub(super) fn store_varying(&mut self, access: Access, inst: &InstData) {
        let scatter = self.scatter(access, inst.args[0], inst.args[1], self.flow.active);
        let words = self.vectors(&inst.args[2..]);
        if let Some(rows) = Self::as_rows(access, scatter) {
            self.write_rows(access, &rows, &words);
        } else if let Some(mask) = self.flow.active.filter(|_| Self::is_one_vector(access, scatter)) {
            L::store_masked(&mut self.asm, mask, scatter.start, words[0]);
        } else {
            self.write_lanes(scatter, access.bytes.into(), &words);
        }
    }
}
