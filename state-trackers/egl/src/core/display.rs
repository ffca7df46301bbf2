//! An initialised display, and the objects that belong to it.

use std::sync::Arc;

use tepui_drawable::current;
use tepui_pipe::DeviceRef;
use tepui_present::x11::{self, Connection, Server};
use tepui_present::{Window, wayland};

use super::config::{self, Config};
use super::objects::{Object, Surface};
use super::{device, registry};
use crate::constants::*;
use crate::error::{Error, Result, error};
use crate::ffi::Handle;

/// What a display was asked for with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    /// X11 if there is a server, and surfaceless otherwise.
    Default,
    Surfaceless,
    Device,
    /// `xcb` says what a pointer to a native window points to.
    X11 {
        server: Server,
        screen: Option<usize>,
        xcb: bool,
    },
    /// With the address of a `wl_display`, or 0.
    Wayland(usize),
}

pub struct Display {
    pub handle: Handle,
    pub platform: Platform,
    pub device: DeviceRef,
    pub configs: Vec<Config>,
    connection: Option<Arc<Connection>>,
}

pub fn unknown(handle: Handle) -> Error {
    error!(EGL_BAD_DISPLAY, "{handle:#x} is not a display")
}

impl Display {
    pub fn get(handle: Handle) -> Result<Arc<Self>> {
        let initialized = registry::lock().display(handle).ok_or_else(|| unknown(handle))?.initialized.clone();
        initialized.ok_or_else(|| error!(EGL_NOT_INITIALIZED, "the display is not initialised"))
    }

    pub fn initialize(handle: Handle) -> Result<()> {
        let platform = match registry::lock().display(handle).ok_or_else(|| unknown(handle))? {
            slot if slot.initialized.is_some() => return Ok(()),
            slot => slot.platform,
        };
        let device = device::get()?.clone();
        let connection = Self::connect(platform)?;
        let configs = config::list(&*device, connection.as_deref(), matches!(platform, Platform::Wayland(_)));
        let display = Arc::new(Self { handle, platform, device, configs, connection });
        if let Some(slot) = registry::lock().display(handle) {
            slot.initialized.get_or_insert_with(|| display.clone());
        }
        Ok(())
    }

    fn connect(platform: Platform) -> Result<Option<Arc<Connection>>> {
        // SAFETY: EGL has the application keep its native display open for as long as it uses this one.
        let open = |server, screen| unsafe { Connection::open(server, screen) };
        match platform {
            Platform::Default if std::env::var_os("DISPLAY").is_some() => Ok(open(Server::Default, None)
                .inspect_err(|reason| log::info!("the default display has no windows: {reason}"))
                .ok()),
            Platform::X11 { server, screen, .. } => open(server, screen)
                .map(Some)
                .map_err(|reason| error!(EGL_NOT_INITIALIZED, "cannot use the X server: {reason}")),
            // SAFETY: as above.
            Platform::Wayland(display) => unsafe { wayland::check(display) }
                .map(|()| None)
                .map_err(|reason| error!(EGL_NOT_INITIALIZED, "cannot use the compositor: {reason}")),
            _ => Ok(None),
        }
    }

    /// Every handle becomes invalid. What is current lives on until it is released.
    pub fn terminate(handle: Handle) -> Result<()> {
        let mut registry = registry::lock();
        let _display = registry.display(handle).ok_or_else(|| unknown(handle))?.initialized.take();
        let handles: Vec<_> = registry.objects_of(handle).map(|(handle, _)| handle).collect();
        let objects: Vec<_> = handles.into_iter().filter_map(|handle| registry.remove(handle)).collect();
        drop(registry);
        for surface in objects.iter().filter_map(|object| object.downcast_ref::<Surface>()) {
            surface.drawable.detach();
        }
        Ok(())
    }

    /// The connection for a new window or pixmap.
    fn connection(&self) -> tepui_present::Result<Arc<Connection>> {
        // SAFETY: as in `connect`.
        unsafe { self.connection.as_ref().ok_or("the display has no window system")?.renew() }
    }

    pub fn open_window(&self, config: &Config, native: usize) -> tepui_present::Result<Box<dyn Window>> {
        let is_translucent = config.formats.color_bits()[3] > 0;
        // A frame that does not have the size that was asked for can be a protocol error, so the next one must.
        let on_resize = || drop(current::follow_windows());
        Ok(match self.platform {
            Platform::Wayland(0) => return Err("no window is on a connection that only EGL has".into()),
            Platform::Wayland(display) => {
                // SAFETY: as in `connect`, and a native window is a `wl_egl_window` on this platform.
                Box::new(unsafe { wayland::Window::new(display, native, is_translucent, on_resize) }?)
            }
            _ => Box::new(x11::Window::new(self.connection()?, native.try_into()?)?),
        })
    }

    pub fn open_pixmap(&self, pixmap: usize) -> Result<x11::Window> {
        let open = || x11::Window::for_pixmap(self.connection()?, pixmap.try_into()?);
        open().map_err(|reason| error!(EGL_BAD_NATIVE_PIXMAP, "the pixmap cannot be used: {reason}"))
    }

    pub fn has_window_system(&self) -> bool {
        self.connection.is_some() || matches!(self.platform, Platform::Wayland(_))
    }

    pub fn config(&self, handle: Handle) -> Result<&Config> {
        let found = self.configs.iter().find(|config| config.handle() == handle);
        found.ok_or_else(|| error!(EGL_BAD_CONFIG, "{handle:#x} is not a config of this display"))
    }

    pub fn insert(&self, object: impl Object) -> Handle {
        registry::lock().insert(self.handle, Arc::new(object))
    }

    pub fn object<T: Object>(&self, handle: Handle) -> Result<Arc<T>> {
        let object = registry::lock().get(self.handle, handle).cloned();
        let object = object.and_then(|object| object.downcast().ok());
        object.ok_or_else(|| error!(T::INVALID, "{handle:#x} is not {} of this display", T::NAME))
    }

    pub fn remove<T: Object>(&self, handle: Handle) -> Result<Arc<T>> {
        let object = self.object(handle)?;
        let _handle_count = registry::lock().remove(handle);
        Ok(object)
    }

    /// `test` runs under the registry's lock.
    pub fn has_any<T: Object>(&self, test: impl Fn(&T) -> bool) -> bool {
        registry::lock().objects_of(self.handle).filter_map(|(_, object)| object.downcast_ref()).any(test)
    }
}
