//! The room that a texture's levels take. Where a texel lies within a level is known to the card alone.
//!
//! A resource names the first level's pitch and the second's address, and the sampler works out the rest. So later
//! levels are padded by its rules: to powers of two, then to whole tiles, and with 1D tiles once 2D ones are too large.

use tepui_pipe::{TextureDesc, TextureKind};
use tepui_r600::Generation;
use tepui_r600::registers::array_mode::{LINEAR_ALIGNED, TILED_1D, TILED_2D};

use crate::hardware::Hardware;

/// The elements along a tile's side.
const TILE: u32 = 8;

/// The shape of 2D tiles from Evergreen on. None is a logarithm.
#[derive(Clone, Copy)]
pub struct Banking {
    /// How many tiles, one above another, share a bank.
    pub height: u32,
    pub aspect: u32,
    /// The most bytes of a tile that stay together.
    pub split: u32,
}

impl Banking {
    /// Depth and stencil share their banks, which must then suit stencil's single byte.
    fn new(hardware: &Hardware, desc: &TextureDesc, bytes: u32, is_depth: bool) -> Self {
        let split = match desc.samples {
            1 => hardware.row_bytes,
            samples if is_depth => (32 * samples).max(128),
            _ => (2 * TILE * TILE * bytes).max(256),
        };
        let smallest = if is_depth && desc.format.info().stencil.is_some() { 1 } else { bytes };
        let tile_bytes = split.min(TILE * TILE * smallest * desc.samples);
        let height = (hardware.group_bytes / tile_bytes).max(if tile_bytes <= 256 { 2 } else { 1 });
        let tallness = (height * hardware.banks / hardware.pipes).max(1);
        Self { height, aspect: 1 << (tallness.ilog2() / 2), split }
    }

    /// The field for `split`.
    pub fn split_code(self) -> u32 {
        (self.split / 64).ilog2()
    }
}

/// What a level's pitch and height are multiples of, if an element with its samples takes `bytes`.
pub fn tile_size(hardware: &Hardware, mode: u32, banking: Banking, bytes: u32) -> [u32; 2] {
    let Hardware { pipes, banks, group_bytes, .. } = *hardware;
    let row = (group_bytes / (TILE * bytes)).max(TILE);
    match mode {
        LINEAR_ALIGNED => [(group_bytes / bytes).max(64), 1],
        TILED_1D => [row, TILE],
        _ if hardware.generation < Generation::Evergreen => [row * banks, TILE * pipes],
        _ => [TILE * pipes * banking.aspect, TILE * banks * banking.height / banking.aspect],
    }
}

#[derive(Clone, Copy)]
pub struct Level {
    /// From the start of the texture's memory.
    pub offset: u64,
    pub array_mode: u32,
    /// In elements, with the padding, as is the height.
    pub pitch: u32,
    pub height: u32,
    slices: u32,
}

impl Level {
    pub fn pitch_tile_max(&self) -> u32 {
        self.pitch / TILE - 1
    }

    pub fn height_tile_max(&self) -> u32 {
        self.height / TILE - 1
    }

    pub fn slice_tile_max(&self) -> u32 {
        self.pitch * self.height / (TILE * TILE) - 1
    }
}

/// Hands out the parts of one allocation.
pub struct Room {
    pub bytes: u64,
    pub alignment: u64,
}

impl Room {
    pub fn new(hardware: &Hardware) -> Self {
        Self { bytes: 0, alignment: hardware.group_bytes.into() }
    }

    pub fn take(&mut self, bytes: u64, alignment: u32) -> u64 {
        let offset = self.bytes.next_multiple_of(alignment.into());
        (self.bytes, self.alignment) = (offset + bytes, self.alignment.max(alignment.into()));
        offset
    }
}

/// The levels of a texture's colours, its depths or its stencil values.
#[derive(Clone)]
pub struct Plane {
    pub levels: Vec<Level>,
    pub banking: Banking,
}

/// What a plane is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Color,
    Depth,
    /// The processor reads or writes it, so it has rows.
    Transfer,
}

impl Plane {
    /// `bytes` is for one sample of one element.
    pub fn new(hardware: &Hardware, room: &mut Room, desc: &TextureDesc, bytes: u32, purpose: Purpose) -> Self {
        let banking = Banking::new(hardware, desc, bytes, purpose == Purpose::Depth);
        let tile = |mode, bytes| tile_size(hardware, mode, banking, bytes * desc.samples);
        let mut array_mode = if purpose == Purpose::Transfer { LINEAR_ALIGNED } else { TILED_2D };
        let levels = (0..desc.levels).map(|level| {
            let [width, height, layers] = desc.level_size(level);
            let padded = |size: u32| if level == 0 { size } else { size.next_power_of_two() };
            let [width, height] = [width, height].map(|size| padded(size).div_ceil(desc.format.block_side()));
            let [across, down] = tile(array_mode, bytes);
            if array_mode == TILED_2D && desc.samples == 1 && (width < across || height < down) {
                array_mode = TILED_1D;
            }
            // Stencil has the pitch of depth, and can be sampled only if that suits its own size too.
            let is_shared = level == 0 && purpose == Purpose::Depth && hardware.generation >= Generation::Evergreen;
            let [across, down] = tile(array_mode, if is_shared { 1 } else { bytes });
            let slices = match desc.kind {
                TextureKind::Cube if hardware.generation == Generation::R600 => 6,
                TextureKind::Cube => 8,
                _ => padded(layers),
            };
            let (pitch, height) = (width.next_multiple_of(across), height.next_multiple_of(down));
            Level { offset: 0, array_mode, pitch, height, slices }
        });
        Self { levels: levels.collect(), banking }.placed(hardware, room, bytes * desc.samples)
    }

    /// The stencil values that go with these depths.
    pub fn for_stencil(&self, hardware: &Hardware, room: &mut Room, samples: u32) -> Self {
        let banking = Banking { split: if samples == 1 { hardware.row_bytes / 2 } else { 64 }, ..self.banking };
        Self { levels: self.levels.clone(), banking }.placed(hardware, room, samples)
    }

    fn placed(mut self, hardware: &Hardware, room: &mut Room, bytes: u32) -> Self {
        let [across, down] = tile_size(hardware, self.levels[0].array_mode, self.banking, bytes);
        let whole_tile = if self.levels[0].array_mode == TILED_2D { across * down * bytes } else { 0 };
        for (number, level) in self.levels.iter_mut().enumerate() {
            let size = u64::from(level.pitch * level.height) * u64::from(level.slices * bytes);
            level.offset = room.take(size, hardware.group_bytes.max(if number < 2 { whole_tile } else { 0 }));
        }
        self
    }

    pub fn only(&self, level: u32) -> Self {
        Self { levels: vec![self.levels[level as usize]], banking: self.banking }
    }
}
