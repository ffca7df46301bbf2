//! Objects and state.

use std::sync::Arc;

use tepui_pipe::{self as pipe, DeviceRef, TextureRef};

use crate::{Api, ContextDesc, Drawables, ImageError, ImageSource};

pub struct Version {
    pub number: (u32, u32),
}

impl Version {
    pub fn compatible_with(api: Api, number: (u32, u32)) -> Option<&'static Self> {
        (api == Api::Gles && matches!(number, (2 | 3, 0))).then_some(&Self { number: (3, 0) })
    }
}

pub struct Shared {
    pub device: DeviceRef,
}

impl Shared {
    pub fn new(device: DeviceRef) -> Self {
        Self { device }
    }

    pub fn image(&self, _: ImageSource) -> Result<pipe::Image, ImageError> {
        Err(ImageError::BadObject)
    }
}

pub struct LentImage;

impl LentImage {
    pub fn is_bound(&self) -> bool {
        false
    }
}

pub struct Context {
    pub pipe: Box<dyn pipe::Context>,
}

impl Context {
    pub fn new(shared: Arc<Shared>, _: &Version, _: ContextDesc) -> pipe::Result<Self> {
        Ok(Self { pipe: shared.device.create_context()? })
    }

    pub fn set_drawables(&mut self, _: Option<Drawables>) {}

    pub fn bind_tex_image(&mut self, _: &TextureRef, _: bool) -> Option<LentImage> {
        None
    }
}
