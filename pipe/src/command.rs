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

/// Which pixels a [`Blit`] writes, and where each finds its texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Not empty, and inside the target.
    pub rect: Rect,
    /// A point of the target, times this and plus `translate`, is its point in the source.
    pub scale: [f64; 2],
    pub translate: [f64; 2],
    /// Nearest wherever a linear filter would make no difference or have no meaning.
    pub filter: Filter,
}

impl Blit {
    /// `None` if it writes nothing.
    pub fn placement(&self) -> Option<Placement> {
        let (mut scale, mut translate, mut limits) = ([0.0; 2], [0.0; 2], [[0; 2]; 2]);
        for axis in 0..2 {
            let [from, to] =
                [self.source_rect, self.target_rect].map(|rect| [rect[axis], rect[axis + 2]].map(f64::from));
            if from[0] == from[1] || to[0] == to[1] {
                return None;
            }
            let factor = (from[1] - from[0]) / (to[1] - to[0]);
            (scale[axis], translate[axis]) = (factor, from[0] - to[0] * factor);
            // The target pixels whose centres are in their rectangle, and map into the source image.
            let sides = [0.0, self.source.size()[axis].into()].map(|side| to[0] + (side - from[0]) / factor);
            let low = sides[0].min(sides[1]).max(to[0].min(to[1]));
            let high = sides[0].max(sides[1]).min(to[0].max(to[1]));
            limits[axis] = [low, high].map(|side| (side - 0.5).ceil() as i32);
        }
        let ([[x0, x1], [y0, y1]], [width, height]) = (limits, self.target.size());
        let rect = Rect { x0, y0, x1, y1 }.intersect(Rect::of_size(width, height));
        let rect = self.scissor.map_or(rect, |scissor| rect.intersect(scissor));
        let scaled = scale.iter().any(|scale| scale.abs() != 1.0);
        let filters = scaled && self.aspects == Aspects::COLOR && !self.source.format().is_integer();
        let filter = if filters { self.filter } else { Filter::Nearest };
        (!rect.is_empty()).then_some(Placement { rect, scale, translate, filter })
    }
}
