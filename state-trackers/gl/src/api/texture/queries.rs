//! Queries of a texture's images, and of the context's texture state.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Format, Usage};

use super::compressed::compressed_size;
use super::palette;
use super::storage::texel_buffer;
use crate::api::transfer::{Destination, any_image_target, proxied};
use crate::api::value::{Parameter, Values, many, one};
use crate::core::formats::{InternalFormat, Sizing, component_bits};
use crate::core::texture::{Shape, Target};
use crate::core::{Context, Object};
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

/// Each component's queries of size and type, its place among [`component_bits`], and the base formats that have it.
const COMPONENTS: [(u32, Option<u32>, usize, &[u32]); 8] = [
    (gl::TEXTURE_RED_SIZE, Some(gl::TEXTURE_RED_TYPE), 0, &[gl::RED, gl::RG, gl::RGB, gl::RGBA]),
    (gl::TEXTURE_GREEN_SIZE, Some(gl::TEXTURE_GREEN_TYPE), 1, &[gl::RG, gl::RGB, gl::RGBA]),
    (gl::TEXTURE_BLUE_SIZE, Some(gl::TEXTURE_BLUE_TYPE), 2, &[gl::RGB, gl::RGBA]),
    (gl::TEXTURE_ALPHA_SIZE, Some(gl::TEXTURE_ALPHA_TYPE), 3, &[gl::RGBA, gl::ALPHA, gl::LUMINANCE_ALPHA]),
    (gl::TEXTURE_LUMINANCE_SIZE, Some(gl::TEXTURE_LUMINANCE_TYPE), 0, &[gl::LUMINANCE, gl::LUMINANCE_ALPHA]),
    (gl::TEXTURE_INTENSITY_SIZE, Some(gl::TEXTURE_INTENSITY_TYPE), 0, &[gl::INTENSITY]),
    (gl::TEXTURE_DEPTH_SIZE, Some(gl::TEXTURE_DEPTH_TYPE), 4, &[gl::DEPTH_COMPONENT, gl::DEPTH_STENCIL]),
    (gl::TEXTURE_STENCIL_SIZE, None, 5, &[gl::DEPTH_STENCIL, gl::STENCIL_INDEX]),
];

fn component_parameter(context: &Context, format: Option<&InternalFormat>, name: u32) -> Result<u32> {
    let Some(&(size, _, index, bases)) = COMPONENTS.iter().find(|each| each.0 == name || each.1 == Some(name)) else {
        bad_enum!(name, "a parameter of a texture's image")
    };
    let Some(format) = format.filter(|format| bases.contains(&format.base)) else { return Ok(0) };
    let plain = format.storage.fallback().filter(|_| format.is_compressed()).unwrap_or(format.storage);
    let stored = context.gpu.storage_format(plain, Usage::Sample).unwrap_or(plain);
    // A device that keeps S3TC's blocks has no more precision than they do.
    let bits = match context.gpu.storage_format(format.storage, Usage::Sample) {
        Some(Format::Bc1Rgb | Format::Bc1Srgb | Format::Bc1Rgba | Format::Bc1Srgba) => [5, 6, 5, 1, 0, 0],
        Some(Format::Bc2 | Format::Bc2Srgb) => [5, 6, 5, 4, 0, 0],
        Some(Format::Bc3 | Format::Bc3Srgb) => [5, 6, 5, 8, 0, 0],
        _ => component_bits(stored),
    };
    Ok(match stored.info().numeric {
        _ if name == size => bits[index],
        Numeric::Unorm | Numeric::Srgb => gl::UNSIGNED_NORMALIZED,
        Numeric::Snorm => gl::SIGNED_NORMALIZED,
        Numeric::Uint => gl::UNSIGNED_INT,
        Numeric::Sint => gl::INT,
        Numeric::Float | Numeric::SharedExponent => gl::FLOAT,
    })
}

fn shape_of(context: &Context, image: &Destination) -> Option<Shape> {
    match image.texture.kind {
        target if image.is_proxy => context.proxies.get(&(target, image.slot.level)).copied(),
        Target::Buffer => {
            let texels = texel_buffer(context);
            let count =
                texels.buffer.map_or(0, |buffer| buffer.lock().storage.size()) / texels.format.storage.info().bytes;
            Some(Shape::new(texels.format, [count.min(context.caps.max_buffer_texels as usize) as u32, 1, 1]))
        }
        _ => image.texture.lock().image(image.slot).map(|image| image.shape),
    }
}

pub use self::get_tex_level_parameteriv as get_tex_level_parameterfv;

pub fn get_tex_level_parameteriv<T: Parameter>(
    context: &mut Context,
    target: u32,
    level: i32,
    name: u32,
    out: Out<T>,
) -> Result {
    let face = proxied(target).map_or_else(|| any_image_target(target), |target| Ok((target, 0)))?;
    let image = Destination::of(context, face, level, proxied(target).is_some())?;
    let (target, shape) = (image.texture.kind, shape_of(context, &image));
    let (format, size) = (shape.map(|shape| shape.format), target.swap_axes(shape.map_or([0; 3], |shape| shape.size)));
    match name {
        gl::TEXTURE_WIDTH => one(size[0]),
        gl::TEXTURE_HEIGHT => one(size[1]),
        gl::TEXTURE_DEPTH => one(size[2]),
        gl::TEXTURE_BORDER => one(0),
        gl::TEXTURE_INTERNAL_FORMAT => {
            one(format.map_or(gl::RGBA, |f| if f.sizing == Sizing::GenericCompressed { f.base } else { f.name }))
        }
        gl::TEXTURE_SHARED_SIZE => one(if format.is_some_and(|format| format.name == gl::RGB9_E5) { 5 } else { 0 }),
        gl::TEXTURE_SAMPLES => one(shape.map_or(0, |shape| shape.samples)),
        gl::TEXTURE_FIXED_SAMPLE_LOCATIONS => one(shape.is_none_or(|shape| shape.fixed_locations)),
        gl::TEXTURE_COMPRESSED => one(format.is_some_and(InternalFormat::is_compressed)),
        gl::TEXTURE_COMPRESSED_IMAGE_SIZE => {
            match shape.filter(|shape| shape.format.is_compressed() && !image.is_proxy) {
                Some(shape) => one(compressed_size(shape)),
                None => bail!(INVALID_OPERATION, "the image is not compressed, or is a proxy's"),
            }
        }
        gl::TEXTURE_BUFFER_DATA_STORE_BINDING if target != Target::Buffer => one(0),
        gl::TEXTURE_BUFFER_DATA_STORE_BINDING => one(Object::name_in(&texel_buffer(context).buffer)),
        _ => one(component_parameter(context, format, name)?),
    }
    .write(out)
}

/// Desktop OpenGL lists only those that suit any picture.
fn compressed_formats(context: &Context) -> impl Iterator<Item = u32> {
    let is_special = |format: &InternalFormat| {
        let is_general = format.storage.info().numeric == Numeric::Unorm && matches!(format.base, gl::RGB | gl::RGBA);
        format.storage.can_be_encoded() && (!is_general || format.name == gl::COMPRESSED_RGBA_S3TC_DXT1_EXT)
    };
    let compressed = InternalFormat::all(context.features).filter(|format| format.is_compressed());
    let listed = compressed.filter(move |format| !(context.is_desktop() && is_special(format)));
    listed.map(|format| format.name).chain(palette::formats(context))
}

pub(in crate::api) fn texture_state(context: &Context, name: u32) -> Option<Values> {
    let bound = |target| one(context.bound_texture(target).name);
    Some(match name {
        gl::TEXTURE_BINDING_2D => bound(Target::D2),
        gl::TEXTURE_BINDING_3D => bound(Target::D3),
        gl::TEXTURE_BINDING_CUBE_MAP => bound(Target::Cube),
        gl::TEXTURE_BINDING_2D_ARRAY => bound(Target::D2Array),
        gl::COMPRESSED_TEXTURE_FORMATS => many(compressed_formats(context)),
        gl::NUM_COMPRESSED_TEXTURE_FORMATS => one(compressed_formats(context).count()),
        _ if !context.is_desktop() => return None,
        gl::TEXTURE_BINDING_1D => bound(Target::D1),
        gl::TEXTURE_BINDING_RECTANGLE => bound(Target::Rectangle),
        gl::TEXTURE_BINDING_1D_ARRAY => bound(Target::D1Array),
        gl::TEXTURE_BINDING_BUFFER => bound(Target::Buffer),
        gl::TEXTURE_BINDING_2D_MULTISAMPLE => bound(Target::Multisample),
        gl::TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY => bound(Target::MultisampleArray),
        gl::TEXTURE_BUFFER_DATA_STORE_BINDING => one(Object::name_in(&texel_buffer(context).buffer)),
        gl::TEXTURE_BUFFER_FORMAT_ARB => one(texel_buffer(context).format.name),
        gl::MAX_RECTANGLE_TEXTURE_SIZE => one(context.caps.max_texture_size),
        gl::MAX_TEXTURE_BUFFER_SIZE => one(context.caps.max_buffer_texels),
        gl::MAX_INTEGER_SAMPLES => one(context.caps.integer_sample_counts.last().copied().unwrap_or(1)),
        gl::MAX_COLOR_TEXTURE_SAMPLES | gl::MAX_DEPTH_TEXTURE_SAMPLES => {
            one(context.caps.sample_counts.last().copied().unwrap_or(1))
        }
        gl::MAX_PROGRAM_TEXTURE_GATHER_COMPONENTS_ARB => one(4),
        _ => return None,
    })
}
