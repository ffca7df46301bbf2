//! Textures: their formats and memory, and the views and samplers that reach them.

mod describe;
mod format;
mod sampler;
mod storage;
mod texels;

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock};

use ash::vk;
pub use describe::{Descriptor, adjustment, describe};
pub use format::{Stored, aspect_flags, own_components};
pub use storage::{Storage, change_layout};
use tepui_pipe::{self as pipe, Format, Image, Result, Swizzle, TextureDesc, TextureRef, Usage};
use tepui_translators::spirv::Scalar;
pub use texels::view_buffer;

use crate::batch::Held;
use crate::device::Shared;
use crate::gpu::Gpu;

/// What a device's textures share.
pub struct Common {
    gpu: &'static Gpu,
    /// By format, once it is asked about.
    stored: Vec<OnceLock<Option<Stored>>>,
    samplers: sampler::Samplers,
    stand_ins: Mutex<Vec<TextureRef>>,
}

impl Common {
    pub fn new(gpu: &'static Gpu) -> Self {
        Self {
            gpu,
            stored: vec![OnceLock::new(); Format::ALL.len()],
            samplers: Default::default(),
            stand_ins: Mutex::default(),
        }
    }

    fn stored(&self, format: Format) -> Option<&Stored> {
        self.stored[format as usize].get_or_init(|| Stored::choose(self.gpu, format)).as_ref()
    }
}

pub fn supports(shared: &Shared, format: Format, usage: Usage) -> bool {
    shared.images.stored(format).is_some_and(|stored| usage == Usage::Sample || stored.can_render)
}

pub struct Texture {
    desc: TextureDesc,
    pub storage: Arc<Storage>,
    sampling: Mutex<Option<describe::Sampling>>,
}

pub fn create(shared: &Shared, desc: &TextureDesc) -> Result<TextureRef> {
    let lack = || pipe::Error::Compile(format!("the device lacks the format {:?}", desc.format));
    let storage = Storage::new(shared, desc, *shared.images.stored(desc.format).ok_or_else(lack)?)?;
    Ok(Arc::new(Texture { desc: *desc, storage, sampling: Mutex::default() }))
}

impl Texture {
    #[inline]
    pub fn of(texture: &TextureRef) -> &Self {
        (&**texture as &dyn Any).downcast_ref().expect("the texture is an image of this device")
    }

    /// Its stencil values, to be sampled.
    pub fn stencil(&self) -> TextureRef {
        let desc = TextureDesc { format: Format::S8Uint, ..self.desc };
        Arc::new(Self { desc, storage: self.storage.clone(), sampling: Mutex::default() })
    }
}

impl pipe::Texture for Texture {
    fn desc(&self) -> &TextureDesc {
        &self.desc
    }
}

pub struct Attachment {
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub scalar: Scalar,
    /// What keeps the view alive.
    pub owner: Arc<dyn Held>,
}

/// For so many layers, from `image` on.
pub fn attachment(image: &Image, layers: u32, ignores_srgb: bool) -> Result<Attachment> {
    let storage = &Texture::of(&image.texture).storage;
    let format = storage.stored.viewed(!ignores_srgb);
    let view = storage.view(storage::View {
        kind: if layers > 1 { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D },
        format,
        aspects: storage.stored.aspects,
        levels: [image.level, 1],
        layers: [image.layer, layers],
        swizzle: Swizzle::IDENTITY,
    })?;
    Ok(Attachment { view, format, scalar: format::scalar(image.format()), owner: storage.clone() })
}
