//! Copies from the read framebuffer to the draw framebuffer.

use tepui_pipe::format::Numeric;
use tepui_pipe::{Aspects, Blit, Filter, Format, Image, Rect, TextureDesc};

use crate::core::attachment::whole;
use crate::core::fixed::rect;
use crate::core::formats::component_bits;
use crate::core::framebuffer::{Binding, DEPTH, STENCIL};
use crate::core::{Context, Gpu};
use crate::error::Result;
use crate::gl;

/// Formats that differ only in the order of their channels, as a window's may, count as the same.
fn same_format(a: Format, b: Format) -> bool {
    component_bits(a) == component_bits(b) && a.info().numeric == b.info().numeric
}

fn check_samples(is_desktop: bool, samples: [u32; 2], rects: [[i32; 4]; 2]) -> Result {
    if is_desktop {
        let [from, to] = rects.map(|[x0, y0, x1, y1]| [x0.abs_diff(x1), y0.abs_diff(y1)]);
        ensure!(samples.contains(&1) || samples[0] == samples[1], INVALID_OPERATION, "the numbers of samples differ");
        ensure!(samples == [1, 1] || from == to, INVALID_OPERATION, "a blit of several samples cannot scale");
    } else {
        ensure!(samples[1] == 1, INVALID_OPERATION, "the draw framebuffer is multisampled");
        ensure!(
            samples[0] == 1 || rects[0] == rects[1],
            INVALID_OPERATION,
            "a blit that resolves samples cannot move or scale"
        );
    }
    Ok(())
}

/// Desktop OpenGL compares only what both formats have.
fn depths_match(is_desktop: bool, from: Format, to: Format) -> bool {
    let both_have_depth = (from.aspects() & to.aspects()).contains(Aspects::DEPTH);
    let depth = |format: Format| (component_bits(format)[4], format.info().numeric);
    if is_desktop { !both_have_depth || depth(from) == depth(to) } else { same_format(from, to) }
}

/// A copy of `source`, for a blit that would write what it has yet to read.
fn snapshot(gpu: &mut Gpu, source: &Image) -> Result<Image> {
    let ([width, height], samples) = (source.size(), source.texture.desc().samples);
    let copy = whole(&gpu.device.create_texture(&TextureDesc::image(source.format(), width, height, samples))?);
    gpu.pipe.blit(&Blit { source: source.clone(), ..Blit::unscaled(&copy.texture, &copy.texture) })?;
    Ok(copy)
}

fn overlap(rects: [[i32; 4]; 2]) -> bool {
    let [a, b] = rects.map(|[x0, y0, x1, y1]| Rect { x0: x0.min(x1), y0: y0.min(y1), x1: x0.max(x1), y1: y0.max(y1) });
    !a.intersect(b).is_empty()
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
    let (to, from) = (context.draw_targets()?, context.complete_targets(Binding::Read)?);
    let is_desktop = context.is_desktop();
    check_samples(is_desktop, [from.samples, to.samples], [source_rect, target_rect])?;

    let colors = to.colors(&context.framebuffers[context.draw_framebuffer].draw_buffers);
    let mut copies: Vec<(&Image, &Image, Aspects)> = Vec::new();
    if aspects.contains(Aspects::COLOR)
        && let Some(source) = from.color(context.framebuffers[context.read_framebuffer].read_buffer)
    {
        for target in colors.iter().flatten() {
            check_color_blit(source.format(), target.format(), filter, from.samples > 1 && !is_desktop)?;
            copies.push((source, target, Aspects::COLOR));
        }
    }
    for (point, aspect) in [(DEPTH, Aspects::DEPTH), (STENCIL, Aspects::STENCIL)] {
        if let (true, Some(source), Some(target)) = (aspects.contains(aspect), &from.images[point], &to.images[point]) {
            ensure!(
                depths_match(is_desktop, source.format(), target.format()),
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
        is_desktop || copies.iter().all(|(source, target, _)| source != target),
        INVALID_OPERATION,
        "the source is also the target"
    );

    if [source_rect, target_rect].iter().all(|[x0, y0, x1, y1]| x0 != x1 && y0 != y1) && !context.skips_rendering() {
        let bounds = rect([0, 0, to.size[0] as i32, to.size[1] as i32]);
        for (source, target, aspects) in copies {
            // The framebuffer ends where its smallest attachment does.
            let scissor = match context.fixed.pipe_scissor() {
                Some(scissor) => Some(scissor.intersect(bounds)),
                None => (target.size() != to.size).then_some(bounds),
            };
            let is_in_the_way = source == target && overlap([source_rect, target_rect]);
            let source = if is_in_the_way { snapshot(&mut context.gpu, source)? } else { source.clone() };
            let (target, ignores_srgb) = (target.clone(), !context.fixed.enabled.framebuffer_srgb);
            context.gpu.pipe.blit(&Blit {
                ignores_srgb,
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
