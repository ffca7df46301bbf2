//! The interpreter's results for a function over words that reads uniforms.

use tepui_ir::{Access, Alu, Builder, Module, Op, Space, Type, Val};

use crate::machine::{Machine, lane_index};

const LANES: usize = 8;

fn flushed(float: Val<'_>) -> Val<'_> {
    float.abs().lt(f32::MIN_POSITIVE).select((float.bits() & i32::MIN).float_from_bits(), float)
}

/// The results for each list of arguments. As on the card, denormal results are flushed and `mad` rounds twice.
pub fn run(module: &Module, calls: &[Vec<u32>], uniforms: &[u32]) -> Vec<Vec<u32>> {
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
        Op::Alu(Alu::Mad) => Some([flushed(flushed(args[0] * args[1]) + args[2])][..].into()),
        Op::Alu(Alu::FAdd | Alu::FSub | Alu::FMul | Alu::Fma) => Some([flushed(b.inst(op, args, types)[0])][..].into()),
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
