//! Draws gathered vertices in place of the vertex arrays.

use tepui_pipe::{BufferRef, Draw, IndexType, Indices, Topology};

use super::batch::{Batch, Run};
use super::layout::Vertices;
use crate::core::Context;
use crate::error::Result;

impl Context {
    pub(super) fn draw_batch(&mut self, batch: &Batch) -> Result {
        if batch.runs.is_empty() {
            return Ok(());
        }
        let (buffer, offset) = self.gpu.upload(bytemuck::cast_slice(&batch.vectors))?;
        let vertices = Vertices { buffer, offset, layout: batch.layout.clone() };
        // A polygon must look the same whether or not others share its batch.
        let is_polygon = matches!(batch.runs[0].topology, Topology::Quads | Topology::QuadStrip | Topology::Polygon);
        let is_ready = batch.runs.len() == 1 && !(is_polygon && self.caps.cuts_polygons_itself);
        if is_ready || !self.may_regroup() {
            return self.draw_runs(vertices, None, &batch.runs);
        }
        let mut indices = Vec::new();
        let runs = batch.regroup(&mut indices, |vertex| vertex)?;
        let (buffer, offset) = self.gpu.upload(bytemuck::cast_slice(&indices))?;
        self.draw_runs(vertices, Some((&buffer, offset)), &runs)
    }

    /// With `indices`, a buffer of 32-bit ones and an offset in it, the runs count those.
    pub(super) fn draw_runs(
        &mut self,
        vertices: Vertices,
        indices: Option<(&BufferRef, usize)>,
        runs: &[Run],
    ) -> Result {
        self.derived.vertices = Some(vertices);
        self.invalidate_vertex_array();
        let outcome = runs.iter().try_for_each(|&Run { topology, first, count }| {
            self.check_topology(topology)?;
            if !self.prepare_draw(topology)? {
                return Ok(());
            }
            let indices = indices.map(|(buffer, offset)| Indices {
                buffer,
                offset: offset + size_of::<u32>() * first as usize,
                kind: IndexType::U32,
                restart: None,
            });
            let base_vertex = if indices.is_some() { 0 } else { first as i32 };
            self.draw(&Draw { topology, indices, base_vertex, count, instances: 1 })
        });
        self.derived.vertices = None;
        self.invalidate_vertex_array();
        outcome
    }
}
