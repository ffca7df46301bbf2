//! Copies from the read framebuffer to a texture.

use tepui_pipe::{Aspects, Format, Image, Region};

use super::commands;
use super::image::{check_takes_plain_pixels, define, finish_update, format_for_pixels, is_unsized_in_es};
use crate::api::read_pixels::{Part, Readable};
use crate::api::transfer::Dimensions::{self, One, Three, Two};
use crate::api::transfer::{Destination, check_mutable, check_whole_blocks, checked_extent};
use crate::core::fixed::rect;
use crate::core::formats::{InternalFormat, base_components, component_bits};
use crate::core::pixels::{self, PixelTransfer};
use crate::core::texture::{Shape, Target, TexImage, region};
use crate::core::{Context, Gpu};
use crate::error::Result;
use crate::gl::Named;

/// The sizes in `source` and in `format` of each component that `format` has.
fn paired_bits(source: Format, format: &InternalFormat) -> impl Iterator<Item = (u32, u32)> {
    let pairs = component_bits(source).into_iter().zip(component_bits(format.storage));
    pairs.zip(base_components(format.base)).filter_map(|(pair, is_present)| is_present.then_some(pair))
}

fn check_copyable_in_es(source: Format, format: &InternalFormat) -> Result {
    let name = Named(format.name);
    ensure!(!format.has_depth() && !format.is_compressed(), INVALID_OPERATION, "{name} cannot be copied to");
    ensure!(
        paired_bits(source, format).all(|(bits, _)| bits > 0),
        INVALID_OPERATION,
        "the read buffer lacks components of {name}"
    );
    let (from, to) = (source.info().numeric, format.storage.info().numeric);
    ensure!(from == to, INVALID_OPERATION, "the read buffer's components are {from:?}, and those of {name} are {to:?}");
    Ok(())
}

/// The smallest format with this base that loses nothing of `source`.
fn effective_format(context: &Context, base: u32, source: Format) -> Result<&'static InternalFormat> {
    ensure!(source != Format::Rgb10A2Unorm, INVALID_OPERATION, "no unsized format matches a GL_RGB10_A2 read buffer");
    let candidates = InternalFormat::all(context.features).filter(|format| {
        format.base == base
            && check_copyable_in_es(source, format).is_ok()
            && paired_bits(source, format).all(|(from, to)| from <= to)
    });
    let smallest = candidates.min_by_key(|format| format.storage.info().bytes);
    smallest.ok_or_else(|| error!(INVALID_OPERATION, "the read buffer cannot be copied to {}", Named(base)))
}

/// What a copy to this format reads.
fn source_for(context: &Context, format: &InternalFormat) -> Result<Readable> {
    if !context.is_desktop() {
        let source = Readable::new(context, Aspects::COLOR)?;
        return check_copyable_in_es(source.format(), format).map(|()| source);
    }
    let source = Readable::new(context, format.storage.aspects())?;
    let is_same_class = source.format().is_integer() == format.storage.is_integer();
    ensure!(is_same_class, INVALID_OPERATION, "a copy cannot convert to or from an integer format");
    check_takes_plain_pixels(format).map(|()| source)
}

/// The format of a new image, and whether the read buffer's implied it.
fn new_format(context: &Context, internal: u32) -> Result<(&'static InternalFormat, bool)> {
    // The numbers of components are for `glTexImage` alone.
    let sized = format_for_pixels(context, internal).filter(|_| internal > 4);
    match sized {
        Some(format) if context.is_desktop() => Ok((format, false)),
        Some(format) => {
            let has_same_sizes =
                paired_bits(source_for(context, format)?.format(), format).all(|(from, to)| from == to);
            ensure!(
                has_same_sizes,
                INVALID_OPERATION,
                "the read buffer's component sizes are not those of {}",
                Named(internal)
            );
            Ok((format, false))
        }
        None if is_unsized_in_es(context, internal) => {
            Ok((effective_format(context, internal, Readable::new(context, Aspects::COLOR)?.format())?, true))
        }
        None => bad_enum!(internal, "an internal format"),
    }
}

/// `origin` is where the corner of the whole rectangle goes, of which `part` is what exists.
fn copy(
    gpu: &mut Gpu,
    transfer: &PixelTransfer,
    part: &Part,
    (target, place): (Target, &Image),
    origin: [u32; 3],
) -> Result {
    let (from, source, [dx, dy]) = part;
    let [width, height, _] = source.size;
    let (pieces, size) = if target == Target::D1Array { (height, [width, 1, 1]) } else { (1, source.size) };
    for row in 0..pieces {
        let ([x, y, z], step) = (source.origin, target.swap_axes([*dx, dy + row, 0]));
        let piece = Region { origin: [x, y + row, z], size, ..*source };
        let to = region(place, [0, 1, 2].map(|axis| origin[axis] + step[axis]), size);
        pixels::copy(gpu, transfer, (from, &piece), (&place.texture, &to))?;
    }
    Ok(())
}

fn copy_tex_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    internal: u32,
    [x, y, width, height]: [i32; 4],
    border: i32,
) -> Result {
    let to = Destination::new(context, dimensions, target, level)?;
    let (target, size) = (to.texture.kind, to.checked_size(context, [width, height, 1], border)?);
    let (format, is_unsized) = new_format(context, internal)?;
    let source = source_for(context, format)?;
    to.check_format(format)?;
    ensure!(border == 0 || !format.is_compressed(), INVALID_OPERATION, "a compressed image cannot have a border");
    check_mutable(&to.texture.lock())?;

    let ([left, bottom, _], [width, height, _]) = (to.border(border), target.swap_axes(size));
    let area = [x.saturating_add(left as i32), y.saturating_add(bottom as i32), width as i32, height as i32];
    let part = source.clip(&mut context.gpu, rect(area))?;
    let everything = part.as_ref().is_some_and(|(from, source, _)| {
        let old = to.texture.lock().image(to.slot).and_then(|old| old.place.clone());
        source.size == [width, height, 1] && old.is_none_or(|old| !std::sync::Arc::ptr_eq(&old.texture, from))
    });
    let image = TexImage { shape: Shape::new(format, size), is_unsized, place: None };
    define(context, &to, image, everything, |gpu, transfer, place| {
        part.map_or(Ok(()), |part| copy(gpu, transfer, &part, (target, place), [0; 3]))
    })?;
    finish_update(context, &to, [0; 3], size)
}

fn copy_tex_sub_image(
    context: &mut Context,
    (dimensions, target, level): (Dimensions, u32, i32),
    offset: [i32; 3],
    area: [i32; 4],
) -> Result {
    let to = Destination::new(context, dimensions, target, level)?;
    let size = checked_extent([area[2], area[3], 1])?;
    context.complete_targets(crate::core::framebuffer::Binding::Read)?;
    let (image, origin, size) = to.part(offset, size)?;
    let source = source_for(context, image.shape.format)?;
    check_whole_blocks(image.shape, origin, size)?;
    let (Some(place), Some(part)) = (&image.place, source.clip(&mut context.gpu, rect(area))?) else { return Ok(()) };
    copy(&mut context.gpu, &context.pixel_transfer, &part, (to.texture.kind, place), origin)?;
    finish_update(context, &to, origin, size)
}

commands! {
    copy_tex_image1d(target: u32, level: i32, internal: u32, x: i32, y: i32, w: i32, border: i32)
        => copy_tex_image((One, target, level), internal, [x, y, w, 1], border);
    copy_tex_image2d(target: u32, level: i32, internal: u32, x: i32, y: i32, w: i32, h: i32, border: i32)
        => copy_tex_image((Two, target, level), internal, [x, y, w, h], border);
    copy_tex_sub_image1d(target: u32, level: i32, to_x: i32, x: i32, y: i32, w: i32)
        => copy_tex_sub_image((One, target, level), [to_x, 0, 0], [x, y, w, 1]);
    copy_tex_sub_image2d(target: u32, level: i32, to_x: i32, to_y: i32, x: i32, y: i32, w: i32, h: i32)
        => copy_tex_sub_image((Two, target, level), [to_x, to_y, 0], [x, y, w, h]);
    copy_tex_sub_image3d(target: u32, level: i32, to_x: i32, to_y: i32, to_z: i32, x: i32, y: i32, w: i32, h: i32)
        => copy_tex_sub_image((Three, target, level), [to_x, to_y, to_z], [x, y, w, h]);
}
