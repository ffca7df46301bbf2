//! Images that pass between GL objects and the window system.

use std::sync::{Arc, Weak};

use tepui_pipe::{self as pipe, Image};

use super::formats::{InternalFormat, Uses};
use super::texture::{Slot, Target, Texture};
use super::{Context, Gpu, Object, Shared};
use crate::{ImageError, ImageSource, gl};

const LEVEL_0: Slot = Slot { level: 0, face: 0 };

/// A pbuffer's colour buffer, on loan to a texture until this is dropped.
pub struct LentImage {
    texture: Weak<Object<Texture, Target>>,
    image: Image,
    shared: Arc<Shared>,
}

impl LentImage {
    fn is_in(&self, texture: &Texture) -> bool {
        texture.image(LEVEL_0).is_some_and(|image| image.place.as_ref() == Some(&self.image))
    }

    pub fn is_bound(&self) -> bool {
        self.texture.upgrade().is_some_and(|texture| self.is_in(&texture.lock()))
    }
}

impl Drop for LentImage {
    fn drop(&mut self) {
        let Some(texture) = self.texture.upgrade() else { return };
        let mut texture = texture.lock();
        if self.is_in(&texture) {
            texture.clear();
            self.shared.image_changed();
        }
    }
}

impl Context {
    pub fn bind_tex_image(&mut self, color: &pipe::TextureRef, with_alpha: bool) -> Option<LentImage> {
        let object = self.bound_texture(Target::D2);
        let mut texture = object.lock();
        if texture.immutable_levels > 0 {
            return None;
        }
        let format = InternalFormat::find(self.features, if with_alpha { gl::RGBA8 } else { gl::RGB8 }, Uses::TEXTURE)?;
        let image = Image { texture: color.clone(), level: 0, layer: 0 };
        texture.borrow_image(format, image.clone());
        self.shared.image_changed();
        Some(LentImage { texture: Arc::downgrade(object), image, shared: self.shared.clone() })
    }
}

impl Shared {
    pub fn image(&self, source: ImageSource) -> Result<Image, ImageError> {
        let (name, kind, slot, layer) = match source {
            ImageSource::Texture2D { name, level } => (name, Target::D2, Slot { level, face: 0 }, 0),
            ImageSource::CubeFace { name, level, face } => (name, Target::Cube, Slot { level, face }, 0),
            ImageSource::Texture3D { name, level, layer } => (name, Target::D3, Slot { level, face: 0 }, layer),
            ImageSource::Renderbuffer { name } => {
                let renderbuffer = self.renderbuffers.lock().get(name).cloned();
                let image = renderbuffer.and_then(|renderbuffer| renderbuffer.lock().image.clone());
                return image.filter(|image| image.texture.desc().samples == 1).ok_or(ImageError::BadObject);
            }
        };
        let texture = self.textures.lock().get(name).filter(|texture| texture.kind == kind).cloned();
        let texture = texture.ok_or(ImageError::BadObject)?;
        let mut texture = texture.lock();
        let has_only_level_0 = texture.base_image().is_some() && texture.image(Slot { level: 1, face: 0 }).is_none();
        if !(texture.is_mipmap_complete() || has_only_level_0) {
            return Err(ImageError::BadObject);
        }
        // The group's contexts may all be busy on other threads, so any copies get a command stream of their own.
        let mut gpu = Gpu::new(self.device.clone()).map_err(|_| ImageError::OutOfMemory)?;
        texture.prepare_export(&mut gpu, self).map_err(|_| ImageError::OutOfMemory)?;
        let image = texture.image(slot).ok_or(ImageError::BadLevel)?;
        let place = image.place.clone().filter(|_| layer < image.shape.size[2]).ok_or(ImageError::BadObject)?;
        Ok(Image { layer: place.layer + layer, ..place })
    }
}
