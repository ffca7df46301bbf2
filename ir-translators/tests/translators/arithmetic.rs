//! Every operation against the table, on awkward operands that are constant, uniform or varying.

use std::collections::HashMap;

use tepui_ir::Type::{Bool, F32, I32, I64};
use tepui_ir::{Access, Alu, Builder, Module, Signature, Type, Val};

use crate::machine::{LANE_COUNTS, Machine, alike, lane_index};

/// Bytes between operands in the input, and between copies of the result in the output.
const SPACING: usize = 64;

#[rustfmt::skip]
fn awkward(ty: Type) -> Vec<u64> {
    match ty {
        Bool => vec![0, 1],
        I32 => [
            0, 1, 2, 3, 7, 31, 32, 33, 0x3ff, 0x7c00, 0x8000, 0xffff, 0x100_0001, 0x80ff_0302, 0x7fff_ffff,
            0x8000_0000, 0x8000_0001, 0xdead_beef, 0xffff_fff9, 0xffff_fffe, 0xffff_ffff,
        ].into(),
        I64 => [
            0, 1, 31, 32, 63, 64, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff, 1 << 32, 0x1234_5678_9abc_def0,
            i64::MAX as u64, 1 << 63, 0xffff_ffff_8000_0000, u64::MAX,
        ].into(),
        _ => [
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
    expected: HashMap<[u64; 3], u64>,
}

impl Case {
    fn is_wide(&self) -> bool {
        self.result == I64 || self.types.contains(&I64)
    }

    /// A uniform result is stored twice, from a vector and from a general register.
    fn module(&self, sources: &[Source]) -> Module {
        let b = Builder::new();
        let (input, output, own) = (b.param(I64), b.param(I64), lane_index(&b) * 4);
        let operand = |(index, (&ty, &source)): (usize, (&Type, &Source))| {
            let offset = match source {
                Source::Constant(bits) => return b.constant(ty, bits),
                Source::Uniform => b.i32(0),
                Source::Varying => own,
            };
            let access = Access::host(if ty == I64 { 8 } else { 4 }, 1).at(index * SPACING);
            let word = b.load(access, if ty == Bool { I32 } else { ty }, input, offset)[0];
            if ty == Bool { word.differs(0) } else { word }
        };
        let args: Vec<Val<'_>> = self.types.iter().zip(sources).enumerate().map(operand).collect();
        let result = b.typed_alu(self.op, self.result, &args);
        let word = if self.result == Bool { result.select(b.i32(1), 0) } else { result };
        if self.result != I64 {
            b.store(Access::host(4, 1), output, own, &[word]);
        }
        if !sources.contains(&Source::Varying) {
            b.store(Access::host(word.ty().bits() as u8 / 8, 1).at(SPACING), output, b.i32(0), &[word]);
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
            let mut input = [0; 3 * SPACING / 4];
            for (index, (words, &ty)) in input.chunks_mut(SPACING / 4).zip(&self.types).enumerate() {
                words.iter_mut().zip(&operands).for_each(|(word, operands)| *word = operands[index] as u32);
                if ty == I64 {
                    words[1] = (operands[0][index] >> 32) as u32;
                }
            }
            let (op, from, to) = (self.op, *self.types.last().unwrap(), self.result);
            let mut expect = |args| *self.expected.entry(args).or_insert_with(|| op.evaluate(from, to, args));
            let expected: Vec<u64> = operands.iter().copied().map(&mut expect).collect();
            for machine in &mut machines {
                let mut output = [0; SPACING / 4 + 2];
                machine.run(&input, &mut output, [0; 2]);
                let scalar = u64::from(output[SPACING / 4]) | u64::from(output[SPACING / 4 + 1]) << 32;
                let vector = (0..lanes).filter(|_| to != I64).map(|lane| (lane, output[lane].into()));
                for (lane, got) in vector.chain((!sources.contains(&Source::Varying)).then_some((0, scalar))) {
                    let (target, args, wanted) = (machine.target, operands[lane], expected[lane]);
                    assert!(alike(to, got, wanted), "{target:?}: {op} {args:x?}, {sources:?}: {got:x} for {wanted:x}");
                }
            }
        }
    }

    fn sources(&self) -> Vec<Vec<Source>> {
        let count = self.types.len();
        let classes = if self.is_wide() { &[Source::Uniform][..] } else { &[Source::Uniform, Source::Varying] };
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

/// Each way to type `op` that the JITs take.
pub fn typings(op: Alu) -> Vec<(Vec<Type>, Type)> {
    let (signature, mut found) = (op.signature(), Vec::new());
    let takes_i64 = matches!(
        signature,
        Signature::Int(_) | Signature::Logic(_) | Signature::IntCompare | Signature::Select | Signature::IntToInt
    ) && !matches!(op, Alu::SDiv | Alu::UDiv | Alu::SRem | Alu::URem);
    let types = &[Bool, I32, F32, I64][..3 + usize::from(takes_i64)];
    for (&from, &to) in types.iter().flat_map(|from| types.iter().map(move |to| (from, to))) {
        let args = if op == Alu::Select { vec![Bool, from, from] } else { vec![from; signature.arity()] };
        if signature.allows(&args, to) {
            found.push((args, to));
        }
    }
    found
}

#[test]
fn every_operation_means_what_the_table_says() {
    for &op in Alu::ALL {
        assert!(!typings(op).is_empty(), "{op} goes untested");
        for (types, result) in typings(op) {
            let values = types.iter().map(|&ty| awkward(ty)).collect();
            let mut case = Case { op, types, result, values, expected: HashMap::new() };
            for sources in case.sources() {
                LANE_COUNTS.into_iter().for_each(|lanes| case.check(&sources, lanes));
            }
        }
    }
}
