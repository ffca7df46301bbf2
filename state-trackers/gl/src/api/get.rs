//! Queries of a context's state and limits.

use std::cell::OnceCell;
use std::ffi::{CStr, CString};

use tepui_pipe::MAX_COLOR_TARGETS;
use tepui_pipe::format::Numeric;

use super::buffer::buffer_binding;
use super::fixed_function::{check_unit_state, fixed_function_state};
use super::index_below;
use super::read_pixels::preferred_transfer;
use super::state::capability;
use super::value::{Parameter, Value, Values, many, one};
use crate::core::fixed::saturate;
use crate::core::formats::component_bits;
use crate::core::framebuffer::{Binding, DEPTH, STENCIL};
use crate::core::{Context, Object, limits};
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub fn get_error(context: &mut Context) -> Result<u32> {
    Ok(std::mem::replace(&mut context.error, gl::NO_ERROR))
}

pub fn get_graphics_reset_status(context: &mut Context) -> Result<u32> {
    let is_told = context.desc.lose_context_on_reset && context.gpu.pipe.is_lost();
    // Once it has been told, no error means that the reset is over and a new context will work.
    Ok(if is_told && !std::mem::replace(&mut context.knows_of_reset, true) {
        gl::UNKNOWN_CONTEXT_RESET
    } else {
        gl::NO_ERROR
    })
}

pub fn get_string(context: &mut Context, name: u32) -> Result<usize> {
    fn kept(cell: &OnceCell<CString>, text: impl FnOnce() -> String) -> &CStr {
        cell.get_or_init(|| CString::new(text()).unwrap_or_default())
    }
    let strings = &context.strings;
    let text = match name {
        gl::VENDOR => c"Tepui",
        gl::RENDERER => kept(&strings.renderer, || format!("Tepui {}", context.caps.name)),
        gl::VERSION => {
            kept(&strings.version, || format!("{} Tepui {}", context.version.name, env!("CARGO_PKG_VERSION")))
        }
        gl::SHADING_LANGUAGE_VERSION => context.version.shading_language,
        gl::PROGRAM_ERROR_STRING_ARB => &context.assemblies.error_string,
        gl::EXTENSIONS if !context.is_core() => kept(&strings.extensions, || {
            context.features.extension_names().map(CStr::to_string_lossy).collect::<Vec<_>>().join(" ")
        }),
        _ => bad_enum!(name, "a string"),
    };
    Ok(text.as_ptr().expose_provenance())
}

pub fn get_stringi(context: &mut Context, name: u32, index: u32) -> Result<usize> {
    if name != gl::EXTENSIONS {
        bad_enum!(name, "an indexed string");
    }
    let extension = context.features.extension_names().nth(index as usize);
    Ok(extension.ok_or_else(|| error!(INVALID_VALUE, "there is no extension {index}"))?.as_ptr().expose_provenance())
}

pub use self::{
    get_integerv as get_booleanv, get_integerv as get_doublev, get_integerv as get_floatv,
    get_integerv as get_integer64v,
};

pub fn get_integerv<T: Parameter>(context: &mut Context, name: u32, out: Out<T>) -> Result {
    state_variable(context, name)?.write(out)
}

pub(super) fn state_variable(context: &mut Context, name: u32) -> Result<Values> {
    if matches!(name, gl::IMPLEMENTATION_COLOR_READ_FORMAT | gl::IMPLEMENTATION_COLOR_READ_TYPE) {
        let image = context.read_image().map_err(|error| error!(INVALID_OPERATION, "{}", error.message()))?;
        let (format, kind) = preferred_transfer(context, image.format());
        return Ok(one(if name == gl::IMPLEMENTATION_COLOR_READ_TYPE { kind } else { format }));
    }
    check_unit_state(context, name)?;
    let values = capability(context, name)
        .map(|(switch, _)| one(*switch))
        .or_else(|| super::raster::raster_state(context, name))
        .or_else(|| super::arrays::vertex_state(context, name))
        .or_else(|| fixed_function_state(context, name))
        .or_else(|| super::pixels::pixel_state(context, name))
        .or_else(|| super::texture::texture_state(context, name))
        .or_else(|| bound_buffer(context, name))
        .or_else(|| binding(context, name))
        .or_else(|| framebuffer_dependent(context, name))
        .or_else(|| limit(context, name))
        .or_else(|| super::shader_limits::shader_limit(context, name))
        .or_else(|| super::evaluators::evaluator_state(context, name))
        .or_else(|| context_state(context, name));
    let Some(values) = values else { bad_enum!(name, "a state variable") };
    Ok(values)
}

pub use self::{get_integeri_v as get_booleani_v, get_integeri_v as get_integer64i_v};

pub fn get_integeri_v<T: Parameter>(context: &mut Context, name: u32, index: u32, out: Out<T>) -> Result {
    if let Some(values) = super::raster::indexed_state(context, name, index)? {
        return values.write(out);
    }
    let bindings = match name {
        gl::UNIFORM_BUFFER_BINDING | gl::UNIFORM_BUFFER_START | gl::UNIFORM_BUFFER_SIZE => {
            &context.buffers.uniform_blocks[..]
        }
        gl::TRANSFORM_FEEDBACK_BUFFER_BINDING
        | gl::TRANSFORM_FEEDBACK_BUFFER_START
        | gl::TRANSFORM_FEEDBACK_BUFFER_SIZE => &context.feedbacks[context.feedback].bindings,
        _ => bad_enum!(name, "an indexed state variable"),
    };
    let binding = &bindings[index_below(index, bindings.len(), "binding point")?];
    match name {
        gl::UNIFORM_BUFFER_START | gl::TRANSFORM_FEEDBACK_BUFFER_START => one(binding.offset),
        gl::UNIFORM_BUFFER_SIZE | gl::TRANSFORM_FEEDBACK_BUFFER_SIZE => one(binding.size),
        _ => one(Object::name_in(&binding.buffer)),
    }
    .write(out)
}

fn bound_buffer(context: &mut Context, name: u32) -> Option<Values> {
    let target = match name {
        gl::ARRAY_BUFFER_BINDING => gl::ARRAY_BUFFER,
        gl::ELEMENT_ARRAY_BUFFER_BINDING => gl::ELEMENT_ARRAY_BUFFER,
        gl::COPY_READ_BUFFER_BINDING => gl::COPY_READ_BUFFER,
        gl::COPY_WRITE_BUFFER_BINDING => gl::COPY_WRITE_BUFFER,
        gl::PIXEL_PACK_BUFFER_BINDING => gl::PIXEL_PACK_BUFFER,
        gl::PIXEL_UNPACK_BUFFER_BINDING => gl::PIXEL_UNPACK_BUFFER,
        gl::TRANSFORM_FEEDBACK_BUFFER_BINDING => gl::TRANSFORM_FEEDBACK_BUFFER,
        gl::TEXTURE_BUFFER => gl::TEXTURE_BUFFER,
        gl::UNIFORM_BUFFER_BINDING => gl::UNIFORM_BUFFER,
        _ => return None,
    };
    Some(one(Object::name_in(buffer_binding(context, target).ok()?)))
}

fn binding(context: &Context, name: u32) -> Option<Values> {
    Some(one(match name {
        gl::ACTIVE_TEXTURE => gl::TEXTURE0 + context.active_unit as u32,
        gl::SAMPLER_BINDING => Object::name_in(&context.units[context.active_unit].sampler),
        gl::RENDERBUFFER_BINDING => Object::name_in(&context.renderbuffer),
        gl::DRAW_FRAMEBUFFER_BINDING => context.draw_framebuffer,
        gl::READ_FRAMEBUFFER_BINDING => context.read_framebuffer,
        gl::VERTEX_ARRAY_BINDING => context.vertex_array,
        gl::TRANSFORM_FEEDBACK_BINDING => context.feedback,
        gl::CURRENT_PROGRAM => context.program,
        gl::READ_BUFFER => context.framebuffers[context.read_framebuffer].read_buffer,
        gl::DRAW_BUFFER => context.framebuffers[context.draw_framebuffer].draw_buffers[0],
        gl::DRAW_BUFFER0..=gl::DRAW_BUFFER15 => {
            *context.framebuffers[context.draw_framebuffer].draw_buffers.get((name - gl::DRAW_BUFFER0) as usize)?
        }
        _ => return None,
    }))
}

fn framebuffer_dependent(context: &Context, name: u32) -> Option<Values> {
    let targets = || context.targets(Binding::Draw).ok();
    let format_at = |point: usize| Some(targets()?.images[point].as_ref()?.format());
    let color_format = || {
        let (targets, buffers) = (targets()?, context.framebuffers[context.draw_framebuffer].draw_buffers);
        buffers
            .iter()
            .find_map(|&buffer| targets.color(buffer))
            .or(targets.images[0].as_ref())
            .map(|image| image.format())
    };
    let bits = |format: Option<_>, component: usize| format.map_or(0, |format| component_bits(format)[component]);
    let samples = || targets().map_or(0, |targets| if targets.samples > 1 { targets.samples } else { 0 });
    let reference =
        |face: usize| context.fixed.stencil[face].reference.clamp(0, (1 << bits(format_at(STENCIL), 5)) - 1);
    // Colours are kept as given, for floating-point targets; other targets see them clamped.
    let color = |color: [f32; 4]| {
        let is_float = color_format().is_some_and(|format| format.info().numeric == Numeric::Float);
        many(color.map(|value| Value::Normalized(if is_float { value } else { saturate(value) })))
    };
    Some(match name {
        gl::RED_BITS..=gl::ALPHA_BITS => one(bits(color_format(), (name - gl::RED_BITS) as usize)),
        gl::DEPTH_BITS => one(bits(format_at(DEPTH), 4)),
        gl::STENCIL_BITS => one(bits(format_at(STENCIL), 5)),
        gl::ACCUM_RED_BITS..=gl::ACCUM_ALPHA_BITS => one(if context.has_accumulation_buffer() { 16 } else { 0 }),
        gl::DOUBLEBUFFER => {
            let window = context.drawable(Binding::Draw).filter(|_| context.draw_framebuffer == 0);
            one(window.is_some_and(|window| window.buffering == crate::Buffering::Double))
        }
        gl::STEREO | gl::AUX_BUFFERS | gl::INDEX_BITS | gl::INDEX_MODE => one(0),
        gl::RGBA_MODE => one(true),
        gl::RGBA_SIGNED_COMPONENTS_EXT => {
            let first = targets().and_then(|all| {
                Some(all.color(context.framebuffers[context.draw_framebuffer].draw_buffers[0])?.format())
            });
            many([0, 1, 2, 3].map(|component| {
                first.is_some_and(|format| format.is_signed() && component_bits(format)[component] > 0)
            }))
        }
        gl::FRAMEBUFFER_SRGB_CAPABLE_EXT => {
            one(color_format().is_some_and(|format| format.info().numeric == Numeric::Srgb))
        }
        gl::ACCUM_CLEAR_VALUE => many(context.fixed.clear_accumulation.map(Value::Normalized)),
        gl::INDEX_CLEAR_VALUE => one(context.fixed.clear_index),
        gl::SAMPLES => one(samples()),
        gl::RGBA_INTEGER_MODE_EXT => one(targets()
            .is_some_and(|targets| targets.images[..DEPTH].iter().flatten().any(|image| image.format().is_integer()))),
        gl::RGBA_FLOAT_MODE_ARB => one(color_format().is_some_and(|format| format.info().numeric == Numeric::Float)),
        gl::SAMPLE_BUFFERS => one(samples() > 0),
        gl::STENCIL_REF => one(reference(context.fixed.active_stencil)),
        gl::STENCIL_BACK_REF => one(reference(1)),
        gl::COLOR_CLEAR_VALUE => color(context.fixed.clear_color),
        gl::BLEND_COLOR => color(context.fixed.blend_color),
        _ => return None,
    })
}

fn limit(context: &Context, name: u32) -> Option<Values> {
    let (caps, shader) = (&context.caps, &context.limits);
    Some(match name {
        gl::SUBPIXEL_BITS => one(caps.subpixel_bits),
        gl::MAX_TEXTURE_SIZE | gl::MAX_CUBE_MAP_TEXTURE_SIZE | gl::MAX_RENDERBUFFER_SIZE => one(caps.max_texture_size),
        gl::MAX_VIEWPORT_DIMS => many([caps.max_texture_size; 2]),
        gl::MAX_3D_TEXTURE_SIZE => one(caps.max_3d_texture_size),
        gl::MAX_ARRAY_TEXTURE_LAYERS => one(caps.max_array_layers),
        gl::MAX_TEXTURE_LOD_BIAS => one(caps.max_lod_bias),
        gl::MAX_TEXTURE_MAX_ANISOTROPY_EXT => one(caps.max_anisotropy),
        gl::MAX_SAMPLES => one(caps.sample_counts.last().copied().unwrap_or(0)),
        gl::ALIASED_POINT_SIZE_RANGE => many([1.0, caps.max_point_size]),
        gl::ALIASED_LINE_WIDTH_RANGE => many([1.0, caps.max_line_width]),
        gl::MAX_DRAW_BUFFERS | gl::MAX_COLOR_ATTACHMENTS => one(MAX_COLOR_TARGETS),
        gl::MAX_CLIP_DISTANCES_APPLE => one(shader.max_clip_distances),
        gl::MAX_ELEMENT_INDEX => one(i64::from(u32::MAX - 1)),
        gl::MAX_ELEMENTS_INDICES | gl::MAX_ELEMENTS_VERTICES => one(1 << 20),
        gl::MAX_SERVER_WAIT_TIMEOUT => one(i64::MAX),
        gl::MAX_LABEL_LENGTH => one(limits::MAX_LABEL_LENGTH),
        gl::MAX_DEBUG_MESSAGE_LENGTH => one(limits::MAX_DEBUG_MESSAGE_LENGTH),
        gl::MAX_DEBUG_LOGGED_MESSAGES => one(limits::MAX_DEBUG_LOGGED_MESSAGES),
        gl::MAX_DEBUG_GROUP_STACK_DEPTH => one(limits::MAX_DEBUG_GROUP_STACK_DEPTH),
        _ => return None,
    })
}

fn context_state(context: &Context, name: u32) -> Option<Values> {
    let desc = &context.desc;
    Some(match name {
        gl::MAJOR_VERSION => one(context.version.number.0),
        gl::MINOR_VERSION => one(context.version.number.1),
        gl::CONTEXT_PROFILE_MASK if context.is_core() => one(gl::CONTEXT_CORE_PROFILE_BIT),
        gl::CONTEXT_PROFILE_MASK => one(gl::CONTEXT_COMPATIBILITY_PROFILE_BIT),
        gl::CONTEXT_FLAGS => {
            let flags = [
                (desc.forward_compatible, gl::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT),
                (desc.debug, gl::CONTEXT_FLAG_DEBUG_BIT),
                (desc.robust_access, gl::CONTEXT_FLAG_ROBUST_ACCESS_BIT),
            ];
            one(flags.iter().filter(|(is_set, _)| *is_set).fold(0, |flags, (_, bit)| flags | bit))
        }
        gl::ATTRIB_STACK_DEPTH => one(context.saved.server.len()),
        gl::CLIENT_ATTRIB_STACK_DEPTH => one(context.saved.client.len()),
        gl::MAX_ATTRIB_STACK_DEPTH | gl::MAX_CLIENT_ATTRIB_STACK_DEPTH => one(crate::core::saved::MAX_DEPTH),
        gl::LIST_BASE => one(context.lists.base),
        gl::LIST_INDEX => one(context.lists.open()[0]),
        gl::LIST_MODE => one(context.lists.open()[1]),
        gl::MAX_LIST_NESTING => one(crate::core::vertices::MAX_LIST_NESTING),
        gl::MIN_MAP_BUFFER_ALIGNMENT => one(128),
        gl::NUM_EXTENSIONS => one(context.features.extension_names().count()),
        gl::CONTEXT_ROBUST_ACCESS_EXT => one(desc.robust_access),
        gl::RESET_NOTIFICATION_STRATEGY => {
            one(if desc.lose_context_on_reset { gl::LOSE_CONTEXT_ON_RESET } else { gl::NO_RESET_NOTIFICATION })
        }
        gl::TRANSFORM_FEEDBACK_ACTIVE => one(context.recording().is_some()),
        gl::TRANSFORM_FEEDBACK_PAUSED => one(context.recording().is_some_and(|recording| recording.is_paused)),
        gl::TIMESTAMP_EXT => one(context.gpu.device.timestamp() as i64),
        gl::GPU_DISJOINT_EXT => one(false),
        gl::DEBUG_LOGGED_MESSAGES => one(context.debug.log.len()),
        gl::DEBUG_NEXT_LOGGED_MESSAGE_LENGTH => {
            one(context.debug.log.front().map_or(0, |message| message.text.len() + 1))
        }
        gl::DEBUG_GROUP_STACK_DEPTH => one(context.debug.depth()),
        _ => return None,
    })
}
