//! Loads from uniform buffers, each an array of `uvec4`, and from the push constants.

use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use tepui_ir::{Access, Alu, Function, InstData, Type, Value};

use super::lower::DRIVER_BUFFER;
use super::shader::{Item, ShaderTranslator};
use super::{DriverWords, MAX_UNIFORM_BUFFER_SIZE};

/// Of the sum that an offset is taken apart into.
const MAX_DEPTH: usize = 6;

/// An offset modulo 16, if that is always the same.
fn remainder(function: &Function, offset: Value, depth: usize) -> Option<u32> {
    if let Some(constant) = function.constant_of(offset) {
        return Some(constant as u32 % 16);
    }
    let (inst, depth) = (function.inst_of(offset)?, depth.checked_sub(1)?);
    let part = |index: usize| remainder(function, inst.args[index], depth);
    match inst.op {
        tepui_ir::Op::Alu(Alu::IAdd) => Some((part(0)? + part(1)?) % 16),
        tepui_ir::Op::Alu(Alu::IMul) => (part(1) == Some(0) || part(0) == Some(0)).then_some(0),
        tepui_ir::Op::Alu(Alu::Shl) => (function.constant_of(inst.args[1])? % 32 >= 4).then_some(0),
        _ => None,
    }
}

impl ShaderTranslator<'_> {
    pub fn driver_word(&mut self, offset: usize, ty: Word) -> Word {
        let word = self.core.w.ty(Type::I32);
        let variable = self.once(Item::UniformBuffer(DRIVER_BUFFER), |this| {
            let w = &mut this.core.w;
            let members = (0..size_of::<DriverWords>() as u32).step_by(4).map(|offset| (word, offset));
            let block = w.block_type(&Vec::from_iter(members));
            w.global(StorageClass::PushConstant, block, None)
        });
        let w = &mut self.core.w;
        let member = w.uint(offset as u32 / 4);
        let pointer = w.element(StorageClass::PushConstant, word, variable, &[member]);
        let bits = w.op(Op::Load, word, &[pointer]);
        w.cast(bits, word, ty)
    }

    fn uniform_buffer(&mut self, buffer: u32) -> Word {
        self.once(Item::UniformBuffer(buffer), |this| {
            let (w, program) = (&mut this.core.w, this.program);
            let size = match program.indexed_buffers.contains(&buffer) {
                true => MAX_UNIFORM_BUFFER_SIZE,
                false => program.interface.uniform_sizes[buffer as usize],
            };
            let word = w.ty(Type::I32);
            let vector = w.vector(word, 4);
            let array = w.array(vector, size.div_ceil(16));
            w.decorate(array, Decoration::ArrayStride, &[16]);
            let block = w.block_type(&[(array, 0)]);
            w.descriptor(StorageClass::Uniform, block, buffer.min(1), buffer)
        })
    }

    pub fn load_uniforms(&mut self, access: Access, inst: &InstData) {
        let (function, offset) = (self.core.function, inst.args[1]);
        let buffer = function.constant_of(inst.args[0]).expect("the bounds pass leaves constant buffers") as u32;
        let (constant, first) = (function.constant_of(offset).map(|offset| offset as u32), access.displacement as u32);
        if let (DRIVER_BUFFER, Some(offset)) = (buffer, constant) {
            let ty = self.core.type_of(inst.result());
            let value = self.driver_word((offset + first) as usize, ty);
            return self.core.define(inst.result(), value);
        }
        // An offset that the bounds pass has to change may read any word.
        let unclamped = function.operands_of(offset, Alu::UMin).map_or(offset, |operands| operands[0]);
        let remainder = remainder(function, unclamped, MAX_DEPTH);
        let (variable, word) = (self.uniform_buffer(buffer), self.core.w.ty(Type::I32));
        let mut row = None;
        for (result, past) in inst.results().zip((first..).step_by(4)) {
            let known = remainder.map(|remainder| (remainder + past) / 4 % 4);
            let index = match row {
                Some(index) if known.is_some_and(|component| component > 0) => index,
                _ => *row.insert(self.address_over(offset, past, 16)),
            };
            let component = match known {
                Some(component) => self.core.w.uint(component),
                None => {
                    let args = [self.address_over(offset, past, 4), self.core.w.uint(3)];
                    self.core.w.op(Op::BitwiseAnd, word, &args)
                }
            };
            let (ty, w) = (self.core.type_of(result), &mut self.core.w);
            let path = [w.uint(0), index, component];
            let pointer = w.element(StorageClass::Uniform, word, variable, &path);
            let bits = w.op(Op::Load, word, &[pointer]);
            let value = w.cast(bits, word, ty);
            self.core.define(result, value);
        }
    }

    /// `(offset + past) / size`, for a power of two.
    fn address_over(&mut self, offset: Value, past: u32, size: u32) -> Word {
        if let Some(offset) = self.core.function.constant_of(offset) {
            return self.core.w.uint((offset as u32 + past) / size);
        }
        let (offset, w) = (self.core.id(offset), &mut self.core.w);
        let (past, shift) = (w.uint(past), w.uint(size.ilog2()));
        let address = w.scalar(Op::IAdd, Type::I32, &[offset, past]);
        w.scalar(Op::ShiftRightLogical, Type::I32, &[address, shift])
    }
}
