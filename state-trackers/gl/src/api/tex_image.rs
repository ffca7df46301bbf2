//! Commands that give textures storage, and load pixels into it.

use tepui_pipe::{TextureKind, Usage};

use super::palette;
use super::transfer::Dimensions::{self, Three, Two};
use super::transfer::{
    Destination, check_format_and_type, check_mutable, checked_extent, find_transfer, format_for_pixels, pixel_memory,
};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::formats::{InternalFormat, Transfer, Uses};
use crate::core::pixels::{Footprint, Memory, Source};
use crate::core::texture::{Shape, Slot, TexImage, level_count, region};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::In;

/// `None` if there is nothing to load.
fn source(context: &Context, pixels: In<u8>, footprint: Footprint, element_bytes: usize) -> Result<Option<Source>> {
    let memory = pixel_memory(&context.buffers.pixel_unpack, pixels.address(), pixels, &footprint, element_bytes)?;
    let is_absent = footprint.bytes.is_empty() || matches!(memory, Memory::Client(pointer) if pointer.is_null());
    Ok((!is_absent).then_some(Source { memory, footprint }))
}

fn unpacked(
    context: &Context,
    dimensions: Dimensions,
    transfer: &Transfer,
    size: [u32; 3],
    pixels: In<u8>,
) -> Result<Option<Source>> {
    let store = if dimensions == Two { context.unpack.without_images() } else { context.unpack };
    source(context, pixels, store.footprint(transfer.layout, size)?, transfer.element_bytes())
}

fn blocks(context: &Context, shape: Shape, length: i32, data: In<u8>) -> Result<Option<Source>> {
    let footprint = Footprint::compressed(shape.format.storage, shape.size);
    let expected = footprint.bytes.end;
    ensure!(usize::try_from(length) == Ok(expected), INVALID_VALUE, "the image has {expected} bytes, not {length}");
    source(context, data, footprint, 1)
}

/// There is no compressor, so a compressed format takes them only where the device stores it decompressed.
fn check_takes_plain_pixels(context: &Context, format: &InternalFormat) -> Result {
    let is_compressed = context.gpu.storage_format(format.storage, Usage::Sample).is_some_and(|f| f.info().compressed);
    ensure!(!is_compressed, INVALID_OPERATION, "pixels cannot be compressed to {}", Named(format.name));
    Ok(())
}

fn check_whole_blocks(image: Shape, origin: [u32; 3], size: [u32; 3]) -> Result {
    let is_aligned =
        |i: usize| origin[i].is_multiple_of(4) && (size[i].is_multiple_of(4) || origin[i] + size[i] == image.size[i]);
    let is_whole = !image.format.is_compressed() || (is_aligned(0) && is_aligned(1));
    ensure!(is_whole, INVALID_OPERATION, "the region does not consist of whole blocks");
    Ok(())
}

fn define(context: &mut Context, to: &Destination, shape: Shape, is_unsized: bool, source: Option<Source>) -> Result {
    let mut texture = to.texture.lock();
    check_mutable(&texture)?;
    let image = TexImage { shape, is_unsized, place: None };
    texture.define(&mut context.gpu, to.slot, image, source.is_some(), |gpu, place| match &source {
        Some(source) => source.write_to(gpu, &place.texture, &region(place, [0; 3], shape.size)),
        None => Ok(()),
    })?;
    context.shared.image_changed();
    texture.follow_change(&mut context.gpu, &context.shared, to.slot)
}

fn update(
    context: &mut Context,
    to: &Destination,
    image: &TexImage,
    origin: [u32; 3],
    size: [u32; 3],
    source: Option<Source>,
) -> Result {
    let (Some(source), Some(place)) = (source, &image.place) else { return Ok(()) };
    source.write_to(&mut context.gpu, &place.texture, &region(place, origin, size))?;
    to.texture.lock().follow_change(&mut context.gpu, &context.shared, to.slot)
}

fn tex_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    internal: u32,
    size: [i32; 3],
    border: i32,
    (format, kind, pixels): (u32, u32, In<u8>),
) -> Result {
    let to = Destination::new(context, dimensions, target, level)?;
    let size = to.checked_size(context, size, border)?;
    // OpenGL ES 1 finds fault with the internal format first.
    if !context.is_es1() {
        check_format_and_type(context, format, kind)?;
    }
    let is_unsized =
        Transfer::all(context.features).any(|transfer| transfer.allows_unsized && transfer.format == internal);
    let find = |name| format_for_pixels(context, name);
    ensure!(is_unsized || find(internal).is_some(), INVALID_VALUE, "{} is not an internal format", Named(internal));
    let transfer = find_transfer(context, format, kind)?;
    let sized = match is_unsized {
        true => {
            transfer.targets.first().filter(|_| transfer.allows_unsized && internal == format).and_then(|&n| find(n))
        }
        false => find(internal).filter(|sized| transfer.can_load(sized)),
    };
    let Some(format) = sized else {
        bail!(INVALID_OPERATION, "{} cannot be loaded from {} and {}", Named(internal), Named(format), Named(kind));
    };
    let shape = Shape { format, size };
    to.check_format(shape)?;
    check_takes_plain_pixels(context, format)?;
    let source = unpacked(context, dimensions, transfer, size, pixels)?;
    define(context, &to, shape, is_unsized, source)
}

fn tex_sub_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    offset: [i32; 3],
    size: [i32; 3],
    (format, kind, pixels): (u32, u32, In<u8>),
) -> Result {
    let to = Destination::new(context, dimensions, target, level)?;
    let size = checked_extent(size)?;
    let transfer = find_transfer(context, format, kind)?;
    let (image, origin) = to.part(offset, size)?;
    let stored = image.shape.format;
    // An unsized format takes any of the types that it could have been specified with.
    let is_compatible =
        transfer.can_load(stored) || (image.is_unsized && transfer.allows_unsized && stored.base == format);
    ensure!(
        is_compatible,
        INVALID_OPERATION,
        "{} cannot be loaded from {} and {}",
        Named(stored.name),
        Named(format),
        Named(kind)
    );
    check_takes_plain_pixels(context, stored)?;
    check_whole_blocks(image.shape, origin, size)?;
    let source = unpacked(context, dimensions, transfer, size, pixels)?;
    update(context, &to, &image, origin, size, source)
}

fn compressed_format(context: &Context, name: u32) -> Result<&'static InternalFormat> {
    match InternalFormat::find(context.features, name, Uses::TEXTURE) {
        Some(format) if format.is_compressed() => Ok(format),
        _ => bad_enum!(name, "a compressed format"),
    }
}

fn compressed_tex_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    size: [i32; 3],
    border: i32,
    (format, length, data): (u32, i32, In<u8>),
) -> Result {
    if palette::formats(context).any(|paletted| paletted == format) {
        let to = Destination::new(context, dimensions, target, 0)?;
        return palette::load(context, &to, level, to.checked_size(context, size, border)?, (format, length, data));
    }
    let to = Destination::new(context, dimensions, target, level)?;
    let shape = Shape { format: compressed_format(context, format)?, size: to.checked_size(context, size, border)? };
    to.check_format(shape)?;
    let source = blocks(context, shape, length, data)?;
    define(context, &to, shape, false, source)
}

fn compressed_tex_sub_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    offset: [i32; 3],
    size: [i32; 3],
    (format, length, data): (u32, i32, In<u8>),
) -> Result {
    let to = Destination::new(context, dimensions, target, level)?;
    let is_paletted = palette::formats(context).any(|paletted| paletted == format);
    ensure!(!is_paletted, INVALID_OPERATION, "a paletted image cannot be changed in part");
    let (format, size) = (compressed_format(context, format)?, checked_extent(size)?);
    super::unsigned::<u32, _>(length, "the image's size")?;
    let (image, origin) = to.part(offset, size)?;
    ensure!(
        image.shape.format == format,
        INVALID_OPERATION,
        "the image's format is {}",
        Named(image.shape.format.name)
    );
    ensure!(format.name != gl::ETC1_RGB8_OES, INVALID_OPERATION, "an ETC1 image cannot be changed in part");
    check_whole_blocks(image.shape, origin, size)?;
    let source = blocks(context, Shape { format, size }, length, data)?;
    update(context, &to, &image, origin, size, source)
}

fn tex_storage(
    context: &mut Context,
    dimensions: Dimensions,
    target: u32,
    levels: i32,
    internal: u32,
    size: [i32; 3],
) -> Result {
    let kind = TextureKind::from_gl(target)?;
    if matches!(kind, TextureKind::D2 | TextureKind::Cube) != (dimensions == Two) {
        bad_enum!(target, "a target of this command");
    }
    let format =
        InternalFormat::find(context.features, internal, Uses::TEXTURE).filter(|f| f.name != gl::ETC1_RGB8_OES);
    let Some(format) = format else { bad_enum!(internal, "a sized internal format") };
    ensure!(levels > 0 && size.iter().all(|&extent| extent > 0), INVALID_VALUE, "the levels and size must be positive");
    let to = Destination { texture: context.bound_texture(kind).clone(), slot: Slot { level: 0, face: 0 } };
    let shape = Shape { format, size: to.checked_size(context, size, 0)? };
    let most = level_count(kind, shape.size);
    ensure!(levels as u32 <= most, INVALID_OPERATION, "a texture of this size has at most {most} levels, not {levels}");
    to.check_format(shape)?;
    ensure!(to.texture.name != 0, INVALID_OPERATION, "the default texture is bound");
    let mut texture = to.texture.lock();
    check_mutable(&texture)?;
    texture.make_immutable(&context.gpu, shape, levels as u32)?;
    context.shared.image_changed();
    Ok(())
}

/// Declares commands that only regroup their arguments for one of the functions above.
macro_rules! commands {
    ($($name:ident($($parameter:ident: $type:ty),*) => $function:ident($($argument:expr),*);)*) => {$(
        pub fn $name(context: &mut Context, $($parameter: $type),*) -> Result {
            $function(context, $($argument),*)
        }
    )*};
}

commands! {
    tex_image2d(target: u32, level: i32, internal: i32, w: i32, h: i32, border: i32, format: u32, kind: u32, data: In<u8>)
        => tex_image((Two, target, level), internal as u32, [w, h, 1], border, (format, kind, data));
    tex_image3d(
        target: u32, level: i32, internal: i32, w: i32, h: i32, d: i32, border: i32, format: u32, kind: u32, data: In<u8>
    ) => tex_image((Three, target, level), internal as u32, [w, h, d], border, (format, kind, data));
    tex_sub_image2d(target: u32, level: i32, x: i32, y: i32, w: i32, h: i32, format: u32, kind: u32, data: In<u8>)
        => tex_sub_image((Two, target, level), [x, y, 0], [w, h, 1], (format, kind, data));
    tex_sub_image3d(
        target: u32, level: i32, x: i32, y: i32, z: i32, w: i32, h: i32, d: i32, format: u32, kind: u32, data: In<u8>
    ) => tex_sub_image((Three, target, level), [x, y, z], [w, h, d], (format, kind, data));
    compressed_tex_image2d(target: u32, level: i32, format: u32, w: i32, h: i32, border: i32, length: i32, data: In<u8>)
        => compressed_tex_image((Two, target, level), [w, h, 1], border, (format, length, data));
    compressed_tex_image3d(
        target: u32, level: i32, format: u32, w: i32, h: i32, d: i32, border: i32, length: i32, data: In<u8>
    ) => compressed_tex_image((Three, target, level), [w, h, d], border, (format, length, data));
    compressed_tex_sub_image2d(
        target: u32, level: i32, x: i32, y: i32, w: i32, h: i32, format: u32, length: i32, data: In<u8>
    ) => compressed_tex_sub_image((Two, target, level), [x, y, 0], [w, h, 1], (format, length, data));
    compressed_tex_sub_image3d(
        target: u32, level: i32, x: i32, y: i32, z: i32, w: i32, h: i32, d: i32, format: u32, length: i32, data: In<u8>
    ) => compressed_tex_sub_image((Three, target, level), [x, y, z], [w, h, d], (format, length, data));
    tex_storage2d(target: u32, levels: i32, internal: u32, w: i32, h: i32)
        => tex_storage(Two, target, levels, internal, [w, h, 1]);
    tex_storage3d(target: u32, levels: i32, internal: u32, w: i32, h: i32, d: i32)
        => tex_storage(Three, target, levels, internal, [w, h, d]);
}
