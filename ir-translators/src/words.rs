//! Moves values of any type and alignment through memory that has only aligned words.

use tepui_ir::Type::{I32, I64};
use tepui_ir::{Action, Alu, Atomic, Function, Op, Type, Val, Vals};

/// Makes one access. It takes the address, the operands, and how many `i32`s it gives.
pub(crate) type Act<'a, 'b> = &'a dyn Fn(Action, Val<'b>, &[Val<'b>], usize) -> Vals<'b>;

pub(crate) struct Place<'a, 'b> {
    /// An `i32`.
    pub address: Val<'b>,
    /// Of the address, for certain.
    pub alignment: u32,
    /// It also takes writes of one `i8` or one aligned `i16`.
    pub has_narrow_writes: bool,
    pub act: Act<'a, 'b>,
}

/// Of the offset of each access to an object, in their order.
pub(crate) fn access_alignments(function: &Function) -> Vec<u32> {
    let (alignment, mut alignments) = (tepui_opt::alignments(function), Vec::new());
    function.body.for_each_inst(|inst| {
        let inst = &function.insts[inst];
        alignments.extend(matches!(inst.op, Op::Memory(_)).then(|| alignment(inst.args[0])));
    });
    alignments
}

/// The starts and lengths of runs of four, two or one that cover `count` words.
fn runs(count: u32) -> impl Iterator<Item = (u32, u32)> {
    let fours = (0..count / 4).map(|run| (4 * run, 4));
    fours.chain((count & 2 != 0).then_some((count & !3, 2))).chain((count & 1 != 0).then_some((count & !1, 1)))
}

impl<'b> Place<'_, 'b> {
    fn load(&self, address: Val<'b>, count: u32) -> Vec<Val<'b>> {
        let run = |(first, count): (u32, u32)| (self.act)(Action::Read, address + 4 * first, &[], count as usize);
        runs(count).flat_map(run).collect()
    }

    /// Words that start at the address. No word is touched that holds none of the `bytes`.
    fn words(&self, bytes: u32) -> Vec<Val<'b>> {
        let count = bytes.div_ceil(4);
        if self.alignment >= 4 {
            return self.load(self.address, count);
        }
        let (mut words, shift) = (self.load(self.address & !3, count), self.address << 3);
        if bytes <= self.alignment {
            return vec![words[0] >> shift];
        }
        words.extend(self.load((self.address + (bytes - 1)) & !3, 1));
        words.windows(2).map(|pair| (pair[0] >> shift) | (pair[1] << 1 << !shift)).collect()
    }

    pub fn read(&self, types: &[Type]) -> Vals<'b> {
        let (ty, size) = (types[0], types[0].bytes());
        let words = self.words(size * types.len() as u32);
        let value = |at: u32| {
            let part = |word: u32| (words[word as usize] >> (at % 4 * 8)).convert(Alu::UResize, Type::int(size));
            if size == 8 { part(at / 4) | (part(at / 4 + 1) << 32) } else { part(at / 4) }.bitcast(ty)
        };
        (0..types.len() as u32).map(|index| value(index * size)).collect()
    }

    pub fn write(&self, values: &[Val<'b>]) -> Vals<'b> {
        let size = values[0].ty().bytes();
        let bytes = size * values.len() as u32;
        let mut words = vec![self.address.like(0); bytes.div_ceil(4) as usize];
        for (at, value) in (0..).step_by(size as usize).zip(values) {
            let bits = value.bitcast(Type::int(size));
            words[at / 4] = words[at / 4] | (bits.convert(Alu::UResize, I32) << (at as u32 % 4 * 8));
            if bits.ty() == I64 {
                words[at / 4 + 1] = (bits >> 32).convert(Alu::UResize, I32);
            }
        }
        let whole = if self.alignment >= 4 { bytes / 4 } else { 0 };
        for (first, count) in runs(whole) {
            (self.act)(Action::Write, self.address + 4 * first, &words[first as usize..][..count as usize], 0);
        }
        let step = if self.alignment >= 2 && bytes.is_multiple_of(2) { 2 } else { 1 };
        for at in (4 * whole..bytes).step_by(step as usize) {
            self.write_part(self.address + at, words[at as usize / 4] >> (at % 4 * 8), Type::int(step));
        }
        Vals::new()
    }

    fn write_part(&self, address: Val<'b>, bits: Val<'b>, ty: Type) {
        if self.has_narrow_writes {
            (self.act)(Action::Write, address, &[bits.convert(Alu::UResize, ty)], 0);
            return;
        }
        // Atomics leave alone the rest of the word, which other work-items may be writing.
        let (word, shift, mask) = (address & !3, address << 3, ty.mask() as u32);
        (self.act)(Action::Atomic(Atomic::And), word, &[!(bits.like(mask) << shift)], 1);
        (self.act)(Action::Atomic(Atomic::Or), word, &[(bits & mask) << shift], 1);
    }
}
