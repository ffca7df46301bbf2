//! The rings before and after a geometry shader.

use tepui_ir::InstData;
use tepui_r600::backend::{Src, Store};
use tepui_r600::{Access, FlowOp, MemWrite, MemWriteOp};

use super::{Selector, vector};

impl Selector<'_> {
    /// Writes a vertex of a stream. `place` counts vectors from the start of the thread's item.
    pub fn write_ring(&mut self, stream: u8, place: Option<Src>, words: &[Src]) {
        let op = [MemWriteOp::Ring, MemWriteOp::Ring1, MemWriteOp::Ring2, MemWriteOp::Ring3][usize::from(stream)];
        let array_size = if place.is_some() { 0xfff } else { 0 };
        let access = Access { elem_size: 3, mask: 0xf, array_size, ..Access::default() };
        for (array_base, lanes) in (0..).step_by(4).zip(words.chunks(4)) {
            self.b.store(Store::Mem(MemWrite { op, array_base, access }), vector(lanes), vector(place.as_slice()));
        }
    }

    pub(super) fn emit_vertex(&mut self, stream: u8, inst: &InstData) {
        self.write_ring(stream, Some(self.source(inst.args[0])), &self.sources(&inst.args[1..]));
        self.b.signal(FlowOp::EmitVertex, stream);
    }
}
