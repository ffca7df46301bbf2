//! Where a surface's picture goes: EGL 1.5, sections 3.6, 3.8 and 3.10.

use std::sync::Arc;

use tepui_drawable::current;
use tepui_gl as gl;
use tepui_present::Window as _;

use crate::constants::*;
use crate::core::display::Display;
use crate::core::objects::{Surface, SurfaceKind};
use crate::core::thread;
use crate::error::{Result, error, require};
use crate::ffi::Handle;

fn require_bound(surface: &Arc<Surface>) -> Result<()> {
    let is_bound = thread::current().is_some_and(|binding| binding.holds(surface));
    require!(is_bound, EGL_BAD_SURFACE, "the surface is not bound to this thread's context");
    Ok(())
}

pub fn swap_buffers(display: Handle, surface: Handle) -> Result<()> {
    let display = Display::get(display)?;
    let surface = display.object::<Surface>(surface)?;
    require_bound(&surface)?;
    Ok(current::swap(&surface.drawable, &display.device)?)
}

pub fn swap_interval(display: Handle, interval: i32) -> Result<()> {
    Display::get(display)?;
    let binding = thread::current().filter(|binding| binding.display == display);
    let binding = binding.ok_or_else(|| error!(EGL_BAD_CONTEXT, "no context of this display is current"))?;
    let draw = binding.draw().ok_or_else(|| error!(EGL_BAD_SURFACE, "the current context has no surface"))?;
    draw.drawable.set_interval(draw.config.max_interval().min(interval.max(0) as u32));
    Ok(())
}

pub fn copy_buffers(display: Handle, surface: Handle, pixmap: usize) -> Result<()> {
    let display = Display::get(display)?;
    let surface = display.object::<Surface>(surface)?;
    let mut target = display.open_pixmap(pixmap)?;
    require_bound(&surface)?;
    require!(surface.drawable.synchronize()? == target.size(), EGL_BAD_MATCH, "the pixmap has another size");
    Ok(gl::with_current(|gl| surface.drawable.copy_to(gl.pipe(), &mut target)).unwrap_or(Ok(()))?)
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
    let color = surface.drawable.color();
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
    current::synchronize().map_err(|cause| error!(EGL_BAD_CURRENT_SURFACE, "{cause}"))
}

pub fn wait_client() -> Result<()> {
    gl::with_current(|gl| gl.finish());
    synchronize_windows()
}

pub fn wait_native(engine: i32) -> Result<()> {
    require!(engine == EGL_CORE_NATIVE_ENGINE, EGL_BAD_PARAMETER, "there is no engine {engine:#06x}");
    synchronize_windows()
}
