//! Moves rows of four lanes to and from memory, and shuffles within rows.

use smallvec::{SmallVec, smallvec};
use tepui_ir::{Access, InstData, ROW_LANES, Value};
use tepui_x86::{Address, Inst, Reg, View, forms};

use super::{Scatter, Shape};
use crate::simd::SimdTranslator;
use crate::simd::leaf::Leaf;
use crate::simd::vector::Regs;

/// One for each row.
pub(super) type Addresses = SmallVec<[Address; 4]>;

pub(super) const ROW_BYTES: usize = 4 * ROW_LANES;
/// The lanes that start rows, as bits.
pub(super) const FIRST_LANES: u32 = 0x1111;
/// As a `vpshufb` selector, a zero byte.
pub(super) const ZERO: u8 = 0x80;

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(in crate::simd) fn row(&mut self, vector: Reg, row: usize) -> Reg {
        if row == 0 {
            vector.viewed(View::Xmm)
        } else {
            self.op_with(View::Xmm, forms::EXTRACT_ROW, &[vector], row as i32)
        }
    }

    /// Rearranges every row alike.
    pub(in crate::simd) fn permute(&mut self, vector: Reg, pick: impl Fn(usize) -> usize) -> Reg {
        let picks: usize = (0..ROW_LANES).map(|lane| (pick(lane) % ROW_LANES) << (2 * lane)).sum();
        self.op_with(L::VECTOR, forms::VPERMILPS_IMMEDIATE, &[vector], picks as i32)
    }

    pub(super) fn permute_row_bytes(&mut self, vector: Reg, pick: impl Fn(u8) -> u8) -> Reg {
        let first = |lane| (4 * (lane % ROW_LANES)) as u8;
        let picks = self.asm.vector(|lane| u32::from_le_bytes([0, 1, 2, 3].map(|byte| pick(first(lane) + byte))));
        self.op(L::VECTOR, forms::VPSHUFB, &[vector, picks])
    }

    /// Packs the low `bytes` of each lane at the start of its row.
    pub(in crate::simd) fn narrow(&mut self, vector: Reg, bytes: u8) -> Reg {
        self.permute_row_bytes(vector, |at| if at < 4 * bytes { at / bytes * 4 + at % bytes } else { ZERO })
    }

    fn widen(&mut self, vector: Reg, bytes: u8) -> Reg {
        self.permute_row_bytes(vector, |at| if at % 4 < bytes { at / 4 * bytes + at % 4 } else { ZERO })
    }

    /// The even lanes of `a` and then of `b`, and likewise the odd lanes.
    pub(super) fn unzip(&mut self, a: Reg, b: Reg) -> [Reg; 2] {
        [0b10_00_10_00, 0b11_01_11_01].map(|picks| self.op_with(L::VECTOR, forms::VSHUFPS, &[a, b], picks))
    }

    /// The reverse of [`Self::unzip`].
    pub(super) fn zip(&mut self, a: Reg, b: Reg) -> [Reg; 2] {
        [forms::VUNPCKLPS, forms::VUNPCKHPS].map(|form| self.op(L::VECTOR, form, &[a, b]))
    }

    pub(super) fn transpose(&mut self, [a, b, c, d]: [Reg; 4]) -> [Reg; 4] {
        let (first, second) = (self.zip(a, b), self.zip(c, d));
        std::array::from_fn(|index| {
            let form = [forms::VUNPCKLPD, forms::VUNPCKHPD][index % 2];
            self.op(L::VECTOR, form, &[first[index / 2], second[index / 2]])
        })
    }

    /// Each lane of a row comes from the part that `pick` gives for it.
    pub(super) fn mix(&mut self, parts: &[Reg], pick: impl Fn(usize) -> usize) -> Reg {
        (1..parts.len()).fold(parts[0], |mixed, part| {
            let lanes = (0..ROW_LANES).filter(|&lane| pick(lane) == part).map(|lane| FIRST_LANES << lane).sum();
            L::blend(&mut self.asm, lanes, parts[part], mixed)
        })
    }

    /// Each row is filled with copies of the `bytes` at its address, after `skip` bytes.
    pub(super) fn fill_rows(&mut self, rows: &[Address], skip: usize, bytes: usize) -> Reg {
        let form = match bytes {
            1 => forms::VPBROADCASTB,
            2 => forms::VPBROADCASTW,
            4 => forms::VPBROADCASTD,
            8 => forms::VPBROADCASTQ,
            _ => forms::LOAD_ROW,
        };
        let read = |form, sources: &[Reg], row: usize| Inst::new(form, sources).memory(rows[row].plus(skip as i32));
        let first = self.asm.define(if bytes == ROW_BYTES { View::Xmm } else { L::VECTOR }, read(form, &[], 0));
        (1..rows.len()).fold(first.viewed(L::VECTOR), |filled, row| {
            if bytes == ROW_BYTES {
                return self.asm.define(L::VECTOR, read(forms::INSERT_ROW, &[filled], row).immediate(row as i32));
            }
            L::merge_row(&mut self.asm, filled, row, form, rows[row].plus(skip as i32))
        })
    }

    /// Stores the `bytes` that start `at` bytes into a row. `at` is a multiple of `bytes`, and of four.
    pub(super) fn store_part(&mut self, to: Address, row: Reg, at: usize, bytes: usize) {
        if bytes < 4 {
            let word = self.extract(row, at / 4);
            return self.store_scalar(to, word, bytes);
        }
        let (form, index) = match (bytes, at) {
            (4, 0) => (forms::VMOVD_OUT, None),
            (4, _) => (forms::VPEXTRD, Some(at / 4)),
            (8, 0) => (forms::VMOVQ_OUT, None),
            (8, _) => (forms::VMOVHPS_OUT, None),
            _ => (forms::STORE_ROW, None),
        };
        let inst = Inst::new(form, &[row]).memory(to);
        self.asm.effect(index.map_or(inst, |index| inst.immediate(index as i32)));
    }

    /// Stores the first `bytes` of a row.
    pub(super) fn store_row(&mut self, to: Address, vector: Reg, row: usize, bytes: usize) {
        if bytes == ROW_BYTES && row > 0 {
            return self.asm.effect(Inst::new(forms::EXTRACT_ROW, &[vector]).memory(to).immediate(row as i32));
        }
        let row = self.row(vector, row);
        if bytes == 12 {
            self.store_part(to, row, 0, 8);
            self.store_part(to.plus(8), row, 8, 4);
        } else {
            self.store_part(to, row, 0, bytes);
        }
    }

    /// From a base and each row's offset.
    fn row_addresses(&mut self, access: Access, address: &[Value]) -> Addresses {
        address[1..].iter().map(|&offset| self.address(access, address[0], offset)).collect()
    }

    /// The rows' addresses, if the lanes' memory is consecutive and all of it may be touched.
    pub(super) fn as_rows(at: Scatter, shape: Shape, mask: Option<Reg>) -> Option<Addresses> {
        (at.stride == shape.size() as i32 && at.offsets.is_none() && mask.is_none())
            .then(|| (0..L::LANES).step_by(ROW_LANES).map(|first| at.start.plus(at.stride * first as i32)).collect())
    }

    pub(in crate::simd) fn translate_load_rows(&mut self, access: Access, inst: &InstData) {
        let rows = self.row_addresses(access, &inst.args);
        let regs = self.read_rows(Shape::of(access), &rows);
        self.define_loaded(inst.results(), &regs);
    }

    pub(in crate::simd) fn translate_store_rows(&mut self, access: Access, inst: &InstData) {
        let (address, values) = inst.args.split_at(inst.args.len() - usize::from(access.count));
        let (rows, regs) = (self.row_addresses(access, address), self.stored(values));
        self.write_rows(Shape::of(access), &rows, &regs);
    }

    /// Whether the rows are one whole vector in memory.
    fn are_adjacent(shape: Shape, rows: &[Address]) -> bool {
        shape == Shape::WORD && rows.windows(2).all(|pair| pair[0].plus(ROW_BYTES as i32) == pair[1])
    }

    pub(super) fn read_rows(&mut self, shape: Shape, rows: &[Address]) -> Regs {
        if Self::are_adjacent(shape, rows) {
            return smallvec![self.load_vector(rows[0])];
        }
        if shape == Shape::DOUBLE {
            let words = self.read_rows(Shape::TWO_WORDS, rows);
            return self.interleave(&words);
        }
        if shape.bytes < 4 {
            let packed = self.fill_rows(rows, 0, ROW_LANES * shape.bytes);
            return smallvec![self.widen(packed, shape.bytes as u8)];
        }
        let chunks: Regs = (0..shape.count).map(|chunk| self.fill_rows(rows, chunk * ROW_BYTES, ROW_BYTES)).collect();
        match chunks[..] {
            [a, b] => self.unzip(a, b).into_iter().collect(),
            [a, b, c, d] => self.transpose([a, b, c, d]).into(),
            // The four copies of each word lie in different lanes of the three chunks.
            [_, _, _] => (0..3)
                .map(|word| {
                    let mixed =
                        self.mix(&chunks, |lane| (0..3).position(|chunk| (4 * chunk + lane) % 3 == word).unwrap_or(0));
                    self.permute(mixed, |lane| 3 * lane + word)
                })
                .collect(),
            _ => chunks,
        }
    }

    pub(super) fn write_rows(&mut self, shape: Shape, rows: &[Address], regs: &[Reg]) {
        if Self::are_adjacent(shape, rows) {
            return self.store_vectors(rows[0], regs);
        }
        let words = self.words_of(shape, regs);
        let chunks: Regs = match *words {
            [word] if shape.bytes < 4 => smallvec![self.narrow(word, shape.bytes as u8)],
            [a, b] => self.zip(a, b).into_iter().collect(),
            [a, b, c, d] => self.transpose([a, b, c, d]).into(),
            // Lane `l` of word `w` goes to lane `3l + w`, and 3 is its own inverse modulo 4.
            [_, _, _] => {
                let placed = [0, 1, 2].map(|word| self.permute(words[word], |lane| 3 * (lane + 4 - word)));
                (0..3).map(|chunk| self.mix(&placed, |lane| (4 * chunk + lane) % 3)).collect()
            }
            _ => words,
        };
        let bytes = ROW_LANES * shape.bytes.min(4);
        for (row, address) in rows.iter().enumerate() {
            for (index, &chunk) in chunks.iter().enumerate() {
                self.store_row(address.plus((index * ROW_BYTES) as i32), chunk, row, bytes);
            }
        }
    }
}
