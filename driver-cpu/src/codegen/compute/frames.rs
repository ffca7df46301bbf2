//! Where a group's work-items keep values and arrays while they wait at a barrier.

use std::cell::Cell;
use std::mem::offset_of;

use tepui_ir::{Alu, Type, Val};

use super::memory;
use crate::codegen::record::Record;
use crate::compute::abi::TaskData;

/// Hands out [`TaskData::frames`].
pub struct Frames {
    pub lanes: u32,
    /// In each row of the group.
    pub vectors: u32,
    pub rows: u32,
    pub size: Cell<u64>,
}

/// An array for each work-item, with the lanes of an element side by side; or one value for the group.
#[derive(Clone, Copy)]
pub struct Slot {
    start: u32,
    ty: Type,
    /// Bytes from one lane to the next, from one element, from one x, and from one row.
    strides: [u32; 4],
    /// Only the first lane is kept, and the others follow from it by this step.
    step: i32,
}

/// A `bool` is kept as an `i32`.
fn stored(ty: Type) -> Type {
    if ty == Type::Bool { Type::I32 } else { ty }
}

impl Frames {
    /// Offsets may wrap, since no dispatch is given that much.
    fn take(&self, ty: Type, strides: [u32; 4], bytes: u64) -> Slot {
        let start = self.size.replace(self.size.get() + bytes.next_multiple_of(64));
        Slot { start: start as u32, ty, strides, step: 0 }
    }

    pub fn for_group(&self, ty: Type) -> Slot {
        self.take(ty, [0; 4], 8)
    }

    /// For a value that is to stay uniform or affine.
    pub fn for_each_vector(&self, ty: Type, step: i32) -> Slot {
        let width = self.vectors * self.lanes;
        Slot { step, ..self.take(ty, [0, 0, 1, width], u64::from(width * self.rows)) }
    }

    pub fn for_each_item(&self, ty: Type, len: u32) -> Slot {
        let (value, width) = (stored(ty).bytes(), self.vectors * self.lanes);
        let strides = [value, value * self.lanes, value * len, (value * len).wrapping_mul(width)];
        self.take(ty, strides, u64::from(value * len) * u64::from(width * self.rows))
    }
}

/// The parameters of a region that say where its work-items' slots are.
#[derive(Clone, Copy)]
pub struct Place<'b> {
    pub task: Val<'b>,
    /// The lane's index, the first lane's x, and the row.
    pub position: [Val<'b>; 3],
}

impl<'b> Place<'b> {
    fn locate(self, slot: Slot, index: Val<'b>) -> (Val<'b>, Val<'b>) {
        let [lane, x, row] = self.position;
        let parts = [lane, index, x, row].into_iter().zip(slot.strides).filter(|&(_, stride)| stride != 0);
        let offset = parts.rev().fold(index.like(0), |offset, (part, stride)| offset + part * stride);
        (Record::new(self.task).address(offset_of!(TaskData, frames)), offset + slot.start)
    }

    pub fn load(self, slot: Slot, index: Val<'b>) -> Val<'b> {
        let (base, offset) = self.locate(slot, index);
        let value = memory::read(base, offset, &[stored(slot.ty)], false)[0];
        match slot.ty {
            Type::Bool => value.apply(Alu::INe, 0),
            _ if slot.step != 0 => value + self.position[0] * slot.step,
            _ => value,
        }
    }

    pub fn store(self, slot: Slot, index: Val<'b>, value: Val<'b>) {
        let (base, offset) = self.locate(slot, index);
        let value = if slot.step == 0 { value } else { value - self.position[0] * slot.step };
        memory::write(base, offset, &[if slot.ty == Type::Bool { value.select(index.like(1), 0) } else { value }]);
    }
}
