//! Where a surface's picture goes: EGL 1.5, sections 3.6, 3.8 and 3.10.

use std::rc::Rc;
use std::sync::Arc;

use tepui_gl as gl;

use crate::constants::*;
use crate::core::display::Display;
use crate::core::drawable::Window;
use crate::core::objects::{Surface, SurfaceKind};
use crate::core::thread::{self, Binding};
use crate::error::{Result, error, require};
use crate::ffi::Handle;

/// Runs `action` on this thread's context, to which the surface must be bound.
fn with_bound(surface: &Arc<Surface>, action: impl FnOnce(&mut gl::Current) -> Result<()>) -> Result<Rc<Binding>> {
    let unbound = || error!(EGL_BAD_SURFACE, "the surface is not bound to this thread's context");
    let binding = thread::current().filter(|binding| binding.holds(surface)).ok_or_else(unbound)?;
    gl::with_current(action).ok_or_else(unbound)??;
    Ok(binding)
}

pub fn swap_buffers(display: Handle, surface: Handle) -> Result<()> {
    let surface = Display::get(display)?.object::<Surface>(surface)?;
    let binding = with_bound(&surface, |gl| Ok(surface.lock().drawable.present(gl.pipe())?))?;
    if surface.is_window() { binding.refresh() } else { Ok(()) }
}

/// The interval is clamped to the config's range, which is 0 alone.
pub fn swap_interval(display: Handle, _interval: i32) -> Result<()> {
    Display::get(display)?;
    let binding = thread::current().filter(|binding| binding.display == display);
    let binding = binding.ok_or_else(|| error!(EGL_BAD_CONTEXT, "no context of this display is current"))?;
    require!(!binding.surfaces.is_empty(), EGL_BAD_SURFACE, "the current context has no surface");
    Ok(())
}

pub fn copy_buffers(display: Handle, surface: Handle, pixmap: usize) -> Result<()> {
    let display = Display::get(display)?;
    let surface = display.object::<Surface>(surface)?;
    let target = display.open_pixmap(pixmap)?;
    with_bound(&surface, |gl| {
        let drawable = &mut surface.lock().drawable;
        require!(drawable.synchronize()? == target.size(), EGL_BAD_MATCH, "the pixmap has another size");
        Ok(drawable.copy_to(gl.pipe(), &mut Window(target))?)
    })
    .map(drop)
}

fn texture_surface(display: Handle, surface: Handle, buffer: i32) -> Result<Arc<Surface>> {
    let surface = Display::get(display)?.object::<Surface>(surface)?;
    require!(surface.kind == SurfaceKind::Pbuffer, EGL_BAD_SURFACE, "only a pbuffer can be a texture");
    require!(buffer == EGL_BACK_BUFFER, EGL_BAD_PARAMETER, "the buffer must be EGL_BACK_BUFFER");
    require!(surface.attributes.texture_format != EGL_NO_TEXTURE, EGL_BAD_MATCH, "the pbuffer has no texture format");
    Ok(surface)
}

pub fn bind_tex_image(display: Handle, surface: Handle, buffer: i32) -> Result<()> {
    let surface = texture_surface(display, surface, buffer)?;
    let mut state = surface.lock();
    let bound = state.texture.as_ref().is_some_and(gl::TexImageBinding::is_bound);
    require!(!bound, EGL_BAD_ACCESS, "the pbuffer is already bound to a texture");
    let color = state.drawable.images().color;
    let with_alpha = surface.attributes.texture_format == EGL_TEXTURE_RGBA;
    // With no context the call is ignored.
    if let Some(binding) = gl::with_current(|gl| gl.bind_tex_image(&color, with_alpha)) {
        state.texture = Some(binding.ok_or_else(|| error!(EGL_BAD_MATCH, "the texture's storage is immutable"))?);
    }
    Ok(())
}

pub fn release_tex_image(display: Handle, surface: Handle, buffer: i32) -> Result<()> {
    texture_surface(display, surface, buffer)?.lock().texture = None;
    Ok(())
}

fn synchronize_windows() -> Result<()> {
    let result = thread::current().map_or(Ok(()), |binding| binding.synchronize());
    result.map_err(|cause| error!(EGL_BAD_CURRENT_SURFACE, "{}", cause.message))
}

pub fn wait_client() -> Result<()> {
    gl::with_current(|gl| gl.finish());
    synchronize_windows()
}

pub fn wait_native(engine: i32) -> Result<()> {
    require!(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER, "there is no engine {engine:#06x}");
    synchronize_windows()
}
