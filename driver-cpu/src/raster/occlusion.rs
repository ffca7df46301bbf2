//! Hierarchical Z: the farthest depth in each cell of a tile, so that hidden triangles are dropped
//! before they are walked.
//!
//! The bounds are measured from the depth buffer, so occluders of any size count. A bound that is out
//! of date stays safe for as long as depths only get nearer. A tile without overdraw never measures.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Compare, Rect};

use crate::abi::{Primitive, TILE_HEIGHT, TILE_WIDTH};
use crate::texture::Surface;

const CELL: [i32; 2] = [16, 8];
const COLUMNS: usize = TILE_WIDTH as usize / CELL[0] as usize;
const ROWS: usize = TILE_HEIGHT as usize / CELL[1] as usize;
/// Measuring costs about as much as testing a fortieth of this many pixels.
const PIXELS_BETWEEN_MEASURES: usize = (TILE_WIDTH * TILE_HEIGHT) as usize * 2;
/// A smaller triangle is as quickly walked as tested.
const MIN_PIXELS: i32 = 64;

/// Which depths win a draw's test.
#[derive(Clone, Copy, PartialEq)]
pub enum Nearer {
    Lesser,
    Greater,
}

impl Nearer {
    pub fn of(compare: Compare) -> Option<Self> {
        match compare {
            Compare::Less | Compare::LessEqual | Compare::Equal => Some(Self::Lesser),
            Compare::Greater | Compare::GreaterEqual => Some(Self::Greater),
            _ => None,
        }
    }

    /// Turns a depth into a distance, which grows away from the viewer.
    fn sign(self) -> f32 {
        if self == Self::Lesser { 1.0 } else { -1.0 }
    }
}

#[derive(Default)]
pub struct Occlusion {
    /// `None` while the bounds mean nothing.
    measured: Option<Nearer>,
    /// Beyond these distances, every test fails.
    farthest: [[f32; COLUMNS]; ROWS],
    pixels_since: usize,
}

impl Occlusion {
    /// After depth was written for some pixels by a test that lets only `nearer` ones through, if that.
    pub fn note_writes(&mut self, nearer: Option<Nearer>, pixels: usize) {
        self.measured = self.measured.filter(|&measured| Some(measured) == nearer);
        self.pixels_since += pixels;
    }

    /// Measures again if enough has been drawn. Returns whether there are bounds for `nearer`.
    #[inline(always)]
    pub fn prepare(&mut self, nearer: Nearer, depth: &Surface, tile: Rect) -> bool {
        if self.pixels_since >= PIXELS_BETWEEN_MEASURES {
            let info = depth.texture.desc.format.info();
            let (step, flip) =
                (1.0 / ((1u64 << info.depth.map_or(24, |channel| channel.bits)) - 1) as f32, nearer.sign() as i32 >> 1);
            let extremes = match (info.bytes, info.numeric) {
                (2, _) => extremes(depth, tile, |bytes| i32::from(u16::from_le_bytes(bytes)) ^ flip),
                (4, Numeric::Unorm) => extremes(depth, tile, |bytes| (u32::from_le_bytes(bytes) >> 8) as i32 ^ flip),
                (4, _) => extremes(depth, tile, |bytes| i32::from_le_bytes(bytes) ^ flip),
                _ => extremes(depth, tile, |bytes| i64::from_le_bytes(bytes) as i32 ^ flip),
            };
            let distance = |extreme: i32| match info.numeric {
                Numeric::Float => f32::from_bits((extreme ^ flip) as u32) * nearer.sign(),
                _ => ((extreme ^ flip) as f32 * nearer.sign() + 4.0) * step,
            };
            *self = Self { measured: Some(nearer), farthest: extremes.map(|row| row.map(distance)), pixels_since: 0 };
        }
        self.measured == Some(nearer)
    }

    /// The part of `rect` around the cells in which the triangle may show.
    #[inline(always)]
    pub fn trim(&self, nearer: Nearer, primitive: &Primitive, rect: Rect, tile: Rect) -> Rect {
        if (rect.x1 - rect.x0) * (rect.y1 - rect.y0) < MIN_PIXELS {
            return rect;
        }
        let [start, along_x, along_y] = primitive.depth.map(|part| part * nearer.sign());
        let nearest =
            |slope: f32, from: i32, to: i32, origin: f32| slope * (if slope > 0.0 { from } else { to } as f32 - origin);
        // Depths are clamped, so the far plane is the farthest that one can be.
        let far_plane = nearer.sign().max(0.0);
        let cells = |from: i32, to: i32, start: i32, size: i32| (from - start) / size..(to - 1 - start) / size + 1;
        let mut shown = Rect { x0: i32::MAX, y0: i32::MAX, x1: 0, y1: 0 };
        for row in cells(rect.y0, rect.y1, tile.y0, CELL[1]) {
            for column in cells(rect.x0, rect.x1, tile.x0, CELL[0]) {
                let (x0, y0) = (tile.x0 + column * CELL[0], tile.y0 + row * CELL[1]);
                let cell = Rect { x0, y0, x1: x0 + CELL[0], y1: y0 + CELL[1] }.intersect(rect);
                let across = nearest(along_x, cell.x0, cell.x1, primitive.origin[0]);
                let down = nearest(along_y, cell.y0, cell.y1, primitive.origin[1]);
                // Generated code rounds its sum differently.
                let error =
                    (start.abs() + across.abs() + down.abs() + (along_x.abs() + along_y.abs()) * CELL[0] as f32)
                        * (4.0 * f32::EPSILON);
                let distance = start + across + down - error;
                let farthest = self.farthest[row as usize % ROWS][column as usize % COLUMNS];
                if !(distance > farthest && far_plane > farthest) {
                    shown = Rect {
                        x0: shown.x0.min(cell.x0),
                        y0: shown.y0.min(cell.y0),
                        x1: shown.x1.max(cell.x1),
                        y1: cell.y1,
                    };
                }
            }
        }
        shown
    }
}

/// The greatest `key` of any sample in each cell.
#[inline(always)]
fn extremes<const BYTES: usize>(
    depth: &Surface,
    tile: Rect,
    key: impl Fn([u8; BYTES]) -> i32,
) -> [[i32; COLUMNS]; ROWS] {
    let (rect, level) = (tile.intersect(depth.rect()), depth.level());
    let mut extremes = [[i32::MIN; COLUMNS]; ROWS];
    for (cells, y0) in extremes.iter_mut().zip((rect.y0..rect.y1).step_by(CELL[1] as usize)) {
        let mut columns = [i32::MIN; TILE_WIDTH as usize];
        for sample in 0..depth.texture.desc.samples {
            for y in y0..rect.y1.min(y0 + CELL[1]) {
                let offset = depth.offset(rect.x0, y) + (sample * level.sample_stride) as usize;
                // SAFETY: the caller has this tile's turn.
                let pixels =
                    unsafe { depth.texture.memory.bytes(offset, (rect.x1 - rect.x0) as usize * BYTES) }.as_chunks().0;
                for (greatest, &pixel) in columns.iter_mut().zip(pixels) {
                    *greatest = key(pixel).max(*greatest);
                }
            }
        }
        for (cell, columns) in cells.iter_mut().zip(columns.as_chunks::<{ CELL[0] as usize }>().0) {
            *cell = columns.iter().copied().fold(i32::MIN, i32::max);
        }
    }
    extremes
}
