//! Finds the blocks of a tile that triangles cover, and lists them for the fragment stage.
//!
//! Listing has no branch that depends on coverage, and the list lets one call of generated code shade
//! many small triangles. Coverage is by exact integer edge functions (Pineda, "A parallel algorithm for
//! polygon rasterization"); of two triangles that share an edge, the one above or right of it owns it.

mod occlusion;
mod strips;
mod vector;

use bytemuck::Zeroable;
use tepui_pipe::Rect;
use tepui_pipe::sample_positions;
use tepui_translators::Target;

pub use self::occlusion::{Nearer, Occlusion};
use self::vector::Vector;
use crate::abi::{BLOCK_WIDTH, Block, MAX_LANES, Primitive, SUBPIXEL_BITS, TILE_HEIGHT, TILE_WIDTH};
use crate::memory::prefetch;
use crate::texture::Surface;

const WIDTH: i32 = BLOCK_WIDTH as i32;
/// A list is shaded once it has this many blocks.
const BATCH: usize = 256;
/// A batch less one, a whole tile of the smallest blocks, and a slot that is written and then not
/// counted; each with eight sample masks.
const CAPACITY: usize = 3 * (BATCH + (TILE_WIDTH * TILE_HEIGHT / 8) as usize);
/// From this many pixels across, it pays to work out where each row of blocks starts and ends.
const WIDE: i32 = 24;
/// Of the smallest blocks, in a tile.
const MAX_ROWS: usize = TILE_HEIGHT as usize / 2;
const PREFETCH_DISTANCE: usize = 4;

const LANE_X: [i32; MAX_LANES] = [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3];
const LANE_Y: [i32; MAX_LANES] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3];

pub struct BlockList {
    slots: Box<[Block; CAPACITY.next_power_of_two()]>,
    len: usize,
    /// For the fragment stage to list the blocks that pass its tests.
    pub survivors: Box<[Block; CAPACITY]>,
}

impl Default for BlockList {
    fn default() -> Self {
        Self {
            slots: Box::new([Block::zeroed(); CAPACITY.next_power_of_two()]),
            len: 0,
            survivors: Box::new([Block::zeroed(); CAPACITY]),
        }
    }
}

impl BlockList {
    pub fn blocks(&self) -> &[Block] {
        &self.slots[..self.len]
    }

    /// Turns a list for one sample into a list for several, which all have that one's mask.
    pub fn spread(&mut self, samples: u32) {
        let stride = Block::stride(samples);
        for index in (0..self.len).rev() {
            let block = self.slots[index];
            self.slots[index * stride] = block;
            self.slots[index * stride + 1..(index + 1) * stride].fill(bytemuck::cast([block.lanes; 4]));
        }
        self.len *= stride;
    }
}

/// What lets a draw's hidden triangles be dropped: the tile's bounds, the draw's test and its depth buffer.
pub type Culling<'a> = Option<(&'a mut Occlusion, Nearer, &'a Surface)>;

type Cover = unsafe fn(Rect, &[&Primitive], Culling<'_>, &mut BlockList) -> usize;

pub struct Rasterizer {
    tile: Rect,
    cover: Cover,
}

macro_rules! for_target {
    ($target:expr, $samples:literal, $strips:literal) => {
        match $target {
            #[cfg(target_arch = "x86_64")]
            Target::Avx2 => cover_avx2::<$samples, $strips> as Cover,
            #[cfg(target_arch = "x86_64")]
            Target::Avx512 => cover_avx512::<$samples, $strips>,
            _ => cover_portable::<$samples, $strips>,
        }
    };
}

impl Rasterizer {
    /// This processor supports `target`.
    pub fn new(target: Target, samples: u32, tile: Rect) -> Self {
        let cover = match samples {
            2 => for_target!(target, 2, false),
            4 => for_target!(target, 4, false),
            8 => for_target!(target, 8, false),
            _ => for_target!(target, 1, false),
        };
        Self { tile, cover }
    }

    /// As [`Self::new`] for one sample, but it lists strips.
    pub fn of_strips(target: Target, tile: Rect) -> Self {
        Self { tile, cover: for_target!(target, 1, true) }
    }

    /// Fills `list` from the first of `primitives`, and returns how many of them it took.
    pub fn cover(&self, primitives: &[&Primitive], culling: Culling<'_>, list: &mut BlockList) -> usize {
        // SAFETY: the constructor chose a function for instructions that this processor has.
        unsafe { (self.cover)(self.tile, primitives, culling, list) }
    }
}

fn cover_portable<const SAMPLES: usize, const STRIPS: bool>(
    tile: Rect,
    primitives: &[&Primitive],
    culling: Culling<'_>,
    list: &mut BlockList,
) -> usize {
    cover::<vector::Portable, SAMPLES, STRIPS>(tile, primitives, culling, list)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi2")]
fn cover_avx2<const SAMPLES: usize, const STRIPS: bool>(
    tile: Rect,
    primitives: &[&Primitive],
    culling: Culling<'_>,
    list: &mut BlockList,
) -> usize {
    cover::<vector::Avx2, SAMPLES, STRIPS>(tile, primitives, culling, list)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512dq,bmi2")]
fn cover_avx512<const SAMPLES: usize, const STRIPS: bool>(
    tile: Rect,
    primitives: &[&Primitive],
    culling: Culling<'_>,
    list: &mut BlockList,
) -> usize {
    cover::<vector::Avx512, SAMPLES, STRIPS>(tile, primitives, culling, list)
}

#[inline(always)]
fn cover<V: Vector, const SAMPLES: usize, const STRIPS: bool>(
    tile: Rect,
    primitives: &[&Primitive],
    culling: Culling<'_>,
    list: &mut BlockList,
) -> usize {
    let mut bounds = None;
    if let Some((occlusion, nearer, depth)) = culling
        && occlusion.prepare(nearer, depth, tile)
    {
        bounds = Some((&*occlusion, nearer));
    }
    let (mut len, mut taken) = (0, 0);
    let batch = if STRIPS { strips::BATCH } else { BATCH * Block::stride(SAMPLES as u32) };
    while taken < primitives.len() && len < batch {
        // Another core may have written them, or written them long ago.
        if let Some(&later) = primitives.get(taken + PREFETCH_DISTANCE) {
            prefetch(std::ptr::from_ref(later).cast(), 192);
        }
        let (primitive, offset) = (primitives[taken], (taken * size_of::<&Primitive>()) as u32);
        taken += 1;
        let rect = primitive.rect().intersect(tile);
        let shown = bounds.map_or(rect, |(occlusion, nearer)| occlusion.trim(nearer, primitive, rect, tile));
        if shown.is_empty() {
            continue;
        }
        if STRIPS {
            len += strips::list::<V>(primitive, offset, shown, tile, &mut list.slots[len..]);
            continue;
        }
        let start = len;
        let walk = Walk::<V, SAMPLES>::new(primitive, offset, shown, tile);
        let is_rectangle = primitive.bounds[0][1] & Primitive::RECTANGLE != 0;
        len = if is_rectangle { walk.list_all(list, len) } else { walk.list(list, len) };
        if primitive.bounds[1][0] & Primitive::CROPPED != 0 {
            crop::<V, SAMPLES>(&mut list.slots[start..len], rect, tile);
        }
    }
    list.len = len;
    taken
}

/// Zero or more at the samples inside, in steps of a pixel from the first block.
#[derive(Clone, Copy)]
struct Edge<const SAMPLES: usize> {
    along_x: i32,
    along_y: i32,
    starts: [i32; SAMPLES],
}

impl<const SAMPLES: usize> Edge<SAMPLES> {
    #[inline(always)]
    fn all_of(primitive: &Primitive, pixel: [i32; 2]) -> [Self; 3] {
        let [a, b, c] = primitive.corners;
        let is_band = i32::from(primitive.bounds[0][0] & Primitive::BAND != 0);
        let last = [0, 1].map(|axis| a[axis] + is_band * (c[axis] - b[axis]));
        [Self::new(a, b, pixel), Self::new(b, c, pixel), Self::new(c, last, pixel)]
    }

    #[inline(always)]
    fn new(from: [i32; 2], to: [i32; 2], pixel: [i32; 2]) -> Self {
        let (along_x, along_y) = (from[1] - to[1], to[0] - from[0]);
        // The sign of the first of the two that is not zero.
        let owned = (i64::from(along_x) << 32) + i64::from(along_y) > 0;
        let [x, y] = [0, 1].map(|axis| (pixel[axis] << SUBPIXEL_BITS) - from[axis]);
        let starts = std::array::from_fn(|sample| {
            let [sample_x, sample_y] = sample_positions(SAMPLES as u32)[sample];
            let exact = i64::from(along_x) * i64::from(x + sample_x) + i64::from(along_y) * i64::from(y + sample_y);
            // Whole pixels never change the low bits, and no walk within a tile gets from the clamp to zero.
            ((exact - i64::from(!owned)) >> SUBPIXEL_BITS).clamp(-1 << 30, 1 << 30) as i32
        });
        Self { along_x, along_y, starts }
    }

    /// The least and the greatest value in a rectangle of pixels that begins at the first block.
    #[inline(always)]
    fn range(&self, width: i32, height: i32) -> [i32; 2] {
        let (across, down) = (self.along_x * (width - 1), self.along_y * (height - 1));
        let (least, greatest) = self
            .starts
            .iter()
            .fold((i32::MAX, i32::MIN), |(least, greatest), &start| (least.min(start), greatest.max(start)));
        [least + across.min(0) + down.min(0), greatest + across.max(0) + down.max(0)]
    }
}

/// One triangle's way over the blocks of its bounds.
struct Walk<V, const SAMPLES: usize> {
    edges: [Edge<SAMPLES>; 3],
    /// The first block, with no lanes, as a word to which offsets and masks can be added.
    first: u64,
    /// In pixels from the first block.
    width: i32,
    height: i32,
    vector: std::marker::PhantomData<V>,
}

fn block_word(primitive: u32, x: i32, y: i32, lanes: u16) -> u64 {
    bytemuck::cast(Block { primitive, x: x as u8, y: y as u8, lanes })
}

impl<V: Vector, const SAMPLES: usize> Walk<V, SAMPLES> {
    const HEIGHT: i32 = V::LANES as i32 / WIDTH;

    #[inline(always)]
    fn new(primitive: &Primitive, offset: u32, rect: Rect, tile: Rect) -> Self {
        let pixel = [rect.x0 & -WIDTH, rect.y0 & -Self::HEIGHT];
        Self {
            edges: Edge::all_of(primitive, pixel),
            first: block_word(offset, pixel[0] - tile.x0, pixel[1] - tile.y0, 0),
            width: rect.x1 - pixel[0],
            height: rect.y1 - pixel[1],
            vector: std::marker::PhantomData,
        }
    }

    /// Appends to the first `len` slots, and returns the new length.
    #[inline(always)]
    fn list(&self, list: &mut BlockList, mut len: usize) -> usize {
        let [a, b, c] = &self.edges;
        let mut rows = [Self::first_block(a), Self::first_block(b), Self::first_block(c)];
        let across = self.change(WIDTH, 0);
        if self.width < WIDE {
            return self.list_narrow(list, len, rows, across);
        }
        let (width, height) = ((self.width + WIDTH - 1) & -WIDTH, (self.height + Self::HEIGHT - 1) & -Self::HEIGHT);
        let ranges = self.edges.map(|edge| edge.range(width, height));
        if ranges.iter().any(|[_, greatest]| *greatest < 0) {
            return len;
        }
        if ranges.iter().all(|[least, _]| *least >= 0) {
            return self.list_all(list, len);
        }
        let [starts, ends] = self.spans();
        for (row, y) in (0..self.height).step_by(Self::HEIGHT as usize).enumerate() {
            let (mut x, end) = (starts[row % MAX_ROWS], ends[row % MAX_ROWS]);
            let mut values = Self::step(rows, self.change(x, 0));
            let mut block = self.first + block_word(0, x, y, 0);
            while x < end {
                len = Self::append(list, len, block, self.masks(values));
                values = Self::step(values, across);
                block += block_word(0, WIDTH, 0, 0);
                x += WIDTH;
            }
            rows = Self::step(rows, self.change(0, Self::HEIGHT));
        }
        len
    }

    /// One loop over all the blocks, since each loop's end costs a mispredicted branch.
    #[inline(always)]
    fn list_narrow(&self, list: &mut BlockList, mut len: usize, mut values: [V; 3], across: [V; 3]) -> usize {
        let last_x = (self.width - 1) & -WIDTH;
        let steps = [across, self.change(-last_x, Self::HEIGHT)];
        let moves = [block_word(0, WIDTH, 0, 0), block_word(0, 0, Self::HEIGHT, 0) - block_word(0, last_x, 0, 0)];
        let (mut block, row_end) = (self.first, bytemuck::cast::<_, Block>(self.first).x + last_x as u8);
        for _ in 0..(self.width as u32).div_ceil(BLOCK_WIDTH) * (self.height as u32).div_ceil(Self::HEIGHT as u32) {
            len = Self::append(list, len, block, self.masks(values));
            let turn = usize::from(bytemuck::cast::<_, Block>(block).x == row_end);
            values = Self::step(values, steps[turn]);
            block += std::hint::select_unpredictable(turn == 0, moves[0], moves[1]);
        }
        len
    }

    /// How the edges' values change over some pixels.
    #[inline(always)]
    fn change(&self, x: i32, y: i32) -> [V; 3] {
        let [a, b, c] = self.edges.map(|edge| edge.along_x * x + edge.along_y * y);
        [V::splat(a), V::splat(b), V::splat(c)]
    }

    /// An edge's values at the first sample.
    #[inline(always)]
    fn first_block(edge: &Edge<SAMPLES>) -> V {
        let across = V::load(&LANE_X).mul(V::splat(edge.along_x));
        across.add(V::load(&LANE_Y).mul(V::splat(edge.along_y))).add(V::splat(edge.starts[0]))
    }

    #[inline(always)]
    fn step([a, b, c]: [V; 3], by: [V; 3]) -> [V; 3] {
        [a.add(by[0]), b.add(by[1]), c.add(by[2])]
    }

    #[inline(always)]
    fn masks(&self, values: [V; 3]) -> [u16; SAMPLES] {
        let mut masks = [0; SAMPLES];
        for (sample, mask) in masks.iter_mut().enumerate() {
            let [a, b, c] = self.edges.map(|edge| edge.starts[sample].wrapping_sub(edge.starts[0]));
            let [a, b, c] = Self::step(values, [V::splat(a), V::splat(b), V::splat(c)]);
            *mask = a.or(b).or(c).not_negative();
        }
        masks
    }

    /// Bounds the blocks of each row that may be covered, all rows at once.
    #[inline(always)]
    fn spans(&self) -> [[i32; MAX_ROWS]; 2] {
        let (mut starts, mut ends) = ([0f32; MAX_ROWS], [self.width as f32; MAX_ROWS]);
        for edge in &self.edges {
            // Its greatest value in the first block, and the pixels in which it falls by one.
            let (greatest, inverse) = (edge.range(WIDTH, Self::HEIGHT)[1], -1.0 / edge.along_x as f32);
            for (row, (start, end)) in starts.iter_mut().zip(&mut ends).enumerate() {
                let crossing =
                    greatest.wrapping_add(edge.along_y.wrapping_mul(row as i32 * Self::HEIGHT)) as f32 * inverse;
                *start = if (edge.along_x > 0) & (crossing > *start) { crossing } else { *start };
                *end = if (edge.along_x < 0) & (crossing < *end) { crossing } else { *end };
            }
        }
        // Half a pixel to spare covers the rounding.
        let pixels = |place: f32| nearest_within(place, self.width);
        let (mut firsts, mut limits) = ([0; MAX_ROWS], [0; MAX_ROWS]);
        for row in 0..MAX_ROWS {
            (firsts[row], limits[row]) = (pixels(starts[row] + 2.0) & -WIDTH, pixels(ends[row] + 1.25));
        }
        [firsts, limits]
    }

    #[inline(always)]
    fn list_all(&self, list: &mut BlockList, mut len: usize) -> usize {
        let all = [u16::MAX >> (16 - V::LANES); SAMPLES];
        for y in (0..self.height).step_by(Self::HEIGHT as usize) {
            let row = self.first + block_word(0, 0, y, 0);
            for column in 0..(self.width as u64).div_ceil(BLOCK_WIDTH.into()) {
                len = Self::append(list, len, row + column * block_word(0, WIDTH, 0, 0), all);
            }
        }
        len
    }

    #[inline(always)]
    fn append(list: &mut BlockList, len: usize, block: u64, masks: [u16; SAMPLES]) -> usize {
        let (lanes, wrap) = (masks.iter().fold(0, |lanes, mask| lanes | mask), list.slots.len() - 1);
        list.slots[len & wrap] = bytemuck::cast(block | block_word(0, 0, 0, lanes));
        for (index, four) in masks.chunks(4).enumerate().filter(|_| SAMPLES > 1) {
            list.slots[(len + 1 + index) & wrap] =
                bytemuck::cast([0, 1, 2, 3].map(|sample| four.get(sample).copied().unwrap_or(0)));
        }
        len + usize::from(lanes != 0) * Block::stride(SAMPLES as u32)
    }
}

/// The whole number from zero to `limit` that is nearest. Adding 2^23 leaves it in the low bits.
#[inline(always)]
fn nearest_within(place: f32, limit: i32) -> i32 {
    ((place.clamp(0.0, limit as f32) + 8_388_608.0).to_bits() & 0xffff) as i32
}

/// Takes the pixels outside `rect` out of blocks that straddle its sides.
#[inline(always)]
fn crop<V: Vector, const SAMPLES: usize>(slots: &mut [Block], rect: Rect, tile: Rect) {
    if (rect.x0 | rect.x1) % WIDTH == 0 && (rect.y0 | rect.y1) % Walk::<V, SAMPLES>::HEIGHT == 0 {
        return;
    }
    for slots in slots.chunks_mut(Block::stride(SAMPLES as u32)) {
        let x = V::load(&LANE_X).add(V::splat(tile.x0 + i32::from(slots[0].x)));
        let y = V::load(&LANE_Y).add(V::splat(tile.y0 + i32::from(slots[0].y)));
        let after_start = x.add(V::splat(-rect.x0)).or(y.add(V::splat(-rect.y0))).not_negative();
        let inside =
            after_start & !x.add(V::splat(-rect.x1)).not_negative() & !y.add(V::splat(-rect.y1)).not_negative();
        slots[0].lanes &= inside;
        bytemuck::cast_slice_mut::<_, u16>(&mut slots[1..]).iter_mut().for_each(|mask| *mask &= inside);
    }
}
