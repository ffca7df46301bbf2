//! Texture objects: their images and parameters, and when they are complete.

mod blocks;
mod sampling;
mod storage;
mod target;

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tepui_pipe::{self as pipe, Filter, Image, Region, Swizzle, Wrap};

use self::blocks::Blocks;
use self::sampling::View;
use self::storage::Home;
pub use self::target::Target;
use super::buffer::Buffer;
use super::formats::{InternalFormat, Uses};
use super::sampler::SamplerState;
use super::{Context, Object, Ref};
use crate::features::Features;
use crate::gl;

pub type TextureRef = Arc<Object<Texture, Target>>;

/// The format and size of one image.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub format: &'static InternalFormat,
    /// As `pipe` has it. A cube face has one layer.
    pub size: [u32; 3],
    /// 0 unless it is multisampled.
    pub samples: u32,
    pub fixed_locations: bool,
}

impl Shape {
    pub fn new(format: &'static InternalFormat, size: [u32; 3]) -> Self {
        Self { format, size, samples: 0, fixed_locations: true }
    }

    pub fn minified(mut self, target: Target, levels: u32) -> Self {
        self.size[..target.axes()].iter_mut().for_each(|extent| *extent = (*extent >> levels).max(1));
        self
    }
}

#[derive(Clone)]
pub struct TexImage {
    pub shape: Shape,
    /// Whether the format was implied by the type of the pixels, as it can be in OpenGL ES.
    pub is_unsized: bool,
    /// Where its first layer is. An empty image is nowhere.
    pub place: Option<Image>,
}

impl TexImage {
    /// Whether the device can compute smaller levels from it.
    pub fn can_be_shrunk(&self) -> bool {
        self.shape.format.can_be_shrunk() && self.place.as_ref().is_none_or(|place| place.format().can_be_encoded())
    }

    /// The extensions that add these unsized formats do not let them be rendered to.
    pub fn is_renderable(&self) -> bool {
        let format = self.shape.format;
        let is_sampled_only = matches!(format.name, gl::RGB10_A2 | gl::RGBA32F | gl::RG32F | gl::R32F);
        format.uses.contains(Uses::RENDER) && !(self.is_unsized && is_sampled_only)
    }
}

/// Which of a texture's images a command is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub level: u32,
    /// 0 unless the texture is a cube map.
    pub face: u32,
}

/// Part of an image, as `pipe` addresses it.
pub fn region(place: &Image, [x, y, z]: [u32; 3], size: [u32; 3]) -> Region {
    Region { level: place.level, origin: [x, y, place.layer + z], size }
}

/// The parameters that a sampler object does not override.
#[derive(Clone, Copy, PartialEq)]
pub struct ViewParameters {
    pub base_level: u32,
    pub max_level: u32,
    pub swizzle: [Swizzle; 4],
    /// The base format that depth reads as. OpenGL ES has rules of its own.
    pub depth_mode: Option<u32>,
}

/// Where a buffer texture finds its texels.
#[derive(Clone)]
pub struct TexelBuffer {
    pub buffer: Option<Ref<Buffer>>,
    pub format: &'static InternalFormat,
}

pub struct Texture {
    target: Target,
    pub sampler: SamplerState,
    parameters: ViewParameters,
    /// 0 unless the storage is immutable.
    pub immutable_levels: u32,
    /// Whether a change to the base level makes the other levels anew.
    pub generates_mipmaps: bool,
    /// The x, y, width and height that `OES_draw_texture` draws.
    pub crop: [i32; 4],
    pub priority: f32,
    /// `None` until a buffer texture is first given a format.
    pub texel_buffer: Option<TexelBuffer>,
    images: Vec<Option<TexImage>>,
    blocks: FxHashMap<Slot, Blocks>,
    home: Option<Home>,
    /// The inner `None` is an incomplete texture.
    view: Option<Option<View>>,
    /// For a buffer texture: the storage and the format that were last sampled, and `pipe`'s view of them.
    buffer_view: Option<(pipe::BufferRef, pipe::TextureRef)>,
}

impl Texture {
    pub fn new(target: Target, features: Features) -> Self {
        let mut sampler = SamplerState::default();
        if target == Target::Rectangle {
            (sampler.min_filter, sampler.mip_filter, sampler.wrap) = (Filter::Linear, None, [Wrap::ClampToEdge; 3]);
        }
        let depth_mode = if features.any_of(Features::ARB_compatibility) { gl::LUMINANCE } else { gl::RED };
        let depth_mode = features.any_of(Features::VERSION_1_0).then_some(depth_mode);
        Self {
            target,
            sampler,
            parameters: ViewParameters { base_level: 0, max_level: 1000, swizzle: Swizzle::IDENTITY, depth_mode },
            immutable_levels: 0,
            generates_mipmaps: false,
            crop: [0; 4],
            priority: 1.0,
            texel_buffer: None,
            images: Vec::new(),
            blocks: FxHashMap::default(),
            home: None,
            view: None,
            buffer_view: None,
        }
    }

    pub fn parameters(&self) -> ViewParameters {
        self.parameters
    }

    pub fn set_parameters(&mut self, parameters: ViewParameters) {
        (self.parameters, self.view) = (parameters, None);
    }

    fn faces(&self) -> u32 {
        if self.target == Target::Cube { 6 } else { 1 }
    }

    fn slots(&self, levels: RangeInclusive<u32>) -> impl Iterator<Item = Slot> + use<> {
        let faces = self.faces();
        levels.flat_map(move |level| (0..faces).map(move |face| Slot { level, face }))
    }

    fn index(&self, slot: Slot) -> usize {
        (slot.level as usize).saturating_mul(self.faces() as usize).saturating_add(slot.face as usize)
    }

    pub fn image(&self, slot: Slot) -> Option<&TexImage> {
        self.images.get(self.index(slot))?.as_ref()
    }

    fn minified(&self, shape: Shape, levels: u32) -> Shape {
        shape.minified(self.target, levels)
    }

    fn base_level(&self) -> u32 {
        self.parameters.base_level.min(self.immutable_levels.wrapping_sub(1))
    }

    /// The base level's first image, whether or not it can be sampled.
    pub fn specified_base_image(&self) -> Option<&TexImage> {
        self.image(Slot { level: self.base_level(), face: 0 })
    }

    /// The base level's image, if it is not empty and every face agrees with it.
    pub fn base_image(&self) -> Option<&TexImage> {
        let level = self.base_level();
        let image = self.specified_base_image().filter(|image| image.place.is_some())?;
        self.has_levels(level..=level, image.shape).then_some(image)
    }

    /// The levels that mipmapping would use, given the base level's shape. It may be empty.
    fn mipmap_levels(&self, shape: Shape) -> RangeInclusive<u32> {
        let base = self.base_level();
        let max = match self.immutable_levels {
            0 => self.parameters.max_level,
            levels => self.parameters.max_level.clamp(base, levels - 1),
        };
        base..=max.min(base + self.target.level_count(shape.size) - 1)
    }

    /// Whether these levels form a chain that starts with `shape`.
    fn has_levels(&self, levels: RangeInclusive<u32>, shape: Shape) -> bool {
        let first = *levels.start();
        let fits = |slot: Slot| self.image(slot).is_some_and(|i| i.shape == self.minified(shape, slot.level - first));
        !levels.is_empty() && self.slots(levels).all(fits)
    }

    /// The mipmap levels, if the texture is mipmap complete.
    fn complete_levels(&self) -> Option<RangeInclusive<u32>> {
        let shape = self.base_image()?.shape;
        Some(self.mipmap_levels(shape)).filter(|levels| self.has_levels(levels.clone(), shape))
    }

    pub fn is_mipmap_complete(&self) -> bool {
        self.complete_levels().is_some()
    }

    /// Whether the specification lets a framebuffer use this level.
    pub fn can_attach(&self, level: u32) -> bool {
        self.immutable_levels > 0
            || level == self.base_level()
            || self.complete_levels().is_some_and(|levels| levels.contains(&level))
    }
}

impl Context {
    pub fn delete_texture(&mut self, name: u32) {
        let Some(texture) = self.shared.textures.lock().remove(name) else { return };
        for unit in &mut self.units {
            texture.unbind_from(&mut unit.textures[texture.kind as usize]);
        }
        self.detach_from_bound_framebuffers(|attachment| attachment.is_texture(&texture));
        self.release_textures();
    }
}
