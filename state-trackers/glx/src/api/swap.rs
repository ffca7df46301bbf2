//! GLX 1.4, sections 3.3.9 and 3.3.10, with the extensions that control the swap interval.

use tepui_drawable::current;

use super::SUCCESS;
use crate::constants::*;
use crate::core::context::binding;
use crate::core::display::Display;
use crate::core::surface::Kind;
use crate::error::{Code, Error, Result, require};
use crate::ffi::Xid;
use crate::xlib::Dpy;

pub const MAX_INTERVAL: u32 = 1000;

pub fn swap_buffers(dpy: Dpy, id: Xid) -> Result<()> {
    let display = Display::get(dpy)?;
    // A drawable that was destroyed stays valid for as long as it is current.
    let current = binding().filter(|binding| binding.dpy == dpy).and_then(|binding| binding.draw.clone());
    let surface = current
        .filter(|draw| draw.id == id || draw.kind == Kind::Window(id))
        .map_or_else(|| display.surface(id, None), Ok)?;
    current::swap(&surface.drawable, &display.device).map_err(|cause| Error::presenting(cause, Code::GlxWindow, id))
}

pub fn wait_gl() -> Result<()> {
    tepui_gl::with_current(|gl| gl.finish());
    wait_x()
}

pub fn wait_x() -> Result<()> {
    current::synchronize().map_err(|cause| Error::presenting(cause, Code::GlxCurrentWindow, 0))
}

pub fn set_interval(dpy: Dpy, id: Xid, interval: i32) -> Result<()> {
    let surface = Display::get(dpy)?.surface(id, None).map_err(|error| Error { code: Code::Window, ..error })?;
    require!(interval >= 0, Value, "the interval {interval} is negative");
    surface.drawable.set_interval(MAX_INTERVAL.min(interval as u32));
    Ok(())
}

pub fn set_interval_mesa(interval: i32) -> Result<i32> {
    let Ok(interval) = u32::try_from(interval) else { return Ok(GLX_BAD_VALUE) };
    let Some(binding) = binding() else { return Ok(GLX_BAD_CONTEXT) };
    binding.draw.iter().for_each(|draw| draw.drawable.set_interval(interval.min(MAX_INTERVAL)));
    Ok(SUCCESS)
}

pub fn set_interval_sgi(interval: i32) -> Result<i32> {
    if interval == 0 { Ok(GLX_BAD_VALUE) } else { set_interval_mesa(interval) }
}

pub fn interval_mesa() -> Result<i32> {
    Ok(binding().and_then(|binding| Some(binding.draw.as_ref()?.drawable.interval() as i32)).unwrap_or(0))
}
