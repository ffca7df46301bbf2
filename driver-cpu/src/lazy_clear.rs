//! Clears that reach memory only when something needs the pixels.
//!
//! Each tile of an attachment remembers which bits are the same in all its pixels. A clear of the whole
//! tile is only noted, and one that changes nothing is dropped. So clears of depth and of stencil make
//! one pass over memory, and a background that nothing is drawn on is filled once at most.
//!
//! The methods that touch pixels are for whoever has the tile's turn in the order of commands. Threads may
//! share a turn, each with rows of its own: a clear that is only noted covers the whole tile, so none makes one.

use std::sync::{Mutex, MutexGuard};

use tepui_pipe::{Rect, with_vectors};

use crate::abi::{TILE_HEIGHT, TILE_WIDTH};
use crate::lock;
use crate::memory::prefetch;
use crate::texture::Surface;

/// A pixel's bytes, little-endian.
pub type Pixel = u128;

#[derive(Clone, Copy)]
struct TileState {
    /// The bits that are as in `value` in every pixel. Those beyond the pixel's size are set.
    known: Pixel,
    value: Pixel,
    /// Memory is out of date in some of the known bits.
    pending: bool,
}

pub struct TileStates {
    columns: u32,
    states: Vec<Mutex<TileState>>,
}

impl TileStates {
    pub fn new(width: u32, height: u32, zeroed: bool) -> Self {
        let state = TileState { known: if zeroed { !0 } else { 0 }, value: 0, pending: false };
        let columns = width.div_ceil(TILE_WIDTH);
        Self { columns, states: (0..columns * height.div_ceil(TILE_HEIGHT)).map(|_| Mutex::new(state)).collect() }
    }
}

/// The tiles that `rect`, which has no negative coordinate, touches.
pub fn tiles_in(rect: Rect) -> impl Iterator<Item = Rect> {
    let (width, height) = (TILE_WIDTH as i32, TILE_HEIGHT as i32);
    let starts = |from: i32, to: i32, step: i32| (from / step * step..to).step_by(step as usize);
    starts(rect.y0, rect.y1, height).flat_map(move |y0| {
        starts(rect.x0, rect.x1, width).map(move |x0| Rect { x0, y0, x1: x0 + width, y1: y0 + height })
    })
}

impl Surface {
    fn state(&self, tile: Rect) -> Option<MutexGuard<'_, TileState>> {
        let tiles = self.tiles.as_ref()?;
        Some(lock(&tiles.states[(tile.y0 as u32 / TILE_HEIGHT * tiles.columns + tile.x0 as u32 / TILE_WIDTH) as usize]))
    }

    fn pixel_mask(&self) -> Pixel {
        Pixel::MAX >> (Pixel::BITS as usize - 8 * self.pixel_bytes())
    }

    /// What every pixel of the tile is, if that is known.
    pub fn solid_value(&self, tile: Rect) -> Option<Pixel> {
        self.state(tile).filter(|state| state.known | !self.pixel_mask() == !0).map(|state| state.value)
    }

    /// Brings the tile's memory up to date, ahead of writes to the bits of `changing`.
    pub fn settle(&self, tile: Rect, changing: Pixel) {
        if let Some(mut state) = self.state(tile) {
            if std::mem::take(&mut state.pending) {
                self.fill(tile.intersect(self.rect()), state.value, state.known);
            }
            state.known &= !changing;
        }
    }

    /// As [`Self::settle`] for all bits, ahead of writes to every pixel of `rect`.
    pub fn settle_for_overwrite(&self, rect: Rect) {
        self.texture.only_rendered.store(false, std::sync::atomic::Ordering::Relaxed);
        for tile in tiles_in(rect).take_while(|_| self.tiles.is_some()) {
            if let (true, Some(mut state)) = (self.covers(rect, tile), self.state(tile)) {
                state.pending = false;
            }
            self.settle(tile, !0);
        }
    }

    fn covers(&self, rect: Rect, tile: Rect) -> bool {
        rect.intersect(tile) == self.rect().intersect(tile)
    }

    /// Sets the bits of `mask` in the part of `rect` that is in `tile`.
    pub fn clear(&self, tile: Rect, rect: Rect, value: Pixel, mask: Pixel) {
        let mask = mask & self.pixel_mask();
        let mut state = self.state(tile).expect("an attachment has tile states");
        let changing = mask & (!state.known | (state.value ^ value));
        if changing == 0 || rect.intersect(tile).is_empty() {
            return;
        }
        if !self.covers(rect, tile) {
            drop(state);
            self.settle(tile, changing);
            return self.fill(rect.intersect(tile), value, mask);
        }
        state.known |= mask;
        state.value = state.value & !mask | value & mask;
        state.pending = true;
    }

    fn fill(&self, rect: Rect, value: Pixel, mask: Pixel) {
        with_vectors(
            #[inline(always)]
            || self.fill_rows(rect, value, mask),
        );
    }

    #[inline(always)]
    fn fill_rows(&self, rect: Rect, value: Pixel, mask: Pixel) {
        let (bytes, level) = (self.pixel_bytes(), self.level());
        let repeated = |pixel: Pixel| -> Run {
            let half = (pixel & self.pixel_mask()) * (Pixel::MAX / self.pixel_mask());
            // Opaque, or the compiler stores it in the 8-byte pieces that it was computed in.
            std::hint::black_box(bytemuck::cast([half.to_le_bytes(); 2]))
        };
        let (value, mask) = (repeated(value & mask), (mask | !self.pixel_mask() != !0).then(|| repeated(mask)));
        for sample in 0..self.texture.desc.samples {
            let first = self.offset(rect.x0, rect.y0) + (sample * level.sample_stride) as usize;
            for y in 0..(rect.y1 - rect.y0) as usize {
                // SAFETY: the caller has this tile's turn.
                let row = unsafe {
                    self.texture
                        .memory
                        .bytes_mut(first + y * level.pitch as usize, (rect.x1 - rect.x0) as usize * bytes)
                };
                prefetch(row.as_ptr().wrapping_add(PREFETCH_ROWS * level.pitch as usize), row.len());
                fill_row(row, &value, mask.as_ref());
            }
        }
    }
}

/// A tile's rows are too short for the processor to see the next ones coming.
const PREFETCH_ROWS: usize = 4;

/// A whole number of any format's pixels, and a vector of AVX2.
type Run = [u8; 32];

#[inline(always)]
fn fill_row(row: &mut [u8], value: &Run, mask: Option<&Run>) {
    let (whole, rest) = row.as_chunks_mut();
    let Some(mask) = mask else {
        whole.fill(*value);
        return rest.iter_mut().zip(value).for_each(|(byte, value)| *byte = *value);
    };
    let merge = |bytes: &mut [u8]| {
        bytes.iter_mut().zip(value).zip(mask).for_each(|((byte, value), mask)| *byte = *byte & !mask | value)
    };
    whole.iter_mut().for_each(|bytes| merge(bytes));
    merge(rest);
}
