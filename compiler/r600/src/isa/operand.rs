//! What instructions read and write.

use crate::ops::{Special, choices};

/// GPR numbers run below this. Clause temporaries are the highest ones.
pub const GPR_LIMIT: u8 = 128;

/// Where an ALU operand comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sel {
    Gpr(u8),
    /// Constant `index` (0 to 31) of those that the clause locks in `set`.
    Kcache {
        set: u8,
        index: u8,
    },
    /// The constant file of R600 and R700.
    Cfile(u8),
    /// An interpolation parameter (0 to 32), from Evergreen on.
    Param(u8),
    Zero,
    One,
    OneInt,
    MinusOneInt,
    Half,
    /// The group's literal that the channel names.
    Literal,
    /// The previous group's result in the vector slot that the channel names.
    Pv,
    /// The previous group's result in the trans slot.
    Ps,
    Special(Special),
}

impl Default for Sel {
    fn default() -> Self {
        Self::Gpr(0)
    }
}

impl Sel {
    const INLINE: [(Self, u32); 5] = [
        (Self::Zero, 0),
        (Self::One, 1f32.to_bits()),
        (Self::OneInt, 1),
        (Self::MinusOneInt, u32::MAX),
        (Self::Half, 0.5f32.to_bits()),
    ];

    /// The selector that gives these bits without a literal.
    pub fn inline(bits: u32) -> Option<Self> {
        Self::INLINE.iter().find(|entry| entry.1 == bits).map(|entry| entry.0)
    }

    pub fn inline_value(self) -> Option<u32> {
        Self::INLINE.iter().find(|entry| entry.0 == self).map(|entry| entry.1)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Src {
    pub sel: Sel,
    pub chan: u8,
    pub neg: bool,
    /// Applied before `neg`. Instructions of three operands have none.
    pub abs: bool,
    /// Adds the index that the instruction's `index_mode` names.
    pub rel: bool,
}

impl Src {
    pub const fn new(sel: Sel, chan: u8) -> Self {
        Self { sel, chan, neg: false, abs: false, rel: false }
    }

    pub const fn gpr(gpr: u8, chan: u8) -> Self {
        Self::new(Sel::Gpr(gpr), chan)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dst {
    /// For `MOVA_INT` on Cayman: 0 is AR, 2 and 3 are the two CF index registers.
    pub gpr: u8,
    /// In a vector slot, the slot's own.
    pub chan: u8,
    pub rel: bool,
    /// Without it the result reaches only PV or PS. Instructions of three operands always write, LDS ones never.
    pub write: bool,
}

impl Dst {
    pub const fn gpr(gpr: u8, chan: u8) -> Self {
        Self { gpr, chan, rel: false, write: true }
    }

    pub const fn masked(chan: u8) -> Self {
        Self { gpr: 0, chan, rel: false, write: false }
    }
}

choices! {
    /// One component of a fetch's or an export's swizzle.
    Select { X = 0, Y = 1, Z = 2, W = 3, Zero = 4, One = 5, Mask = 7 }
}

impl Select {
    pub const XYZW: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::W];

    pub fn chan(self) -> Option<u8> {
        Some(self as u8).filter(|&chan| chan < 4)
    }
}

choices! {
    /// The CF index register that is added to a resource's number, from Evergreen on.
    CfIndex { None = 0, Index0 = 1, Index1 = 2 }
}
