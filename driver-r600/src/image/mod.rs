//! Textures: their memory, and the words that give them to the samplers and to the colour and depth blocks.
//!
//! What a target holds is not always what a sampler can read. It may have been cleared or compressed in its metadata,
//! and before Evergreen most depth buffers have an order that only the depth block knows. Drawing marks such levels
//! stale, and `blit` expands them before they are sampled.

mod format;
mod layout;
mod metadata;
mod resource;
mod sampler;
mod target;

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

pub use format::{Reading, Writing, number, raw, stored, supports};
pub use metadata::{Cmask, Metadata};
pub use resource::emit_sampled;
pub use sampler::emit_sampler;
pub use target::emit_targets;

use layout::{Plane, Purpose, Room};
use resource::Resource;
use tepui_pipe::{self as pipe, Aspects, Error, Format, Framebuffer, Result, SampledTexture};
use tepui_pipe::{TextureDesc, TextureKind, TextureRef};
use tepui_r600::Generation;
use tepui_radeon::{Domain, Memory};

use crate::device::Shared;
use crate::hardware::Hardware;

/// How a texture's elements lie in memory.
#[derive(Clone)]
struct Storage {
    memory: Arc<Memory>,
    /// Of the elements of `plane`.
    format: Format,
    plane: Plane,
    /// From Evergreen on, stencil has a plane of its own.
    stencil: Option<Plane>,
    metadata: Metadata,
    /// Otherwise the colour block writes it, even if it holds depths.
    is_depth_buffer: bool,
}

/// What the commands so far have left in a texture. Its views share it.
#[derive(Default)]
struct Contents {
    /// A bit for each level that must be expanded before it is sampled.
    stale: AtomicU32,
    /// The element or the depth of the last fast clear.
    clear_value: AtomicU64,
}

pub struct Texture {
    desc: TextureDesc,
    storage: Storage,
    resource: Resource,
    contents: Arc<Contents>,
    /// Whether samplers read `copy` in its place.
    is_opaque: bool,
    copy: OnceLock<TextureRef>,
}

impl pipe::Texture for Texture {
    fn desc(&self) -> &TextureDesc {
        &self.desc
    }
}

/// What a view of one level shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// Colours or depths.
    Texels,
    /// Its elements, in the [`raw`] format of their size.
    Elements,
    /// As integers, in red.
    Stencil,
}

fn level_bits(levels: RangeInclusive<u32>) -> u32 {
    (2 << levels.end()) - (1 << levels.start())
}

impl Texture {
    pub fn new(shared: &Shared, desc: &TextureDesc) -> Result<Self> {
        let purpose = if desc.format.aspects() == Aspects::COLOR { Purpose::Color } else { Purpose::Depth };
        Self::allocate(shared, desc, purpose)
    }

    /// One that the colour block writes, whatever its format.
    pub fn for_copy(shared: &Shared, desc: &TextureDesc) -> Result<Self> {
        Self::allocate(shared, desc, Purpose::Color)
    }

    /// One image, in rows that the processor can reach. It is not zeroed.
    pub fn for_transfer(shared: &Shared, format: Format, [width, height]: [u32; 2]) -> Result<Self> {
        Self::allocate(shared, &TextureDesc::image(format, width, height, 1), Purpose::Transfer)
    }

    fn allocate(shared: &Shared, desc: &TextureDesc, purpose: Purpose) -> Result<Self> {
        let (hardware, is_depth_buffer) = (&shared.hardware, purpose == Purpose::Depth);
        let has_planes = is_depth_buffer && hardware.generation >= Generation::Evergreen;
        let format = match stored(desc.format) {
            Format::D32FloatS8 if has_planes => Format::D32Float,
            format => format,
        };
        let room = &mut Room::new(hardware);
        let plane = Plane::new(hardware, room, desc, format.info().bytes as u32, purpose);
        let has_stencil = has_planes && desc.format.info().stencil.is_some();
        let stencil = has_stencil.then(|| plane.for_stencil(hardware, room, desc.samples));
        // A copy of depths needs no metadata, but R600 chips hang on samples without it.
        let is_compressible = format.aspects() == Aspects::COLOR || hardware.generation == Generation::R600;
        let metadata = match purpose {
            Purpose::Color if is_compressible => Metadata::for_color(hardware, room, &plane, desc),
            Purpose::Depth => Metadata::for_depth(hardware, room, &plane, desc),
            _ => Metadata::default(),
        };

        let bytes = usize::try_from(room.bytes).map_err(|_| Error::OutOfMemory)?;
        let domain = if purpose == Purpose::Transfer { Domain::Gtt } else { Domain::Vram };
        let memory = shared.allocate(bytes, room.alignment as usize, domain)?;
        if purpose != Purpose::Transfer {
            // CMASK comes last.
            let cmask = metadata.cmask.as_ref().map_or(bytes, |cmask| cmask.range.start as usize);
            shared.initialize(&memory, 0..cmask, 0)?;
            if metadata.fmask.is_some() {
                shared.initialize(&memory, cmask..bytes, Cmask::COMPRESSED)?;
            }
        }
        let storage = Storage { memory, format, plane, stencil, metadata, is_depth_buffer };
        let texture = Self::around(hardware, *desc, storage, Reading::new(desc.format, format), Arc::default());
        if texture.is_opaque || texture.storage.metadata.fmask.is_some() && format.aspects() == Aspects::COLOR {
            texture.contents.stale.store(!0, Relaxed);
        }
        Ok(texture)
    }

    fn around(
        hardware: &Hardware,
        desc: TextureDesc,
        storage: Storage,
        reading: Reading,
        contents: Arc<Contents>,
    ) -> Self {
        let is_plain = desc.samples == 1 && matches!(storage.format, Format::D16Unorm | Format::D32Float);
        let is_opaque = storage.is_depth_buffer && hardware.generation < Generation::Evergreen && !is_plain;
        let resource = Resource::new(hardware, &desc, &storage, reading);
        Self { desc, storage, resource, contents, is_opaque, copy: OnceLock::new() }
    }

    pub fn of(texture: &TextureRef) -> &Self {
        (&**texture as &dyn Any).downcast_ref().expect("the texture is this driver's, and no buffer's")
    }

    /// Whether samplers can read a [`Self::view`] once the level is expanded. If not, the depth block must copy it.
    pub fn shows(&self, hardware: &Hardware, level: u32, part: Part) -> bool {
        match &self.storage.stencil {
            Some(plane) if part == Part::Stencil => {
                let (level, banking) = (&plane.levels[level as usize], plane.banking);
                level.pitch.is_multiple_of(layout::tile_size(hardware, level.array_mode, banking, self.desc.samples)[0])
            }
            _ => !self.is_opaque,
        }
    }

    /// One level as an array of its own, whose size includes the padding.
    pub fn view(&self, hardware: &Hardware, level: u32, part: Part) -> TextureRef {
        let mut storage = Storage { plane: self.storage.plane.only(level), stencil: None, ..self.storage.clone() };
        let mut format = self.desc.format;
        if part == Part::Elements {
            format = raw(storage.format.info().bytes);
            storage.format = format;
        }
        let mut reading = Reading::new(format, storage.format);
        match (part, &self.storage.stencil) {
            (Part::Stencil, Some(plane)) => {
                (format, storage.format, storage.plane) = (Format::R8Uint, Format::R8Uint, plane.only(level));
                reading = Reading::new(format, format);
            }
            (Part::Stencil, None) => reading = Reading::of_stencil(storage.format),
            _ => {}
        }
        let (only, side) = (storage.plane.levels[0], format.block_side());
        let (width, height, layers) = (only.pitch * side, only.height * side, self.desc.level_size(level)[2]);
        let desc = TextureDesc { kind: TextureKind::D2Array, format, width, height, layers, levels: 1, ..self.desc };
        Arc::new(Self::around(hardware, desc, storage, reading, self.contents.clone()))
    }

    pub fn memory(&self) -> &Arc<Memory> {
        &self.storage.memory
    }

    pub fn metadata(&self) -> &Metadata {
        &self.storage.metadata
    }

    /// The bytes from one row to the next, in one that is [`Self::for_transfer`].
    pub fn row_stride(&self) -> usize {
        self.storage.plane.levels[0].pitch as usize * self.storage.format.info().bytes
    }

    /// What samplers read in this one's place, if they cannot read it. The first call makes it.
    pub fn copy(&self, shared: &Shared) -> Result<Option<&TextureRef>> {
        if self.is_opaque && self.copy.get().is_none() {
            let copy = Self::for_copy(shared, &self.desc)?;
            self.copy.get_or_init(|| Arc::new(copy));
        }
        Ok(self.copy.get())
    }

    pub fn is_stale(&self, levels: RangeInclusive<u32>) -> bool {
        self.contents.stale.load(Relaxed) & level_bits(levels) != 0
    }

    pub fn mark_expanded(&self, level: u32) {
        self.contents.stale.fetch_and(!(1 << level), Relaxed);
    }

    /// All of its metadata is about to say that it holds `value`.
    pub fn mark_cleared(&self, value: u64) {
        self.contents.clear_value.store(value, Relaxed);
        self.contents.stale.fetch_or(1, Relaxed);
    }

    fn mark_drawn(&self, level: u32) {
        let Metadata { fmask, htile, .. } = self.metadata();
        if self.is_opaque || fmask.is_some() || htile.is_some() {
            self.contents.stale.fetch_or(1 << level, Relaxed);
        }
    }
}

/// Call this before draws that may change the framebuffer's images.
pub fn mark_drawn(framebuffer: &Framebuffer) {
    for image in framebuffer.colors.iter().chain([&framebuffer.depth, &framebuffer.stencil]).flatten() {
        Texture::of(&image.texture).mark_drawn(image.level);
    }
}

pub fn has_htile(framebuffer: &Framebuffer) -> bool {
    let image = framebuffer.depth.as_ref().or(framebuffer.stencil.as_ref());
    image.is_some_and(|image| Texture::of(&image.texture).metadata().htile.is_some())
}

pub fn needs_expanding(sampled: &SampledTexture) -> bool {
    Texture::of(&sampled.texture).is_stale(sampled.first_level..=sampled.last_level)
}
