//! `OES_EGL_image`: textures and renderbuffers whose pixels are those of another object.

use tepui_pipe::{Image, Usage};

use super::renderbuffer::{bound, check_renderbuffer_target};
use super::transfer::check_mutable;
use crate::core::Context;
use crate::core::attachment::Renderbuffer;
use crate::core::formats::{InternalFormat, Uses};
use crate::core::texture::Target;
use crate::error::Result;
use crate::gl;
use crate::winsys::IMAGE_LOOKUP;

/// An image, and the first internal format for this use that is stored as it is.
fn find_image(context: &Context, handle: usize, uses: Uses) -> Result<(Image, &'static InternalFormat)> {
    let image = IMAGE_LOOKUP.get().and_then(|lookup| lookup(handle));
    let image = image.ok_or_else(|| error!(INVALID_VALUE, "{handle:#x} is not an EGL image"))?;
    let format = InternalFormat::all(context.features).find(|format| {
        format.uses.contains(uses) && context.gpu.storage_format(format.storage, Usage::Sample) == Some(image.format())
    });
    let format = format.ok_or_else(|| error!(INVALID_OPERATION, "the image's format does not suit this object"))?;
    Ok((image, format))
}

pub fn egl_image_target_texture2d(context: &mut Context, target: u32, handle: usize) -> Result {
    if target != gl::TEXTURE_2D {
        bad_enum!(target, "GL_TEXTURE_2D");
    }
    let (image, format) = find_image(context, handle, Uses::TEXTURE)?;
    let is_flat = image.texture.desc().kind == Target::D2.kind();
    ensure!(is_flat, INVALID_OPERATION, "part of a cube map or of a 3D texture cannot become a 2D texture");
    let mut texture = context.bound_texture(Target::D2).lock();
    check_mutable(&texture)?;
    texture.borrow_image(format, image);
    context.shared.image_changed();
    Ok(())
}

pub fn egl_image_target_renderbuffer_storage(context: &mut Context, target: u32, handle: usize) -> Result {
    check_renderbuffer_target(target)?;
    let (image, format) = find_image(context, handle, Uses::RENDER)?;
    *bound(context)?.lock() = Renderbuffer { format: Some(format), size: image.size(), samples: 0, image: Some(image) };
    context.shared.image_changed();
    Ok(())
}
