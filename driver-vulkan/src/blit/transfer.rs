//! Texels between textures and the host. The processor converts them in a buffer, and the device copies that.

use std::sync::Arc;

use tepui_pipe::blit::{Band, extent, whole};
use tepui_pipe::format::{convert, convert_through};
use tepui_pipe::{Aspects, Format, PixelLayout, Rect, Region, Result, TextureRef};

use super::{GENERAL, storage};
use crate::batch::Use;
use crate::context::Context;
use crate::image::aspect_flags;
use crate::memory::Memory;

/// Enough for any texel, and for the widest loads.
const ALIGNMENT: usize = 64;

/// How one aspect of a band lies in a buffer.
fn staged(band: &Band, aspect: Aspects) -> PixelLayout {
    let format = if aspect == Aspects::STENCIL { Format::S8Uint } else { storage(&band.image.texture).stored.held };
    let [width, height, _] = extent(band.rect);
    PixelLayout::packed(format, width, height)
}

/// Vulkan has 24 bits of depth at the bottom of their word, and `pipe` at the top.
fn shift_depths(layout: &PixelLayout, bytes: &mut [u8], shift: impl Fn(u32) -> u32) {
    if layout.format == Format::X8D24Unorm {
        bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = shift(u32::from_le_bytes(*word)).to_le_bytes());
    }
}

impl Context {
    pub(crate) fn write_texels(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &[u8],
    ) -> Result<()> {
        let (device, image) = (&self.gpu.device, storage(texture));
        for band in Band::all(texture, region, layout) {
            for aspect in texture.desc().format.aspects() & layout.format.aspects() {
                let to = staged(&band, aspect);
                let (memory, at) = self.uploads.add(to.layer_stride, ALIGNMENT, |bytes| {
                    convert(&data[band.start..], layout, bytes, &to, extent(band.rect));
                    shift_depths(&to, bytes, |word| word >> 8);
                })?;
                let (memory, place) = (memory.clone(), image.place(&band.region(), aspect_flags(aspect)));
                let batch = self.outside_pass()?;
                batch.hold(&memory, Use::Read);
                batch.hold(image, Use::Write);
                batch.bytes += to.layer_stride as u64;
                // SAFETY: the band lies in the image and in the buffer.
                unsafe {
                    device.cmd_copy_buffer_to_image(
                        batch.commands,
                        memory.handle,
                        image.handle,
                        GENERAL,
                        &[place.in_buffer(at)],
                    )
                };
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
        for band in Band::all(texture, region, layout) {
            let (target, size) = (&mut data[band.start..], extent(band.rect));
            if format.info().compressed && format != layout.format {
                self.read_decoded(band, target, layout)?;
                continue;
            }
            if (format, layout.format) == (Format::D32FloatS8, Format::D32FloatS8) {
                // Neither aspect brings the padding.
                let zeros = PixelLayout::packed(format, size[0], 1);
                convert(&vec![0; zeros.row_stride], &PixelLayout { row_stride: 0, ..zeros }, target, layout, size);
            }
            for aspect in format.aspects() & layout.format.aspects() {
                self.download(&band, aspect, |bytes, from| {
                    let own = if aspect == Aspects::COLOR { format } else { from.format };
                    convert_through(bytes, from, own, target, layout, size)
                })??;
            }
        }
        Ok(())
    }

    /// The band need not be whole blocks.
    fn read_decoded(&mut self, band: Band, target: &mut [u8], layout: &PixelLayout) -> Result<()> {
        let Rect { x0, y0, x1, y1 } = band.rect;
        let rect =
            Rect { x0: x0 & !3, y0: y0 & !3, x1: (x1 + 3) & !3, y1: (y1 + 3) & !3 }.intersect(whole(&band.image));
        let (size, format) = (extent(rect), band.image.format().fallback().expect("it is compressed"));
        let (plain, wanted) = (PixelLayout::packed(format, size[0], size[1]), extent(band.rect));
        let mut pixels = vec![0; plain.layer_stride];
        self.download(&Band { rect, ..band }, Aspects::COLOR, |bytes, from| {
            convert(bytes, from, &mut pixels, &plain, size)
        })?;
        let first = (y0 & 3) as usize * plain.row_stride + (x0 & 3) as usize * format.info().bytes;
        convert(&pixels[first..], &plain, target, layout, wanted);
        Ok(())
    }

    fn download<T>(&mut self, band: &Band, aspect: Aspects, read: impl FnOnce(&[u8], &PixelLayout) -> T) -> Result<T> {
        let (device, image, layout) = (&self.gpu.device, storage(&band.image.texture), staged(band, aspect));
        let (memory, at) = self.uploads.add(layout.layer_stride, ALIGNMENT, |_| {})?;
        let (memory, place): (Arc<Memory>, _) = (memory.clone(), image.place(&band.region(), aspect_flags(aspect)));
        let batch = self.outside_pass()?;
        batch.hold(&memory, Use::Write);
        batch.hold(image, Use::Read);
        // SAFETY: the band lies in the image and in the buffer.
        unsafe {
            device.cmd_copy_image_to_buffer(
                batch.commands,
                image.handle,
                GENERAL,
                memory.handle,
                &[place.in_buffer(at)],
            )
        };
        self.finish_with(&memory, Use::Read)?;
        // SAFETY: the device is done with these bytes, and the ring gave them to nobody else.
        let bytes = unsafe { std::slice::from_raw_parts_mut(memory.pointer().as_ptr().add(at), layout.layer_stride) };
        shift_depths(&layout, bytes, |word| word << 8);
        Ok(read(bytes, &layout))
    }
}
