//! FMASK: for each sample of a pixel, which of the pixel's stored colours (fragments) it has.

use super::{Order, Place, Surface, Tiling, load, store};
use crate::card::{Fault, Memory, Span};

/// A fragment's number in four bits for each sample.
pub type Fragments = u32;

pub struct Fmask {
    span: Span,
    surface: Surface,
    samples: u32,
}

impl Fmask {
    /// It has the pitch of its colours, and tiles of its own.
    pub fn new(span: Span, colors: &Surface, height: u32, tiling: Tiling) -> Self {
        let (bytes, order) = (Self::bytes(colors.samples), Order::NonDisplay);
        let surface = Surface { pitch: colors.pitch, height, bytes, samples: 1, order, tiling };
        Self { span, surface, samples: colors.samples }
    }

    pub fn bytes(samples: u32) -> u32 {
        if samples > 4 { 4 } else { 1 }
    }

    /// Each sample has the fragment of its own number.
    pub fn one_each(samples: u32) -> Fragments {
        0x7654_3210 & (u32::MAX >> (32 - 4 * samples))
    }

    fn bits(&self) -> u32 {
        self.samples / 2
    }

    pub fn get(&self, memory: &Memory, at: Place) -> Result<Fragments, Fault> {
        let stored = load(memory.read(self.span, self.surface.offset(at, 0), self.surface.bytes as usize)?) as u32;
        let fragment = |sample| stored >> (self.bits() * sample) & (self.samples - 1);
        Ok((0..self.samples).fold(0, |all, sample| all | fragment(sample) << (4 * sample)))
    }

    pub fn set(&self, memory: &mut Memory, at: Place, fragments: Fragments) -> Result<(), Fault> {
        let stored =
            (0..self.samples).fold(0, |all, sample| all | (fragments >> (4 * sample) & 7) << (self.bits() * sample));
        store(memory.write(self.span, self.surface.offset(at, 0), self.surface.bytes as usize)?, stored.into());
        Ok(())
    }
}
