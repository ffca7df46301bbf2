//! Lanes with addresses of their own.
//!
//! AVX-512 gathers and scatters words and doubles. Everything else is served a lane at a time, which on
//! older processors is faster than AVX2's gather.

use smallvec::smallvec;
use tepui_ir::ROW_LANES;
use tepui_x86::{Address, Inst, Reg, View, forms};

use super::lanes::Lane;
use super::rows::{Addresses, ROW_BYTES};
use super::{Scatter, Shape};
use crate::simd::SimdTranslator;
use crate::simd::leaf::Leaf;
use crate::simd::vector::Regs;

impl<L: Leaf> SimdTranslator<'_, L> {
    /// Whether there are instructions to gather and scatter it.
    pub(super) fn gathers(shape: Shape) -> bool {
        L::PREDICATED && matches!(shape.size(), 4 | 8)
    }

    /// For each gather or scatter that it takes, the address and a mask to use up.
    fn vector_addresses(&mut self, at: Scatter, shape: Shape, mask: Option<Reg>) -> Vec<(Address, Reg)> {
        let ((start, offsets), mask) = (self.by_offsets(at), self.mask_or_all(mask));
        if shape == Shape::WORD {
            return vec![(start.indexed(offsets), self.copy_of(mask))];
        }
        let half = L::ISA.half_vector();
        let halves = [offsets.viewed(half), self.op_with(half, forms::EXTRACT_HALF, &[offsets], 1)];
        let masks = L::half_masks(&mut self.asm, mask);
        halves.into_iter().zip(masks).map(|(offsets, mask)| (start.indexed(offsets), self.copy_of(mask))).collect()
    }

    /// A texture's texels are `invariant`, and their lanes' loads overlap better with its arithmetic.
    pub(super) fn read_scattered(&mut self, mut at: Scatter, shape: Shape, mask: Option<Reg>, invariant: bool) -> Regs {
        if Self::gathers(shape) && !invariant && (mask.is_some() || at.offsets.is_some()) {
            let form = if shape == Shape::WORD { forms::VPGATHERDD } else { forms::VGATHERDPD };
            let mut regs = Regs::new();
            for (address, mask) in self.vector_addresses(at, shape, mask) {
                let zero = self.asm.splat(0);
                let zeros = self.copy_of(zero);
                regs.push(self.asm.define(L::VECTOR, Inst::new(form, &[zeros]).memory(address).masked(mask)));
            }
            return if shape == Shape::TWO_WORDS { self.deinterleave(&regs) } else { regs };
        }
        if let Some(mask) = mask {
            // The inactive lanes read what the first active one does.
            let ((start, offsets), bits) = (self.by_offsets(at), self.bits(mask.into()));
            let first = self.op(View::R32, forms::TZCNT, &[bits]);
            let picks = L::broadcast(&mut self.asm, first);
            let safe = self.op(L::VECTOR, forms::VPERMD, &[picks, offsets]);
            at = Scatter { start, stride: 0, offsets: Some(L::select(&mut self.asm, mask, offsets, safe)) };
        }
        let words = self.read_lanes(at, if shape == Shape::DOUBLE { Shape::TWO_WORDS } else { shape });
        let kept = |word| mask.map_or(word, |mask| L::keep(&mut self.asm, mask.into(), word));
        let words: Regs = words.into_iter().map(kept).collect();
        self.joined_words(shape, &words)
    }

    pub(super) fn write_scattered(&mut self, at: Scatter, shape: Shape, mask: Option<Reg>, regs: &[Reg]) {
        if Self::gathers(shape) && (mask.is_some() || at.offsets.is_some()) {
            let form = if shape == Shape::WORD { forms::VPSCATTERDD } else { forms::VSCATTERDPD };
            let regs = if shape == Shape::TWO_WORDS { self.interleave(regs) } else { regs.into() };
            for ((address, mask), reg) in self.vector_addresses(at, shape, mask).into_iter().zip(regs) {
                self.asm.effect(Inst::new(form, &[reg]).memory(address).masked(mask));
            }
        } else if mask.is_some() {
            self.store_operands(regs);
            self.for_each_lane(at, mask, |this, lane, to| {
                (0..shape.count).for_each(|word| this.copy_operand(to.plus(4 * word as i32), lane, word, shape.bytes));
            });
        } else {
            let words = self.words_of(shape, regs);
            self.write_lanes(at, shape.size(), &words);
        }
    }

    fn read_lanes(&mut self, at: Scatter, Shape { bytes, count }: Shape) -> Regs {
        let at = self.take_apart(at, false);
        let (mut columns, mut tails) = (Regs::new(), Regs::new());
        for column in 0..ROW_LANES {
            let lanes = (column..L::LANES).step_by(ROW_LANES);
            let rows: Addresses = lanes.map(|lane| self.lane_address(at, Lane::Fixed(lane))).collect();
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

    /// Writes `size` bytes for each lane, in order.
    fn write_lanes(&mut self, at: Scatter, size: usize, words: &[Reg]) {
        let at = self.take_apart(at, false);
        let chunks: Regs = match *words {
            [a, b] => self.zip(a, b).into_iter().collect(),
            [a, b, c] => self.transpose([a, b, c, c]).into(),
            [a, b, c, d] => self.transpose([a, b, c, d]).into(),
            _ => words.into(),
        };
        let lanes_in_chunk = ROW_LANES / chunks.len();
        for first in (0..L::LANES).step_by(lanes_in_chunk) {
            let (chunk, row) = (chunks[first % ROW_LANES / lanes_in_chunk], first / ROW_LANES);
            if lanes_in_chunk == 1 {
                let to = self.lane_address(at, Lane::Fixed(first));
                self.store_row(to, chunk, row, size);
                continue;
            }
            let row = self.row(chunk, row);
            for index in 0..lanes_in_chunk {
                let to = self.lane_address(at, Lane::Fixed(first + index));
                self.store_part(to, row, index * ROW_BYTES / lanes_in_chunk, size);
            }
        }
    }
}
