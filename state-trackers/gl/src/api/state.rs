//! Commands that set the state of rasterisation and of the per-fragment operations.

use tepui_pipe::{BlendFactor, BlendOp, Changed, Compare};

use super::evaluators::evaluator_switch;
use super::fixed_function::{fixed_function_capability, fixed_function_hint, set_fixed_function_capability};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed::{HINTS, saturate};
use crate::error::Result;
use crate::gl;

#[inline]
pub(super) fn capability(context: &mut Context, name: u32) -> Option<(&mut bool, Changed)> {
    match name {
        gl::PRIMITIVE_RESTART => Some((&mut context.client.restarts, Changed::empty())),
        gl::DEBUG_OUTPUT => Some((&mut context.debug.is_enabled, Changed::empty())),
        gl::DEBUG_OUTPUT_SYNCHRONOUS => Some((&mut context.debug.is_synchronous, Changed::empty())),
        gl::AUTO_NORMAL | gl::MAP1_COLOR_4..=gl::MAP2_VERTEX_4 => {
            evaluator_switch(context, name).map(|switch| (switch, Changed::empty()))
        }
        _ => context.fixed.enabled.switch(name),
    }
}

#[inline]
fn set_capability(context: &mut Context, name: u32, enabled: bool) -> Result {
    if name == gl::BLEND {
        if std::mem::replace(&mut context.fixed.enabled.blend, [enabled; _]) != [enabled; _] {
            context.invalidate(Changed::BLEND);
        }
        return Ok(());
    }
    let Some((switch, part)) = capability(context, name) else {
        return set_fixed_function_capability(context, name, enabled);
    };
    if std::mem::replace(switch, enabled) != enabled {
        context.invalidate(part);
        if part == Changed::TEXTURES {
            context.release_textures();
        }
    }
    Ok(())
}

pub fn enable(context: &mut Context, name: u32) -> Result {
    set_capability(context, name, true)
}

pub fn disable(context: &mut Context, name: u32) -> Result {
    set_capability(context, name, false)
}

pub fn is_enabled(context: &mut Context, name: u32) -> Result<bool> {
    let is_on = capability(context, name).map(|(switch, _)| *switch);
    let Some(is_on) = is_on.or_else(|| fixed_function_capability(context, name)) else {
        bad_enum!(name, "a capability")
    };
    Ok(is_on)
}

/// Ends a command that has changed this part of the draw state.
#[inline]
pub(super) fn changed(context: &mut Context, part: Changed) -> Result {
    context.invalidate(part);
    Ok(())
}

pub(super) fn checked_box(x: i32, y: i32, width: i32, height: i32) -> Result<[i32; 4]> {
    ensure!(width >= 0 && height >= 0, INVALID_VALUE, "the size is negative: {width} by {height}");
    Ok([x, y, width, height])
}

pub fn viewport(context: &mut Context, x: i32, y: i32, width: i32, height: i32) -> Result {
    let limit = context.caps.max_texture_size as i32;
    context.fixed.viewport = checked_box(x, y, width.min(limit), height.min(limit))?;
    changed(context, Changed::VIEWPORT)
}

pub fn scissor(context: &mut Context, x: i32, y: i32, width: i32, height: i32) -> Result {
    context.fixed.scissor = checked_box(x, y, width, height)?;
    changed(context, Changed::SCISSOR)
}

pub fn depth_rangef(context: &mut Context, near: f32, far: f32) -> Result {
    context.fixed.depth_range = [near, far].map(saturate);
    changed(context, Changed::VIEWPORT | Changed::UNIFORMS)
}

pub fn depth_range(context: &mut Context, near: f64, far: f64) -> Result {
    depth_rangef(context, near as f32, far as f32)
}

/// The stencil states that a face selects.
pub(super) fn faces(face: u32) -> Result<std::ops::Range<usize>> {
    Ok(match face {
        gl::FRONT => 0..1,
        gl::BACK => 1..2,
        gl::FRONT_AND_BACK => 0..2,
        _ => bad_enum!(face, "a face"),
    })
}

pub fn cull_face(context: &mut Context, face: u32) -> Result {
    faces(face)?;
    context.fixed.cull_face = face;
    changed(context, Changed::RASTER)
}

pub fn front_face(context: &mut Context, winding: u32) -> Result {
    if !matches!(winding, gl::CW | gl::CCW) {
        bad_enum!(winding, "a winding");
    }
    context.fixed.front_face = winding;
    changed(context, Changed::RASTER)
}

pub fn line_width(context: &mut Context, width: f32) -> Result {
    ensure!(width > 0.0, INVALID_VALUE, "the width is not positive: {width}");
    ensure!(
        width <= 1.0 || !context.desc.forward_compatible,
        INVALID_VALUE,
        "a forward-compatible context has no wide lines"
    );
    context.fixed.line_width = width;
    changed(context, Changed::RASTER)
}

pub fn polygon_offset(context: &mut Context, factor: f32, units: f32) -> Result {
    (context.fixed.offset_factor, context.fixed.offset_units) = (factor, units);
    changed(context, Changed::RASTER)
}

pub fn sample_coverage(context: &mut Context, value: f32, invert: bool) -> Result {
    (context.fixed.coverage_value, context.fixed.coverage_invert) = (saturate(value), invert);
    changed(context, Changed::RASTER)
}

pub fn depth_func(context: &mut Context, compare: u32) -> Result {
    context.fixed.depth_compare = Compare::from_gl(compare)?;
    changed(context, Changed::DEPTH_STENCIL)
}

pub fn depth_mask(context: &mut Context, write: bool) -> Result {
    context.fixed.depth_write = write;
    changed(context, Changed::DEPTH_STENCIL)
}

pub fn blend_equation(context: &mut Context, op: u32) -> Result {
    blend_equation_separate(context, op, op)
}

pub fn blend_equation_separate(context: &mut Context, color_op: u32, alpha_op: u32) -> Result {
    let [color, alpha] = &mut context.fixed.blend;
    (color.op, alpha.op) = (BlendOp::from_gl(color_op)?, BlendOp::from_gl(alpha_op)?);
    changed(context, Changed::BLEND)
}

pub fn blend_func(context: &mut Context, source: u32, target: u32) -> Result {
    blend_func_separate(context, source, target, source, target)
}

pub fn blend_func_separate(
    context: &mut Context,
    source: u32,
    target: u32,
    source_alpha: u32,
    target_alpha: u32,
) -> Result {
    let is_desktop = context.is_desktop();
    // In OpenGL ES 1 it is a parameter of combiners.
    let factor = |name| match name {
        gl::SRC1_ALPHA if !is_desktop => bad_enum!(name, "a blend factor"),
        _ => BlendFactor::from_gl(name),
    };
    let [color, alpha] = &mut context.fixed.blend;
    (color.source, color.target, alpha.source, alpha.target) =
        (factor(source)?, factor(target)?, factor(source_alpha)?, factor(target_alpha)?);
    changed(context, Changed::BLEND)
}

pub fn blend_color(context: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) -> Result {
    context.fixed.blend_color = [red, green, blue, alpha];
    changed(context, Changed::BLEND)
}

pub fn color_mask(context: &mut Context, red: bool, green: bool, blue: bool, alpha: bool) -> Result {
    context.fixed.color_masks = [write_mask([red, green, blue, alpha]); _];
    changed(context, Changed::BLEND)
}

pub(super) fn write_mask(components: [bool; 4]) -> u8 {
    components.iter().rfold(0, |mask, &is_written| mask << 1 | u8::from(is_written))
}

pub fn hint(context: &mut Context, target: u32, mode: u32) -> Result {
    if !matches!(mode, gl::FASTEST | gl::NICEST | gl::DONT_CARE) {
        bad_enum!(mode, "a hint");
    }
    let place = match HINTS.iter().position(|&hint| hint == target) {
        Some(index) => Some(&mut context.fixed.hints[index]),
        None => fixed_function_hint(context, target),
    };
    let Some(place) = place else { bad_enum!(target, "a hint target") };
    *place = mode;
    Ok(())
}
