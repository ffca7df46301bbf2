//! The driver's side of a `wl_egl_window`, as `wayland-egl-backend.h` lays it out.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::Result;

const VERSION: isize = 3;

#[repr(C)]
struct Raw {
    version: isize,
    size: [c_int; 2],
    offset: [c_int; 2],
    attached_size: [c_int; 2],
    driver: *const Hooks,
    resized: Option<extern "C" fn(*mut Raw, &Hooks)>,
    destroyed: Option<extern "C" fn(&Hooks)>,
    surface: *mut c_void,
}

struct Hooks {
    /// Null once the application has destroyed it.
    raw: AtomicPtr<Raw>,
    on_resize: fn(),
}

extern "C" fn resized(_: *mut Raw, hooks: &Hooks) {
    let _ = std::panic::catch_unwind(hooks.on_resize);
}

extern "C" fn destroyed(hooks: &Hooks) {
    hooks.raw.store(ptr::null_mut(), Ordering::Release);
}

pub(super) struct Native(Box<Hooks>);

impl Native {
    /// Also gives the window's `wl_surface`.
    ///
    /// # Safety
    ///
    /// `address` is 0 or that of a `wl_egl_window`.
    pub unsafe fn new(address: usize, on_resize: fn()) -> Result<(Self, *mut c_void)> {
        let pointer = ptr::with_exposed_provenance_mut::<Raw>(address);
        // SAFETY: the caller's promise.
        let raw = unsafe { pointer.as_mut() }.ok_or("it is null")?;
        // Later versions only add fields. Before there were versions, a pointer came first.
        if !(VERSION..4096).contains(&raw.version) {
            return Err("it is not a wl_egl_window of version 3 or later".into());
        }
        let hooks = Box::new(Hooks { raw: pointer.into(), on_resize });
        (raw.driver, raw.resized, raw.destroyed) = (&raw const *hooks, Some(resized as _), Some(destroyed as _));
        Ok((Self(hooks), raw.surface))
    }

    fn with<R>(&self, action: impl FnOnce(&mut Raw) -> R) -> Result<R> {
        // SAFETY: the window lives until it calls `destroyed`.
        Ok(action(unsafe { self.0.raw.load(Ordering::Acquire).as_mut() }.ok_or("the wl_egl_window was destroyed")?))
    }

    pub fn size(&self) -> Result<[u32; 2]> {
        self.with(|raw| raw.size.map(|extent| extent as u32))
    }

    /// Notes a frame's size, and gives how far the application has asked for it to move.
    pub fn attach(&self, size: [u32; 2]) -> Result<[i32; 2]> {
        self.with(|raw| {
            raw.attached_size = size.map(|extent| extent as c_int);
            std::mem::take(&mut raw.offset)
        })
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        let _ = self.with(|raw| (raw.driver, raw.resized, raw.destroyed) = (ptr::null(), None, None));
    }
}
