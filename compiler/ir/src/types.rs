//! Scalar types, and how their values sit in a `u64`.

use half::f16;

crate::named_enum! {
    /// Integers have no sign; operations do. A value is kept zero-extended, and a `bool` as 0 or 1.
    Type {
        Bool = "bool",
        I8 = "i8",
        I16 = "i16",
        I32 = "i32",
        I64 = "i64",
        F16 = "f16",
        F32 = "f32",
        F64 = "f64",
    }
}

impl Type {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// In memory, where there is no `bool`.
    pub fn bytes(self) -> u32 {
        self.bits() / 8
    }

    /// The integer of 1, 2, 4 or 8 bytes.
    pub fn int(bytes: u32) -> Self {
        [Self::I8, Self::I16, Self::I32, Self::I64][bytes.ilog2() as usize]
    }

    pub fn is_int(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// The value with every bit set.
    #[inline]
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    #[inline]
    pub fn signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    /// The exact value of a float of this type.
    #[inline]
    pub fn float(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The nearest float of this type.
    #[inline]
    pub fn round(self, value: f64) -> u64 {
        match self {
            Self::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// A small number as a value of this type, whether float or integer.
    pub fn number(self, value: f64) -> u64 {
        if self.is_float() { self.round(value) } else { value as i64 as u64 & self.mask() }
    }
}

/// Rounding the result to a half gives what rounding `value` would, which `f16::from_f64` does not.
fn round_to_odd(value: f64) -> f32 {
    let nearest = f64::from(value as f32);
    let towards_zero = (value as f32).to_bits() - u32::from(nearest.abs() > value.abs());
    f32::from_bits(towards_zero | u32::from(nearest != value))
}
