//! Brings the batch up to date with the state, and draws.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use tepui_pipe::{Changed, Draw, DrawState, Result, Topology};

use tepui_translators::spirv::{DriverWords, Redraw};

use super::Context;
use super::indices::Assembly;
use crate::batch::Use;
use crate::program::Program;

/// What a pipeline depends on.
const PIPELINE: Changed = Changed::all().difference(
    Changed::UNIFORMS.union(Changed::UNIFORM_BUFFERS).union(Changed::SCISSOR).union(Changed::DEPTH_STENCIL),
);

/// All that a draw's commands follow from.
pub struct Call<'a> {
    pub state: &'a DrawState,
    pub program: &'a Program,
    /// As the caller gave it, and as the device gets it.
    pub given: Topology,
    pub topology: Topology,
    pub manner: &'a Manner,
}

/// Which queries count a draw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// All.
    Whole,
    /// Its primitives have been counted and recorded already.
    Repeat,
    /// None: it is the driver's own.
    Own,
}

pub struct Manner {
    pub role: Role,
    /// With the words that it alone reads.
    pub redraw: Option<(Redraw, DriverWords)>,
}

impl Manner {
    pub const WHOLE: Self = Self { role: Role::Whole, redraw: None };
}

impl Context {
    #[inline]
    pub(super) fn draw_primitives(&mut self, state: &DrawState, draw: &Draw) -> Result<()> {
        match self.parts(state, draw.topology) {
            Some(parts) => self.draw_in_parts(state, draw, parts),
            None => self.draw_with(state, draw, &Manner::WHOLE),
        }
    }

    /// Draws vertices 0 to 2 as a triangle, for the driver's own ends.
    pub fn draw_own(&mut self, state: &DrawState) -> Result<()> {
        self.stale = Changed::all();
        let drawn = self.draw_with(
            state,
            &Draw { topology: Topology::Triangles, indices: None, base_vertex: 0, count: 3, instances: 1 },
            &Manner { role: Role::Own, redraw: None },
        );
        self.stale = Changed::all();
        drawn
    }

    pub(super) fn draw_with(&mut self, state: &DrawState, draw: &Draw, manner: &Manner) -> Result<()> {
        if draw.topology.primitive_count(draw.count) == 0 || draw.instances == 0 {
            return Ok(());
        }
        let moves = self.shared.buffer_moves.load(Ordering::Acquire);
        if std::mem::replace(&mut self.buffer_moves, moves) != moves {
            self.stale |= Changed::ATTRIBUTES | Changed::UNIFORM_BUFFERS | Changed::TEXTURES | Changed::CAPTURE;
            self.bound.indices = None;
        }
        // Whatever may wait for the device comes first, since that ends the batch.
        self.submit_if_full();
        let program = Program::of(state.program.as_ref().expect("a draw has a program"));
        let assembly = match manner.redraw {
            None => self.assemble(state, program, draw)?,
            Some((redraw, _)) => self.assemble_for(redraw, state, draw)?,
        };
        if self.bound.topologies != Some([draw.topology, assembly.topology]) {
            self.stale |= Changed::RASTER;
        }
        if !self.stale.is_empty() {
            self.bind(&Call { state, program, given: draw.topology, topology: assembly.topology, manner }, draw)?;
        }
        self.bound.commands += 1;
        self.launch_vertices(&assembly, draw)
    }

    fn bind(&mut self, call: &Call<'_>, draw: &Draw) -> Result<()> {
        let mut repacked = Vec::new();
        if self.stale.intersects(Changed::PROGRAM | Changed::ATTRIBUTES) {
            repacked = self.repack_attributes(call, draw)?;
        }
        let samples_targets =
            self.stale.intersects(Changed::PROGRAM | Changed::TEXTURES | Changed::FRAMEBUFFER) && samples_targets(call);
        // A pipeline cannot change while it records. Recording starts after a barrier, since earlier draws may still
        // be reading its buffers or writing its counters.
        let records = self.recording.is_some() || call.state.recorder.is_some();
        if samples_targets || (records && self.stale.intersects(PIPELINE)) {
            self.end_pass();
        }
        if self.stale.contains(Changed::FRAMEBUFFER) {
            self.inside_pass(&call.state.framebuffer)?;
        }

        let stale = self.stale;
        if stale.intersects(Changed::PROGRAM | Changed::ATTRIBUTES) {
            self.bind_attributes(call, &repacked)?;
        }
        self.bind_descriptors(call, stale)?;
        if stale.intersects(PIPELINE) {
            self.bind_pipeline(call)?;
            self.start_recording(call)?;
            self.run_queries(call)?;
            self.push_words(call)?;
        }
        if stale != Changed::UNIFORMS {
            self.set_dynamic_state(call, stale)?;
        }
        self.bound.topologies = Some([call.given, call.topology]);
        // These hold for one draw only.
        self.stale = Changed::empty();
        self.stale.set(Changed::ATTRIBUTES, !repacked.is_empty());
        self.stale.set(Changed::FRAMEBUFFER, samples_targets);
        Ok(())
    }

    fn bind_pipeline(&mut self, call: &Call<'_>) -> Result<()> {
        self.complete_key(call);
        let (gpu, pipeline) = (self.gpu, call.program.pipeline(self.gpu, &self.key)?);
        if std::mem::replace(&mut self.bound.pipeline, pipeline.handle) != pipeline.handle {
            let batch = self.batch()?;
            batch.hold(&pipeline, Use::Read);
            // SAFETY: it was made for this pass, and nothing is being recorded.
            unsafe { gpu.device.cmd_bind_pipeline(batch.commands, vk::PipelineBindPoint::GRAPHICS, pipeline.handle) };
        }
        Ok(())
    }

    #[inline]
    fn launch_vertices(&mut self, assembly: &Assembly<'_>, draw: &Draw) -> Result<()> {
        let (device, commands) = (&self.gpu.device, self.batch()?.commands);
        let (first_index, base) = (self.bind_indices(assembly)?, draw.base_vertex.wrapping_sub(self.skipped_vertices));
        self.set_assembly(commands, assembly);
        // SAFETY: all the state is set, the indices lie in their buffer, and access to vertices is robust.
        unsafe {
            match first_index {
                Some(first) => device.cmd_draw_indexed(commands, assembly.count, draw.instances, first, base, 0),
                None => device.cmd_draw(commands, assembly.count, draw.instances, base as u32, 0),
            }
        }
        Ok(())
    }
}

/// If so, each draw must wait for the last.
fn samples_targets(call: &Call<'_>) -> bool {
    let (framebuffer, slots) = (&call.state.framebuffer, call.program.interface().textures.iter());
    slots.filter_map(|binding| call.state.textures.get(binding.slot as usize)?.as_ref()).any(|sampled| {
        let mut targets = framebuffer.colors.iter().chain([&framebuffer.depth, &framebuffer.stencil]).flatten();
        targets.any(|image| Arc::ptr_eq(&image.texture, &sampled.texture))
    })
}
