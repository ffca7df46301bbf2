//! The compressed blocks that an application loaded, which it may ask to have back.
//!
//! A device may store an image decoded, and encoding that again would give other blocks.

use tepui_pipe::format::convert;
use tepui_pipe::heap::zeroed;
use tepui_pipe::{Format, PixelLayout};

use super::{Shape, Slot, Texture, region};
use crate::core::Gpu;
use crate::error::Result;

/// Of one image.
pub(super) struct Blocks {
    bytes: Vec<u8>,
    /// For each block, whether it is what the image holds.
    is_known: Vec<bool>,
}

fn in_blocks([width, height, layers]: [u32; 3]) -> [usize; 3] {
    [width.div_ceil(4), height.div_ceil(4), layers].map(|extent| extent as usize)
}

/// The numbers of the blocks in each row of a box that starts at the corner of one.
fn rows(image: Shape, origin: [u32; 3], size: [u32; 3]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let ([across, down, _], [x, y, z], [width, height, layers]) =
        (in_blocks(image.size), in_blocks(origin), in_blocks(size));
    let starts = (z..z + layers).flat_map(move |z| (y..y + height).map(move |y| (z * down + y) * across + x));
    starts.map(move |start| start..start + width)
}

impl Texture {
    /// Notes that a box of a compressed image, which is not empty, was loaded from `data`.
    pub fn keep_blocks(&mut self, slot: Slot, origin: [u32; 3], size: [u32; 3], data: &[u8]) -> Result {
        let shape = self.image(slot).expect("the image was just loaded").shape;
        let (count, block) = (in_blocks(shape.size).iter().product::<usize>(), shape.format.storage.info().bytes);
        let mut blocks = match self.blocks.remove(&slot) {
            Some(blocks) => blocks,
            None => Blocks { bytes: zeroed(count * block)?, is_known: vec![false; count] },
        };
        for (row, data) in rows(shape, origin, size).zip(data.chunks_exact(in_blocks(size)[0] * block)) {
            blocks.bytes[row.start * block..row.end * block].copy_from_slice(data);
            blocks.is_known[row].fill(true);
        }
        self.blocks.insert(slot, blocks);
        Ok(())
    }

    /// Notes that a box of an image was loaded from plain pixels.
    pub fn forget_blocks(&mut self, slot: Slot, origin: [u32; 3], size: [u32; 3]) {
        if let (Some(shape), Some(blocks)) = (self.image(slot).map(|image| image.shape), self.blocks.get_mut(&slot)) {
            rows(shape, origin, size).for_each(|row| blocks.is_known[row].fill(false));
        }
    }

    /// Gives plain pixels in a box of a DXT1 image the one bit of alpha that encoding them would.
    pub fn cut_out(&self, gpu: &mut Gpu, slot: Slot, origin: [u32; 3], size: [u32; 3]) -> Result {
        let image = self.image(slot).filter(|i| matches!(i.shape.format.storage, Format::Bc1Rgba | Format::Bc1Srgba));
        let place = image.and_then(|image| image.place.as_ref()).filter(|place| !place.format().info().compressed);
        let Some(place) = place else { return Ok(()) };
        let (region, layout) = (region(place, origin, size), PixelLayout::packed(Format::Rgba8Unorm, size[0], size[1]));
        let mut pixels = zeroed(layout.layer_stride * size[2] as usize)?;
        gpu.pipe.read_texture(&place.texture, &region, &layout, &mut pixels)?;
        for pixel in pixels.as_chunks_mut().0 {
            *pixel = match *pixel {
                [red, green, blue, 128..=255] => [red, green, blue, u8::MAX],
                _ => [0; 4],
            };
        }
        Ok(gpu.pipe.write_texture(&place.texture, &region, &layout, &pixels)?)
    }

    /// Fills `data` with all of a compressed image. Blocks that were never loaded are encoded now, or are
    /// zero if the format has no encoder.
    pub fn read_blocks(&self, gpu: &mut Gpu, slot: Slot, data: &mut [u8]) -> Result {
        let Some((shape, place)) = self.image(slot).and_then(|image| Some((image.shape, image.place.as_ref()?))) else {
            return Ok(());
        };
        let (format, kept) = (shape.format.storage, self.blocks.get(&slot));
        if kept.is_none_or(|kept| kept.is_known.contains(&false)) {
            let packed = |format: Format| PixelLayout::packed(format, shape.size[0], shape.size[1]);
            let stored = packed(place.format());
            let mut pixels = zeroed(stored.layer_stride * shape.size[2] as usize)?;
            gpu.pipe.read_texture(&place.texture, &region(place, [0; 3], shape.size), &stored, &mut pixels)?;
            if format.can_be_encoded() || format == stored.format {
                convert(&pixels, &stored, data, &packed(format), shape.size);
            } else {
                data.fill(0);
            }
        }
        if let Some(Blocks { bytes, is_known }) = kept {
            let pairs = data.chunks_exact_mut(format.info().bytes).zip(bytes.chunks_exact(format.info().bytes));
            pairs.zip(is_known).filter(|(_, is_known)| **is_known).for_each(|((to, from), _)| to.copy_from_slice(from));
        }
        Ok(())
    }
}
