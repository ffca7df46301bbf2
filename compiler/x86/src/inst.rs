//! Virtual registers, and instructions over them.

use crate::Form;
use crate::forms::UPDATES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    Avx2,
    Avx512,
}

impl Isa {
    /// 32-bit lanes in a vector.
    pub const fn lanes(self) -> usize {
        match self {
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }

    pub const fn vector_bytes(self) -> usize {
        4 * self.lanes()
    }

    pub const fn vector(self) -> View {
        match self {
            Self::Avx2 => View::Ymm,
            Self::Avx512 => View::Zmm,
        }
    }

    pub const fn half_vector(self) -> View {
        match self {
            Self::Avx2 => View::Xmm,
            Self::Avx512 => View::Ymm,
        }
    }
}

/// How much of which kind of register an operand names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    R8,
    R16,
    R32,
    R64,
    Xmm,
    Ymm,
    Zmm,
    K,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    General,
    Vector,
    Mask,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::General, Self::Vector, Self::Mask];
}

impl View {
    pub(crate) fn class(self) -> Class {
        match self {
            Self::R8 | Self::R16 | Self::R32 | Self::R64 => Class::General,
            Self::Xmm | Self::Ymm | Self::Zmm => Class::Vector,
            Self::K => Class::Mask,
        }
    }
}

/// A virtual register, or a constant. It may be assigned more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg {
    pub(crate) number: u32,
    pub view: View,
}

impl Reg {
    /// The address of the arena.
    pub const ARENA: Self = Self { number: 0, view: View::R64 };

    /// The function's arguments after the arena.
    pub const ARGUMENTS: [Self; 4] = [Self::general(1), Self::general(2), Self::general(3), Self::general(4)];

    const fn general(number: u32) -> Self {
        Self { number, view: View::R64 }
    }

    /// Another part of the same register.
    pub fn viewed(self, view: View) -> Self {
        Self { view, ..self }
    }

    pub(crate) fn index(self) -> usize {
        self.number as usize
    }
}

/// The sum of its parts. General registers count with all their 64 bits, and the words of a vector
/// that indexes a gather or a scatter are signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Reg,
    pub index: Option<Reg>,
    /// What the index is multiplied by: 1, 2, 4 or 8.
    pub scale: u8,
    pub displacement: i32,
}

impl Address {
    pub fn at(base: Reg) -> Self {
        Self { base, index: None, scale: 1, displacement: 0 }
    }

    pub fn indexed(self, index: Reg) -> Self {
        Self { index: Some(index), ..self }
    }

    pub fn scaled(self, scale: usize) -> Self {
        Self { scale: scale as u8, ..self }
    }

    pub fn plus(self, bytes: i32) -> Self {
        Self { displacement: self.displacement.wrapping_add(bytes), ..self }
    }
}

pub(crate) const SOURCES: usize = 3;
pub(crate) const BASE: usize = 3;
pub(crate) const INDEX: usize = 4;
pub(crate) const MASK: usize = 5;
pub(crate) const USES: usize = 6;

/// An instruction that has a destination is dropped if nothing reads it, unless it updates memory, so take flags only from
/// those that have none. The allocator's own instructions leave the flags alone.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// `None` for a copy.
    pub(crate) form: Option<Form>,
    pub(crate) destination: Option<Reg>,
    /// The sources, then `BASE`, `INDEX` and `MASK`.
    pub(crate) uses: [Option<Reg>; USES],
    pub(crate) displacement: i32,
    pub(crate) scale: u8,
    pub(crate) immediate: Option<i32>,
    pub(crate) zeroing: bool,
    /// The first source is what the lanes outside the mask keep, and the form's own sources follow.
    pub(crate) merging: bool,
    pub(crate) locked: bool,
    /// The address is that of one element for all lanes.
    pub(crate) broadcast: bool,
}

impl Inst {
    pub fn new(form: Form, sources: &[Reg]) -> Self {
        let uses = std::array::from_fn(|index| sources.get(index).copied());
        Self {
            form: Some(form),
            destination: None,
            uses,
            displacement: 0,
            immediate: None,
            scale: 1,
            zeroing: false,
            merging: false,
            locked: false,
            broadcast: false,
        }
    }

    /// With a destination it reads the address, and with none it writes it.
    pub fn memory(mut self, address: Address) -> Self {
        self.uses[BASE] = Some(address.base.viewed(View::R64));
        self.uses[INDEX] =
            address.index.map(|index| if index.view == View::R32 { index.viewed(View::R64) } else { index });
        Self { displacement: address.displacement, scale: address.scale, ..self }
    }

    /// Makes an update of memory atomic.
    pub fn locked(self, locked: bool) -> Self {
        Self { locked, ..self }
    }

    pub(crate) fn writes_memory(&self) -> bool {
        self.uses[BASE].is_some() && (self.destination.is_none() || self.form.is_some_and(|form| form.is(UPDATES)))
    }

    pub fn immediate(self, immediate: i32) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    /// For a blend, a merge or a store. A gather or a scatter destroys its mask, so give it a copy.
    pub fn masked(mut self, mask: Reg) -> Self {
        self.uses[MASK] = Some(mask);
        self
    }

    /// The lanes outside `mask` become zero.
    pub fn zero_masked(self, mask: Reg) -> Self {
        Self { zeroing: true, ..self.masked(mask) }
    }
}
