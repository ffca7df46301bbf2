//! Texels between textures and the host. The processor converts them in a linear image, and the card copies that.

use std::sync::Arc;

use tepui_pipe::blit::{Band, Copy, Write, copy_through_host, extent, whole};
use tepui_pipe::format::{convert, convert_through};
use tepui_pipe::{Aspects, Format, Image, PixelLayout, Rect, Region, Result, TextureRef};

use crate::context::Context;
use crate::image::{self, Part, Texture};

/// The elements that hold a rectangle of texels.
fn in_elements(rect: Rect, format: Format) -> Rect {
    let side = format.block_side() as i32;
    Rect { x0: rect.x0 / side, y0: rect.y0 / side, x1: (rect.x1 + side - 1) / side, y1: (rect.y1 + side - 1) / side }
}

/// A linear image that the processor can reach.
struct Staging {
    image: Image,
    layout: PixelLayout,
}

impl Staging {
    fn new(context: &Context, format: Format, [width, height, _]: [u32; 3]) -> Result<Self> {
        let texture = Texture::for_transfer(&context.shared, format, [width, height])?;
        let layout = PixelLayout { format, row_stride: texture.row_stride(), layer_stride: 0, flipped: false };
        Ok(Self { image: Image { texture: Arc::new(texture), level: 0, layer: 0 }, layout })
    }

    fn bytes(&mut self, context: &mut Context) -> Result<&mut [u8]> {
        let memory = Texture::of(&self.image.texture).memory();
        context.finish_with(memory, true)?;
        let start = memory.pointer().map_err(crate::pipe_error)?;
        // SAFETY: the card has finished with the memory, and only this value leads to it.
        Ok(unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), memory.size()) })
    }
}

impl Context {
    /// Copies colours of one format without looking at them.
    fn copy_elements(&mut self, source: &Image, from: Rect, target: &Image, to: Rect) -> Result<()> {
        let (from, to) = (in_elements(from, source.format()), in_elements(to, target.format()));
        let (texture, layer) = self.readable(source, Part::Elements)?;
        let source = Image { texture, level: 0, layer };
        let texture = Texture::of(&target.texture).view(&self.shared.hardware, target.level, Part::Elements);
        let target = Image { texture, level: 0, layer: target.layer };
        self.copy_aspects(&Copy::moved(&source, [from.x0, from.y0], &target, to), Aspects::COLOR)
    }

    pub(crate) fn write_texels(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &[u8],
    ) -> Result<()> {
        let format = texture.desc().format;
        for Band { image, rect, start } in Band::all(texture, region, layout) {
            // Depth and stencil travel as the colours with the same bits.
            let staged = |context: &mut Self, held: Format, seen: Format| -> Result<Staging> {
                let mut staging = Staging::new(context, seen, extent(rect))?;
                let to = PixelLayout { format: held, ..staging.layout };
                convert(&data[start..], layout, staging.bytes(context)?, &to, extent(rect));
                Ok(staging)
            };
            for aspect in format.aspects() & layout.format.aspects() {
                if aspect == Aspects::COLOR {
                    let staging = staged(self, image::stored(format), image::stored(format))?;
                    self.copy_elements(&staging.image, whole(&staging.image), &image, rect)?;
                } else if aspect == Aspects::DEPTH {
                    let staging = staged(self, Format::D32Float, Format::R32Float)?;
                    self.copy_aspects(&Copy::moved(&staging.image, [0; 2], &image, rect), aspect)?;
                } else {
                    let staging = staged(self, Format::S8Uint, Format::R8Uint)?;
                    self.draw_copy(&Copy::moved(&staging.image, [0; 2], &image, rect), Part::Texels, Write::Stencil)?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn read_texels(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &mut [u8],
    ) -> Result<()> {
        let format = texture.desc().format;
        for Band { image, rect, start } in Band::all(texture, region, layout) {
            let (size, stored) = (extent(rect), image::stored(format));
            let (mut staging, first) = self.download(&image, rect, layout.format)?;
            let from = staging.layout;
            let bytes = &mut staging.bytes(self)?[first..];
            if matches!(stored, Format::X8D24Unorm | Format::S8D24Unorm) {
                for row in bytes.chunks_mut(from.row_stride).take(size[1] as usize) {
                    row.chunks_exact_mut(4).take(size[0] as usize).for_each(|pixel| pixel.rotate_right(1));
                }
            }
            let own = if stored == format { from.format } else { format };
            convert_through(bytes, &from, own, &mut data[start..], layout, size)?;
        }
        Ok(())
    }

    /// Starts a copy of `rect` that can be converted to `wanted`, and gives the offset of its first pixel.
    fn download(&mut self, image: &Image, rect: Rect, wanted: Format) -> Result<(Staging, usize)> {
        let stored = image::stored(image.format());
        if stored.aspects() != Aspects::COLOR {
            let staging = Staging::new(self, stored, extent(Rect { x0: 0, y0: 0, ..rect }))?;
            self.copy_depth(image, &staging.image, rect)?;
            let first = rect.y0 as usize * staging.layout.row_stride + rect.x0 as usize * stored.info().bytes;
            return Ok((staging, first));
        }
        // The sampler decodes blocks, since the rectangle need not be whole ones.
        let decoded = stored.fallback().filter(|_| wanted != stored);
        let staging = Staging::new(self, decoded.unwrap_or(stored), extent(rect))?;
        let all = whole(&staging.image);
        match decoded {
            Some(_) => {
                self.copy_aspects(&Copy::moved(image, [rect.x0, rect.y0], &staging.image, all), Aspects::COLOR)?
            }
            None => self.copy_elements(image, rect, &staging.image, all)?,
        }
        Ok((staging, 0))
    }

    pub(crate) fn copy_texels(
        &mut self,
        from: &TextureRef,
        source: &Region,
        to: &TextureRef,
        target: &Region,
    ) -> Result<()> {
        let (format, other) = (from.desc().format, to.desc().format);
        let layout = PixelLayout::packed(format, source.size[0], source.size[1]);
        for (from, to) in Band::all(from, source, &layout).zip(Band::all(to, target, &layout)) {
            let copy = Copy::moved(&from.image, [from.rect.x0, from.rect.y0], &to.image, to.rect);
            if format.aspects() == Aspects::COLOR && format == other {
                self.copy_elements(&from.image, from.rect, &to.image, to.rect)?;
            } else if image::supports(other, tepui_pipe::Usage::Render) && format.is_integer() == other.is_integer() {
                self.copy_aspects(&copy, format.aspects() & other.aspects())?;
            } else {
                copy_through_host(self, &from, &to)?;
            }
        }
        Ok(())
    }
}
