//! The hardware's uncompressed formats. A format gives only the widths of the channels; other fields say what they
//! mean and where they go.

use std::sync::LazyLock;

use tepui_pipe::format::{Numeric, linear_from_srgb, srgb_from_linear};
use tepui_r600::registers::data_format::*;

use crate::card::Fault;

/// The widths from the lowest bit up, which is the reverse of the formats' names, and whether they hold floats.
fn widths(format: u32) -> Option<(&'static [u8], bool)> {
    let widths: &[u8] = match format {
        F8 => &[8],
        F4_4 => &[4, 4],
        F3_3_2 => &[2, 3, 3],
        F16 | F16_FLOAT => &[16],
        F8_8 => &[8, 8],
        F5_6_5 => &[5, 6, 5],
        F6_5_5 => &[5, 5, 6],
        F1_5_5_5 => &[5, 5, 5, 1],
        F4_4_4_4 => &[4; 4],
        F5_5_5_1 => &[1, 5, 5, 5],
        F32 | F32_FLOAT => &[32],
        F16_16 | F16_16_FLOAT => &[16, 16],
        F8_24 => &[24, 8],
        F24_8 => &[8, 24],
        F10_11_11 | F10_11_11_FLOAT => &[11, 11, 10],
        F11_11_10 | F11_11_10_FLOAT => &[10, 11, 11],
        F2_10_10_10 => &[10, 10, 10, 2],
        F8_8_8_8 => &[8; 4],
        F10_10_10_2 => &[2, 10, 10, 10],
        X24_8_32_FLOAT => &[32, 8],
        F32_32 | F32_32_FLOAT => &[32, 32],
        F16_16_16_16 | F16_16_16_16_FLOAT => &[16; 4],
        F32_32_32_32 | F32_32_32_32_FLOAT => &[32; 4],
        F5_9_9_9_SHAREDEXP => &[9, 9, 9, 5],
        _ => return None,
    };
    Some((
        widths,
        matches!(
            format,
            F16_FLOAT
                | F32_FLOAT
                | F16_16_FLOAT
                | F10_11_11_FLOAT
                | F11_11_10_FLOAT
                | X24_8_32_FLOAT
                | F32_32_FLOAT
                | F16_16_16_16_FLOAT
                | F32_32_32_32_FLOAT
        ),
    ))
}

static LINEAR_FROM_SRGB: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| linear_from_srgb(code as f64 / 255.0) as f32));

#[derive(Clone, Copy, Debug)]
pub struct Channel {
    pub shift: u8,
    pub bits: u8,
    pub numeric: Numeric,
}

impl Channel {
    pub const fn new(bits: u8, numeric: Numeric) -> Self {
        Self { shift: 0, bits, numeric }
    }

    pub fn max(self) -> u32 {
        u32::MAX >> (32 - self.bits)
    }

    pub fn mask(self) -> u128 {
        u128::from(self.max()) << self.shift
    }

    /// From a float's bits or an integer to the channel's bits, not yet in their place.
    #[inline(always)]
    pub fn pack(self, value: u32) -> u32 {
        let unit = || f64::from(f32::from_bits(value)).clamp(0.0, 1.0);
        match (self.numeric, self.bits) {
            (Numeric::Unorm, 8) => (unit() * 255.0 + 0.5) as u32,
            // Depth survives the way through a float only if the product is exact.
            (Numeric::Unorm, 24) => (unit() * f64::from(self.max()) + 0.5) as u32,
            (Numeric::Srgb, _) => (srgb_from_linear(unit()) * f64::from(self.max()) + 0.5) as u32,
            (numeric, bits) => numeric.pack(value, bits) & self.max(),
        }
    }

    #[inline]
    pub fn unpack(self, stored: u32) -> u32 {
        match (self.numeric, self.bits) {
            (Numeric::Unorm, 8) => (stored as f32 / 255.0).to_bits(),
            (Numeric::Srgb, 8) => LINEAR_FROM_SRGB[stored as usize & 0xff].to_bits(),
            (numeric, bits) => numeric.unpack(stored, bits),
        }
    }

    #[inline]
    pub fn get(self, element: u128) -> u32 {
        self.unpack((element >> self.shift) as u32 & self.max())
    }

    pub fn is_integer(self) -> bool {
        matches!(self.numeric, Numeric::Uint | Numeric::Sint)
    }
}

#[derive(Clone, Debug)]
pub struct Codec {
    pub bytes: u32,
    pub channels: Vec<Channel>,
    shares_exponent: bool,
    pub(super) is_rgba8: bool,
}

impl Codec {
    /// `numeric` gives the meaning of each channel that is no float, from its number, its width and how many there are.
    pub fn new(format: u32, numeric: impl Fn(usize, u8, usize) -> Numeric) -> Result<Self, Fault> {
        let (widths, floats) = widths(format).ok_or_else(|| Fault::not_modelled(format_args!("format {format:#x}")))?;
        let shares_exponent = format == F5_9_9_9_SHAREDEXP;
        let mut shift = 0;
        let mut channels = Vec::new();
        for (index, &bits) in widths.iter().enumerate() {
            let numeric = if floats && bits > 8 { Numeric::Float } else { numeric(index, bits, widths.len()) };
            if numeric == Numeric::Srgb && bits != 8 {
                return Err(Fault::Invalid(format!("format {format:#x} cannot be sRGB")));
            }
            channels.push(Channel { shift, bits, numeric: if shares_exponent { Numeric::Float } else { numeric } });
            shift += bits;
        }
        let is_rgba8 = format == F8_8_8_8 && channels.iter().all(|channel| channel.numeric == Numeric::Unorm);
        Ok(Self { bytes: u32::from(shift).next_power_of_two() / 8, channels, shares_exponent, is_rgba8 })
    }

    /// Whether a format holds depth and stencil.
    pub fn is_depth_stencil(format: u32) -> bool {
        matches!(format, F8_24 | F24_8 | X24_8_32_FLOAT)
    }

    /// The channels in their stored order. Those that it lacks are 0, 0, 0 and 1.
    #[inline]
    pub fn decode(&self, element: u128) -> [u32; 4] {
        // Most texels are four bytes of this kind.
        if self.is_rgba8 {
            let unit = |byte: usize| (f32::from((element >> (8 * byte)) as u8) / 255.0).to_bits();
            return [unit(0), unit(1), unit(2), unit(3)];
        }
        let mut value = [0, 0, 0, self.channels[0].numeric.one()];
        if self.shares_exponent {
            return tepui_pipe::Format::Rgb9E5.decode(&element.to_le_bytes());
        }
        for (value, channel) in value.iter_mut().zip(&self.channels) {
            *value = channel.get(element);
        }
        value
    }
}

/// An element's bits. The usual sizes are spelled out, since a copy of unknown length is a call.
#[inline]
pub fn load(bytes: &[u8]) -> u128 {
    match *bytes {
        [a] => a.into(),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c] => u32::from_le_bytes([a, b, c, 0]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            u128::from_le_bytes(padded)
        }
    }
}

#[inline]
pub fn store(bytes: &mut [u8], element: u128) {
    match bytes.len() {
        1 => bytes[0] = element as u8,
        4 => bytes.copy_from_slice(&(element as u32).to_le_bytes()),
        len => bytes.copy_from_slice(&element.to_le_bytes()[..len]),
    }
}
