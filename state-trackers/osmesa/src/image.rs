//! The application's buffer, and the copy of the depths that it may ask for.

use std::ptr;
use std::sync::Mutex;

use tepui_drawable::{Mirror, lock};
use tepui_pipe::{self as pipe, Format, PixelLayout, Region, TextureDesc, TextureRef};

use crate::constants::*;

/// How the application's pixels are stored, and the format that GL draws them in.
pub fn formats(order: i32, kind: i32) -> Option<[Format; 2]> {
    use Format::*;
    Some(match (order, kind) {
        (RGBA, UNSIGNED_BYTE) => [Rgba8Unorm; 2],
        (RGBA, UNSIGNED_SHORT) => [Rgba16Unorm; 2],
        (RGBA, FLOAT) => [Rgba32Float; 2],
        (BGRA | ARGB, UNSIGNED_BYTE) => [Bgra8Unorm; 2],
        (RGB, UNSIGNED_BYTE) => [Rgb8Unorm, Rgbx8Unorm],
        (RGB, UNSIGNED_SHORT) => [Rgb16Unorm, Rgbx16Unorm],
        (RGB, FLOAT) => [Rgb32Float, Rgbx32Float],
        (BGR, UNSIGNED_BYTE) => [Bgr8Unorm, Bgrx8Unorm],
        (RGB_565, UNSIGNED_SHORT_5_6_5) => [B5G6R5Unorm; 2],
        _ => return None,
    })
}

/// What `OSMesaMakeCurrent` was given.
#[derive(Clone, Copy, Default)]
pub struct Buffer {
    pub address: usize,
    pub kind: i32,
    pub size: [u32; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Storage {
    pub buffer: Buffer,
    /// In pixels, or zero for the width.
    pub row_length: u32,
    pub is_flipped: bool,
}

pub struct Image {
    pub order: i32,
    pub storage: Mutex<Storage>,
    /// Empty until it is asked for.
    pub depths: Mutex<Vec<u32>>,
}

fn whole(texture: &TextureRef) -> Region {
    let &TextureDesc { width, height, .. } = texture.desc();
    Region { level: 0, origin: [0; 3], size: [width, height, 1] }
}

impl Image {
    /// Gives the bytes of each value. Of four, the low 24 bits are used.
    pub fn read_depths(&self, context: &mut dyn pipe::Context, texture: &TextureRef) -> pipe::Result<usize> {
        let (region, is_short) = (whole(texture), texture.desc().format == Format::D16Unorm);
        let (format, bytes) = if is_short { (Format::D16Unorm, 2) } else { (Format::X8D24Unorm, 4) };
        let row_stride = region.size[0] as usize * bytes;
        let (layer_stride, flipped) = (row_stride * region.size[1] as usize, lock(&self.storage).is_flipped);
        let (layout, mut depths) = (PixelLayout { format, row_stride, layer_stride, flipped }, lock(&self.depths));
        tepui_pipe::heap::check_for(layer_stride.saturating_sub(size_of_val(&depths[..])) * 2)?;
        depths.resize(layer_stride.div_ceil(4), 0);
        context.read_texture(texture, &region, &layout, bytemuck::cast_slice_mut(&mut depths))?;
        if !is_short {
            depths.iter_mut().for_each(|depth| *depth >>= 8);
        }
        Ok(bytes)
    }
}

impl Mirror for Image {
    fn update(
        &self,
        context: &mut dyn pipe::Context,
        color: &TextureRef,
        depth: Option<&TextureRef>,
    ) -> pipe::Result<()> {
        let Storage { buffer, row_length, is_flipped } = *lock(&self.storage);
        let [format, _] = formats(self.order, buffer.kind).expect("it was checked when it was bound");
        let (mut region, bytes) = (whole(color), format.info().bytes);
        let row_length = if row_length == 0 { region.size[0] } else { row_length };
        region.size[0] = region.size[0].min(row_length);
        let (row_bytes, row_stride) = (region.size[0] as usize * bytes, row_length as usize * bytes);
        let length = (region.size[1] as usize - 1) * row_stride + row_bytes;
        // SAFETY: the application gave a buffer with these rows, and has just asked for its picture.
        let pixels =
            unsafe { std::slice::from_raw_parts_mut(ptr::with_exposed_provenance_mut(buffer.address), length) };
        let layout = PixelLayout { format, row_stride, layer_stride: length, flipped: is_flipped };
        context.read_texture(color, &region, &layout, pixels)?;
        if self.order == ARGB {
            pixels.chunks_mut(row_stride).flat_map(|row| row[..row_bytes].chunks_mut(bytes)).for_each(<[u8]>::reverse);
        }
        let is_wanted = !lock(&self.depths).is_empty();
        depth.filter(|_| is_wanted).map_or(Ok(()), |depth| self.read_depths(context, depth).map(drop))
    }
}
