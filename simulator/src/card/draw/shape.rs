//! Convex shapes on the grid of subpixels, and the points that they cover.

use std::ops::Range;

/// Steps to a pixel: the finest that `PA_SU_VTX_CNTL` can ask for.
pub const SUBPIXELS: i64 = 4096;

/// In subpixels, with y downwards. Pixel centres lie at halves.
pub type Spot = [i64; 2];

/// Pixels, by column and by row.
#[derive(Clone, Debug)]
pub struct Area(pub [Range<i64>; 2]);

impl Area {
    pub fn within(&self, other: &Self) -> Self {
        Self([0, 1].map(|axis| overlap(&self.0[axis], &other.0[axis])))
    }

    pub fn contains(&self, [x, y]: [i64; 2]) -> bool {
        self.0[0].contains(&x) && self.0[1].contains(&y)
    }
}

fn overlap(a: &Range<i64>, b: &Range<i64>) -> Range<i64> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The spots where `x * steps[0] + y * steps[1] + constant` is not negative.
#[derive(Clone, Copy, Debug, Default)]
struct Edge {
    steps: [i64; 2],
    constant: i64,
}

/// What lies inside all its edges, and on those that are at its top or its left.
#[derive(Clone, Debug)]
pub struct Shape {
    edges: [Edge; 4],
    pub bounds: Area,
}

/// Twice a polygon's area, which is positive if its corners go clockwise on the screen.
pub fn doubled_area(corners: &[Spot]) -> i64 {
    let from_first = |[x, y]: Spot| [x - corners[0][0], y - corners[0][1]];
    let part = |pair: &[Spot]| {
        let ([ax, ay], [bx, by]) = (from_first(pair[0]), from_first(pair[1]));
        ax * by - ay * bx
    };
    corners.windows(2).map(part).sum()
}

impl Shape {
    /// Of three or four corners, in either order. `None` if it has no area.
    pub fn new(corners: &[Spot]) -> Option<Self> {
        let turn = doubled_area(corners).signum();
        if turn == 0 {
            return None;
        }
        let mut edges = [Edge::default(); 4];
        for (index, (edge, from)) in edges.iter_mut().zip(corners).enumerate() {
            let to = corners[(index + 1) % corners.len()];
            let steps = [(from[1] - to[1]) * turn, (to[0] - from[0]) * turn];
            let owns_its_line = steps >= [0, 0];
            *edge = Edge { steps, constant: -steps[0] * from[0] - steps[1] * from[1] - i64::from(!owns_its_line) };
        }
        let bounds = [0, 1].map(|axis| {
            let pixels = corners.iter().map(|corner| corner[axis].div_euclid(SUBPIXELS));
            let (low, high) = pixels.fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            low..high + 1
        });
        Some(Self { edges, bounds: Area(bounds) })
    }

    pub fn rectangle([left, top]: Spot, [right, bottom]: Spot) -> Option<Self> {
        Self::new(&[[left, top], [right, top], [right, bottom], [left, bottom]])
    }

    #[inline]
    pub fn covers(&self, [x, y]: Spot) -> bool {
        self.edges.iter().all(|edge| x * edge.steps[0] + y * edge.steps[1] + edge.constant >= 0)
    }

    /// Those of `columns` that it may touch in two rows from `row` on.
    pub fn span(&self, row: i64, columns: &Range<i64>) -> Range<i64> {
        self.edges.iter().fold(columns.clone(), |span, &Edge { steps: [across, down], constant }| {
            let most = constant + (down * row * SUBPIXELS).max(down * (row + 2) * SUBPIXELS);
            match across.signum() {
                1 => span.start.max((-most).div_euclid(across * SUBPIXELS))..span.end,
                -1 => span.start..span.end.min(most.div_euclid(-across * SUBPIXELS) + 1),
                _ => span,
            }
        })
    }
}
