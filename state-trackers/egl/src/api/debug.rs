//! `EGL_KHR_debug`.

use crate::constants::*;
use crate::core::display::{self, Display};
use crate::core::objects::{Context, Fence, Image, Surface};
use crate::core::registry;
use crate::error::{Debug, DebugCallback, Result, THREAD_LABEL, error, require};
use crate::ffi::{AttribList, Handle, Out, Status};

pub fn control(callback: Option<DebugCallback>, list: AttribList) -> Result<Status> {
    let mut registry = registry::lock();
    let mut debug = Debug { callback, ..registry.debug };
    for attribute in list {
        *debug.flag(attribute.name).ok_or_else(|| attribute.refuse())? = attribute.value != 0;
    }
    registry.debug = if callback.is_some() { debug } else { Debug::DEFAULT };
    Ok(Status)
}

pub fn query(name: i32, value: Out<isize>) -> Result<()> {
    let mut debug = registry::lock().debug;
    value.set(match name {
        EGL_DEBUG_CALLBACK_KHR => debug.callback.map_or(0, |callback| callback as usize as isize),
        _ => (*debug.flag(name).ok_or_else(|| super::unknown_attribute(name))?).into(),
    })
}

pub fn label(display: Handle, kind: i32, object: Handle, label: usize) -> Result<Status> {
    let exists = match kind {
        EGL_OBJECT_THREAD_KHR => {
            THREAD_LABEL.set(label);
            return Ok(Status);
        }
        EGL_OBJECT_DISPLAY_KHR => {
            registry::lock().display(display).ok_or_else(|| display::unknown(display))?;
            object == display
        }
        EGL_OBJECT_CONTEXT_KHR => Display::get(display)?.object::<Context>(object).is_ok(),
        EGL_OBJECT_SURFACE_KHR => Display::get(display)?.object::<Surface>(object).is_ok(),
        EGL_OBJECT_IMAGE_KHR => Display::get(display)?.object::<Image>(object).is_ok(),
        EGL_OBJECT_SYNC_KHR => Display::get(display)?.object::<Fence>(object).is_ok(),
        _ => return Err(error!(EGL_BAD_PARAMETER, "there are no objects of type {kind:#06x}")),
    };
    require!(exists, EGL_BAD_PARAMETER, "{object:#x} is not an object of that type");
    registry::lock().set_label(object, label);
    Ok(Status)
}
