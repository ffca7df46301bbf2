//! The arguments of draws, clears and blits.

use crate::{BufferRef, Filter, Image, MAX_COLOR_TARGETS, Rect, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IndexType {
    U8 = 1,
    U16 = 2,
    U32 = 4,
}

impl IndexType {
    pub fn bytes(self) -> usize {
        self as usize
    }

    /// The indices in `bytes`, for where speed does not matter.
    pub fn values(self, bytes: &[u8]) -> impl Iterator<Item = u32> {
        bytes.chunks_exact(self.bytes()).map(|index| index.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)))
    }
}

/// Where a draw finds its indices. All `count` of them lie inside the buffer, aligned or not.
#[derive(Clone, Copy)]
pub struct Indices<'a> {
    pub buffer: &'a BufferRef,
    pub offset: usize,
    pub kind: IndexType,
    /// The index that ends one strip and starts another.
    pub restart: Option<u32>,
}

/// One draw. A geometry shader takes its topology's [`Topology::whole_primitive`].
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    pub topology: Topology,
    pub indices: Option<Indices<'a>>,
    /// The first vertex, or what is added to each index.
    pub base_vertex: i32,
    /// Vertices or indices. Those that complete no primitive are ignored.
    pub count: u32,
    pub instances: u32,
}

/// One colour target's part in a clear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClearColor {
    /// The bits of four linear floats, or integers for an integer format.
    pub value: [u32; 4],
    /// Bit 0 is red and bit 3 alpha.
    pub write_mask: u8,
}

/// What to clear. Parts that the framebuffer lacks are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clear {
    pub colors: [Option<ClearColor>; MAX_COLOR_TARGETS],
    pub depth: Option<f32>,
    /// The value and the write mask.
    pub stencil: Option<(u8, u8)>,
    pub scissor: Option<Rect>,
}

bitflags::bitflags! {
    /// The parts of a pixel.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Aspects: u8 {
        const COLOR = 1;
        const DEPTH = 2;
        const STENCIL = 4;
    }
}

/// A copy that may scale, mirror, convert and resolve samples.
///
/// The rectangles are `[x0, y0, x1, y1]` in either direction and may reach outside their images.
/// A target pixel whose centre maps outside the source image is left alone. A multisampled source
/// is not scaled. It is copied sample by sample to a target with as many; any other target gets the
/// same value in each sample.
#[derive(Clone)]
pub struct Blit {
    pub source: Image,
    pub source_rect: [i32; 4],
    pub target: Image,
    pub target_rect: [i32; 4],
    /// Ones that both images have.
    pub aspects: Aspects,
    pub filter: Filter,
    /// Treats sRGB images as linear ones.
    pub ignores_srgb: bool,
    pub scissor: Option<Rect>,
}
