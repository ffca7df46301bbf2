//! The formats of vertex attributes.

/// How a vertex attribute's components are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VertexType {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F16,
    F32,
    F64,
    /// Signed 16.16.
    Fixed,
    /// Four components in one word, x in the low bits.
    I2_10_10_10,
    U2_10_10_10,
}

/// What stored integers become in the shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VertexConversion {
    Float,
    Normalized,
    Integer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexFormat {
    pub kind: VertexType,
    pub components: u8,
    pub conversion: VertexConversion,
    /// The first and the third of four components are exchanged.
    pub is_bgra: bool,
}

impl VertexFormat {
    /// Four words that reach the shader as they are.
    pub const WORDS: Self = Self { kind: VertexType::U32, conversion: VertexConversion::Integer, ..Self::floats(4) };

    pub const fn floats(components: u8) -> Self {
        Self { kind: VertexType::F32, components, conversion: VertexConversion::Float, is_bgra: false }
    }

    pub fn bytes(self) -> usize {
        let components = usize::from(self.components);
        match self.kind {
            VertexType::I8 | VertexType::U8 => components,
            VertexType::I16 | VertexType::U16 | VertexType::F16 => 2 * components,
            VertexType::I32 | VertexType::U32 | VertexType::F32 | VertexType::Fixed => 4 * components,
            VertexType::F64 => 8 * components,
            VertexType::I2_10_10_10 | VertexType::U2_10_10_10 => 4,
        }
    }

    /// Of one that is stored as integers.
    pub fn is_signed(self) -> bool {
        use VertexType::*;
        matches!(self.kind, I8 | I16 | I32 | Fixed | I2_10_10_10)
    }

    /// The format of what [`Self::unpack`] gives.
    pub fn unpacked(self) -> Self {
        match self.conversion {
            VertexConversion::Integer => Self::WORDS,
            _ => Self::floats(4),
        }
    }

    /// The bits that a shader sees. `bytes` has the attribute's, and may have more.
    pub fn unpack(self, bytes: &[u8]) -> [u32; 4] {
        use VertexType::*;
        let is_signed = self.is_signed();
        let width = 8 * self.bytes() / usize::from(self.components);
        let field = |component: usize| {
            let (shift, bits) = match self.kind {
                I2_10_10_10 | U2_10_10_10 => (10 * component, if component == 3 { 2 } else { 10 }),
                _ => (width * component, width),
            };
            let word = bytes[shift / 8..].iter().take(8).rfold(0, |word, &byte| word << 8 | u64::from(byte));
            let top = word >> (shift % 8) << (64 - bits);
            (if is_signed { top.cast_signed() >> (64 - bits) } else { (top >> (64 - bits)).cast_signed() }, bits)
        };
        let convert = |(value, bits): (i64, usize)| match (self.kind, self.conversion) {
            (F32, _) | (_, VertexConversion::Integer) => value as u32,
            (F16, _) => half::f16::from_bits(value as u16).to_f32().to_bits(),
            (F64, _) => (f64::from_bits(value.cast_unsigned()) as f32).to_bits(),
            (Fixed, _) => (value as f32 / 65536.0).to_bits(),
            (_, VertexConversion::Float) => (value as f32).to_bits(),
            (_, VertexConversion::Normalized) => {
                let largest = (1u64 << (bits - usize::from(is_signed))) - 1;
                ((value as f64 / largest as f64).max(-1.0) as f32).to_bits()
            }
        };
        let is_integer = self.conversion == VertexConversion::Integer;
        let mut words = [0, 0, 0, if is_integer { 1 } else { 1f32.to_bits() }];
        words.iter_mut().take(self.components.into()).enumerate().for_each(|(i, word)| *word = convert(field(i)));
        if self.is_bgra {
            words.swap(0, 2);
        }
        words
    }
}
