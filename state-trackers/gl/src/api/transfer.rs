//! The image that a texture command names, and the checks on its size and place.

use tepui_pipe::Usage;

use super::unsigned;
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::formats::InternalFormat;
use crate::core::texture::{Shape, Slot, Target, TexImage, Texture, TextureRef};
use crate::error::Result;
use crate::gl::{self, Named};

/// The largest width, height and layers of level 0, as `pipe` counts them.
pub fn max_size(context: &Context, target: Target) -> [u32; 3] {
    let (caps, side) = (&context.caps, context.caps.max_texture_size);
    match target {
        Target::D1 => [side, 1, 1],
        Target::D1Array => [side, 1, caps.max_array_layers],
        Target::D2 | Target::Cube | Target::Rectangle | Target::Multisample => [side, side, 1],
        Target::D2Array | Target::MultisampleArray => [side, side, caps.max_array_layers],
        Target::D3 => [caps.max_3d_texture_size; 3],
        Target::Buffer => [caps.max_buffer_texels, 1, 1],
    }
}

pub fn checked_level(context: &Context, target: Target, level: i32) -> Result<u32> {
    let (level, last) = (unsigned(level, "the level")?, target.level_count(max_size(context, target)) - 1);
    ensure!(level <= last, INVALID_VALUE, "level {level} is past the last possible one, {last}");
    Ok(level)
}

/// The targets that a command takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimensions {
    One,
    Two,
    Three,
    TwoMultisample,
    ThreeMultisample,
    /// A buffer texture's, which only queries name.
    None,
}

impl From<Target> for Dimensions {
    fn from(target: Target) -> Self {
        match target {
            Target::D1 => Self::One,
            Target::D2 | Target::Cube | Target::Rectangle | Target::D1Array => Self::Two,
            Target::D3 | Target::D2Array => Self::Three,
            Target::Multisample => Self::TwoMultisample,
            Target::MultisampleArray => Self::ThreeMultisample,
            Target::Buffer => Self::None,
        }
    }
}

pub fn proxied(name: u32) -> Option<Target> {
    Some(match name {
        gl::PROXY_TEXTURE_1D => Target::D1,
        gl::PROXY_TEXTURE_2D => Target::D2,
        gl::PROXY_TEXTURE_3D => Target::D3,
        gl::PROXY_TEXTURE_CUBE_MAP => Target::Cube,
        gl::PROXY_TEXTURE_RECTANGLE => Target::Rectangle,
        gl::PROXY_TEXTURE_1D_ARRAY => Target::D1Array,
        gl::PROXY_TEXTURE_2D_ARRAY => Target::D2Array,
        gl::PROXY_TEXTURE_2D_MULTISAMPLE => Target::Multisample,
        gl::PROXY_TEXTURE_2D_MULTISAMPLE_ARRAY => Target::MultisampleArray,
        _ => return None,
    })
}

/// The texture target and the face that an image target names.
pub fn any_image_target(name: u32) -> Result<(Target, u32)> {
    match name {
        gl::TEXTURE_CUBE_MAP_POSITIVE_X..=gl::TEXTURE_CUBE_MAP_NEGATIVE_Z => {
            Ok((Target::Cube, name - gl::TEXTURE_CUBE_MAP_POSITIVE_X))
        }
        gl::TEXTURE_CUBE_MAP => bad_enum!(name, "the target of one image"),
        _ => Ok((Target::from_gl(name)?, 0)),
    }
}

pub fn check_dimensions(dimensions: Dimensions, name: u32, target: Target) -> Result {
    if dimensions != target.into() {
        bad_enum!(name, "a target of this command");
    }
    Ok(())
}

pub fn image_target(dimensions: Dimensions, name: u32) -> Result<(Target, u32)> {
    let (target, face) = any_image_target(name)?;
    check_dimensions(dimensions, name, target)?;
    Ok((target, face))
}

pub fn checked_extent([width, height, depth]: [i32; 3]) -> Result<[u32; 3]> {
    Ok([unsigned(width, "the width")?, unsigned(height, "the height")?, unsigned(depth, "the depth")?])
}

/// One image of a bound texture, or of its proxy.
pub struct Destination {
    pub texture: TextureRef,
    pub slot: Slot,
    pub is_proxy: bool,
}

impl Destination {
    pub fn of(context: &Context, (target, face): (Target, u32), level: i32, is_proxy: bool) -> Result<Self> {
        let level = checked_level(context, target, level)?;
        Ok(Self { texture: context.bound_texture(target).clone(), slot: Slot { level, face }, is_proxy })
    }

    pub fn new(context: &Context, dimensions: Dimensions, name: u32, level: i32) -> Result<Self> {
        Self::of(context, image_target(dimensions, name)?, level, false)
    }

    pub fn or_proxy(context: &Context, dimensions: Dimensions, name: u32, level: i32) -> Result<Self> {
        let Some(target) = proxied(name) else { return Self::new(context, dimensions, name, level) };
        check_dimensions(dimensions, name, target)?;
        Self::of(context, (target, 0), level, true)
    }

    /// The thickness of a border along each axis.
    pub fn border(&self, border: i32) -> [u32; 3] {
        std::array::from_fn(|axis| if axis < self.texture.kind.axes() { border as u32 } else { 0 })
    }

    fn limit(&self, context: &Context) -> [u32; 3] {
        let mut limit = max_size(context, self.texture.kind);
        limit[..self.texture.kind.axes()].iter_mut().for_each(|extent| *extent >>= self.slot.level);
        limit
    }

    /// The size of a new image, as `pipe` has it and without its border.
    pub fn checked_size(&self, context: &Context, size: [i32; 3], border: i32) -> Result<[u32; 3]> {
        let (target, outer) = (self.texture.kind, checked_extent(size)?);
        let may_have_border = context.is_compatibility() && target.has_mipmaps();
        ensure!(border == 0 || (border == 1 && may_have_border), INVALID_VALUE, "the border cannot be {border}");
        let border = self.border(border);
        ensure!((0..3).all(|i| outer[i] >= 2 * border[i]), INVALID_VALUE, "size {outer:?} has no room for the border");
        let (size, limit) = (target.swap_axes([0, 1, 2].map(|i| outer[i] - 2 * border[i])), self.limit(context));
        ensure!(
            self.is_proxy || (0..3).all(|i| size[i] <= limit[i]),
            INVALID_VALUE,
            "size {outer:?} is over this level's limit, {:?}",
            target.swap_axes(limit)
        );
        ensure!(target != Target::Cube || size[0] == size[1], INVALID_VALUE, "a cube map's faces must be square");
        Ok(size)
    }

    /// Whether a proxy accepts an image, together with the smaller levels that may follow it.
    pub fn has_room_for(&self, context: &Context, shape: Shape) -> bool {
        let (target, limit) = (self.texture.kind, self.limit(context));
        let bytes = || {
            let texel = context.gpu.storage_format(shape.format.storage, Usage::Sample).map_or(0, |f| f.info().bytes);
            let planes = if target == Target::Cube { 6 } else { shape.samples.max(1) };
            let level = shape.size.iter().map(|&extent| u64::from(extent)).product::<u64>() * u64::from(planes);
            level * texel as u64 * if target.has_mipmaps() { 3 } else { 2 } / 2
        };
        (0..3).all(|i| shape.size[i] <= limit[i]) && bytes() <= context.caps.max_texture_bytes
    }

    /// Records what a proxy makes of an image; `None` for one that the caller knows it cannot have.
    pub fn set_proxy(&self, context: &mut Context, shape: Option<Shape>) -> Result {
        let key = (self.texture.kind, self.slot.level);
        match shape.filter(|&shape| self.has_room_for(context, shape)) {
            Some(shape) => context.proxies.insert(key, shape),
            None => context.proxies.remove(&key),
        };
        Ok(())
    }

    /// Whether a texture of this target can hold the format.
    pub fn check_format(&self, format: &InternalFormat) -> Result {
        let is_allowed = match self.texture.kind {
            Target::D1 | Target::D1Array | Target::Rectangle if format.is_compressed() => {
                bad_enum!(format.name, "a format for this target")
            }
            Target::D3 => !format.has_depth() && !format.is_compressed(),
            Target::D2Array => format.name != gl::ETC1_RGB8_OES,
            _ => true,
        };
        ensure!(is_allowed, INVALID_OPERATION, "a texture of this target cannot hold {}", Named(format.name));
        Ok(())
    }

    /// The existing image, and the origin and size as `pipe` has them of a box that lies inside it.
    pub fn part(&self, offset: [i32; 3], size: [u32; 3]) -> Result<(TexImage, [u32; 3], [u32; 3])> {
        ensure!(offset.iter().all(|&offset| offset >= 0), INVALID_VALUE, "offset {offset:?} is negative");
        let (target, origin) = (self.texture.kind, offset.map(i32::cast_unsigned));
        let image = self.texture.lock().image(self.slot).cloned();
        let image =
            image.ok_or_else(|| error!(INVALID_OPERATION, "level {} has not been specified", self.slot.level))?;
        let whole = target.swap_axes(image.shape.size);
        let is_inside = (0..3).all(|i| origin[i] + size[i] <= whole[i]);
        ensure!(is_inside, INVALID_VALUE, "{size:?} texels from {origin:?} reach outside an image of {whole:?}");
        Ok((image, target.swap_axes(origin), target.swap_axes(size)))
    }
}

pub fn check_mutable(texture: &Texture) -> Result {
    ensure!(texture.immutable_levels == 0, INVALID_OPERATION, "the texture's storage is immutable");
    Ok(())
}

pub fn check_whole_blocks(image: Shape, origin: [u32; 3], size: [u32; 3]) -> Result {
    let is_aligned =
        |i: usize| origin[i].is_multiple_of(4) && (size[i].is_multiple_of(4) || origin[i] + size[i] == image.size[i]);
    let is_whole = !image.format.is_compressed() || (is_aligned(0) && is_aligned(1));
    ensure!(is_whole, INVALID_OPERATION, "the region does not consist of whole blocks");
    Ok(())
}
