//! The capabilities and state variables that only a context with fixed-function processing has.

use tepui_pipe::Changed;

use super::lighting::settle_materials;
use crate::api::arrays::{client_state, set_client_state};
use crate::api::value::{Value, Values, color, many, one};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed_function::matrix::MAX_STACK_DEPTH;
use crate::core::fixed_function::{HINTS, MAX_CLIP_PLANES, MAX_LIGHTS, MAX_UNITS, max_smooth_point_size};
use crate::error::Result;
use crate::gl;

/// A capability's switch, and the part of the draw state that it belongs to.
fn switch(context: &mut Context, name: u32) -> Option<(&mut bool, Changed)> {
    if !context.has_fixed_function() {
        return None;
    }
    let (state, enabled) = (&mut *context.fixed_function, &mut context.fixed.enabled);
    let unit = &mut state.units[context.active_unit.min(MAX_UNITS - 1)];
    Some(match name {
        gl::LIGHTING => (&mut state.lighting.enabled, Changed::PROGRAM),
        gl::LIGHT0..=gl::LIGHT7 => (&mut state.lighting.lights[(name - gl::LIGHT0) as usize].enabled, Changed::PROGRAM),
        gl::COLOR_MATERIAL => (&mut state.lighting.tracks_color, Changed::PROGRAM),
        gl::NORMALIZE => (&mut state.normalize, Changed::PROGRAM),
        gl::RESCALE_NORMAL => (&mut state.rescale_normal, Changed::UNIFORMS),
        gl::FOG => (&mut state.fog.enabled, Changed::PROGRAM),
        gl::ALPHA_TEST => (&mut state.alpha_test.enabled, Changed::PROGRAM),
        gl::POINT_SMOOTH => (&mut state.points.smooth, Changed::PROGRAM),
        gl::TEXTURE_2D => (&mut unit.enables_2d, Changed::TEXTURES),
        gl::TEXTURE_CUBE_MAP => (&mut unit.enables_cube, Changed::TEXTURES),
        gl::TEXTURE_GEN_STR_OES => (&mut unit.generates_coords, Changed::PROGRAM),
        gl::POINT_SPRITE_OES => (&mut enabled.point_sprite, Changed::RASTER),
        gl::LINE_SMOOTH => (&mut enabled.line_smooth, Changed::RASTER),
        gl::MULTISAMPLE => (&mut enabled.multisample, Changed::RASTER),
        gl::SAMPLE_ALPHA_TO_ONE => (&mut enabled.alpha_to_one, Changed::RASTER),
        gl::COLOR_LOGIC_OP => (&mut enabled.logic_op, Changed::BLEND),
        _ => return None,
    })
}

#[inline(never)]
pub fn set_fixed_function_capability(context: &mut Context, name: u32, enabled: bool) -> Result {
    if name == gl::COLOR_MATERIAL {
        settle_materials(context);
    }
    let Some((switch, part)) = switch(context, name) else {
        if context.is_es1() {
            bad_enum!(name, "a capability")
        }
        return set_client_state(context, name, enabled);
    };
    if std::mem::replace(switch, enabled) != enabled {
        context.invalidate(part);
    }
    Ok(())
}

pub fn fixed_function_capability(context: &mut Context, name: u32) -> Option<bool> {
    let is_on = switch(context, name).map(|(switch, _)| *switch);
    is_on.or_else(|| client_state(context, name))
}

pub fn fixed_function_hint(context: &mut Context, target: u32) -> Option<&mut u32> {
    let index = HINTS.iter().position(|&hint| hint == target).filter(|_| context.has_fixed_function())?;
    Some(&mut context.fixed_function.hints[index])
}

pub fn fixed_function_state(context: &mut Context, name: u32) -> Option<Values> {
    if !context.has_fixed_function() {
        return None;
    }
    fixed_function_capability(context, name)
        .map(one)
        .or_else(|| fixed_function_hint(context, name).map(|hint| one(*hint)))
        .or_else(|| variable(context, name))
}

fn variable(context: &Context, name: u32) -> Option<Values> {
    let state = &*context.fixed_function;
    let stacks = [&state.modelview, &state.projection, &state.units[context.active_unit.min(MAX_UNITS - 1)].matrix];
    let elements = |first: u32| stacks[(name - first) as usize].top.0.into_iter().flatten();
    Some(match name {
        gl::MATRIX_MODE => one(state.matrix_mode.to_gl()),
        gl::MODELVIEW_STACK_DEPTH..=gl::TEXTURE_STACK_DEPTH => {
            one(stacks[(name - gl::MODELVIEW_STACK_DEPTH) as usize].depth())
        }
        gl::MODELVIEW_MATRIX..=gl::TEXTURE_MATRIX => many(elements(gl::MODELVIEW_MATRIX)),
        gl::MODELVIEW_MATRIX_FLOAT_AS_INT_BITS_OES..=gl::TEXTURE_MATRIX_FLOAT_AS_INT_BITS_OES => {
            many(elements(gl::MODELVIEW_MATRIX_FLOAT_AS_INT_BITS_OES).map(f32::to_bits))
        }
        gl::SHADE_MODEL => one(if state.is_flat { gl::FLAT } else { gl::SMOOTH }),
        gl::LIGHT_MODEL_AMBIENT => color(state.lighting.ambient),
        gl::LIGHT_MODEL_TWO_SIDE => one(state.lighting.two_sided),
        gl::POINT_SIZE => one(state.points.size),
        gl::POINT_SIZE_MIN => one(state.points.min_size),
        gl::POINT_SIZE_MAX => one(state.points.max_size),
        gl::POINT_FADE_THRESHOLD_SIZE => one(state.points.fade_threshold),
        gl::POINT_DISTANCE_ATTENUATION => many(state.points.attenuation),
        gl::FOG_MODE => one(state.fog.mode.to_gl()),
        gl::FOG_DENSITY => one(state.fog.density),
        gl::FOG_START => one(state.fog.start),
        gl::FOG_END => one(state.fog.end),
        gl::FOG_COLOR => color(state.fog.color),
        gl::ALPHA_TEST_FUNC => one(state.alpha_test.compare.to_gl()),
        gl::ALPHA_TEST_REF => one(Value::Normalized(state.alpha_test.reference)),
        gl::BLEND_SRC => one(context.fixed.blend[0].source.to_gl()),
        gl::BLEND_DST => one(context.fixed.blend[0].target.to_gl()),
        gl::LOGIC_OP_MODE => one(gl::CLEAR + u32::from(context.fixed.logic_op.0)),
        gl::SMOOTH_POINT_SIZE_RANGE => many([1.0, max_smooth_point_size(&context.caps)]),
        gl::SMOOTH_LINE_WIDTH_RANGE => many([1.0, context.caps.max_line_width]),
        gl::MAX_LIGHTS => one(MAX_LIGHTS),
        gl::MAX_CLIP_PLANES => one(MAX_CLIP_PLANES),
        gl::MAX_TEXTURE_UNITS => one(MAX_UNITS),
        gl::MAX_MODELVIEW_STACK_DEPTH | gl::MAX_PROJECTION_STACK_DEPTH | gl::MAX_TEXTURE_STACK_DEPTH => {
            one(MAX_STACK_DEPTH)
        }
        _ => return None,
    })
}
