//! Images in memory: where their elements lie, and what the bits mean. Every unit of the card goes through this.

mod blocks;
mod fmask;
mod format;
mod mipmap;
mod target;
mod tiling;

pub use blocks::Blocks;
pub use fmask::Fmask;
pub use format::{Channel, Codec, load, store};
pub use mipmap::{Level, MipTree};
pub use target::ColorSurface;
pub use tiling::{Banking, Order, Surface, Tiling};

/// A pixel or a block of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub x: u32,
    pub y: u32,
    pub slice: u32,
}

impl Place {
    /// The first pixel of its tile.
    pub fn tile(self) -> Self {
        Self { x: self.x & !7, y: self.y & !7, ..self }
    }

    /// The pixels of its tile, by rows.
    pub fn whole_tile(self) -> impl Iterator<Item = Self> {
        (0..64).map(move |pixel| Self { x: self.x & !7 | pixel & 7, y: self.y & !7 | pixel >> 3, ..self })
    }
}
