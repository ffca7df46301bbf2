//! What `glPushAttrib` saves: OpenGL 3.3, section 6.1.16, and the last column of its state tables.
//!
//! All that is small is saved whatever the mask, which then says what to put back.

use tepui_pipe::{Changed, MAX_ATTRIBUTES, MAX_COLOR_TARGETS};

use super::textures::Textures;
use crate::core::fixed::FixedState;
use crate::core::fixed_function::lighting::Lighting;
use crate::core::fixed_function::texturing::TARGETS;
use crate::core::fixed_function::{self, AlphaTest, Clamp, Fog, MAX_UNITS, Points, Transform};
use crate::core::pixels::Operations;
use crate::core::raster_position::RasterPosition;
use crate::core::stages::Group;
use crate::core::vertex_array::CurrentValue;
use crate::core::{Context, evaluators};
use crate::gl;

pub struct Groups {
    mask: u32,
    fixed: FixedState,
    current_values: [CurrentValue; MAX_ATTRIBUTES],
    raster_position: RasterPosition,
    pixel_zoom: [f32; 2],
    programs_enabled: [bool; 2],
    transform: Transform,
    lighting: Lighting,
    points: Points,
    fog: Fog,
    alpha_test: AlphaTest,
    fragment_clamp: Clamp,
    stipples_polygons: bool,
    stipple: [u32; 32],
    program_two_sided: bool,
    hints: [u32; fixed_function::HINTS.len()],
    /// For each unit, its targets and its generated coordinates.
    unit_switches: [([bool; TARGETS.len()], [bool; 4]); MAX_UNITS],
    textures: Option<Box<Textures>>,
    evaluators: evaluators::Settings,
    operations: Operations,
    clamps_read_color: u32,
    list_base: u32,
    /// Each with whether it is the window's.
    draw_buffers: (bool, [u32; MAX_COLOR_TARGETS]),
    read_buffer: (bool, u32),
}

/// Copies fields from one value to another, where the mask has one of their bits.
macro_rules! restore {
    ($mask:expr, $to:expr, $from:expr; $($($bit:ident)|+: $($($field:ident).+),+;)+) => {$(
        if $mask & ($(gl::$bit)|+) != 0 {
            $($to.$($field).+.clone_from(&$from.$($field).+);)+
        }
    )+};
}

impl Context {
    pub fn save_groups(&mut self, mask: u32) -> Groups {
        self.settle_materials();
        let state = &*self.fixed_function;
        Groups {
            mask,
            fixed: self.fixed.clone(),
            current_values: self.current_values,
            raster_position: self.raster_position.clone(),
            pixel_zoom: self.pixel_zoom,
            programs_enabled: state.programs_enabled,
            transform: state.transform.clone(),
            lighting: state.lighting.clone(),
            points: state.points.clone(),
            fog: state.fog.clone(),
            alpha_test: state.alpha_test.clone(),
            fragment_clamp: state.fragment_clamp,
            stipples_polygons: state.stipples_polygons,
            stipple: state.stipple,
            program_two_sided: state.program_two_sided,
            hints: state.hints,
            unit_switches: std::array::from_fn(|unit| {
                (state.environments[unit].enabled, state.coordinates[unit].generated)
            }),
            textures: (mask & gl::TEXTURE_BIT != 0).then(|| self.save_textures()),
            evaluators: self.evaluators.settings,
            operations: self.pixel_transfer.operations,
            clamps_read_color: self.clamps_read_color,
            list_base: self.lists.base,
            draw_buffers: (self.draw_framebuffer == 0, self.framebuffers[self.draw_framebuffer].draw_buffers),
            read_buffer: (self.read_framebuffer == 0, self.framebuffers[self.read_framebuffer].read_buffer),
        }
    }

    pub fn restore_groups(&mut self, saved: Groups) {
        let has = |bits: u32| saved.mask & bits != 0;
        self.settle_materials();
        self.restore_operations(&saved);
        self.restore_processing(&saved);
        restore!(saved.mask, self, saved; CURRENT_BIT: current_values, raster_position; PIXEL_MODE_BIT: pixel_zoom;);
        restore!(saved.mask, self, saved; COLOR_BUFFER_BIT | ENABLE_BIT: clamps_read_color;);
        restore!(saved.mask, self.evaluators.settings, saved.evaluators; EVAL_BIT: grids; EVAL_BIT | ENABLE_BIT: enabled, auto_normal;);
        restore!(saved.mask, self.pixel_transfer, saved; PIXEL_MODE_BIT: operations;);
        if has(gl::LIST_BIT) {
            self.lists.base = saved.list_base;
        }
        // A window's buffers mean nothing to a framebuffer object, nor the reverse.
        if has(gl::COLOR_BUFFER_BIT) && saved.draw_buffers.0 == (self.draw_framebuffer == 0) {
            self.framebuffers[self.draw_framebuffer].draw_buffers = saved.draw_buffers.1;
        }
        match (saved.read_buffer, self.read_framebuffer) {
            _ if !has(gl::PIXEL_MODE_BIT) => {}
            // Without memory for a front buffer, it is reading that fails.
            ((true, buffer), 0) => drop(self.select_window_read_buffer(buffer)),
            ((false, buffer), name @ 1..) => self.framebuffers[name].read_buffer = buffer,
            _ => {}
        }
        if let Some(textures) = saved.textures {
            self.restore_textures(*textures);
        }
        (0..self.units.len()).for_each(|unit| self.invalidate_unit(unit));
        self.invalidate_vertex_array();
        self.invalidate(Changed::all() - Changed::CAPTURE);
        self.regenerate();
        self.renumber(Group::all());
    }

    fn restore_operations(&mut self, saved: &Groups) {
        restore! {
            saved.mask, self.fixed, saved.fixed;
            ACCUM_BUFFER_BIT: clear_accumulation;
            COLOR_BUFFER_BIT: blend, blend_color, logic_op, color_masks, index_mask, clear_color, clear_index;
            DEPTH_BUFFER_BIT: depth_compare, depth_write, clear_depth;
            HINT_BIT: hints;
            LIGHTING_BIT: provoking_is_first;
            LINE_BIT: line_width, line_stipple;
            MULTISAMPLE_BIT: coverage_value, coverage_invert;
            POINT_BIT: sprite_origin_is_lower;
            POLYGON_BIT: cull_face, front_face, polygon_modes, offset_factor, offset_units;
            SCISSOR_BIT: scissor;
            STENCIL_BUFFER_BIT: stencil, active_stencil, clear_stencil;
            TRANSFORM_BIT: clip_origin_is_upper, has_positive_z;
            VIEWPORT_BIT: viewport, depth_range;
        }
        restore! {
            saved.mask, self.fixed.enabled, saved.fixed.enabled;
            ENABLE_BIT: program_point_size, seamless_cubes;
            ENABLE_BIT | COLOR_BUFFER_BIT: blend, dither, logic_op, index_logic_op, framebuffer_srgb;
            ENABLE_BIT | DEPTH_BUFFER_BIT: depth_test;
            ENABLE_BIT | LINE_BIT: line_smooth, line_stipple;
            ENABLE_BIT | MULTISAMPLE_BIT: multisample, alpha_to_coverage, alpha_to_one, sample_coverage;
            ENABLE_BIT | POINT_BIT: point_sprite;
            ENABLE_BIT | POLYGON_BIT: cull_face, polygon_smooth, polygon_offset;
            ENABLE_BIT | SCISSOR_BIT: scissor_test;
            ENABLE_BIT | STENCIL_BUFFER_BIT: stencil_test, two_sided_stencil;
            ENABLE_BIT | TRANSFORM_BIT: clip_distances, depth_clamp;
        }
    }

    fn restore_processing(&mut self, saved: &Groups) {
        let state = &mut *self.fixed_function;
        restore! {
            saved.mask, state, saved;
            COLOR_BUFFER_BIT: alpha_test;
            COLOR_BUFFER_BIT | ENABLE_BIT: fragment_clamp;
            FOG_BIT: fog;
            HINT_BIT: hints;
            LIGHTING_BIT: lighting;
            POINT_BIT: points;
            POLYGON_BIT | ENABLE_BIT: stipples_polygons;
            POLYGON_STIPPLE_BIT: stipple;
            TRANSFORM_BIT: transform;
            ENABLE_BIT: alpha_test.enabled, fog.enabled, fog.sums_colors, lighting.enabled, lighting.tracks_color,
                lighting.clamp, points.smooth, transform.normalize, transform.rescale_normal, program_two_sided,
                programs_enabled;
        }
        if saved.mask & gl::ENABLE_BIT != 0 {
            state
                .lighting
                .lights
                .iter_mut()
                .zip(&saved.lighting.lights)
                .for_each(|(light, was)| light.enabled = was.enabled);
            for (unit, &switches) in saved.unit_switches.iter().enumerate() {
                (state.environments[unit].enabled, state.coordinates[unit].generated) = switches;
            }
        }
    }
}
