//! The codec for one uncompressed pixel.

use half::f16;

use super::{Channel, Format, FormatInfo, Numeric};

/// A pixel's bits, as little-endian words.
#[derive(Clone, Copy, Default)]
pub(super) struct Pixel([u32; 4]);

impl Pixel {
    pub fn load(bytes: &[u8]) -> Self {
        let mut padded = [0; 16];
        padded[..bytes.len()].copy_from_slice(bytes);
        Self(bytemuck::cast::<_, [u32; 4]>(padded).map(u32::from_le))
    }

    pub fn bytes(self) -> [u8; 16] {
        bytemuck::cast(self.0.map(u32::to_le))
    }

    pub fn get(self, channel: Channel) -> u32 {
        (self.0[usize::from(channel.shift / 32)] >> (channel.shift % 32)) & ones(channel.bits)
    }

    pub fn set(&mut self, channel: Channel, value: u32) {
        let word = &mut self.0[usize::from(channel.shift / 32)];
        let mask = ones(channel.bits) << (channel.shift % 32);
        *word = (*word & !mask) | ((value << (channel.shift % 32)) & mask);
    }
}

#[inline]
pub(super) fn ones(bits: u8) -> u32 {
    u32::MAX >> (32 - bits)
}

#[inline]
fn sign_extend(stored: u32, bits: u8) -> i32 {
    (stored << (32 - bits)) as i32 >> (32 - bits)
}

/// The nearest to a number below 2^31 in size, or zero for a NaN. A cast would not become vector code.
#[inline(always)]
fn whole(value: f32) -> i32 {
    (f64::from(if value.is_nan() { 0.0 } else { value }) + (3u64 << 51) as f64).to_bits() as i32
}

fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127) as u32) << 23)
}

impl Numeric {
    /// The value one, as a float's bits or an integer.
    pub fn one(self) -> u32 {
        if matches!(self, Self::Uint | Self::Sint) { 1 } else { 1f32.to_bits() }
    }

    /// Quantises a float's bits or an integer. The sRGB curve is the caller's to apply.
    ///
    /// Up to 24 bits the product is rounded to `f32` first, as it is in a shader, so that a clear
    /// and a draw store the same bits.
    #[inline(always)]
    pub fn pack(self, value: u32, bits: u8) -> u32 {
        let float = f32::from_bits(value);
        let max = ones(bits);
        match (self, bits) {
            (Self::Unorm, 32) => (f64::from(float) * f64::from(max)).round_ties_even() as u32,
            (Self::Unorm | Self::Srgb, _) => whole(float.clamp(0.0, 1.0) * max as f32) as u32,
            (Self::Snorm, 32) => {
                (f64::from(float.clamp(-1.0, 1.0)) * f64::from(i32::MAX)).round_ties_even() as i32 as u32
            }
            (Self::Snorm, _) => whole(float.clamp(-1.0, 1.0) * (max / 2) as f32) as u32,
            (Self::Uint, _) => value.min(max),
            (Self::Sint, _) => (value as i32).clamp(!(max / 2) as i32, (max / 2) as i32) as u32,
            (_, 32) => value,
            (_, 16) => f16::from_f32(float).to_bits().into(),
            _ => pack_unsigned_float(float, bits - 5),
        }
    }

    /// The reverse of [`Self::pack`].
    #[inline(always)]
    pub fn unpack(self, stored: u32, bits: u8) -> u32 {
        let max = ones(bits);
        match (self, bits) {
            (Self::Unorm, 32) => ((f64::from(stored) / f64::from(max)) as f32).to_bits(),
            (Self::Unorm | Self::Srgb, _) => (stored as f32 / max as f32).to_bits(),
            (Self::Snorm, _) => (sign_extend(stored, bits) as f32 / (max / 2) as f32).max(-1.0).to_bits(),
            (Self::Sint, _) => sign_extend(stored, bits) as u32,
            (Self::Uint, _) | (_, 32) => stored,
            (_, 16) => f16::from_bits(stored as u16).to_f32().to_bits(),
            // These are halves without the sign and the last bits of the mantissa.
            _ => f16::from_bits((stored << (15 - bits)) as u16).to_f32().to_bits(),
        }
    }
}

/// OpenGL ES 3.0, sections 2.1.3 and 2.1.4.
fn pack_unsigned_float(value: f32, mantissa_bits: u8) -> u32 {
    let infinity = 31 << mantissa_bits;
    if value.is_nan() {
        infinity | ones(mantissa_bits)
    } else if value == f32::INFINITY {
        infinity
    } else if value <= 0.0 {
        0
    } else {
        let exponent = binary_exponent(value).clamp(-14, 15);
        let mantissa = (value * power_of_two(i32::from(mantissa_bits) - exponent)).round_ties_even() as u32;
        // A normal mantissa's leading one carries into the exponent.
        (((exponent + 14) as u32) << mantissa_bits).saturating_add(mantissa).min(infinity - 1)
    }
}

fn binary_exponent(positive: f32) -> i32 {
    (positive.to_bits() >> 23) as i32 - 127
}

/// OpenGL ES 3.0, section 3.8.3.2.
fn pack_shared_exponent(color: [u32; 4]) -> [u32; 4] {
    let [red, green, blue, _] = color.map(f32::from_bits).map(|c| if c > 0.0 { c.min(65408.0) } else { 0.0 });
    let largest = red.max(green).max(blue);
    let mantissa = |value: f32, exponent: i32| (f64::from(value * power_of_two(24 - exponent)) + 0.5) as u32;
    let mut exponent = binary_exponent(largest).max(-16) + 16;
    if mantissa(largest, exponent) == 512 {
        exponent += 1;
    }
    [mantissa(red, exponent), mantissa(green, exponent), mantissa(blue, exponent), exponent as u32]
}

pub fn srgb_from_linear(linear: f64) -> f64 {
    if linear < 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

pub fn linear_from_srgb(srgb: f64) -> f64 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

impl FormatInfo {
    /// Which of red, green, blue and alpha a stored channel takes; `None` for padding.
    pub fn component_of(&self, channel: usize) -> Option<usize> {
        self.swizzle.iter().position(|&swizzle| swizzle as usize == channel)
    }

    pub(super) fn pack_color(&self, color: [u32; 4]) -> Pixel {
        let mut pixel = Pixel::default();
        if self.numeric == Numeric::SharedExponent {
            for (&channel, stored) in self.channels.iter().zip(pack_shared_exponent(color)) {
                pixel.set(channel, stored);
            }
            return pixel;
        }
        for (index, &channel) in self.channels.iter().enumerate() {
            let value = self.component_of(index).map_or(self.numeric.one(), |component| color[component]);
            pixel.set(channel, self.numeric.pack(value, channel.bits));
        }
        pixel
    }

    pub(super) fn unpack_color(&self, pixel: Pixel) -> [u32; 4] {
        let mut values = [0; 4];
        for (value, &channel) in values.iter_mut().zip(self.channels) {
            let stored = pixel.get(channel);
            *value = if self.numeric == Numeric::SharedExponent {
                (stored as f32 * power_of_two(pixel.get(self.channels[3]) as i32 - 24)).to_bits()
            } else {
                self.numeric.unpack(stored, channel.bits)
            };
        }
        self.swizzle.map(|swizzle| swizzle.pick(&values, 0, self.numeric.one()))
    }

    fn apply_curve(&self, mut color: [u32; 4], curve: fn(f64) -> f64) -> [u32; 4] {
        if self.numeric == Numeric::Srgb {
            for value in &mut color[..3] {
                *value = (curve(f32::from_bits(*value).into()) as f32).to_bits();
            }
        }
        color
    }
}

impl FormatInfo {
    /// One uncompressed pixel, in the first [`Self::bytes`] of the result.
    ///
    /// `value` is the bits of four linear floats, or four integers; or a float depth and a stencil
    /// value. Each is clamped to what the format holds, and rounded to nearest even.
    pub fn encode(&self, value: [u32; 4]) -> [u8; 16] {
        let mut pixel = self.pack_color(self.apply_curve(value, srgb_from_linear));
        if let Some(depth) = self.depth {
            pixel.set(depth, self.numeric.pack(value[0], depth.bits));
        }
        if let Some(stencil) = self.stencil {
            pixel.set(stencil, Numeric::Uint.pack(value[1], stencil.bits));
        }
        pixel.bytes()
    }

    /// The reverse of [`Self::encode`], for the pixel that `bytes` starts with.
    pub fn decode(&self, bytes: &[u8]) -> [u32; 4] {
        let pixel = Pixel::load(&bytes[..self.bytes]);
        let mut value = self.apply_curve(self.unpack_color(pixel), linear_from_srgb);
        if let Some(depth) = self.depth {
            value[0] = self.numeric.unpack(pixel.get(depth), depth.bits);
        }
        if let Some(stencil) = self.stencil {
            value[1] = pixel.get(stencil);
        }
        value
    }
}

impl Format {
    /// As [`FormatInfo::encode`].
    pub fn encode(self, value: [u32; 4]) -> [u8; 16] {
        self.info().encode(value)
    }

    /// As [`FormatInfo::decode`].
    pub fn decode(self, bytes: &[u8]) -> [u32; 4] {
        self.info().decode(bytes)
    }
}
