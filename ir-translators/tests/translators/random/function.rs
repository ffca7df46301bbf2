//! A random program as a function over words, for a GPU.

use fastrand::Rng;
use tepui_ir::Type::{F32, I32, I64};
use tepui_ir::{Access, Alu, Builder, Lanes, Module, Op, Type, Val, Vals};

use super::generator::{Coupling, generate, word};

const LANES: usize = 8;
const UNIFORM_WORDS: usize = 68;

/// Floats are modest, because a GPU may flush denormal operands.
fn from_word(word: Val<'_>, ty: Type) -> Val<'_> {
    match ty {
        F32 => word.apply(Alu::SShr, 20).to_f32() * 0.0625,
        I64 => word.convert(Alu::SResize, ty) * 0x1234_5677,
        _ => word.convert(Alu::UResize, ty),
    }
}

/// Loads read uniforms, and whatever would be stored is stirred into the first result.
fn as_function(mut kernel: Module) -> Module {
    tepui_opt::inline(&mut kernel).unwrap();
    let b = &Builder::new();
    let ([lane, narrow, wide], hash) = ([(); 3].map(|()| b.param(I32)), b.variable(I32, 1));
    let stir = |values: &[Val<'_>]| {
        for value in values {
            let bits = value.bitcast(Type::int(value.ty().bytes())).convert(Alu::UResize, I32);
            b.set(hash, b.i32(0), b.get(hash, b.i32(0)).apply(Alu::RotateLeft, 5) + bits);
        }
    };
    let nowhere = b.constant(I64, 0);
    let result = b.splice(&kernel, &[nowhere, nowhere, narrow, from_word(wide, I64)], |op, args, types| {
        let one = |val| Some(Vals::from_elem(val, 1));
        match op {
            Op::Lanes(Lanes::Index) => one(lane),
            Op::Lanes(_) => one(((args[0] >> lane) & 1).differs(0)),
            Op::Load(access) | Op::LoadRows(access) => {
                let words = b.load(Access::uniform(access.count), I32, b.i32(0), (args[1] << 2) & 0xfc);
                Some(words.iter().map(|&word| from_word(word, types[0])).collect())
            }
            Op::Store(_) | Op::Atomic { .. } | Op::Fence => {
                stir(args.get(2..).unwrap_or_default());
                Some(types.iter().map(|_| args[2] + 1).collect())
            }
            Op::Alu(Alu::Bitcast) if types == [F32] && args[0].ty() == I32 => one(from_word(args[0], F32)),
            // Which zero these give is open.
            Op::Alu(Alu::FMin | Alu::FMax | Alu::Saturate) => one(b.inst(op, args, types)[0] + 0.0),
            // The optimiser folds it fused.
            Op::Alu(Alu::Mad) => one(args[0] * args[1] + args[2]),
            _ => None,
        }
    });
    b.finish(&[b.get(hash, b.i32(0)), result[0]])
}

pub struct Sample {
    pub module: Module,
    pub calls: Vec<Vec<u32>>,
    pub uniforms: Vec<u32>,
}

impl Sample {
    pub fn new(rng: &mut Rng) -> Self {
        let module = as_function(generate(rng, LANES, Coupling::Shader));
        let uniforms = (0..UNIFORM_WORDS).map(|_| word(rng)).collect();
        Self { module, uniforms, calls: (0..LANES as u32).map(|lane| vec![lane, word(rng), word(rng)]).collect() }
    }
}
