//! Cuts a run of vertices into points, lines and triangles.

/// A value of `VGT_PRIMITIVE_TYPE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    LineLoop,
    Triangles,
    TriangleFan,
    TriangleStrip,
    LinesAdjacency,
    LineStripAdjacency,
    TrianglesAdjacency,
    TriangleStripAdjacency,
    Rectangles,
    Quads,
    QuadStrip,
    Polygon,
}

/// Where a primitive keeps the vertex that flat values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provoking {
    First,
    Last,
}

/// One primitive, by its vertices' numbers, which at first are their places in the run.
#[derive(Clone, Copy, Debug)]
pub struct Assembled {
    places: [u32; 6],
    count: usize,
    /// Which edges of a triangle, each named by its first vertex, are not inside a quad or a polygon.
    pub outline: [bool; 3],
    /// Whether it is a later part of the quad or polygon before it.
    pub continues: bool,
    pub starts_run: bool,
}

impl Assembled {
    fn new<const N: usize>(vertices: [u32; N]) -> Self {
        let mut places = [0; 6];
        places[..N].copy_from_slice(&vertices);
        Self { places, count: N, outline: [true; 3], continues: false, starts_run: false }
    }

    /// With its neighbours, as a geometry shader takes them.
    pub fn vertices(&self) -> &[u32] {
        &self.places[..self.count]
    }

    pub fn without_neighbours(self) -> Self {
        let Self { places, count, .. } = match *self.vertices() {
            [_, a, b, _] => Self::new([a, b]),
            [a, _, b, _, c, _] => Self::new([a, b, c]),
            _ => self,
        };
        Self { places, count, ..self }
    }

    /// With its vertices numbered in another way.
    pub fn renumbered(mut self, mut number: impl FnMut(u32) -> u32) -> Self {
        for place in &mut self.places[..self.count] {
            *place = number(*place);
        }
        self
    }
}

impl Topology {
    pub fn from_code(code: u32) -> Option<Self> {
        Some(match code {
            0x01 => Self::Points,
            0x02 => Self::Lines,
            0x03 => Self::LineStrip,
            0x04 => Self::Triangles,
            0x05 => Self::TriangleFan,
            0x06 => Self::TriangleStrip,
            0x0a => Self::LinesAdjacency,
            0x0b => Self::LineStripAdjacency,
            0x0c => Self::TrianglesAdjacency,
            0x0d => Self::TriangleStripAdjacency,
            0x11 => Self::Rectangles,
            0x12 => Self::LineLoop,
            0x13 => Self::Quads,
            0x14 => Self::QuadStrip,
            0x15 => Self::Polygon,
            _ => return None,
        })
    }

    /// Whether it makes triangles, which have a front and a back.
    pub fn has_faces(self) -> bool {
        use Topology::*;
        !matches!(self, Points | Lines | LineStrip | LineLoop | LinesAdjacency | LineStripAdjacency | Rectangles)
    }

    pub fn has_edge_flags(self) -> bool {
        matches!(self, Self::Triangles | Self::Quads | Self::Polygon)
    }

    /// The primitives of a run of `length` vertices. Vertices that are left over are dropped.
    pub fn assemble(self, length: u32, provoking: Provoking) -> impl Iterator<Item = Assembled> {
        let count = match self {
            Self::Points => length,
            Self::Lines => length / 2,
            Self::LineStrip => length.saturating_sub(1),
            Self::LineLoop => length * u32::from(length > 1),
            Self::Triangles | Self::Rectangles => length / 3,
            Self::TriangleFan | Self::TriangleStrip | Self::Polygon => length.saturating_sub(2),
            Self::LinesAdjacency => length / 4,
            Self::LineStripAdjacency => length.saturating_sub(3),
            Self::TrianglesAdjacency => length / 6,
            Self::TriangleStripAdjacency => length.saturating_sub(4) / 2,
            Self::Quads => length / 4 * 2,
            Self::QuadStrip => length.saturating_sub(2) / 2 * 2,
        };
        (0..count).map(move |n| Assembled { starts_run: n == 0, ..self.primitive(n, count, provoking) })
    }

    fn primitive(self, n: u32, count: u32, provoking: Provoking) -> Assembled {
        let first = provoking == Provoking::First;
        let odd = n % 2 == 1;
        // Half of a quad, whose corners are given in order, from the provoking one.
        let half = |corners: [u32; 4]| fan_part(|k| corners[k as usize], n % 2, 2, provoking);
        match self {
            Self::Points => Assembled::new([n]),
            Self::Lines => Assembled::new(consecutive::<2>(2 * n)),
            Self::LineStrip => Assembled::new(consecutive::<2>(n)),
            Self::LineLoop => Assembled::new([n, (n + 1) % count]),
            Self::Triangles | Self::Rectangles => Assembled::new(consecutive::<3>(3 * n)),
            Self::TriangleFan => Assembled::new(if first { [n + 1, n + 2, 0] } else { [0, n + 1, n + 2] }),
            Self::TriangleStrip if odd => Assembled::new(if first { [n, n + 2, n + 1] } else { [n + 1, n, n + 2] }),
            Self::TriangleStrip => Assembled::new(consecutive::<3>(n)),
            Self::LinesAdjacency => Assembled::new(consecutive::<4>(4 * n)),
            Self::LineStripAdjacency => Assembled::new(consecutive::<4>(n)),
            Self::TrianglesAdjacency => Assembled::new(consecutive::<6>(6 * n)),
            Self::TriangleStripAdjacency => {
                let at = 2 * n;
                let behind = if n == 0 { 1 } else { at - 2 };
                let ahead = at + if n + 1 == count { 5 } else { 6 };
                Assembled::new(match (odd, first) {
                    (false, _) => [at, behind, at + 2, ahead, at + 4, at + 3],
                    (true, true) => [at, at + 3, at + 4, ahead, at + 2, behind],
                    (true, false) => [at + 2, behind, at, at + 3, at + 4, ahead],
                })
            }
            Self::Quads => half(if first { [0, 1, 2, 3] } else { [3, 0, 1, 2] }.map(|k| n / 2 * 4 + k)),
            Self::QuadStrip => half(if first { [0, 1, 3, 2] } else { [3, 2, 0, 1] }.map(|k| n / 2 * 2 + k)),
            Self::Polygon => fan_part(|k| k, n, count, provoking),
        }
    }
}

fn consecutive<const N: usize>(first: u32) -> [u32; N] {
    std::array::from_fn(|k| first + k as u32)
}

/// One of the `parts` triangles that fan out from a polygon's provoking corner, which is corner 0.
fn fan_part(corner: impl Fn(u32) -> u32, part: u32, parts: u32, provoking: Provoking) -> Assembled {
    let (mut vertices, mut outline) = ([0, part + 1, part + 2].map(corner), [part == 0, true, part + 1 == parts]);
    if provoking == Provoking::Last {
        vertices.rotate_left(1);
        outline.rotate_left(1);
    }
    Assembled { outline, continues: part > 0, ..Assembled::new(vertices) }
}
