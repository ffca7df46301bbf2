//! Commands that load a texture from plain pixels.

use tepui_pipe::{Aspects, Image};

use super::commands;
use crate::api::pixels::{check_format_and_type, find_transfer, source};
use crate::api::transfer::Dimensions::{self, One, Three, Two};
use crate::api::transfer::{Destination, check_mutable, check_whole_blocks, checked_extent};
use crate::core::Context;
use crate::core::Gpu;
use crate::core::formats::{ClientFormat, InternalFormat, Transfer, Uses};
use crate::core::pixels::{PixelStore, PixelTransfer, Source};
use crate::core::texture::{Shape, Target, TexImage, region};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::In;

/// An internal format, as a command that loads plain pixels knows them. In OpenGL ES 1, ETC1 is not among them.
pub(super) fn format_for_pixels(context: &Context, name: u32) -> Option<&'static InternalFormat> {
    InternalFormat::find(context.features, name, Uses::TEXTURE)
        .filter(|_| !(context.is_es1() && name == gl::ETC1_RGB8_OES))
}

/// Whether OpenGL ES lets a name stand for a format that the type of the pixels chooses.
pub(super) fn is_unsized_in_es(context: &Context, name: u32) -> bool {
    Transfer::all(context.features).any(|transfer| transfer.allows_unsized && transfer.format == name)
}

pub(super) fn check_takes_plain_pixels(format: &InternalFormat) -> Result {
    ensure!(
        format.storage.can_be_encoded(),
        INVALID_OPERATION,
        "pixels cannot be compressed to {}",
        Named(format.name)
    );
    Ok(())
}

fn check_loads(can_load: bool, internal: u32, client: &ClientFormat) -> Result {
    let (format, kind) = (Named(client.format), Named(client.kind));
    ensure!(can_load, INVALID_OPERATION, "{} cannot be loaded from {format} and {kind}", Named(internal));
    Ok(())
}

/// Desktop OpenGL converts within three classes: depth, integer colour and other colour.
fn check_same_class(format: &InternalFormat, client: &ClientFormat) -> Result {
    let class = (client.aspects().contains(Aspects::DEPTH), client.is_integer());
    let is_alike = class == (format.has_depth(), format.storage.is_integer());
    check_loads(is_alike && client.format != gl::STENCIL_INDEX, format.name, client)
}

/// A new image's format, that of its pixels, and whether the one was implied by the other.
fn formats(
    context: &Context,
    internal: u32,
    format: u32,
    kind: u32,
) -> Result<(&'static InternalFormat, ClientFormat, bool)> {
    let find = |name| format_for_pixels(context, name);
    let unknown = || error!(INVALID_VALUE, "{} is not an internal format", Named(internal));
    if context.is_desktop() {
        let (client, format) = (ClientFormat::new(format, kind)?, find(internal).ok_or_else(unknown)?);
        return check_same_class(format, &client).map(|()| (format, client, false));
    }
    // OpenGL ES 1 finds fault with the internal format first.
    if !context.is_es1() {
        check_format_and_type(context, format, kind)?;
    }
    let is_unsized = is_unsized_in_es(context, internal);
    if !is_unsized && find(internal).is_none() {
        return Err(unknown());
    }
    let transfer = find_transfer(context, format, kind)?;
    let sized = match is_unsized {
        true => {
            transfer.targets.first().filter(|_| transfer.allows_unsized && internal == format).and_then(|&n| find(n))
        }
        false => find(internal).filter(|sized| transfer.can_load(sized)),
    };
    check_loads(sized.is_some(), internal, &transfer.client_format())?;
    Ok((sized.ok_or_else(unknown)?, transfer.client_format(), is_unsized))
}

/// `size` is as `pipe` has it.
fn unpacked(
    context: &Context,
    (target, store): (Target, PixelStore),
    client: ClientFormat,
    size: [u32; 3],
    pixels: In<u8>,
) -> Result<Option<Source>> {
    let footprint = store.footprint(client, target.swap_axes(size))?;
    source(context, if target == Target::D1Array { footprint.rows_as_layers() } else { footprint }, pixels)
}

/// Replaces an image with what `fill` writes, which is all of it if `everything`.
pub(super) fn define(
    context: &mut Context,
    to: &Destination,
    image: TexImage,
    everything: bool,
    fill: impl FnOnce(&mut Gpu, &PixelTransfer, &Image) -> Result,
) -> Result {
    let mut texture = to.texture.lock();
    check_mutable(&texture)?;
    let transfer = &context.pixel_transfer;
    texture.define(&mut context.gpu, to.slot, image, everything, |gpu, place| fill(gpu, transfer, place))?;
    context.shared.image_changed();
    Ok(())
}

/// Call this when plain pixels have replaced a box of an image.
pub(super) fn finish_update(context: &mut Context, to: &Destination, origin: [u32; 3], size: [u32; 3]) -> Result {
    let mut texture = to.texture.lock();
    texture.forget_blocks(to.slot, origin, size);
    if context.is_desktop() {
        texture.cut_out(&mut context.gpu, to.slot, origin, size)?;
    }
    texture.follow_change(&mut context.gpu, &context.shared, to.slot)
}

fn tex_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    internal: u32,
    (outer, border): ([i32; 3], i32),
    (format, kind, pixels): (u32, u32, In<u8>),
) -> Result {
    let to = Destination::or_proxy(context, dimensions, target, level)?;
    let size = to.checked_size(context, outer, border)?;
    let (format, client, is_unsized) = formats(context, internal, format, kind)?;
    to.check_format(format)?;
    check_takes_plain_pixels(format)?;
    ensure!(border == 0 || !format.is_compressed(), INVALID_OPERATION, "a compressed image cannot have a border");
    let shape = Shape::new(format, size);
    if to.is_proxy {
        return to.set_proxy(context, Some(shape));
    }
    let store = context.unpack.for_dimensions(dimensions == Three).for_part(checked_extent(outer)?, to.border(border));
    let source = unpacked(context, (to.texture.kind, store), client, size, pixels)?;
    let image = TexImage { shape, is_unsized, place: None };
    define(context, &to, image, source.is_some(), |gpu, transfer, place| match &source {
        Some(source) => source.write_to(gpu, transfer, &place.texture, &region(place, [0; 3], size)),
        None => Ok(()),
    })?;
    finish_update(context, &to, [0; 3], size)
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
    let transfer = if context.is_desktop() { None } else { Some(find_transfer(context, format, kind)?) };
    let client = transfer.map_or_else(|| ClientFormat::new(format, kind), |transfer| Ok(transfer.client_format()))?;
    let (image, origin, size) = to.part(offset, size)?;
    let stored = image.shape.format;
    match transfer {
        None => check_same_class(stored, &client)?,
        // An unsized format takes any of the types that it could have been specified with.
        Some(transfer) => {
            let is_alike = image.is_unsized && transfer.allows_unsized && stored.base == format;
            check_loads(is_alike || transfer.can_load(stored), stored.name, &client)?;
        }
    }
    check_takes_plain_pixels(stored)?;
    check_whole_blocks(image.shape, origin, size)?;
    let store = context.unpack.for_dimensions(dimensions == Three);
    let source = unpacked(context, (to.texture.kind, store), client, size, pixels)?;
    let (Some(source), Some(place)) = (source, &image.place) else { return Ok(()) };
    source.write_to(&mut context.gpu, &context.pixel_transfer, &place.texture, &region(place, origin, size))?;
    finish_update(context, &to, origin, size)
}

commands! {
    tex_image1d(target: u32, level: i32, internal: i32, w: i32, border: i32, format: u32, kind: u32, data: In<u8>)
        => tex_image((One, target, level), internal as u32, ([w, 1, 1], border), (format, kind, data));
    tex_image2d(target: u32, level: i32, internal: i32, w: i32, h: i32, border: i32, format: u32, kind: u32, data: In<u8>)
        => tex_image((Two, target, level), internal as u32, ([w, h, 1], border), (format, kind, data));
    tex_image3d(
        target: u32, level: i32, internal: i32, w: i32, h: i32, d: i32, border: i32, format: u32, kind: u32, data: In<u8>
    ) => tex_image((Three, target, level), internal as u32, ([w, h, d], border), (format, kind, data));
    tex_sub_image1d(target: u32, level: i32, x: i32, w: i32, format: u32, kind: u32, data: In<u8>)
        => tex_sub_image((One, target, level), [x, 0, 0], [w, 1, 1], (format, kind, data));
    tex_sub_image2d(target: u32, level: i32, x: i32, y: i32, w: i32, h: i32, format: u32, kind: u32, data: In<u8>)
        => tex_sub_image((Two, target, level), [x, y, 0], [w, h, 1], (format, kind, data));
    tex_sub_image3d(
        target: u32, level: i32, x: i32, y: i32, z: i32, w: i32, h: i32, d: i32, format: u32, kind: u32, data: In<u8>
    ) => tex_sub_image((Three, target, level), [x, y, z], [w, h, d], (format, kind, data));
}
