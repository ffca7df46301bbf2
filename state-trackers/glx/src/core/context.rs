//! Contexts, and what GLX has current on this thread.

use std::rc::Rc;
use std::sync::Arc;

use tepui_drawable::current;
use tepui_gl as gl;

use super::config::Config;
use super::registry;
use super::surface::Surface;
use crate::error::{Result, bad};
use crate::ffi::{Handle, Xid};
use crate::xlib::Dpy;

pub struct Context {
    pub gl: Arc<gl::Context>,
    pub dpy: Dpy,
    pub screen: i32,
    /// Without one, it goes with any drawable.
    pub config: Option<&'static Config>,
}

pub struct Binding {
    pub dpy: Dpy,
    pub context: Arc<Context>,
    pub draw: Option<Arc<Surface>>,
    /// Draw and read, as the application named them.
    pub ids: [Xid; 2],
}

pub fn binding() -> Option<Rc<Binding>> {
    current::record()
}

pub fn current_display() -> Option<Dpy> {
    binding().map(|binding| binding.dpy)
}

impl Context {
    /// An address, because libglvnd tells vendors' contexts apart by their handles.
    pub fn handle(self: &Arc<Self>) -> Handle {
        Arc::as_ptr(self).addr()
    }

    /// One that was destroyed stays valid for as long as it is current.
    pub fn get(handle: Handle) -> Result<Arc<Self>> {
        let known = registry::lock().contexts.get(&handle).cloned();
        let current = || binding().map(|binding| binding.context.clone()).filter(|context| context.handle() == handle);
        known.or_else(current).ok_or_else(|| bad!(GlxContext, "{handle:#x} is not a context"))
    }
}
