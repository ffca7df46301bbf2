//! The buffers that a config describes.

use tepui_pipe::{Device, Format, Usage};

const DEPTHS: [Option<Format>; 4] = [None, Some(Format::D16Unorm), Some(Format::X8D24Unorm), Some(Format::S8D24Unorm)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Formats {
    pub color: Format,
    pub depth_stencil: Option<Format>,
    pub samples: u32,
    pub has_accumulation: bool,
}

impl Formats {
    /// Every number of samples and depth buffer that the device can give a colour buffer.
    pub fn around(color: Format, device: &dyn Device) -> impl Iterator<Item = Self> {
        let renders = move |format| device.supports(format, Usage::Render);
        let all = [1].iter().chain(device.caps().sample_counts).flat_map(move |&samples| {
            DEPTHS.map(|depth_stencil| Self { color, depth_stencil, samples, has_accumulation: false })
        });
        all.filter(move |formats| renders(color) && formats.depth_stencil.is_none_or(renders))
    }

    /// Of red, green, blue and alpha.
    pub fn color_bits(&self) -> [i32; 4] {
        let info = self.color.info();
        info.swizzle.map(|source| info.channels.get(source as usize).map_or(0, |channel| channel.bits.into()))
    }

    pub fn depth_bits(&self) -> i32 {
        self.depth_stencil.and_then(|format| format.info().depth).map_or(0, |channel| channel.bits.into())
    }

    pub fn stencil_bits(&self) -> i32 {
        self.depth_stencil.and_then(|format| format.info().stencil).map_or(0, |channel| channel.bits.into())
    }

    /// As the APIs count them: none, unless there are several.
    pub fn multisamples(&self) -> i32 {
        if self.samples > 1 { self.samples as i32 } else { 0 }
    }

    /// With the sRGB curve, where there is such a format.
    pub fn srgb(self) -> Option<Self> {
        let color = match self.color {
            Format::Rgba8Unorm => Format::Rgba8Srgb,
            Format::Rgbx8Unorm => Format::Rgbx8Srgb,
            _ => return None,
        };
        Some(Self { color, ..self })
    }

    /// In the order that windows have, so that presenting is a copy.
    pub fn blue_first(self) -> Self {
        let color = match self.color {
            Format::Rgba8Unorm => Format::Bgra8Unorm,
            Format::Rgbx8Unorm => Format::Bgrx8Unorm,
            Format::Rgba8Srgb => Format::Bgra8Srgb,
            Format::Rgbx8Srgb => Format::Bgrx8Srgb,
            other => other,
        };
        Self { color, ..self }
    }
}
