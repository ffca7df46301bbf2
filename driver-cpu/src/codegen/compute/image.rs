//! Where a kernel finds its images.

use std::mem::offset_of;

use tepui_ir::{ImageOp, Module, Op, Type, Val, Vals};
use tepui_pipe::codegen::image::{self, Storage};

use super::{Key, memory};
use crate::codegen::record::Record;
use crate::compute::abi::ImageData;

pub struct Images<'a, 'b> {
    key: &'a Key,
    table: Record<'b>,
    /// The indices that the kernel writes to, with `None` for one that it computes.
    written: Vec<Option<u64>>,
}

impl<'a, 'b> Images<'a, 'b> {
    pub fn new(body: &Module, key: &'a Key, table: Record<'b>) -> Self {
        let (function, mut written) = (body.main(), Vec::new());
        function.body.for_each_inst(|inst| {
            let inst = &function.insts[inst];
            if inst.op == Op::Image(ImageOp::Write) {
                written.push(function.constant_of(inst.args[0]));
            }
        });
        Self { key, table, written }
    }

    pub fn lower(&self, op: ImageOp, args: &[Val<'b>], types: &[Type]) -> Vals<'b> {
        image::lower(op, args, types, &self.key.images, |index| Image {
            data: self.table.part(index * size_of::<ImageData>()),
            is_fixed: self.written.iter().all(|written| written.is_some_and(|written| written != index as u64)),
        })
    }
}

struct Image<'b> {
    data: Record<'b>,
    /// The kernel does not write it.
    is_fixed: bool,
}

impl<'b> Storage<'b> for Image<'b> {
    fn word(&self, index: usize) -> Val<'b> {
        self.data.i32(offset_of!(ImageData, words) + 4 * index)
    }

    fn read(&self, offset: Val<'b>, types: &[Type]) -> Vals<'b> {
        memory::read(self.data.address(offset_of!(ImageData, base)), offset, types, self.is_fixed)
    }

    fn write(&self, offset: Val<'b>, values: &[Val<'b>]) {
        memory::write(self.data.address(offset_of!(ImageData, base)), offset, values);
    }
}
