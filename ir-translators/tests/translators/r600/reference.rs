//! The interpreter's results for a function over words that reads uniforms.

use tepui_ir::{Alu, Module, Op, Val};

use crate::functions::interpret;

fn flushed(float: Val<'_>) -> Val<'_> {
    float.abs().lt(f32::MIN_POSITIVE).select((float.bits() & i32::MIN).float_from_bits(), float)
}

/// The results for each list of arguments. As on the card, denormal results are flushed and `mad` rounds twice.
pub fn run(module: &Module, calls: &[Vec<u32>], uniforms: &[u32]) -> Vec<Vec<u32>> {
    let mut module = module.clone();
    tepui_opt::rewrite(&mut module, |b, op, args, types| match op {
        Op::Alu(Alu::Mad) => Some([flushed(flushed(args[0] * args[1]) + args[2])][..].into()),
        Op::Alu(Alu::FAdd | Alu::FSub | Alu::FMul | Alu::Fma) => Some([flushed(b.inst(op, args, types)[0])][..].into()),
        _ => None,
    });
    interpret(&module, calls, uniforms)
}
