//! Draws, once the draw state is up to date: client arrays, indices and transform feedback.

use std::ops::Range;

use smallvec::SmallVec;
use tepui_ir::Primitive;
use tepui_pipe::{Access, Attribute, Changed, Draw, IndexType, Indices, MAX_ATTRIBUTES, PolygonMode, Topology};

use super::Context;
use super::enums::GlEnum;
use super::render_mode::Diversion;
use super::validate::IndexSource;
use super::vertex_array::set_bits;
use crate::error::Result;
use crate::gl;
use crate::memory::{In, MappedBytes};

/// The vertices that indices refer to.
fn index_range(bytes: &[u8], kind: IndexType, restart: Option<u32>) -> Range<u64> {
    macro_rules! scan {
        ($type:ty) => {{
            let indices = bytes.as_chunks().0.iter().map(|&index| <$type>::from_ne_bytes(index));
            let (restarts, restart) = (restart.is_some(), restart.unwrap_or(0) as $type);
            let (min, max) = indices.fold((<$type>::MAX, 0), |(min, max), i| {
                if restarts && i == restart { (min, max) } else { (i.min(min), i.max(max)) }
            });
            u64::from(min)..u64::from(max) + 1
        }};
    }
    match kind {
        IndexType::U8 => scan!(u8),
        IndexType::U16 => scan!(u16),
        IndexType::U32 => scan!(u32),
    }
}

impl Context {
    #[inline(always)]
    pub fn draw_arrays(&mut self, topology: Topology, first: i32, count: u32, instances: u32) -> Result {
        if count == 0 || instances == 0 {
            return Ok(());
        }
        if self.derived.uploads != 0 {
            self.upload_client_arrays(first as u64..first as u64 + u64::from(count), instances)?;
        }
        self.draw(&Draw { topology, indices: None, base_vertex: first, count, instances })
    }

    /// Fails if the state allows no draw with this topology.
    #[inline(always)]
    pub fn check_topology(&self, topology: Topology) -> Result {
        let geometry = self.executable.as_ref().and_then(|executable| executable.geometry);
        if geometry.is_some() || self.is_capturing { self.check_stages(topology, geometry) } else { Ok(()) }
    }

    /// `geometry` is what the geometry shader takes and makes.
    #[inline(never)]
    fn check_stages(&self, topology: Topology, geometry: Option<[Primitive; 2]>) -> Result {
        let mode = gl::Named(topology.to_gl());
        let is_cut = matches!(topology, Topology::Quads | Topology::QuadStrip | Topology::Polygon);
        let is_taken = geometry.is_none_or(|[input, _]| input == topology.whole_primitive() && !is_cut);
        ensure!(is_taken, INVALID_OPERATION, "the geometry shader does not take mode {mode}");
        // Strips, loops and fans are recorded as in OpenGL ES 3.2, since programs written on Mesa count on it.
        let made = geometry.map_or(topology.primitive(), |[_, output]| output);
        let is_recorded =
            self.recording().is_none_or(|recording| recording.is_paused || recording.topology.primitive() == made);
        ensure!(
            is_recorded,
            INVALID_OPERATION,
            "transform feedback is recording other primitives than mode {mode} makes"
        );
        Ok(())
    }

    /// Whether cutting strips and polygons into separate primitives, and joining draws, would go unnoticed.
    pub fn may_regroup(&self) -> bool {
        let fixed = &self.fixed;
        let is_plain =
            fixed.polygon_modes == [PolygonMode::Fill; 2] && !fixed.enabled.line_stipple && !fixed.provoking_is_first;
        is_plain
            && self.diversion != Some(Diversion::Feedback)
            && self
                .executable
                .as_ref()
                .is_none_or(|executable| executable.geometry.is_none() && !executable.reads_primitive_id)
    }

    /// Whether conditional rendering or the render mode drops draws, clears and blits for now.
    #[inline(always)]
    pub fn skips_rendering(&self) -> bool {
        matches!(self.condition, Some((_, false))) || self.diversion.is_some()
    }

    /// The attributes are up to date too.
    #[inline(always)]
    pub fn draw(&mut self, draw: &Draw) -> Result {
        if self.is_capturing {
            self.note_capture(draw)?;
        }
        if self.skips_rendering() {
            return self.divert(draw);
        }
        self.gpu.pipe.draw(&self.derived.state, self.derived.changed, draw)?;
        self.derived.changed = Changed::empty();
        Ok(())
    }

    #[inline(always)]
    pub fn draw_elements(
        &mut self,
        topology: Topology,
        kind: IndexType,
        pointer: In<u8>,
        mut count: u32,
        instances: u32,
        base_vertex: i32,
    ) -> Result {
        if matches!(self.derived.indices, IndexSource::Stale) {
            self.derive_indices()?;
        }
        if let IndexSource::Buffer(_, size) = self.derived.indices {
            let available = size.saturating_sub(pointer.address()) >> kind.bytes().trailing_zeros();
            if available < count as usize {
                self.report_missing_indices(count, available);
                count = available as u32;
            }
        }
        if count == 0 || instances == 0 {
            return Ok(());
        }
        let length = (count as usize).saturating_mul(kind.bytes());
        if self.derived.uploads != 0 {
            let Range { start, end } = self.referenced_vertices(kind, pointer, length)?;
            let vertices =
                start.saturating_add_signed(base_vertex.into())..end.saturating_add_signed(base_vertex.into());
            if vertices.is_empty() {
                return Ok(());
            }
            self.upload_client_arrays(vertices, instances)?;
        }
        if self.is_capturing {
            self.check_capture_room(0)?;
        }
        let uploaded;
        let (buffer, offset) = match &self.derived.indices {
            IndexSource::Buffer(buffer, _) => (buffer, pointer.address()),
            _ => {
                uploaded = self.gpu.upload(pointer.bytes(0..length)?)?;
                (&uploaded.0, uploaded.1)
            }
        };
        let restart = self.restart_index(kind);
        if self.skips_rendering() {
            let indices = Some(Indices { buffer: &buffer.clone(), offset, kind, restart });
            return self.divert(&Draw { topology, indices, base_vertex, count, instances });
        }
        let indices = Some(Indices { buffer, offset, kind, restart });
        let draw = Draw { topology, indices, base_vertex, count, instances };
        self.gpu.pipe.draw(&self.derived.state, self.derived.changed, &draw)?;
        self.derived.changed = Changed::empty();
        Ok(())
    }

    #[cold]
    fn report_missing_indices(&mut self, count: u32, available: usize) {
        let text = format!("a draw asks for {count} indices, and the element array buffer has only {available} there");
        self.report(gl::DEBUG_SOURCE_API, gl::DEBUG_TYPE_UNDEFINED_BEHAVIOR, 0, text);
    }

    #[inline(never)]
    fn referenced_vertices(&mut self, kind: IndexType, pointer: In<u8>, length: usize) -> Result<Range<u64>> {
        let restarts = self.restart_index(kind);
        let IndexSource::Buffer(buffer, _) = &self.derived.indices else {
            return Ok(index_range(pointer.bytes(0..length)?, kind, restarts));
        };
        let range = pointer.address()..pointer.address() + length;
        Ok(index_range(MappedBytes::new(&mut *self.gpu.pipe, buffer, range, Access::Read)?.bytes(), kind, restarts))
    }

    /// Copies what the draw reads of each client array. Arrays that overlap, as interleaved ones do, go as one.
    #[inline(never)]
    fn upload_client_arrays(&mut self, vertices: Range<u64>, instances: u32) -> Result {
        let arrays = &self.vertex_arrays[self.vertex_array];
        let mut spans = SmallVec::<[(Range<usize>, usize); MAX_ATTRIBUTES]>::new();
        for location in set_bits(self.derived.uploads) {
            let array = arrays.feeding(location);
            let elements =
                if array.divisor == 0 { vertices.clone() } else { 0..instances.div_ceil(array.divisor).into() };
            let address = |element: u64| {
                let offset = usize::try_from(element * u64::from(array.effective_stride())).unwrap_or(usize::MAX);
                array.pointer.address().saturating_add(offset)
            };
            let end = address(elements.end - 1).saturating_add(array.format.bytes());
            ensure!(end <= isize::MAX as usize, INVALID_OPERATION, "client array {location} would not fit in memory");
            spans.push((address(elements.start)..end, location));
        }
        spans.sort_unstable_by_key(|(span, _)| span.start);

        let mut rest = &spans[..];
        while let [(first, first_location), ..] = rest {
            let (mut end, mut members) = (first.end, 1);
            while let Some((next, _)) = rest.get(members).filter(|(next, _)| next.start < end) {
                (end, members) = (end.max(next.end), members + 1);
            }
            let origin = arrays.feeding(*first_location).pointer;
            let (buffer, at) =
                self.gpu.upload(origin.bytes(first.start - origin.address()..end - origin.address())?)?;
            for &(_, location) in &rest[..members] {
                let array = arrays.feeding(location);
                self.derived.state.attributes[location] = Attribute::Array {
                    buffer: buffer.clone(),
                    offset: at as i64 + (array.pointer.address() as i64 - first.start as i64),
                    stride: array.effective_stride(),
                    divisor: array.divisor,
                    format: array.format,
                };
            }
            self.derived.changed |= Changed::ATTRIBUTES;
            rest = &rest[members..];
        }
        Ok(())
    }
}
