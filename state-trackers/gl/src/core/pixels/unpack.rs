//! Pixels on their way from the application.

use tepui_pipe::format::Numeric;
use tepui_pipe::{self as pipe, Format, PixelLayout, Region};

use super::{Footprint, Memory, PixelTransfer, for_each_band, staging_format};
use crate::core::Gpu;
use crate::error::Result;
use crate::gl;
use crate::memory::In;

/// A box of pixels that is not empty.
pub struct Source {
    pub memory: Memory<In<u8>>,
    pub footprint: Footprint,
    /// Whether float depths must not be taken as they are.
    pub clamps_depth: bool,
}

impl Source {
    /// A format that holds the pixels, after the transfer operations, without loss.
    pub fn format(&self, transfer: &PixelTransfer) -> Format {
        self.direct_layout(transfer).map_or_else(|| self.staging_format(), |layout| layout.format)
    }

    fn staging_format(&self) -> Format {
        let client = &self.footprint.client;
        staging_format(client.aspects(), if client.is_index() { Numeric::Float } else { client.info.numeric })
    }

    fn direct_layout(&self, transfer: &PixelTransfer) -> Option<PixelLayout> {
        let info = &self.footprint.client.info;
        let must_clamp = self.clamps_depth && info.depth.is_some() && info.numeric == Numeric::Float;
        self.footprint.layout().filter(|layout| !must_clamp && !transfer.changes(layout.format))
    }

    /// Hands over the pixels in parts, each with its place in the box.
    fn unpack(
        &self,
        gpu: &mut Gpu,
        transfer: &PixelTransfer,
        mut take: impl FnMut(&mut Gpu, [[u32; 3]; 2], &PixelLayout, &[u8]) -> Result,
    ) -> Result {
        let Footprint { client, size, bytes, .. } = &self.footprint;
        self.memory.read(gpu, bytes, |gpu, data| {
            if let Some(layout) = self.direct_layout(transfer) {
                return take(gpu, [[0; 3], *size], &layout, data);
            }
            let staging = self.staging_format();
            for_each_band(staging, *size, |mut band| {
                for (place, pixel) in band.each() {
                    let value = self.footprint.get(data, place);
                    let is_float = client.info.numeric == Numeric::Float;
                    let index = if is_float { f32::from_bits(value[0]) as i32 } else { value[0] as i32 };
                    let mut value = match client.format {
                        gl::COLOR_INDEX => transfer.color_of_index(index),
                        gl::STENCIL_INDEX => transfer.apply(staging, [0, index as u32, 0, 0]),
                        _ => transfer.apply(staging, value),
                    };
                    if staging.info().stencil.is_some() {
                        value[1] &= 0xff;
                    }
                    pixel.copy_from_slice(&staging.encode(value)[..pixel.len()]);
                }
                take(gpu, [band.origin, band.size], &band.layout, band.pixels)
            })
        })
    }

    /// `corner` has the level and the origin of the box in the texture.
    pub fn write_to(
        &self,
        gpu: &mut Gpu,
        transfer: &PixelTransfer,
        texture: &pipe::TextureRef,
        corner: &Region,
    ) -> Result {
        self.unpack(gpu, transfer, |gpu, [origin, size], layout, data| {
            let origin = [0, 1, 2].map(|axis| corner.origin[axis] + origin[axis]);
            Ok(gpu.pipe.write_texture(texture, &Region { level: corner.level, origin, size }, layout, data)?)
        })
    }

    /// For a box of one pixel, with no transfer operations.
    pub fn only_pixel(&self, gpu: &mut Gpu, format: Format) -> Result<[u8; 16]> {
        let mut pixel = [0; 16];
        self.unpack(gpu, &PixelTransfer::default(), |_, _, layout, data| {
            pipe::format::convert(data, layout, &mut pixel, &PixelLayout::packed(format, 1, 1), [1; 3]);
            Ok(())
        })?;
        Ok(pixel)
    }

    /// A 2D bitmap's bits, row by row, with no transfer operations.
    pub fn bits(&self, gpu: &mut Gpu) -> Result<Vec<bool>> {
        let [width, height, _] = self.footprint.size;
        self.memory.read(gpu, &self.footprint.bytes, |_, data| {
            let mut bits = Vec::new();
            bits.try_reserve_exact(width as usize * height as usize)?;
            for y in 0..height {
                bits.extend((0..width).map(|x| self.footprint.get(data, [x, y, 0])[0] != 0));
            }
            Ok(bits)
        })
    }
}
