//! Every display, context and drawable that the application holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use tepui_drawable::{ForkSafe, Guard};

use super::context::Context;
use super::display::Display;
use super::surface::Surface;
use crate::ffi::{Handle, Xid};
use crate::xlib::Dpy;

/// What is taken out is dropped after the lock.
pub struct Registry {
    pub displays: BTreeMap<Dpy, Arc<Display>>,
    pub contexts: BTreeMap<Handle, Arc<Context>>,
    /// By the display that each was made on.
    pub surfaces: BTreeMap<(Dpy, Xid), Arc<Surface>>,
    /// How many windows were found alive by the last search for dead ones.
    pub live_windows: usize,
}

static REGISTRY: ForkSafe<Registry> = ForkSafe::new(Registry {
    displays: BTreeMap::new(),
    contexts: BTreeMap::new(),
    surfaces: BTreeMap::new(),
    live_windows: 0,
});

pub fn lock() -> Guard<'static, Registry> {
    REGISTRY.lock()
}
