//! Flushing, and sync objects. A `GLsync` is a name, so a stale one cannot be dereferenced.

use std::time::Duration;

use tepui_pipe::FenceRef;

use super::unsigned;
use crate::core::Context;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub fn flush(context: &mut Context) -> Result {
    context.gpu.pipe.flush();
    Ok(())
}

pub fn finish(context: &mut Context) -> Result {
    context.gpu.pipe.flush().wait(None);
    Ok(())
}

/// 0, which names nothing, for a handle that is too large to be ours.
pub(super) fn sync_name(sync: usize) -> u32 {
    u32::try_from(sync).unwrap_or(0)
}

fn fence(context: &Context, sync: usize) -> Result<FenceRef> {
    let fence = context.shared.syncs.lock().get(sync_name(sync)).cloned();
    fence.ok_or_else(|| error!(INVALID_VALUE, "{sync:#x} is not a sync object"))
}

pub fn fence_sync(context: &mut Context, condition: u32, flags: u32) -> Result<usize> {
    if condition != gl::SYNC_GPU_COMMANDS_COMPLETE {
        bad_enum!(condition, "a sync condition");
    }
    ensure!(flags == 0, INVALID_VALUE, "the flags are not 0");
    let fence = context.gpu.pipe.flush();
    Ok(context.shared.syncs.lock().generate(Some(fence)) as usize)
}

pub fn is_sync(context: &mut Context, sync: usize) -> Result<bool> {
    Ok(context.shared.syncs.lock().is_object(sync_name(sync)))
}

pub fn delete_sync(context: &mut Context, sync: usize) -> Result {
    if sync != 0 {
        fence(context, sync)?;
        context.shared.syncs.lock().remove(sync_name(sync));
    }
    Ok(())
}

/// Making the fence flushed it, so the flag that asks for a flush changes nothing.
pub fn client_wait_sync(context: &mut Context, sync: usize, flags: u32, timeout: u64) -> Result<u32> {
    let fence = fence(context, sync)?;
    ensure!(flags & !gl::SYNC_FLUSH_COMMANDS_BIT == 0, INVALID_VALUE, "flags {flags:#x} has unknown bits");
    Ok(if fence.wait(Some(Duration::ZERO)) {
        gl::ALREADY_SIGNALED
    } else if timeout > 0 && fence.wait((timeout < i64::MAX as u64).then(|| Duration::from_nanos(timeout))) {
        gl::CONDITION_SATISFIED
    } else {
        gl::TIMEOUT_EXPIRED
    })
}

/// `pipe` already orders a context's commands after whatever another has flushed.
pub fn wait_sync(context: &mut Context, sync: usize, flags: u32, timeout: u64) -> Result {
    fence(context, sync)?;
    ensure!(flags == 0, INVALID_VALUE, "the flags are not 0");
    ensure!(timeout == u64::MAX, INVALID_VALUE, "the timeout is not GL_TIMEOUT_IGNORED");
    Ok(())
}

pub fn get_synciv(
    context: &mut Context,
    sync: usize,
    name: u32,
    capacity: i32,
    mut length: Out<i32>,
    mut out: Out<i32>,
) -> Result {
    let fence = fence(context, sync)?;
    let count = unsigned::<usize, _>(capacity, "the buffer's size")?.min(1);
    let value = match name {
        gl::OBJECT_TYPE => gl::SYNC_FENCE,
        gl::SYNC_CONDITION => gl::SYNC_GPU_COMMANDS_COMPLETE,
        gl::SYNC_FLAGS => 0,
        gl::SYNC_STATUS if fence.wait(Some(Duration::ZERO)) => gl::SIGNALED,
        gl::SYNC_STATUS => gl::UNSIGNALED,
        _ => bad_enum!(name, "a sync object parameter"),
    };
    out.extend(std::iter::repeat_n(value.cast_signed(), count));
    length.push(count as i32);
    Ok(())
}
