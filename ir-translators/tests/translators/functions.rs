//! Functions over words, which any target can run: a call is a list of arguments, and gives a list of results.

use fastrand::Rng;
use tepui_ir::Type::{Bool, I32, I64};
use tepui_ir::{Access, Alu, Builder, Module, Op, Space, Type, Val};

use crate::arithmetic::{awkward, random};
use crate::machine::{Machine, lane_index};

const LANES: usize = 8;

/// Each operand and the result are two words.
pub fn operation(op: Alu, types: &[Type], result: Type) -> Module {
    let b = Builder::new();
    let operand = |&ty: &Type| {
        let [low, high] = [(); 2].map(|()| b.param(I32).convert(Alu::UResize, I64));
        if ty == Bool {
            low.differs(0)
        } else {
            (low | (high << 32)).convert(Alu::UResize, Type::int(ty.bytes())).bitcast(ty)
        }
    };
    let value = b.typed_alu(op, result, &types.iter().map(operand).collect::<Vec<Val<'_>>>());
    let bits = if result == Bool { value.select(b.i32(1), 0) } else { value.bitcast(Type::int(result.bytes())) };
    let wide = bits.convert(Alu::UResize, I64);
    b.finish(&[wide, wide >> 32].map(|word| word.convert(Alu::UResize, I32)))
}

/// What `run` makes of an [`operation`] for each case.
pub fn evaluate(module: &Module, cases: &[[u64; 3]], run: impl Fn(&Module, &[Vec<u32>]) -> Vec<Vec<u32>>) -> Vec<u64> {
    let words = |case: &[u64; 3]| bytemuck::cast_slice(case)[..module.main().params.len()].into();
    let results = run(module, &cases.iter().map(words).collect::<Vec<_>>());
    results.iter().map(|words| u64::from(words[0]) | u64::from(words[1]) << 32).collect()
}

/// Awkward operands and random ones.
pub fn cases(types: &[Type], rng: &mut Rng) -> Vec<[u64; 3]> {
    let awkward: Vec<_> = types.iter().map(|&ty| awkward(ty)).collect();
    let mut operand = |index: usize| match types.get(index) {
        Some(_) if rng.bool() => awkward[index][rng.usize(..awkward[index].len())],
        Some(&ty) => random(rng, ty),
        None => 0,
    };
    (0..128 << types.len()).map(|_| [0, 1, 2].map(&mut operand)).collect()
}

pub fn interpret(module: &Module, calls: &[Vec<u32>], uniforms: &[u32]) -> Vec<Vec<u32>> {
    let (b, function) = (Builder::new(), module.main());
    let ([input, output], lane) = ([(); 2].map(|()| b.param(Type::I64)), lane_index(&b));
    let (params, results) = (function.params.len(), function.result_types.len());
    let argument = |(index, &param)| {
        let word =
            b.load(Access::host(4, 1).at(4 * (uniforms.len() + index)), Type::I32, input, lane * (4 * params as i32))
                [0];
        if function.ty(param) == Type::Bool { word.differs(0) } else { word.bitcast(function.ty(param)) }
    };
    let args: Vec<_> = function.params.iter().enumerate().map(argument).collect();
    let returned = b.splice(module, &args, |op, args, types| match op {
        Op::Load(access) => Some(b.load(Access { space: Space::Host, ..access }, types[0], input, args[1])),
        _ => None,
    });
    for (index, &result) in returned.iter().enumerate() {
        let result = if result.ty() == Type::Bool { result.select(b.i32(1), 0) } else { result };
        b.store(Access::host(4, 1).at(4 * index), output, lane * (4 * results as i32), &[result]);
    }
    let mut machine = Machine::interpreter(&b.finish(&[]), LANES);
    let vector = |calls: &[Vec<u32>]| {
        let input: Vec<u32> = uniforms.iter().chain(calls.iter().cycle().take(LANES).flatten()).copied().collect();
        let mut output = vec![0; LANES * results];
        machine.run(&input, &mut output, [0; 2]);
        output.chunks(results).take(calls.len()).map(Vec::from).collect::<Vec<_>>()
    };
    calls.chunks(LANES).flat_map(vector).collect()
}
