//! Turns a chunk's draws into binned triangles: assembly, shading, capture, clipping and set-up.

mod amplify;
mod assemble;
mod bins;
mod clip;
mod line;
mod outline;
mod wide;

pub use assemble::{between_restarts, without_restarts};
pub use bins::{Bins, Reach};
use bytemuck::Zeroable;
pub use line::MAX_LINE_WIDTH;
use tepui_pipe::{PolygonMode, Topology};
pub use wide::MAX_POINT_SIZE;

use self::amplify::Amplifier;
use self::assemble::{Assembly, Corners};
use self::bins::Binner;
use crate::abi::{Address, MAX_LANES, Primitive, SetupCall, Vertex, VertexCall};
use crate::chunk::CHUNK_SIZE;
use crate::command::{Command, Piece};
use crate::pass::Scene;
use crate::pool::Scratch;
use crate::timing::{Part, Timer};
use crate::variant::KernelArena;

/// A chunk's primitives, and the rest of their last vector.
const MAX_PRIMITIVES: usize = CHUNK_SIZE as usize + MAX_LANES;

#[derive(Default)]
pub struct GeometryScratch {
    assembly: Assembly,
    vertices: Vertices,
    setups: [Setup; 2],
    amplifier: Amplifier,
    binner: Binner,
}

/// Shaded vertices, each known by its byte offset.
#[derive(Default)]
struct Vertices {
    words: Vec<u32>,
    /// Words for each vertex.
    stride: usize,
    /// Words in use.
    len: usize,
}

impl Vertices {
    /// Makes room for `count` more, and returns the first.
    fn grow(&mut self, count: usize) -> u32 {
        let first = self.len;
        self.len += count * self.stride;
        if self.words.len() < self.len {
            self.words.resize(self.len, 0);
        }
        4 * first as u32
    }

    #[inline]
    fn words(&self, vertex: u32) -> &[u32] {
        &self.words[vertex as usize / 4..][..self.stride]
    }

    fn header(&self, vertex: u32) -> &Vertex {
        bytemuck::from_bytes(bytemuck::cast_slice(&self.words(vertex)[..Vertex::WORDS]))
    }
}

/// What the set-up function makes of some triangles.
struct Setup {
    primitives: Vec<Primitive>,
    visible: [u64; MAX_PRIMITIVES.div_ceil(64)],
    needs_clipping: [u64; MAX_PRIMITIVES.div_ceil(64)],
}

impl Default for Setup {
    fn default() -> Self {
        Self { primitives: vec![Primitive::zeroed(); MAX_PRIMITIVES], visible: [0; _], needs_clipping: [0; _] }
    }
}

/// One piece's way through the stages, for one instance.
struct Stage<'a> {
    scene: &'a Scene,
    command: &'a Command,
    vertices: &'a mut Vertices,
    binner: &'a mut Binner,
    arena: &'a mut KernelArena,
    /// Of the polygon whose points or lines are being drawn.
    is_back_facing: bool,
    depth_offset: f32,
}

/// Primitives whose corners are shaded vertices.
#[derive(Clone, Copy)]
struct Primitives<'a> {
    corners: &'a Corners,
    count: usize,
    /// What they were assembled from, and where in it the first is.
    topology: Topology,
    first: u32,
}

pub fn process(scene: &Scene, pieces: &[Piece], spare: Bins, scratch: &mut Scratch) -> Bins {
    let _timer = Timer::start(Part::Geometry);
    let GeometryScratch { assembly, vertices, setups, amplifier, binner } = &mut scratch.geometry;
    binner.begin(spare, scene.tile_height);
    for (index, piece) in pieces.iter().enumerate() {
        let (command, count, first) = (&*piece.command, piece.primitives as usize, piece.first_primitive);
        assembly.assemble(command, first, count);
        binner.piece = index;
        let arena = &mut scratch.arena;
        let mut stage = Stage { scene, command, vertices, binner, arena, is_back_facing: false, depth_offset: 0.0 };
        let primitives = Primitives { corners: &assembly.corners, count, topology: command.elements.topology, first };
        for repeat in 0..piece.instances {
            if !stage.shade(assembly, piece.first_instance + repeat) {
                break;
            }
            if command.geometry.is_some() {
                stage.amplify(amplifier, assembly, primitives, setups);
                continue;
            }
            if command.tally.is_some() {
                stage.capture(primitives, 0, piece.number + u64::from(repeat) * count as u64);
            }
            stage.rasterize(primitives, setups);
        }
    }
    binner.finish()
}

impl Stage<'_> {
    fn shade(&mut self, assembly: &Assembly, instance: u32) -> bool {
        (self.vertices.len, self.vertices.stride) = (0, self.command.stages.shaded_words());
        self.vertices.grow(assembly.vertex_count.next_multiple_of(MAX_LANES));
        let (ids, vertices) = (Address::of(&assembly.ids[..]), Address::of_mut(&mut self.vertices.words[..]));
        let command = self.command;
        self.scene.watch(&command.vertex, command.stages.vertex_loops, self.arena, |stop, arena| {
            let call = VertexCall { ids, vertices, instance, stop };
            let args = [Address::of(&command.data).0, Address::of(&call).0, assembly.vertex_count as u64, 0];
            // SAFETY: both arrays have whole vectors, and the pass holds all that the command points to.
            unsafe { command.vertex.call(args, arena) }
        })
    }

    /// `number` is that of the first among the command's primitives in the stream.
    fn capture(&self, primitives: Primitives, stream: usize, number: u64) {
        let Some(tally) = self.command.tally.filter(|tally| tally.starts.is_some()) else { return };
        let corners = &primitives.corners[..primitives.topology.primitive().corners()];
        for index in 0..primitives.count {
            let vertices = corners.iter().map(|corners| self.vertices.words(corners[index]));
            tally.write(&self.command.stages.captured, stream, number + index as u64, vertices);
        }
    }

    #[inline]
    fn rasterize(&mut self, primitives: Primitives, setups: &mut [Setup; 2]) {
        let Primitives { corners, count, topology, .. } = primitives;
        match topology.separated() {
            _ if self.command.fragment.is_none() => {}
            Topology::Points => {
                for (index, &vertex) in corners[0][..count].iter().enumerate() {
                    let provoking = self.provoking(primitives, index);
                    self.point(vertex, provoking);
                }
            }
            Topology::Lines => {
                for (index, (&from, &to)) in corners[0][..count].iter().zip(&corners[1]).enumerate() {
                    let provoking = self.provoking(primitives, index);
                    if self.command.fixed.raster.line_stipple.is_some() && self.starts_strip(primitives, index) {
                        self.reset_stipple();
                    }
                    self.line([from, to], provoking);
                }
            }
            _ if self.command.fixed.raster.polygon_modes == [PolygonMode::Fill; 2] => {
                self.triangles(primitives, setups)
            }
            _ => (0..count).for_each(|index| self.outlined_triangle(primitives, index, &mut setups[1])),
        }
    }

    /// The vertex that has a primitive's flat varyings, until this is called again.
    #[inline(always)]
    fn provoking(&mut self, Primitives { corners, topology, first, .. }: Primitives, index: usize) -> u32 {
        let vertex = corners[if self.command.fixed.raster.provoking_is_first { 0 } else { 2 }][index];
        if let Some(word) = self.command.stages.layout.primitive_id {
            let id = self.command.elements.first_id + topology.source_of(first + index as u32);
            self.vertices.words[vertex as usize / 4 + Vertex::WORDS + word] = id;
        }
        vertex
    }

    /// Each of `corners` has whole vectors of vertices.
    fn set_up(&mut self, corners: [&[u32]; 3], count: usize, setup: &mut Setup) {
        assert!(
            count < MAX_PRIMITIVES && corners.iter().all(|corners| corners.len() >= count.next_multiple_of(MAX_LANES))
        );
        (setup.visible[count / 64], setup.needs_clipping[count / 64]) = (0, 0);
        let call = SetupCall {
            vertices: Address::of(&self.vertices.words[..]),
            corners: corners.map(|corners| Address::of(corners)),
            primitives: Address::of_mut(&mut setup.primitives[..]),
            visible: Address::of_mut(&mut setup.visible),
            needs_clipping: Address::of_mut(&mut setup.needs_clipping),
        };
        // SAFETY: every array has room for whole vectors, and every corner is a vertex.
        unsafe {
            self.scene
                .shared
                .setup
                .call([self.command.fixed.address().0, Address::of(&call).0, count as u64, 0], self.arena)
        };
        for bits in [&mut setup.visible, &mut setup.needs_clipping] {
            bits[count / 64] &= (1 << (count % 64)) - 1;
        }
    }

    fn triangles(&mut self, primitives: Primitives, [whole, clipped]: &mut [Setup; 2]) {
        let Primitives { corners, count, .. } = primitives;
        self.set_up(corners.each_ref().map(|corners| &corners[..]), count, whole);
        for word in 0..count.div_ceil(64) {
            let mut remaining = whole.visible[word] | whole.needs_clipping[word];
            while remaining != 0 {
                let bit = remaining.trailing_zeros() as usize;
                remaining &= remaining - 1;
                let index = 64 * word + bit;
                let (corners, provoking) =
                    ([corners[0][index], corners[1][index], corners[2][index]], self.provoking(primitives, index));
                if whole.needs_clipping[word] >> bit & 1 != 0 {
                    self.clipped_triangle(corners, provoking, clipped);
                } else {
                    self.bin(&whole.primitives[index], corners, provoking);
                }
            }
        }
    }

    #[cold]
    fn clipped_triangle(&mut self, corners: [u32; 3], provoking: u32, setup: &mut Setup) {
        if self.is_out_of_sight(corners) {
            return;
        }
        let before = self.vertices.len;
        let polygon = self.clip_triangle(corners);
        let count = polygon.len().saturating_sub(2).min(MAX_LANES);
        if count > 0 {
            let fan = [0, 1, 2].map(|corner| -> [u32; MAX_LANES] {
                std::array::from_fn(
                    |index| if corner > 0 && index < count { polygon[index + corner] } else { polygon[0] },
                )
            });
            self.set_up(fan.each_ref().map(|corners| &corners[..]), count, setup);
            for index in (0..count).filter(|index| setup.visible[0] >> index & 1 != 0) {
                self.bin(&setup.primitives[index], fan.map(|corners| corners[index]), provoking);
            }
        }
        self.vertices.len = before;
    }

    /// `provoking` gives the flat varyings.
    #[inline]
    fn bin(&mut self, primitive: &Primitive, corners: [u32; 3], provoking: u32) {
        let varyings = |vertex| &self.vertices.words(vertex)[Vertex::WORDS..];
        let corners = [varyings(corners[0]), varyings(corners[1]), varyings(corners[2])];
        self.binner.add(primitive, &self.command.stages.layout, corners, varyings(provoking));
    }
}
