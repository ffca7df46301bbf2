//! Packs and unpacks pixels, following the table of formats.

use tepui_ir::expand::polynomial;
use tepui_ir::{Alu, Type, Val, Vals};

use crate::format::{Channel, FormatInfo, Numeric};
use crate::{Format, Swizzle};

pub type Rgba<'b> = [Val<'b>; 4];

pub fn ones(bits: u8) -> u32 {
    ((1u64 << bits) - 1) as u32
}

fn word_of(channel: Channel) -> usize {
    usize::from(channel.shift / 32)
}

pub fn extract<'b>(words: &[Val<'b>], channel: Channel) -> Val<'b> {
    let (word, shift) = (words[word_of(channel)], u32::from(channel.shift % 32));
    match (shift, channel.bits) {
        _ if shift + u32::from(channel.bits) == 32 => word >> shift,
        (8 | 16, 8) => word.apply(Alu::PermuteBytes, 0x8080_8000 | (shift / 8)),
        _ => (word >> shift) & ones(channel.bits),
    }
}

pub fn extract_signed<'b>(words: &[Val<'b>], channel: Channel) -> Val<'b> {
    let above = 32 - u32::from(channel.shift % 32 + channel.bits);
    (words[word_of(channel)] << above).apply(Alu::SShr, 32 - u32::from(channel.bits))
}

/// `value` fits the channel. `pixel_bytes` says which bits of a narrow word need not be kept.
pub fn insert<'b>(words: &mut [Val<'b>], channel: Channel, value: Val<'b>, pixel_bytes: usize) {
    let shift = u32::from(channel.shift % 32);
    let others = ones(8 * pixel_bytes.min(4) as u8) & !(ones(channel.bits) << shift);
    let word = &mut words[word_of(channel)];
    *word = (*word & others) | (value << shift);
}

/// The reciprocal of `max`, nudged if need be so that `max` becomes exactly 1.
pub fn unit_scale(max: u32) -> f32 {
    let scale = 1.0 / max as f32;
    [scale, scale.next_up(), scale.next_down()].into_iter().find(|scale| scale * max as f32 == 1.0).unwrap_or(scale)
}

pub fn from_unorm(value: Val<'_>, max: u32) -> Val<'_> {
    value.to_f32() * unit_scale(max)
}

pub fn from_snorm(value: Val<'_>, bits: u8) -> Val<'_> {
    from_unorm(value, ones(bits - 1)).max(-1.0)
}

pub fn to_unorm(value: Val<'_>, bits: u8) -> Val<'_> {
    unpacked_byte(value).filter(|_| bits == 8).unwrap_or_else(|| (value.saturate() * ones(bits)).round_to_i32())
}

/// The byte that `value` was unpacked from, if it came straight from a texel. Copies then cost no
/// arithmetic.
fn unpacked_byte(value: Val<'_>) -> Option<Val<'_>> {
    let byte = {
        let raw = value.builder().raw();
        let function = &raw.function;
        let with_constant = |value, op| {
            let &[operand, constant] = function.operands_of(value, op)? else { return None };
            Some((operand, function.constant_of(constant)?))
        };
        let (float, scale) = with_constant(value.value, Alu::FMul)?;
        let byte = function.operands_of(float, Alu::SToF)?[0];
        let is_byte = with_constant(byte, Alu::And).is_some_and(|(_, mask)| mask == 255)
            || with_constant(byte, Alu::UShr).is_some_and(|(_, shift)| shift == 24)
            || with_constant(byte, Alu::PermuteBytes).is_some_and(|(_, picks)| picks >> 8 == 0x80_8080);
        (is_byte && scale == unit_scale(255).to_bits().into()).then_some(byte)?
    };
    Some(value.builder().val(byte))
}

/// This curve and its inverse are minimax fits, good to 1/50 of an 8-bit step.
fn linear_from_srgb(srgb: Val<'_>) -> Val<'_> {
    let terms = [0.000_871_7, 0.034_533_58, 0.497_600_9, 0.774_564_27, -0.546_657_9, 0.328_125_66, -0.089_037_87];
    srgb.le(0.04045).select(srgb * (1.0 / 12.92), polynomial(srgb, &terms).min(1.0))
}

fn srgb_from_linear(linear: Val<'_>) -> Val<'_> {
    let root = linear.min(1.0).sqrt().sqrt();
    let curve = polynomial(root, &[-0.064_610_15, 0.196_125_76, 1.122_707_4, -0.335_529_03, 0.081_340_43]);
    linear.gt(0.003_130_8).select(curve, linear * 12.92)
}

/// To an unsigned float with a 5-bit exponent, which is a half without its sign and last bits.
fn to_small_float(value: Val<'_>, bits: u8) -> Val<'_> {
    let dropped = u32::from(15 - bits);
    let infinity = 0x7c00u32 >> dropped;
    let half = value.max(0.0).min(65504.0).pack_half();
    let finite = ((half + ((1u32 << (dropped - 1)) - 1) + ((half >> dropped) & 1)) >> dropped).min(infinity - 1);
    let special = value.differs(value).select(finite.like(infinity | 1), infinity);
    (!value.lt(f32::INFINITY)).select(special, finite)
}

fn unpack_channel<'b>(info: &FormatInfo, words: &[Val<'b>], channel: Channel) -> Val<'b> {
    match info.numeric {
        Numeric::Unorm | Numeric::Srgb => from_unorm(extract(words, channel), ones(channel.bits)),
        Numeric::Snorm => from_snorm(extract_signed(words, channel), channel.bits),
        Numeric::Uint => extract(words, channel),
        Numeric::Sint => extract_signed(words, channel),
        Numeric::Float => match channel.bits {
            32 => words[word_of(channel)].float_from_bits(),
            16 => (words[word_of(channel)] >> u32::from(channel.shift % 32)).unpack_half(),
            bits => (extract(words, channel) << u32::from(15 - bits)).unpack_half(),
        },
        Numeric::SharedExponent => {
            let scale = (extract(words, info.channels[3]) + (127 - 15 - 9)) << 23;
            extract(words, channel).to_f32() * scale.float_from_bits()
        }
    }
}

fn pack_channel(numeric: Numeric, value: Val<'_>, bits: u8) -> Val<'_> {
    let largest_signed = ones(bits - 1) as i32;
    match numeric {
        Numeric::Unorm | Numeric::Srgb => to_unorm(value, bits),
        Numeric::Snorm => (value.clamp(-1.0, 1.0) * largest_signed).round_to_i32() & ones(bits),
        Numeric::Uint | Numeric::Sint | Numeric::Float if bits == 32 => value.bits(),
        Numeric::Uint => value.apply(Alu::UMin, ones(bits)),
        Numeric::Sint => value.clamp(-largest_signed - 1, largest_signed) & ones(bits),
        Numeric::Float if bits == 16 => value.pack_half(),
        Numeric::Float => to_small_float(value, bits),
        Numeric::SharedExponent => unreachable!("`pack` handles it"),
    }
}

/// The type of a format's unpacked channels.
pub fn channel_type(format: Format) -> Type {
    if format.is_integer() { Type::I32 } else { Type::F32 }
}

/// The channels in their stored order, or the depth alone. `linear` undoes the sRGB curve.
pub fn unpack_channels<'b>(format: Format, words: &[Val<'b>], linear: bool) -> Vals<'b> {
    let info = format.info();
    let channels = if info.channels.is_empty() { info.depth.as_slice() } else { info.channels };
    let unpack = |(index, &channel)| {
        let value = unpack_channel(info, words, channel);
        if linear && info.numeric == Numeric::Srgb && info.component_of(index) != Some(3) {
            linear_from_srgb(value)
        } else {
            value
        }
    };
    channels.iter().enumerate().map(unpack).collect()
}

/// Unless the values are known to be `finite`, in a form that keeps infinities from becoming NaNs.
pub fn mix<'b>(first: Val<'b>, second: Val<'b>, weight: Val<'b>, finite: bool) -> Val<'b> {
    if finite {
        return (second - first).fma(weight, first);
    }
    weight.equals(0.0).select(first, second.fma(weight, first * (1.0 - weight)))
}

pub fn swizzle<'b>(channels: &[Val<'b>], picks: [Swizzle; 4]) -> Rgba<'b> {
    picks.map(|pick| pick.pick(channels, channels[0].like(0), channels[0].like(1)))
}

pub fn unpack<'b>(format: Format, words: &[Val<'b>]) -> Rgba<'b> {
    swizzle(&unpack_channels(format, words, true), format.info().swizzle)
}

/// Components outside `write_mask` keep their bits from `old`, and padding becomes one.
pub fn pack<'b>(format: Format, color: Rgba<'b>, write_mask: u8, old: &[Val<'b>]) -> Vals<'b> {
    let info = format.info();
    if info.numeric == Numeric::SharedExponent {
        return [pack_shared_exponent(color)].into_iter().collect();
    }
    let mut words: Vals<'b> = old.iter().map(|word| word.like(0)).collect();
    let mut kept = [0; 4];
    for (index, &channel) in info.channels.iter().enumerate() {
        let shift = u32::from(channel.shift % 32);
        let value = match info.component_of(index) {
            Some(component) if write_mask >> component & 1 == 0 => {
                kept[word_of(channel)] |= ones(channel.bits) << shift;
                continue;
            }
            Some(component) if info.numeric == Numeric::Srgb && component < 3 => srgb_from_linear(color[component]),
            Some(component) => color[component],
            None => color[0].like(1),
        };
        words[word_of(channel)] = words[word_of(channel)] | (pack_channel(info.numeric, value, channel.bits) << shift);
    }
    words.iter().zip(old).zip(kept).map(|((&word, &old), kept)| word | (old & kept)).collect()
}

fn pack_shared_exponent(color: Rgba<'_>) -> Val<'_> {
    let [red, green, blue] = [0, 1, 2].map(|component| color[component].clamp(0.0, 65408.0));
    // Adding half a step first lets a mantissa that rounds up carry into the exponent.
    let exponent = (((red.max(green).max(blue).bits() + (1 << 14)) >> 23) - (127 - 16)).max(0);
    let scale = ((127 + 15 + 9 - exponent) << 23).float_from_bits();
    let [red, green, blue] = [red, green, blue].map(|value| value.fma(scale, 0.5).to_i32());
    red | (green << 9) | (blue << 18) | (exponent << 27)
}
