//! Reading a texture's pixels.

use super::commands;
use crate::api::pixels::{capacity, sink};
use crate::api::transfer::{Destination, any_image_target};
use crate::core::Context;
use crate::core::formats::ClientFormat;
use crate::core::pixels::Packing;
use crate::core::texture::{Target, TexImage, region};
use crate::error::Result;
use crate::gl::Named;
use crate::memory::Out;

pub(super) fn image_to_read(context: &Context, name: u32, level: i32) -> Result<(Destination, Option<TexImage>)> {
    let (target, face) = any_image_target(name)?;
    if target.is_multisample() || target == Target::Buffer {
        bad_enum!(name, "a target that can be read");
    }
    let from = Destination::of(context, (target, face), level, false)?;
    let image = from.texture.lock().image(from.slot).cloned();
    Ok((from, image))
}

fn get_pixels(
    context: &mut Context,
    target: u32,
    level: i32,
    (format, kind): (u32, u32),
    room: (Out<u8>, usize),
) -> Result {
    let (from, image) = image_to_read(context, target, level)?;
    let client = ClientFormat::new(format, kind)?;
    if client.is_index() {
        bad_enum!(format, "a format of a texture's pixels");
    }
    let Some(TexImage { shape, place, .. }) = image else { return Ok(()) };
    let (target, stored) = (from.texture.kind, shape.format.storage);
    let can_read = stored.aspects().contains(client.aspects()) && stored.is_integer() == client.is_integer();
    ensure!(can_read, INVALID_OPERATION, "{} cannot be read as {}", Named(shape.format.name), Named(format));
    let store = context.pack.for_dimensions(matches!(target, Target::D3 | Target::D2Array));
    let footprint = store.footprint(client, target.swap_axes(shape.size))?;
    let footprint = if target == Target::D1Array { footprint.rows_as_layers() } else { footprint };
    let (Some(sink), Some(place)) = (sink(context, footprint, room)?, place) else { return Ok(()) };
    sink.read_from(&mut context.gpu, &place.texture, &region(&place, [0; 3], shape.size), Packing::default())
}

commands! {
    get_tex_image(target: u32, level: i32, format: u32, kind: u32, out: Out<u8>)
        => get_pixels(target, level, (format, kind), (out, usize::MAX));
    getn_tex_image(target: u32, level: i32, format: u32, kind: u32, size: i32, out: Out<u8>)
        => get_pixels(target, level, (format, kind), (out, capacity(size)));
}
