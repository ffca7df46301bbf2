//! How a draw's vertices make primitives.

use std::iter::repeat_n;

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
    LinesWithAdjacency,
    LineStripWithAdjacency,
    TrianglesWithAdjacency,
    TriangleStripWithAdjacency,
}

impl Topology {
    /// What is drawn if there is no geometry shader. Quads and polygons are cut into triangles.
    pub fn primitive(self) -> Primitive {
        match self {
            Self::Points => Primitive::Point,
            Self::Lines | Self::LineStrip | Self::LineLoop => Primitive::Line,
            Self::LinesWithAdjacency | Self::LineStripWithAdjacency => Primitive::Line,
            _ => Primitive::Triangle,
        }
    }

    /// What a geometry shader is given.
    pub fn whole_primitive(self) -> Primitive {
        match self {
            Self::LinesWithAdjacency | Self::LineStripWithAdjacency => Primitive::LineWithAdjacency,
            Self::TrianglesWithAdjacency | Self::TriangleStripWithAdjacency => Primitive::TriangleWithAdjacency,
            _ => self.primitive(),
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

    /// As [`Self::separated`], but that any adjacency stays.
    pub fn whole_separated(self) -> Self {
        match self.whole_primitive() {
            Primitive::LineWithAdjacency => Self::LinesWithAdjacency,
            Primitive::TriangleWithAdjacency => Self::TrianglesWithAdjacency,
            _ => self.separated(),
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
            Self::LinesWithAdjacency => vertices / 4,
            Self::LineStripWithAdjacency => vertices.saturating_sub(3),
            Self::TrianglesWithAdjacency => vertices / 6,
            Self::TriangleStripWithAdjacency => vertices.saturating_sub(4) / 2,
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
            Self::LinesWithAdjacency => [4 * index + 1, 4 * index + 2, 4 * index + 2],
            Self::LineStripWithAdjacency => [index + 1, index + 2, index + 2],
            Self::TrianglesWithAdjacency => [6 * index, 6 * index + 2, 6 * index + 4],
            Self::TriangleStripWithAdjacency => [2 * (index + odd), 2 * (index + 1 - odd), 2 * index + 4],
        }
    }

    /// As [`Self::corners`], for a topology with adjacency and in the order that a geometry shader sees.
    pub fn corners_with_adjacency(self, index: u32, count: u32) -> [u32; 6] {
        let [a, b, c] = self.corners(index, count);
        match self {
            Self::TrianglesWithAdjacency => [a, a + 1, b, b + 1, c, c + 1],
            Self::TriangleStripWithAdjacency => {
                let before = if index == 0 { 1 } else { 2 * index - 2 };
                let after = if index + 1 == self.primitive_count(count) { c + 1 } else { c + 2 };
                if index.is_multiple_of(2) { [a, before, b, after, c, c - 1] } else { [a, before, b, c - 1, c, after] }
            }
            _ => [a - 1, a, b, b + 1, b + 1, b + 1],
        }
    }

    /// Which of [`Self::corners`] provides the flat varyings if the first vertex is to. Quads ignore that wish.
    pub fn first_provoking_corner(self, index: u32) -> usize {
        match self {
            Self::TriangleStrip | Self::TriangleStripWithAdjacency => index as usize % 2,
            Self::TriangleFan => 1,
            Self::Quads | Self::QuadStrip | Self::Polygon => 2,
            _ => 0,
        }
    }

    /// For each of a triangle's [`Self::corners`], whether the edge from it to the next is on the outline of
    /// the quad or polygon that it was cut from.
    pub fn outline(self, index: u32, count: u32) -> [bool; 3] {
        let is_first = index.is_multiple_of(2);
        match self {
            Self::Quads => [true, !is_first, is_first],
            Self::QuadStrip => [true, is_first, !is_first],
            Self::Polygon => [true, index + 3 == count, index == 0],
            _ => [true; 3],
        }
    }

    pub fn has_edge_flags(self) -> bool {
        matches!(self, Self::Triangles | Self::Quads | Self::Polygon)
    }

    /// The number of the quad, polygon or other primitive that one of the primitives here belongs to.
    pub fn source_of(self, index: u32) -> u32 {
        match self {
            Self::Quads | Self::QuadStrip => index / 2,
            Self::Polygon => 0,
            _ => index,
        }
    }

    /// The places of the corners of each primitive in turn.
    pub fn places(self, count: u32) -> impl Iterator<Item = u32> {
        let corners = self.primitive().corners();
        (0..self.primitive_count(count)).flat_map(move |index| self.corners(index, count).into_iter().take(corners))
    }

    /// As [`Self::places`], with any adjacency, and with each primitive `repeats` times in a row.
    pub fn whole_places(self, count: u32, repeats: u32) -> impl Iterator<Item = u32> {
        let corners = self.whole_primitive().corners();
        let primitive = move |index| match self.corners(index, count) {
            [a, b, c] if corners <= 3 => [a, b, c, c, c, c],
            _ => self.corners_with_adjacency(index, count),
        };
        let repeated = (0..self.primitive_count(count)).flat_map(move |index| repeat_n(index, repeats as usize));
        repeated.flat_map(move |index| primitive(index).into_iter().take(corners))
    }
}
