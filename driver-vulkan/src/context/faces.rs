//! Polygons that are not filled, and lines that are too wide. Vulkan has one mode for both faces, shows the diagonals
//! of quads and knows no edge flags, so such a draw becomes several, some through a geometry shader of ours.

use ash::vk;
use tepui_ir::Primitive;
use tepui_pipe::format::Numeric;
use tepui_pipe::{Changed, Draw, DrawState, PolygonMode, Raster, Result, Topology};
use tepui_translators::spirv::{DriverWords, Redraw, Shape};

use super::Context;
use super::draw::{Manner, Role};
use crate::program::Program;

/// For each part of a draw, the faces that it culls and its geometry shader.
type Parts = Vec<([bool; 2], Option<Redraw>)>;

impl Context {
    /// `None` if Vulkan can draw it as it is.
    #[inline]
    pub(super) fn parts(&self, state: &DrawState, topology: Topology) -> Option<Parts> {
        let raster = &state.raster;
        let is_plain =
            raster.polygon_modes == [PolygonMode::Fill; 2] && self.gpu.adapter.features.wide_lines != vk::FALSE;
        if is_plain || raster.discard { None } else { self.split(state, topology) }
    }

    fn split(&self, state: &DrawState, topology: Topology) -> Option<Parts> {
        let (raster, interface) = (&state.raster, Program::of(state.program.as_ref()?).interface());
        let (can_redraw, culls) = (interface.amplifies_to.is_none(), [raster.cull_front, raster.cull_back]);
        let is_too_wide = self.gpu.adapter.features.wide_lines == vk::FALSE
            && raster.drawn_line_width(state.framebuffer.samples) > 1.0;
        match interface.amplifies_to.unwrap_or(topology.primitive()) {
            Primitive::Line if can_redraw && is_too_wide => {
                return Some(vec![(culls, Some(Redraw { outlines: false, shape: Shape::Band }))]);
            }
            Primitive::Triangle => {}
            _ => return None,
        }
        let hides_edges =
            topology.outline(0, 4) != [true; 3] || (interface.writes_edge_flag && topology.has_edge_flags());
        let redraw = |mode| {
            match mode {
                PolygonMode::Line if is_too_wide => Some(Shape::Band),
                PolygonMode::Line if hides_edges => Some(Shape::Line),
                PolygonMode::Point if hides_edges => Some(Shape::Point),
                _ => None,
            }
            .filter(|_| can_redraw)
            .map(|shape| Redraw { outlines: true, shape })
        };
        let [front, back] = raster.polygon_modes;
        if front != back && culls == [false; 2] {
            return Some(vec![([false, true], redraw(front)), ([true, false], redraw(back))]);
        }
        redraw(if raster.cull_front { back } else { front }).map(|redraw| vec![(culls, Some(redraw))])
    }

    #[cold]
    pub(super) fn draw_in_parts(&mut self, state: &DrawState, draw: &Draw<'_>, parts: Parts) -> Result<()> {
        let mut part = state.clone();
        let mut draw_part = |this: &mut Self, raster: Raster, manner: Manner| {
            part.raster = raster;
            if manner.role == Role::Repeat {
                part.recorder = None;
            }
            this.stale |= Changed::RASTER | Changed::CAPTURE;
            let drawn = this.draw_with(&part, draw, &manner);
            this.stale |= Changed::RASTER | Changed::CAPTURE;
            drawn
        };
        if state.recorder.is_some() || self.queries.count_primitives() {
            draw_part(self, Raster { discard: true, ..state.raster }, Manner::WHOLE)?;
        }
        for ([cull_front, cull_back], redraw) in parts {
            let mut raster = Raster { cull_front, cull_back, ..state.raster };
            let redraw = redraw.map(|redraw| (redraw, redraw_words(state, &raster, draw.topology)));
            if redraw.is_some() {
                // The geometry shader has seen to these.
                (raster.cull_front, raster.cull_back) = (false, false);
                (raster.polygon_modes, raster.offsets) = Default::default();
            }
            draw_part(self, raster, Manner { role: Role::Repeat, redraw })?;
        }
        Ok(())
    }
}

fn redraw_words(state: &DrawState, raster: &Raster, topology: Topology) -> DriverWords {
    let ([_, _, [depth_scale, _]], mode) =
        (state.viewport.transform(), raster.polygon_modes[usize::from(raster.cull_front)]);
    let info = state
        .framebuffer
        .depth
        .as_ref()
        .map(|image| image.format().info())
        .filter(|info| info.numeric != Numeric::Float);
    let step = 0.5f32.powi(info.and_then(|info| info.depth).map_or(23, |depth| depth.bits.into()));
    let is_offset = raster.offsets[mode as usize] && depth_scale != 0.0;
    let flags = [
        (!raster.cull_front, DriverWords::DRAWS_FRONT),
        (!raster.cull_back, DriverWords::DRAWS_BACK),
        (topology.has_edge_flags(), DriverWords::OBEYS_EDGE_FLAGS),
    ];
    DriverWords {
        band_width: raster.drawn_line_width(state.framebuffer.samples),
        front_sign: if raster.front_is_clockwise == state.viewport.flips_y { 1.0 } else { -1.0 },
        offset_factor: if is_offset { raster.offset_factor * depth_scale.signum() } else { 0.0 },
        // One step could be lost in rounding on the way to the window.
        offset: if is_offset { raster.offset_units * 2.0 * step / depth_scale } else { 0.0 },
        outline_flags: flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1).sum(),
        ..DriverWords::default()
    }
}
