//! `glGetFramebufferAttachmentParameteriv`.

use tepui_pipe::Format;
use tepui_pipe::format::Numeric;

use super::framebuffer::{binding, points};
use super::value::one;
use crate::Buffering;
use crate::core::Context;
use crate::core::attachment::Attachment;
use crate::core::formats::component_bits;
use crate::core::framebuffer::{Binding, DEPTH, Framebuffer, STENCIL};
use crate::core::texture::Target;
use crate::core::window_buffers::{BACK, FRONT};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::Out;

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
        | gl::FRAMEBUFFER_ATTACHMENT_LAYERED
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
            if texture.kind == Target::Cube {
                layer.map_or(0, |face| gl::TEXTURE_CUBE_MAP_POSITIVE_X + face)
            } else {
                0
            }
        }
        (gl::FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER, Attachment::Texture { texture, layer, .. }) => {
            if texture.kind == Target::Cube { 0 } else { layer.unwrap_or(0) }
        }
        (gl::FRAMEBUFFER_ATTACHMENT_LAYERED, Attachment::Texture { layer, .. }) => layer.is_none().into(),
        (gl::FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, _) if first != last => {
            bail!(INVALID_OPERATION, "depth and stencil have no one component type")
        }
        _ => format_parameter(attached.attached(true).map(|found| found.image.format()), first, name)?,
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
