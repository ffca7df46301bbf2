//! Copies from the read framebuffer to a texture or to the draw framebuffer.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Aspects, Blit, Filter, Format, Image};

use super::read_pixels::single_sampled_surface;
use super::transfer::{Destination, Dimensions, check_mutable, checked_extent, format_for_pixels};
use crate::core::Context;
use crate::core::fixed::rect;
use crate::core::formats::{InternalFormat, Transfer, base_components, component_bits};
use crate::core::framebuffer::{Binding, DEPTH, STENCIL};
use crate::core::texture::{Shape, TexImage, region};
use crate::error::Result;
use crate::gl::{self, Named};

/// The sizes in `source` and in `format` of each component that `format` has.
fn paired_bits(source: Format, format: &InternalFormat) -> impl Iterator<Item = (u32, u32)> {
    let pairs = component_bits(source).into_iter().zip(component_bits(format.storage));
    pairs.zip(base_components(format.base)).filter_map(|(pair, is_present)| is_present.then_some(pair))
}

fn check_copyable(source: Format, format: &InternalFormat) -> Result {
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
            && check_copyable(source, format).is_ok()
            && paired_bits(source, format).all(|(from, to)| from <= to)
    });
    let smallest = candidates.min_by_key(|format| format.storage.info().bytes);
    smallest.ok_or_else(|| error!(INVALID_OPERATION, "the read buffer cannot be copied to {}", Named(base)))
}

pub fn copy_tex_image2d(
    context: &mut Context,
    target: u32,
    level: i32,
    internal: u32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    border: i32,
) -> Result {
    let to = Destination::new(context, Dimensions::Two, target, level)?;
    let size = to.checked_size(context, [width, height, 1], border)?;
    let sized = format_for_pixels(context, internal);
    if sized.is_none() && !Transfer::all(context.features).any(|t| t.allows_unsized && t.format == internal) {
        bad_enum!(internal, "an internal format");
    }
    let surface = single_sampled_surface(context)?;
    let source = surface.image.format();
    let format = sized.map_or_else(|| effective_format(context, internal, source), Ok)?;
    check_copyable(source, format)?;
    let has_same_sizes = sized.is_none() || paired_bits(source, format).all(|(from, to)| from == to);
    ensure!(
        has_same_sizes,
        INVALID_OPERATION,
        "the read buffer's component sizes are not those of {}",
        Named(internal)
    );

    let mut texture = to.texture.lock();
    check_mutable(&texture)?;
    let image = TexImage { shape: Shape { format, size }, is_unsized: sized.is_none(), place: None };
    let part = surface.clip(&mut context.gpu, rect([x, y, width, height]))?;
    let reads_itself = texture.image(to.slot).is_some_and(|old| old.place.as_ref() == Some(&surface.image));
    let everything = !reads_itself && part.as_ref().is_some_and(|(_, source, _)| source.size == size);
    texture.define(&mut context.gpu, to.slot, image, everything, |gpu, place| {
        let Some((from, source, [x, y])) = part else { return Ok(()) };
        Ok(gpu.pipe.copy_texture(&from, &source, &place.texture, &region(place, [x, y, 0], source.size))?)
    })?;
    context.shared.image_changed();
    texture.follow_change(&mut context.gpu, &context.shared, to.slot)
}

fn copy_tex_sub_image(context: &mut Context, to: Destination, offset: [i32; 3], area: [i32; 4]) -> Result {
    let size = checked_extent([area[2], area[3], 1])?;
    let surface = single_sampled_surface(context)?;
    let (image, [x, y, z]) = to.part(offset, size)?;
    check_copyable(surface.image.format(), image.shape.format)?;
    if let (Some(place), Some((from, source, [dx, dy]))) = (&image.place, surface.clip(&mut context.gpu, rect(area))?) {
        context.gpu.pipe.copy_texture(
            &from,
            &source,
            &place.texture,
            &region(place, [x + dx, y + dy, z], source.size),
        )?;
    }
    to.texture.lock().follow_change(&mut context.gpu, &context.shared, to.slot)
}

pub fn copy_tex_sub_image2d(
    context: &mut Context,
    target: u32,
    level: i32,
    to_x: i32,
    to_y: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
) -> Result {
    let to = Destination::new(context, Dimensions::Two, target, level)?;
    copy_tex_sub_image(context, to, [to_x, to_y, 0], [x, y, width, height])
}

pub fn copy_tex_sub_image3d(
    context: &mut Context,
    target: u32,
    level: i32,
    to_x: i32,
    to_y: i32,
    to_z: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
) -> Result {
    let to = Destination::new(context, Dimensions::Three, target, level)?;
    copy_tex_sub_image(context, to, [to_x, to_y, to_z], [x, y, width, height])
}

/// Formats that differ only in the order of their channels, as a window's may, count as the same.
fn same_format(a: Format, b: Format) -> bool {
    component_bits(a) == component_bits(b) && a.info().numeric == b.info().numeric
}

fn check_color_blit(from: Format, to: Format, filter: Filter, resolves: bool) -> Result {
    let class = |format: Format| Some(format.info().numeric).filter(|n| matches!(n, Numeric::Uint | Numeric::Sint));
    ensure!(class(from) == class(to), INVALID_OPERATION, "a blit cannot convert to or from an integer format");
    ensure!(filter == Filter::Nearest || !from.is_integer(), INVALID_OPERATION, "integers cannot be filtered");
    ensure!(!resolves || same_format(from, to), INVALID_OPERATION, "a blit that resolves samples cannot convert");
    Ok(())
}

pub fn blit_framebuffer(
    context: &mut Context,
    from_x0: i32,
    from_y0: i32,
    from_x1: i32,
    from_y1: i32,
    to_x0: i32,
    to_y0: i32,
    to_x1: i32,
    to_y1: i32,
    mask: u32,
    filter: u32,
) -> Result {
    let (source_rect, target_rect) = ([from_x0, from_y0, from_x1, from_y1], [to_x0, to_y0, to_x1, to_y1]);
    let aspects = super::clear::aspects_of(mask)?;
    let filter = match filter {
        gl::NEAREST => Filter::Nearest,
        gl::LINEAR => Filter::Linear,
        _ => bad_enum!(filter, "a blit's filter"),
    };
    ensure!(
        filter == Filter::Nearest || Aspects::COLOR.contains(aspects),
        INVALID_OPERATION,
        "only colour can be filtered"
    );
    context.prepare_window_for_drawing()?;
    let (from, to) = (context.complete_targets(Binding::Read)?, context.complete_targets(Binding::Draw)?);
    let resolves = from.samples > 1;
    ensure!(to.samples == 1, INVALID_OPERATION, "the draw framebuffer is multisampled");
    ensure!(
        !resolves || source_rect == target_rect,
        INVALID_OPERATION,
        "a blit that resolves samples cannot move or scale"
    );

    let colors = to.colors(&context.framebuffers[context.draw_framebuffer].draw_buffers);
    let mut copies: Vec<(&Image, &Image, Aspects)> = Vec::new();
    if aspects.contains(Aspects::COLOR)
        && let Some(source) = from.color(context.framebuffers[context.read_framebuffer].read_buffer)
    {
        for target in colors.iter().flatten() {
            check_color_blit(source.format(), target.format(), filter, resolves)?;
            copies.push((source, target, Aspects::COLOR));
        }
    }
    for (point, aspect) in [(DEPTH, Aspects::DEPTH), (STENCIL, Aspects::STENCIL)] {
        if let (true, Some(source), Some(target)) = (aspects.contains(aspect), &from.images[point], &to.images[point]) {
            ensure!(
                same_format(source.format(), target.format()),
                INVALID_OPERATION,
                "the depth and stencil formats differ"
            );
            match copies.last_mut() {
                Some((s, t, both)) if (*s, *t) == (source, target) => *both |= aspect,
                _ => copies.push((source, target, aspect)),
            }
        }
    }
    ensure!(
        copies.iter().all(|(source, target, _)| source != target),
        INVALID_OPERATION,
        "the source is also the target"
    );

    if [source_rect, target_rect].iter().all(|[x0, y0, x1, y1]| x0 != x1 && y0 != y1) {
        let bounds = rect([0, 0, to.size[0] as i32, to.size[1] as i32]);
        for (source, target, aspects) in copies {
            // The framebuffer ends where its smallest attachment does.
            let scissor = match context.fixed.pipe_scissor() {
                Some(scissor) => Some(scissor.intersect(bounds)),
                None => (target.size() != to.size).then_some(bounds),
            };
            let (source, target) = (source.clone(), target.clone());
            context.gpu.pipe.blit(&Blit { source, source_rect, target, target_rect, aspects, filter, scissor })?;
        }
    }
    Ok(())
}
