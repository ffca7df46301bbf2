//! How a draw's vertices make primitives.

use tepui_ir::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleStrip,
    TriangleFan,
    Quads,
    QuadStrip,
    Polygon,
}

impl Topology {
    /// Quads and polygons are cut into triangles.
    pub fn primitive(self) -> Primitive {
        match self {
            Self::Points => Primitive::Point,
            Self::Lines | Self::LineStrip | Self::LineLoop => Primitive::Line,
            _ => Primitive::Triangle,
        }
    }

    /// The one whose primitives are the same, and share no vertices.
    pub fn separated(self) -> Self {
        match self.primitive() {
            Primitive::Point => Self::Points,
            Primitive::Line => Self::Lines,
            _ => Self::Triangles,
        }
    }

    #[inline]
    pub fn primitive_count(self, vertices: u32) -> u32 {
        match self {
            Self::Points => vertices,
            Self::Lines => vertices / 2,
            Self::LineLoop if vertices > 1 => vertices,
            Self::LineStrip | Self::LineLoop => vertices.saturating_sub(1),
            Self::Triangles => vertices / 3,
            Self::TriangleStrip | Self::TriangleFan | Self::Polygon => vertices.saturating_sub(2),
            Self::Quads => vertices / 4 * 2,
            Self::QuadStrip => (vertices & !1).saturating_sub(2),
        }
    }

    /// The places of a primitive's corners among `count` vertices. The last provides the flat varyings,
    /// and is repeated to make three.
    #[inline(always)]
    pub fn corners(self, index: u32, count: u32) -> [u32; 3] {
        let (pair, odd) = (index & !1, index & 1);
        match self {
            Self::Points => [index; 3],
            Self::Lines => [2 * index, 2 * index + 1, 2 * index + 1],
            Self::LineLoop if index + 1 == count => [index, 0, 0],
            Self::LineStrip | Self::LineLoop => [index, index + 1, index + 1],
            Self::Triangles => [3 * index, 3 * index + 1, 3 * index + 2],
            Self::TriangleStrip => [index + odd, index + 1 - odd, index + 2],
            Self::TriangleFan => [0, index + 1, index + 2],
            Self::Quads => [2 * pair + odd, 2 * pair + odd + 1, 2 * pair + 3],
            Self::QuadStrip => [pair + 2 * odd, pair + 1 - odd, pair + 3],
            Self::Polygon => [index + 1, index + 2, 0],
        }
    }

    /// The places of the corners of each primitive in turn.
    pub fn places(self, count: u32) -> impl Iterator<Item = u32> {
        let corners = self.primitive().corners();
        (0..self.primitive_count(count)).flat_map(move |index| self.corners(index, count).into_iter().take(corners))
    }
}
