//! A draw's indices. Vulkan has no quads, loops or indices of 8 bits, and restarts only strips, at the largest index.

use std::sync::Arc;

use ash::vk;
use rustc_hash::FxHashMap;
use tepui_pipe::{BufferRef, Draw, DrawState, IndexType, Indices, Result, Topology, heap, rewrite};

use tepui_translators::spirv::Redraw;

use super::Context;
use crate::batch::Use;
use crate::buffer::Buffer;
use crate::memory::Memory;
use crate::program::Program;

const RESTART: u32 = u32::MAX;
/// In vertices.
const LONGEST_PATTERN: u32 = 1 << 20;

enum Source<'a> {
    Counted,
    Given(&'a Indices<'a>),
    /// Made by the host, with 32 bits each.
    Converted(Arc<Memory>, usize),
}

/// What the device is to draw.
pub struct Assembly<'a> {
    source: Source<'a>,
    pub topology: Topology,
    pub count: u32,
    pub restarts: bool,
}

/// The indices that separate the primitives of vertices that are counted. Any shorter draw uses their start.
struct Pattern {
    vertices: u32,
    memory: Arc<Memory>,
    topology: Topology,
}

/// By the given topology, and by which vertex provokes in the draw and on the device.
#[derive(Default)]
pub struct Patterns(FxHashMap<(Topology, [bool; 2]), Pattern>);

/// A buffer is bound from its start.
pub struct BoundIndices {
    /// `None` for converted ones.
    buffer: Option<BufferRef>,
    handle: vk::Buffer,
    kind: IndexType,
}

/// `None` if Vulkan lacks it.
pub fn vulkan_topology(topology: Topology) -> Option<vk::PrimitiveTopology> {
    Some(match topology {
        Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        Topology::Lines => vk::PrimitiveTopology::LINE_LIST,
        Topology::LineStrip => vk::PrimitiveTopology::LINE_STRIP,
        Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
        Topology::TriangleStrip => vk::PrimitiveTopology::TRIANGLE_STRIP,
        Topology::TriangleFan => vk::PrimitiveTopology::TRIANGLE_FAN,
        Topology::LinesWithAdjacency => vk::PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
        Topology::LineStripWithAdjacency => vk::PrimitiveTopology::LINE_STRIP_WITH_ADJACENCY,
        Topology::TrianglesWithAdjacency => vk::PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
        Topology::TriangleStripWithAdjacency => vk::PrimitiveTopology::TRIANGLE_STRIP_WITH_ADJACENCY,
        Topology::LineLoop | Topology::Quads | Topology::QuadStrip | Topology::Polygon => return None,
    })
}

fn can_restart(topology: Topology) -> bool {
    use Topology::*;
    matches!(
        topology,
        LineStrip | LineLoop | TriangleStrip | TriangleFan | LineStripWithAdjacency | TriangleStripWithAdjacency
    )
}

impl Context {
    /// Whether the device takes a primitive's flat varyings from its last vertex.
    pub(super) fn provokes_last(&self, state: &DrawState) -> bool {
        !state.raster.provoking_is_first && self.gpu.features.provoking.provoking_vertex_last != vk::FALSE
    }

    #[inline]
    pub(super) fn assemble<'a>(
        &mut self,
        state: &DrawState,
        program: &Program,
        draw: &'a Draw<'a>,
    ) -> Result<Assembly<'a>> {
        let (topology, restart) = (draw.topology, draw.indices.and_then(|indices| indices.restart));
        let provoking = [state.raster.provoking_is_first, !self.provokes_last(state)];
        let must_rotate = provoking[0] != provoking[1] && program.interface().amplifies_to.is_none();
        let keeps_shape = !must_rotate && (restart.is_none() || can_restart(topology));
        let is_native = keeps_shape && vulkan_topology(topology).is_some();
        let source = match &draw.indices {
            None if is_native => Source::Counted,
            Some(indices) if is_native && are_readable(indices) => Source::Given(indices),
            None if !matches!(topology, Topology::LineLoop | Topology::TriangleStripWithAdjacency) => {
                return self.use_pattern(draw, provoking);
            }
            _ => return self.convert_indices(draw, keeps_shape, provoking),
        };
        Ok(Assembly { source, topology, count: draw.count, restarts: restart.is_some() })
    }

    fn use_pattern(&mut self, draw: &Draw<'_>, provoking: [bool; 2]) -> Result<Assembly<'static>> {
        let key = (draw.topology, provoking);
        if self.patterns.0.get(&key).is_none_or(|pattern| pattern.vertices < draw.count) {
            if draw.count > LONGEST_PATTERN {
                return self.convert_indices(draw, false, provoking);
            }
            let vertices = draw.count.next_power_of_two().max(1024);
            let (topology, values) = rewrite::separate(draw.topology, &Vec::from_iter(0..vertices), None, provoking)?;
            let memory = self.shared.allocate(size_of_val(&values[..]))?;
            memory.write(0, bytemuck::cast_slice(&values));
            self.patterns.0.insert(key, Pattern { vertices, memory, topology });
        }
        let Pattern { memory, topology, .. } = &self.patterns.0[&key];
        let count = draw.topology.primitive_count(draw.count) * topology.whole_primitive().corners() as u32;
        Ok(Assembly { source: Source::Converted(memory.clone(), 0), topology: *topology, count, restarts: false })
    }

    pub(super) fn assemble_for(
        &mut self,
        redraw: Redraw,
        state: &DrawState,
        draw: &Draw<'_>,
    ) -> Result<Assembly<'static>> {
        let (given, restart) = (rewrite::read_indices(self, draw)?, draw.indices.and_then(|indices| indices.restart));
        let (mut values, provoking) = (Vec::new(), [state.raster.provoking_is_first, false]);
        for strip in given.split(|&index| Some(index) == restart) {
            let (topology, mut list) = rewrite::separate(draw.topology, strip, None, provoking)?;
            if topology != topology.separated() {
                list = heap::gather(list.len(), topology.places(list.len() as u32).map(|place| list[place as usize]))?;
            }
            values.try_reserve(list.len() << u8::from(redraw.outlines))?;
            if !redraw.outlines {
                values.extend(list);
                continue;
            }
            for (index, corners) in (0..).zip(list.as_chunks::<3>().0) {
                let is_drawn = draw.topology.outline(index, strip.len() as u32);
                values
                    .extend((0..3).flat_map(|edge| [corners[edge], corners[(edge + usize::from(is_drawn[edge])) % 3]]));
            }
        }
        let topology = if redraw.outlines { Topology::TrianglesWithAdjacency } else { Topology::Lines };
        self.upload_indices(topology, &values, false)
    }

    fn upload_indices(&mut self, topology: Topology, values: &[u32], restarts: bool) -> Result<Assembly<'static>> {
        let (memory, offset) = self.uploads.copy(bytemuck::cast_slice(values))?;
        Ok(Assembly { source: Source::Converted(memory, offset), topology, count: values.len() as u32, restarts })
    }

    fn convert_indices(
        &mut self,
        draw: &Draw<'_>,
        keeps_shape: bool,
        provoking: [bool; 2],
    ) -> Result<Assembly<'static>> {
        let (given, restart) = (rewrite::read_indices(self, draw)?, draw.indices.and_then(|indices| indices.restart));
        let strips = given.split(|&index| Some(index) == restart);
        let (topology, values) = match draw.topology {
            // As a strip, its stipple runs on.
            Topology::LineLoop if keeps_shape => {
                let closed = strips
                    .filter(|strip| strip.len() > 1)
                    .flat_map(|strip| strip.iter().copied().chain([strip[0], RESTART]));
                (Topology::LineStrip, heap::gather(given.len() + given.len() / 3 + 2, closed)?)
            }
            topology if keeps_shape && vulkan_topology(topology).is_some() => {
                let restarted = given.iter().map(|&index| if Some(index) == restart { RESTART } else { index });
                (topology, heap::gather(given.len(), restarted)?)
            }
            topology => rewrite::separate(topology, &given, restart, provoking)?,
        };

        let restarts = can_restart(topology) && (restart.is_some() || draw.topology == Topology::LineLoop);
        self.upload_indices(topology, &values, restarts)
    }

    /// The number of the first index in what is bound, if there are any.
    #[inline]
    pub(super) fn bind_indices(&mut self, assembly: &Assembly<'_>) -> Result<Option<u32>> {
        let bound = self.bound.indices.as_ref();
        Ok(Some(match &assembly.source {
            Source::Counted => return Ok(None),
            Source::Given(Indices { buffer, offset, kind, .. }) => {
                if !bound.is_some_and(|bound| {
                    bound.kind == *kind && bound.buffer.as_ref().is_some_and(|last| Arc::ptr_eq(last, buffer))
                }) {
                    self.bind_index_buffer(Some((*buffer).clone()), &Buffer::of(buffer).memory(), *kind)?;
                }
                (offset / kind.bytes()) as u32
            }
            Source::Converted(memory, offset) => {
                if bound.is_none_or(|bound| bound.handle != memory.handle) {
                    self.bind_index_buffer(None, memory, IndexType::U32)?;
                }
                (offset / 4) as u32
            }
        }))
    }

    fn bind_index_buffer(&mut self, buffer: Option<BufferRef>, memory: &Arc<Memory>, kind: IndexType) -> Result<()> {
        let (device, batch) = (&self.gpu.device, self.batch()?);
        batch.hold(memory, Use::Read);
        let index_type = if kind == IndexType::U16 { vk::IndexType::UINT16 } else { vk::IndexType::UINT32 };
        // SAFETY: every buffer may hold indices.
        unsafe { device.cmd_bind_index_buffer(batch.commands, memory.handle, 0, index_type) };
        self.bound.indices = Some(BoundIndices { buffer, handle: memory.handle, kind });
        Ok(())
    }
}

#[inline]
fn are_readable(indices: &Indices<'_>) -> bool {
    let largest = if indices.kind == IndexType::U16 { u16::MAX.into() } else { RESTART };
    indices.kind != IndexType::U8
        && indices.offset & (indices.kind.bytes() - 1) == 0
        && indices.restart.is_none_or(|restart| restart == largest)
}
