//! Selection and feedback.

use super::unsigned;
use super::value::{Values, one};
use crate::core::Context;
use crate::core::render_mode::{Diversion, FeedbackBuffer, MAX_NAME_STACK_DEPTH, Tape};
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub fn render_mode(context: &mut Context, mode: u32) -> Result<i32> {
    let (diversion, has_buffer) = match mode {
        gl::RENDER => (None, true),
        gl::SELECT => (Some(Diversion::Select), context.selection.buffer.is_some()),
        gl::FEEDBACK => (Some(Diversion::Feedback), context.feedback_buffer.is_some()),
        _ => bad_enum!(mode, "a render mode"),
    };
    ensure!(has_buffer, INVALID_OPERATION, "no buffer has been given for {}", gl::Named(mode));
    let count = match context.set_diversion(diversion) {
        Some(Diversion::Select) => context.selection.finish(),
        Some(Diversion::Feedback) => context.feedback_buffer.as_mut().and_then(FeedbackBuffer::finish),
        _ => Some(0),
    };
    Ok(count.map_or(-1, |count| count as i32))
}

fn tape<T: Copy>(context: &Context, user: Diversion, size: i32, start: Out<T>) -> Result<Tape<T>> {
    ensure!(context.diversion != Some(user), INVALID_OPERATION, "the buffer is in use");
    ensure!(size == 0 || !start.is_null(), INVALID_VALUE, "a pointer is null");
    Ok(Tape::new(start, unsigned(size, "the size")?))
}

pub fn select_buffer(context: &mut Context, size: i32, buffer: Out<u32>) -> Result {
    context.selection.buffer = Some(tape(context, Diversion::Select, size, buffer)?);
    Ok(())
}

pub fn feedback_buffer(context: &mut Context, size: i32, kind: u32, buffer: Out<f32>) -> Result {
    if !(gl::_2D..=gl::_4D_COLOR_TEXTURE).contains(&kind) {
        bad_enum!(kind, "a type of feedback");
    }
    context.feedback_buffer = Some(FeedbackBuffer { tape: tape(context, Diversion::Feedback, size, buffer)?, kind });
    Ok(())
}

pub fn pass_through(context: &mut Context, value: f32) -> Result {
    if let Some(buffer) = context.feedback_buffer.as_mut().filter(|_| context.diversion == Some(Diversion::Feedback)) {
        buffer.token(gl::PASS_THROUGH_TOKEN);
        buffer.value(value);
    }
    Ok(())
}

/// The name stack is left alone except while selecting. `check` is given its depth.
fn change_names(
    context: &mut Context,
    check: impl FnOnce(usize) -> Result,
    change: impl FnOnce(&mut Vec<u32>),
) -> Result {
    if context.diversion == Some(Diversion::Select) {
        check(context.selection.names.len())?;
        context.selection.settle();
        change(&mut context.selection.names);
    }
    Ok(())
}

pub fn init_names(context: &mut Context) -> Result {
    change_names(context, |_| Ok(()), Vec::clear)
}

pub fn push_name(context: &mut Context, name: u32) -> Result {
    let check = |depth| {
        ensure!(depth < MAX_NAME_STACK_DEPTH, STACK_OVERFLOW, "the stack already has {depth} names");
        Ok(())
    };
    change_names(context, check, |names| names.push(name))
}

pub fn pop_name(context: &mut Context) -> Result {
    let check = |depth| {
        ensure!(depth > 0, STACK_UNDERFLOW, "the name stack is empty");
        Ok(())
    };
    change_names(context, check, |names| names.truncate(names.len() - 1))
}

pub fn load_name(context: &mut Context, name: u32) -> Result {
    let check = |depth| {
        ensure!(depth > 0, INVALID_OPERATION, "there is no name to replace");
        Ok(())
    };
    change_names(context, check, |names| names.iter_mut().rev().take(1).for_each(|top| *top = name))
}

/// The address that `glGetPointerv` gives.
pub(super) fn render_mode_pointer(context: &Context, name: u32) -> Option<usize> {
    match name {
        gl::SELECTION_BUFFER_POINTER => Some(context.selection.buffer.as_ref().map_or(0, |tape| tape.start.address())),
        gl::FEEDBACK_BUFFER_POINTER => {
            Some(context.feedback_buffer.as_ref().map_or(0, |buffer| buffer.tape.start.address()))
        }
        _ => None,
    }
}

pub(super) fn render_mode_state(context: &Context, name: u32) -> Option<Values> {
    let feedback = context.feedback_buffer.as_ref();
    Some(match name {
        gl::RENDER_MODE => one(match context.diversion {
            Some(Diversion::Select) => gl::SELECT,
            Some(Diversion::Feedback) => gl::FEEDBACK,
            _ => gl::RENDER,
        }),
        gl::NAME_STACK_DEPTH => one(context.selection.names.len()),
        gl::MAX_NAME_STACK_DEPTH => one(MAX_NAME_STACK_DEPTH),
        gl::SELECTION_BUFFER_SIZE => one(context.selection.buffer.as_ref().map_or(0, |tape| tape.size)),
        gl::FEEDBACK_BUFFER_SIZE => one(feedback.map_or(0, |buffer| buffer.tape.size)),
        gl::FEEDBACK_BUFFER_TYPE => one(feedback.map_or(gl::_2D, |buffer| buffer.kind)),
        _ => return None,
    })
}
