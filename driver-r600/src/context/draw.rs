//! Brings the stream up to date with the state, and draws.

use std::sync::atomic::Ordering;

use tepui_pipe::{Changed, Draw, DrawState, Result, Topology};
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_r600::{Chip, Generation};

use super::indices::{Source, are_readable};
use super::{Context, replay};
use crate::emit::{Emit, Event};
use crate::image;
use crate::program::{Needs, PixelKey, PixelVariant, Program};

/// More than all the state and a draw take.
const DRAW_DWORDS: usize = 3840;
const RECTANGLES: u32 = 0x11;

/// What sets the driver's own draws apart.
#[derive(Clone, Copy, Default)]
pub struct Special {
    /// `CB_COLOR_CONTROL`'s `MODE` or `SPECIAL_OP`.
    pub color_mode: Option<u32>,
    /// Bits to add to `DB_RENDER_CONTROL`, and to `DB_RENDER_OVERRIDE`.
    pub render_control: u32,
    pub render_override: u32,
}

/// All that a draw's registers follow from.
pub struct Call<'a> {
    pub state: &'a DrawState,
    pub program: &'a Program,
    pub pixel: &'a PixelVariant,
    pub topology: Topology,
    pub vertex_stream: u32,
    /// Present if it is the driver's own.
    pub special: Option<Special>,
}

impl Call<'_> {
    #[inline]
    pub fn stages(&self) -> impl Iterator<Item = &Needs> {
        self.program.needs.iter().chain([&self.pixel.needs])
    }
}

impl Context {
    #[inline]
    pub(super) fn draw_primitives(&mut self, state: &DrawState, draw: &Draw) -> Result<()> {
        if draw.topology.primitive_count(draw.count) == 0 || draw.instances == 0 {
            return Ok(());
        }
        let moves = self.shared.buffer_moves.load(Ordering::Acquire);
        if std::mem::replace(&mut self.buffer_moves, moves) != moves {
            self.stale |= Changed::ATTRIBUTES | Changed::UNIFORM_BUFFERS | Changed::TEXTURES | Changed::CAPTURE;
            self.bound.indices = None;
        }
        if self.commands.generation() < Generation::Evergreen && replay::is_needed(state) {
            return self.replay(state, draw);
        }
        match &draw.indices {
            None => self.draw_from(state, draw, &Source::Counted, draw.topology, draw.count),
            Some(indices) if are_readable(state, draw.topology, indices) => {
                self.draw_from(state, draw, &Source::Given(indices), draw.topology, draw.count)
            }
            Some(_) => {
                let (source, topology, count) = self.convert_indices(state, draw, 1)?;
                self.draw_from(state, draw, &source, topology, count)
            }
        }
    }

    /// Whatever may wait for the card comes before the first packet, since waiting ends the stream.
    #[inline(always)]
    pub(super) fn draw_from(
        &mut self,
        state: &DrawState,
        draw: &Draw,
        source: &Source,
        topology: Topology,
        count: u32,
    ) -> Result<()> {
        if self.bound.topology != Some(topology) {
            self.stale |= Changed::RASTER;
        }
        if self.stale.is_empty() {
            self.reserve(DRAW_DWORDS)?;
        }
        if !self.stale.is_empty() {
            self.bind_for(state, draw, topology)?;
        }
        self.commands.update(VGT_INDX_OFFSET, draw.base_vertex as u32);
        self.launch_vertices(source, count, draw.instances);
        self.work_round_early_chips(state);
        Ok(())
    }

    fn bind_for(&mut self, state: &DrawState, draw: &Draw, topology: Topology) -> Result<()> {
        let program = Program::of(state.program.as_ref().expect("a draw has a program"));
        let pixel = self.pixel_variant(state, program)?;
        if self.stale.contains(Changed::PROGRAM) {
            self.stale |= self.signature.change_to(&pixel.signature);
        }
        let call = Call { state, program, pixel, topology, vertex_stream: self.vertex_stream, special: None };
        let mut samples_targets = false;
        if self.stale.intersects(Changed::TEXTURES | Changed::FRAMEBUFFER) {
            samples_targets = self.expand_textures(&call)?;
        }
        let mut repacked = Vec::new();
        if self.stale.contains(Changed::ATTRIBUTES) {
            repacked = self.repack_attributes(&call, draw)?;
        }
        self.reserve(DRAW_DWORDS)?;
        if samples_targets {
            self.barrier();
        }
        if self.stale.contains(Changed::FRAMEBUFFER) {
            image::mark_drawn(&state.framebuffer);
        }
        self.bind(&call, &repacked)?;

        // These hold for one draw only.
        self.stale.set(Changed::ATTRIBUTES, !repacked.is_empty());
        self.stale.set(Changed::FRAMEBUFFER, samples_targets);
        Ok(())
    }

    /// Draws vertices 0 to 2 as the corners of a rectangle. No query counts it.
    pub fn draw_rectangle(&mut self, state: &DrawState, special: Special) -> Result<()> {
        self.stale = Changed::all();
        let program = Program::of(state.program.as_ref().expect("a draw has a program"));
        // It may come in the middle of another draw, whose key must stay.
        let pixel = program.variant(&self.shared, pixel_key(state))?;
        self.reserve(DRAW_DWORDS)?;
        let (topology, special) = (Topology::Triangles, Some(special));
        let bound = self.bind(&Call { state, program, pixel, topology, vertex_stream: 0, special }, &[]);
        self.stale = Changed::all();
        bound?;
        self.commands.update(VGT_INDX_OFFSET, 0);
        self.launch_vertices(&Source::Counted, 3, 1);
        self.work_round_early_chips(state);
        Ok(())
    }

    #[inline]
    fn pixel_variant<'a>(&mut self, state: &DrawState, program: &'a Program) -> Result<&'a PixelVariant> {
        if self.stale.intersects(Changed::FRAMEBUFFER | Changed::RASTER) {
            let key = pixel_key(state);
            if std::mem::replace(&mut self.pixel_key, key) != key {
                self.stale |= Changed::PROGRAM;
            }
        }
        program.variant(&self.shared, self.pixel_key)
    }

    #[inline]
    fn bind(&mut self, call: &Call<'_>, repacked: &[super::vertices::Repacked]) -> Result<()> {
        if self.stale.intersects(Changed::CAPTURE | Changed::PROGRAM) {
            self.stop_recording();
        }
        let stale = self.stale;
        let any = |parts| stale.intersects(parts);
        if any(Changed::FRAMEBUFFER | Changed::BLEND) {
            self.bind_targets(call);
            self.bind_blending(call);
        }
        if any(Changed::PROGRAM) {
            self.bind_rings(call)?;
            self.bind_program(call);
        }
        if any(Changed::ATTRIBUTES) {
            self.bind_attributes(call, repacked)?;
        }
        self.bind_constants(call, stale)?;
        if any(Changed::TEXTURES | Changed::FRAMEBUFFER) {
            self.bind_textures(call)?;
        }
        if any(Changed::FRAMEBUFFER | Changed::VIEWPORT | Changed::SCISSOR) {
            self.bind_viewport(call.state);
        }
        if any(Changed::FRAMEBUFFER | Changed::VIEWPORT | Changed::RASTER) {
            self.bind_raster(call);
            self.commands
                .update(VGT_PRIMITIVE_TYPE, call.special.map_or(primitive_type(call.topology), |_| RECTANGLES));
            self.bound.topology = Some(call.topology);
        }
        if any(Changed::FRAMEBUFFER | Changed::RASTER) {
            self.bind_shaded_raster(call);
        }
        if any(Changed::FRAMEBUFFER | Changed::DEPTH_STENCIL) {
            self.bind_depth_stencil(call);
        }
        if any(Changed::CAPTURE | Changed::RASTER) {
            self.bind_stream_out(call)?;
        }
        self.stale = Changed::empty();
        Ok(())
    }

    fn bind_program(&mut self, call: &Call<'_>) {
        let (out, amplifies) = (&mut self.commands, call.program.amplifies_to.is_some());
        out.append(&call.program.packed);
        out.append(&call.pixel.packed);
        out.update(VGT_GS_MODE, call.program.grouper_mode[0]);
        out.update(VGT_PRIMITIVEID_EN, call.program.grouper_mode[1]);
        out.update(VGT_VTX_CNT_EN, amplifies.into());
        const REAL_EXPORT: u32 = 2;
        const COPY: u32 = 2;
        let stages = fields!(out.generation(), VGT_SHADER_STAGES_EN { ES_EN: REAL_EXPORT, GS_EN: 1, VS_EN: COPY });
        out.update(VGT_SHADER_STAGES_EN, if amplifies { stages } else { 0 });
    }

    #[inline(always)]
    fn launch_vertices(&mut self, source: &Source, count: u32, instances: u32) {
        if self.commands.generation() == Generation::R600 {
            // Some of these chips deadlock unless a colour register is written after the last draw's pixels.
            self.commands.event(Event::PixelShadersDone);
            self.commands.set(CB_TARGET_MASK, self.bound.target_mask);
        }
        if std::mem::replace(&mut self.bound.instances, instances) != instances {
            self.commands.packet(Opcode::NumInstances, &[instances]);
        }
        self.send_indices(source, count);
        self.bound.is_settled = false;
    }

    #[inline]
    fn work_round_early_chips(&mut self, state: &DrawState) {
        if self.commands.generation() != Generation::R600 {
            return;
        }
        // These say too soon that exports to memory are done.
        let is_hasty = matches!(self.shared.hardware.chip, Chip::R600 | Chip::Rv610 | Chip::Rv630 | Chip::Rv635);
        if is_hasty && (self.bound.has_geometry_rings || state.recorder.is_some() || self.queries.count_generated()) {
            self.commands.wait_until_idle();
        }
        // It keeps the export ring from wrapping at the end of a draw.
        self.commands.event(Event::Nothing);
    }
}

#[inline]
fn pixel_key(state: &DrawState) -> PixelKey {
    PixelKey {
        color_targets: state.framebuffer.colors.iter().rposition(Option::is_some).unwrap_or(0) as u8 + 1,
        alpha_to_one: state.raster.alpha_to_one && state.framebuffer.alpha_affects_samples(),
    }
}

fn primitive_type(topology: Topology) -> u32 {
    match topology {
        Topology::Points => 1,
        Topology::Lines => 2,
        Topology::LineStrip => 3,
        Topology::Triangles => 4,
        Topology::TriangleFan => 5,
        Topology::TriangleStrip => 6,
        Topology::LinesWithAdjacency => 0xa,
        Topology::LineStripWithAdjacency => 0xb,
        Topology::TrianglesWithAdjacency => 0xc,
        Topology::TriangleStripWithAdjacency => 0xd,
        Topology::LineLoop => 0x12,
        Topology::Quads => 0x13,
        Topology::QuadStrip => 0x14,
        Topology::Polygon => 0x15,
    }
}
