//! Moves pixels between textures and client memory or pixel buffers.
//!
//! A layout that `pipe` has a name for goes straight to the driver. Any other, and whatever the transfer
//! operations change, is *staged*: a band of rows at a time passes through floats or 32-bit integers.

mod operations;
mod pack;
mod store;
mod unpack;

use std::ops::Range;

use tepui_pipe::format::Numeric;
use tepui_pipe::heap::zeroed;
use tepui_pipe::{self as pipe, Access, Aspects, BufferRef, Format, PixelLayout, Region};

pub use self::operations::{MAX_MAP_SIZE, Operations, PixelTransfer};
pub use self::pack::{Packing, Sink};
pub use self::store::{Footprint, PixelStore};
pub use self::unpack::Source;
use super::Gpu;
use crate::error::Result;
use crate::memory::{In, MappedBytes, Out};

/// Few enough to stay in cache.
const BAND_PIXELS: u32 = 1 << 14;

/// One end of a transfer.
pub enum Memory<Pointer> {
    Client(Pointer),
    /// The footprint, from this offset, lies inside the buffer.
    Buffer(BufferRef, usize),
}

fn map(gpu: &mut Gpu, buffer: &BufferRef, offset: usize, bytes: &Range<usize>, access: Access) -> Result<MappedBytes> {
    MappedBytes::new(&mut *gpu.pipe, buffer, offset + bytes.start..offset + bytes.end, access)
}

impl Memory<In<u8>> {
    /// `bytes` is not empty.
    pub fn read<T>(
        &self,
        gpu: &mut Gpu,
        bytes: &Range<usize>,
        with: impl FnOnce(&mut Gpu, &[u8]) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Client(pointer) => with(gpu, pointer.bytes(bytes.clone())?),
            Self::Buffer(buffer, offset) => {
                let mut mapped = map(gpu, buffer, *offset, bytes, Access::Read)?;
                with(gpu, mapped.bytes())
            }
        }
    }
}

impl Memory<Out<u8>> {
    /// `bytes` is not empty.
    pub fn write(
        &mut self,
        gpu: &mut Gpu,
        bytes: &Range<usize>,
        with: impl FnOnce(&mut Gpu, &mut [u8]) -> Result,
    ) -> Result {
        match self {
            Self::Client(pointer) => with(gpu, pointer.bytes(bytes.clone())?),
            Self::Buffer(buffer, offset) => {
                let mut mapped = map(gpu, buffer, *offset, bytes, Access::Write)?;
                with(gpu, mapped.bytes())
            }
        }
    }
}

/// A format that holds these aspects of any pixel of this numeric type, without loss.
fn staging_format(aspects: Aspects, numeric: Numeric) -> Format {
    match (aspects, numeric) {
        (Aspects::COLOR, Numeric::Uint) => Format::Rgba32Uint,
        (Aspects::COLOR, Numeric::Sint) => Format::Rgba32Sint,
        (Aspects::COLOR, _) => Format::Rgba32Float,
        (Aspects::DEPTH, _) => Format::D32Float,
        (Aspects::STENCIL, _) => Format::S8Uint,
        _ => Format::D32FloatS8,
    }
}

/// Rows of one layer of a box, with room for them in a staging format.
struct Band<'a> {
    /// Within the box.
    origin: [u32; 3],
    size: [u32; 3],
    layout: PixelLayout,
    pixels: &'a mut [u8],
}

impl Band<'_> {
    fn within(&self, whole: &Region) -> Region {
        let origin = [0, 1, 2].map(|axis| whole.origin[axis] + self.origin[axis]);
        Region { level: whole.level, origin, size: self.size }
    }

    /// Each pixel, with its place in the box.
    fn each(&mut self) -> impl Iterator<Item = ([u32; 3], &mut [u8])> {
        let ([_, top, z], [width, height, _]) = (self.origin, self.size);
        let places = (top..top + height).flat_map(move |y| (0..width).map(move |x| [x, y, z]));
        places.zip(self.pixels.chunks_exact_mut(self.layout.format.info().bytes))
    }
}

/// Each band but the last of a layer is whole compressed blocks high.
fn for_each_band(staging: Format, [width, height, layers]: [u32; 3], mut visit: impl FnMut(Band) -> Result) -> Result {
    let rows = (BAND_PIXELS / width).max(1).next_multiple_of(4).min(height);
    let layout = PixelLayout::packed(staging, width, rows);
    let mut pixels = zeroed(layout.layer_stride)?;
    for (z, y) in (0..layers).flat_map(|z| (0..height).step_by(rows as usize).map(move |y| (z, y))) {
        visit(Band { origin: [0, y, z], size: [width, rows.min(height - y), 1], layout, pixels: &mut pixels })?;
    }
    Ok(())
}

/// Copies a region that is not empty through the transfer operations.
pub fn copy(
    gpu: &mut Gpu,
    transfer: &PixelTransfer,
    (from, source): (&pipe::TextureRef, &Region),
    (to, target): (&pipe::TextureRef, &Region),
) -> Result {
    let format = from.desc().format;
    let staging = staging_format(format.aspects() & to.desc().format.aspects(), format.info().numeric);
    if !transfer.changes(staging) {
        return Ok(gpu.pipe.copy_texture(from, source, to, target)?);
    }
    for_each_band(staging, source.size, |mut band| {
        gpu.pipe.read_texture(from, &band.within(source), &band.layout, band.pixels)?;
        for (_, pixel) in band.each() {
            let value = transfer.apply(staging, staging.decode(pixel));
            pixel.copy_from_slice(&staging.encode(value)[..pixel.len()]);
        }
        Ok(gpu.pipe.write_texture(to, &band.within(target), &band.layout, band.pixels)?)
    })
}
