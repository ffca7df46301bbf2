//! Where a register and a field lie on each generation.

use std::fmt;

use crate::Generation;

/// Sets of generations, a bit for each.
#[allow(non_upper_case_globals)]
pub mod generations {
    pub const r600: u8 = 1;
    pub const r700: u8 = 2;
    pub const evergreen: u8 = 4;
    pub const cayman: u8 = 8;
    pub const old: u8 = r600 | r700;
    pub const new: u8 = evergreen | cayman;
    pub const all: u8 = old | new;
}

/// A register with its fields.
#[derive(Debug)]
pub struct Entry {
    pub register: Register,
    pub fields: &'static [Field],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    offset: u32,
    count: u16,
    step: u16,
}

/// One register, or one element of an array of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register {
    pub name: &'static str,
    places: [Place; 4],
    index: u32,
}

impl Register {
    pub(super) const fn new(name: &'static str) -> Self {
        Self { name, places: [Place { offset: 0, count: 0, step: 4 }; 4], index: 0 }
    }

    pub(super) const fn placed(mut self, set: u8, numbers: &[u32]) -> Self {
        let place = match *numbers {
            [offset] => Place { offset, count: 1, step: 4 },
            [offset, count, step] => Place { offset, count: count as u16, step: step as u16 },
            _ => panic!("a register has an offset, or an offset, a count and a step"),
        };
        let mut generation = 0;
        while generation < 4 {
            if set >> generation & 1 != 0 {
                self.places[generation] = place;
            }
            generation += 1;
        }
        self
    }

    /// An element of the array.
    #[inline]
    pub const fn at(self, index: u32) -> Self {
        Self { index, ..self }
    }

    /// How many elements a generation has: none if it lacks the register.
    pub fn count(self, generation: Generation) -> u32 {
        self.places[generation as usize].count.into()
    }

    /// In bytes, if the generation has this element.
    #[inline]
    pub fn offset(self, generation: Generation) -> Option<u32> {
        let Place { offset, count, step } = self.places[generation as usize];
        (self.index < count.into()).then(|| offset + self.index * u32::from(step))
    }

    /// Which element lies at an offset.
    pub fn index_of(self, generation: Generation, offset: u32) -> Option<u32> {
        let place = self.places[generation as usize];
        let distance = offset.checked_sub(place.offset)?;
        let index = distance / u32::from(place.step);
        (distance.is_multiple_of(place.step.into()) && index < place.count.into()).then_some(index)
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)?;
        if self.places.iter().any(|place| place.count > 1) { write!(f, "[{}]", self.index) } else { Ok(()) }
    }
}

/// Some bits of a register, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub register: Register,
    /// Empty for a whole register.
    pub name: &'static str,
    /// The lowest bit and the width.
    bits: [(u8, u8); 4],
}

impl Field {
    pub(super) const fn new(register: &Register, name: &'static str) -> Self {
        Self { register: *register, name, bits: [(0, 0); 4] }
    }

    pub(super) const fn placed(mut self, set: u8, numbers: &[u8]) -> Self {
        let bits = match *numbers {
            [bit] => (bit, 1),
            [lowest, highest] => (lowest, highest - lowest + 1),
            _ => panic!("a field has a bit, or its lowest and its highest"),
        };
        let mut generation = 0;
        while generation < 4 {
            if set >> generation & 1 != 0 {
                self.bits[generation] = bits;
            }
            generation += 1;
        }
        self
    }

    /// The same field in an element of the register's array.
    #[inline]
    pub const fn at(self, index: u32) -> Self {
        Self { register: self.register.at(index), ..self }
    }

    /// Zero if the generation lacks the field.
    #[inline]
    pub fn width(self, generation: Generation) -> u32 {
        self.bits[generation as usize].1.into()
    }

    /// The field's bits in their place.
    #[inline]
    pub fn mask(self, generation: Generation) -> u32 {
        let (lowest, width) = self.bits[generation as usize];
        (((1u64 << width) - 1) as u32) << lowest
    }

    /// The field of a register's value. It is zero if the generation lacks it.
    #[inline]
    pub fn of(self, generation: Generation, value: u32) -> u32 {
        (value & self.mask(generation)) >> self.bits[generation as usize].0
    }

    /// A register's value with only this field set.
    pub fn with(self, generation: Generation, field: u32) -> u32 {
        field << self.bits[generation as usize].0 & self.mask(generation)
    }
}

impl From<Register> for Field {
    #[inline]
    fn from(register: Register) -> Self {
        Self { register, name: "", bits: [(0, 32); 4] }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.register.fmt(f)?;
        if self.name.is_empty() { Ok(()) } else { write!(f, ".{}", self.name) }
    }
}
