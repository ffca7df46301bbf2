//! The one table of pixel formats, and their codecs.

mod blocks;
mod convert;
mod etc;
mod pixel;
mod planar;
mod row;
mod table;

pub use convert::{convert, convert_through};
pub use pixel::{linear_from_srgb, srgb_from_linear};
pub use table::Format;

use crate::{Aspects, Swizzle};

/// What a channel's bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numeric {
    Unorm,
    Snorm,
    /// Unorm, with the sRGB curve on all but alpha.
    Srgb,
    Uint,
    Sint,
    /// IEEE with 32 or 16 bits; unsigned with a 5-bit exponent with 11 or 10.
    Float,
    /// Three 9-bit mantissas, with their exponent in the fourth channel.
    SharedExponent,
}

/// A run of bits in a little-endian pixel. None crosses a 32-bit boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    pub shift: u8,
    pub bits: u8,
}

/// One row of the table, or a layout that only the host uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FormatInfo {
    /// For a pixel, or for a 4x4 block if compressed.
    pub bytes: usize,
    pub compressed: bool,
    /// Of colour or depth; stencil is always an unsigned integer.
    pub numeric: Numeric,
    /// The colour channels as stored, padding included. Empty if compressed.
    pub channels: &'static [Channel],
    /// The channel that each of red, green, blue and alpha reads.
    pub swizzle: [Swizzle; 4],
    pub depth: Option<Channel>,
    pub stencil: Option<Channel>,
}

impl Format {
    pub fn is_integer(self) -> bool {
        self.aspects() == Aspects::COLOR && matches!(self.info().numeric, Numeric::Uint | Numeric::Sint)
    }

    /// The pixels along each side of what [`FormatInfo::bytes`] counts.
    pub fn block_side(self) -> u32 {
        if self.info().compressed { 4 } else { 1 }
    }

    /// Whether it holds negative values.
    pub fn is_signed(self) -> bool {
        matches!(self.info().numeric, Numeric::Snorm | Numeric::Sint | Numeric::Float) && self != Self::Rg11B10Float
    }

    pub fn aspects(self) -> Aspects {
        match (self.info().depth, self.info().stencil) {
            (None, None) => Aspects::COLOR,
            (Some(_), None) => Aspects::DEPTH,
            (None, Some(_)) => Aspects::STENCIL,
            (Some(_), Some(_)) => Aspects::DEPTH | Aspects::STENCIL,
        }
    }
}
