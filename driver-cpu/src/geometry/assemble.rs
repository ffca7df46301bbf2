//! Works out which vertices a run of primitives needs, so that each is shaded about once.

use tepui_pipe::{IndexType, Topology};

use super::MAX_PRIMITIVES;
use crate::abi::MAX_LANES;
use crate::command::Elements;

const CACHE_SIZE: usize = 2048;

pub fn corner_count(topology: Topology) -> usize {
    match topology {
        Topology::Points => 1,
        Topology::Lines | Topology::LineStrip | Topology::LineLoop => 2,
        Topology::Triangles | Topology::TriangleStrip | Topology::TriangleFan => 3,
    }
}

pub fn primitive_count(topology: Topology, elements: u32) -> u32 {
    match topology {
        Topology::Points | Topology::Lines | Topology::Triangles => elements / corner_count(topology) as u32,
        Topology::LineLoop if elements > 1 => elements,
        _ => elements.saturating_sub(corner_count(topology) as u32 - 1),
    }
}

/// The places of a primitive's corners among `count` elements. The last is repeated to make three.
#[inline(always)]
fn corners_of(topology: Topology, index: u32, count: u32) -> [u32; 3] {
    match topology {
        Topology::Points => [index; 3],
        Topology::Lines => [2 * index, 2 * index + 1, 2 * index + 1],
        Topology::LineLoop if index + 1 == count => [index, 0, 0],
        Topology::LineStrip | Topology::LineLoop => [index, index + 1, index + 1],
        Topology::Triangles => [3 * index, 3 * index + 1, 3 * index + 2],
        Topology::TriangleStrip => [index + index % 2, index + 1 - index % 2, index + 2],
        Topology::TriangleFan => [0, index + 1, index + 2],
    }
}

/// Separate primitives in place of indices that have `restart` among them; `None` if they do not.
pub fn without_restarts(
    topology: Topology,
    bytes: &[u8],
    kind: IndexType,
    restart: u32,
) -> Option<(Topology, Vec<u32>)> {
    fn widen<const N: usize>(bytes: &[u8], restart: u32, read: impl Fn([u8; N]) -> u32) -> Option<Vec<u32>> {
        let indices = bytes.as_chunks().0.iter().map(|&index| read(index));
        indices.clone().fold(false, |found, index| found | (index == restart)).then(|| indices.collect())
    }
    let indices = match kind {
        IndexType::U8 => widen(bytes, restart, |[index]| index.into()),
        IndexType::U16 => widen(bytes, restart, |index| u16::from_ne_bytes(index).into()),
        IndexType::U32 => widen(bytes, restart, u32::from_ne_bytes),
    }?;
    let (corners, mut separate) = (corner_count(topology), Vec::new());
    for run in indices.split(|&index| index == restart) {
        for primitive in 0..primitive_count(topology, run.len() as u32) {
            separate.extend(
                corners_of(topology, primitive, run.len() as u32)[..corners].iter().map(|&place| run[place as usize]),
            );
        }
    }
    Some(([Topology::Points, Topology::Lines, Topology::Triangles][corners - 1], separate))
}

pub struct Assembly {
    /// The numbers of the vertices to shade, and at least enough more to fill the last vector.
    pub ids: Vec<u32>,
    pub vertex_count: usize,
    /// For each corner, each primitive's shaded vertex; then the first vertex, to fill the last vector.
    pub corners: Box<[[u32; MAX_PRIMITIVES]; 3]>,
    /// Where in `ids` a vertex may be, by the low bits of its number.
    cache: Box<[u16; CACHE_SIZE]>,
}

impl Default for Assembly {
    fn default() -> Self {
        let ids = vec![0; 3 * MAX_PRIMITIVES];
        Self { ids, vertex_count: 0, corners: Box::new([[0; MAX_PRIMITIVES]; 3]), cache: Box::new([0; CACHE_SIZE]) }
    }
}

impl Assembly {
    /// `stride` is the size of a shaded vertex in bytes.
    pub fn assemble(&mut self, elements: &Elements, first: u32, count: usize, stride: u32) {
        match elements.topology {
            Topology::Triangles => self.place(Topology::Triangles, elements.count, first, count),
            Topology::TriangleStrip => self.place(Topology::TriangleStrip, elements.count, first, count),
            other => self.place(other, elements.count, first, count),
        }
        if let Some((address, kind)) = elements.indices {
            let indices = address.pointer().cast_const();
            // SAFETY: every place is below the draw's count of indices, whose memory the pass holds.
            unsafe {
                match kind {
                    IndexType::U8 => self.map(count, |place| indices.add(place as usize).read().into()),
                    IndexType::U16 => {
                        self.map(count, |place| indices.cast::<u16>().add(place as usize).read_unaligned().into())
                    }
                    IndexType::U32 => {
                        self.map(count, |place| indices.cast::<u32>().add(place as usize).read_unaligned())
                    }
                }
            }
        }
        let (mut least, mut greatest) = (u32::MAX, 0);
        for &index in self.corners.iter().flat_map(|corners| &corners[..count]) {
            (least, greatest) = (least.min(index), greatest.max(index));
        }
        // Shading a few vertices in vain is cheaper than looking every corner up.
        let per_primitive = if elements.indices.is_some() { 2 } else { 3 };
        if ((greatest - least) as usize) < per_primitive * count + MAX_LANES / 2 {
            self.vertex_count = (greatest - least) as usize + 1;
            self.ids[..self.vertex_count].iter_mut().enumerate().for_each(|(slot, id)| *id = least + slot as u32);
            self.map(count, |index| (index - least) * stride);
        } else {
            self.share_vertices(count, stride);
        }
        let (ids, spare) = self.ids.split_at_mut(self.vertex_count);
        ids.iter_mut().for_each(|id| *id = id.wrapping_add_signed(elements.base_vertex));
        // Spare lanes repeat a real vertex, lest some other one make the shader loop for ever.
        spare[..MAX_LANES].fill(ids[0]);
        self.corners.iter_mut().for_each(|corners| corners[count..][..MAX_LANES].fill(0));
    }

    #[inline(always)]
    fn place(&mut self, topology: Topology, elements: u32, first: u32, count: usize) {
        let [a, b, c] = self.corners.each_mut().map(|corners| &mut corners[..count]);
        for (index, ((a, b), c)) in a.iter_mut().zip(b).zip(c).enumerate() {
            [*a, *b, *c] = corners_of(topology, first + index as u32, elements);
        }
    }

    #[inline(always)]
    fn map(&mut self, count: usize, f: impl Fn(u32) -> u32) {
        self.corners.iter_mut().for_each(|corners| corners[..count].iter_mut().for_each(|corner| *corner = f(*corner)));
    }

    fn share_vertices(&mut self, count: usize, stride: u32) {
        let mut used = 0;
        for primitive in 0..count {
            for corners in self.corners.iter_mut() {
                let id = corners[primitive];
                let hint = &mut self.cache[id as usize % CACHE_SIZE];
                self.ids[used] = id;
                // A hint left from an earlier piece fails one test or the other.
                let known = (usize::from(*hint) < used) & (self.ids[usize::from(*hint)] == id);
                *hint = std::hint::select_unpredictable(known, *hint, used as u16);
                used += usize::from(!known);
                corners[primitive] = u32::from(*hint) * stride;
            }
        }
        self.vertex_count = used;
    }
}
