//! A chunk's triangles, and for each tile the list of those that may touch it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use crate::abi::{Primitive, TILE_WIDTH};
use crate::layout::VaryingLayout;
use crate::memory::prefetch_to_write;

/// A triangle that spans more tiles goes on one list for them all, so memory grows only with the
/// number of triangles.
const MAX_TILES: u32 = 64;
const PIECE_BITS: u32 = 8;

/// In bytes. Reused bins are in the caches of the cores that drew from them.
const PREFETCH_DISTANCE: usize = 2048;

/// Four words.
type Quad = [u32; 4];

/// A triangle's place in quads, over its piece's number. Entries sort in drawing order.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
struct Entry(u32);

/// The first column and row of some tiles, and the last.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct TileRange([u16; 2], [u16; 2]);

impl Default for TileRange {
    fn default() -> Self {
        Self([u16::MAX; 2], [0; 2])
    }
}

impl TileRange {
    fn size(self) -> [u32; 2] {
        [0, 1].map(|axis| (u32::from(self.1[axis]) + 1).saturating_sub(self.0[axis].into()))
    }

    fn include(&mut self, other: Self) {
        *self = Self(
            [0, 1].map(|axis| self.0[axis].min(other.0[axis])),
            [0, 1].map(|axis| self.1[axis].max(other.1[axis])),
        );
    }

    #[inline]
    fn index(self, place: [u32; 2]) -> Option<usize> {
        let ([x, y], [columns, rows]) = ([0, 1].map(|axis| place[axis].wrapping_sub(self.0[axis].into())), self.size());
        (x < columns && y < rows).then(|| (y * columns + x) as usize)
    }
}

/// The tiles that a chunk may touch, which are all of them until its bins are known. A pass has these side by
/// side, so that a tile skips the chunks that lie elsewhere without visiting each.
pub struct Reach(AtomicU64);

impl Default for Reach {
    fn default() -> Self {
        Self(AtomicU64::new(bytemuck::cast(TileRange([0; 2], [u16::MAX; 2]))))
    }
}

impl Reach {
    #[inline]
    pub fn includes(&self, [column, row]: [u32; 2]) -> bool {
        let TileRange(first, last) = bytemuck::cast(self.0.load(Relaxed));
        (first[1]..=last[1]).contains(&(row as u16)) && (first[0]..=last[0]).contains(&(column as u16))
    }

    /// Only a tile that `bins` miss writes, so that the others keep their copies of the cache line.
    #[inline]
    pub fn narrow_to(&self, bins: &Bins, place: [u32; 2]) {
        let mut range = bins.range;
        range.include(bins.large_range);
        if range.index(place).is_none() {
            self.0.store(bytemuck::cast(range), Relaxed);
        }
    }
}

#[derive(Default)]
pub struct Bins {
    quads: Vec<Quad>,
    /// Of the tiles that have lists.
    range: TileRange,
    /// Of the large triangles.
    large_range: TileRange,
    /// Where each tile's list starts in `entries`, and where the last ends.
    starts: Vec<u32>,
    entries: Vec<Entry>,
    large: Vec<(Entry, TileRange)>,
}

impl Bins {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.quads[..])
    }

    /// In bytes.
    pub fn capacity(&self) -> usize {
        self.quads.capacity() * size_of::<Quad>()
            + (self.starts.capacity() + self.entries.capacity()) * size_of::<Entry>()
            + self.large.capacity() * size_of::<(Entry, TileRange)>()
    }

    /// Visits the triangles that may touch a tile, in drawing order, each with the words from its
    /// varyings on and its piece's number.
    #[inline]
    pub fn for_each_in<'a>(&'a self, place: [u32; 2], mut visit: impl FnMut(&'a Primitive, &[Quad], usize)) {
        let mut visit = |entry: Entry| {
            let (quads, varyings) = self.quads[(entry.0 >> PIECE_BITS) as usize..].split_at(Primitive::WORDS / 4);
            visit(bytemuck::from_bytes(bytemuck::cast_slice(quads)), varyings, entry.0 as usize % (1 << PIECE_BITS));
        };
        let list = |tile: usize| &self.entries[self.starts[tile] as usize..self.starts[tile + 1] as usize];
        let own = self.range.index(place).map_or(&[][..], list).iter().copied();
        if self.large_range.index(place).is_none() {
            return own.for_each(visit);
        }
        let mut own = own.peekable();
        for &(large, _) in self.large.iter().filter(|(_, range)| range.index(place).is_some()) {
            std::iter::from_fn(|| own.next_if(|&entry| entry < large)).for_each(&mut visit);
            visit(large);
        }
        own.for_each(visit);
    }
}

#[derive(Default)]
pub struct Binner {
    bins: Bins,
    pub piece: usize,
    /// From a row of pixels to a row of tiles.
    row_shift: u32,
    /// An entry for each column and row that it touches, in drawing order.
    placed: Vec<(Entry, [u16; 2])>,
}

impl Binner {
    pub fn begin(&mut self, spare: Bins, tile_height: u32) {
        self.row_shift = tile_height.ilog2();
        prefetch_to_write(spare.quads.as_ptr().cast(), spare.bytes().min(PREFETCH_DISTANCE));
        for words in [&spare.starts[..], bytemuck::cast_slice(&spare.entries)] {
            prefetch_to_write(words.as_ptr().cast(), size_of_val(words).min(PREFETCH_DISTANCE));
        }
        self.bins = Bins { range: TileRange::default(), large_range: TileRange::default(), ..spare };
        self.bins.quads.clear();
        self.bins.large.clear();
        self.placed.clear();
    }

    /// `corners` and `provoking` are vertices' words from their varyings on.
    #[inline]
    pub fn add(&mut self, primitive: &Primitive, layout: &VaryingLayout, corners: [&[u32]; 3], provoking: &[u32]) {
        let quads = &mut self.bins.quads;
        let entry = Entry((quads.len() << PIECE_BITS | self.piece) as u32);
        quads.reserve(layout.primitive_words() / 4);
        prefetch_to_write(
            quads.as_ptr_range().end.cast::<u8>().wrapping_add(PREFETCH_DISTANCE),
            4 * layout.primitive_words(),
        );
        quads.extend_from_slice(bytemuck::cast_ref::<_, [Quad; Primitive::WORDS / 4]>(primitive));
        let [first, second, third] = corners.map(|words| words[..layout.smooth].as_chunks::<4>().0);
        for ((first, second), third) in first.iter().zip(second).zip(third) {
            let change = |to: &Quad| {
                std::array::from_fn(|word| (f32::from_bits(to[word]) - f32::from_bits(first[word])).to_bits())
            };
            quads.extend_from_slice(&[*first, change(second), change(third)]);
        }
        for flat in provoking[layout.smooth..][..layout.flat].as_chunks().0 {
            quads.push(*flat);
        }

        let rect = primitive.rect();
        let tile = |x: i32, y: i32| [(x as u32 / TILE_WIDTH) as u16, (y as u32 >> self.row_shift) as u16];
        let range = TileRange(tile(rect.x0, rect.y0), tile(rect.x1 - 1, rect.y1 - 1));
        if range.0 == range.1 {
            return self.placed.push((entry, range.0));
        }
        if range.size().into_iter().product::<u32>() > MAX_TILES {
            self.bins.large_range.include(range);
            return self.bins.large.push((entry, range));
        }
        for row in range.0[1]..range.1[1] + 1 {
            self.placed.extend((range.0[0]..range.1[0] + 1).map(|column| (entry, [column, row])));
        }
    }

    /// Sorts the entries by tile, by counting.
    pub fn finish(&mut self) -> Bins {
        let mut bins = std::mem::take(&mut self.bins);
        self.placed.iter().for_each(|&(_, place)| bins.range.include(TileRange(place, place)));
        let (first, [columns, rows]) = (bins.range.0, bins.range.size());
        let tile =
            |[column, row]: [u16; 2]| usize::from(row - first[1]) * columns as usize + usize::from(column - first[0]);
        bins.starts.clear();
        bins.starts.resize((columns * rows) as usize + 1, 0);
        self.placed.iter().for_each(|&(_, place)| bins.starts[tile(place)] += 1);
        let mut total = 0;
        for start in &mut bins.starts {
            total += *start;
            *start = total;
        }
        bins.entries.resize(self.placed.len(), Entry::default());
        for &(entry, place) in self.placed.iter().rev() {
            let start = &mut bins.starts[tile(place)];
            *start -= 1;
            bins.entries[*start as usize] = entry;
        }
        bins
    }
}
