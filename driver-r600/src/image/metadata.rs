//! The buffers beside a target that let it be cleared quickly and compressed.

use std::ops::Range;

use tepui_pipe::TextureDesc;
use tepui_r600::Generation;
use tepui_r600::registers::array_mode::TILED_2D;

use super::layout::{Banking, Level, Plane, Room, tile_size};
use crate::hardware::Hardware;

/// Below this many pixels, the pass that fills in a fast clear costs more than the clear saves.
const FAST_CLEAR_PIXELS: u32 = 300 * 300;
/// R600 chips go wrong with HTILE on a longer side.
const R600_HTILE_SIDE: u32 = 7680;

/// A level's tiles, padded to what the pipes cache together: a square, or two side by side.
fn cached_tiles(hardware: &Hardware, level: &Level, tiles_per_pipe: u32) -> u32 {
    let cached = (tiles_per_pipe * hardware.pipes).ilog2();
    let across = (level.pitch / 8).next_multiple_of(1 << cached.div_ceil(2));
    across * (level.height / 8).next_multiple_of(1 << (cached / 2))
}

fn take_layers(hardware: &Hardware, room: &mut Room, layer_bytes: u32, layers: u32) -> Range<u64> {
    let alignment = hardware.pipes * hardware.group_bytes;
    let bytes = u64::from(layer_bytes.next_multiple_of(alignment)) * u64::from(layers);
    let start = room.take(bytes, alignment);
    start..start + bytes
}

/// Four bits for each tile of a colour target.
#[derive(Clone)]
pub struct Cmask {
    pub range: Range<u64>,
    /// One less than a layer's blocks of 128 by 128 pixels.
    pub block_max: u32,
}

impl Cmask {
    /// Every tile has the clear colour.
    pub const CLEARED: u32 = 0;
    /// Every pixel's samples are its first.
    pub const COMPRESSED: u32 = 0xcccc_cccc;

    fn new(hardware: &Hardware, room: &mut Room, level: &Level, layers: u32) -> Self {
        let tiles = cached_tiles(hardware, level, 256);
        Self { range: take_layers(hardware, room, tiles / 2, layers), block_max: tiles / 256 - 1 }
    }
}

/// For each sample of a pixel, which of the pixel's stored colours it has.
#[derive(Clone)]
pub struct Fmask {
    pub offset: u64,
    pub bank_height: u32,
    pub slice_tile_max: u32,
}

impl Fmask {
    fn new(hardware: &Hardware, room: &mut Room, colors: &Plane, desc: &TextureDesc) -> Self {
        let is_old = hardware.generation < Generation::Evergreen;
        // Mesa found that R600 and R700 overrun the size that the samples call for.
        let bytes = if desc.samples > 4 { 4 } else { 1 } << u32::from(is_old);
        let banking = Banking { height: if desc.samples > 4 { colors.banking.height } else { 4 }, ..colors.banking };
        let [across, down] = tile_size(hardware, TILED_2D, banking, bytes);
        let across = if is_old { across.max(128) } else { across };
        let pixels = colors.levels[0].pitch.next_multiple_of(across) * desc.height.next_multiple_of(down);
        let offset = room.take(u64::from(pixels * bytes) * u64::from(desc.layers), across * down * bytes);
        Self { offset, bank_height: banking.height, slice_tile_max: pixels / 64 - 1 }
    }
}

#[derive(Clone, Default)]
pub struct Metadata {
    pub cmask: Option<Cmask>,
    pub fmask: Option<Fmask>,
    /// The offset of a word for each tile of a depth buffer. Zeros say that it holds the clear value.
    pub htile: Option<u64>,
}

impl Metadata {
    pub fn for_color(hardware: &Hardware, room: &mut Room, colors: &Plane, desc: &TextureDesc) -> Self {
        let is_large = desc.levels == 1 && desc.width * desc.height > FAST_CLEAR_PIXELS;
        let has_cmask = desc.samples > 1 || is_large && Self::can_clear(hardware, desc);
        Self {
            fmask: (desc.samples > 1).then(|| Fmask::new(hardware, room, colors, desc)),
            cmask: has_cmask.then(|| Cmask::new(hardware, room, &colors.levels[0], desc.layers)),
            htile: None,
        }
    }

    /// Whether the colour block has room for a clear colour of this texture.
    pub fn can_clear(hardware: &Hardware, desc: &TextureDesc) -> bool {
        let info = desc.format.info();
        hardware.generation >= Generation::Evergreen && info.bytes <= 8 && !info.compressed
    }

    pub fn for_depth(hardware: &Hardware, room: &mut Room, depths: &Plane, desc: &TextureDesc) -> Self {
        let level = &depths.levels[0];
        let is_safe = hardware.generation > Generation::R600 || desc.width.max(desc.height) <= R600_HTILE_SIDE;
        let htile = (desc.levels == 1 && level.array_mode == TILED_2D && is_safe)
            .then(|| take_layers(hardware, room, 4 * cached_tiles(hardware, level, 512), desc.layers).start);
        Self { htile, ..Self::default() }
    }
}
