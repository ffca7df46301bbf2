//! Choosing the colour buffers that are drawn to and read from.

use tepui_pipe::{Changed, MAX_COLOR_TARGETS};

use super::framebuffer::{is_color_attachment, points};
use super::unsigned;
use crate::Buffering;
use crate::core::Context;
use crate::core::framebuffer::Binding;
use crate::core::window_buffers::{BACK, points_of};
use crate::error::Result;
use crate::gl::{self, Named};
use crate::memory::In;

/// Checks a draw or read buffer against the framebuffer that is bound.
fn check_buffer(context: &Context, binding: Binding, buffer: u32) -> Result {
    let is_default = context.framebuffer_name(binding) == 0;
    let is_window_buffer = match buffer {
        gl::FRONT_LEFT..=gl::FRONT_AND_BACK if context.is_desktop() => true,
        gl::AUX0..=gl::AUX3 => context.is_compatibility(),
        _ => buffer == gl::BACK,
    };
    if is_window_buffer {
        ensure!(is_default, INVALID_OPERATION, "a framebuffer object has no {}", Named(buffer));
        let is_single = context.drawable(binding).is_some_and(|drawable| drawable.buffering == Buffering::Single);
        let exists = points_of(buffer).iter().any(|&point| point != BACK || !is_single || !context.is_desktop());
        ensure!(exists, INVALID_OPERATION, "the drawable has no {}", Named(buffer));
    } else if is_color_attachment(buffer) {
        ensure!(!is_default, INVALID_OPERATION, "the default framebuffer has no {}", Named(buffer));
        points(buffer)?;
    } else if buffer != gl::NONE {
        bad_enum!(buffer, "a colour buffer");
    }
    Ok(())
}

fn select(context: &mut Context, buffers: &[u32]) -> Result {
    let chosen = std::array::from_fn(|index| buffers.get(index).copied().unwrap_or(gl::NONE));
    context.framebuffers[context.draw_framebuffer].draw_buffers = chosen;
    context.invalidate(Changed::FRAMEBUFFER);
    Ok(())
}

pub fn draw_buffer(context: &mut Context, buffer: u32) -> Result {
    check_buffer(context, Binding::Draw, buffer)?;
    select(context, &[buffer])
}

pub fn draw_buffers(context: &mut Context, count: i32, buffers: In<u32>) -> Result {
    let count = unsigned(count, "the count")?;
    ensure!(count <= MAX_COLOR_TARGETS, INVALID_VALUE, "there are only {MAX_COLOR_TARGETS} draw buffers");
    let (is_desktop, mut chosen) = (context.is_desktop(), [gl::NONE; MAX_COLOR_TARGETS]);
    for (index, buffer) in buffers.values(count)?.enumerate() {
        // OpenGL 4.5 allows GL_BACK by itself, as OpenGL ES always has, and programs rely on that.
        let is_lone_back = buffer == gl::BACK && count == 1 && context.draw_framebuffer == 0;
        if is_desktop && matches!(buffer, gl::FRONT..=gl::FRONT_AND_BACK) && !is_lone_back {
            bad_enum!(buffer, "one colour buffer");
        }
        check_buffer(context, Binding::Draw, buffer)?;
        let is_allowed = if is_desktop {
            buffer == gl::NONE || !chosen.contains(&buffer)
        } else {
            !is_color_attachment(buffer) || buffer == gl::COLOR_ATTACHMENT0 + index as u32
        };
        ensure!(is_allowed, INVALID_OPERATION, "draw buffer {index} cannot be {}", Named(buffer));
        chosen[index] = buffer;
    }
    let has_any_number = is_desktop || context.draw_framebuffer != 0;
    ensure!(has_any_number || count == 1, INVALID_OPERATION, "the default framebuffer has exactly one draw buffer");
    select(context, &chosen)
}

pub fn read_buffer(context: &mut Context, buffer: u32) -> Result {
    check_buffer(context, Binding::Read, buffer)?;
    match context.read_framebuffer {
        0 => context.select_window_read_buffer(buffer)?,
        object => context.framebuffers[object].read_buffer = buffer,
    }
    Ok(())
}
