//! CMASK: four bits for each tile of a colour buffer, which say what its memory lacks.
//!
//! It takes the room that it takes on a card, but its tiles lie by rows. Drivers only ever fill it.

use tepui_r600::registers::*;

use crate::card::surface::{Place, Surface};
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};

/// The tile has the clear colour, whatever its memory and its FMASK hold.
pub const CLEARED: u8 = 0;
/// Its memory and its FMASK are valid. In the states between, FMASK is not, and each pixel has one fragment.
pub const EXPANDED: u8 = 0xf;

/// A block has 128x128 pixels.
const BLOCK_BYTES: usize = 128;

pub struct Cmask {
    span: Span,
    tiles_across: usize,
    slice_bytes: usize,
}

impl Cmask {
    pub fn new(
        board: &Board,
        registers: &Registers,
        memory: &Memory,
        target: u32,
        of: &Surface,
    ) -> Result<Self, Fault> {
        // Each pipe caches 256 tiles, and together they cover a square or two side by side.
        let cached_across = 1 << (256 * board.pipes).ilog2().div_ceil(2);
        let blocks = registers.get(CB_COLOR_CMASK_SLICE::BLOCK_MAX.at(target))? as usize + 1;
        Ok(Self {
            span: memory.open_at(registers, CB_COLOR_CMASK.at(target), Cache::Color)?,
            tiles_across: (of.pitch as usize / 8).next_multiple_of(cached_across),
            slice_bytes: (blocks * BLOCK_BYTES).next_multiple_of((board.pipes * board.group_bytes) as usize),
        })
    }

    /// The byte and the shift.
    fn locate(&self, at: Place) -> (usize, usize) {
        let tile = at.y as usize / 8 * self.tiles_across + at.x as usize / 8;
        (at.slice as usize * self.slice_bytes + tile / 2, tile % 2 * 4)
    }

    pub fn get(&self, memory: &Memory, at: Place) -> Result<u8, Fault> {
        let (offset, shift) = self.locate(at);
        Ok(memory.read(self.span, offset, 1)?[0] >> shift & 0xf)
    }

    pub fn mark_expanded(&self, memory: &mut Memory, at: Place) -> Result<(), Fault> {
        let (offset, shift) = self.locate(at);
        memory.write(self.span, offset, 1)?[0] |= EXPANDED << shift;
        Ok(())
    }
}
