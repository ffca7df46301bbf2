//! Where the pixels of a transfer lie, in client memory or in a pixel buffer.

use std::ops::Range;

use tepui_pipe::{self as pipe, Access, BufferRef, Format, PixelLayout, Region};

use super::Gpu;
use crate::error::Result;
use crate::memory::{In, MappedBytes, Out};

#[derive(Clone, Copy)]
pub struct PixelStore {
    pub alignment: u32,
    pub row_length: u32,
    pub image_height: u32,
    /// Pixels, rows and images.
    pub skip: [u32; 3],
}

impl Default for PixelStore {
    fn default() -> Self {
        Self { alignment: 4, row_length: 0, image_height: 0, skip: [0; 3] }
    }
}

/// A box of pixels, relative to the pointer or offset that a command was given.
pub struct Footprint {
    pub layout: PixelLayout,
    /// From the first pixel to the end of the last.
    pub bytes: Range<usize>,
}

impl PixelStore {
    /// The parameters that apply to a 2D command.
    pub fn without_images(self) -> Self {
        Self { image_height: 0, skip: [self.skip[0], self.skip[1], 0], ..self }
    }

    pub fn footprint(&self, format: Format, size: [u32; 3]) -> Result<Footprint> {
        let or = |given: u32, default: u32| u128::from(if given == 0 { default } else { given });
        let pixel = format.info().bytes as u128;
        let row = (or(self.row_length, size[0]) * pixel).next_multiple_of(self.alignment.into());
        let layer = or(self.image_height, size[1]) * row;
        let offset_of = |[x, y, z]: [u32; 3]| u128::from(x) * pixel + u128::from(y) * row + u128::from(z) * layer;
        let (start, end) = if size.contains(&0) {
            (0, 0)
        } else {
            let start = offset_of(self.skip);
            (start, start + offset_of(size.map(|extent| extent - 1)) + pixel)
        };
        ensure!(end.max(layer) <= isize::MAX as u128, INVALID_OPERATION, "the pixels would not fit in memory");
        let layout = PixelLayout { format, row_stride: row as usize, layer_stride: layer as usize, flipped: false };
        Ok(Footprint { layout, bytes: start as usize..end as usize })
    }
}

impl Footprint {
    /// Tightly packed 4x4 blocks, of an image no larger than a texture can be.
    pub fn compressed(format: Format, [width, height, layers]: [u32; 3]) -> Self {
        let layout = PixelLayout::packed(format, width, height);
        Self { layout, bytes: 0..layout.layer_stride * layers as usize }
    }
}

/// One end of a transfer.
pub enum Memory<Pointer> {
    Client(Pointer),
    /// The footprint, from this offset, lies inside the buffer.
    Buffer(BufferRef, usize),
}

/// Pixels to load into a texture.
pub struct Source {
    pub memory: Memory<In<u8>>,
    pub footprint: Footprint,
}

fn map(gpu: &mut Gpu, buffer: &BufferRef, offset: usize, bytes: &Range<usize>, access: Access) -> Result<MappedBytes> {
    MappedBytes::new(&mut *gpu.pipe, buffer, offset + bytes.start..offset + bytes.end, access)
}

impl Source {
    pub fn write_to(&self, gpu: &mut Gpu, texture: &pipe::TextureRef, region: &Region) -> Result {
        let Footprint { layout, bytes } = &self.footprint;
        let mut mapped;
        let data = match &self.memory {
            Memory::Client(pointer) => pointer.bytes(bytes.clone())?,
            Memory::Buffer(buffer, offset) => {
                mapped = map(gpu, buffer, *offset, bytes, Access::Read)?;
                mapped.bytes()
            }
        };
        Ok(gpu.pipe.write_texture(texture, region, layout, data)?)
    }
}

pub fn read(
    gpu: &mut Gpu,
    texture: &pipe::TextureRef,
    region: &Region,
    mut memory: Memory<Out<u8>>,
    Footprint { layout, bytes }: &Footprint,
) -> Result {
    let mut mapped;
    let data = match &mut memory {
        Memory::Client(pointer) => pointer.bytes(bytes.clone())?,
        Memory::Buffer(buffer, offset) => {
            mapped = map(gpu, buffer, *offset, bytes, Access::Write)?;
            mapped.bytes()
        }
    };
    Ok(gpu.pipe.read_texture(texture, region, layout, data)?)
}
