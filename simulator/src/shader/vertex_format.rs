//! How a vertex fetch turns bytes into values.

use half::f16;
use tepui_r600::{Format, NumFormat};

use super::Fault;

/// The hardware's number, each component's bits from the lowest up, and whether they are floats.
const LAYOUTS: &[(u8, &[u32], bool)] = &[
    (0x01, &[8], false),
    (0x02, &[4, 4], false),
    (0x05, &[16], false),
    (0x06, &[16], true),
    (0x07, &[8, 8], false),
    (0x08, &[5, 6, 5], false),
    (0x0a, &[5, 5, 5, 1], false),
    (0x0b, &[4, 4, 4, 4], false),
    (0x0c, &[1, 5, 5, 5], false),
    (0x0d, &[32], false),
    (0x0e, &[32], true),
    (0x0f, &[16, 16], false),
    (0x10, &[16, 16], true),
    (0x16, &[11, 11, 10], true),
    (0x19, &[10, 10, 10, 2], false),
    (0x1a, &[8, 8, 8, 8], false),
    (0x1b, &[2, 10, 10, 10], false),
    (0x1d, &[32, 32], false),
    (0x1e, &[32, 32], true),
    (0x1f, &[16, 16, 16, 16], false),
    (0x20, &[16, 16, 16, 16], true),
    (0x22, &[32, 32, 32, 32], false),
    (0x23, &[32, 32, 32, 32], true),
    (0x2c, &[8, 8, 8], false),
    (0x2d, &[16, 16, 16], false),
    (0x2e, &[16, 16, 16], true),
    (0x2f, &[32, 32, 32], false),
    (0x30, &[32, 32, 32], true),
];

pub(super) struct VertexFormat {
    format: Format,
    widths: &'static [u32],
    is_float: bool,
}

impl VertexFormat {
    pub fn new(format: Format) -> Result<Self, Fault> {
        match LAYOUTS.iter().find(|layout| layout.0 == format.data) {
            Some(&(_, widths, is_float)) if format.endian_swap == 0 => Ok(Self { format, widths, is_float }),
            _ => Err(Fault::NotModelled(format!("vertex fetches of {format:?}"))),
        }
    }

    pub fn bytes(&self) -> usize {
        self.widths.iter().sum::<u32>() as usize / 8
    }

    /// That of a component, or of the whole where they are packed.
    pub fn alignment(&self) -> u32 {
        if self.widths[0].is_multiple_of(8) { self.widths[0] / 8 } else { self.bytes() as u32 }
    }

    pub fn one(&self) -> u32 {
        if self.format.number == NumFormat::Int && !self.is_float { 1 } else { 1f32.to_bits() }
    }

    pub fn decode(&self, bytes: &[u8]) -> [u32; 4] {
        let mut padded = [0; 16];
        padded[..bytes.len()].copy_from_slice(bytes);
        let mut rest = u128::from_le_bytes(padded);
        let mut value = [0, 0, 0, self.one()];
        for (component, &width) in value.iter_mut().zip(self.widths) {
            *component = self.convert(rest as u32 & u32::MAX >> (32 - width), width);
            rest >>= width;
        }
        value
    }

    fn convert(&self, stored: u32, width: u32) -> u32 {
        if self.is_float {
            // The small floats are halves without the sign and the last bits.
            let half = |shift| f16::from_bits((stored << shift) as u16).to_f32().to_bits();
            return if width == 32 { stored } else { half(15u32.saturating_sub(width)) };
        }
        let Format { number, signed, no_zero, .. } = self.format;
        let integer = if signed { i64::from((stored << (32 - width)) as i32 >> (32 - width)) } else { stored.into() };
        let (value, largest) = (integer as f64, f64::from(u32::MAX >> (32 - width)));
        let float = match number {
            NumFormat::Int => return integer as u32,
            NumFormat::Scaled => value,
            NumFormat::Norm if !signed => value / largest,
            NumFormat::Norm if no_zero => (2.0 * value + 1.0) / largest,
            NumFormat::Norm => (value / (largest / 2.0).floor()).max(-1.0),
        };
        (float as f32).to_bits()
    }
}
