//! Loads and stores. Each is done in the best way that the stride of its address allows, and touches no
//! byte that its active lanes do not name.

mod atomics;
mod consecutive;
mod lanes;
mod rows;
mod scattered;
mod spaced;
mod variables;

use std::ops::RangeInclusive;

use smallvec::smallvec;
use tepui_ir::{Access, InstData, Value};
use tepui_x86::{Address, Inst, Reg, View, forms};

use super::leaf::Leaf;
use super::plan::{SCALAR, VECTOR};
use super::vector::Regs;
use super::{Place, SimdTranslator};

/// The arena starts with places where vectors of offsets and of operands are taken apart.
const OFFSETS_AT: i32 = 0;
const OPERANDS_AT: i32 = 64;
const VARIABLES_AT: usize = 320;

/// Strides, and how far ahead, in bytes.
const PREFETCHED: RangeInclusive<i32> = 16..=128;
const PREFETCH_DISTANCE: i32 = 2048;

/// Where each lane's memory is: at `start`, plus `stride` for each lane before it, plus its signed offset.
#[derive(Clone, Copy)]
struct Scatter {
    start: Address,
    stride: i32,
    offsets: Option<Reg>,
}

/// What each lane reads or writes. In registers it is a vector for each value, or a double's halves.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    bytes: usize,
    count: usize,
}

impl Shape {
    const WORD: Self = Self { bytes: 4, count: 1 };
    const TWO_WORDS: Self = Self { bytes: 4, count: 2 };
    const DOUBLE: Self = Self { bytes: 8, count: 1 };

    fn of(access: Access) -> Self {
        Self { bytes: access.bytes.into(), count: access.count.into() }
    }

    fn size(self) -> usize {
        self.bytes * self.count
    }
}

impl<L: Leaf> SimdTranslator<'_, L> {
    /// For an offset that is uniform and not negative.
    fn address(&mut self, access: Access, base: Value, offset: Value) -> Address {
        let address = Address::at(self.scalar(base)).plus(access.displacement);
        match self.immediate(offset).filter(|offset| offset.checked_add(access.displacement).is_some()) {
            Some(offset) => address.plus(offset),
            None => address.indexed(self.scalar(offset)),
        }
    }

    fn scatter(&mut self, access: Access, inst: &InstData) -> Scatter {
        if let Some((base, index, scale)) = self.plan.scaled_address(&inst.args) {
            let start = Address::at(self.scalar(base)).indexed(self.scalar(index)).scaled(scale);
            return Scatter { start: start.plus(access.displacement), stride: 0, offsets: None };
        }
        let (base, offset) = (inst.args[0], self.plan.offset(access, inst.args[1]));
        let start = Address::at(self.scalar(base)).plus(access.displacement + offset.constant);
        let Some(stride) = offset.stride else {
            return Scatter { start, stride: 0, offsets: Some(self.vector(offset.rest)) };
        };
        let start = match self.places[offset.rest].extended.filter(|_| offset.signed) {
            Some(extended) => start.indexed(extended),
            None => self.address(access, base, offset.rest).plus(offset.constant),
        };
        Scatter { start, stride, offsets: None }
    }

    /// The registers of values that go to memory.
    pub(super) fn stored(&mut self, values: &[Value]) -> Regs {
        if self.is_double(values[0]) { self.doubles(values[0]).into_iter().collect() } else { self.vectors(values) }
    }

    fn define_loaded(&mut self, results: impl Iterator<Item = Value>, regs: &[Reg]) {
        for (result, &reg) in results.zip(regs) {
            if self.is_double(result) {
                self.define_doubles(result, [reg, regs[1]]);
            } else {
                self.define_vector(result, reg);
            }
        }
    }

    fn load_scalar(&mut self, from: Address, bytes: usize) -> Reg {
        let (form, view) = match bytes {
            1 => (forms::MOVZX8, View::R32),
            2 => (forms::MOVZX16, View::R32),
            4 => (forms::MOV, View::R32),
            _ => (forms::MOV, View::R64),
        };
        self.asm.define(view, Inst::new(form, &[]).memory(from))
    }

    fn store_scalar(&mut self, to: Address, scalar: Reg, bytes: usize) {
        let (form, view) = match bytes {
            1 => (forms::STORE8, View::R8),
            2 => (forms::STORE16, View::R16),
            _ => (forms::STORE, scalar.view),
        };
        self.asm.effect(Inst::new(form, &[scalar.viewed(view)]).memory(to));
    }

    pub(super) fn load_uniform(&mut self, access: Access, inst: &InstData) {
        let start = self.scatter(access, inst).start;
        for (word, result) in (0..).zip(inst.results()) {
            let (homes, from) = (self.plan.homes(inst.op, result), start.plus(4 * word));
            let broadcast = if access.bytes == 8 { forms::VPBROADCASTQ } else { forms::VPBROADCASTD };
            let scalar = (homes & SCALAR != 0).then(|| self.load_scalar(from, access.bytes.into()));
            let vector = (homes & VECTOR != 0)
                .then(|| self.asm.define(L::VECTOR, Inst::new(broadcast, &[]).memory(from)).into());
            self.define(result, Place { scalar, vector, ..Place::default() });
        }
    }

    /// Some lane is active, or the block would have been skipped.
    pub(super) fn store_uniform(&mut self, access: Access, inst: &InstData) {
        let (start, bytes) = (self.scatter(access, inst).start, access.bytes.into());
        for (word, &value) in (0..).zip(&inst.args[2..]) {
            let to = start.plus(4 * word);
            if self.plan.stores_scalar(inst.args[1], value) {
                let scalar = self.scalar(value);
                self.store_scalar(to, scalar, bytes);
                continue;
            }
            let regs = self.stored(&[value]);
            if self.plan.uniformity.is_uniform(value) {
                self.store_row(to, regs[0], 0, bytes);
            } else {
                self.store_last_lane(to, bytes, &regs);
            }
        }
    }

    pub(super) fn load_varying(&mut self, access: Access, inst: &InstData) {
        let (mut at, mut shape) = (self.scatter(access, inst), Shape::of(access));
        let mask = self.flow.active.filter(|_| !access.invariant);
        if !access.invariant && access.displacement == 0 && shape.size() >= 8 && PREFETCHED.contains(&at.stride) {
            self.prefetch_records(at);
        }
        let mut first = 0;
        if !Self::is_consecutive(at, shape, mask) && Self::as_rows(at, shape, mask).is_none() {
            let needed = || (0..).zip(inst.results()).filter(|&(_, result)| self.plan.needs(result) != 0);
            let [start, last] = [needed().next(), needed().last()].map(|word| word.map_or(0, |(index, _)| index));
            // One load for four words is cheaper than two for three.
            if last - start != 2 {
                (first, shape.count) = (start, last - start + 1);
                at.start = at.start.plus(4 * first as i32);
            }
        }
        let regs = self.read(at, shape, mask, access.invariant);
        self.loaded_under.extend(inst.results().filter_map(|result| Some((result, mask?))));
        self.define_loaded(inst.results().skip(first), &regs);
    }

    /// Sorting records into lanes takes so many instructions that a core cannot look ahead to the next ones.
    fn prefetch_records(&mut self, at: Scatter) {
        for line in (0..at.stride * L::LANES as i32).step_by(64) {
            self.asm.effect(Inst::new(forms::PREFETCH, &[]).memory(at.start.plus(PREFETCH_DISTANCE + line)));
        }
    }

    pub(super) fn store_varying(&mut self, access: Access, inst: &InstData) {
        let (at, shape, mask) = (self.scatter(access, inst), Shape::of(access), self.flow.active);
        let regs = self.stored(&inst.args[2..]);
        self.write(at, shape, mask, &regs);
    }

    /// Zero in the lanes outside `mask`.
    fn read(&mut self, at: Scatter, shape: Shape, mask: Option<Reg>, invariant: bool) -> Regs {
        match mask {
            _ if Self::is_consecutive(at, shape, mask) => self.read_consecutive(at, shape, mask),
            _ if let Some(rows) = Self::as_rows(at, shape, mask) => self.read_rows(shape, &rows),
            _ if Self::is_spaced(at, shape, mask) => smallvec![self.read_spaced(at, shape)],
            // Most masks are full, and lanes at a known stride are then much cheaper.
            Some(mask) if at.offsets.is_none() && !Self::gathers(shape) => self.by_fullness(mask, |this, mask| {
                if mask.is_some() {
                    this.read_scattered(at, shape, mask, false)
                } else {
                    this.read(at, shape, None, false)
                }
            }),
            _ => self.read_scattered(at, shape, mask, invariant),
        }
    }

    /// Where lanes overlap, the highest wins.
    fn write(&mut self, at: Scatter, shape: Shape, mask: Option<Reg>, regs: &[Reg]) {
        let is_quick = L::PREDICATED && (Self::is_consecutive(at, shape, mask) || Self::gathers(shape));
        let write = |this: &mut Self, mask: Option<Reg>| {
            if Self::is_consecutive(at, shape, mask) {
                this.write_consecutive(at, shape, mask, regs);
            } else if let Some(rows) = Self::as_rows(at, shape, mask) {
                this.write_rows(shape, &rows, regs);
            } else if Self::is_spaced(at, shape, mask) {
                this.write_spaced(at, shape, regs[0]);
            } else {
                this.write_scattered(at, shape, mask, regs);
            }
            Regs::new()
        };
        match mask {
            // Even AVX2's own masked store is slow on AMD's processors.
            Some(mask) if at.offsets.is_none() && !is_quick => self.by_fullness(mask, write),
            _ => write(self, mask),
        };
    }

    /// Whether a load or a store is no more than an instruction or two with a mask, which may be empty.
    pub(super) fn is_masked_vector(&self, access: Access, offset: Value) -> bool {
        L::PREDICATED && access.count == 1 && self.plan.stride(offset) == Some(access.bytes.into())
    }
}
