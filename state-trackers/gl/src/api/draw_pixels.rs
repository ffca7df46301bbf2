//! The raster position, and the commands that draw there.

use std::array::from_fn;

use tepui_pipe::{Aspects, Format, Region};

use super::pixels::source;
use super::read_pixels::Readable;
use super::state::checked_box;
use super::value::{Values, color, many, one};
use crate::core::fixed::rect;
use crate::core::formats::ClientFormat;
use crate::core::{Context, pixels};
use crate::error::Result;
use crate::gl;
use crate::memory::In;

/// An image is drawn in parts of up to this many pixels on a side, so that it may be larger than a texture.
const PART: u32 = 2048;

pub fn raster_pos<const N: usize>(context: &mut Context, given: [f32; N]) -> Result {
    context.set_raster_position(from_fn(|i| given.get(i).copied().unwrap_or(f32::from(i == 3))))
}

pub fn window_pos<const N: usize>(context: &mut Context, given: [f32; N]) -> Result {
    context.set_window_position(from_fn(|i| given.get(i).copied().unwrap_or(0.0)));
    Ok(())
}

pub fn pixel_zoom(context: &mut Context, x: f32, y: f32) -> Result {
    context.pixel_zoom = [x, y];
    Ok(())
}

/// Fails unless these aspects can be drawn.
fn check_targets(context: &mut Context, aspects: Aspects) -> Result {
    context.active_assemblies()?;
    context.prepare_framebuffer()?;
    let framebuffer = &context.derived.state.framebuffer;
    for (aspect, image, what) in
        [(Aspects::DEPTH, &framebuffer.depth, "depth"), (Aspects::STENCIL, &framebuffer.stencil, "stencil")]
    {
        ensure!(
            !aspects.contains(aspect) || image.is_some(),
            INVALID_OPERATION,
            "the draw framebuffer has no {what} buffer"
        );
    }
    Ok(())
}

fn checked_size(width: i32, height: i32) -> Result<[u32; 3]> {
    checked_box(0, 0, width, height).map(|_| [width as u32, height as u32, 1])
}

pub fn bitmap(
    context: &mut Context,
    width: i32,
    height: i32,
    origin_x: f32,
    origin_y: f32,
    move_x: f32,
    move_y: f32,
    bits: In<u8>,
) -> Result {
    let (size, client) = (checked_size(width, height)?, ClientFormat::new(gl::COLOR_INDEX, gl::BITMAP)?);
    check_targets(context, Aspects::COLOR)?;
    let source = source(context, context.unpack.for_dimensions(false).footprint(client, size)?, bits)?;
    let [x, y, z, w] = context.raster_position.window;
    if context.renders_at_raster_position(gl::BITMAP_TOKEN)
        && let Some(source) = source
    {
        // A position that was meant to be whole may have come out of its matrices just below.
        let corner = [x - origin_x, y - origin_y].map(|side| (side + 1e-4).floor());
        let bits = source.bits(&mut context.gpu)?;
        context.draw_bitmap(corner, width as usize, &bits)?;
    }
    if context.raster_position.is_valid {
        context.raster_position.window = [x + move_x, y + move_y, z, w];
    }
    Ok(())
}

pub fn draw_pixels(context: &mut Context, width: i32, height: i32, format: u32, kind: u32, pixels: In<u8>) -> Result {
    let is_integer = ClientFormat::new(format, gl::UNSIGNED_INT).is_ok_and(|client| client.is_integer());
    ensure!(!is_integer, INVALID_OPERATION, "integer colours cannot be drawn");
    let (whole, client) = (checked_size(width, height)?, ClientFormat::new(format, kind)?);
    check_targets(context, client.aspects())?;
    let store = context.unpack.for_dimensions(false);
    let source = source(context, store.footprint(client, whole)?, pixels)?;
    let Some(mut source) = source.filter(|_| context.renders_at_raster_position(gl::DRAW_PIXEL_TOKEN)) else {
        return Ok(());
    };
    let starts = |extent: u32| (0..extent).step_by(PART as usize);
    for offset in starts(whole[1]).flat_map(|y| starts(whole[0]).map(move |x| [x, y])) {
        let size @ [width, height] = [0, 1].map(|axis| PART.min(whole[axis] - offset[axis]));
        if context.zoomed(offset, size).1.is_empty() {
            continue;
        }
        let region = Region { level: 0, origin: [0; 3], size: [width, height, 1] };
        source.footprint = store.for_part(whole, [offset[0], offset[1], 0]).footprint(client, region.size)?;
        let texture = context.gpu.scratch_image(source.format(&context.pixel_transfer), size)?;
        source.write_to(&mut context.gpu, &context.pixel_transfer, &texture, &region)?;
        context.draw_image(texture, client.aspects(), offset)?;
    }
    Ok(())
}

pub fn copy_pixels(context: &mut Context, x: i32, y: i32, width: i32, height: i32, kind: u32) -> Result {
    let (aspects, widest) = match kind {
        gl::COLOR => (Aspects::COLOR, Format::Rgba32Float),
        gl::DEPTH => (Aspects::DEPTH, Format::D32Float),
        gl::STENCIL => (Aspects::STENCIL, Format::S8Uint),
        gl::DEPTH_STENCIL => (Aspects::DEPTH | Aspects::STENCIL, Format::D32FloatS8),
        _ => bad_enum!(kind, "a kind of pixels"),
    };
    let area = rect(checked_box(x, y, width, height)?);
    check_targets(context, aspects)?;
    let source = Readable::new(context, aspects)?;
    if !context.renders_at_raster_position(gl::COPY_PIXEL_TOKEN) {
        return Ok(());
    }
    let Some((from, region, offset)) = source.clip(&mut context.gpu, area)? else { return Ok(()) };
    let format = if context.pixel_transfer.changes(widest) { widest } else { source.format() };
    let texture = context.gpu.scratch_image(format, [region.size[0], region.size[1]])?;
    let whole = Region { level: 0, origin: [0; 3], ..region };
    pixels::copy(&mut context.gpu, &context.pixel_transfer, (&from, &region), (&texture, &whole))?;
    context.draw_image(texture, aspects, offset)
}

pub(super) fn raster_position_state(context: &Context, name: u32) -> Option<Values> {
    let at = &context.raster_position;
    Some(match name {
        gl::CURRENT_RASTER_POSITION => many(at.window),
        gl::CURRENT_RASTER_POSITION_VALID => one(at.is_valid),
        gl::CURRENT_RASTER_DISTANCE => one(at.distance),
        gl::CURRENT_RASTER_COLOR => color(at.colors[0]),
        gl::CURRENT_RASTER_SECONDARY_COLOR => color(at.colors[1]),
        // No framebuffer holds indices, so it never changes.
        gl::CURRENT_RASTER_INDEX => one(1.0f32),
        gl::CURRENT_RASTER_TEXTURE_COORDS => many(*at.coords.get(context.active_unit)?),
        gl::ZOOM_X => one(context.pixel_zoom[0]),
        gl::ZOOM_Y => one(context.pixel_zoom[1]),
        _ => return None,
    })
}
