//! Framebuffer objects.

use std::ops::RangeInclusive;

use tepui_pipe::{Changed, MAX_COLOR_TARGETS, SAMPLE_GRID, sample_positions};

use super::renderbuffer::check_renderbuffer_target;
use super::state::checked_box;
use super::transfer::{Dimensions, any_image_target, checked_level, image_target, max_size};
use super::value::many;
use super::{generate_names, index_below, names_to_delete, unsigned};
use crate::core::Context;
use crate::core::attachment::Attachment;
use crate::core::framebuffer::{Binding, DEPTH, Framebuffer, STENCIL};
use crate::core::texture::{Target, TextureRef};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

pub(super) fn binding(target: u32) -> Result<Binding> {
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
    Ok(Attachment::Texture { level: checked_level(context, texture.kind, level)?, texture, layer: Some(layer) })
}

/// For the commands that name an image's target, and serve textures of so many dimensions.
fn image_attachment(
    context: &Context,
    name: u32,
    dimensions: Dimensions,
    image: u32,
    [level, layer]: [i32; 2],
) -> Result<Attachment> {
    let (target, face) = if context.is_desktop() { any_image_target(image)? } else { image_target(dimensions, image)? };
    let serves = match target {
        Target::D1Array | Target::D2Array => false,
        Target::Multisample => dimensions == Dimensions::Two,
        _ => dimensions == target.into(),
    };
    if !serves && !context.is_desktop() {
        bad_enum!(image, "a target of this command");
    }
    ensure!(serves, INVALID_OPERATION, "this command cannot attach a {}", Named(image));
    if target == Target::D3 {
        return layer_attachment(context, name, &[target], level, layer);
    }
    let texture = texture_of_kind(context, name, &[target])?;
    Ok(Attachment::Texture { texture, level: checked_level(context, target, level)?, layer: Some(face) })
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

pub fn framebuffer_texture(context: &mut Context, target: u32, attachment: u32, name: u32, level: i32) -> Result {
    attach(context, (target, attachment, name), |context| {
        let texture = context.shared.textures.lock().get(name).cloned();
        let texture = texture.ok_or_else(|| error!(INVALID_VALUE, "there is no texture {name}"))?;
        let layer = match texture.kind {
            Target::Buffer => bail!(INVALID_OPERATION, "a buffer texture cannot be attached"),
            Target::D1 | Target::D2 | Target::Rectangle | Target::Multisample => Some(0),
            _ => None,
        };
        Ok(Attachment::Texture { level: checked_level(context, texture.kind, level)?, texture, layer })
    })
}

pub fn framebuffer_texture1d(
    context: &mut Context,
    target: u32,
    attachment: u32,
    kind: u32,
    name: u32,
    level: i32,
) -> Result {
    attach(context, (target, attachment, name), |context| {
        image_attachment(context, name, Dimensions::One, kind, [level, 0])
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
        image_attachment(context, name, Dimensions::Two, face, [level, 0])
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
        image_attachment(context, name, Dimensions::Three, kind, [level, layer])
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
        layer_attachment(
            context,
            name,
            &[Target::D3, Target::D1Array, Target::D2Array, Target::MultisampleArray],
            level,
            layer,
        )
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

pub fn get_multisamplefv(context: &mut Context, name: u32, index: u32, out: Out<f32>) -> Result {
    if name != gl::SAMPLE_POSITION {
        bad_enum!(name, "GL_SAMPLE_POSITION");
    }
    let samples = context.targets(Binding::Draw).map_or(1, |targets| targets.samples);
    let index = index_below(index, if samples > 1 { samples as usize } else { 0 }, "sample")?;
    many(sample_positions(samples)[index].map(|steps| steps as f32 / SAMPLE_GRID as f32)).write(out)
}
