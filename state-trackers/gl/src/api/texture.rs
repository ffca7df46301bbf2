//! Texture objects and their parameters.

use std::sync::Arc;

use tepui_pipe::format::Numeric;
use tepui_pipe::{Swizzle, TextureKind};

use super::sampler::{sampling_parameter, with_parameter};
use super::value::{Parameter, Value, many, one};
use super::{generate_names, names_to_delete, unsigned};
use crate::core::enums::GlEnum;
use crate::core::formats::Uses;
use crate::core::texture::{Shape, TexImage, Texture};
use crate::core::{Context, Object};
use crate::error::Result;
use crate::features::Features;
use crate::gl::{self, Named};
use crate::memory::{In, Out};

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
    let kind = TextureKind::from_gl(target)?;
    let binding = &mut context.units[context.active_unit].textures[kind as usize];
    // Only another context can delete a texture that stays bound here, and give its name to a new one.
    if Object::name_in(binding) == name && !context.shared.has_peers() {
        return Ok(());
    }
    *binding = if name == 0 {
        None
    } else {
        let mut names = context.shared.textures.lock();
        let texture = names.get_or_insert_with(name, || Object::new(name, kind, Texture::new(kind)));
        ensure!(texture.kind == kind, INVALID_OPERATION, "texture {name} is a {}", Named(texture.kind.to_gl()));
        Some(Arc::clone(texture))
    };
    context.invalidate_unit(context.active_unit);
    Ok(())
}

pub use self::{
    get_tex_parameteriv as get_tex_parameterfv, tex_parameteri as tex_parameterf, tex_parameteriv as tex_parameterfv,
};

pub fn tex_parameteri(context: &mut Context, target: u32, name: u32, value: impl Into<Value>) -> Result {
    let mut texture = context.bound_texture(TextureKind::from_gl(target)?).lock();
    let (value, mut view, mut sampler) = (value.into(), texture.parameters(), texture.sampler);
    match name {
        gl::TEXTURE_BASE_LEVEL => view.base_level = unsigned(value.to::<i32>(), "the level")?,
        gl::TEXTURE_MAX_LEVEL => view.max_level = unsigned(value.to::<i32>(), "the level")?,
        gl::TEXTURE_SWIZZLE_R..=gl::TEXTURE_SWIZZLE_A => {
            view.swizzle[(name - gl::TEXTURE_SWIZZLE_R) as usize] =
                Swizzle::from_gl(value.to::<i32>().cast_unsigned())?;
        }
        gl::GENERATE_MIPMAP if context.has_fixed_function() => texture.generates_mipmaps = value.to::<u8>() != 0,
        _ => sampler = with_parameter(context, sampler, name, value)?,
    }
    if view != texture.parameters() {
        texture.set_parameters(view);
        context.shared.image_changed();
    }
    if std::mem::replace(&mut texture.sampler, sampler) != sampler {
        context.shared.image_changed();
    }
    Ok(())
}

pub fn tex_parameteriv<T: Copy + Into<Value>>(context: &mut Context, target: u32, name: u32, values: In<T>) -> Result {
    if name == gl::TEXTURE_CROP_RECT_OES && context.features.any_of(Features::OES_draw_texture) {
        let crop = values.array()?.map(|value| Value::Float(value.into().to()).to());
        context.bound_texture(TextureKind::from_gl(target)?).lock().crop = crop;
        return Ok(());
    }
    let [value] = values.array()?;
    tex_parameteri(context, target, name, value)
}

pub fn get_tex_parameteriv<T: Parameter>(context: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    let texture = context.bound_texture(TextureKind::from_gl(target)?).lock();
    let view = texture.parameters();
    match name {
        gl::TEXTURE_BASE_LEVEL => one(view.base_level),
        gl::TEXTURE_MAX_LEVEL => one(view.max_level),
        gl::TEXTURE_SWIZZLE_R..=gl::TEXTURE_SWIZZLE_A => {
            one(view.swizzle[(name - gl::TEXTURE_SWIZZLE_R) as usize].to_gl())
        }
        gl::TEXTURE_IMMUTABLE_FORMAT => one(texture.immutable_levels > 0),
        gl::TEXTURE_IMMUTABLE_LEVELS => one(texture.immutable_levels),
        gl::GENERATE_MIPMAP if context.has_fixed_function() => one(u32::from(texture.generates_mipmaps)),
        gl::TEXTURE_CROP_RECT_OES if context.features.any_of(Features::OES_draw_texture) => many(texture.crop),
        _ => sampling_parameter(&texture.sampler, name)?,
    }
    .write(out)
}

pub fn generate_mipmap(context: &mut Context, target: u32) -> Result {
    let object = context.bound_texture(TextureKind::from_gl(target)?).clone();
    let mut texture = object.lock();
    let Some(&TexImage { shape: Shape { format, .. }, is_unsized, .. }) = texture.specified_base_image() else {
        bail!(INVALID_OPERATION, "the base level has not been specified");
    };
    let is_filterable_color = !format.has_depth() && !format.storage.is_integer();
    // EXT_sRGB rules out its unsized formats.
    let is_allowed =
        if is_unsized { format.storage.info().numeric != Numeric::Srgb } else { format.uses.contains(Uses::RENDER) };
    ensure!(
        is_filterable_color && is_allowed,
        INVALID_OPERATION,
        "mipmaps of {} cannot be generated",
        Named(format.name)
    );
    let has_matching_faces = object.kind != TextureKind::Cube || texture.base_image().is_some();
    ensure!(has_matching_faces, INVALID_OPERATION, "the cube map's faces do not match");
    texture.generate_mipmaps(&mut context.gpu, &context.shared)
}
