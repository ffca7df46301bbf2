//! Where the pixels of a transfer lie.

use std::ops::Range;

use tepui_pipe::{Format, PixelLayout};

use crate::core::formats::ClientFormat;
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct PixelStore {
    pub alignment: u32,
    pub row_length: u32,
    pub image_height: u32,
    /// Pixels, rows and images.
    pub skip: [u32; 3],
    pub swap_bytes: bool,
    pub lsb_first: bool,
}

impl Default for PixelStore {
    fn default() -> Self {
        Self { alignment: 4, row_length: 0, image_height: 0, skip: [0; 3], swap_bytes: false, lsb_first: false }
    }
}

/// A box of pixels, relative to the pointer or offset that a command was given.
#[derive(Clone)]
pub struct Footprint {
    pub client: ClientFormat,
    pub size: [u32; 3],
    /// From the first pixel to the end of the last.
    pub bytes: Range<usize>,
    row_stride: usize,
    layer_stride: usize,
    /// Of a bitmap's rows, within their first bytes.
    first_bit: usize,
    swaps_bytes: bool,
    lsb_first: bool,
}

impl PixelStore {
    /// The parameters that apply to a command with or without a depth.
    pub fn for_dimensions(self, is_3d: bool) -> Self {
        if is_3d { self } else { Self { image_height: 0, skip: [self.skip[0], self.skip[1], 0], ..self } }
    }

    /// The parameters that find the part of a box of size `whole` that starts at `origin`.
    pub fn for_part(self, whole: [u32; 3], origin: [u32; 3]) -> Self {
        Self {
            row_length: or(self.row_length, whole[0]),
            image_height: or(self.image_height, whole[1]),
            skip: [0, 1, 2].map(|axis| self.skip[axis] + origin[axis]),
            ..self
        }
    }

    pub fn footprint(&self, client: ClientFormat, size: [u32; 3]) -> Result<Footprint> {
        let bits = |pixels: u32| u128::from(pixels) * client.bits() as u128;
        let row = bits(or(self.row_length, size[0])).div_ceil(8).next_multiple_of(self.alignment.into());
        let layer = u128::from(or(self.image_height, size[1])) * row;
        let first_bit = bits(self.skip[0]) % 8;
        let row_start = |y: u32, z: u32| u128::from(y) * row + u128::from(z) * layer;
        let (start, end) = if size.contains(&0) {
            (0, 0)
        } else {
            let start = row_start(self.skip[1], self.skip[2]) + bits(self.skip[0]) / 8;
            (start, start + row_start(size[1] - 1, size[2] - 1) + (first_bit + bits(size[0])).div_ceil(8))
        };
        ensure!(end.max(layer) <= isize::MAX as u128, INVALID_OPERATION, "the pixels would not fit in memory");
        Ok(Footprint {
            client,
            size,
            bytes: start as usize..end as usize,
            row_stride: row as usize,
            layer_stride: layer as usize,
            first_bit: first_bit as usize,
            swaps_bytes: self.swap_bytes && client.element_bytes() > 1,
            lsb_first: self.lsb_first,
        })
    }
}

fn or(given: u32, default: u32) -> u32 {
    if given == 0 { default } else { given }
}

impl Footprint {
    /// The same pixels with each row as a layer, as a 1D array has them.
    pub fn rows_as_layers(self) -> Self {
        Self { size: [self.size[0], 1, self.size[1]], layer_stride: self.row_stride, ..self }
    }

    /// For `pipe`, if it can take the pixels as they are.
    pub(super) fn layout(&self) -> Option<PixelLayout> {
        let format: Format = self.client.layout.filter(|_| !self.swaps_bytes)?;
        Some(PixelLayout { format, row_stride: self.row_stride, layer_stride: self.layer_stride, flipped: false })
    }

    /// A pixel's first byte among [`Self::bytes`], and its bit there if it is part of a bitmap.
    fn locate(&self, place: [u32; 3]) -> (usize, u8) {
        let [x, y, z] = place.map(|coordinate| coordinate as usize);
        let bit = self.first_bit + x * self.client.bits();
        let mask = if self.lsb_first { 1 << (bit % 8) } else { 0x80 >> (bit % 8) };
        (z * self.layer_stride + y * self.row_stride + bit / 8, mask)
    }

    fn in_host_order(&self, mut pixel: [u8; 16]) -> [u8; 16] {
        if self.swaps_bytes {
            pixel.chunks_exact_mut(self.client.element_bytes()).for_each(<[u8]>::reverse);
        }
        pixel
    }

    /// One pixel of `data`, as [`Format::decode`] gives it.
    pub(super) fn get(&self, data: &[u8], place: [u32; 3]) -> [u32; 4] {
        let ((start, mask), info) = (self.locate(place), &self.client.info);
        if self.client.bits() == 1 {
            return [(data[start] & mask != 0).into(), 0, 0, 1];
        }
        let mut pixel = [0; 16];
        pixel[..info.bytes].copy_from_slice(&data[start..start + info.bytes]);
        info.decode(&self.in_host_order(pixel))
    }

    pub(super) fn set(&self, data: &mut [u8], place: [u32; 3], value: [u32; 4]) {
        let ((start, mask), info) = (self.locate(place), &self.client.info);
        if self.client.bits() == 1 {
            data[start] = if value[0] & 1 == 0 { data[start] & !mask } else { data[start] | mask };
        } else {
            data[start..start + info.bytes].copy_from_slice(&self.in_host_order(info.encode(value))[..info.bytes]);
        }
    }
}
