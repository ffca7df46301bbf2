//! Lists strips, for draws that only test and write depth and stencil.
//!
//! Those need no quads and no list of survivors, so generated code walks the rows and tests the edges itself.

use tepui_pipe::Rect;

use super::vector::Vector;
use super::{Edge, nearest_within};
use crate::abi::{Block, Primitive, Strip, TILE_WIDTH};

const SLOTS: usize = size_of::<Strip>() / size_of::<Block>();
/// A list is drawn once it has this many slots.
pub const BATCH: usize = 64 * SLOTS;
/// Of the narrowest strips, in a tile.
const MAX_COLUMNS: usize = TILE_WIDTH as usize / 8;

/// Lists the strips of the part of a primitive that is in `rect`, and returns how many of `slots` they take.
#[inline(always)]
pub fn list<V: Vector>(primitive: &Primitive, offset: u32, rect: Rect, tile: Rect, slots: &mut [Block]) -> usize {
    let (lanes, height) = (V::LANES as i32, rect.y1 - rect.y0);
    let left = rect.x0 & -lanes;
    let edges = match primitive.bounds[0][1] & Primitive::RECTANGLE {
        0 => Edge::all_of(primitive, [left, rect.y0]),
        _ => [Edge { along_x: 0, along_y: 0, starts: [0] }; 3],
    };
    let [firsts, ends] = row_ranges::<V>(&edges, height);
    let strips: &mut [Strip] = bytemuck::cast_slice_mut(&mut slots[..MAX_COLUMNS * SLOTS]);
    let mut count = 0;
    for column in 0..((rect.x1 - left) as usize).div_ceil(V::LANES).min(MAX_COLUMNS) {
        let (across, down, end) = (column as i32 * lanes, firsts[column], ends[column]);
        let x = left + across;
        let before = |side: i32| (1u32 << (side - x).clamp(0, lanes)) - 1;
        let inside = (before(rect.x1) & !before(rect.x0)) as u16;
        let moved =
            |edge: &Edge<1>| [edge.starts[0] + edge.along_x * across + edge.along_y * down, edge.along_x, edge.along_y];
        strips[count] = Strip {
            first: Block {
                primitive: offset,
                x: (x - tile.x0) as u8,
                y: (rect.y0 + down - tile.y0) as u8,
                lanes: inside,
            },
            rows: (end - down) as u32,
            edges: [moved(&edges[0]), moved(&edges[1]), moved(&edges[2])],
        };
        count += usize::from(down < end);
    }
    count * SLOTS
}

/// Bounds the rows of each column that may be covered, all columns at once.
#[inline(always)]
fn row_ranges<V: Vector>(edges: &[Edge<1>; 3], height: i32) -> [[i32; MAX_COLUMNS]; 2] {
    let columns = TILE_WIDTH as usize / V::LANES;
    let (mut firsts, mut lasts) = ([0f32; MAX_COLUMNS], [height as f32; MAX_COLUMNS]);
    for edge in edges {
        // Its greatest value in the first row. A level edge leaves a column whole or empty.
        let greatest = edge.range(V::LANES as i32, 1)[1];
        let inverse = if edge.along_y == 0 { 1e6 } else { -1.0 / edge.along_y as f32 };
        for column in 0..columns {
            let value = greatest.wrapping_add(edge.along_x.wrapping_mul((column * V::LANES) as i32));
            let crossing = (value as f32 + 0.5) * inverse;
            firsts[column] = if (edge.along_y > 0) & (crossing > firsts[column]) { crossing } else { firsts[column] };
            lasts[column] = if (edge.along_y <= 0) & (crossing < lasts[column]) { crossing } else { lasts[column] };
        }
    }
    let mut ranges = [[0; MAX_COLUMNS]; 2];
    for column in 0..columns {
        // These round up and down, with a tenth of a row to spare.
        ranges[0][column] = nearest_within(firsts[column] + 0.4, height);
        ranges[1][column] = nearest_within(lasts[column] + 0.6, height);
    }
    ranges
}
