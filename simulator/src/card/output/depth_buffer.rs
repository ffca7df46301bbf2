//! The memory of a depth and stencil buffer.

use tepui_pipe::format::Numeric;
use tepui_r600::Generation;
use tepui_r600::registers::*;

use super::Fragment;
use super::htile::{Htile, State};
use crate::card::surface::{Banking, Channel, Order, Place, Surface, Tiling, load, store};
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};

/// Some bytes of each sample of a surface.
pub struct Plane {
    span: Span,
    surface: Surface,
    first_byte: usize,
    bytes: usize,
}

/// A value for each sample of a pixel.
pub type Samples = [u32; 8];

/// A pixel's samples lie together, so one access reaches them all.
impl Plane {
    #[inline]
    pub fn get(&self, memory: &Memory, at: Place) -> Result<Samples, Fault> {
        let Surface { bytes, samples, .. } = self.surface;
        let pixel = memory.read(self.span, self.surface.offset(at, 0), (bytes * samples) as usize)?;
        let mut values = [0; 8];
        for (value, sample) in values.iter_mut().zip(pixel.chunks(bytes as usize)) {
            *value = load(&sample[self.first_byte..][..self.bytes]) as u32;
        }
        Ok(values)
    }

    #[inline]
    pub fn set(&self, memory: &mut Memory, at: Place, values: &Samples) -> Result<(), Fault> {
        let Surface { bytes, samples, .. } = self.surface;
        let pixel = memory.write(self.span, self.surface.offset(at, 0), (bytes * samples) as usize)?;
        for (&value, sample) in values.iter().zip(pixel.chunks_mut(bytes as usize)) {
            store(&mut sample[self.first_byte..][..self.bytes], value.into());
        }
        Ok(())
    }
}

pub struct DepthBuffer {
    pub channel: Channel,
    depth: Plane,
    pub stencil: Option<Plane>,
    pub htile: Option<Htile>,
    /// As it would be stored.
    pub clear_value: u32,
    first_slice: u32,
    last_slice: u32,
}

/// Opens a plane that is read and written in one place.
fn open(registers: &Registers, memory: &Memory, read: Register, write: Register) -> Result<Span, Fault> {
    if registers.generation() >= Generation::Evergreen && registers.get(read)? != registers.get(write)? {
        return Err(Fault::not_modelled(format_args!("a {write} that differs from {read}")));
    }
    memory.open_at(registers, read, Cache::Depth)
}

impl DepthBuffer {
    /// `None` if none is bound.
    pub fn new(board: &Board, registers: &Registers, memory: &Memory, samples: u32) -> Result<Option<Self>, Fault> {
        let is_new = board.generation() >= Generation::Evergreen;
        let has_stencil_plane = registers.flag(DB_STENCIL_INFO::FORMAT)?;
        let format = registers.get(DB_Z_INFO::FORMAT)?;
        // Before Evergreen, stencil shares the surface, in a way that the samplers cannot read. Here it comes first.
        let (bits, bytes, first_byte) = match (is_new, format) {
            (_, z_format::INVALID) if has_stencil_plane => {
                return Err(Fault::not_modelled("a stencil buffer without depth"));
            }
            (_, z_format::INVALID) => return Ok(None),
            (_, z_format::Z16) => (16, 2, 0),
            (true, z_format::Z24) => (24, 4, 0),
            (true, z_format::Z32_FLOAT) | (false, depth_format::D32_FLOAT) => (32, 4, 0),
            (false, depth_format::X8_24 | depth_format::S8_24) => (24, 4, 1),
            (false, depth_format::X24_8_32_FLOAT) => (32, 8, 4),
            _ => return Err(Fault::not_modelled("depths that are floats of 24 bits")),
        };
        let channel = Channel::new(bits, if bits == 32 { Numeric::Float } else { Numeric::Unorm });
        let banking = Banking {
            banks: registers.get(DB_Z_INFO::NUM_BANKS)?,
            width: registers.get(DB_Z_INFO::BANK_WIDTH)?,
            height: registers.get(DB_Z_INFO::BANK_HEIGHT)?,
            aspect: registers.get(DB_Z_INFO::MACRO_TILE_ASPECT)?,
            split: registers.get(DB_Z_INFO::TILE_SPLIT)?,
        };
        let array_mode = registers.get(DB_Z_INFO::ARRAY_MODE)?;
        if array_mode < array_mode::TILED_1D {
            return Err(Fault::invalid("the depth buffer's ARRAY_MODE", array_mode));
        }
        let pitch = (registers.get(DB_DEPTH_SIZE::PITCH_TILE_MAX)? + 1) * 8;
        let tiles = registers.get(DB_DEPTH_SIZE::SLICE_TILE_MAX)? + registers.get(DB_DEPTH_SLICE::SLICE_TILE_MAX)? + 1;
        let (height, tiling) = (tiles * 64 / pitch, Tiling::new(board, array_mode, banking)?);
        let surface = Surface { pitch, height, bytes, samples, order: Order::Depth, tiling }.checked(DB_DEPTH_SIZE)?;
        let span = open(registers, memory, DB_Z_READ_BASE, DB_Z_WRITE_BASE)?;

        let mut buffer = Self {
            channel,
            depth: Plane { span, surface, first_byte, bytes: if first_byte == 1 { 3 } else { bytes.min(4) as usize } },
            stencil: None,
            htile: None,
            clear_value: 0,
            first_slice: registers.get(DB_DEPTH_VIEW::SLICE_START)?,
            last_slice: registers.get(DB_DEPTH_VIEW::SLICE_MAX)?,
        };
        if has_stencil_plane {
            let split = registers.get(DB_STENCIL_INFO::TILE_SPLIT)?;
            let surface =
                Surface { bytes: 1, tiling: Tiling::new(board, array_mode, Banking { split, ..banking })?, ..surface };
            let span = open(registers, memory, DB_STENCIL_READ_BASE, DB_STENCIL_WRITE_BASE)?;
            buffer.stencil = Some(Plane { span, surface, first_byte: 0, bytes: 1 });
        } else if !is_new && matches!(format, depth_format::S8_24 | depth_format::X24_8_32_FLOAT) {
            buffer.stencil = Some(Plane { span, surface, first_byte: 0, bytes: 1 });
        }
        if registers.get(DB_Z_INFO::TILE_SURFACE_ENABLE)? != 0 {
            buffer.htile = Some(Htile::new(board, registers, memory, &surface)?);
            buffer.clear_value = channel.pack(registers.get(DB_DEPTH_CLEAR)?);
        }
        Ok(Some(buffer))
    }

    pub fn samples(&self) -> u32 {
        self.depth.surface.samples
    }

    /// A fragment's pixel, and the state of its tile.
    #[inline]
    pub fn find(&self, memory: &Memory, fragment: &Fragment) -> Result<(Place, State), Fault> {
        let slice = self.first_slice.saturating_add(fragment.layer).min(self.last_slice);
        let at = Place { x: fragment.x, y: fragment.y, slice };
        self.depth.surface.must_hold(at, DB_DEPTH_SIZE.name)?;
        Ok((at, self.state(memory, at)?))
    }

    #[inline]
    pub fn state(&self, memory: &Memory, at: Place) -> Result<State, Fault> {
        self.htile.as_ref().map_or(Ok(State::Expanded), |htile| htile.get(memory, at))
    }

    /// From depths to their bits in a tile that is not cleared, or back.
    #[inline]
    fn disguise(&self, state: State, mut values: Samples) -> Samples {
        let (flip, max) = (if state == State::Compressed { u32::MAX } else { 0 }, self.channel.max());
        values.iter_mut().for_each(|value| *value = (*value ^ flip) & max);
        values
    }

    #[inline]
    pub fn get(&self, memory: &Memory, at: Place, state: State) -> Result<Samples, Fault> {
        if state == State::Cleared {
            return Ok([self.clear_value; 8]);
        }
        Ok(self.disguise(state, self.depth.get(memory, at)?))
    }

    /// A cleared tile becomes a compressed one.
    #[inline]
    pub fn set(&self, memory: &mut Memory, at: Place, state: &mut State, values: Samples) -> Result<(), Fault> {
        if *state == State::Cleared {
            self.convert(memory, at, state, State::Compressed)?;
        }
        self.depth.set(memory, at, &self.disguise(*state, values))
    }

    /// Stores a whole tile in another way.
    pub fn convert(&self, memory: &mut Memory, tile: Place, state: &mut State, new: State) -> Result<(), Fault> {
        let Some(htile) = self.htile.as_ref().filter(|_| *state != new) else { return Ok(()) };
        for at in tile.whole_tile() {
            let values = self.get(memory, at, *state)?;
            self.depth.set(memory, at, &self.disguise(new, values))?;
        }
        *state = new;
        htile.set(memory, tile, new)
    }
}
