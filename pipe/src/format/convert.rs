//! Conversion of a box of pixels.

use std::ops::Range;

use super::row::RowConverter;
use super::{Format, blocks, etc};
use crate::{PixelLayout, Result, float_mode, heap};

impl PixelLayout {
    /// Rows of `width` pixels and layers of `height` rows, with nothing between them.
    pub fn packed(format: Format, width: u32, height: u32) -> Self {
        let row_stride = format.blocks(width) * format.info().bytes;
        Self { format, row_stride, layer_stride: row_stride * format.blocks(height), flipped: false }
    }

    /// The bytes of one row of pixels or blocks, in a box of `size` pixels.
    fn row(&self, size: [u32; 3], layer: u32, row: usize) -> Range<usize> {
        let row = if self.flipped { self.format.blocks(size[1]) - 1 - row } else { row };
        let start = layer as usize * self.layer_stride + row * self.row_stride;
        start..start + self.format.blocks(size[0]) * self.format.info().bytes
    }
}

impl Format {
    /// How many pixels or blocks are stored for a width or a height.
    fn blocks(self, pixels: u32) -> usize {
        pixels.div_ceil(self.block_side()) as usize
    }
}

/// Converts a box of `size` pixels between two formats of one class: integer colour, other colour,
/// or depth and stencil. A compressed target has the source's format, or else
/// [`Format::can_be_encoded`] and the source is not compressed.
///
/// Luminance and intensity take red, and padding becomes one. The sRGB curve is not applied. Of depth and stencil,
/// what both formats have is converted and the rest of the target is kept, as are the bytes between
/// its rows.
pub fn convert(source: &[u8], from: &PixelLayout, target: &mut [u8], to: &PixelLayout, size: [u32; 3]) {
    if size.contains(&0) {
        return;
    }
    let _mode = float_mode::Guard::new();
    if from.format.info().compressed && from.format != to.format {
        return decompress(source, from, target, to, size);
    }
    if to.format.info().compressed && from.format != to.format {
        return compress(source, from, target, to, size);
    }
    let converter = RowConverter::new(from.format, to.format);
    for layer in 0..size[2] {
        for row in 0..from.format.blocks(size[1]) {
            converter.run(&source[from.row(size, layer, row)], &mut target[to.row(size, layer, row)]);
        }
    }
}

/// For pixels of the format `own` that are stored in another, where they may have more components.
pub fn convert_through(
    source: &[u8],
    from: &PixelLayout,
    own: Format,
    target: &mut [u8],
    to: &PixelLayout,
    size: [u32; 3],
) -> Result<()> {
    if own == from.format || own == to.format {
        convert(source, from, target, to, size);
    } else {
        let between = PixelLayout::packed(own, size[0], size[1]);
        let mut pixels = heap::zeroed(between.layer_stride * size[2] as usize)?;
        convert(source, from, &mut pixels, &between, size);
        convert(&pixels, &between, target, to, size);
    }
    Ok(())
}

/// Decodes each row of blocks to the format's fallback, and converts the pixels inside the box.
fn decompress(source: &[u8], from: &PixelLayout, target: &mut [u8], to: &PixelLayout, size: [u32; 3]) {
    let decoded = from.format.fallback().expect("every compressed format has a fallback");
    let converter = RowConverter::new(decoded, to.format);
    let pixel_bytes = decoded.info().bytes;
    let stride = from.format.blocks(size[0]) * 4 * pixel_bytes;
    let mut band = vec![0; 4 * stride];
    for layer in 0..size[2] {
        for block_row in 0..from.format.blocks(size[1]) {
            let blocks = source[from.row(size, layer, block_row)].chunks_exact(from.format.info().bytes);
            for (column, block) in blocks.enumerate() {
                for (index, pixel) in blocks::decode(from.format, block).iter().enumerate() {
                    let start = index / 4 * stride + (column * 4 + index % 4) * pixel_bytes;
                    band[start..start + pixel_bytes].copy_from_slice(&pixel[..pixel_bytes]);
                }
            }
            for (row, pixels) in (block_row * 4..size[1] as usize).zip(band.chunks_exact(stride)) {
                converter.run(&pixels[..size[0] as usize * pixel_bytes], &mut target[to.row(size, layer, row)]);
            }
        }
    }
}

/// Converts each four rows to the format's fallback, and encodes them.
fn compress(source: &[u8], from: &PixelLayout, target: &mut [u8], to: &PixelLayout, size: [u32; 3]) {
    let plain = to.format.fallback().expect("every compressed format has a fallback");
    let converter = RowConverter::new(from.format, plain);
    let (pixel_bytes, [width, height, _]) = (plain.info().bytes, size.map(|extent| extent as usize));
    let mut band = vec![0; 4 * width * pixel_bytes];
    for layer in 0..size[2] {
        for block_row in 0..to.format.blocks(size[1]) {
            for (row, pixels) in (block_row * 4..).zip(band.chunks_exact_mut(width * pixel_bytes)) {
                converter.run(&source[from.row(size, layer, row.min(height - 1))], pixels);
            }
            let encoded = target[to.row(size, layer, block_row)].chunks_exact_mut(to.format.info().bytes);
            for (column, block) in encoded.enumerate() {
                let mut pixels = etc::Block::default();
                for (index, pixel) in pixels.iter_mut().enumerate() {
                    let start = (index / 4 * width + (column * 4 + index % 4).min(width - 1)) * pixel_bytes;
                    pixel[..pixel_bytes].copy_from_slice(&band[start..start + pixel_bytes]);
                }
                blocks::encode(to.format, pixels, block);
            }
        }
    }
}
