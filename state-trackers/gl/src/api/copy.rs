//! Copies from the read framebuffer to the draw framebuffer.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Aspects, Blit, Filter, Format, Image};

use crate::core::Context;
use crate::core::fixed::rect;
use crate::core::formats::component_bits;
use crate::core::framebuffer::{Binding, DEPTH, STENCIL};
use crate::error::Result;
use crate::gl;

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
            context.gpu.pipe.blit(&Blit {
                ignores_srgb: false,
                source,
                source_rect,
                target,
                target_rect,
                aspects,
                filter,
                scissor,
            })?;
        }
    }
    Ok(())
}
