//! The state that a pipeline is made for. What cannot matter is left at its default, so that fewer are made.

use ash::vk;
use tepui_ir::Primitive;

use tepui_pipe::{PolygonMode, Raster, TargetBlend};

use super::Context;
use super::draw::Call;
use super::indices::vulkan_topology;
use crate::gpu::Gpu;
use crate::program::Lines;

impl Call<'_> {
    /// What reaches the rasteriser.
    pub fn primitive(&self) -> Primitive {
        let redrawn = self.manner.redraw.map(|(redraw, _)| redraw.shape.primitive());
        redrawn.or(self.program.interface().amplifies_to).unwrap_or(self.topology.primitive())
    }

    /// Of the faces that are drawn.
    pub fn polygon_mode(&self) -> PolygonMode {
        let raster = &self.state.raster;
        if self.primitive() == Primitive::Triangle {
            raster.polygon_modes[usize::from(raster.cull_front)]
        } else {
            PolygonMode::Fill
        }
    }
}

fn lines(gpu: &Gpu, raster: &Raster, is_multisampled: bool) -> Lines {
    use vk::LineRasterizationModeEXT as Mode;
    let features = &gpu.features.lines;
    let (mode, has_mode, has_stipple) = match is_multisampled || raster.smooth_lines {
        true => (Mode::RECTANGULAR, features.rectangular_lines, features.stippled_rectangular_lines),
        false => (Mode::BRESENHAM, features.bresenham_lines, features.stippled_bresenham_lines),
    };
    match has_mode {
        vk::FALSE => Lines::default(),
        _ => Lines { mode, is_stippled: raster.line_stipple.is_some() && has_stipple != vk::FALSE },
    }
}

impl Context {
    /// All but the attributes and the textures, which are noted as they are bound.
    pub(super) fn complete_key(&mut self, call: &Call<'_>) {
        let provoking_is_last = self.provokes_last(call.state);
        let (key, pass) = (&mut self.key, self.bound.pass.as_ref().expect("a pass is open"));
        let (state, raster, interface) = (call.state, &call.state.raster, call.program.interface());
        let (framebuffer, primitive, mode) = (&state.framebuffer, call.primitive(), call.polygon_mode());
        let has_samples = framebuffer.samples > 1;
        let uses_alpha = framebuffer.alpha_affects_samples();

        key.topology = vulkan_topology(call.topology.whole_separated()).expect("the indices have been converted");
        key.polygon_mode = [vk::PolygonMode::POINT, vk::PolygonMode::LINE, vk::PolygonMode::FILL][mode as usize];
        let draws_lines = primitive == Primitive::Line || mode == PolygonMode::Line;
        key.lines =
            if draws_lines { lines(self.gpu, raster, has_samples && !raster.single_sample) } else { Lines::default() };
        key.provoking_is_last = provoking_is_last;
        key.clamps_depth = state.viewport.clamps_depth;
        key.samples = framebuffer.samples.max(1);
        key.masked_samples = if has_samples { raster.masked_samples } else { 0 };
        // Vulkan forbids them with Bresenham's lines.
        let is_plain_line = key.lines.mode == vk::LineRasterizationModeEXT::BRESENHAM;
        key.alpha_to_coverage =
            raster.alpha_to_coverage && uses_alpha && interface.written_targets & 1 != 0 && !is_plain_line;
        key.shades_samples = interface.shades_samples && has_samples && !is_plain_line;
        key.others = pass.others;

        let dual_source = interface.writes_second_color && state.blend.targets[0].reads_second_color();
        key.shaders.targets = Default::default();
        key.colors.clear();
        for (index, (target, image)) in pass.colors.iter().zip(&framebuffer.colors).enumerate() {
            let (Some((format, scalar)), Some(image)) = (*target, image) else {
                key.colors.push(Default::default());
                continue;
            };
            let is_written =
                (interface.broadcasts || interface.written_targets >> index & 1 != 0) && !(dual_source && index > 0);
            let given = state.blend.targets[index];
            let blend = TargetBlend {
                logic_op: given.logic_op_for(image.format(), framebuffer.ignores_srgb),
                functions: given.functions_for(image.format()).filter(|_| dual_source || !given.reads_second_color()),
                write_mask: given.write_mask,
            };
            key.shaders.targets[index] = Some(scalar).filter(|_| is_written);
            key.colors.push((format, if is_written { blend } else { TargetBlend::default() }));
        }

        let shaders = &mut key.shaders;
        shaders.redraw = call.manner.redraw.map(|(redraw, _)| redraw);
        shaders.dual_source = dual_source;
        shaders.alpha_to_one = raster.alpha_to_one && uses_alpha;
        shaders.clip_planes = raster.clip_planes;
        shaders.draws_points = primitive == Primitive::Point || mode == PolygonMode::Point;
        shaders.forces_point_size = shaders.draws_points && raster.forces_point_size;
        // Vulkan's t grows with the rows, which here is upwards.
        shaders.flips_point_coord = shaders.draws_points && !raster.sprite_origin_is_lower;
        shaders.is_layered = framebuffer.layers > 1;
        shaders.captures = state.recorder.is_some() && !call.program.capture_strides.is_empty();
        shaders.has_positive_z = state.viewport.has_positive_z;
    }
}
