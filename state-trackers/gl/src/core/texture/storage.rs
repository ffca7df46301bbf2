//! Where a texture's images are kept.
//!
//! The API defines a texture one image at a time, and a driver wants them all in one resource. Each
//! image goes into the texture's *home*, a resource shaped by a guess at what will follow, or into
//! one of its own if it does not fit. When the texture is next sampled, the strays are gathered in.

use std::ops::RangeInclusive;
use std::sync::Arc;

use tepui_pipe::{self as pipe, Image, TextureDesc, TextureKind, Usage};

use super::{Shape, Slot, Target, TexImage, Texture, region};
use crate::core::formats::InternalFormat;
use crate::core::{Gpu, Shared};
use crate::error::Result;

#[derive(Clone)]
pub(super) struct Home {
    texture: pipe::TextureRef,
    /// The texture's level that is the resource's level 0, and its shape.
    first_level: u32,
    shape: Shape,
    /// A bit for each slot that has ever held an image, and so may not read as zero.
    used: u128,
    /// An EGL image may be made of part of it, which must keep its pixels when the texture gets new ones.
    is_exported: bool,
}

impl Texture {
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

    fn allocate(gpu: &Gpu, kind: TextureKind, shape: Shape, levels: u32) -> Result<pipe::TextureRef> {
        let format = gpu.storage_format(shape.format.storage, Usage::Sample);
        let format = format.ok_or_else(|| error!(OUT_OF_MEMORY, "the device cannot store this format"))?;
        let [width, height, depth] = shape.size;
        let samples = shape.samples.max(1);
        let layers = if kind == TextureKind::Cube { 6 } else { depth };
        Ok(gpu.device.create_texture(&TextureDesc { kind, format, width, height, layers, levels, samples })?)
    }

    fn new_home(&self, gpu: &Gpu, first_level: u32, shape: Shape, levels: u32) -> Result<Home> {
        Ok(Home {
            texture: Self::allocate(gpu, self.target.kind(), shape, levels)?,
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
                let levels = if expects_mipmaps { self.target.level_count(shape.size) } else { 1 };
                let texture = new_home.insert(self.new_home(gpu, slot.level, shape, levels)?).texture.clone();
                Image { texture, level: 0, layer: slot.face }
            } else {
                let kind = if self.target == Target::Cube { TextureKind::D2 } else { self.target.kind() };
                Image { texture: Self::allocate(gpu, kind, shape, 1)?, level: 0, layer: 0 }
            };
            fill(gpu, &place)?;
            self.home = new_home.or(self.home.take());
            image.place = Some(place);
        }
        self.set_image(slot, image);
        self.blocks.remove(&slot);
        // A home that nothing lives in would only hold on to memory.
        let places = || self.images.iter().flatten().filter_map(|image| image.place.as_ref());
        self.home.take_if(|home| !places().any(|place| Arc::ptr_eq(&place.texture, &home.texture)));
        Ok(())
    }

    /// Makes `home` the home, and these levels of it the images.
    pub(super) fn adopt_levels(&mut self, home: Home, levels: RangeInclusive<u32>, is_unsized: bool) {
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
        self.blocks.clear();
    }

    /// Makes an image that lives in someone else's resource the only one.
    pub fn borrow_image(&mut self, format: &'static InternalFormat, place: Image) {
        let [width, height] = place.size();
        let shape = Shape::new(format, [width, height, 1]);
        self.clear();
        self.set_image(Slot { level: 0, face: 0 }, TexImage { shape, is_unsized: false, place: Some(place) });
    }

    /// A home with room for `levels`, into which the images up to level `last_kept` have been copied.
    pub(super) fn gather(
        &self,
        gpu: &mut Gpu,
        shared: &Shared,
        levels: &RangeInclusive<u32>,
        last_kept: u32,
    ) -> Result<Home> {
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
            self.blocks.retain(|slot, _| !(first + 1..=last).contains(&slot.level));
            shared.image_changed();
        }
        Ok(())
    }

    /// Call this when a command has changed an image.
    pub fn follow_change(&mut self, gpu: &mut Gpu, shared: &Shared, slot: Slot) -> Result {
        if self.generates_mipmaps
            && slot.level == self.base_level()
            && self.image(slot).is_some_and(TexImage::can_be_shrunk)
        {
            self.generate_mipmaps(gpu, shared)?;
        }
        Ok(())
    }

    /// The first layer of a level and the number of layers, all in one resource. `None` if the level is
    /// empty, or is that of a cube map whose faces differ.
    pub fn layers(&mut self, gpu: &mut Gpu, shared: &Shared, level: u32) -> Result<Option<(Image, u32)>> {
        let first = Slot { level, face: 0 };
        let Some(TexImage { shape, is_unsized, place: Some(place) }) = self.image(first).cloned() else {
            return Ok(None);
        };
        if self.target != Target::Cube {
            return Ok(Some((place, shape.size[2])));
        }
        if !self.has_levels(level..=level, shape) {
            return Ok(None);
        }
        let follows = |slot: Slot| {
            self.image(slot).and_then(|image| image.place.as_ref())
                == Some(&Image { layer: slot.face, ..place.clone() })
        };
        if !self.slots(level..=level).all(follows) {
            let home = self.gather(gpu, shared, &(level..=level), level)?;
            self.adopt_levels(home, level..=level, is_unsized);
        }
        Ok(self.image(first).and_then(|image| image.place.clone()).map(|place| (place, 6)))
    }

    /// Moves the images to where sampling will want them, so that they can be shared where they are.
    pub fn prepare_export(&mut self, gpu: &mut Gpu, shared: &Shared) -> Result {
        self.view = Some(self.make_view(gpu, shared)?);
        self.home.iter_mut().for_each(|home| home.is_exported = true);
        Ok(())
    }
}
