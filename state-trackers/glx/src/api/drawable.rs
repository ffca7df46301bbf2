//! GLX 1.4, sections 3.3.4 to 3.3.6 and 3.3.8.

use std::ffi::c_ulong;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tepui_drawable::{Drawable, Native, current, native_format};
use tepui_gl::Buffering;
use tepui_present::{Window as _, x11};

use super::config;
use super::swap::MAX_INTERVAL;
use crate::constants::*;
use crate::core::config::Config;
use crate::core::display::Display;
use crate::core::registry;
use crate::core::surface::{Kind, Surface};
use crate::error::{Code, Error, Result, bad, require};
use crate::ffi::{Handle, List, Out, Xid};
use crate::xlib::{Dpy, VisualInfo};

pub fn create_window(dpy: Dpy, config: Handle, window: Xid, _unused: List) -> Result<Xid> {
    let (display, config, kind) = (Display::get(dpy)?, config::get(config)?, Kind::Window(window));
    require!(display.has_window(window), Window @ window, "{window:#x} is not a window");
    let is_rival = |(&(owner, _), other): (&(Dpy, Xid), &Arc<Surface>)| {
        owner == dpy && other.kind == kind && !other.is_plain_window()
    };
    let is_taken = registry::lock().surfaces.iter().any(is_rival);
    require!(!is_taken, Alloc @ window, "the window already has a GLX window");
    let surface = display.add(None, kind, config, display.open_window(config, window)?)?;
    Ok(surface.id)
}

fn add_pixmap(display: &Display, config: &'static Config, id: Xid) -> Result<Xid> {
    let connection = display.screen_of(config)?.connection.clone();
    let open = || x11::Window::for_pixmap(connection, id.try_into()?);
    let pixmap = open().map_err(|reason| bad!(Pixmap @ id, "the pixmap cannot be used: {reason}"))?;
    let fits = config.fits_pixmap(native_format(pixmap.format()));
    require!(fits, Match @ id, "the config does not render to pixmaps of this depth");
    check_size(config, pixmap.size())?;
    let buffering = if config.is_double_buffered { Buffering::Shared } else { Buffering::Single };
    let drawable = Drawable::new(&display.device, config.formats, buffering, Native::Pixmap(pixmap))?;
    Ok(display.add(None, Kind::Pixmap, config, drawable)?.id)
}

fn check_size(config: &Config, size: [u32; 2]) -> Result<()> {
    let limit = config.max_size;
    require!(size[0].max(size[1]) <= limit, Alloc, "a drawable is at most {limit} pixels wide and high");
    Ok(())
}

pub fn create_pixmap(dpy: Dpy, config: Handle, pixmap: Xid, _unused: List) -> Result<Xid> {
    add_pixmap(&*Display::get(dpy)?, config::get(config)?, pixmap)
}

pub fn create_pixmap_for_visual(dpy: Dpy, visual: &VisualInfo, pixmap: Xid) -> Result<Xid> {
    let display = Display::get(dpy)?;
    let config = display.config_of_visual(visual);
    add_pixmap(&display, config.ok_or_else(|| bad!(Value @ visual.id, "the visual does not support OpenGL"))?, pixmap)
}

/// A pbuffer's contents are always preserved.
pub fn create_pbuffer(dpy: Dpy, config: Handle, list: List) -> Result<Xid> {
    let (display, config) = (Display::get(dpy)?, config::get(config)?);
    let (mut size, mut largest) = ([0; 2], false);
    for (name, value) in list.pairs() {
        match name {
            GLX_PBUFFER_WIDTH | GLX_PBUFFER_HEIGHT => {
                require!(value >= 0, Value, "the size {value} is negative");
                size[usize::from(name == GLX_PBUFFER_HEIGHT)] = value as u32;
            }
            GLX_LARGEST_PBUFFER => largest = value != 0,
            _ => {}
        }
    }
    let drawable = if largest {
        Drawable::largest_pbuffer(&display.device, config.formats, config.buffering(), size)?
    } else {
        check_size(config, size)?;
        Drawable::new(&display.device, config.formats, config.buffering(), Native::Pbuffer(size))?
    };
    Ok(display.add(None, Kind::Pbuffer { largest }, config, drawable)?.id)
}

/// What is current lives on until it is released, but no longer reaches the screen.
fn destroy(dpy: Dpy, id: Xid, code: Code, is_of_kind: fn(&Surface) -> bool) -> Result<()> {
    let display = Display::get(dpy)?;
    let surface = display.find(id).filter(|surface| is_of_kind(surface));
    let surface = surface.ok_or_else(|| Error { code, resource: id, message: format!("there is no such {id:#x}") })?;
    current::publish();
    // A GLX window goes with its X window.
    let existed = surface.drawable.synchronize();
    display.remove(&surface);
    surface.drawable.detach();
    existed.map(drop).map_err(|cause| Error::presenting(cause, code, id))
}

pub fn destroy_window(dpy: Dpy, id: Xid) -> Result<()> {
    destroy(dpy, id, Code::GlxWindow, |surface| surface.drawable.is_window() && !surface.is_plain_window())
}

pub fn destroy_pixmap(dpy: Dpy, id: Xid) -> Result<()> {
    destroy(dpy, id, Code::GlxPixmap, |surface| surface.kind == Kind::Pixmap)
}

pub fn destroy_pbuffer(dpy: Dpy, id: Xid) -> Result<()> {
    destroy(dpy, id, Code::GlxPbuffer, |surface| matches!(surface.kind, Kind::Pbuffer { .. }))
}

/// An attribute that the drawable lacks leaves the value alone.
pub fn query(dpy: Dpy, id: Xid, name: i32, value: Out<u32>) -> Result<()> {
    let surface = Display::get(dpy)?.surface(id, None)?;
    let gone = |cause| Error::presenting(cause, Code::GlxDrawable, id);
    value.set(match (name, surface.kind) {
        (GLX_WIDTH | GLX_HEIGHT, _) => surface.drawable.synchronize().map_err(gone)?[usize::from(name == GLX_HEIGHT)],
        (GLX_FBCONFIG_ID, _) => surface.config.id as u32,
        (GLX_SCREEN, _) => surface.config.screen as u32,
        (GLX_EVENT_MASK, _) => surface.event_mask.load(Relaxed),
        (GLX_PRESERVED_CONTENTS, Kind::Pbuffer { .. }) => 1,
        (GLX_LARGEST_PBUFFER, Kind::Pbuffer { largest }) => largest.into(),
        (GLX_SWAP_INTERVAL_EXT, _) => surface.drawable.interval(),
        (GLX_MAX_SWAP_INTERVAL_EXT, _) => MAX_INTERVAL,
        (GLX_BACK_BUFFER_AGE_EXT, _) => {
            // The answer must hold for the frame that follows, so a resize cannot wait for the next swap.
            current::synchronize().map_err(gone)?;
            surface.drawable.holds_last_frame().into()
        }
        _ => return Ok(()),
    });
    Ok(())
}

/// The one event is for a pbuffer that loses its contents, which none does.
pub fn select_events(dpy: Dpy, id: Xid, mask: c_ulong) -> Result<()> {
    Display::get(dpy)?.surface(id, None)?.event_mask.store(mask as u32, Relaxed);
    Ok(())
}

pub fn selected_events(dpy: Dpy, id: Xid, mask: Out<c_ulong>) -> Result<()> {
    mask.set(Display::get(dpy)?.surface(id, None)?.event_mask.load(Relaxed).into());
    Ok(())
}
