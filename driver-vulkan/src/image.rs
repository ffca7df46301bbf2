//! Not built yet.
use crate::{batch::*, device::Shared, gpu::Gpu};
use ash::vk;
use std::sync::Arc;
use tepui_pipe::*;
use tepui_translators::spirv::{self, Scalar};
pub struct Common;
impl Common {
    pub fn new(_: &'static Gpu) -> Self {
        Self
    }
}
pub struct Attachment {
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub scalar: Scalar,
    pub owner: Arc<dyn Held>,
}
pub enum Descriptor {
    Image(vk::DescriptorImageInfo),
    Texels(vk::BufferView),
}
pub fn supports(_: &Shared, _: Format, _: Usage) -> bool {
    false
}
pub fn create(_: &Shared, _: &TextureDesc) -> Result<TextureRef> {
    Err(Error::Compile("this is not built yet".into()))
}
pub fn view_buffer(_: &Shared, _: BufferRange, _: Format) -> Result<TextureRef> {
    Err(Error::Compile("this is not built yet".into()))
}
pub fn attachment(_: &Image, _: u32, _: bool) -> Result<Attachment> {
    Err(Error::Compile("this is not built yet".into()))
}
pub fn describe(
    _: &Shared,
    _: &mut Batch,
    _: Option<&SampledTexture>,
    _: &spirv::Binding,
) -> Result<(Descriptor, Scalar)> {
    Err(Error::Compile("this is not built yet".into()))
}
