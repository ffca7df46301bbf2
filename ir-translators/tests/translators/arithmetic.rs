//! Every operation against the table, on awkward operands that are constant, uniform or varying.

use std::collections::HashMap;

use fastrand::Rng;
use tepui_ir::Type::{Bool, F16, F32, F64, I8, I16, I32, I64};
use tepui_ir::{Access, Alu, Builder, Module, Type, Val};

use crate::machine::{LANE_COUNTS, Machine, alike, lane_index};

/// Bytes between operands in the input, and between copies of the result in the output.
const SPACING: usize = 128;

#[rustfmt::skip]
pub fn awkward(ty: Type) -> Vec<u64> {
    match ty {
        Bool => vec![0, 1],
        I8 => vec![0, 1, 3, 7, 8, 0x7f, 0x80, 0x81, 0xa5, 0xff],
        I16 => vec![0, 1, 7, 15, 16, 0xff, 0x801, 0x7fff, 0x8000, 0xbeef, 0xffff],
        F16 => vec![0, 0x8000, 1, 0x3800, 0x3c00, 0x3c01, 0xbe00, 0x4100, 0x5800, 0xd808, 0x7800, 0x7bff, 0x7c00, 0xfc00, 0x7e00],
        F64 => [
            0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 0.1, 5e-324, 1.000_488_281_250_001, 255.5, -32_768.5, 2_147_483_647.5,
            -2_147_483_648.5, 4_294_967_295.5, -1e15 - 0.5, 2f64.powi(63), -(2f64.powi(63)), 1.8e19, 2f64.powi(64),
            f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN,
        ].map(f64::to_bits).into(),
        I32 => [
            0, 1, 2, 3, 7, 31, 32, 33, 0x3ff, 0x7c00, 0x8000, 0xffff, 0x100_0001, 0x80ff_0302, 0x7fff_ffff,
            0x8000_0000, 0x8000_0001, 0xdead_beef, 0xffff_fff9, 0xffff_fffe, 0xffff_ffff,
        ].into(),
        I64 => [
            0, 1, 7, 31, 32, 40, 63, 64, 0x100_0001_0000_0001, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 1 << 32, 0x1234_5678_9abc_def0,
            i64::MAX as u64, 1 << 63, 0xffff_ffff_8000_0000, u64::MAX,
        ].into(),
        F32 => [
            0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, 0.1, 1.000_488_4, -1e-40, 6e-8, f32::MIN_POSITIVE, 65_520.0,
            8_388_609.0, 2_147_483_648.0, -2_147_483_648.0, 4_294_967_296.0, f32::MAX, f32::INFINITY,
            f32::NEG_INFINITY, f32::NAN,
        ].map(|value| value.to_bits().into()).into(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Constant(u64),
    Uniform,
    Varying,
}

struct Case {
    op: Alu,
    types: Vec<Type>,
    result: Type,
    values: Vec<Vec<u64>>,
    /// For each operand, what may first remake it from its low word.
    extensions: [Option<Alu>; 3],
    expected: HashMap<[u64; 3], u64>,
}

/// In memory, where a `bool` is an `i32`.
fn size(ty: Type) -> usize {
    if ty == Bool { 4 } else { ty.bits() as usize / 8 }
}

/// Of every magnitude, often with runs of zeros or ones that put it close to a tie or a carry.
pub fn random(rng: &mut Rng, ty: Type) -> u64 {
    let run = u64::MAX >> rng.u8(..64) << rng.u8(..8);
    let bits = [rng.u64(..), rng.u64(..) & !run, rng.u64(..) | run][rng.usize(..3)];
    match rng.u8(..3) {
        0 => bits & ty.mask(),
        _ if ty.is_float() => ty.round(bits as i64 as f64 / 2f64.powi(rng.i32(-2..80))),
        1 => (bits & ty.mask()) >> rng.u32(..ty.bits()),
        _ => (ty.signed(bits) >> rng.u32(..ty.bits())) as u64 & ty.mask(),
    }
}

impl Case {
    fn all() -> impl Iterator<Item = Self> {
        Alu::ALL.iter().flat_map(|&op| {
            assert!(!typings(op).is_empty(), "{op} goes untested");
            typings(op).into_iter().map(move |(types, result)| {
                let values = types.iter().map(|&ty| awkward(ty)).collect();
                Self { op, types, result, values, extensions: [None; 3], expected: HashMap::new() }
            })
        })
    }

    /// A uniform result is stored twice, from a vector and from a general register.
    fn module(&self, sources: &[Source]) -> Module {
        let b = Builder::new();
        let (input, output, lane) = (b.param(I64), b.param(I64), lane_index(&b));
        let access = |ty: Type, index: usize| Access::host(size(ty) as u8, 1).at(index * SPACING);
        let operand = |(index, (&ty, &source)): (usize, (&Type, &Source))| {
            let offset = match source {
                Source::Constant(bits) => return b.constant(ty, bits),
                Source::Uniform => b.i32(0),
                Source::Varying => lane * size(ty) as i32,
            };
            let word = b.load(access(ty, index), if ty == Bool { I32 } else { ty }, input, offset)[0];
            let word = self.extensions[index].map_or(word, |op| word.convert(Alu::UResize, I32).convert(op, ty));
            if ty == Bool { word.differs(0) } else { word }
        };
        let args: Vec<Val<'_>> = self.types.iter().zip(sources).enumerate().map(operand).collect();
        let result = b.typed_alu(self.op, self.result, &args);
        let word = if self.result == Bool { result.select(b.i32(1), 0) } else { result };
        b.store(access(self.result, 0), output, lane * size(self.result) as i32, &[word]);
        if !sources.contains(&Source::Varying) {
            b.store(access(self.result, 1), output, b.i32(0), &[word]);
        }
        b.finish(&[])
    }

    /// Over all rounds, the first lane sees every pair of values in the last two operands.
    fn operands(&self, sources: &[Source], round: usize, lane: usize) -> [u64; 3] {
        let (mut operands, mut rest, mut earlier) = ([0; 3], round, 0);
        for (index, (values, &source)) in self.values.iter().zip(sources).enumerate().rev() {
            if let Source::Constant(bits) = source {
                operands[index] = bits;
                continue;
            }
            let shift = if source == Source::Varying { lane * (index + 1) } else { 0 };
            let pick = (rest + earlier) % values.len();
            operands[index] = values[(pick + shift) % values.len()];
            (rest, earlier) = (rest / values.len(), earlier + pick);
        }
        operands
    }

    fn check(&mut self, sources: &[Source], lanes: usize) {
        let is_constant = |source: &Source| matches!(source, Source::Constant(_));
        let free = self.values.iter().zip(sources).filter(|(_, source)| !is_constant(source));
        let paired = if sources.iter().any(is_constant) { 1 } else { 2 };
        let rounds = free.rev().take(paired).map(|(values, _)| values.len()).product();
        let mut machines = Machine::all(&self.module(sources), lanes);
        for round in 0..rounds {
            let operands: Vec<[u64; 3]> = (0..lanes).map(|lane| self.operands(sources, round, lane)).collect();
            self.compare(&mut machines, sources, &operands);
        }
    }

    fn check_random(&mut self, module: &Module, sources: &[Source], rng: &mut Rng, rounds: usize) {
        for lanes in LANE_COUNTS {
            let mut machines = Machine::all(module, lanes);
            for _ in 0..rounds {
                let mut operands = vec![[0; 3]; lanes];
                for (index, (&ty, &source)) in self.types.iter().zip(sources).enumerate() {
                    let common = if let Source::Constant(bits) = source { bits } else { random(rng, ty) };
                    for lane in &mut operands {
                        lane[index] = if source == Source::Varying { random(rng, ty) } else { common };
                        if let Some(op) = self.extensions[index] {
                            lane[index] = op.evaluate(I32, ty, [lane[index] & I32.mask(), 0, 0]);
                        }
                    }
                }
                self.compare(&mut machines, sources, &operands);
            }
        }
    }

    fn compare(&mut self, machines: &mut [Machine], sources: &[Source], operands: &[[u64; 3]]) {
        let mut input = [0u32; 3 * SPACING / 4];
        let runs = bytemuck::cast_slice_mut::<u32, u8>(&mut input).chunks_mut(SPACING);
        for (index, (run, &ty)) in runs.zip(&self.types).enumerate() {
            for (bytes, operands) in run.chunks_mut(size(ty)).zip(operands) {
                bytes.copy_from_slice(&operands[index].to_le_bytes()[..size(ty)]);
            }
        }
        let (op, from, to) = (self.op, *self.types.last().unwrap(), self.result);
        let mut expect = |args| *self.expected.entry(args).or_insert_with(|| op.evaluate(from, to, args));
        let expected: Vec<u64> = operands.iter().copied().map(&mut expect).collect();
        for machine in machines {
            let mut output = [0; SPACING / 4 + 2];
            machine.run(&input, &mut output, [0; 2]);
            let bytes: &[u8] = bytemuck::cast_slice(&output);
            let read = |at: usize| bytes[at..][..size(to)].iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
            let vector = (0..operands.len()).map(|lane| (lane, read(lane * size(to))));
            for (lane, got) in vector.chain((!sources.contains(&Source::Varying)).then_some((0, read(SPACING)))) {
                let (target, args, wanted) = (machine.target, operands[lane], expected[lane]);
                assert!(
                    alike(to, got, wanted),
                    "{target:?}: {op} of {from} {args:x?} to {to}, {sources:?}: {got:x} for {wanted:x}"
                );
            }
        }
    }

    fn sources(&self) -> Vec<Vec<Source>> {
        let (count, classes) = (self.types.len(), [Source::Uniform, Source::Varying]);
        let class = |bits: usize, index: usize| classes[bits >> index & 1];
        let mut all: Vec<Vec<Source>> = (0..classes.len().pow(count as u32))
            .map(|bits| (0..count).map(|index| class(bits, index)).collect())
            .collect();
        for (index, values) in self.values.iter().enumerate().filter(|_| count > 1) {
            for (&bits, &class) in values.iter().flat_map(|bits| classes.iter().map(move |class| (bits, class))) {
                all.push((0..count).map(|at| if at == index { Source::Constant(bits) } else { class }).collect());
            }
        }
        all
    }
}

/// Each way to type `op`.
pub fn typings(op: Alu) -> Vec<(Vec<Type>, Type)> {
    let (signature, mut found) = (op.signature(), Vec::new());
    for (&from, &to) in Type::ALL.iter().flat_map(|from| Type::ALL.iter().map(move |to| (from, to))) {
        let args = if op == Alu::Select { vec![Bool, from, from] } else { vec![from; signature.arity()] };
        if signature.allows(&args, to) {
            found.push((args, to));
        }
    }
    found
}

#[test]
fn every_operation_means_what_the_table_says() {
    for mut case in Case::all() {
        for sources in case.sources() {
            LANE_COUNTS.into_iter().for_each(|lanes| case.check(&sources, lanes));
        }
    }
}

#[test]
fn so_it_does_on_random_operands() {
    let (seeds, mut rng) = (crate::random::seeds(), Rng::new());
    rng.seed(seeds.start);
    for mut case in Case::all() {
        for source in [Source::Uniform, Source::Varying] {
            let sources = vec![source; case.types.len()];
            case.check_random(&case.module(&sources), &sources, &mut rng, seeds.clone().count() / 4);
        }
    }
}

/// Lowering takes short cuts where it can see that an `i64` is an extended `i32`.
#[test]
fn extended_operands_give_what_any_others_do() {
    let (mut rng, extensions) = (Rng::with_seed(0), [None, Some(Alu::UResize), Some(Alu::SResize)]);
    for mut case in Case::all().filter(|case| case.types[0] == I64) {
        for extensions in extensions.into_iter().flat_map(|first| extensions.map(|second| [first, second, None])) {
            let sources = vec![Source::Varying; case.types.len()];
            case.extensions = extensions;
            case.check_random(&case.module(&sources), &sources, &mut rng, 30);
        }
    }
}

#[test]
fn division_by_a_constant_is_exact_without_dividing() {
    let mut rng = Rng::with_seed(0);
    for mut case in Case::all().filter(|case| matches!(case.op, Alu::SDiv | Alu::UDiv | Alu::SRem | Alu::URem)) {
        let ty = case.result;
        let chosen: Vec<u64> =
            (0..20).map(|_| random(&mut rng, ty)).chain(awkward(ty)).chain([6, 10, 641 & ty.mask()]).collect();
        for divisor in chosen.into_iter().filter(|&divisor| divisor != 0) {
            let sources = [Source::Varying, Source::Constant(divisor)];
            let mut module = case.module(&sources);
            tepui_opt::finish(&mut module);
            assert!(!module.to_string().contains(case.op.name()), "{module}");
            case.check_random(&module, &sources, &mut rng, 20);
        }
    }
}

#[test]
fn a_double_is_rounded_to_a_half_once() {
    assert_eq!(Alu::FResize.evaluate(F64, F16, [(1.0 + 2f64.powi(-11) + 2f64.powi(-40)).to_bits(), 0, 0]), 0x3c01);
}
