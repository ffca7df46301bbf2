//! Clearing the draw framebuffer.

use tepui_pipe::{Aspects, Clear, ClearColor, MAX_COLOR_TARGETS};

use super::{index_below, unsigned};
use crate::core::Context;
use crate::core::fixed::saturate;
use crate::error::Result;
use crate::gl;
use crate::memory::In;

pub fn clear_color(context: &mut Context, red: f32, green: f32, blue: f32, alpha: f32) -> Result {
    context.fixed.clear_color = [red, green, blue, alpha];
    Ok(())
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
    is_integer: bool,
    depth: Option<f32>,
    stencil: Option<i32>,
}

fn perform(context: &mut Context, request: Request) -> Result {
    context.prepare_framebuffer()?;
    let (fixed, framebuffer) = (&context.fixed, &context.derived.state.framebuffer);
    // Clearing with the wrong kind of value is undefined; here it leaves the buffer alone.
    let color = |buffer: usize| {
        let suits = framebuffer.colors[buffer].as_ref()?.format().is_integer() == request.is_integer;
        let is_cleared = suits && request.buffers >> buffer & 1 != 0 && fixed.color_mask != 0;
        is_cleared.then_some(ClearColor { value: request.color, write_mask: fixed.color_mask })
    };
    let stencil_mask = fixed.stencil[0].write_mask as u8;
    let clear = Clear {
        colors: std::array::from_fn(color),
        depth: request.depth.filter(|_| fixed.depth_write).map(saturate),
        stencil: request.stencil.filter(|_| stencil_mask != 0).map(|value| (value as u8, stencil_mask)),
        scissor: fixed.pipe_scissor(),
    };
    if !fixed.enabled.rasterizer_discard {
        context.gpu.pipe.clear(framebuffer, &clear)?;
    }
    Ok(())
}

pub fn clear(context: &mut Context, mask: u32) -> Result {
    let (aspects, fixed) = (aspects_of(mask)?, &context.fixed);
    let request = Request {
        buffers: if aspects.contains(Aspects::COLOR) { !0 } else { 0 },
        color: fixed.clear_color.map(f32::to_bits),
        is_integer: false,
        depth: aspects.contains(Aspects::DEPTH).then_some(fixed.clear_depth),
        stencil: aspects.contains(Aspects::STENCIL).then_some(fixed.clear_stencil),
    };
    perform(context, request)
}

fn color_request(index: i32, color: [u32; 4], is_integer: bool) -> Result<Request> {
    let index = index_below(unsigned(index, "the draw buffer")?, MAX_COLOR_TARGETS, "draw buffer")?;
    Ok(Request { buffers: 1 << index, color, is_integer, ..Request::default() })
}

fn depth_stencil_request(index: i32, depth: Option<f32>, stencil: Option<i32>) -> Result<Request> {
    ensure!(index == 0, INVALID_VALUE, "the draw buffer must be 0 for depth and stencil, not {index}");
    Ok(Request { depth, stencil, ..Request::default() })
}

pub fn clear_bufferfv(context: &mut Context, buffer: u32, index: i32, values: In<f32>) -> Result {
    let request = match buffer {
        gl::COLOR => color_request(index, values.array()?.map(f32::to_bits), false)?,
        gl::DEPTH => depth_stencil_request(index, Some(values.array::<1>()?[0]), None)?,
        _ => bad_enum!(buffer, "GL_COLOR or GL_DEPTH"),
    };
    perform(context, request)
}

pub fn clear_bufferiv(context: &mut Context, buffer: u32, index: i32, values: In<i32>) -> Result {
    let request = match buffer {
        gl::COLOR => color_request(index, values.array()?.map(i32::cast_unsigned), true)?,
        gl::STENCIL => depth_stencil_request(index, None, Some(values.array::<1>()?[0]))?,
        _ => bad_enum!(buffer, "GL_COLOR or GL_STENCIL"),
    };
    perform(context, request)
}

pub fn clear_bufferuiv(context: &mut Context, buffer: u32, index: i32, values: In<u32>) -> Result {
    if buffer != gl::COLOR {
        bad_enum!(buffer, "GL_COLOR");
    }
    perform(context, color_request(index, values.array()?, true)?)
}

pub fn clear_bufferfi(context: &mut Context, buffer: u32, index: i32, depth: f32, stencil: i32) -> Result {
    if buffer != gl::DEPTH_STENCIL {
        bad_enum!(buffer, "GL_DEPTH_STENCIL");
    }
    perform(context, depth_stencil_request(index, Some(depth), Some(stencil))?)
}
