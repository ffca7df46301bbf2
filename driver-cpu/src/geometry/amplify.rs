//! Runs a geometry shader on shaded primitives, and passes on the ones that it makes.

use tepui_ir::{GeometryShader, Primitive};
use tepui_pipe::Topology;

use super::assemble::{Assembly, Corners, turn};
use super::{MAX_PRIMITIVES, Primitives, Setup, Stage, Vertices};
use crate::abi::{Address, GeometryCall, MAX_LANES, STREAMS};
use crate::chunk::CHUNK_SIZE;

/// The most runs in one call.
const MAX_RUNS: usize = 128;
/// Calls are sized to make room for about so many vertices.
const VERTICES_PER_CALL: usize = 512;

pub struct Amplifier {
    inputs: Vertices,
    /// The arrays of a [`GeometryCall`]: six of corners, then primitive IDs, invocation IDs and counts.
    arrays: Box<[[u32; MAX_RUNS]; 9]>,
    made: Box<Corners>,
}

impl Default for Amplifier {
    fn default() -> Self {
        Self { inputs: Vertices::default(), arrays: Box::new([[0; _]; _]), made: Box::new([[0; MAX_PRIMITIVES]; 3]) }
    }
}

impl Stage<'_> {
    pub(super) fn amplify(
        &mut self,
        amplifier: &mut Amplifier,
        assembly: &Assembly,
        given: Primitives,
        setups: &mut [Setup; 2],
    ) {
        let command = self.command;
        let (Some(shader), Some(variant)) = (&command.stages.geometry, command.geometry) else { return };
        let (invocations, most) = (shader.invocations as usize, shader.max_vertices.max(1) as usize);
        let (runs, step) = (
            given.count * invocations,
            (VERTICES_PER_CALL / most).next_multiple_of(MAX_LANES).clamp(MAX_LANES, MAX_RUNS),
        );
        let Amplifier { inputs, arrays, made } = amplifier;
        std::mem::swap(self.vertices, inputs);
        for first in (0..runs).step_by(step) {
            let count = step.min(runs - first);
            for lane in 0..count.next_multiple_of(MAX_LANES) {
                // Spare lanes repeat a real run.
                let run = first + lane.min(count - 1);
                let primitive = run / invocations;
                (0..shader.input.corners())
                    .for_each(|corner| arrays[corner][lane] = assembly.corner(primitive, corner));
                arrays[6][lane] = command.elements.first_id + given.topology.source_of(given.first + primitive as u32);
                arrays[7][lane] = (run % invocations) as u32;
            }
            (self.vertices.len, self.vertices.stride) = (0, command.stages.layout.vertex_words());
            self.vertices.grow(count.next_multiple_of(MAX_LANES) * most);
            let [a, b, c, d, e, f, primitive_ids, invocation_ids, counts] = arrays.each_mut().map(Address::of_mut);
            let (shaded, vertices) = (Address::of(&inputs.words[..]), Address::of_mut(&mut self.vertices.words[..]));
            let ran = self.scene.watch(&variant, command.stages.geometry_loops, self.arena, |stop, arena| {
                let corners = [a, b, c, d, e, f];
                let call =
                    GeometryCall { inputs: shaded, corners, primitive_ids, invocation_ids, vertices, counts, stop };
                let args = [Address::of(&command.data).0, Address::of(&call).0, count as u64, 0];
                // SAFETY: every array has whole vectors, and the pass holds all that the command points to.
                unsafe { variant.call(args, arena) }
            });
            if !ran {
                break;
            }
            let streams = if shader.output == Primitive::Point && command.tally.is_some() { STREAMS } else { 1 };
            (0..streams).for_each(|stream| self.pass_on(shader, stream, &arrays[8][..count], made, setups));
        }
    }

    /// The stream of an emitted vertex, and its place in its strip.
    pub(super) fn mark(&self, vertex: u32) -> (usize, u32) {
        let mark = *self.vertices.words(vertex).last().expect("a vertex has words");
        (mark as usize % STREAMS, mark / STREAMS as u32)
    }

    /// `counts` has the vertices that each run emitted.
    fn pass_on(
        &mut self,
        shader: &GeometryShader,
        stream: usize,
        counts: &[u32],
        made: &mut Corners,
        setups: &mut [Setup; 2],
    ) {
        let strip = [Topology::Points, Topology::LineStrip, Topology::TriangleStrip][shader.output.corners() - 1];
        let (bytes, before, mut count) = (4 * self.vertices.stride as u32, shader.output.corners() as u32 - 1, 0);
        let vertices = counts
            .iter()
            .zip(0..)
            .flat_map(|(&count, run)| (0..count).map(move |index| run * shader.max_vertices + index));
        for vertex in vertices {
            let (own_stream, place) = self.mark(vertex * bytes);
            let Some(index) = place.checked_sub(before).filter(|_| own_stream == stream) else { continue };
            for (corners, corner) in made.iter_mut().zip(strip.corners(index, u32::MAX)) {
                corners[count] = (vertex + corner - place) * bytes;
            }
            if self.command.fixed.raster.provoking_is_first {
                turn(made, count, strip.first_provoking_corner(index));
            }
            count += 1;
            if count == CHUNK_SIZE as usize {
                self.take(made, std::mem::take(&mut count), strip, stream, setups);
            }
        }
        self.take(made, count, strip, stream, setups);
    }

    fn take(
        &mut self,
        corners: &mut Corners,
        count: usize,
        topology: Topology,
        stream: usize,
        setups: &mut [Setup; 2],
    ) {
        if count == 0 {
            return;
        }
        corners.iter_mut().for_each(|corners| corners[count..][..MAX_LANES].fill(0));
        let primitives = Primitives { corners, count, topology, first: 0 };
        if let Some(tally) = self.command.tally {
            self.capture(primitives, stream, tally.add(stream, count as u64));
        }
        if stream == 0 {
            self.rasterize(primitives, setups);
        }
    }
}
