//! The Vulkan format that holds each of `pipe`'s.
//!
//! Each component lies in Vulkan's component of that name, so that draws, blending and borders need no swizzle:
//! luminance and intensity are red, and a format with alpha but no blue is stored with all four.

use ash::vk::{self, Format as F, FormatFeatureFlags as Can};
use tepui_pipe::format::Numeric;
use tepui_pipe::{Aspects, Format, Swizzle};
use tepui_translators::spirv::Scalar;

use crate::gpu::Gpu;

#[derive(Clone, Copy)]
pub struct Stored {
    pub format: vk::Format,
    /// The same bits with no sRGB curve.
    pub linear: vk::Format,
    /// How colour or depth lies in a buffer, except that 24 bits of depth are the low ones.
    pub held: Format,
    pub aspects: vk::ImageAspectFlags,
    pub features: Can,
    pub can_render: bool,
}

impl Stored {
    /// The first candidate that can be rendered to, or else sampled.
    pub fn choose(gpu: &Gpu, format: Format) -> Option<Self> {
        let attachment = match format.aspects() {
            Aspects::COLOR if format.is_integer() => Can::COLOR_ATTACHMENT,
            Aspects::COLOR => Can::COLOR_ATTACHMENT | Can::COLOR_ATTACHMENT_BLEND,
            _ => Can::DEPTH_STENCIL_ATTACHMENT,
        };
        let usable = candidates(gpu, format).into_iter().filter_map(|(held, [format, linear])| {
            let features = gpu.format_properties(format).optimal_tiling_features
                & gpu.format_properties(linear).optimal_tiling_features;
            let can_render = features.contains(attachment) && held != Format::Rgb9E5;
            let stored = Self { format, linear, held, aspects: aspects_of(format), features, can_render };
            features.contains(Can::SAMPLED_IMAGE | Can::TRANSFER_SRC | Can::TRANSFER_DST).then_some(stored)
        });
        usable.min_by_key(|stored| !stored.can_render)
    }

    pub fn viewed(&self, has_curve: bool) -> vk::Format {
        if has_curve { self.format } else { self.linear }
    }
}

fn aspects_of(format: vk::Format) -> vk::ImageAspectFlags {
    aspect_flags(match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspects::DEPTH,
        F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => Aspects::DEPTH | Aspects::STENCIL,
        F::S8_UINT => Aspects::STENCIL,
        _ => Aspects::COLOR,
    })
}

/// Vulkan numbers them as `pipe` does.
pub fn aspect_flags(aspects: Aspects) -> vk::ImageAspectFlags {
    vk::ImageAspectFlags::from_raw(aspects.bits().into())
}

fn candidates(gpu: &Gpu, format: Format) -> Vec<(Format, [vk::Format; 2])> {
    let [d24, d24_s8] = [F::X8_D24_UNORM_PACK32, F::D24_UNORM_S8_UINT].map(|it| (Format::X8D24Unorm, [it; 2]));
    let [d32, d32_s8] = [F::D32_SFLOAT, F::D32_SFLOAT_S8_UINT].map(|it| (Format::D32Float, [it; 2]));
    match format {
        Format::D16Unorm => vec![(format, [F::D16_UNORM; 2])],
        Format::X8D24Unorm => vec![d24, d24_s8, d32],
        Format::S8D24Unorm => vec![d24_s8, d32_s8],
        Format::D32Float => vec![d32],
        Format::D32FloatS8 => vec![d32_s8],
        Format::S8Uint => vec![(format, [F::S8_UINT; 2]), d24_s8, d32_s8],
        _ if format.info().compressed && gpu.adapter.features.texture_compression_bc != vk::FALSE => {
            exact(format).map(|pair| (format, pair)).into_iter().collect()
        }
        _ if format.fallback().is_some() => Vec::new(),
        _ => {
            [Some(format), wider(format)].into_iter().flatten().filter_map(|held| Some((held, exact(held)?))).collect()
        }
    }
}

/// The narrowest with four equal channels, in order, that holds its values.
fn wider(format: Format) -> Option<Format> {
    let own = format.info();
    let bits = own.channels.iter().map(|channel| channel.bits).max()?.next_power_of_two().max(8);
    Format::ALL.iter().copied().find(|other| {
        let other = other.info();
        (other.numeric, other.swizzle, other.bytes * 2) == (own.numeric, Swizzle::IDENTITY, bits.into())
            && other.channels.first().is_some_and(|channel| channel.bits == bits)
    })
}

/// The one with the same bits, and that one with no sRGB curve.
fn exact(format: Format) -> Option<[vk::Format; 2]> {
    use Format::*;
    let info = format.info();
    let linear = match format {
        Bgra8Unorm | Bgrx8Unorm | Bgra8Srgb | Bgrx8Srgb => F::B8G8R8A8_UNORM,
        B5G6R5Unorm => F::R5G6B5_UNORM_PACK16,
        A4B4G4R4Unorm => F::R4G4B4A4_UNORM_PACK16,
        A1B5G5R5Unorm => F::R5G5B5A1_UNORM_PACK16,
        B5G5R5A1Unorm => F::A1R5G5B5_UNORM_PACK16,
        Rgb10A2Unorm | Rgb10X2Unorm => F::A2B10G10R10_UNORM_PACK32,
        Rgb10A2Uint => F::A2B10G10R10_UINT_PACK32,
        Rg11B10Float => F::B10G11R11_UFLOAT_PACK32,
        Rgb9E5 => F::E5B9G9R9_UFLOAT_PACK32,
        Bc1Rgb | Bc1Srgb => F::BC1_RGB_UNORM_BLOCK,
        Bc1Rgba | Bc1Srgba => F::BC1_RGBA_UNORM_BLOCK,
        Bc2 | Bc2Srgb => F::BC2_UNORM_BLOCK,
        Bc3 | Bc3Srgb => F::BC3_UNORM_BLOCK,
        Bc4Unorm => F::BC4_UNORM_BLOCK,
        Bc4Snorm => F::BC4_SNORM_BLOCK,
        Bc5Unorm => F::BC5_UNORM_BLOCK,
        Bc5Snorm => F::BC5_SNORM_BLOCK,
        _ if (0..info.channels.len()).all(|index| info.component_of(index).is_none_or(|it| it == index)) => {
            array(format)?
        }
        _ => return None,
    };
    let to_curve = match info.numeric {
        Numeric::Srgb if info.compressed => 1,
        Numeric::Srgb => 6,
        _ => 0,
    };
    Some([F::from_raw(linear.as_raw() + to_curve), linear])
}

/// The one with the same equal channels, whatever they stand for, and no sRGB curve.
pub fn array(format: Format) -> Option<vk::Format> {
    let info = format.info();
    let bits = info.channels.first()?.bits;
    // Each family runs UNORM, SNORM, USCALED, SSCALED, UINT, SINT, SFLOAT, or the last three of those.
    let family = match bits {
        8 => [F::R8_UINT, F::R8G8_UINT, F::R8G8B8_UINT, F::R8G8B8A8_UINT],
        16 => [F::R16_UINT, F::R16G16_UINT, F::R16G16B16_UINT, F::R16G16B16A16_UINT],
        32 => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT],
        _ => return None,
    };
    let step = match info.numeric {
        Numeric::Unorm | Numeric::Srgb => -4,
        Numeric::Snorm => -3,
        Numeric::Uint => 0,
        Numeric::Sint => 1,
        Numeric::Float | Numeric::SharedExponent => 2,
    };
    Some(F::from_raw(family[info.channels.len() - 1].as_raw() + step))
}

/// The component of the stored format that each of red, green, blue and alpha reads.
pub fn components(format: Format) -> [Swizzle; 4] {
    let info = format.info();
    info.swizzle.map(|from| match from {
        Swizzle::Zero | Swizzle::One => from,
        channel => Swizzle::IDENTITY[info.component_of(channel as usize).expect("it is read")],
    })
}

/// A bit for each component that the format has of its own, from red.
pub fn own_components(format: Format) -> u8 {
    (0..).zip(components(format)).map(|(index, from)| u8::from(from as u8 == index) << index).sum()
}

pub fn scalar(format: Format) -> Scalar {
    match format.info().numeric {
        Numeric::Uint => Scalar::Uint,
        Numeric::Sint => Scalar::Sint,
        _ => Scalar::Float,
    }
}
