//! Bytes and shorts that are a few bytes apart, as one channel of an image is. AVX-512 moves each row of
//! lanes with a mask that leaves out the gaps.

use tepui_ir::ROW_LANES;
use tepui_x86::{Address, Inst, Reg, View, forms};

use super::rows::ZERO;
use super::{Scatter, Shape};
use crate::simd::SimdTranslator;
use crate::simd::leaf::Leaf;

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn is_spaced(at: Scatter, shape: Shape, mask: Option<Reg>) -> bool {
        L::PREDICATED && mask.is_none() && at.offsets.is_none() && (shape.size() as i32 + 1..=4).contains(&at.stride)
    }

    /// A row's address, and the mask of its bytes.
    fn spaced_row(&mut self, at: Scatter, shape: Shape, row: usize) -> (Address, Reg) {
        let stride = at.stride as usize;
        let used = (0..ROW_LANES * stride).filter(|byte| byte % stride < shape.bytes).map(|byte| 1 << byte).sum();
        (at.start.plus((row * ROW_LANES * stride) as i32), L::constant_mask(&mut self.asm, used))
    }

    pub(super) fn read_spaced(&mut self, at: Scatter, shape: Shape) -> Reg {
        let read = |this: &mut Self, row| {
            let (from, mask) = this.spaced_row(at, shape, row);
            this.asm.define(View::Xmm, Inst::new(forms::LOAD_ROW_BYTES, &[]).memory(from).zero_masked(mask))
        };
        let first = read(self, 0).viewed(L::VECTOR);
        let rows = (1..L::LANES / ROW_LANES).fold(first, |rows, row| {
            let next = read(self, row);
            self.op_with(L::VECTOR, forms::INSERT_ROW, &[rows, next], row as i32)
        });
        let (stride, bytes) = (at.stride as u8, shape.bytes as u8);
        self.permute_row_bytes(rows, |byte| if byte % 4 < bytes { byte / 4 * stride + byte % 4 } else { ZERO })
    }

    pub(super) fn write_spaced(&mut self, at: Scatter, shape: Shape, words: Reg) {
        let stride = at.stride as u8;
        let rows = self.permute_row_bytes(words, |byte| byte / stride * 4 + byte % stride);
        for index in 0..L::LANES / ROW_LANES {
            let (row, (to, mask)) = (self.row(rows, index), self.spaced_row(at, shape, index));
            self.asm.effect(Inst::new(forms::STORE_ROW_BYTES, &[row]).memory(to).masked(mask));
        }
    }
}
