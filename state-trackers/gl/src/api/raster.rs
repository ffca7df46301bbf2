//! The state of rasterisation and blending that only desktop OpenGL has, and the queries of all of it.

use tepui_pipe::{Changed, LineStipple, MAX_COLOR_TARGETS, PolygonMode};

use super::index_below;
use super::state::{changed, faces, write_mask};
use super::value::{Value, Values, many, one};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed::HINTS;
use crate::core::fixed_function::max_smooth_point_size;
use crate::error::Result;
use crate::gl;

/// Whether `value` is the second of two enums.
fn is_second(value: u32, [first, second]: [u32; 2], role: &str) -> Result<bool> {
    if value != first && value != second {
        bad_enum!(value, role);
    }
    Ok(value == second)
}

pub fn clip_control(context: &mut Context, origin: u32, depth: u32) -> Result {
    (context.fixed.clip_origin_is_upper, context.fixed.has_positive_z) = (
        is_second(origin, [gl::LOWER_LEFT, gl::UPPER_LEFT], "an origin")?,
        is_second(depth, [gl::NEGATIVE_ONE_TO_ONE, gl::ZERO_TO_ONE], "a depth mode")?,
    );
    changed(context, Changed::VIEWPORT | Changed::RASTER)
}

pub fn provoking_vertex(context: &mut Context, mode: u32) -> Result {
    context.fixed.provoking_is_first =
        is_second(mode, [gl::LAST_VERTEX_CONVENTION, gl::FIRST_VERTEX_CONVENTION], "a convention")?;
    changed(context, Changed::RASTER)
}

pub fn polygon_mode(context: &mut Context, face: u32, mode: u32) -> Result {
    if face != gl::FRONT_AND_BACK && context.is_core() {
        bad_enum!(face, "GL_FRONT_AND_BACK");
    }
    context.fixed.polygon_modes[faces(face)?].fill(PolygonMode::from_gl(mode)?);
    changed(context, Changed::RASTER)
}

pub fn line_stipple(context: &mut Context, factor: i32, pattern: u16) -> Result {
    context.fixed.line_stipple = LineStipple { pattern, factor: factor.clamp(1, 256) as u16 };
    changed(context, Changed::RASTER)
}

pub fn sample_maski(context: &mut Context, word: u32, mask: u32) -> Result {
    index_below(word, 1, "mask word")?;
    context.fixed.sample_mask = mask;
    changed(context, Changed::RASTER)
}

pub fn index_mask(context: &mut Context, mask: u32) -> Result {
    context.fixed.index_mask = mask;
    Ok(())
}

fn draw_buffer_index(index: u32) -> Result<usize> {
    index_below(index, MAX_COLOR_TARGETS, "draw buffer")
}

pub fn color_maski(context: &mut Context, index: u32, red: bool, green: bool, blue: bool, alpha: bool) -> Result {
    context.fixed.color_masks[draw_buffer_index(index)?] = write_mask([red, green, blue, alpha]);
    changed(context, Changed::BLEND)
}

fn indexed_switch(context: &mut Context, name: u32, index: u32) -> Result<&mut bool> {
    if name != gl::BLEND {
        bad_enum!(name, "an indexed capability");
    }
    Ok(&mut context.fixed.enabled.blend[draw_buffer_index(index)?])
}

pub fn enablei(context: &mut Context, name: u32, index: u32) -> Result {
    *indexed_switch(context, name, index)? = true;
    changed(context, Changed::BLEND)
}

pub fn disablei(context: &mut Context, name: u32, index: u32) -> Result {
    *indexed_switch(context, name, index)? = false;
    changed(context, Changed::BLEND)
}

pub fn is_enabledi(context: &mut Context, name: u32, index: u32) -> Result<bool> {
    indexed_switch(context, name, index).copied()
}

fn written(mask: u8) -> Values {
    many((0..4).map(|bit| mask >> bit & 1 != 0))
}

pub(super) fn indexed_state(context: &Context, name: u32, index: u32) -> Result<Option<Values>> {
    Ok(Some(match name {
        _ if !context.is_desktop() => return Ok(None),
        gl::BLEND => one(context.fixed.enabled.blend[draw_buffer_index(index)?]),
        gl::COLOR_WRITEMASK => written(context.fixed.color_masks[draw_buffer_index(index)?]),
        gl::SAMPLE_MASK_VALUE => index_below(index, 1, "mask word").map(|_| one(context.fixed.sample_mask))?,
        _ => return Ok(None),
    }))
}

pub(super) fn raster_state(context: &Context, name: u32) -> Option<Values> {
    let (state, points) = (&context.fixed, &context.fixed_function.points);
    let (front, back, [color, alpha]) = (&state.stencil[state.active_stencil], &state.stencil[1], &state.blend);
    let choice = |is_second: bool, names: [u32; 2]| one(names[usize::from(is_second)]);
    Some(match name {
        gl::VIEWPORT => many(state.viewport),
        gl::SCISSOR_BOX => many(state.scissor),
        gl::DEPTH_RANGE => many(state.depth_range.map(Value::Normalized)),
        gl::CULL_FACE_MODE => one(state.cull_face),
        gl::FRONT_FACE => one(state.front_face),
        gl::LINE_WIDTH => one(state.line_width),
        gl::POLYGON_OFFSET_FACTOR => one(state.offset_factor),
        gl::POLYGON_OFFSET_UNITS => one(state.offset_units),
        gl::SAMPLE_COVERAGE_VALUE => one(state.coverage_value),
        gl::SAMPLE_COVERAGE_INVERT => one(state.coverage_invert),
        gl::DEPTH_FUNC => one(state.depth_compare.to_gl()),
        gl::DEPTH_WRITEMASK => one(state.depth_write),
        gl::DEPTH_CLEAR_VALUE => one(Value::Normalized(state.clear_depth)),
        gl::STENCIL_CLEAR_VALUE => one(state.clear_stencil),
        gl::STENCIL_FUNC => one(front.compare.to_gl()),
        gl::STENCIL_VALUE_MASK => one(front.read_mask),
        gl::STENCIL_WRITEMASK => one(front.write_mask),
        gl::STENCIL_FAIL => one(front.ops[0].to_gl()),
        gl::STENCIL_PASS_DEPTH_FAIL => one(front.ops[1].to_gl()),
        gl::STENCIL_PASS_DEPTH_PASS => one(front.ops[2].to_gl()),
        gl::STENCIL_BACK_FUNC => one(back.compare.to_gl()),
        gl::STENCIL_BACK_VALUE_MASK => one(back.read_mask),
        gl::STENCIL_BACK_WRITEMASK => one(back.write_mask),
        gl::STENCIL_BACK_FAIL => one(back.ops[0].to_gl()),
        gl::STENCIL_BACK_PASS_DEPTH_FAIL => one(back.ops[1].to_gl()),
        gl::STENCIL_BACK_PASS_DEPTH_PASS => one(back.ops[2].to_gl()),
        gl::BLEND_EQUATION_RGB => one(color.op.to_gl()),
        gl::BLEND_SRC_RGB | gl::BLEND_SRC => one(color.source.to_gl()),
        gl::BLEND_DST_RGB | gl::BLEND_DST => one(color.target.to_gl()),
        gl::BLEND_EQUATION_ALPHA => one(alpha.op.to_gl()),
        gl::BLEND_SRC_ALPHA => one(alpha.source.to_gl()),
        gl::BLEND_DST_ALPHA => one(alpha.target.to_gl()),
        gl::COLOR_WRITEMASK => written(state.color_masks[0]),
        gl::INDEX_WRITEMASK => one(state.index_mask),
        gl::LOGIC_OP_MODE => one(gl::CLEAR + u32::from(state.logic_op.0)),
        gl::ACTIVE_STENCIL_FACE_EXT => choice(state.active_stencil != 0, [gl::FRONT, gl::BACK]),
        gl::CLIP_ORIGIN => choice(state.clip_origin_is_upper, [gl::LOWER_LEFT, gl::UPPER_LEFT]),
        gl::CLIP_DEPTH_MODE => choice(state.has_positive_z, [gl::NEGATIVE_ONE_TO_ONE, gl::ZERO_TO_ONE]),
        gl::PROVOKING_VERTEX | gl::LAYER_PROVOKING_VERTEX => {
            choice(state.provoking_is_first, [gl::LAST_VERTEX_CONVENTION, gl::FIRST_VERTEX_CONVENTION])
        }
        gl::QUADS_FOLLOW_PROVOKING_VERTEX_CONVENTION if !context.is_core() => one(false),
        gl::POLYGON_MODE => many(state.polygon_modes.map(GlEnum::to_gl)),
        gl::LINE_STIPPLE_PATTERN => one(u32::from(state.line_stipple.pattern)),
        gl::LINE_STIPPLE_REPEAT => one(u32::from(state.line_stipple.factor)),
        gl::POINT_SPRITE_COORD_ORIGIN => choice(state.sprite_origin_is_lower, [gl::UPPER_LEFT, gl::LOWER_LEFT]),
        gl::POINT_SIZE => one(points.size),
        gl::POINT_FADE_THRESHOLD_SIZE => one(points.fade_threshold),
        gl::SMOOTH_POINT_SIZE_RANGE => many([1.0, max_smooth_point_size(&context.caps)]),
        gl::SMOOTH_LINE_WIDTH_RANGE => many([1.0, context.caps.max_line_width]),
        gl::POINT_SIZE_GRANULARITY | gl::LINE_WIDTH_GRANULARITY => one(2.0 / (1 << context.caps.subpixel_bits) as f32),
        gl::MAX_SAMPLE_MASK_WORDS | gl::MAX_DUAL_SOURCE_DRAW_BUFFERS => one(1),
        _ => one(state.hints[HINTS.iter().position(|&hint| hint == name)?]),
    })
}
