//! Turns a chunk's draws into binned triangles: assembly, vertex shading, capture, clipping and set-up.

mod assemble;
mod bins;
mod clip;
mod wide;

pub use assemble::without_restarts;
pub use bins::Bins;
use bytemuck::Zeroable;
use tepui_pipe::Topology;
pub use wide::{MAX_LINE_WIDTH, MAX_POINT_SIZE};

use self::assemble::Assembly;
use self::bins::Binner;
use crate::abi::{Address, MAX_LANES, Primitive, SetupCall, Vertex, VertexCall};
use crate::command::{CaptureTargets, Command, Piece};
use crate::lock;
use crate::pass::{CHUNK_SIZE, Scene};
use crate::pool::Scratch;
use crate::variant::KernelArena;

/// A chunk's primitives, and the rest of their last vector.
const MAX_PRIMITIVES: usize = CHUNK_SIZE as usize + MAX_LANES;

#[derive(Default)]
pub struct GeometryScratch {
    assembly: Assembly,
    vertices: Vertices,
    whole: Setup,
    clipped: Setup,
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
}

pub fn process(scene: &Scene, pieces: &[Piece], scratch: &mut Scratch) -> Bins {
    let GeometryScratch { assembly, vertices, whole, clipped, binner } = &mut scratch.geometry;
    binner.begin(lock(&scene.shared.spare_bins).pop().unwrap_or_default());
    for (index, piece) in pieces.iter().enumerate() {
        let command = &*piece.command;
        let count = piece.primitives as usize;
        vertices.stride = command.stages.layout.vertex_words();
        assembly.assemble(command, piece.first_primitive, count);
        binner.piece = index;
        let mut stage = Stage { scene, command, vertices, binner, arena: &mut scratch.arena };
        for instance in piece.first_instance..piece.first_instance + piece.instances {
            if !stage.shade(assembly, instance) {
                break;
            }
            if let Some(targets) = &command.capture {
                let before =
                    u64::from(instance) * u64::from(command.elements.topology.primitive_count(command.elements.count));
                stage.capture(targets, assembly, before + u64::from(piece.first_primitive), count);
            }
            match command.elements.topology {
                _ if command.fragment.is_none() => {}
                Topology::Points => (0..count).for_each(|index| stage.point(assembly.corners[0][index])),
                Topology::Lines | Topology::LineStrip | Topology::LineLoop => {
                    (0..count).for_each(|index| stage.line([0, 1].map(|end| assembly.corners[end][index])));
                }
                _ => stage.triangles(assembly, count, whole, clipped),
            }
        }
    }
    binner.finish()
}

impl Stage<'_> {
    fn shade(&mut self, assembly: &Assembly, instance: u32) -> bool {
        self.vertices.len = 0;
        self.vertices.grow(assembly.vertex_count.next_multiple_of(MAX_LANES));
        let (ids, vertices) = (Address::of(&assembly.ids[..]), Address::of_mut(&mut self.vertices.words[..]));
        let mut call = VertexCall { ids, vertices, instance, trips: self.command.cancel.budget() };
        let args = [Address::of(&self.command.data).0, Address::of_mut(&mut call).0, assembly.vertex_count as u64, 0];
        // SAFETY: both arrays have whole vectors, and the pass holds all that the command points to.
        let ran = unsafe { self.command.vertex.call(args, self.arena) };
        self.command.cancel.note(call.trips);
        ran
    }

    /// `first` counts the draw's primitives over all its instances.
    fn capture(&self, targets: &CaptureTargets, assembly: &Assembly, first: u64, count: usize) {
        let (stages, corners) = (&*self.command.stages, self.command.elements.topology.primitive().corners());
        for index in 0..targets.room.saturating_sub(first).min(count as u64) as usize {
            for corner in 0..corners {
                let (words, place) =
                    (self.vertices.words(assembly.corners[corner][index]), (first as usize + index) * corners + corner);
                for captured in &stages.captured {
                    let offset = place * stages.capture_strides[captured.buffer] as usize + captured.offset;
                    // SAFETY: `room` keeps it inside the buffer, and no other primitive has this place.
                    unsafe {
                        targets.starts[captured.buffer]
                            .plus(offset)
                            .pointer()
                            .cast::<u32>()
                            .write_unaligned(words[captured.word])
                    };
                }
            }
        }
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

    fn triangles(&mut self, assembly: &Assembly, count: usize, whole: &mut Setup, clipped: &mut Setup) {
        self.set_up(assembly.corners.each_ref().map(|corners| &corners[..]), count, whole);
        for word in 0..count.div_ceil(64) {
            let mut remaining = whole.visible[word] | whole.needs_clipping[word];
            while remaining != 0 {
                let bit = remaining.trailing_zeros() as usize;
                remaining &= remaining - 1;
                let index = 64 * word + bit;
                let corners = [assembly.corners[0][index], assembly.corners[1][index], assembly.corners[2][index]];
                if whole.needs_clipping[word] >> bit & 1 != 0 {
                    self.clipped_triangle(corners, clipped);
                } else {
                    self.bin(&whole.primitives[index], corners, corners[2]);
                }
            }
        }
    }

    #[cold]
    fn clipped_triangle(&mut self, corners: [u32; 3], setup: &mut Setup) {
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
                self.bin(&setup.primitives[index], fan.map(|corners| corners[index]), corners[2]);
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
