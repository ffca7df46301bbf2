//! From `pipe`'s formats to the hardware's.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Aspects, Format, Swizzle, Usage};
use tepui_r600::registers::{comp_swap, data_format, num_format, number_type};

/// The format whose bits a texture holds. Depths of 24 bits differ from it still: they lie below their stencil.
pub fn stored(format: Format) -> Format {
    match format {
        // The curve goes on the first three channels, whatever they hold.
        Format::L8Srgb => Format::Rgbx8Srgb,
        Format::La8Srgb => Format::Rgba8Srgb,
        Format::A1B5G5R5Unorm => Format::B5G5R5A1Unorm,
        Format::S8Uint => Format::S8D24Unorm,
        _ => format,
    }
}

/// The format that carries elements of this size through a shader unchanged.
pub fn raw(bytes: usize) -> Format {
    match bytes {
        1 => Format::R8Unorm,
        2 => Format::Rg8Unorm,
        4 => Format::Rgba8Unorm,
        8 => Format::Rgba16Uint,
        _ => Format::Rgba32Uint,
    }
}

/// The number of a stored format, for samplers and colour targets alike.
pub fn number(format: Format) -> Option<u32> {
    use data_format::*;
    let info = format.info();
    let by_numeric = |plain, float| if info.numeric == Numeric::Float { float } else { plain };
    Some(match format {
        Format::Bc1Rgb | Format::Bc1Rgba | Format::Bc1Srgb | Format::Bc1Srgba => BC1,
        Format::Bc2 | Format::Bc2Srgb => BC2,
        Format::Bc3 | Format::Bc3Srgb => BC3,
        Format::Bc4Unorm | Format::Bc4Snorm => BC4,
        Format::Bc5Unorm | Format::Bc5Snorm => BC5,
        Format::D16Unorm => F16,
        Format::X8D24Unorm | Format::S8D24Unorm => F8_24,
        Format::D32Float => F32_FLOAT,
        Format::D32FloatS8 => X24_8_32_FLOAT,
        _ => match (info.channels.len(), info.channels.first()?.bits) {
            (1, 8) => F8,
            (2, 8) => F8_8,
            (4, 8) => F8_8_8_8,
            (1, 16) => by_numeric(F16, F16_FLOAT),
            (2, 16) => by_numeric(F16_16, F16_16_FLOAT),
            (4, 16) => by_numeric(F16_16_16_16, F16_16_16_16_FLOAT),
            (1, 32) => by_numeric(F32, F32_FLOAT),
            (2, 32) => by_numeric(F32_32, F32_32_FLOAT),
            (4, 32) => by_numeric(F32_32_32_32, F32_32_32_32_FLOAT),
            (3, 5) => F5_6_5,
            (4, 4) => F4_4_4_4,
            (4, 5) => F1_5_5_5,
            (4, 9) => F5_9_9_9_SHAREDEXP,
            (4, 10) => F2_10_10_10,
            (3, 11) => F10_11_11_FLOAT,
            _ => return None,
        },
    })
}

/// All four generations have the same ones.
pub fn supports(format: Format, usage: Usage) -> bool {
    let info = format.info();
    let renders = !info.compressed && info.numeric != Numeric::SharedExponent;
    number(stored(format)).is_some() && (usage == Usage::Sample || renders)
}

/// How a sampler or a vertex fetch makes channels of an element.
#[derive(Clone, Copy)]
pub struct Reading {
    pub data_format: u32,
    pub num_format: u32,
    pub is_signed: bool,
    /// The channel that each of red, green, blue and alpha reads.
    pub channels: [Swizzle; 4],
}

impl Reading {
    /// Of the texels of a format that is supported, in memory that holds `stored`.
    pub fn new(format: Format, stored: Format) -> Self {
        let (info, held) = (format.info(), stored.info());
        let moved = |channel: Swizzle| match info.component_of(channel as usize) {
            Some(component) if !matches!(channel, Swizzle::Zero | Swizzle::One) => held.swizzle[component],
            _ => channel,
        };
        Self {
            data_format: number(stored).expect("the format is supported"),
            num_format: if stored.is_integer() { num_format::INT } else { num_format::NORM },
            is_signed: matches!(held.numeric, Numeric::Snorm | Numeric::Sint),
            channels: info.swizzle.map(moved),
        }
    }

    /// Of the stencil values that lie beside depths.
    pub(super) fn of_stencil(stored: Format) -> Self {
        Self { num_format: num_format::INT, channels: [Swizzle::Y; 4], ..Self::new(stored, stored) }
    }
}

/// How a colour target makes an element of an export.
pub struct Writing {
    pub number_type: u32,
    pub swap: u32,
    pub clamps: bool,
    pub can_blend: bool,
    /// Whether 16 bits to a channel of the export lose nothing.
    pub takes_halves: bool,
}

impl Writing {
    pub fn new(stored: Format) -> Self {
        let info = stored.info();
        let can_blend = stored.aspects() == Aspects::COLOR && !stored.is_integer();
        let bits = info.channels.first().map_or(32, |channel| channel.bits);
        Self {
            number_type: match info.numeric {
                Numeric::Unorm => number_type::UNORM,
                Numeric::Snorm => number_type::SNORM,
                Numeric::Srgb => number_type::SRGB,
                Numeric::Uint => number_type::UINT,
                Numeric::Sint => number_type::SINT,
                Numeric::Float | Numeric::SharedExponent => number_type::FLOAT,
            },
            swap: match (info.channels.len(), info.component_of(0), info.component_of(1)) {
                (1, Some(3), _) | (4, Some(3), Some(0)) => comp_swap::ALT_REV,
                (2, _, Some(3)) | (4, Some(2), _) => comp_swap::ALT,
                (3, Some(2), _) | (4, Some(3), _) => comp_swap::STD_REV,
                _ => comp_swap::STD,
            },
            clamps: can_blend && info.numeric != Numeric::Float,
            can_blend,
            takes_halves: can_blend && bits <= if info.numeric == Numeric::Float { 16 } else { 11 },
        }
    }
}
