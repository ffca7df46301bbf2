//! EGL 1.5, section 3.8.1, and the extensions that it came from.

use std::sync::Arc;
use std::time::Duration;

use tepui_drawable::current;
use tepui_gl as gl;

use super::unknown_attribute;
use crate::constants::*;
use crate::core::display::Display;
use crate::core::objects::Fence;
use crate::core::thread;
use crate::error::{Result, error, require};
use crate::ffi::{AttribList, Attributes, Handle, IntList, Out};

const FOREVER: u64 = u64::MAX;

pub fn create(display: Handle, kind: i32, list: AttribList) -> Result<Handle> {
    // An OpenCL event is a known kind, of which there are none.
    create_fence(display, kind, list, if kind == EGL_SYNC_CL_EVENT { EGL_BAD_ATTRIBUTE } else { EGL_BAD_PARAMETER })
}

pub fn create_khr(display: Handle, kind: i32, list: IntList) -> Result<Handle> {
    create_fence(display, kind, list, EGL_BAD_ATTRIBUTE)
}

fn create_fence(display: Handle, kind: i32, list: impl Attributes, other_kind_error: i32) -> Result<Handle> {
    let display = Display::get(display)?;
    require!(kind == EGL_SYNC_FENCE, other_kind_error, "there are no sync objects of type {kind:#06x}");
    list.expect_none()?;
    require_context(display.handle)?;
    current::publish();
    let fence = gl::with_current(|gl| gl.flush()).ok_or_else(|| error!(EGL_BAD_MATCH, "the context is in use"))?;
    Ok(display.insert(Fence(fence)))
}

fn require_context(display: Handle) -> Result<()> {
    let current = thread::current().is_some_and(|binding| binding.display == display);
    require!(current, EGL_BAD_MATCH, "no context of this display is current");
    Ok(())
}

fn get(display: Handle, sync: Handle) -> Result<Arc<Fence>> {
    Display::get(display)?.object(sync)
}

pub fn destroy(display: Handle, sync: Handle) -> Result<()> {
    Display::get(display)?.remove::<Fence>(sync).map(drop)
}

/// The flag to flush has nothing left to do: creating a fence flushes.
pub fn client_wait(display: Handle, sync: Handle, _flags: i32, timeout: u64) -> Result<i32> {
    let signalled = get(display, sync)?.0.wait((timeout != FOREVER).then(|| Duration::from_nanos(timeout)));
    Ok(if signalled { EGL_CONDITION_SATISFIED } else { EGL_TIMEOUT_EXPIRED })
}

pub fn wait(display: Handle, sync: Handle, flags: i32) -> Result<()> {
    let fence = get(display, sync)?;
    require!(flags == 0, EGL_BAD_PARAMETER, "the flags must be 0");
    require_context(display)?;
    fence.0.wait(None);
    Ok(())
}

fn attribute(display: Handle, sync: Handle, name: i32) -> Result<i32> {
    let fence = get(display, sync)?;
    match name {
        EGL_SYNC_TYPE => Ok(EGL_SYNC_FENCE),
        EGL_SYNC_CONDITION => Ok(EGL_SYNC_PRIOR_COMMANDS_COMPLETE),
        EGL_SYNC_STATUS => Ok(if fence.0.wait(Some(Duration::ZERO)) { EGL_SIGNALED } else { EGL_UNSIGNALED }),
        _ => Err(unknown_attribute(name)),
    }
}

pub fn query(display: Handle, sync: Handle, name: i32, value: Out<isize>) -> Result<()> {
    value.set(attribute(display, sync, name)? as isize)
}

pub fn query_khr(display: Handle, sync: Handle, name: i32, value: Out<i32>) -> Result<()> {
    value.set(attribute(display, sync, name)?)
}
