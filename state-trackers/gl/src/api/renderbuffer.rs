//! Renderbuffer objects.

use super::value::{Parameter, many, one};
use super::{generate_names, names_to_delete, unsigned};
use crate::core::attachment::Renderbuffer;
use crate::core::formats::{InternalFormat, Uses, component_bits};
use crate::core::{Context, Object, Ref};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

pub(super) fn check_renderbuffer_target(target: u32) -> Result {
    if target != gl::RENDERBUFFER {
        bad_enum!(target, "GL_RENDERBUFFER");
    }
    Ok(())
}

pub(super) fn bound(context: &Context) -> Result<&Ref<Renderbuffer>> {
    context.renderbuffer.as_ref().ok_or_else(|| error!(INVALID_OPERATION, "no renderbuffer is bound"))
}

/// A renderable format, with the sample counts above 1 that it can have, ascending.
fn renderable(context: &Context, name: u32) -> Result<(&'static InternalFormat, &'static [u32])> {
    let Some(format) = InternalFormat::find(context.features, name, Uses::RENDER) else {
        bad_enum!(name, "a format that can be rendered to");
    };
    let has_one = format.storage.is_integer() && !context.is_desktop();
    Ok((format, if has_one { &[] } else { context.caps.sample_counts_of(format.storage) }))
}

pub fn gen_renderbuffers(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.shared.renderbuffers.lock(), count, out)
}

pub fn delete_renderbuffers(context: &mut Context, count: i32, names: In<u32>) -> Result {
    names_to_delete(count, names)?.for_each(|name| context.delete_renderbuffer(name));
    Ok(())
}

pub fn is_renderbuffer(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.renderbuffers.lock().is_object(name))
}

pub fn bind_renderbuffer(context: &mut Context, target: u32, name: u32) -> Result {
    check_renderbuffer_target(target)?;
    let is_allowed = name == 0 || !context.is_core() || context.shared.renderbuffers.lock().is_generated(name);
    ensure!(is_allowed, INVALID_OPERATION, "the name {name} was not generated");
    let create = || Object::new(name, (), Renderbuffer::default());
    context.renderbuffer =
        (name != 0).then(|| context.shared.renderbuffers.lock().get_or_insert_with(name, create).clone());
    Ok(())
}

pub fn renderbuffer_storage(context: &mut Context, target: u32, internal: u32, width: i32, height: i32) -> Result {
    renderbuffer_storage_multisample(context, target, 0, internal, width, height)
}

pub fn renderbuffer_storage_multisample(
    context: &mut Context,
    target: u32,
    samples: i32,
    internal: u32,
    width: i32,
    height: i32,
) -> Result {
    check_renderbuffer_target(target)?;
    let (format, counts) = renderable(context, internal)?;
    let (size, limit) =
        ([unsigned(width, "the width")?, unsigned(height, "the height")?], context.caps.max_texture_size);
    ensure!(size[0] <= limit && size[1] <= limit, INVALID_VALUE, "size {size:?} is over the limit, {limit}");
    let wanted: u32 = unsigned(samples, "the number of samples")?;
    // Desktop OpenGL has at least one sample of every format.
    let Some(&samples) =
        [0].iter().chain(counts).chain(context.is_desktop().then_some(&1)).find(|&&count| count >= wanted)
    else {
        bail!(INVALID_OPERATION, "{} cannot have {wanted} samples", Named(internal));
    };
    *bound(context)?.lock() = Renderbuffer::new(&context.gpu, format, size, samples)?;
    context.shared.image_changed();
    Ok(())
}

pub fn get_renderbuffer_parameteriv(context: &mut Context, target: u32, name: u32, out: Out<i32>) -> Result {
    check_renderbuffer_target(target)?;
    let renderbuffer = bound(context)?.lock();
    let stored =
        renderbuffer.image.as_ref().map(|image| image.format()).or(renderbuffer.format.map(|format| format.storage));
    match name {
        gl::RENDERBUFFER_WIDTH => one(renderbuffer.size[0]),
        gl::RENDERBUFFER_HEIGHT => one(renderbuffer.size[1]),
        gl::RENDERBUFFER_SAMPLES => one(renderbuffer.samples),
        gl::RENDERBUFFER_INTERNAL_FORMAT => {
            let initial = if context.is_desktop() { gl::RGBA } else { gl::RGBA4 };
            one(renderbuffer.format.map_or(initial, |format| format.name))
        }
        gl::RENDERBUFFER_RED_SIZE..=gl::RENDERBUFFER_STENCIL_SIZE => {
            one(stored.map_or(0, |format| component_bits(format)[(name - gl::RENDERBUFFER_RED_SIZE) as usize]))
        }
        _ => bad_enum!(name, "a renderbuffer parameter"),
    }
    .write(out)
}

pub fn get_internalformativ<T: Parameter>(
    context: &mut Context,
    target: u32,
    internal: u32,
    name: u32,
    capacity: i32,
    out: Out<T>,
) -> Result {
    if !matches!(target, gl::TEXTURE_2D_MULTISAMPLE | gl::TEXTURE_2D_MULTISAMPLE_ARRAY) {
        check_renderbuffer_target(target)?;
    }
    let sized = match internal {
        gl::RGB => gl::RGB8,
        gl::RGBA => gl::RGBA8,
        _ => internal,
    };
    let (counts, capacity) = (renderable(context, sized)?.1, unsigned(capacity, "the buffer's size")?);
    match name {
        gl::NUM_SAMPLE_COUNTS => many([counts.len()].into_iter().take(capacity)),
        gl::SAMPLES => many(counts.iter().rev().copied().take(capacity)),
        _ => bad_enum!(name, "a format parameter"),
    }
    .write(out)
}
