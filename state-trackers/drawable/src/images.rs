//! A drawable's images, at one size.

use tepui_pipe::{self as pipe, Blit, DeviceRef, Format, Region, Surface, TextureDesc, TextureRef};

use crate::Formats;
use crate::window::{self, Screen};

/// Signed, and finer than the 16 bits that configs report.
const ACCUMULATION_FORMAT: Format = Format::Rgba32Float;

pub struct Images {
    device: DeviceRef,
    desc: TextureDesc,
    /// The back buffer, or the only one.
    pub color: Box<dyn Surface>,
    pub depth_stencil: Option<TextureRef>,
    /// Of two buffers. Until it is asked for, the window alone has its picture.
    pub front: Option<Box<dyn Surface>>,
    accumulation: Option<TextureRef>,
}

impl Images {
    pub fn new(device: &DeviceRef, formats: Formats, size: [u32; 2]) -> pipe::Result<Self> {
        // A pbuffer may be empty and a window may be huge; a texture is neither.
        let [width, height] = size.map(|extent| extent.clamp(1, device.caps().max_texture_size));
        let desc = TextureDesc::image(formats.color, width, height, formats.samples);
        let color = device.clone().create_surface(&desc)?;
        let create = |format| device.create_texture(&TextureDesc { format, ..desc });
        let depth_stencil = formats.depth_stencil.map(create).transpose()?;
        Ok(Self { device: device.clone(), desc, color, depth_stencil, front: None, accumulation: None })
    }

    /// A new one starts with what `screen` last showed.
    pub fn front(&mut self, context: &mut dyn pipe::Context, screen: Option<&mut Screen>) -> pipe::Result<TextureRef> {
        if let Some(front) = &mut self.front {
            return Ok(front.acquire());
        }
        let TextureDesc { width, height, format, .. } = self.desc;
        let mut front = self.device.clone().create_surface(&self.desc)?;
        if let Some(shown) = screen.as_ref().and_then(|screen| screen.presenter.as_ref()?.last_frame()) {
            context.blit(&Blit { ignores_srgb: true, ..Blit::unscaled(&shown, &front.acquire()) })?;
        } else if let Some(frame) = screen.and_then(|screen| screen.window.last_frame([width, height])) {
            let shown = self.device.create_texture(&TextureDesc { samples: 1, ..self.desc })?;
            let region = Region { level: 0, origin: [0; 3], size: [width, height, 1] };
            context.write_texture(&shown, &region, &window::layout(&frame, format), frame.pixels)?;
            context.blit(&Blit::unscaled(&shown, &front.acquire()))?;
        }
        Ok(self.front.insert(front).acquire())
    }

    pub fn accumulation(&mut self) -> pipe::Result<TextureRef> {
        let desc = TextureDesc { format: ACCUMULATION_FORMAT, samples: 1, ..self.desc };
        Ok(match &mut self.accumulation {
            Some(texture) => texture.clone(),
            empty => empty.insert(self.device.create_texture(&desc)?).clone(),
        })
    }

    /// Takes over as much of the pictures in `old` as fits.
    pub fn inherit(&mut self, old: &mut Self, context: &mut dyn pipe::Context) -> pipe::Result<()> {
        let mut pairs = vec![(old.color.acquire(), self.color.acquire())];
        pairs.extend(old.depth_stencil.clone().zip(self.depth_stencil.clone()));
        if let Some(front) = &mut old.front {
            pairs.push((front.acquire(), self.front(context, None)?));
        }
        if let Some(accumulation) = &old.accumulation {
            pairs.push((accumulation.clone(), self.accumulation()?));
        }
        pairs.iter().try_for_each(|(old, new)| context.blit(&Blit::unscaled(old, new)))
    }
}
