//! Commands that give a texture storage without pixels: immutable, multisampled, or a buffer's.

use super::commands;
use super::image::define;
use crate::api::transfer::Dimensions::{self, One, Three, ThreeMultisample, Two, TwoMultisample};
use crate::api::transfer::{Destination, check_dimensions, check_mutable, proxied};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::formats::{InternalFormat, Sizing, Uses};
use crate::core::texture::{Shape, Target, TexImage, TexelBuffer};
use crate::error::Result;
use crate::gl;

fn tex_storage(
    context: &mut Context,
    (dimensions, name): (Dimensions, u32),
    levels: i32,
    internal: u32,
    size: [i32; 3],
) -> Result {
    let target = proxied(name).map_or_else(|| Target::from_gl(name), Ok)?;
    check_dimensions(dimensions, name, target)?;
    let format = InternalFormat::find(context.features, internal, Uses::TEXTURE);
    let Some(format) = format.filter(|format| format.sizing == Sizing::Sized && format.name != gl::ETC1_RGB8_OES)
    else {
        bad_enum!(internal, "a sized internal format")
    };
    ensure!(levels > 0 && size.iter().all(|&extent| extent > 0), INVALID_VALUE, "the levels and size must be positive");
    let to = Destination::of(context, (target, 0), 0, proxied(name).is_some())?;
    let shape = Shape::new(format, to.checked_size(context, size, 0)?);
    let (levels, most) = (levels as u32, target.level_count(shape.size));
    ensure!(levels <= most, INVALID_OPERATION, "a texture of this size has at most {most} levels, not {levels}");
    to.check_format(format)?;
    if to.is_proxy {
        context.proxies.retain(|(each, _), _| *each != target);
        if to.has_room_for(context, shape) {
            context.proxies.extend((0..levels).map(|level| ((target, level), shape.minified(target, level))));
        }
        return Ok(());
    }
    ensure!(to.texture.name != 0, INVALID_OPERATION, "the default texture is bound");
    let mut texture = to.texture.lock();
    check_mutable(&texture)?;
    texture.make_immutable(&context.gpu, shape, levels)?;
    context.shared.image_changed();
    Ok(())
}

fn tex_image_multisample(
    context: &mut Context,
    (dimensions, target): (Dimensions, u32),
    (wanted, fixed_locations): (i32, bool),
    internal: u32,
    size: [i32; 3],
) -> Result {
    let to = Destination::or_proxy(context, dimensions, target, 0)?;
    ensure!(wanted > 0, INVALID_VALUE, "a texture cannot have {wanted} samples");
    let Some(format) = InternalFormat::find(context.features, internal, Uses::RENDER) else {
        bad_enum!(internal, "a format that can be rendered to")
    };
    let size = to.checked_size(context, size, 0)?;
    let samples =
        context.caps.sample_counts_of(format.storage).iter().chain(&[1]).find(|&&count| count >= wanted as u32);
    let shape = samples.map(|&samples| Shape { format, size, samples, fixed_locations });
    if to.is_proxy {
        return to.set_proxy(context, shape);
    }
    let shape = shape.ok_or_else(|| error!(INVALID_OPERATION, "{wanted} samples are too many"))?;
    define(context, &to, TexImage { shape, is_unsized: false, place: None }, false, |_, _, _| Ok(()))
}

commands! {
    tex_storage1d(target: u32, levels: i32, internal: u32, w: i32)
        => tex_storage((One, target), levels, internal, [w, 1, 1]);
    tex_storage2d(target: u32, levels: i32, internal: u32, w: i32, h: i32)
        => tex_storage((Two, target), levels, internal, [w, h, 1]);
    tex_storage3d(target: u32, levels: i32, internal: u32, w: i32, h: i32, d: i32)
        => tex_storage((Three, target), levels, internal, [w, h, d]);
    tex_image2d_multisample(target: u32, samples: i32, internal: u32, w: i32, h: i32, fixed: bool)
        => tex_image_multisample((TwoMultisample, target), (samples, fixed), internal, [w, h, 1]);
    tex_image3d_multisample(target: u32, samples: i32, internal: u32, w: i32, h: i32, d: i32, fixed: bool)
        => tex_image_multisample((ThreeMultisample, target), (samples, fixed), internal, [w, h, d]);
}

pub fn tex_buffer(context: &mut Context, target: u32, internal: u32, name: u32) -> Result {
    if target != gl::TEXTURE_BUFFER {
        bad_enum!(target, "GL_TEXTURE_BUFFER");
    }
    let Some(format) = InternalFormat::find(context.features, internal, Uses::BUFFER) else {
        bad_enum!(internal, "a format of buffer textures")
    };
    let buffer = context.shared.buffers.lock().get(name).cloned();
    ensure!(name == 0 || buffer.is_some(), INVALID_OPERATION, "there is no buffer {name}");
    context.bound_texture(Target::Buffer).lock().set_texel_buffer(TexelBuffer { buffer, format });
    context.shared.image_changed();
    Ok(())
}

/// That of the bound buffer texture.
pub(super) fn texel_buffer(context: &Context) -> TexelBuffer {
    context.bound_texture(Target::Buffer).lock().texel_buffer.clone().unwrap_or_else(|| {
        let name = if context.is_compatibility() { gl::LUMINANCE8 } else { gl::R8 };
        let format = InternalFormat::find(context.features, name, Uses::BUFFER).expect("the profile's initial format");
        TexelBuffer { buffer: None, format }
    })
}
