//! Texture objects.

mod compressed;
mod copy;
mod image;
mod palette;
mod parameters;
mod queries;
mod read;
mod storage;

use std::sync::Arc;

use tepui_pipe::format::Numeric;

pub(super) use self::queries::texture_state;
pub use self::{compressed::*, copy::*, image::*, parameters::*, queries::*, read::*, storage::*};
use super::transfer::{checked_extent, checked_level, max_size};
use super::{generate_names, names_to_delete, unsigned};
use crate::core::enums::GlEnum;
use crate::core::fixed::saturate;
use crate::core::formats::Uses;
use crate::core::texture::{Slot, Target, Texture, TextureRef};
use crate::core::{Context, Object};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

/// Declares commands that only regroup their arguments for another function.
macro_rules! commands {
    ($($name:ident($($parameter:ident: $type:ty),*) => $function:ident($($argument:expr),*);)*) => {$(
        pub fn $name(context: &mut Context, $($parameter: $type),*) -> Result {
            $function(context, $($argument),*)
        }
    )*};
}
use commands;

pub fn gen_textures(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.shared.textures.lock(), count, out)
}

pub fn delete_textures(context: &mut Context, count: i32, names: In<u32>) -> Result {
    names_to_delete(count, names)?.for_each(|name| context.delete_texture(name));
    Ok(())
}

pub fn is_texture(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.textures.lock().is_object(name))
}

pub fn active_texture(context: &mut Context, unit: u32) -> Result {
    let index = unit.wrapping_sub(gl::TEXTURE0) as usize;
    if index >= context.units.len() {
        bad_enum!(unit, "a texture unit");
    }
    context.active_unit = index;
    Ok(())
}

pub fn bind_texture(context: &mut Context, target: u32, name: u32) -> Result {
    let (kind, is_core) = (Target::from_gl(target)?, context.is_core());
    let binding = &mut context.units[context.active_unit].textures[kind as usize];
    // Only another context can delete a texture that stays bound here, and give its name to a new one.
    if Object::name_in(binding) == name && !context.shared.has_peers() {
        return Ok(());
    }
    *binding = if name == 0 {
        None
    } else {
        let mut names = context.shared.textures.lock();
        ensure!(!is_core || names.is_generated(name), INVALID_OPERATION, "{name} is not a name from glGenTextures");
        let texture = names.get_or_insert_with(name, || Object::new(name, kind, Texture::new(kind, context.features)));
        ensure!(texture.kind == kind, INVALID_OPERATION, "texture {name} is a {}", Named(texture.kind.to_gl()));
        Some(Arc::clone(texture))
    };
    context.invalidate_unit(context.active_unit);
    Ok(())
}

pub fn generate_mipmap(context: &mut Context, name: u32) -> Result {
    let target = Target::from_gl(name)?;
    if !target.has_mipmaps() {
        bad_enum!(name, "a target with mipmaps");
    }
    let object = context.bound_texture(target).clone();
    let mut texture = object.lock();
    let has_matching_faces = target != Target::Cube || texture.base_image().is_some();
    ensure!(has_matching_faces, INVALID_OPERATION, "the cube map's faces do not match");
    let Some(image) = texture.specified_base_image() else {
        ensure!(context.is_desktop(), INVALID_OPERATION, "the base level has not been specified");
        return Ok(());
    };
    let format = image.shape.format;
    // EXT_sRGB rules out its unsized formats.
    let is_allowed_in_es = !format.has_depth()
        && if image.is_unsized {
            format.storage.info().numeric != Numeric::Srgb
        } else {
            format.uses.contains(Uses::RENDER)
        };
    ensure!(
        image.can_be_shrunk() && (context.is_desktop() || is_allowed_in_es),
        INVALID_OPERATION,
        "mipmaps of {} cannot be generated",
        Named(format.name)
    );
    texture.generate_mipmaps(&mut context.gpu, &context.shared)
}

fn existing_texture(context: &Context, name: u32) -> Result<TextureRef> {
    context.shared.textures.lock().get(name).cloned().ok_or_else(|| error!(INVALID_VALUE, "there is no texture {name}"))
}

/// Every texture is.
pub fn are_textures_resident(context: &mut Context, count: i32, names: In<u32>, _: Out<u8>) -> Result<bool> {
    names.values(unsigned(count, "the count")?)?.try_for_each(|name| existing_texture(context, name).map(drop))?;
    Ok(true)
}

pub fn prioritize_textures(context: &mut Context, count: i32, names: In<u32>, priorities: In<f32>) -> Result {
    let count = unsigned(count, "the count")?;
    for (name, priority) in names.values(count)?.zip(priorities.values(count)?) {
        if let Ok(texture) = existing_texture(context, name) {
            texture.lock().priority = saturate(priority);
        }
    }
    Ok(())
}

/// The contents are kept.
pub fn invalidate_tex_image(context: &mut Context, name: u32, level: i32) -> Result {
    checked_level(context, existing_texture(context, name)?.kind, level).map(drop)
}

pub fn invalidate_tex_sub_image(
    context: &mut Context,
    name: u32,
    level: i32,
    x: i32,
    y: i32,
    z: i32,
    width: i32,
    height: i32,
    depth: i32,
) -> Result {
    let texture = existing_texture(context, name)?;
    let slot = Slot { level: checked_level(context, texture.kind, level)?, face: 0 };
    let (origin, size) = (checked_extent([x, y, z])?, checked_extent([width, height, depth])?);
    let whole = match (texture.kind, texture.lock().image(slot).map(|image| image.shape.size)) {
        (Target::Buffer, _) => max_size(context, Target::Buffer),
        (Target::Cube, Some([width, height, _])) => [width, height, 6],
        (target, size) => target.swap_axes(size.unwrap_or_default()),
    };
    let is_inside = (0..3).all(|i| origin[i] + size[i] <= whole[i]);
    ensure!(is_inside, INVALID_VALUE, "{size:?} texels from {origin:?} reach outside an image of {whole:?}");
    Ok(())
}
