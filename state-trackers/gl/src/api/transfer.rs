//! Checks that the commands which move pixels have in common.

use tepui_pipe::TextureKind;

use super::unsigned;
use crate::core::buffer::Buffer;
use crate::core::formats::{InternalFormat, Transfer, Uses};
use crate::core::pixels::{Footprint, Memory};
use crate::core::texture::{Shape, Slot, TexImage, Texture, TextureRef};
use crate::core::{Context, Ref};
use crate::error::Result;
use crate::gl::{self, Named};

/// Fails unless each of the two enums is one that some transfer has.
pub fn check_format_and_type(context: &Context, format: u32, kind: u32) -> Result {
    if !Transfer::all(context.features).any(|transfer| transfer.format == format) {
        bad_enum!(format, "a pixel format");
    }
    if !Transfer::all(context.features).any(|transfer| transfer.kind == kind) {
        bad_enum!(kind, "a pixel type");
    }
    Ok(())
}

pub fn find_transfer(context: &Context, format: u32, kind: u32) -> Result<&'static Transfer> {
    check_format_and_type(context, format, kind)?;
    let transfer = Transfer::all(context.features).find(|transfer| (transfer.format, transfer.kind) == (format, kind));
    transfer.ok_or_else(|| error!(INVALID_OPERATION, "{} does not go with {}", Named(format), Named(kind)))
}

/// A sized format, as a command that loads plain pixels knows them. In OpenGL ES 1, ETC1 is not among them.
pub fn format_for_pixels(context: &Context, name: u32) -> Option<&'static InternalFormat> {
    InternalFormat::find(context.features, name, Uses::TEXTURE)
        .filter(|_| !(context.is_es1() && name == gl::ETC1_RGB8_OES))
}

/// The bound pixel buffer, with `address` as an offset into it; or else the client's `pointer`.
pub fn pixel_memory<P>(
    buffer: &Option<Ref<Buffer>>,
    address: usize,
    pointer: P,
    footprint: &Footprint,
    element_bytes: usize,
) -> Result<Memory<P>> {
    let Some(buffer) = buffer else { return Ok(Memory::Client(pointer)) };
    let storage = buffer.lock().unmapped()?.clone();
    ensure!(
        address.is_multiple_of(element_bytes),
        INVALID_OPERATION,
        "offset {address} is not a multiple of {element_bytes}"
    );
    let (end, size) = (address.saturating_add(footprint.bytes.end), storage.size());
    ensure!(
        footprint.bytes.is_empty() || end <= size,
        INVALID_OPERATION,
        "the pixels end at {end}, and the buffer at {size}"
    );
    Ok(Memory::Buffer(storage, address))
}

/// The largest width, height and depth of level 0.
pub fn max_size(context: &Context, kind: TextureKind) -> [u32; 3] {
    let caps = &context.caps;
    match kind {
        TextureKind::D2 | TextureKind::Cube => [caps.max_texture_size, caps.max_texture_size, 1],
        TextureKind::D2Array => [caps.max_texture_size, caps.max_texture_size, caps.max_array_layers],
        TextureKind::D3 => [caps.max_3d_texture_size; 3],
    }
}

pub fn checked_level(context: &Context, kind: TextureKind, level: i32) -> Result<u32> {
    let (level, last) = (unsigned(level, "the level")?, max_size(context, kind)[0].ilog2());
    ensure!(level <= last, INVALID_VALUE, "level {level} is past the last possible one, {last}");
    Ok(level)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dimensions {
    Two,
    Three,
}

/// The kind of texture and the face that an image target names.
pub fn image_target(dimensions: Dimensions, target: u32) -> Result<(TextureKind, u32)> {
    Ok(match (dimensions, target) {
        (Dimensions::Two, gl::TEXTURE_2D) => (TextureKind::D2, 0),
        (Dimensions::Two, gl::TEXTURE_CUBE_MAP_POSITIVE_X..=gl::TEXTURE_CUBE_MAP_NEGATIVE_Z) => {
            (TextureKind::Cube, target - gl::TEXTURE_CUBE_MAP_POSITIVE_X)
        }
        (Dimensions::Three, gl::TEXTURE_2D_ARRAY) => (TextureKind::D2Array, 0),
        (Dimensions::Three, gl::TEXTURE_3D) => (TextureKind::D3, 0),
        _ => bad_enum!(target, "a target of this command"),
    })
}

pub fn checked_extent([width, height, depth]: [i32; 3]) -> Result<[u32; 3]> {
    Ok([unsigned(width, "the width")?, unsigned(height, "the height")?, unsigned(depth, "the depth")?])
}

/// One image of a bound texture.
pub struct Destination {
    pub texture: TextureRef,
    pub slot: Slot,
}

impl Destination {
    pub fn new(context: &Context, dimensions: Dimensions, target: u32, level: i32) -> Result<Self> {
        let (kind, face) = image_target(dimensions, target)?;
        let level = checked_level(context, kind, level)?;
        Ok(Self { texture: context.bound_texture(kind).clone(), slot: Slot { level, face } })
    }

    /// The size of a new image.
    pub fn checked_size(&self, context: &Context, size: [i32; 3], border: i32) -> Result<[u32; 3]> {
        let (kind, size) = (self.texture.kind, checked_extent(size)?);
        let mut limit = max_size(context, kind);
        let shrinking = if kind == TextureKind::D3 { 3 } else { 2 };
        limit[..shrinking].iter_mut().for_each(|extent| *extent >>= self.slot.level);
        ensure!(
            (0..3).all(|i| size[i] <= limit[i]),
            INVALID_VALUE,
            "size {size:?} is over this level's limit, {limit:?}"
        );
        ensure!(kind != TextureKind::Cube || size[0] == size[1], INVALID_VALUE, "a cube map's faces must be square");
        ensure!(border == 0, INVALID_VALUE, "the border is not 0");
        Ok(size)
    }

    /// Whether a texture of this kind can hold the format.
    pub fn check_format(&self, shape: Shape) -> Result {
        let (kind, format) = (self.texture.kind, shape.format);
        let is_allowed = match kind {
            TextureKind::D3 => !format.has_depth() && !format.is_compressed(),
            TextureKind::D2Array => format.name != gl::ETC1_RGB8_OES,
            TextureKind::D2 | TextureKind::Cube => true,
        };
        ensure!(is_allowed, INVALID_OPERATION, "a texture of this target cannot hold {}", Named(format.name));
        Ok(())
    }

    /// The existing image, and the origin of a box that lies inside it.
    pub fn part(&self, offset: [i32; 3], size: [u32; 3]) -> Result<(TexImage, [u32; 3])> {
        ensure!(offset.iter().all(|&offset| offset >= 0), INVALID_VALUE, "offset {offset:?} is negative");
        let origin = offset.map(i32::cast_unsigned);
        let image = self.texture.lock().image(self.slot).cloned();
        let image =
            image.ok_or_else(|| error!(INVALID_OPERATION, "level {} has not been specified", self.slot.level))?;
        let whole = image.shape.size;
        let is_inside = (0..3).all(|i| origin[i] + size[i] <= whole[i]);
        ensure!(is_inside, INVALID_VALUE, "{size:?} texels from {origin:?} reach outside an image of {whole:?}");
        Ok((image, origin))
    }
}

pub fn check_mutable(texture: &Texture) -> Result {
    ensure!(texture.immutable_levels == 0, INVALID_OPERATION, "the texture's storage is immutable");
    Ok(())
}
