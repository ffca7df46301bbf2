//! What instructions read and write before registers are allocated.

use std::ops::Neg;

/// A scalar virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reg(u32);

impl Reg {
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Scalars that are chosen by an index at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Reg(Reg),
    /// Any bits: the back end finds the inline constants and swizzles among them.
    Literal(u32),
    /// A channel of the vector `index` in a constant buffer.
    Constant {
        buffer: u8,
        index: u16,
        chan: u8,
    },
    /// A channel of a fragment shader's parameter.
    Parameter {
        index: u8,
        chan: u8,
    },
    /// The oldest answer of the local data share.
    Queue,
    /// A lane of a vector that nothing reads, or that an export or store leaves out.
    Undefined,
}

/// A value, made positive if `abs` and then negated if `neg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Src {
    pub value: Value,
    pub neg: bool,
    pub abs: bool,
}

impl Src {
    pub const UNDEFINED: Self = Self::new(Value::Undefined);
    pub const ZERO: Self = Self::literal(0);
    pub const ONE: Self = Self::float(1.0);

    pub const fn new(value: Value) -> Self {
        Self { value, neg: false, abs: false }
    }

    pub const fn literal(bits: u32) -> Self {
        Self::new(Value::Literal(bits))
    }

    pub const fn float(value: f32) -> Self {
        Self::literal(value.to_bits())
    }

    pub const fn constant(buffer: u8, index: u16, chan: u8) -> Self {
        Self::new(Value::Constant { buffer, index, chan })
    }

    pub const fn abs(self) -> Self {
        Self { neg: false, abs: true, ..self }
    }

    pub fn reg(self) -> Option<Reg> {
        match self.value {
            Value::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    pub(super) fn reg_mut(&mut self) -> Option<&mut Reg> {
        match &mut self.value {
            Value::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// The register, if it is read unchanged.
    pub fn plain_reg(self) -> Option<Reg> {
        self.reg().filter(|_| !self.neg && !self.abs)
    }
}

impl From<Reg> for Src {
    fn from(reg: Reg) -> Self {
        Self::new(Value::Reg(reg))
    }
}

impl Neg for Src {
    type Output = Self;

    fn neg(self) -> Self {
        Self { neg: !self.neg, ..self }
    }
}
