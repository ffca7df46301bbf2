//! The viewport, the scissors and the rasteriser.
//!
//! The card's row 0 is its top and `pipe`'s is the bottom, so nothing is flipped, and windings and sprites are mirrored.

use tepui_ir::Primitive;
use tepui_pipe::format::Numeric;
use tepui_pipe::{DrawState, PolygonMode, Rect, SAMPLE_GRID, Topology, sample_positions};
use tepui_r600::registers::*;
use tepui_r600::{Chip, Generation};

use super::Context;
use super::draw::Call;

use crate::emit::Emit;

pub const MAX_POINT_SIZE: f32 = 8191.0;

/// Half of a size, with four bits of fraction.
fn radius(size: f32) -> u32 {
    (size * 8.0).clamp(0.0, u16::MAX.into()) as u32
}

impl Context {
    pub(super) fn bind_viewport(&mut self, state: &DrawState) {
        let (out, viewport) = (&mut self.commands, &state.viewport);
        let transform = viewport.transform();
        let registers = [
            PA_CL_VPORT_XSCALE,
            PA_CL_VPORT_XOFFSET,
            PA_CL_VPORT_YSCALE,
            PA_CL_VPORT_YOFFSET,
            PA_CL_VPORT_ZSCALE,
            PA_CL_VPORT_ZOFFSET,
        ];
        registers
            .into_iter()
            .zip(transform.as_flattened())
            .for_each(|(register, &value)| out.update_float(register, value));
        out.update_float(PA_SC_VPORT_ZMIN, viewport.near.min(viewport.far));
        out.update_float(PA_SC_VPORT_ZMAX, viewport.near.max(viewport.far));

        // Triangles are clipped only where the rasteriser's range ends, and the scissor does the rest.
        let reach = 2.0 * self.shared.hardware.max_size() as f32 - 1.0;
        let band = |[scale, offset]: [f32; 2]| ((reach - offset.abs()) / scale.abs().max(0.5)).max(1.0).to_bits();
        // The four must be written together.
        out.set_run(PA_CL_GB_VERT_CLIP_ADJ, &[band(transform[1]), 1f32.to_bits(), band(transform[0]), 1f32.to_bits()]);

        let whole = Rect::of_size(state.framebuffer.width, state.framebuffer.height);
        let inside = Rect {
            x0: viewport.x as i32,
            y0: viewport.y as i32,
            x1: (viewport.x + viewport.width).ceil() as i32,
            y1: (viewport.y + viewport.height).ceil() as i32,
        };
        let scissor = whole.intersect(inside).intersect(state.scissor.unwrap_or(whole));
        // From Evergreen on, a corner at zero lets everything through.
        let scissor = if scissor.is_empty() { Rect { x0: 1, y0: 1, x1: 0, y1: 0 } } else { scissor };
        // Cayman mistakes a corner at (1, 1), so that pixel is left to two scissors that cross.
        let [window, scissor] = match (out.generation(), scissor.x1, scissor.y1) {
            (Generation::Cayman, 1, 1) => [Rect::of_size(1, 2), Rect::of_size(2, 1)],
            (Generation::Cayman, 0, _) => [Rect::of_size(2, 2), scissor],
            _ => [whole, scissor],
        };
        update!(out, PA_SC_WINDOW_SCISSOR_TL { WINDOW_OFFSET_DISABLE: 1 });
        update!(out, PA_SC_WINDOW_SCISSOR_BR { BR_X: window.x1, BR_Y: window.y1 });
        update!(out, PA_SC_VPORT_SCISSOR_TL { TL_X: scissor.x0, TL_Y: scissor.y0, WINDOW_OFFSET_DISABLE: 1 });
        update!(out, PA_SC_VPORT_SCISSOR_BR { BR_X: scissor.x1, BR_Y: scissor.y1 });
    }

    /// What does not depend on the shaders.
    pub(super) fn bind_raster(&mut self, call: &Call<'_>) {
        let (out, state, raster) = (&mut self.commands, call.state, &call.state.raster);
        let discards = raster.discard || call.vertex_stream != 0;
        update!(
            out,
            PA_CL_CLIP_CNTL {
                DX_CLIP_SPACE_DEF: state.viewport.has_positive_z,
                DX_RASTERIZATION_KILL: discards,
                DX_LINEAR_ATTR_CLIP_ENA: 1,
                ZCLIP_NEAR_DISABLE: state.viewport.clamps_depth,
                ZCLIP_FAR_DISABLE: state.viewport.clamps_depth
            }
        );
        update!(out, SX_MISC { MULTIPASS: discards && out.generation() == Generation::R600 });

        let width = raster.drawn_line_width(state.framebuffer.samples);
        update!(out, PA_SU_POINT_SIZE { HEIGHT: radius(raster.point_size), WIDTH: radius(raster.point_size) });
        update!(out, PA_SU_LINE_CNTL { WIDTH: radius(width) });
        // A sprite's coordinate is (s, t, 0, 1).
        update!(
            out,
            SPI_INTERP_CONTROL_0 {
                FLAT_SHADE_ENA: 1,
                PNT_SPRITE_ENA: 1,
                PNT_SPRITE_OVRD_X: 2,
                PNT_SPRITE_OVRD_Y: 3,
                PNT_SPRITE_OVRD_W: 1,
                PNT_SPRITE_TOP_1: !raster.sprite_origin_is_lower
            }
        );
        update!(
            out,
            DB_ALPHA_TO_MASK {
                ALPHA_TO_MASK_ENABLE: raster.alpha_to_coverage && state.framebuffer.alpha_affects_samples(),
                OFFSETS: 0xaa
            }
        );
        self.bind_depth_offset(state);
        self.bind_samples(state);
    }

    fn bind_depth_offset(&mut self, state: &DrawState) {
        let (out, info) = (&mut self.commands, state.framebuffer.depth.as_ref().map(|image| image.format().info()));
        let is_float = info.is_none_or(|info| info.numeric == Numeric::Float);
        // The card's unit is less than one step of the depth.
        let (bits, units): (i32, _) = match info.and_then(|info| info.depth) {
            Some(depth) if !is_float => (depth.bits.into(), if depth.bits == 16 { 4.0 } else { 2.0 }),
            _ => (23, 1.0),
        };
        update!(
            out,
            PA_SU_POLY_OFFSET_DB_FMT_CNTL { POLY_OFFSET_NEG_NUM_DB_BITS: -bits, POLY_OFFSET_DB_IS_FLOAT_FMT: is_float }
        );
        let (scale, offset) = (state.raster.offset_factor * 16.0, state.raster.offset_units * units);
        out.update_float(PA_SU_POLY_OFFSET_FRONT_SCALE, scale);
        out.update_float(PA_SU_POLY_OFFSET_FRONT_OFFSET, offset);
        out.update_float(PA_SU_POLY_OFFSET_BACK_SCALE, scale);
        out.update_float(PA_SU_POLY_OFFSET_BACK_OFFSET, offset);
    }

    fn bind_samples(&mut self, state: &DrawState) {
        let (out, samples) = (&mut self.commands, state.framebuffer.samples.max(1));
        let (generation, has_several) = (out.generation(), samples > 1);
        let is_cayman = generation == Generation::Cayman;
        let sixteenths = |position: &[i32; 2]| position.map(|at| (at - SAMPLE_GRID / 2) * 16 / SAMPLE_GRID);
        let offsets = || sample_positions(samples).iter().map(sixteenths);
        let is_multisampled = has_several && !state.raster.single_sample;
        update!(
            out,
            PA_SC_LINE_CNTL { EXPAND_LINE_WIDTH: is_multisampled, LAST_PIXEL: !is_cayman, DX10_DIAMOND_TEST_ENA: 1 }
        );
        update!(
            out,
            PA_SC_AA_CONFIG {
                MSAA_NUM_SAMPLES: samples.ilog2(),
                MSAA_EXPOSED_SAMPLES: samples.ilog2(),
                MAX_SAMPLE_DIST: offsets().flatten().map(i32::abs).max().unwrap_or(0)
            }
        );
        let covered = if has_several { !state.raster.masked_samples } else { u32::MAX };
        for index in 0..PA_SC_AA_MASK.count(generation) {
            out.update(
                PA_SC_AA_MASK.at(index),
                if is_cayman { (covered & 0xffff) * 0x1_0001 } else { (covered & 0xff) * 0x0101_0101 },
            );
        }
        if !has_several {
            return;
        }
        let bytes = offsets().cycle().map(|[x, y]| (x & 15 | (y & 15) << 4) as u64);
        let pattern = bytes.zip(0..8).map(|(byte, index)| byte << (8 * index)).sum::<u64>();
        let words = [pattern as u32, (pattern >> 32) as u32];
        if self.shared.hardware.chip == Chip::R600 {
            let register = [PA_SC_AA_SAMPLE_LOCS_2S, PA_SC_AA_SAMPLE_LOCS_4S, PA_SC_AA_SAMPLE_LOCS_8S]
                [samples.ilog2() as usize - 1];
            return (0..).zip(words).for_each(|(index, word)| out.update(register.at(index), word));
        }
        for index in 0..PA_SC_AA_SAMPLE_LOCS.count(generation) {
            out.update(PA_SC_AA_SAMPLE_LOCS.at(index), words[index as usize % 2]);
        }
    }

    /// What depends on the shaders as well.
    pub(super) fn bind_shaded_raster(&mut self, call: &Call<'_>) {
        let (out, framebuffer, raster) = (&mut self.commands, &call.state.framebuffer, &call.state.raster);
        let (generation, exporter, pixel) = (out.generation(), &call.program.exporter, &call.pixel.interface);
        let primitive = call.program.amplifies_to.unwrap_or(call.topology.primitive());
        let (is_polygon, [front, back]) = (primitive == Primitive::Triangle, raster.polygon_modes);
        // The first generation would cull points and lines too.
        update!(
            out,
            PA_SU_SC_MODE_CNTL {
                CULL_FRONT: raster.cull_front && is_polygon,
                CULL_BACK: raster.cull_back,
                FACE: !raster.front_is_clockwise,
                POLY_MODE: raster.polygon_modes != [PolygonMode::Fill; 2],
                POLYMODE_FRONT_PTYPE: front,
                POLYMODE_BACK_PTYPE: back,
                POLY_OFFSET_FRONT_ENABLE: raster.offsets[front as usize],
                POLY_OFFSET_BACK_ENABLE: raster.offsets[back as usize],
                POLY_OFFSET_PARA_ENABLE: is_polygon && (raster.offsets[0] || raster.offsets[1]),
                PROVOKING_VTX_LAST: !raster.provoking_is_first
                    || matches!(call.topology, Topology::Quads | Topology::QuadStrip)
            }
        );
        let sizes_points = exporter.writes_point_size && !raster.forces_point_size;
        update!(
            out,
            PA_CL_VS_OUT_CNTL {
                CLIP_DIST_ENA: exporter.clip_distances & raster.clip_planes,
                USE_VTX_POINT_SIZE: sizes_points,
                USE_VTX_EDGE_FLAG: exporter.writes_edge_flag,
                VS_OUT_MISC_VEC_ENA: exporter.exports_misc(),
                USE_VTX_RENDER_TARGET_INDX: exporter.writes_layer && framebuffer.layers > 1,
                VS_OUT_CCDIST0_VEC_ENA: exporter.clip_distances & 0x0f != 0,
                VS_OUT_CCDIST1_VEC_ENA: exporter.clip_distances >> 4 != 0
            }
        );
        let is_multisampled = framebuffer.samples > 1 && !raster.single_sample;
        let [least, most] = if sizes_points {
            [if is_multisampled { 0.0 } else { 1.0 }, MAX_POINT_SIZE]
        } else {
            [raster.point_size; 2]
        };
        update!(out, PA_SU_POINT_MINMAX { MIN_SIZE: radius(least), MAX_SIZE: radius(most) });

        if let Some(stipple) = raster.line_stipple {
            const EACH_PRIMITIVE: u32 = 1;
            const EACH_STRIP: u32 = 2;
            let is_list = matches!(call.topology, Topology::Lines | Topology::LinesWithAdjacency) || is_polygon;
            update!(
                out,
                PA_SC_LINE_STIPPLE {
                    LINE_PATTERN: stipple.pattern,
                    REPEAT_COUNT: stipple.factor - 1,
                    AUTO_RESET_CNTL: if is_list && call.program.amplifies_to.is_none() {
                        EACH_PRIMITIVE
                    } else {
                        EACH_STRIP
                    }
                }
            );
        }
        let shades_samples = pixel.shades_samples && is_multisampled;
        update!(
            out,
            PA_SC_MODE_CNTL {
                MSAA_ENABLE: is_multisampled,
                VPORT_SCISSOR_ENABLE: 1,
                LINE_STIPPLE_ENABLE: raster.line_stipple.is_some(),
                PS_ITER_SAMPLE: shades_samples,
                // Otherwise HTILE corrupts the picture.
                TILE_COVER_DISABLE: shades_samples && self.shared.hardware.chip == Chip::Rv770,
                WALK_ALIGN8_PRIM_FITS_ST: 1,
                FORCE_EOV_CNTDWN_ENABLE: 1,
                FORCE_EOV_REZ_ENABLE: 1,
                ZMM_LINE_OFFSET: 1
            }
        );
        update!(
            out,
            PA_SC_MODE_CNTL_1 { PS_ITER_SAMPLE: shades_samples, FORCE_EOV_CNTDWN_ENABLE: 1, FORCE_EOV_REZ_ENABLE: 1 }
        );
        let log_samples = framebuffer.samples.max(1).ilog2();
        update!(
            out,
            DB_EQAA {
                MAX_ANCHOR_SAMPLES: log_samples,
                PS_ITER_SAMPLES: if shades_samples { log_samples } else { 0 },
                MASK_EXPORT_NUM_SAMPLES: log_samples,
                ALPHA_TO_MASK_NUM_SAMPLES: log_samples,
                HIGH_QUALITY_INTERSECTIONS: 1,
                STATIC_ANCHOR_ASSOCIATIONS: 1
            }
        );
        out.update(
            DB_SHADER_CONTROL,
            fields!(
                generation,
                DB_SHADER_CONTROL {
                    Z_EXPORT_ENABLE: pixel.writes_depth,
                    STENCIL_REF_EXPORT_ENABLE: pixel.writes_stencil,
                    KILL_ENABLE: pixel.kills,
                    Z_ORDER: z_order::EARLY_Z_THEN_LATE_Z
                }
            ),
        );
    }
}
