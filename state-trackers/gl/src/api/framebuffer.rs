//! Framebuffer objects.

use std::ops::RangeInclusive;

use tepui_pipe::format::Numeric;
use tepui_pipe::{Changed, Format, MAX_COLOR_TARGETS};

use super::renderbuffer::check_renderbuffer_target;
use super::state::checked_box;
use super::transfer::{Dimensions, checked_level, image_target, max_size};
use super::value::one;
use super::{generate_names, index_below, names_to_delete, unsigned};
use crate::Buffering;
use crate::core::Context;
use crate::core::formats::component_bits;
use crate::core::framebuffer::{Attachment, Binding, DEPTH, Framebuffer, STENCIL};
use crate::core::texture::{Target, TextureRef};
use crate::core::window_buffers::{BACK, FRONT};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

fn binding(target: u32) -> Result<Binding> {
    match target {
        gl::FRAMEBUFFER | gl::DRAW_FRAMEBUFFER => Ok(Binding::Draw),
        gl::READ_FRAMEBUFFER => Ok(Binding::Read),
        _ => bad_enum!(target, "a framebuffer target"),
    }
}

pub(super) fn is_color_attachment(name: u32) -> bool {
    matches!(name, gl::COLOR_ATTACHMENT0..=gl::COLOR_ATTACHMENT31)
}

/// The points of a framebuffer object that an attachment's enum stands for.
pub(super) fn points(attachment: u32) -> Result<RangeInclusive<usize>> {
    Ok(match attachment {
        gl::DEPTH_ATTACHMENT => DEPTH..=DEPTH,
        gl::STENCIL_ATTACHMENT => STENCIL..=STENCIL,
        gl::DEPTH_STENCIL_ATTACHMENT => DEPTH..=STENCIL,
        _ if is_color_attachment(attachment) => {
            let index = (attachment - gl::COLOR_ATTACHMENT0) as usize;
            ensure!(
                index < MAX_COLOR_TARGETS,
                INVALID_OPERATION,
                "there are only {MAX_COLOR_TARGETS} colour attachments"
            );
            index..=index
        }
        _ => bad_enum!(attachment, "an attachment point"),
    })
}

pub fn gen_framebuffers(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.framebuffers, count, out)
}

pub fn delete_framebuffers(context: &mut Context, count: i32, names: In<u32>) -> Result {
    names_to_delete(count, names)?.for_each(|name| context.delete_framebuffer(name));
    Ok(())
}

pub fn is_framebuffer(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.framebuffers.is_object(name))
}

pub fn bind_framebuffer(context: &mut Context, target: u32, name: u32) -> Result {
    binding(target)?;
    ensure!(
        !context.is_core() || context.framebuffers.is_generated(name),
        INVALID_OPERATION,
        "the name {name} was not generated"
    );
    context.framebuffers.get_or_insert_with(name, || Box::new(Framebuffer::new(gl::COLOR_ATTACHMENT0)));
    if target != gl::DRAW_FRAMEBUFFER {
        context.read_framebuffer = name;
    }
    if target != gl::READ_FRAMEBUFFER && std::mem::replace(&mut context.draw_framebuffer, name) != name {
        context.invalidate(Changed::FRAMEBUFFER);
    }
    Ok(())
}

pub fn check_framebuffer_status(context: &mut Context, target: u32) -> Result<u32> {
    Ok(context.targets(binding(target)?).err().unwrap_or(gl::FRAMEBUFFER_COMPLETE))
}

/// Attaches what `find` gives; or detaches, if the object's name is 0.
fn attach(
    context: &mut Context,
    (target, attachment, object): (u32, u32, u32),
    find: impl FnOnce(&Context) -> Result<Attachment>,
) -> Result {
    let (name, points) = (context.framebuffer_name(binding(target)?), points(attachment)?);
    let attachment = if object == 0 { None } else { Some(find(context)?) };
    ensure!(name != 0, INVALID_OPERATION, "the default framebuffer is bound");
    context.framebuffers[name].attachments[points].fill(attachment);
    context.invalidate(Changed::FRAMEBUFFER);
    Ok(())
}

fn texture_of_kind(context: &Context, name: u32, kinds: &[Target]) -> Result<TextureRef> {
    let texture = context.shared.textures.lock().get(name).cloned();
    let texture = texture.ok_or_else(|| error!(INVALID_OPERATION, "there is no texture {name}"))?;
    ensure!(kinds.contains(&texture.kind), INVALID_OPERATION, "texture {name} has another target");
    Ok(texture)
}

fn layer_attachment(context: &Context, name: u32, kinds: &[Target], level: i32, layer: i32) -> Result<Attachment> {
    let texture = texture_of_kind(context, name, kinds)?;
    let layer = unsigned(layer, "the layer")?;
    index_below(layer, max_size(context, texture.kind)[2] as usize, "layer")?;
    Ok(Attachment::Texture { level: checked_level(context, texture.kind, level)?, texture, layer })
}

pub fn framebuffer_renderbuffer(context: &mut Context, target: u32, attachment: u32, kind: u32, name: u32) -> Result {
    check_renderbuffer_target(kind)?;
    attach(context, (target, attachment, name), |context| {
        let renderbuffer = context.shared.renderbuffers.lock().get(name).cloned();
        renderbuffer
            .map(Attachment::Renderbuffer)
            .ok_or_else(|| error!(INVALID_OPERATION, "there is no renderbuffer {name}"))
    })
}

pub fn framebuffer_texture2d(
    context: &mut Context,
    target: u32,
    attachment: u32,
    face: u32,
    name: u32,
    level: i32,
) -> Result {
    attach(context, (target, attachment, name), |context| {
        let (kind, layer) = image_target(Dimensions::Two, face)?;
        let texture = texture_of_kind(context, name, &[kind])?;
        Ok(Attachment::Texture { texture, level: checked_level(context, kind, level)?, layer })
    })
}

pub fn framebuffer_texture3d(
    context: &mut Context,
    target: u32,
    attachment: u32,
    kind: u32,
    name: u32,
    level: i32,
    layer: i32,
) -> Result {
    attach(context, (target, attachment, name), |context| {
        if kind != gl::TEXTURE_3D {
            bad_enum!(kind, "GL_TEXTURE_3D");
        }
        layer_attachment(context, name, &[Target::D3], level, layer)
    })
}

pub fn framebuffer_texture_layer(
    context: &mut Context,
    target: u32,
    attachment: u32,
    name: u32,
    level: i32,
    layer: i32,
) -> Result {
    attach(context, (target, attachment, name), |context| {
        layer_attachment(context, name, &[Target::D3, Target::D2Array], level, layer)
    })
}

fn is_window_buffer(context: &Context, name: u32) -> bool {
    match name {
        gl::FRONT_LEFT..=gl::BACK_RIGHT => context.is_desktop(),
        gl::AUX0..=gl::AUX3 | gl::ACCUM => context.is_compatibility(),
        _ => matches!(name, gl::COLOR | gl::DEPTH | gl::STENCIL),
    }
}

/// Invalidation only permits contents to be lost, and they are kept.
pub fn invalidate_framebuffer(context: &mut Context, target: u32, count: i32, attachments: In<u32>) -> Result {
    let name = context.framebuffer_name(binding(target)?);
    for attachment in attachments.values(unsigned(count, "the count")?)? {
        if name != 0 {
            points(attachment)?;
        } else if !is_window_buffer(context, attachment) {
            bad_enum!(attachment, "a buffer of the default framebuffer");
        }
    }
    Ok(())
}

pub fn invalidate_sub_framebuffer(
    context: &mut Context,
    target: u32,
    count: i32,
    attachments: In<u32>,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
) -> Result {
    invalidate_framebuffer(context, target, count, attachments)?;
    checked_box(x, y, width, height).map(drop)
}

pub fn discard_framebuffer(context: &mut Context, target: u32, count: i32, attachments: In<u32>) -> Result {
    if target != gl::FRAMEBUFFER {
        bad_enum!(target, "GL_FRAMEBUFFER");
    }
    invalidate_framebuffer(context, target, count, attachments)
}

/// A parameter that follows from an attached image's format, if it has an image.
fn format_parameter(format: Option<Format>, point: usize, name: u32) -> Result<u32> {
    let numeric = format.map(|format| if point == STENCIL { Numeric::Uint } else { format.info().numeric });
    Ok(match name {
        gl::FRAMEBUFFER_ATTACHMENT_RED_SIZE..=gl::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE => {
            format.map_or(0, |format| component_bits(format)[(name - gl::FRAMEBUFFER_ATTACHMENT_RED_SIZE) as usize])
        }
        gl::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING => {
            if numeric == Some(Numeric::Srgb) {
                gl::SRGB
            } else {
                gl::LINEAR
            }
        }
        gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE => match numeric {
            None => gl::NONE,
            Some(Numeric::Unorm | Numeric::Srgb) => gl::UNSIGNED_NORMALIZED,
            Some(Numeric::Snorm) => gl::SIGNED_NORMALIZED,
            Some(Numeric::Uint) => gl::UNSIGNED_INT,
            Some(Numeric::Sint) => gl::INT,
            Some(Numeric::Float | Numeric::SharedExponent) => gl::FLOAT,
        },
        _ => bad_enum!(name, "a parameter of this attachment"),
    })
}

fn empty_attachment_parameter(name: u32) -> Result<u32> {
    match name {
        gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE | gl::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME => Ok(gl::NONE),
        gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL..=gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER
        | gl::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING..=gl::FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE => {
            bail!(INVALID_OPERATION, "nothing is attached there")
        }
        _ => bad_enum!(name, "an attachment parameter"),
    }
}

fn default_attachment_parameter(context: &Context, binding: Binding, attachment: u32, name: u32) -> Result<u32> {
    let point = match attachment {
        gl::BACK => Some(BACK),
        gl::DEPTH => Some(DEPTH),
        gl::STENCIL => Some(STENCIL),
        _ if !context.is_desktop() => {
            points(attachment)?;
            bail!(INVALID_OPERATION, "the default framebuffer has no {}", Named(attachment));
        }
        gl::FRONT_LEFT | gl::FRONT => Some(FRONT),
        gl::BACK_LEFT => {
            context.drawable(binding).filter(|drawable| drawable.buffering != Buffering::Single).map(|_| BACK)
        }
        gl::FRONT_RIGHT | gl::BACK_RIGHT | gl::AUX0..=gl::AUX3 => None,
        _ => bad_enum!(attachment, "a buffer of the default framebuffer"),
    };
    match point.and_then(|point| Some((context.window_image_like(binding, point)?, point))) {
        None => empty_attachment_parameter(name),
        Some(_) if name == gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE => Ok(gl::FRAMEBUFFER_DEFAULT),
        Some((image, point)) => format_parameter(Some(image.format()), point, name),
    }
}

fn object_attachment_parameter(framebuffer: &Framebuffer, attachment: u32, name: u32) -> Result<u32> {
    let is_default_only = matches!(attachment, gl::BACK | gl::DEPTH | gl::STENCIL);
    ensure!(!is_default_only, INVALID_OPERATION, "a framebuffer object has no {}", Named(attachment));
    let (first, last) = points(attachment)?.into_inner();
    let attached = &framebuffer.attachments[first];
    ensure!(*attached == framebuffer.attachments[last], INVALID_OPERATION, "depth and stencil have different images");
    let Some(attached) = attached else { return empty_attachment_parameter(name) };
    Ok(match (name, attached) {
        (gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, Attachment::Renderbuffer(_)) => gl::RENDERBUFFER,
        (gl::FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, Attachment::Texture { .. }) => gl::TEXTURE,
        (gl::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, Attachment::Renderbuffer(renderbuffer)) => renderbuffer.name,
        (gl::FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, Attachment::Texture { texture, .. }) => texture.name,
        (gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, Attachment::Texture { level, .. }) => *level,
        (gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE, Attachment::Texture { texture, layer, .. }) => {
            if texture.kind == Target::Cube { gl::TEXTURE_CUBE_MAP_POSITIVE_X + layer } else { 0 }
        }
        (gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER, Attachment::Texture { texture, layer, .. }) => {
            if texture.kind == Target::Cube { 0 } else { *layer }
        }
        (gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, _) if first != last => {
            bail!(INVALID_OPERATION, "depth and stencil have no one component type")
        }
        _ => format_parameter(attached.image().map(|(image, _)| image.format()), first, name)?,
    })
}

pub fn get_framebuffer_attachment_parameteriv(
    context: &mut Context,
    target: u32,
    attachment: u32,
    name: u32,
    out: Out<i32>,
) -> Result {
    let binding = binding(target)?;
    one(match context.framebuffer_name(binding) {
        0 => default_attachment_parameter(context, binding, attachment, name)?,
        object => object_attachment_parameter(&context.framebuffers[object], attachment, name)?,
    })
    .write(out)
}
