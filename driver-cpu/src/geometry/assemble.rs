//! Works out which vertices a run of primitives needs, so that each is shaded about once.

use tepui_pipe::{IndexType, Result, Topology, with_vectors};

use super::MAX_PRIMITIVES;
use crate::abi::{Address, MAX_LANES};
use crate::command::{Command, Elements};
use crate::memory::Memory;

const CACHE_SIZE: usize = 2048;

/// The stretches of the index `bytes` that `restart` divides them into.
pub fn between_restarts(
    elements: Elements,
    bytes: &[u8],
    kind: IndexType,
    restart: u32,
) -> impl Iterator<Item = Elements> {
    let restarts = kind.values(bytes).zip(0..).filter(move |&(index, _)| index == restart).map(|(_, place)| place);
    let (mut start, mut first_id) = (0, 0);
    let run = move |end: u32| {
        let indices = Some((Address::of(bytes).plus(start as usize * kind.bytes()), kind));
        let run = Elements { indices, count: end - start, first_id, ..elements };
        first_id +=
            run.topology.primitive_count(run.count).checked_sub(1).map_or(0, |last| run.topology.source_of(last) + 1);
        start = end.saturating_add(1);
        run
    };
    restarts.chain([elements.count]).map(run)
}

/// Separate primitives, and the memory of their indices, in place of the index `bytes` that have
/// `restart` among them; `None` if they do not.
pub fn without_restarts(
    elements: &Elements,
    bytes: &[u8],
    kind: IndexType,
    restart: u32,
) -> Result<Option<(Elements, Memory)>> {
    match kind {
        IndexType::U8 => separate(elements, bytes.as_chunks().0, restart, |[index]| index.into()),
        IndexType::U16 => separate(elements, bytes.as_chunks().0, restart, |index| u16::from_ne_bytes(index).into()),
        IndexType::U32 => separate(elements, bytes.as_chunks().0, restart, u32::from_ne_bytes),
    }
}

fn separate<T: Copy>(
    elements: &Elements,
    indices: &[T],
    restart: u32,
    read: impl Fn(T) -> u32,
) -> Result<Option<(Elements, Memory)>> {
    // No early exit, so that the usual case is vectorised.
    if !indices.iter().fold(false, |found, &index| found | (read(index) == restart)) {
        return Ok(None);
    }
    let topology = elements.topology;
    let runs = || indices.split(|&index| read(index) == restart);
    let primitives: usize = runs().map(|run| topology.primitive_count(run.len() as u32) as usize).sum();
    let count = topology.primitive().corners() * primitives;
    let memory = Memory::new(4 * count)?;
    let separate = runs().flat_map(|run| topology.places(run.len() as u32).map(|place| run[place as usize]));
    // SAFETY: the memory is not shared yet.
    let words = unsafe { memory.bytes_mut(0, memory.size()) }.as_chunks_mut().0;
    words.iter_mut().zip(separate).for_each(|(word, index)| *word = read(index).to_ne_bytes());
    let topology = topology.separated();
    Ok(Some((
        Elements { topology, indices: Some((memory.address(), IndexType::U32)), count: count as u32, ..*elements },
        memory,
    )))
}

pub type Corners = [[u32; MAX_PRIMITIVES]; 3];

pub struct Assembly {
    /// The numbers of the vertices to shade, and at least enough more to fill the last vector.
    pub ids: Vec<u32>,
    pub vertex_count: usize,
    /// For each corner, each primitive's shaded vertex; then the first vertex, to fill the last vector.
    pub corners: Box<Corners>,
    /// Then each primitive takes two places in `corners`.
    has_adjacency: bool,
    /// Where in `ids` a vertex may be, by the low bits of its number.
    cache: Box<[u16; CACHE_SIZE]>,
}

impl Default for Assembly {
    fn default() -> Self {
        let ids = vec![0; 3 * MAX_PRIMITIVES];
        Self {
            ids,
            vertex_count: 0,
            has_adjacency: false,
            corners: Box::new([[0; MAX_PRIMITIVES]; 3]),
            cache: Box::new([0; CACHE_SIZE]),
        }
    }
}

impl Assembly {
    pub fn assemble(&mut self, command: &Command, first: u32, count: usize) {
        with_vectors(
            #[inline(always)]
            || self.fill(command, first, count),
        );
    }

    #[inline(always)]
    fn fill(&mut self, command: &Command, first: u32, count: usize) {
        let (elements, stride) = (&command.elements, 4 * command.stages.shaded_words() as u32);
        self.has_adjacency = command.stages.geometry.as_ref().is_some_and(|geometry| geometry.input.corners() > 3);
        let count = count << usize::from(self.has_adjacency);
        let wraps = matches!(elements.topology, Topology::LineLoop | Topology::TriangleFan | Topology::Polygon);
        let in_order = elements.indices.is_none() && !wraps && elements.topology.whole_primitive().corners() <= 3;
        if in_order {
            let corners = |index| elements.topology.corners(index, elements.count);
            let least = corners(first)[0].min(corners(first)[1]);
            self.take_range(least, corners(first + count as u32 - 1)[2], elements.base_vertex);
            self.place(elements, first, count, |place| (place as u32 - least) * stride);
        } else {
            self.look_up(elements, first, count);
            self.share_vertices(count, stride, elements.base_vertex, !command.stages.vertex_loops);
        }
        if command.fixed.raster.provoking_is_first && !self.has_adjacency {
            for index in 0..count {
                turn(&mut self.corners, index, elements.topology.first_provoking_corner(first + index as u32));
            }
        }
        // Spare lanes repeat a real vertex, lest some other one make the shader loop for ever.
        let real = self.ids[0];
        self.ids[self.vertex_count..][..MAX_LANES].fill(real);
        self.corners.iter_mut().for_each(|corners| corners[count..][..MAX_LANES].fill(0));
    }

    /// The shaded vertex at one of the corners that a geometry shader sees.
    pub fn corner(&self, primitive: usize, corner: usize) -> u32 {
        self.corners[corner % 3][(primitive << usize::from(self.has_adjacency)) + corner / 3]
    }

    #[inline(always)]
    fn take_range(&mut self, least: u32, greatest: u32, base_vertex: i32) {
        self.vertex_count = (greatest - least) as usize + 1;
        let first = least.wrapping_add_signed(base_vertex);
        self.ids[..self.vertex_count]
            .iter_mut()
            .enumerate()
            .for_each(|(slot, id)| *id = first.wrapping_add(slot as u32));
    }

    /// Sets each corner to its index.
    #[inline(always)]
    fn look_up(&mut self, elements: &Elements, first: u32, count: usize) {
        let Some((address, kind)) = elements.indices else {
            return self.place(elements, first, count, |place| place as u32);
        };
        let indices = address.pointer().cast_const();
        // SAFETY: every place is below the draw's count of indices, whose memory the pass holds.
        unsafe {
            match kind {
                IndexType::U8 => self.place(elements, first, count, |place| indices.add(place).read().into()),
                IndexType::U16 => {
                    self.place(elements, first, count, |place| indices.cast::<u16>().add(place).read_unaligned().into())
                }
                IndexType::U32 => {
                    self.place(elements, first, count, |place| indices.cast::<u32>().add(place).read_unaligned())
                }
            }
        }
    }

    /// Sets each corner to `f` of its place among the elements.
    #[inline(always)]
    fn place(&mut self, elements: &Elements, first: u32, count: usize, f: impl Fn(usize) -> u32) {
        let [a, b, c] = &mut *self.corners;
        let (a, b, c) = (&mut a[..count], &mut b[..count], &mut c[..count]);
        let corners = a.iter_mut().zip(&mut *b).zip(&mut *c).zip(first..);
        match elements.topology {
            topology if self.has_adjacency => corners.for_each(|(((a, b), c), index)| {
                let six = topology.corners_with_adjacency(first + (index - first) / 2, elements.count);
                [*a, *b, *c] = six.as_chunks().0[(index - first) as usize % 2].map(|place| f(place as usize));
            }),
            // Apart, and with places that cannot wrap, so that the commonest case is vectorised.
            Topology::Triangles => {
                for index in 0..count {
                    let place = 3 * (first as usize + index);
                    (a[index], b[index], c[index]) = (f(place), f(place + 1), f(place + 2));
                }
            }
            other => corners.for_each(|(((a, b), c), index)| {
                [*a, *b, *c] = other.corners(index, elements.count).map(|place| f(place as usize))
            }),
        }
    }

    /// Turns each corner's index into its shaded vertex.
    #[inline(always)]
    fn share_vertices(&mut self, count: usize, stride: u32, base_vertex: i32, may_shade_unused: bool) {
        let (mut least, mut greatest) = (u32::MAX, 0);
        for corners in self.corners.iter() {
            (least, greatest) = corners[..count]
                .iter()
                .fold((least, greatest), |(least, greatest), &index| (least.min(index), greatest.max(index)));
        }
        // Shading a few vertices in vain is cheaper than looking every corner up.
        if may_shade_unused && ((greatest - least) as usize) < 2 * count + MAX_LANES / 2 {
            self.take_range(least, greatest, base_vertex);
            return self
                .corners
                .iter_mut()
                .for_each(|corners| corners[..count].iter_mut().for_each(|index| *index = (*index - least) * stride));
        }
        let mut used = 0;
        for primitive in 0..count {
            for corners in self.corners.iter_mut() {
                let id = corners[primitive].wrapping_add_signed(base_vertex);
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

/// Makes `start` a triangle's first corner, and keeps its winding.
pub fn turn(corners: &mut Corners, index: usize, start: usize) {
    let turned = [0, 1, 2].map(|corner| corners[(start + corner) % 3][index]);
    corners.iter_mut().zip(turned).for_each(|(corners, vertex)| corners[index] = vertex);
}
