//! The switches, variables and limits that only fixed-function processing has.

use tepui_pipe::Changed;

use super::clip_plane_count;
use crate::api::arrays::{client_state, set_client_state};
use crate::api::draw_pixels::raster_position_state;
use crate::api::render_mode::render_mode_state;
use crate::api::value::{Value, Values, color, many, one};
use crate::core::Context;
use crate::core::assembly::{FRAGMENT, VERTEX};
use crate::core::enums::GlEnum;
use crate::core::fixed_function::matrix::{MAX_STACK_DEPTH, Vector};
use crate::core::fixed_function::texturing::TARGETS;
use crate::core::fixed_function::{HINTS, MAX_LIGHTS, MAX_PROGRAM_MATRICES, MAX_UNITS, MatrixMode};
use crate::core::stages::Group;
use crate::error::Result;
use crate::gl;

/// What a switch changes.
enum Effect {
    Code,
    Numbers(Group),
    Unit,
    State(Changed),
}

fn is_of_unit(name: u32) -> bool {
    matches!(name, gl::TEXTURE_GEN_S..=gl::TEXTURE_GEN_Q) || TARGETS.iter().any(|target| target.0 == name)
}

/// A capability's switches, which are all alike.
#[inline]
fn switches(context: &mut Context, name: u32) -> Option<(&mut [bool], Effect)> {
    if !context.has_fixed_function() {
        return None;
    }
    let (state, unit) = (&mut *context.fixed_function, context.active_unit);
    let (switch, effect) = match name {
        gl::LIGHTING => (&mut state.lighting.enabled, Effect::Code),
        gl::LIGHT0..=gl::LIGHT7 => (&mut state.lighting.lights[(name - gl::LIGHT0) as usize].enabled, Effect::Code),
        gl::COLOR_MATERIAL => (&mut state.lighting.tracks_color, Effect::Code),
        gl::NORMALIZE => (&mut state.transform.normalize, Effect::Code),
        gl::RESCALE_NORMAL => (&mut state.transform.rescale_normal, Effect::Numbers(Group::MODELVIEW)),
        gl::FOG => (&mut state.fog.enabled, Effect::Code),
        gl::COLOR_SUM => (&mut state.fog.sums_colors, Effect::Code),
        gl::ALPHA_TEST => (&mut state.alpha_test.enabled, Effect::Code),
        gl::POINT_SMOOTH => (&mut state.points.smooth, Effect::Code),
        gl::POLYGON_STIPPLE => (&mut state.stipples_polygons, Effect::Code),
        gl::VERTEX_PROGRAM_TWO_SIDE => (&mut state.program_two_sided, Effect::Code),
        gl::VERTEX_PROGRAM_ARB => (&mut state.programs_enabled[VERTEX], Effect::State(Changed::PROGRAM)),
        gl::FRAGMENT_PROGRAM_ARB => (&mut state.programs_enabled[FRAGMENT], Effect::State(Changed::PROGRAM)),
        gl::POINT_SPRITE => (&mut context.fixed.enabled.point_sprite, Effect::State(Changed::RASTER)),
        gl::TEXTURE_GEN_STR_OES => return Some((&mut state.coordinates.get_mut(unit)?.generated[..3], Effect::Code)),
        gl::TEXTURE_GEN_S..=gl::TEXTURE_GEN_Q => {
            (&mut state.coordinates.get_mut(unit)?.generated[(name - gl::TEXTURE_GEN_S) as usize], Effect::Code)
        }
        _ => {
            let target = TARGETS.iter().position(|target| target.0 == name).filter(|_| unit < MAX_UNITS)?;
            (&mut state.environments[unit].enabled[target], Effect::Unit)
        }
    };
    Some((std::slice::from_mut(switch), effect))
}

#[inline(never)]
pub fn set_fixed_function_capability(context: &mut Context, name: u32, enabled: bool) -> Result {
    if name == gl::COLOR_MATERIAL {
        context.settle_materials();
        context.renumber(Group::MATERIALS);
    }
    let Some((switches, effect)) = switches(context, name) else {
        if !context.is_compatibility() {
            bad_enum!(name, "a capability")
        }
        ensure!(!is_of_unit(name), INVALID_OPERATION, "only programs can use texture unit {}", context.active_unit);
        return set_client_state(context, name, enabled);
    };
    if switches[0] != enabled {
        switches.fill(enabled);
        match effect {
            Effect::Code => context.regenerate(),
            Effect::Numbers(groups) => context.renumber(groups),
            Effect::Unit => context.invalidate_unit(context.active_unit),
            Effect::State(part) => context.invalidate(part),
        }
    }
    Ok(())
}

pub fn fixed_function_capability(context: &mut Context, name: u32) -> Option<bool> {
    let is_on = switches(context, name).map(|(switches, _)| switches[0]);
    is_on
        .or_else(|| (context.is_compatibility() && is_of_unit(name)).then_some(false))
        .or_else(|| client_state(context, name))
}

pub fn fixed_function_hint(context: &mut Context, target: u32) -> Option<&mut u32> {
    let index = HINTS.iter().position(|&hint| hint == target).filter(|_| context.has_fixed_function())?;
    Some(&mut context.fixed_function.hints[index])
}

/// Fails if the variable belongs to a unit's coordinates, and the active unit has none.
pub fn check_unit_state(context: &Context, name: u32) -> Result {
    let is_of_coordinates = match name {
        gl::CURRENT_MATRIX_ARB | gl::TRANSPOSE_CURRENT_MATRIX_ARB | gl::CURRENT_MATRIX_STACK_DEPTH_ARB => {
            context.fixed_function.transform.matrix_mode == MatrixMode::Texture
        }
        gl::TEXTURE_MATRIX | gl::TRANSPOSE_TEXTURE_MATRIX | gl::TEXTURE_STACK_DEPTH => true,
        _ => matches!(name, gl::CURRENT_TEXTURE_COORDS | gl::CURRENT_RASTER_TEXTURE_COORDS),
    };
    if is_of_coordinates { super::coordinate_unit(context).map(drop) } else { Ok(()) }
}

pub fn fixed_function_state(context: &mut Context, name: u32) -> Option<Values> {
    if !context.has_fixed_function() {
        return None;
    }
    fixed_function_capability(context, name)
        .map(one)
        .or_else(|| fixed_function_hint(context, name).map(|hint| one(*hint)))
        .or_else(|| matrix_state(context, name))
        .or_else(|| variable(context, name))
        .or_else(|| raster_position_state(context, name))
        .or_else(|| render_mode_state(context, name))
}

/// Colours are kept as given, and read back as fragment processing would see them.
pub fn queried_color(context: &mut Context, color: Vector) -> Vector {
    context.prepare_targets();
    context.fragment_color(color)
}

fn matrix_state(context: &mut Context, name: u32) -> Option<Values> {
    if let gl::CURRENT_MATRIX_ARB | gl::TRANSPOSE_CURRENT_MATRIX_ARB | gl::CURRENT_MATRIX_STACK_DEPTH_ARB = name {
        let (stack, _) = super::stack(context).ok()?;
        return Some(match name {
            gl::CURRENT_MATRIX_ARB => many(stack.top.0.into_iter().flatten()),
            gl::TRANSPOSE_CURRENT_MATRIX_ARB => many(stack.top.transposed().0.into_iter().flatten()),
            _ => one(stack.depth()),
        });
    }
    let matrices = &context.fixed_function.matrices;
    let stacks = [Some(&matrices.modelview), Some(&matrices.projection), matrices.texture.get(context.active_unit)];
    let stack = |first: u32| stacks[(name - first) as usize];
    Some(match name {
        gl::MODELVIEW_STACK_DEPTH..=gl::TEXTURE_STACK_DEPTH => one(stack(gl::MODELVIEW_STACK_DEPTH)?.depth()),
        gl::MODELVIEW_MATRIX..=gl::TEXTURE_MATRIX => many(stack(gl::MODELVIEW_MATRIX)?.top.0.into_iter().flatten()),
        gl::TRANSPOSE_MODELVIEW_MATRIX..=gl::TRANSPOSE_TEXTURE_MATRIX => {
            many(stack(gl::TRANSPOSE_MODELVIEW_MATRIX)?.top.transposed().0.into_iter().flatten())
        }
        gl::MODELVIEW_MATRIX_FLOAT_AS_INT_BITS_OES..=gl::TEXTURE_MATRIX_FLOAT_AS_INT_BITS_OES => {
            many(stack(gl::MODELVIEW_MATRIX_FLOAT_AS_INT_BITS_OES)?.top.0.into_iter().flatten().map(f32::to_bits))
        }
        gl::MAX_PROGRAM_MATRICES_ARB => one(MAX_PROGRAM_MATRICES),
        gl::MAX_MODELVIEW_STACK_DEPTH
        | gl::MAX_PROJECTION_STACK_DEPTH
        | gl::MAX_TEXTURE_STACK_DEPTH
        | gl::MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB => one(MAX_STACK_DEPTH),
        _ => return None,
    })
}

fn variable(context: &mut Context, name: u32) -> Option<Values> {
    let state = &*context.fixed_function;
    let (lighting, points, fog) = (&state.lighting, &state.points, &state.fog);
    Some(match name {
        gl::MATRIX_MODE => one(state.transform.matrix_mode.to_gl()),
        gl::SHADE_MODEL => one(if lighting.is_flat { gl::FLAT } else { gl::SMOOTH }),
        gl::LIGHT_MODEL_AMBIENT => color(lighting.ambient),
        gl::LIGHT_MODEL_TWO_SIDE => one(lighting.two_sided),
        gl::LIGHT_MODEL_LOCAL_VIEWER => one(lighting.local_viewer),
        gl::LIGHT_MODEL_COLOR_CONTROL => {
            one(if lighting.separate_specular { gl::SEPARATE_SPECULAR_COLOR } else { gl::SINGLE_COLOR })
        }
        gl::COLOR_MATERIAL_FACE => one(lighting.color_material[0]),
        gl::COLOR_MATERIAL_PARAMETER => one(lighting.color_material[1]),
        gl::CLAMP_VERTEX_COLOR => one(lighting.clamp.to_gl()),
        gl::CLAMP_FRAGMENT_COLOR => one(state.fragment_clamp.to_gl()),
        gl::POINT_SIZE_MIN => one(points.min_size),
        gl::POINT_SIZE_MAX => one(points.max_size),
        gl::POINT_DISTANCE_ATTENUATION => many(points.attenuation),
        gl::FOG_MODE => one(fog.mode.to_gl()),
        gl::FOG_COORD_SRC => one(fog.source.to_gl()),
        gl::FOG_DENSITY => one(fog.density),
        gl::FOG_START => one(fog.start),
        gl::FOG_END => one(fog.end),
        gl::FOG_INDEX => one(fog.index),
        gl::FOG_COLOR => color(queried_color(context, fog.color)),
        gl::COLOR_CLEAR_VALUE => color(queried_color(context, context.fixed.clear_color)),
        gl::BLEND_COLOR => color(queried_color(context, context.fixed.blend_color)),
        gl::ALPHA_TEST_FUNC => one(state.alpha_test.compare.to_gl()),
        gl::ALPHA_TEST_REF => one(Value::Normalized(queried_color(context, [state.alpha_test.reference; 4])[0])),
        gl::PROGRAM_ERROR_POSITION_ARB => one(context.assemblies.error_position),
        gl::MAX_LIGHTS => one(MAX_LIGHTS),
        gl::MAX_CLIP_PLANES => one(clip_plane_count(context)),
        gl::MAX_TEXTURE_UNITS | gl::MAX_TEXTURE_COORDS => one(MAX_UNITS),
        _ => return None,
    })
}
