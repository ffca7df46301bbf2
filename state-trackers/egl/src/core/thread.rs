//! What EGL has current on this thread.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_drawable::current::{self, BindError};

use super::objects::{Context, Surface};
use crate::constants::*;
use crate::error::{Result, error, require};
use crate::ffi::Handle;

/// Keeps a surface from other threads.
struct Claim(Arc<Surface>);

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.claimed.store(false, Ordering::Release);
    }
}

pub struct Binding {
    pub display: Handle,
    context_handle: Handle,
    /// Draw and read.
    pub surface_handles: [Handle; 2],
    context: Arc<Context>,
    /// Draw and read, or neither.
    surfaces: Vec<Rc<Claim>>,
    took_effect: Cell<bool>,
}

pub fn current() -> Option<Rc<Binding>> {
    current::record()
}

pub fn context_handle() -> Handle {
    current().map_or(0, |binding| binding.context_handle)
}

pub fn draw_handle() -> Handle {
    current().map_or(0, |binding| binding.surface_handles[0])
}

/// A context that GLX made current stays so.
pub fn release() {
    if current().is_some() {
        current::release();
    }
}

impl Binding {
    pub fn new(display: Handle, context_handle: Handle, surface_handles: [Handle; 2], context: Arc<Context>) -> Self {
        Self { display, context_handle, surface_handles, context, surfaces: Vec::new(), took_effect: false.into() }
    }

    pub fn draw(&self) -> Option<&Surface> {
        self.surfaces.first().map(|claim| &*claim.0)
    }

    pub fn holds(&self, surface: &Arc<Surface>) -> bool {
        self.claim_on(surface).is_some()
    }

    fn claim_on(&self, surface: &Arc<Surface>) -> Option<Rc<Claim>> {
        self.surfaces.iter().find(|claim| Arc::ptr_eq(&claim.0, surface)).cloned()
    }

    /// Either takes the place of this thread's binding, or changes nothing.
    pub fn make_current(mut self, surfaces: &[Arc<Surface>]) -> Result<()> {
        for surface in surfaces {
            let held = self.claim_on(surface).or_else(|| current()?.claim_on(surface));
            let is_free = held.is_some() || !surface.claimed.swap(true, Ordering::Acquire);
            require!(is_free, EGL_BAD_ACCESS, "a surface is current on another thread");
            self.surfaces.push(held.unwrap_or_else(|| Rc::new(Claim(surface.clone()))));
        }
        let binding = Rc::new(self);
        let drawables = surfaces.iter().map(|surface| surface.drawable.clone()).collect();
        current::bind(&binding.context.gl, drawables, binding.clone()).map_err(|cause| match cause {
            BindError::Busy => error!(EGL_BAD_ACCESS, "the context is current on another thread"),
            BindError::Drawable(cause) => cause.into(),
        })?;
        let buffer = |draw: &Surface| if draw.drawable.is_pixmap() { EGL_SINGLE_BUFFER } else { EGL_BACK_BUFFER };
        binding.context.render_buffer.store(binding.draw().map_or(EGL_NONE, buffer), Ordering::Relaxed);
        binding.took_effect.set(true);
        Ok(())
    }
}

impl Drop for Binding {
    fn drop(&mut self) {
        if self.took_effect.get() {
            self.context.render_buffer.store(EGL_NONE, Ordering::Relaxed);
        }
    }
}
