//! What GLX can draw in: its own windows, pixmaps and pbuffers, and plain X windows.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use tepui_drawable::{Drawable, Native};
use tepui_gl::Buffering;
use tepui_present::x11;

use super::config::Config;
use super::display::Display;
use super::registry;
use crate::error::{Result, bad};
use crate::ffi::Xid;
use crate::glvnd;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With the X window's id. For a plain window, that is its own.
    Window(Xid),
    Pixmap,
    Pbuffer {
        largest: bool,
    },
}

pub struct Surface {
    pub id: Xid,
    pub kind: Kind,
    pub config: &'static Config,
    pub drawable: Arc<Drawable>,
    pub event_mask: AtomicU32,
}

impl Config {
    pub fn buffering(&self) -> Buffering {
        if self.is_double_buffered { Buffering::Double } else { Buffering::Single }
    }
}

impl Surface {
    pub fn is_plain_window(&self) -> bool {
        self.kind == Kind::Window(self.id)
    }
}

impl Display {
    /// With an id of its own, unless it is a plain window.
    pub fn add(
        &self,
        id: Option<Xid>,
        kind: Kind,
        config: &'static Config,
        drawable: Arc<Drawable>,
    ) -> Result<Arc<Surface>> {
        let unused = || self.connection().unused_id().map(Xid::from).map_err(|reason| bad!(Alloc, "{reason}"));
        let id = id.map_or_else(unused, Ok)?;
        let surface = Arc::new(Surface { id, kind, config, drawable, event_mask: 0.into() });
        Ok(registry::lock().surfaces.entry((self.dpy, id)).or_insert_with(|| surface.clone()).clone())
    }

    /// GLX's own drawables may be used through any connection to their server.
    pub fn find(&self, id: Xid) -> Option<Arc<Surface>> {
        let registry = registry::lock();
        let own = registry.surfaces.get(&(self.dpy, id));
        let others = registry.displays.values().filter(|other| other.server_name == self.server_name);
        let mut shared = others.filter_map(|other| registry.surfaces.get(&(other.dpy, id)));
        own.or_else(|| shared.find(|surface| !surface.is_plain_window())).cloned()
    }

    /// A plain window gets its buffers when it is first used: those of `config`, or else those of its visual.
    pub fn surface(&self, id: Xid, config: Option<&'static Config>) -> Result<Arc<Surface>> {
        if let Some(surface) = self.find(id) {
            return Ok(surface);
        }
        let unknown = || bad!(GlxDrawable @ id, "{id:#x} is neither a window nor a GLX drawable");
        let of_visual = || {
            let visual = self.connection().visual_of(id.try_into().ok()?).ok()?;
            self.screens.iter().find_map(|screen| screen.configs.of_visual(visual))
        };
        let config = config.or_else(of_visual).ok_or_else(unknown)?;
        let window =
            self.open_window(config, id).map_err(|error| if self.has_window(id) { error } else { unknown() })?;
        self.add(Some(id), Kind::Window(id), config, window)
    }

    pub fn has_window(&self, id: Xid) -> bool {
        u32::try_from(id).is_ok_and(|id| self.connection().visual_of(id).is_ok())
    }

    pub fn open_window(&self, config: &Config, id: Xid) -> Result<Arc<Drawable>> {
        self.forget_dead_windows();
        let connection = self.screen_of(config)?.connection.clone();
        let open = || x11::Window::new(connection, id.try_into()?);
        let window = open().map_err(|reason| bad!(Match @ id, "the window cannot be used: {reason}"))?;
        Ok(Drawable::new(&self.device, config.formats, config.buffering(), Native::Window(Box::new(window)))?)
    }

    pub fn remove(&self, surface: &Arc<Surface>) {
        let mut registry = registry::lock();
        let dpys: Vec<_> = registry.displays.keys().copied().collect();
        let is_it = |known: &Arc<Surface>| Arc::ptr_eq(known, surface);
        let mut keys = dpys.into_iter().map(|dpy| (dpy, surface.id));
        if let Some(key) = keys.find(|key| registry.surfaces.get(key).is_some_and(is_it)) {
            registry.surfaces.remove(&key);
        }
    }

    /// Nothing tells GLX when an X window is destroyed. Asking only when their number has doubled keeps the cost
    /// of each new window constant.
    fn forget_dead_windows(&self) {
        let registry = registry::lock();
        let own = registry.surfaces.range((self.dpy, 0)..=(self.dpy, Xid::MAX)).map(|(_, surface)| surface);
        let windows: Vec<_> = own.filter(|surface| surface.drawable.is_window()).cloned().collect();
        if windows.len() < 2 * registry.live_windows {
            return;
        }
        drop(registry);
        let is_live = |window: &Arc<Surface>| window.drawable.synchronize().is_ok();
        let (live, dead): (Vec<_>, Vec<_>) = windows.into_iter().partition(is_live);
        registry::lock().live_windows = live.len();
        for window in dead {
            self.remove(&window);
            glvnd::forget_drawable(self.dpy, window.id);
        }
    }
}
