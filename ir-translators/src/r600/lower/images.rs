//! Settles what an image's instructions must know as they are compiled.
//!
//! Afterwards a read has float coordinates, and in place of the sampler's bits the number of a hardware sampler
//! with two flags.

use tepui_ir::{Alu, ImageOp, Op, Type, Val, Vals, sampler};

use super::driver_word;
use crate::r600::kernel::ARGUMENT_BUFFER;
use crate::r600::{Bindings, DriverWord, SamplerSource, intern};

pub(in crate::r600) const NORMALIZED_READ: u32 = 1 << 8;
pub(in crate::r600) const ARRAY_READ: u32 = 1 << 9;

/// `None` unless the image and the sampler are known.
pub(super) fn lower<'b>(
    op: ImageOp,
    args: &[Val<'b>],
    types: &[Type],
    bindings: &mut Bindings,
    samplers: &mut Vec<SamplerSource>,
) -> Option<Vals<'b>> {
    let (b, image) = (args[0].builder(), args[0].constant()? as u32);
    let mut word = |word| driver_word(b, bindings, word);
    let mut query = |answer| word(DriverWord::ImageQuery { image, answer });
    match op {
        ImageOp::Query => Some((0..5).map(query).collect()),
        ImageOp::Write => {
            let is_inside = |axis: u8| args[1 + usize::from(axis)].apply(Alu::ULt, query(axis));
            Some(b.if_then((0..3).map(is_inside).reduce(|all, one| all & one)?, || b.inst(Op::Image(op), args, types)))
        }
        ImageOp::Read => {
            let number = intern(samplers, source_of(args[1])?) as u32;
            let is_flat = args[4].constant() == Some(0);
            let is_array = if is_flat { b.bool(false) } else { word(DriverWord::ImageIsArray(image)).differs(0) };
            let [x, y, z] =
                [2, 3, 4].map(|at| if args[at].ty() == Type::F32 { args[at] } else { args[at].to_f32() + 0.5 });
            let layer = if args[4].ty() == Type::F32 { z.round_even() } else { args[4].to_f32() };
            let read =
                |flags: u32, z| b.inst(Op::Image(op), &[args[0], b.i32((number | flags) as i32), x, y, z], types);
            let either = |flags| b.if_else(is_array, || read(flags | ARRAY_READ, layer), || read(flags, z));
            Some(b.if_else((args[1] & sampler::NORMALIZED).differs(0), || either(NORMALIZED_READ), || either(0)))
        }
    }
}

fn source_of(bits: Val<'_>) -> Option<SamplerSource> {
    let function = &bits.builder().raw().function;
    let mut value = bits.value;
    // Reading an argument leaves steps that change nothing.
    while let Some(inst) = function.inst_of(value) {
        match inst.op {
            Op::Alu(Alu::UResize) => value = inst.args[0],
            Op::Alu(Alu::UShr) if function.constant_of(inst.args[1]) == Some(0) => value = inst.args[0],
            Op::Load(_) if function.constant_of(inst.args[0]) == Some(ARGUMENT_BUFFER.into()) => {
                return Some(SamplerSource::Argument { offset: function.constant_of(inst.args[1])? as u32 });
            }
            _ => return None,
        }
    }
    function.constant_of(value).map(|bits| SamplerSource::Bits(bits as u32))
}
