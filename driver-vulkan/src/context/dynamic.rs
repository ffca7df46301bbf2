//! The state that is set by commands, each only when it differs.
//!
//! Vulkan's row 0 is its top and `pipe`'s is the bottom, so nothing is flipped, and windings are mirrored.

use ash::vk;
use tepui_ir::Primitive;
use tepui_pipe::{Changed, Compare, DepthStencil, LineStipple, Rect, Result, StencilFace, Topology};

use super::Context;
use super::draw::Call;
use super::indices::{Assembly, vulkan_topology};

/// What the batch was last told.
#[derive(Default)]
pub struct Dynamic {
    viewport: Option<[f32; 6]>,
    scissor: Option<Rect>,
    faces: Option<[bool; 4]>,
    line_width: Option<f32>,
    bias: Option<Option<[f32; 2]>>,
    depth: Option<(Compare, bool)>,
    stencil: Option<Option<[StencilFace; 2]>>,
    constant: Option<[f32; 4]>,
    assembly: Option<(Topology, bool)>,
}

#[inline]
fn differs<T: Copy + PartialEq>(last: &mut Option<T>, next: T) -> bool {
    last.replace(next) != Some(next)
}

/// Vulkan numbers comparisons, and stencil operations, as `pipe` does.
pub fn compare_op(compare: Compare) -> vk::CompareOp {
    vk::CompareOp::from_raw(compare as i32)
}

impl Context {
    pub(super) fn set_dynamic_state(&mut self, call: &Call<'_>, stale: Changed) -> Result<()> {
        let commands = self.batch()?.commands;
        if stale.intersects(Changed::FRAMEBUFFER | Changed::VIEWPORT | Changed::SCISSOR | Changed::RASTER) {
            self.set_viewport(commands, call);
        }
        if stale.intersects(Changed::RASTER | Changed::PROGRAM | Changed::FRAMEBUFFER) {
            self.set_raster(commands, call);
        }
        if stale.intersects(Changed::FRAMEBUFFER | Changed::DEPTH_STENCIL) {
            self.set_tests(commands, call);
        }
        let (device, constant) = (&self.gpu.device, call.state.blend.constant);
        // SAFETY: the batch is being recorded, and the key is stippled only if the device can be.
        unsafe {
            if differs(&mut self.bound.dynamic.constant, constant) {
                device.cmd_set_blend_constants(commands, &constant);
            }
            // Each pipeline that is not stippled forgets it.
            if let Some(LineStipple { pattern, factor }) =
                call.state.raster.line_stipple.filter(|_| self.key.lines.is_stippled)
            {
                (self.gpu.lines.cmd_set_line_stipple_ext)(commands, factor.into(), pattern);
            }
        }
        Ok(())
    }

    /// Some devices cannot count the primitives that they discard, and get an empty scissor instead.
    fn can_discard(&self) -> bool {
        self.gpu.features.generated.primitives_generated_query_with_rasterizer_discard != vk::FALSE
    }

    fn set_viewport(&mut self, commands: vk::CommandBuffer, call: &Call<'_>) {
        let hides_all = call.state.raster.discard && !self.can_discard();
        let (device, last, state) = (&self.gpu.device, &mut self.bound.dynamic, call.state);
        let (given, [least, most]) = (&state.viewport, self.gpu.limits().viewport_bounds_range);
        let whole = Rect::of_size(state.framebuffer.width, state.framebuffer.height);
        // Vulkan has no empty viewport, and none beyond its bounds, where no pixel is.
        let (width, height) = (given.width.max(1.0), given.height.max(1.0));
        let (x, y) = (given.x.clamp(least, most - width), given.y.clamp(least, most - height));
        let is_real = [x, y, width, height] == [given.x, given.y, given.width, given.height];
        let scissor = Some(whole.intersect(state.scissor.unwrap_or(whole)))
            .filter(|rect| is_real && !hides_all && !rect.is_empty())
            .unwrap_or_default();
        let (y, height) = if given.flips_y { (y + height, -height) } else { (y, height) };
        // SAFETY: the batch is being recorded, and both are within the limits.
        unsafe {
            if differs(&mut last.viewport, [x, y, width, height, given.near, given.far]) {
                device.cmd_set_viewport(
                    commands,
                    0,
                    &[vk::Viewport { x, y, width, height, min_depth: given.near, max_depth: given.far }],
                );
            }
            if differs(&mut last.scissor, scissor) {
                let extent =
                    vk::Extent2D { width: (scissor.x1 - scissor.x0) as u32, height: (scissor.y1 - scissor.y0) as u32 };
                device.cmd_set_scissor(
                    commands,
                    0,
                    &[vk::Rect2D { offset: vk::Offset2D { x: scissor.x0, y: scissor.y0 }, extent }],
                );
            }
        }
    }

    fn set_raster(&mut self, commands: vk::CommandBuffer, call: &Call<'_>) {
        let discards = call.state.raster.discard && self.can_discard();
        let (device, last, raster) = (&self.gpu.device, &mut self.bound.dynamic, &call.state.raster);
        let is_offset = call.primitive() == Primitive::Triangle && raster.offsets[call.polygon_mode() as usize];
        let bias = is_offset.then_some([raster.offset_units, raster.offset_factor]);
        let has_wide_lines = self.gpu.adapter.features.wide_lines != vk::FALSE;
        let [least, most] = if has_wide_lines { self.gpu.limits().line_width_range } else { [1.0; 2] };
        let width = raster.drawn_line_width(call.state.framebuffer.samples).clamp(least, most);
        // SAFETY: the batch is being recorded, and the width is within the device's range.
        unsafe {
            if differs(&mut last.faces, [raster.cull_front, raster.cull_back, raster.front_is_clockwise, discards]) {
                device.cmd_set_cull_mode(
                    commands,
                    vk::CullModeFlags::from_raw(u32::from(raster.cull_front) | u32::from(raster.cull_back) << 1),
                );
                let front =
                    if raster.front_is_clockwise { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE };
                device.cmd_set_front_face(commands, front);
                device.cmd_set_rasterizer_discard_enable(commands, discards);
            }
            if differs(&mut last.line_width, width) {
                device.cmd_set_line_width(commands, width);
            }
            if differs(&mut last.bias, bias) {
                let [units, factor] = bias.unwrap_or_default();
                device.cmd_set_depth_bias_enable(commands, is_offset);
                device.cmd_set_depth_bias(commands, units, 0.0, factor);
            }
        }
    }

    fn set_tests(&mut self, commands: vk::CommandBuffer, call: &Call<'_>) {
        let (device, last, framebuffer) = (&self.gpu.device, &mut self.bound.dynamic, &call.state.framebuffer);
        let DepthStencil { depth_compare, depth_write, stencil } = call.state.depth_stencil;
        let depth = if framebuffer.depth.is_some() { (depth_compare, depth_write) } else { (Compare::Always, false) };
        let stencil = stencil.filter(|_| framebuffer.stencil.is_some());
        // SAFETY: the batch is being recorded.
        unsafe {
            if differs(&mut last.depth, depth) {
                device.cmd_set_depth_test_enable(commands, depth != (Compare::Always, false));
                device.cmd_set_depth_write_enable(commands, depth.1);
                device.cmd_set_depth_compare_op(commands, compare_op(depth.0));
            }
            if differs(&mut last.stencil, stencil) {
                device.cmd_set_stencil_test_enable(commands, stencil.is_some());
                for (side, face) in [vk::StencilFaceFlags::FRONT, vk::StencilFaceFlags::BACK]
                    .into_iter()
                    .zip(stencil.unwrap_or_default())
                {
                    let [fail, pass, depth_fail] =
                        [face.fail, face.pass, face.depth_fail].map(|op| vk::StencilOp::from_raw(op as i32));
                    device.cmd_set_stencil_op(commands, side, fail, pass, depth_fail, compare_op(face.compare));
                    device.cmd_set_stencil_compare_mask(commands, side, face.read_mask.into());
                    device.cmd_set_stencil_write_mask(commands, side, face.write_mask.into());
                    device.cmd_set_stencil_reference(commands, side, face.reference.into());
                }
            }
        }
    }

    #[inline]
    pub(super) fn set_assembly(&mut self, commands: vk::CommandBuffer, assembly: &Assembly<'_>) {
        if differs(&mut self.bound.dynamic.assembly, (assembly.topology, assembly.restarts)) {
            // SAFETY: it is of the pipeline's class, and only strips restart.
            unsafe {
                self.gpu.device.cmd_set_primitive_topology(
                    commands,
                    vulkan_topology(assembly.topology).expect("it has been converted"),
                );
                self.gpu.device.cmd_set_primitive_restart_enable(commands, assembly.restarts);
            }
        }
    }
}
