//! The arithmetic types of OpenCL C.

use std::fmt;

use tepui_ir::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Char,
    UChar,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Half,
    Float,
    Double,
}

impl Scalar {
    pub const ALL: [Self; 11] = {
        use Scalar::*;
        [Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double]
    };

    pub fn name(self) -> &'static str {
        ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"][self as usize]
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Char | Self::UChar => Type::I8,
            Self::Short | Self::UShort => Type::I16,
            Self::Int | Self::UInt => Type::I32,
            Self::Long | Self::ULong => Type::I64,
            Self::Half => Type::F16,
            Self::Float => Type::F32,
            Self::Double => Type::F64,
        }
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Self::UChar | Self::UShort | Self::UInt | Self::ULong)
    }

    pub fn is_float(self) -> bool {
        self.ty().is_float()
    }

    pub(crate) fn bits(self) -> u32 {
        self.ty().bits()
    }

    pub(crate) fn integer(bits: u32, unsigned: bool) -> Option<Self> {
        Self::ALL.into_iter().find(|each| each.bits() == bits && each.is_unsigned() == unsigned)
    }

    pub(crate) fn float(bits: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|each| each.bits() == bits && each.is_float())
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        let count = 1 << self.bits();
        if self.is_unsigned() { (0, count - 1) } else { (-count / 2, count / 2 - 1) }
    }
}

/// A scalar, or a vector of 2, 3, 4, 8 or 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub width: u8,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.scalar.name())?;
        if self.width > 1 { write!(f, "{}", self.width) } else { Ok(()) }
    }
}
