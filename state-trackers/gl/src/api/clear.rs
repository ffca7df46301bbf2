//! Clearing the draw framebuffer.

use tepui_pipe::{Aspects, Clear, ClearColor, Framebuffer, Image, MAX_COLOR_TARGETS};

use super::{index_below, unsigned};
use crate::core::Context;
use crate::core::fixed::saturate;
use crate::core::window_buffers::points_of;
use crate::error::Result;
use crate::gl;
use crate::memory::In;

pub fn clear_color(context: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) -> Result {
    context.fixed.clear_color = [red, green, blue, alpha];
    Ok(())
}

/// The colour's bits are kept, and are what an integer buffer is cleared to.
pub fn clear_color_iui(context: &mut Context, red: u32, green: u32, blue: u32, alpha: u32) -> Result {
    context.fixed.clear_color = [red, green, blue, alpha].map(f32::from_bits);
    Ok(())
}

pub fn clear_color_ii(context: &mut Context, red: i32, green: i32, blue: i32, alpha: i32) -> Result {
    clear_color_iui(context, red as u32, green as u32, blue as u32, alpha as u32)
}

pub fn clear_accum(context: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) -> Result {
    context.fixed.clear_accumulation = [red, green, blue, alpha].map(|value| value.clamp(-1.0, 1.0));
    Ok(())
}

pub fn clear_index(context: &mut Context, index: f32) -> Result {
    context.fixed.clear_index = index;
    Ok(())
}

pub fn clear_depth(context: &mut Context, depth: f64) -> Result {
    clear_depthf(context, depth as f32)
}

pub fn clear_depthf(context: &mut Context, depth: f32) -> Result {
    context.fixed.clear_depth = saturate(depth);
    Ok(())
}

pub fn clear_stencil(context: &mut Context, stencil: i32) -> Result {
    context.fixed.clear_stencil = stencil;
    Ok(())
}

pub(super) fn aspects_of(mask: u32) -> Result<Aspects> {
    let known = gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT;
    ensure!(mask & !known == 0, INVALID_VALUE, "mask {mask:#x} has unknown bits");
    let mut aspects = Aspects::empty();
    aspects.set(Aspects::COLOR, mask & gl::COLOR_BUFFER_BIT != 0);
    aspects.set(Aspects::DEPTH, mask & gl::DEPTH_BUFFER_BIT != 0);
    aspects.set(Aspects::STENCIL, mask & gl::STENCIL_BUFFER_BIT != 0);
    Ok(aspects)
}

/// What a command asks for, before the write masks apply.
#[derive(Default)]
struct Request {
    /// A bit for each draw buffer.
    buffers: u32,
    color: [u32; 4],
    /// `None` if the colour is for any buffer.
    is_integer: Option<bool>,
    depth: Option<f32>,
    stencil: Option<i32>,
}

fn perform(context: &mut Context, request: Request) -> Result {
    context.prepare_framebuffer()?;
    let (fixed, framebuffer) = (&context.fixed, &context.derived.state.framebuffer);
    // Clearing with the wrong kind of value is undefined; here it leaves the buffer alone.
    let color = |buffer: usize| {
        let is_integer = framebuffer.colors[buffer].as_ref()?.format().is_integer();
        let suits = request.is_integer.is_none_or(|given| given == is_integer);
        let is_cleared = suits && request.buffers >> buffer & 1 != 0 && fixed.color_masks[buffer] != 0;
        is_cleared.then_some(ClearColor { value: request.color, write_mask: fixed.color_masks[buffer] })
    };
    let stencil_mask = fixed.stencil[0].write_mask as u8;
    let clear = Clear {
        colors: std::array::from_fn(color),
        depth: request.depth.filter(|_| fixed.depth_write).map(saturate),
        stencil: request.stencil.filter(|_| stencil_mask != 0).map(|value| (value as u8, stencil_mask)),
        scissor: fixed.pipe_scissor(),
    };
    if !fixed.enabled.rasterizer_discard && !context.skips_rendering() {
        context.gpu.pipe.clear(framebuffer, &clear)?;
        // Draws reach only the layers that all attachments have, but a clear reaches every one.
        for (image, layers) in context.deeper_attachments(framebuffer.layers) {
            let mut alone = Framebuffer { layers, ..framebuffer.clone() };
            for place in alone.colors.iter_mut().chain([&mut alone.depth, &mut alone.stencil]) {
                place.take_if(|other| *other != image);
            }
            context.gpu.pipe.clear(&alone, &clear)?;
        }
    }
    Ok(())
}

pub fn clear(context: &mut Context, mask: u32) -> Result {
    let accumulation = if context.is_compatibility() { mask & gl::ACCUM_BUFFER_BIT } else { 0 };
    let (aspects, fixed) = (aspects_of(mask & !accumulation)?, &context.fixed);
    let request = Request {
        buffers: if aspects.contains(Aspects::COLOR) { !0 } else { 0 },
        color: fixed.clear_color.map(f32::to_bits),
        is_integer: (!context.is_desktop()).then_some(false),
        depth: aspects.contains(Aspects::DEPTH).then_some(fixed.clear_depth),
        stencil: aspects.contains(Aspects::STENCIL).then_some(fixed.clear_stencil),
    };
    perform(context, request)?;
    if accumulation != 0 { clear_accumulation_buffer(context) } else { Ok(()) }
}

fn clear_accumulation_buffer(context: &mut Context) -> Result {
    let image = context
        .accumulation_buffer()?
        .filter(|_| !context.fixed.enabled.rasterizer_discard && !context.skips_rendering());
    let Some([width, height]) = image.as_ref().map(Image::size) else { return Ok(()) };
    let mut framebuffer = Framebuffer { width, height, samples: 1, layers: 1, ..Framebuffer::default() };
    let mut clear = Clear { scissor: context.fixed.pipe_scissor(), ..Clear::default() };
    framebuffer.colors[0] = image;
    clear.colors[0] = Some(ClearColor { value: context.fixed.clear_accumulation.map(f32::to_bits), write_mask: 0xf });
    Ok(context.gpu.pipe.clear(&framebuffer, &clear)?)
}

fn color_request(context: &Context, index: i32, color: [u32; 4], is_integer: bool) -> Result<Request> {
    let index = index_below(unsigned(index, "the draw buffer")?, MAX_COLOR_TARGETS, "draw buffer")?;
    let stands_for_two = points_of(context.framebuffers[context.draw_framebuffer].draw_buffers[0]).len() == 2;
    let buffers = if stands_for_two { 0b11 * u32::from(index == 0) } else { 1 << index };
    Ok(Request { buffers, color, is_integer: Some(is_integer), ..Request::default() })
}

fn depth_stencil_request(index: i32, depth: Option<f32>, stencil: Option<i32>) -> Result<Request> {
    ensure!(index == 0, INVALID_VALUE, "the draw buffer must be 0 for depth and stencil, not {index}");
    Ok(Request { depth, stencil, ..Request::default() })
}

pub fn clear_bufferfv(context: &mut Context, buffer: u32, index: i32, values: In<f32>) -> Result {
    let request = match buffer {
        gl::COLOR => color_request(context, index, values.array()?.map(f32::to_bits), false)?,
        gl::DEPTH => depth_stencil_request(index, Some(values.array::<1>()?[0]), None)?,
        _ => bad_enum!(buffer, "GL_COLOR or GL_DEPTH"),
    };
    perform(context, request)
}

pub fn clear_bufferiv(context: &mut Context, buffer: u32, index: i32, values: In<i32>) -> Result {
    let request = match buffer {
        gl::COLOR => color_request(context, index, values.array()?.map(i32::cast_unsigned), true)?,
        gl::STENCIL => depth_stencil_request(index, None, Some(values.array::<1>()?[0]))?,
        _ => bad_enum!(buffer, "GL_COLOR or GL_STENCIL"),
    };
    perform(context, request)
}

pub fn clear_bufferuiv(context: &mut Context, buffer: u32, index: i32, values: In<u32>) -> Result {
    if buffer != gl::COLOR {
        bad_enum!(buffer, "GL_COLOR");
    }
    let request = color_request(context, index, values.array()?, true)?;
    perform(context, request)
}

pub fn clear_bufferfi(context: &mut Context, buffer: u32, index: i32, depth: f32, stencil: i32) -> Result {
    if buffer != gl::DEPTH_STENCIL {
        bad_enum!(buffer, "GL_DEPTH_STENCIL");
    }
    perform(context, depth_stencil_request(index, Some(depth), Some(stencil))?)
}
