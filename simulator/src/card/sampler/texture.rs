//! What a texture's resource words say, and the reading of one texel.

use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::texels::Texels;
use crate::card::surface::{Banking, Fmask, Level, MipTree, Order, Place, Surface, Tiling};
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Line,
    Plane,
    Volume,
    Cube,
}

pub struct Texture {
    pub shape: Shape,
    pub is_array: bool,
    pub samples: u32,
    pub texels: Texels,
    /// From the base level on.
    levels: Vec<(Span, Level)>,
    /// The logarithms of an element's width and height.
    block: [u32; 2],
    first_slice: u32,
    /// Of an array or of cubes, counted from the first.
    pub last_slice: u32,
    pub fmask: Option<Fmask>,
}

impl Texture {
    pub fn new(board: &Board, registers: &Registers, memory: &Memory, slot: u32) -> Result<Self, Fault> {
        use {SQ_TEX_RESOURCE_WORD0 as WORD0, SQ_TEX_RESOURCE_WORD1 as WORD1, SQ_TEX_RESOURCE_WORD5 as WORD5};
        use {SQ_TEX_RESOURCE_WORD6 as WORD6, SQ_TEX_RESOURCE_WORD7 as WORD7};
        let get = |field: Field| registers.get(field.at(slot));
        if get(WORD6::TYPE)? | get(WORD7::TYPE)? != resource_type::TEXTURE {
            return Err(Fault::Invalid(format!("resource {slot} is sampled, but its TYPE is no valid texture")));
        }
        use Shape::*;
        let dimension = get(WORD0::DIM)?;
        let shape = [Line, Plane, Volume, Cube, Line, Plane, Plane, Plane][dimension as usize];
        let (is_array, is_multisampled) = (
            matches!(dimension, tex_dim::D1_ARRAY | tex_dim::D2_ARRAY | tex_dim::D2_ARRAY_MSAA),
            dimension >= tex_dim::D2_MSAA,
        );
        let (mut levels, mut samples) = (get(SQ_TEX_RESOURCE_WORD4::BASE_LEVEL)?..=get(WORD5::LAST_LEVEL)?, 1);
        if is_multisampled {
            (samples, levels) = (1 << levels.end(), 0..=0);
        }
        if levels.is_empty() || samples > 8 {
            return Err(Fault::invalid(WORD5::LAST_LEVEL.at(slot), get(WORD5::LAST_LEVEL)?));
        }

        let texels = Texels::new(registers, slot)?;
        let (block, bytes) = texels.element();
        let banking = Banking {
            banks: get(WORD7::NUM_BANKS)?,
            width: get(WORD7::BANK_WIDTH)?,
            height: get(WORD7::BANK_HEIGHT)?,
            aspect: get(WORD7::MACRO_TILE_ASPECT)?,
            split: get(WORD6::TILE_SPLIT)?,
        };
        let array_mode = get(WORD0::TILE_MODE)? | get(WORD1::ARRAY_MODE)?;
        let order = match (get(WORD7::DEPTH_SAMPLE_ORDER)?, get(WORD0::NON_DISP_TILING_ORDER)?) {
            (0, 0) => Order::Display,
            (0, _) => Order::NonDisplay,
            _ => Order::Depth,
        };
        let (pitch, tiling) = ((get(WORD0::PITCH)? + 1) * 8 / block[0], Tiling::new(board, array_mode, banking)?);
        let depth = get(WORD1::TEX_DEPTH)? + 1;
        let size = [get(WORD0::TEX_WIDTH)? + 1, get(WORD1::TEX_HEIGHT)? + 1, if shape == Volume { depth } else { 1 }];
        let slices = match shape {
            Cube if board.generation() == Generation::R600 => 6,
            Cube => (6 * depth).next_power_of_two(),
            Volume => 1,
            Line | Plane => depth.next_power_of_two(),
        };
        let first = Surface { pitch, height: 0, bytes, samples, order, tiling }.checked(WORD0::PITCH.at(slot))?;
        let tree = MipTree { first, size, block, slices };

        let open = |word: Register| memory.open_at(registers, word.at(slot), Cache::Texture);
        let levels =
            tree.levels(board).zip(0..).filter(|(_, number)| levels.contains(number)).map(|(level, number)| {
                Ok((open(if number == 0 { SQ_TEX_RESOURCE_WORD2 } else { SQ_TEX_RESOURCE_WORD3 })?, level))
            });
        let levels = levels.collect::<Result<Vec<_>, Fault>>()?;

        let mut fmask = None;
        if samples > 1 && board.generation() >= Generation::Evergreen && get(SQ_TEX_RESOURCE_WORD3.into())? != 0 {
            let tiling = Tiling::new(board, array_mode, Banking { height: get(WORD6::FMASK_BANK_HEIGHT)?, ..banking })?;
            let height = size[1].next_multiple_of(tiling.alignment(board, Fmask::bytes(samples))[1]);
            fmask = Some(Fmask::new(open(SQ_TEX_RESOURCE_WORD3)?, &first, height, tiling));
        }
        let first_slice = if shape == Volume { 0 } else { get(WORD5::BASE_ARRAY)? };
        let last_slice = get(WORD5::LAST_ARRAY)?.saturating_sub(first_slice);
        Ok(Self {
            shape,
            is_array,
            samples,
            texels,
            levels,
            block: block.map(u32::ilog2),
            first_slice,
            last_slice,
            fmask,
        })
    }

    /// How many coordinates say where a texel lies in a layer or a face.
    #[inline]
    pub fn axes(&self) -> usize {
        match self.shape {
            Shape::Line => 1,
            Shape::Plane | Shape::Cube => 2,
            Shape::Volume => 3,
        }
    }

    pub fn last_level(&self) -> u32 {
        self.levels.len() as u32 - 1
    }

    #[inline]
    pub fn size(&self, level: u32) -> [u32; 3] {
        self.levels[level as usize].1.size
    }

    /// The answer to `GET_TEXTURE_RESINFO`.
    pub fn describe(&self, level: u32) -> [u32; 4] {
        let [width, height, depth] = self.size(0).map(|size| size.checked_shr(level).unwrap_or(0).max(1));
        let (layers, levels) = (self.last_slice + 1, self.last_level() + 1);
        match self.shape {
            Shape::Line if self.is_array => [width, layers, layers, levels],
            Shape::Plane if self.is_array => [width, height, layers, levels],
            _ => [width, height, depth, levels],
        }
    }

    /// From a slice that counts from the view's first to one of the surface.
    pub fn place(&self, [x, y, slice]: [u32; 3]) -> Place {
        Place { x, y, slice: self.first_slice + slice }
    }

    #[inline]
    pub fn texel(&self, memory: &Memory, level: u32, [x, y, slice]: [u32; 3], sample: u32) -> Result<[u32; 4], Fault> {
        let (span, Level { surface, offset, .. }) = &self.levels[level as usize];
        let at = self.place([x >> self.block[0], y >> self.block[1], slice]);
        let element = memory.read(*span, offset + surface.offset(at, sample), surface.bytes as usize)?;
        Ok(self.texels.decode(element, x, y))
    }
}
