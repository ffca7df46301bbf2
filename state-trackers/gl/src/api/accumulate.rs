//! The accumulation buffer.

use tepui_pipe::{Aspects, Framebuffer, Rect};

use super::read_pixels::Readable;
use crate::core::Context;
use crate::core::accumulate::Accumulation;
use crate::core::framebuffer::Binding;
use crate::error::Result;
use crate::gl;

pub fn accum(context: &mut Context, operation: u32, value: f32) -> Result {
    let (reads, bias, kept) = match operation {
        gl::ACCUM => (true, 0.0, 1.0),
        gl::LOAD => (true, 0.0, 0.0),
        gl::ADD => (false, value, 1.0),
        gl::MULT => (false, 0.0, value),
        gl::RETURN => (false, 0.0, 0.0),
        _ => bad_enum!(operation, "an operation on the accumulation buffer"),
    };
    let Some(buffer) = context.accumulation_buffer()? else {
        bail!(INVALID_OPERATION, "there is no accumulation buffer")
    };
    let [draw, read] = [Binding::Draw, Binding::Read]
        .map(|binding| context.drawable(binding).map(|drawable| std::sync::Arc::as_ptr(&drawable.color).addr()));
    ensure!(context.read_framebuffer == 0 && draw == read, INVALID_OPERATION, "the read and draw framebuffers differ");
    context.prepare_framebuffer()?;
    if context.skips_rendering() || context.fixed.enabled.rasterizer_discard {
        return Ok(());
    }
    if operation == gl::RETURN {
        let (framebuffer, masks) = (context.derived.state.framebuffer.clone(), context.fixed.color_masks);
        return context.accumulate(
            framebuffer,
            &masks,
            &Accumulation { source: Some(&buffer.texture), scale: value, bias, kept },
        );
    }
    let [width, height] = buffer.size();
    let colors = match reads {
        true => Readable::new(context, Aspects::COLOR)?.clip(&mut context.gpu, Rect::of_size(width, height))?,
        false => None,
    };
    let mut framebuffer = Framebuffer { width, height, samples: 1, ..Framebuffer::default() };
    framebuffer.colors[0] = Some(buffer);
    let source = colors.as_ref().map(|(texture, ..)| texture);
    context.accumulate(
        framebuffer,
        &[0xf],
        &Accumulation { source, scale: if reads { value } else { 0.0 }, bias, kept },
    )
}
