//! EGL 1.5, section 3.9.

use tepui_gl::{ImageError, ImageSource};

use crate::constants::*;
use crate::core::display::Display;
use crate::core::objects::{Context, Image};
use crate::error::{Result, error, require};
use crate::ffi::{Attribute, Attributes, Handle};

fn source(target: i32, name: u32, list: impl Attributes) -> Result<ImageSource> {
    let (mut level, mut layer) = (0, 0);
    for Attribute { name, value } in list {
        match (name, value) {
            (EGL_GL_TEXTURE_LEVEL, _) => level = value as u32,
            (EGL_GL_TEXTURE_ZOFFSET, _) => layer = value as u32,
            (EGL_IMAGE_PRESERVED, 0 | 1) => {}
            _ => return Err(error!(EGL_BAD_PARAMETER, "attribute {name:#06x} with the value {value} is not valid")),
        }
    }
    Ok(match target {
        EGL_GL_TEXTURE_2D => ImageSource::Texture2D { name, level },
        EGL_GL_TEXTURE_3D => ImageSource::Texture3D { name, level, layer },
        EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X..=EGL_GL_TEXTURE_CUBE_MAP_NEGATIVE_Z => {
            ImageSource::CubeFace { name, level, face: (target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X) as u32 }
        }
        EGL_GL_RENDERBUFFER => ImageSource::Renderbuffer { name },
        _ => return Err(error!(EGL_BAD_PARAMETER, "there are no images of target {target:#06x}")),
    })
}

pub fn create(display: Handle, context: Handle, target: i32, buffer: usize, list: impl Attributes) -> Result<Handle> {
    let display = Display::get(display)?;
    let context = (context != 0).then(|| display.object::<Context>(context)).transpose()?;
    let name = u32::try_from(buffer).unwrap_or(0);
    let source = source(target, name, list)?;
    let context = context.ok_or_else(|| error!(EGL_BAD_CONTEXT, "a GL object needs its context"))?;
    require!(name != 0, EGL_BAD_PARAMETER, "{buffer:#x} is not the name of an object");
    let image = context.gl.image(source).map_err(|cause| match cause {
        ImageError::BadObject => error!(EGL_BAD_PARAMETER, "{name} is not a complete object of that target"),
        ImageError::BadLevel => error!(EGL_BAD_MATCH, "the texture has no such level"),
        ImageError::OutOfMemory => error!(EGL_BAD_ALLOC, "out of memory"),
    })?;
    require!(!display.has_any(|other: &Image| other.0 == image), EGL_BAD_ACCESS, "the object already has an image");
    Ok(display.insert(Image(image)))
}

pub fn destroy(display: Handle, image: Handle) -> Result<()> {
    Display::get(display)?.remove::<Image>(image).map(drop)
}
