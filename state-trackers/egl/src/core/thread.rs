//! What is current on this thread.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

use tepui_gl as gl;

use super::objects::{Context, Surface};
use crate::constants::*;
use crate::error::{Result, error, require};
use crate::ffi::Handle;

pub struct Binding {
    pub display: Handle,
    pub context_handle: Handle,
    pub draw_handle: Handle,
    pub context: Arc<Context>,
    /// Draw and read, or neither.
    pub surfaces: Vec<Arc<Surface>>,
}

thread_local! {
    // With no destructor, which would run before `atexit` handlers that still use EGL.
    static CURRENT: ManuallyDrop<RefCell<Option<Rc<Binding>>>> = const { ManuallyDrop::new(RefCell::new(None)) };
}

pub fn current() -> Option<Rc<Binding>> {
    CURRENT.with(|current| current.borrow().clone())
}

pub fn context_handle() -> Handle {
    current().map_or(0, |binding| binding.context_handle)
}

pub fn draw_handle() -> Handle {
    current().map_or(0, |binding| binding.draw_handle)
}

impl Binding {
    pub fn holds(&self, surface: &Arc<Surface>) -> bool {
        self.surfaces.iter().any(|held| Arc::ptr_eq(held, surface))
    }

    fn drawables(&self) -> Option<gl::Drawables> {
        let images = |index: usize| Some(self.surfaces.get(index)?.lock().drawable.images());
        Some(gl::Drawables { draw: images(0)?, read: images(1)? })
    }

    /// Gives the context its surfaces' next images, at the sizes that their windows were last seen to have.
    pub fn refresh(&self) -> Result<()> {
        let refreshed = gl::with_current(|gl| {
            let follow = |surface: &Arc<Surface>| surface.lock().drawable.follow_window(Some(gl.pipe()));
            let result = self.surfaces.iter().try_for_each(follow);
            gl.set_drawables(self.drawables());
            result
        });
        Ok(refreshed.unwrap_or(Ok(()))?)
    }

    /// Lets GL and the window system see what the other has drawn in the pixmaps.
    fn merge_pixmaps(&self) -> Result<()> {
        for surface in self.surfaces.iter().filter(|surface| surface.is_pixmap()) {
            let state = &mut *surface.lock();
            if let Some(pixmap) = &mut state.pixmap {
                gl::with_current(|gl| pixmap.merge(gl.pipe(), &state.drawable.images().color)).transpose()?;
            }
        }
        Ok(())
    }

    /// Waits for the windows to show every frame, and takes their sizes.
    pub fn synchronize(&self) -> Result<()> {
        self.merge_pixmaps()?;
        self.surfaces.iter().try_for_each(|surface| surface.lock().drawable.synchronize().map(drop))?;
        self.refresh()
    }

    /// Either takes the place of this thread's binding, or changes nothing.
    pub fn make_current(self) -> Result<()> {
        merge_pixmaps();
        let old = current();
        let mut claims = Vec::new();
        let result = self.activate(old.as_deref(), &mut claims);
        if result.is_ok() {
            release_at_thread_exit();
            replace(Some(self));
            merge_pixmaps();
        } else {
            claims.iter().for_each(|surface| surface.claimed.store(false, Ordering::Release));
        }
        result
    }

    fn activate(&self, old: Option<&Self>, claims: &mut Vec<Arc<Surface>>) -> Result<()> {
        for surface in &self.surfaces {
            if old.is_some_and(|old| old.holds(surface)) || claims.iter().any(|claim| Arc::ptr_eq(claim, surface)) {
                continue;
            }
            let taken = surface.claimed.swap(true, Ordering::Acquire);
            require!(!taken, EGL_BAD_ACCESS, "a surface is current on another thread");
            claims.push(surface.clone());
            let drawable = &mut surface.lock().drawable;
            drawable.synchronize()?;
            drawable.follow_window(None)?;
        }
        let made = self.context.gl.make_current(self.drawables());
        made.map_err(|_| error!(EGL_BAD_ACCESS, "the context is current on another thread"))
    }
}

/// For wherever GL's work is flushed. A pixmap that is gone is for `eglWaitClient` to report.
pub fn merge_pixmaps() {
    let _ = current().map(|binding| binding.merge_pixmaps());
}

pub fn release() {
    merge_pixmaps();
    gl::release_current();
    replace(None);
}

fn replace(new: Option<Binding>) {
    let new = new.map(Rc::new);
    if let Some(old) = CURRENT.with(|current| current.replace(new.clone())) {
        old.context.render_buffer.store(EGL_NONE, Ordering::Relaxed);
        let kept = |surface| new.as_ref().is_some_and(|new| new.holds(surface));
        for (index, surface) in old.surfaces.iter().enumerate() {
            // Another thread may claim it at once, so it is let go only once.
            if !kept(surface) && (index == 0 || !Arc::ptr_eq(surface, &old.surfaces[0])) {
                surface.claimed.store(false, Ordering::Release);
            }
        }
    }
    if let Some(new) = new {
        let buffer = |draw: &Arc<Surface>| if draw.is_pixmap() { EGL_SINGLE_BUFFER } else { EGL_BACK_BUFFER };
        new.context.render_buffer.store(new.surfaces.first().map_or(EGL_NONE, buffer), Ordering::Relaxed);
    }
}

/// Otherwise a thread that ends with a context current would keep it from all others for ever.
/// Unlike a `thread_local`'s, this destructor does not run in `exit`.
fn release_at_thread_exit() {
    extern "C" fn destructor(_: *mut c_void) {
        let _ = std::panic::catch_unwind(release);
    }
    static KEY: LazyLock<Option<libc::pthread_key_t>> = LazyLock::new(|| {
        let mut key = 0;
        // SAFETY: the library is never unloaded, so the destructor stays valid.
        (unsafe { libc::pthread_key_create(&mut key, Some(destructor)) } == 0).then_some(key)
    });
    if let Some(key) = *KEY {
        // SAFETY: the key exists, and its value is never read.
        unsafe { libc::pthread_setspecific(key, ptr::dangling()) };
    }
}

pub fn notice_viewport(size: [u32; 2]) -> Result<()> {
    let Some(binding) = current() else { return Ok(()) };
    match binding.surfaces.first() {
        Some(draw) if draw.is_window() && draw.lock().drawable.suspects_resize(size) => binding.synchronize(),
        _ => Ok(()),
    }
}
