//! Texture objects.
//!
//! The API defines a texture one image at a time, and a driver wants them all in one resource. Each
//! image goes into the texture's *home*, a resource shaped by a guess at what will follow, or into
//! one of its own if it does not fit. When the texture is next sampled, the strays are gathered in.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tepui_pipe::{self as pipe, Image, Region, SampledTexture, Swizzle, TextureDesc, TextureKind, Usage};

use super::formats::{InternalFormat, Uses};
use super::sampler::SamplerState;
use super::{Context, Gpu, Object, Shared};
use crate::error::Result;
use crate::gl;

pub type TextureRef = Arc<Object<Texture, TextureKind>>;

/// In the order of their discriminants.
pub const KINDS: [TextureKind; 4] = [TextureKind::D2, TextureKind::D2Array, TextureKind::Cube, TextureKind::D3];

/// The format and size of one image.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub format: &'static InternalFormat,
    /// A cube face has one layer.
    pub size: [u32; 3],
}

#[derive(Clone)]
pub struct TexImage {
    pub shape: Shape,
    /// Whether the format was implied by the type of the pixels.
    pub is_unsized: bool,
    /// Where its first layer is. An empty image is nowhere.
    pub place: Option<Image>,
}

impl TexImage {
    /// The extensions that add these unsized formats do not let them be rendered to.
    pub fn is_renderable(&self) -> bool {
        let format = self.shape.format;
        let is_sampled_only = matches!(format.name, gl::RGB10_A2 | gl::RGBA32F | gl::RG32F | gl::R32F);
        format.uses.contains(Uses::RENDER) && !(self.is_unsized && is_sampled_only)
    }
}

/// Which of a texture's images a command is about.
#[derive(Clone, Copy)]
pub struct Slot {
    pub level: u32,
    /// 0 unless the texture is a cube map.
    pub face: u32,
}

/// Part of an image, as `pipe` addresses it.
pub fn region(place: &Image, [x, y, z]: [u32; 3], size: [u32; 3]) -> Region {
    Region { level: place.level, origin: [x, y, place.layer + z], size }
}

#[derive(Clone)]
struct Home {
    texture: pipe::TextureRef,
    /// The texture's level that is the resource's level 0, and its shape.
    first_level: u32,
    shape: Shape,
    /// A bit for each slot that has ever held an image, and so may not read as zero.
    used: u128,
    /// An EGL image may be made of part of it, which must keep its pixels when the texture gets new ones.
    is_exported: bool,
}

/// What sampling needs to know, kept until the images or the level range change.
#[derive(Clone)]
struct View {
    texture: pipe::TextureRef,
    first_level: u32,
    last_level: u32,
    has_mipmaps: bool,
    format: &'static InternalFormat,
    is_integer: bool,
    is_unsized: bool,
}

/// The parameters that a sampler object does not override.
#[derive(Clone, Copy, PartialEq)]
pub struct ViewParameters {
    pub base_level: u32,
    pub max_level: u32,
    pub swizzle: [Swizzle; 4],
}

pub struct Texture {
    kind: TextureKind,
    pub sampler: SamplerState,
    parameters: ViewParameters,
    /// 0 unless the storage is immutable.
    pub immutable_levels: u32,
    /// Whether a change to the base level makes the other levels anew.
    pub generates_mipmaps: bool,
    /// The x, y, width and height that `OES_draw_texture` draws.
    pub crop: [i32; 4],
    images: Vec<Option<TexImage>>,
    home: Option<Home>,
    /// The inner `None` is an incomplete texture.
    view: Option<Option<View>>,
}

/// The length of a full mipmap chain.
pub fn level_count(kind: TextureKind, [width, height, depth]: [u32; 3]) -> u32 {
    let largest = width.max(height).max(if kind == TextureKind::D3 { depth } else { 1 });
    largest.max(1).ilog2() + 1
}

impl Texture {
    pub fn new(kind: TextureKind) -> Self {
        Self {
            kind,
            sampler: SamplerState::default(),
            parameters: ViewParameters { base_level: 0, max_level: 1000, swizzle: Swizzle::IDENTITY },
            immutable_levels: 0,
            generates_mipmaps: false,
            crop: [0; 4],
            images: Vec::new(),
            home: None,
            view: None,
        }
    }

    pub fn parameters(&self) -> ViewParameters {
        self.parameters
    }

    pub fn set_parameters(&mut self, parameters: ViewParameters) {
        (self.parameters, self.view) = (parameters, None);
    }

    fn faces(&self) -> u32 {
        if self.kind == TextureKind::Cube { 6 } else { 1 }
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

    fn set_image(&mut self, slot: Slot, image: TexImage) {
        let index = self.index(slot);
        if self.images.len() <= index {
            self.images.resize(index + 1, None);
        }
        if let (Some(home), Some(place)) = (&mut self.home, &image.place)
            && Arc::ptr_eq(&home.texture, &place.texture)
        {
            home.used |= 1 << index;
        }
        (self.images[index], self.view) = (Some(image), None);
    }

    fn minified(&self, shape: Shape, levels: u32) -> Shape {
        let [width, height, depth] = shape.size.map(|extent| (extent >> levels).max(1));
        Shape { size: [width, height, if self.kind == TextureKind::D3 { depth } else { shape.size[2] }], ..shape }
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
        base..=max.min(base + level_count(self.kind, shape.size) - 1)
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

    fn allocate(gpu: &Gpu, kind: TextureKind, shape: Shape, levels: u32) -> Result<pipe::TextureRef> {
        let format = gpu.storage_format(shape.format.storage, Usage::Sample);
        let format = format.ok_or_else(|| error!(OUT_OF_MEMORY, "the device cannot store this format"))?;
        let [width, height, depth] = shape.size;
        let layers = if kind == TextureKind::Cube { 6 } else { depth };
        Ok(gpu.device.create_texture(&TextureDesc { kind, format, width, height, layers, levels, samples: 1 })?)
    }

    fn new_home(&self, gpu: &Gpu, first_level: u32, shape: Shape, levels: u32) -> Result<Home> {
        Ok(Home {
            texture: Self::allocate(gpu, self.kind, shape, levels)?,
            first_level,
            shape,
            used: 0,
            is_exported: false,
        })
    }

    fn place_in(&self, home: &Home, slot: Slot, shape: Shape) -> Option<Image> {
        let level = slot.level.checked_sub(home.first_level).filter(|&level| level < home.texture.desc().levels)?;
        let fits = self.minified(home.shape, level) == shape;
        fits.then(|| Image { texture: home.texture.clone(), level, layer: slot.face })
    }

    /// Replaces one image with what `fill` writes over zeros; over anything, if it writes `everything`.
    pub fn define(
        &mut self,
        gpu: &mut Gpu,
        slot: Slot,
        mut image: TexImage,
        everything: bool,
        fill: impl FnOnce(&mut Gpu, &Image) -> Result,
    ) -> Result {
        let shape = image.shape;
        if !shape.size.contains(&0) {
            let is_free = |home: &&Home| (everything && !home.is_exported) || home.used & 1 << self.index(slot) == 0;
            let usable = self.home.as_ref().filter(is_free);
            let mut new_home = None;
            let place = if let Some(place) = usable.and_then(|home| self.place_in(home, slot, shape)) {
                place
            } else if self.home.as_ref().is_none_or(|home| slot.level <= home.first_level.max(self.base_level())) {
                let expects_mipmaps =
                    slot.level > 0 || (self.sampler.mip_filter.is_some() && self.parameters.max_level > 0);
                let levels = if expects_mipmaps { level_count(self.kind, shape.size) } else { 1 };
                let texture = new_home.insert(self.new_home(gpu, slot.level, shape, levels)?).texture.clone();
                Image { texture, level: 0, layer: slot.face }
            } else {
                let kind = if self.kind == TextureKind::Cube { TextureKind::D2 } else { self.kind };
                Image { texture: Self::allocate(gpu, kind, shape, 1)?, level: 0, layer: 0 }
            };
            fill(gpu, &place)?;
            self.home = new_home.or(self.home.take());
            image.place = Some(place);
        }
        self.set_image(slot, image);
        // A home that nothing lives in would only hold on to memory.
        let places = || self.images.iter().flatten().filter_map(|image| image.place.as_ref());
        self.home.take_if(|home| !places().any(|place| Arc::ptr_eq(&place.texture, &home.texture)));
        Ok(())
    }

    /// Makes `home` the home, and these levels of it the images.
    fn adopt_levels(&mut self, home: Home, levels: RangeInclusive<u32>, is_unsized: bool) {
        self.home = Some(home.clone());
        for slot in self.slots(levels) {
            let shape = self.minified(home.shape, slot.level - home.first_level);
            self.set_image(slot, TexImage { shape, is_unsized, place: self.place_in(&home, slot, shape) });
        }
    }

    pub fn make_immutable(&mut self, gpu: &Gpu, shape: Shape, levels: u32) -> Result {
        let home = self.new_home(gpu, 0, shape, levels)?;
        self.clear();
        self.adopt_levels(home, 0..=levels - 1, false);
        self.immutable_levels = levels;
        Ok(())
    }

    pub fn clear(&mut self) {
        (self.images, self.home, self.view) = (Vec::new(), None, None);
    }

    /// Makes an image that lives in someone else's resource the only one.
    pub fn borrow_image(&mut self, format: &'static InternalFormat, place: Image) {
        let [width, height] = place.size();
        let shape = Shape { format, size: [width, height, 1] };
        self.clear();
        self.set_image(Slot { level: 0, face: 0 }, TexImage { shape, is_unsized: false, place: Some(place) });
    }

    /// A home with room for `levels`, into which the images up to level `last_kept` have been copied.
    fn gather(&self, gpu: &mut Gpu, shared: &Shared, levels: &RangeInclusive<u32>, last_kept: u32) -> Result<Home> {
        let (first, last) = (*levels.start(), *levels.end());
        let shape = self.image(Slot { level: first, face: 0 }).expect("the base level is defined").shape;
        let holds =
            |home: &Home, level| self.place_in(home, Slot { level, face: 0 }, self.minified(shape, level - first));
        let home = match &self.home {
            Some(home) if holds(home, first).is_some() && holds(home, last).is_some() => home.clone(),
            _ => self.new_home(gpu, first, shape, last - first + 1)?,
        };
        let mut has_moved = false;
        for slot in self.slots(first..=last_kept) {
            if let Some(TexImage { shape, place: Some(from), .. }) = self.image(slot)
                && let Some(to) = self.place_in(&home, slot, *shape).filter(|to| to != from)
            {
                let whole = |place| region(place, [0; 3], shape.size);
                gpu.pipe.copy_texture(&from.texture, &whole(from), &to.texture, &whole(&to))?;
                has_moved = true;
            }
        }
        if has_moved {
            shared.image_changed();
            // The application does not know of these copies, so it will not flush them for its other contexts.
            if shared.has_peers() {
                gpu.pipe.flush();
            }
        }
        Ok(home)
    }

    pub fn generate_mipmaps(&mut self, gpu: &mut Gpu, shared: &Shared) -> Result {
        let Some(&TexImage { shape, is_unsized, .. }) = self.base_image() else { return Ok(()) };
        let levels = self.mipmap_levels(shape);
        let (first, last) = (*levels.start(), *levels.end());
        if first < last {
            let home = self.gather(gpu, shared, &levels, first)?;
            gpu.pipe.generate_mipmaps(&home.texture, first - home.first_level..=last - home.first_level)?;
            self.adopt_levels(home, levels, is_unsized);
            shared.image_changed();
        }
        Ok(())
    }

    /// Call this when a command has changed an image.
    pub fn follow_change(&mut self, gpu: &mut Gpu, shared: &Shared, slot: Slot) -> Result {
        let can_be_written = |image: &TexImage| image.place.as_ref().is_some_and(|p| !p.format().info().compressed);
        if self.generates_mipmaps && slot.level == self.base_level() && self.image(slot).is_some_and(can_be_written) {
            self.generate_mipmaps(gpu, shared)?;
        }
        Ok(())
    }

    #[cold]
    fn make_view(&mut self, gpu: &mut Gpu, shared: &Shared) -> Result<Option<View>> {
        let Some(&TexImage { shape, is_unsized, .. }) = self.base_image() else { return Ok(None) };
        let complete = self.complete_levels();
        let has_mipmaps = complete.is_some();
        let levels = complete.unwrap_or(self.base_level()..=self.base_level());
        let (first, last) = (*levels.start(), *levels.end());
        if first < last || self.faces() > 1 {
            let home = self.gather(gpu, shared, &levels, last)?;
            self.adopt_levels(home, levels, is_unsized);
        }
        Ok(self.base_image().and_then(|image| image.place.as_ref()).map(|place| View {
            texture: place.texture.clone(),
            first_level: place.level,
            last_level: place.level + last - first,
            has_mipmaps,
            format: shape.format,
            is_integer: shape.format.storage.is_integer(),
            is_unsized,
        }))
    }

    /// Moves the images to where sampling will want them, so that they can be shared where they are.
    pub fn prepare_export(&mut self, gpu: &mut Gpu, shared: &Shared) -> Result {
        self.view = Some(self.make_view(gpu, shared)?);
        self.home.iter_mut().for_each(|home| home.is_exported = true);
        Ok(())
    }

    /// What a shader sees through a sampler object or the texture's own parameters; `None` if incomplete.
    #[inline]
    pub fn sampled(
        &mut self,
        gpu: &mut Gpu,
        shared: &Shared,
        sampler: Option<&SamplerState>,
        is_shadow_lookup: bool,
    ) -> Result<Option<SampledTexture>> {
        if self.view.is_none() {
            self.view = Some(self.make_view(gpu, shared)?);
        }
        let Some(Some(view)) = &self.view else { return Ok(None) };
        let sampler = sampler.unwrap_or(&self.sampler);
        let has_depth = view.format.has_depth();
        // OES_depth_texture's unsized formats can be filtered, and read as luminance.
        let can_filter = !view.is_integer && (!has_depth || sampler.compares || view.is_unsized);
        if (sampler.mip_filter.is_some() && !view.has_mipmaps) || (!can_filter && sampler.interpolates()) {
            return Ok(None);
        }
        let swizzle = self.parameters.swizzle.map(|swizzle| match swizzle {
            Swizzle::Y | Swizzle::Z if has_depth && view.is_unsized => Swizzle::X,
            Swizzle::W if view.format.base == gl::RGB => Swizzle::One,
            other => other,
        });
        Ok(Some(SampledTexture {
            texture: view.texture.clone(),
            first_level: view.first_level,
            last_level: view.last_level,
            swizzle,
            decode_srgb: sampler.decode_srgb,
            sampler: sampler.to_pipe(has_depth && is_shadow_lookup),
        }))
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
