//! Moves fields between a value and its bits, in either direction.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use crate::{Error, Generation, Rule};

pub(crate) trait Field: Copy + Debug + Default + PartialEq {
    /// Whether the bits are in two's complement.
    const SIGNED: bool = false;

    fn to_bits(self, generation: Generation) -> Option<u32>;
    fn from_bits(bits: u32, generation: Generation) -> Option<Self>;
}

macro_rules! integer_fields {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            const SIGNED: bool = <$integer>::MIN != 0;

            fn to_bits(self, _: Generation) -> Option<u32> {
                (self as i64).try_into().ok().or(Self::SIGNED.then_some(self as u32))
            }

            fn from_bits(bits: u32, _: Generation) -> Option<Self> {
                Some(bits as Self)
            }
        }
    )*};
}

integer_fields!(i8, u8, u16, u32, usize);

impl Field for bool {
    fn to_bits(self, _: Generation) -> Option<u32> {
        Some(self.into())
    }

    fn from_bits(bits: u32, _: Generation) -> Option<Self> {
        Some(bits != 0)
    }
}

pub(super) struct Coder {
    pub generation: Generation,
    reading: bool,
    bits: u128,
    described: u128,
    /// The first bit of the dword that positions refer to.
    base: u32,
    offset: usize,
    fault: Option<Error>,
}

impl Coder {
    /// Fills in the fields that `format` describes. All other bits must be zero.
    pub fn read(
        generation: Generation,
        offset: usize,
        bits: u128,
        format: impl FnOnce(&mut Self),
    ) -> Result<(), Error> {
        let mut coder = Self { generation, reading: true, bits, described: 0, base: 0, offset, fault: None };
        format(&mut coder);
        let stray = bits & !coder.described;
        if stray != 0 {
            coder.dword(stray.trailing_zeros() / 32);
            coder.fail(format!("bit {} is reserved, but set", stray.trailing_zeros() % 32));
        }
        coder.fault.map_or(Ok(()), Err)
    }

    pub fn write(generation: Generation, offset: usize, format: impl FnOnce(&mut Self)) -> Result<u128, Error> {
        let mut coder = Self { generation, reading: false, bits: 0, described: 0, base: 0, offset, fault: None };
        format(&mut coder);
        coder.fault.map_or(Ok(coder.bits), Err)
    }

    #[cold]
    fn fail(&mut self, message: String) {
        self.fault.get_or_insert(Error::new(self.offset + self.base as usize / 8, Rule::Encoding, message));
    }

    pub fn dword(&mut self, index: u32) {
        self.base = 32 * index;
    }

    pub fn field<T: Field>(&mut self, bits: RangeInclusive<u32>, value: &mut T) {
        let (low, high) = bits.into_inner();
        let unused = 31 - (high - low);
        let (mask, shift) = (u32::MAX >> unused, self.base + low);
        let extend = |bits: u32| if T::SIGNED { ((bits << unused) as i32 >> unused) as u32 } else { bits & mask };
        let generation = self.generation;
        if self.reading {
            self.described |= u128::from(mask) << shift;
            let bits = extend((self.bits >> shift) as u32);
            match T::from_bits(bits, generation) {
                Some(read) => *value = read,
                None => self.fail(format!("{bits:#x} in bits {low} to {high} has no meaning on {generation}")),
            }
        } else {
            match value.to_bits(generation).filter(|&bits| extend(bits) == bits) {
                Some(bits) => self.bits |= u128::from(bits & mask) << shift,
                None => self.fail(format!("{value:?} has no encoding in bits {low} to {high} on {generation}")),
            }
        }
    }

    pub fn flag(&mut self, bit: u32, value: &mut bool) {
        self.field(bit..=bit, value);
    }

    /// A field that only some generations have.
    pub fn field_if<T: Field>(&mut self, present: bool, bits: RangeInclusive<u32>, value: &mut T) {
        if present { self.field(bits, value) } else { self.absent(value) }
    }

    pub fn flag_if(&mut self, present: bool, bit: u32, value: &mut bool) {
        self.field_if(present, bit..=bit, value);
    }

    /// A field that this format has no room for.
    pub fn absent<T: Field>(&mut self, value: &T) {
        if *value != T::default() {
            self.fail(format!("the instruction has no field for {value:?} on {}", self.generation));
        }
    }

    pub fn require(&mut self, condition: bool, message: &str) {
        if !condition {
            self.fail(message.to_owned());
        }
    }

    /// Bits by which the format was recognised.
    pub fn fixed(&mut self, bits: RangeInclusive<u32>, mut value: u32) {
        self.field(bits, &mut value);
    }

    /// Neighbouring fields of one width.
    pub fn array<T: Field>(&mut self, low: u32, width: u32, values: &mut [T]) {
        for (low, value) in (low..).step_by(width as usize).zip(values) {
            self.field(low..=low + width - 1, value);
        }
    }

    /// A number in pieces, the least significant first. Positions count from the start of the instruction.
    pub fn scattered<T: Field>(&mut self, pieces: &[RangeInclusive<u32>], value: &mut T) {
        let base = std::mem::take(&mut self.base);
        let mut rest = value.to_bits(self.generation).unwrap_or(u32::MAX);
        let (mut whole, mut filled) = (0, 0);
        for piece in pieces {
            let width = piece.end() - piece.start() + 1;
            let mut part = rest & ((1 << width) - 1);
            self.field(piece.clone(), &mut part);
            whole |= part << filled;
            filled += width;
            rest >>= width;
        }
        match T::from_bits(whole, self.generation) {
            Some(read) if self.reading => *value = read,
            None if self.reading => self.fail(format!("opcode {whole:#x} has no meaning on {}", self.generation)),
            _ if rest == 0 => {}
            _ => self.fail(format!("{value:?} has no encoding on {}", self.generation)),
        }
        self.base = base;
    }
}

/// `width` bits of `bits`, from `low` up.
pub(super) fn extract(bits: u64, low: u32, width: u32) -> u16 {
    (bits >> low & ((1 << width) - 1)) as u16
}
