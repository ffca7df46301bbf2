//! Lanes that take turns, with their offsets and operands in the arena.

use tepui_ir::ROW_LANES;
use tepui_x86::{Address, Condition, Inst, Reg, View, forms};

use super::{OFFSETS_AT, OPERANDS_AT, Scatter};
use crate::simd::SimdTranslator;
use crate::simd::leaf::{Leaf, Mask};
use crate::simd::vector::Regs;

#[derive(Clone, Copy)]
pub(super) enum Lane {
    Fixed(usize),
    /// Its number is in a general register.
    Counted(Reg),
}

impl Lane {
    /// Its part of a run of vectors in the arena.
    pub fn slot(self, start: i32, bytes: usize) -> Address {
        let start = Address::at(Reg::ARENA).plus(start);
        match self {
            Self::Fixed(lane) => start.plus((lane * bytes) as i32),
            Self::Counted(lane) => start.indexed(lane).scaled(bytes),
        }
    }
}

impl<L: Leaf> SimdTranslator<'_, L> {
    /// The same places, with no stride and with room in the address for an offset.
    pub(super) fn by_offsets(&mut self, at: Scatter) -> (Address, Reg) {
        let offsets = match at.offsets {
            Some(offsets) => self.plus_lanes(offsets, at.stride),
            None => self.asm.vector(|lane| (at.stride * lane as i32) as u32),
        };
        if at.start.index.is_none() {
            return (at.start, offsets);
        }
        (Address::at(self.asm.define(View::R64, Inst::new(forms::LEA, &[]).memory(at.start))), offsets)
    }

    /// Readies the places for [`Self::lane_address`], for lanes that are `counted` or fixed.
    pub(super) fn take_apart(&mut self, mut at: Scatter, counted: bool) -> Scatter {
        if counted && at.stride != 0 {
            let (start, offsets) = self.by_offsets(at);
            at = Scatter { start, stride: 0, offsets: Some(offsets) };
        }
        if let Some(offsets) = at.offsets.filter(|&offsets| self.stored_offsets != Some(offsets)) {
            self.stored_offsets = Some(offsets);
            self.store_vectors(Address::at(Reg::ARENA).plus(OFFSETS_AT), &[offsets]);
        }
        at
    }

    pub(super) fn lane_address(&mut self, at: Scatter, lane: Lane) -> Address {
        let address = if let Lane::Fixed(lane) = lane { at.start.plus(at.stride * lane as i32) } else { at.start };
        if at.offsets.is_none() {
            return address;
        }
        address.indexed(self.asm.define(View::R64, Inst::new(forms::MOVSXD, &[]).memory(lane.slot(OFFSETS_AT, 4))))
    }

    pub(super) fn store_operands(&mut self, vectors: &[Reg]) {
        self.store_vectors(Address::at(Reg::ARENA).plus(OPERANDS_AT), vectors);
    }

    /// Copies one lane's value from the operands that start `vectors` in.
    pub(super) fn copy_operand(&mut self, to: Address, lane: Lane, vectors: usize, bytes: usize) {
        let size = bytes.max(4);
        let value = self.load_scalar(lane.slot(OPERANDS_AT + (vectors * L::ISA.vector_bytes()) as i32, size), size);
        self.store_scalar(to, value, bytes);
    }

    pub(super) fn store_last_lane(&mut self, to: Address, bytes: usize, regs: &[Reg]) {
        let last = self.flow.active.map_or(Lane::Fixed(L::LANES - 1), |active| {
            let bits = self.bits(active.into());
            Lane::Counted(self.op(View::R32, forms::BSR, &[bits]))
        });
        self.store_operands(regs);
        self.copy_operand(to, last, 0, bytes);
    }

    /// Straight code for every lane, lowest first. Between updates of memory, offsets come quicker from
    /// registers, two at a time, than from the arena.
    pub(super) fn for_all_lanes(&mut self, at: Scatter, mut body: impl FnMut(&mut Self, Lane, Address)) {
        let (start, offsets) = self.by_offsets(at);
        for first in (0..L::LANES).step_by(ROW_LANES) {
            let row = self.row(offsets, first / ROW_LANES);
            let pairs =
                [self.op(View::R64, forms::VMOVQ_GENERAL, &[row]), self.op_with(View::R64, forms::VPEXTRQ, &[row], 1)];
            for lane in 0..ROW_LANES {
                let offset = match lane % 2 {
                    0 => self.op(View::R64, forms::MOVSXD, &[pairs[lane / 2].viewed(View::R32)]),
                    _ => self.op_with(View::R64, forms::SAR, &[pairs[lane / 2]], 32),
                };
                body(self, Lane::Fixed(first + lane), start.indexed(offset));
            }
        }
    }

    /// A loop over the lanes of a mask that is not empty, lowest first.
    pub(super) fn for_each_lane(
        &mut self,
        at: Scatter,
        mask: Option<Reg>,
        mut body: impl FnMut(&mut Self, Lane, Address),
    ) {
        let at = self.take_apart(at, true);
        let bits = match mask {
            Some(mask) => self.bits(mask.into()),
            None => self.asm.constant(View::R32, (1 << L::LANES) - 1),
        };
        let left = self.copy_of(bits);
        let top = self.asm.begin_loop();
        let lane = Lane::Counted(self.op(View::R32, forms::TZCNT, &[left]));
        let address = self.lane_address(at, lane);
        body(self, lane, address);
        let rest = self.op(View::R32, forms::BLSR, &[left]);
        self.asm.copy(left, rest);
        self.asm.effect(Inst::new(forms::TEST, &[left, left]));
        self.asm.branch(Condition::NotEqual, top);
    }

    /// Builds two ways to the same results. `way` gets no mask where all lanes turn out to be in it.
    pub(super) fn by_fullness(&mut self, mask: Reg, way: impl Fn(&mut Self, Option<Reg>) -> Regs) -> Regs {
        let (full, end, stored) = (self.asm.label(), self.asm.label(), self.stored_offsets);
        let any_missing = L::test_any(&mut self.asm, !Mask::from(mask));
        // The likely way comes last, so that the allocator suits the join to it.
        self.asm.branch(!any_missing, full);
        let results: Regs = way(self, Some(mask)).into_iter().map(|reg| self.copy_of(reg)).collect();
        self.asm.jump(end);
        self.asm.bind(full);
        self.stored_offsets = stored;
        way(self, None).into_iter().zip(&results).for_each(|(reg, &result)| self.asm.copy(result, reg));
        self.asm.bind(end);
        self.stored_offsets = None;
        results
    }
}
