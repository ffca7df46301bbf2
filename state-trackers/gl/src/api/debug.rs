//! `KHR_debug`.

use super::sampler::find_sampler;
use super::sync::sync_name;
use super::{return_text, unsigned};
use crate::core::Context;
use crate::core::debug::{Callback, DebugProc, KINDS, Message, SEVERITIES, SOURCES};
use crate::core::limits::{MAX_DEBUG_GROUP_STACK_DEPTH, MAX_DEBUG_MESSAGE_LENGTH, MAX_LABEL_LENGTH};
use crate::error::{Error, Result};
use crate::gl::{self, Named};
use crate::memory::{In, Out};

fn check_among(value: u32, all: &[u32], role: &str) -> Result {
    if !all.contains(&value) {
        bad_enum!(value, role);
    }
    Ok(())
}

/// A message or label, which must leave room for its terminator within `limit`.
fn limited_text(text: In<u8>, length: i32, limit: usize) -> Result<Vec<u8>> {
    ensure!(length < limit as i32, INVALID_VALUE, "the length, {length}, is not below {limit}");
    let text = text.text(length)?;
    ensure!(text.len() < limit, INVALID_VALUE, "the text's length, {}, is not below {limit}", text.len());
    Ok(text.to_vec())
}

fn application_message(source: u32, kind: u32, id: u32, severity: u32, length: i32, text: In<u8>) -> Result<Message> {
    check_among(
        source,
        &[gl::DEBUG_SOURCE_APPLICATION, gl::DEBUG_SOURCE_THIRD_PARTY],
        "a source of application messages",
    )?;
    check_among(kind, &KINDS, "a message type")?;
    check_among(severity, &SEVERITIES, "a severity")?;
    Ok(Message { source, kind, id, severity, text: limited_text(text, length, MAX_DEBUG_MESSAGE_LENGTH)? })
}

pub fn debug_message_control(
    context: &mut Context,
    source: u32,
    kind: u32,
    severity: u32,
    count: i32,
    ids: In<u32>,
    enabled: bool,
) -> Result {
    let selectors =
        [(source, &SOURCES[..], "a source"), (kind, &KINDS, "a message type"), (severity, &SEVERITIES, "a severity")];
    for (value, all, role) in selectors.into_iter().filter(|(value, ..)| *value != gl::DONT_CARE) {
        check_among(value, all, role)?;
    }
    let count = unsigned(count, "the count")?;
    ensure!(
        count == 0 || (source != gl::DONT_CARE && kind != gl::DONT_CARE && severity == gl::DONT_CARE),
        INVALID_OPERATION,
        "ids need one source, one type and no severity"
    );
    context.debug.control(source, kind, severity, &ids.values(count)?.collect::<Vec<_>>(), enabled);
    Ok(())
}

pub fn debug_message_insert(
    context: &mut Context,
    source: u32,
    kind: u32,
    id: u32,
    severity: u32,
    length: i32,
    text: In<u8>,
) -> Result {
    context.debug.emit(application_message(source, kind, id, severity, length, text)?);
    Ok(())
}

pub fn debug_message_callback(context: &mut Context, function: Option<DebugProc>, user: In<u8>) -> Result {
    context.debug.callback = Callback { function, user: user.address() };
    Ok(())
}

pub fn get_debug_message_log(
    context: &mut Context,
    count: u32,
    capacity: i32,
    mut sources: Out<u32>,
    mut kinds: Out<u32>,
    mut ids: Out<u32>,
    mut severities: Out<u32>,
    mut lengths: Out<i32>,
    mut texts: Out<u8>,
) -> Result<u32> {
    let mut room = if texts.is_null() { usize::MAX } else { unsigned(capacity, "the buffer's size")? };
    for fetched in 0..count {
        let Some(message) = context.debug.log.pop_front_if(|message| message.text.len() < room) else {
            return Ok(fetched);
        };
        room -= message.text.len() + 1;
        sources.push(message.source);
        kinds.push(message.kind);
        ids.push(message.id);
        severities.push(message.severity);
        lengths.push(message.text.len() as i32 + 1);
        texts.extend(message.text.into_iter().chain([0]));
    }
    Ok(count)
}

pub fn push_debug_group(context: &mut Context, source: u32, id: u32, length: i32, text: In<u8>) -> Result {
    let message =
        application_message(source, gl::DEBUG_TYPE_PUSH_GROUP, id, gl::DEBUG_SEVERITY_NOTIFICATION, length, text)?;
    ensure!(context.debug.depth() < MAX_DEBUG_GROUP_STACK_DEPTH, STACK_OVERFLOW, "the debug group stack is full");
    context.debug.push_group(message);
    Ok(())
}

pub fn pop_debug_group(context: &mut Context) -> Result {
    ensure!(context.debug.depth() > 1, STACK_UNDERFLOW, "there is no debug group to pop");
    context.debug.pop_group();
    Ok(())
}

pub fn get_pointerv(context: &mut Context, name: u32, mut out: Out<usize>) -> Result {
    let Callback { function, user } = context.debug.callback;
    out.push(match name {
        gl::DEBUG_CALLBACK_FUNCTION => function.map_or(0, |function| function as usize),
        gl::DEBUG_CALLBACK_USER_PARAM => user,
        _ => super::array_pointer(context, name)
            .or_else(|| super::render_mode::render_mode_pointer(context, name))
            .ok_or_else(|| Error::bad_enum(name, "a pointer's name"))?,
    });
    Ok(())
}

fn with_label(context: &mut Context, kind: u32, name: u32, action: impl FnOnce(&mut Vec<u8>) -> Result) -> Result {
    let shared = &context.shared;
    let outcome = match kind {
        gl::BUFFER => shared.buffers.lock().label(name).map(action),
        gl::TEXTURE => shared.textures.lock().label(name).map(action),
        gl::RENDERBUFFER => shared.renderbuffers.lock().label(name).map(action),
        gl::SAMPLER => find_sampler(context, name).ok().and_then(|_| shared.samplers.lock().label(name).map(action)),
        gl::SHADER | gl::PROGRAM => {
            let mut programs = shared.programs.lock();
            let exists =
                if kind == gl::SHADER { programs.shader(name).is_ok() } else { programs.program(name).is_ok() };
            programs.names.label(name).filter(|_| exists).map(action)
        }
        gl::DISPLAY_LIST if context.is_compatibility() => {
            shared.lists.lock().get_mut(&name).map(|list| action(&mut list.label))
        }
        gl::VERTEX_ARRAY => context.vertex_arrays.label(name).filter(|_| name != 0).map(action),
        gl::FRAMEBUFFER => context.framebuffers.label(name).filter(|_| name != 0).map(action),
        gl::TRANSFORM_FEEDBACK => context.feedbacks.label(name).map(action),
        gl::QUERY => context.queries.names.label(name).map(action),
        _ => bad_enum!(kind, "a kind of object"),
    };
    outcome.unwrap_or_else(|| bail!(INVALID_VALUE, "there is no {} {name}", Named(kind)))
}

fn with_sync_label(context: &mut Context, sync: In<u8>, action: impl FnOnce(&mut Vec<u8>) -> Result) -> Result {
    let outcome = context.shared.syncs.lock().label(sync_name(sync.address())).map(action);
    outcome.unwrap_or_else(|| bail!(INVALID_VALUE, "{:#x} is not a sync object", sync.address()))
}

fn set_label(label: &mut Vec<u8>, length: i32, text: In<u8>) -> Result {
    *label = if text.is_null() { Vec::new() } else { limited_text(text, length, MAX_LABEL_LENGTH)? };
    Ok(())
}

/// With nowhere to put the label, the length is that of the whole.
fn return_label(label: &[u8], capacity: i32, length: Out<i32>, out: Out<u8>) -> Result {
    return_text(label, if out.is_null() && capacity >= 0 { i32::MAX } else { capacity }, length, out)
}

pub fn object_label(context: &mut Context, kind: u32, name: u32, length: i32, text: In<u8>) -> Result {
    with_label(context, kind, name, |label| set_label(label, length, text))
}

pub fn object_ptr_label(context: &mut Context, sync: In<u8>, length: i32, text: In<u8>) -> Result {
    with_sync_label(context, sync, |label| set_label(label, length, text))
}

pub fn get_object_label(
    context: &mut Context,
    kind: u32,
    name: u32,
    capacity: i32,
    length: Out<i32>,
    out: Out<u8>,
) -> Result {
    with_label(context, kind, name, |label| return_label(label, capacity, length, out))
}

pub fn get_object_ptr_label(
    context: &mut Context,
    sync: In<u8>,
    capacity: i32,
    length: Out<i32>,
    out: Out<u8>,
) -> Result {
    with_sync_label(context, sync, |label| return_label(label, capacity, length, out))
}
