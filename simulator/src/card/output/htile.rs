//! HTILE: a dword for each tile of a depth buffer, which says how its depths are stored.
//!
//! It takes the room that it takes on a card, but its tiles lie by rows, and only its lowest four bits are used.

use tepui_r600::registers::*;

use crate::card::surface::{Place, Surface};
use crate::card::{Board, Cache, Fault, Memory, Registers, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// The tile has `DB_DEPTH_CLEAR`, whatever its memory holds.
    Cleared = 0,
    /// A card stores planes. Here every bit is inverted, which is of as little use to a sampler.
    Compressed = 1,
    Expanded = 0xf,
}

pub struct Htile {
    span: Span,
    across: usize,
    down: usize,
}

impl Htile {
    pub fn new(board: &Board, registers: &Registers, memory: &Memory, of: &Surface) -> Result<Self, Fault> {
        if !registers.flag(DB_HTILE_SURFACE::HTILE_WIDTH)? || !registers.flag(DB_HTILE_SURFACE::HTILE_HEIGHT)? {
            return Err(Fault::not_modelled("a DB_HTILE_SURFACE whose tiles are not 8x8"));
        }
        // Each pipe caches 512 tiles, and together they cover a square or two side by side.
        let cached = (512 * board.pipes).ilog2();
        Ok(Self {
            span: memory.open_at(registers, DB_HTILE_DATA_BASE, Cache::Depth)?,
            across: (of.pitch as usize / 8).next_multiple_of(1 << cached.div_ceil(2)),
            down: (of.height as usize / 8).next_multiple_of(1 << (cached / 2)),
        })
    }

    fn offset(&self, at: Place) -> usize {
        ((at.slice as usize * self.down + at.y as usize / 8) * self.across + at.x as usize / 8) * 4
    }

    #[inline]
    pub fn get(&self, memory: &Memory, at: Place) -> Result<State, Fault> {
        Ok(match memory.read_dword(self.span, self.offset(at))? & 0xf {
            0 => State::Cleared,
            0xf => State::Expanded,
            _ => State::Compressed,
        })
    }

    pub fn set(&self, memory: &mut Memory, at: Place, state: State) -> Result<(), Fault> {
        memory.write_dword(self.span, self.offset(at), state as u32)
    }
}
