//! What a framebuffer object can draw in: renderbuffers, and the images of textures.

use std::sync::Arc;

use tepui_pipe::{self as pipe, Image, TextureDesc, Usage};

use super::formats::InternalFormat;
use super::texture::{Slot, Target, TextureRef};
use super::{Gpu, Ref};
use crate::error::Result;

#[derive(Default)]
pub struct Renderbuffer {
    /// `None` until it is given storage.
    pub format: Option<&'static InternalFormat>,
    pub size: [u32; 2],
    /// 0 unless it is multisampled.
    pub samples: u32,
    /// `None` while it is empty.
    pub image: Option<Image>,
}

impl Renderbuffer {
    /// `samples` is 0 or one of the device's counts.
    pub fn new(gpu: &Gpu, format: &'static InternalFormat, size: [u32; 2], samples: u32) -> Result<Self> {
        let texture = match gpu.storage_format(format.storage, Usage::Render) {
            Some(storage) if !size.contains(&0) => {
                Some(gpu.device.create_texture(&TextureDesc::image(storage, size[0], size[1], samples.max(1)))?)
            }
            _ => None,
        };
        Ok(Self { format: Some(format), size, samples, image: texture.as_ref().map(whole) })
    }
}

pub fn whole(texture: &pipe::TextureRef) -> Image {
    Image { texture: texture.clone(), level: 0, layer: 0 }
}

#[derive(Clone)]
pub enum Attachment {
    Renderbuffer(Ref<Renderbuffer>),
    /// `layer` is the face, for a cube map. `None` attaches them all.
    Texture {
        texture: TextureRef,
        level: u32,
        layer: Option<u32>,
    },
}

impl PartialEq for Attachment {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Renderbuffer(a), Self::Renderbuffer(b)) => Arc::ptr_eq(a, b),
            (Self::Texture { texture, level, layer }, Self::Texture { level: l, layer: z, .. }) => {
                other.is_texture(texture) && (level, layer) == (l, z)
            }
            _ => false,
        }
    }
}

/// What an attachment stands for at present.
pub struct Attached {
    /// The first layer, if there are several.
    pub image: Image,
    pub is_renderable: bool,
    pub has_fixed_sample_locations: bool,
    /// If it is layered: its texture's target, and their number.
    pub layers: Option<(Target, u32)>,
}

impl Attachment {
    pub fn is_texture(&self, other: &TextureRef) -> bool {
        matches!(self, Self::Texture { texture, .. } if Arc::ptr_eq(texture, other))
    }

    /// `None` if there is no such image. OpenGL ES draws in a smaller level only if the mipmap is complete.
    pub fn attached(&self, allows_any_level: bool) -> Option<Attached> {
        let (texture, level, layer) = match self {
            Self::Texture { texture, level, layer } => (texture, *level, *layer),
            Self::Renderbuffer(renderbuffer) => {
                let image = renderbuffer.lock().image.clone()?;
                return Some(Attached { image, is_renderable: true, has_fixed_sample_locations: true, layers: None });
            }
        };
        let (target, texture, first) = (texture.kind, texture.lock(), layer.unwrap_or(0));
        let (face, depth) = if target == Target::Cube { (first, 0) } else { (0, first) };
        let image = texture.image(Slot { level, face }).filter(|image| depth < image.shape.size[2])?;
        let (shape, place) = (image.shape, image.place.clone()?);
        let is_whole_cube = target == Target::Cube && layer.is_none();
        let has_face = |face| texture.image(Slot { level, face }).is_some_and(|image| image.shape == shape);
        Some(Attached {
            image: Image { layer: place.layer + depth, ..place },
            is_renderable: image.is_renderable()
                && (allows_any_level || texture.can_attach(level))
                && (!is_whole_cube || (0..6).all(has_face)),
            has_fixed_sample_locations: shape.fixed_locations,
            layers: layer.is_none().then_some((target, if is_whole_cube { 6 } else { shape.size[2] })),
        })
    }
}
