//! What is known of an Xlib display, from its first GLX call until it is closed.

use std::panic::catch_unwind;
use std::sync::Arc;

use tepui_drawable::{current, device};
use tepui_pipe::DeviceRef;
use tepui_present::x11::{Connection, Server};

use super::config::{Config, Configs};
use super::{context, registry};
use crate::error::{Result, bad};
use crate::xlib::{Dpy, VisualInfo};

pub struct Screen {
    pub connection: Arc<Connection>,
    pub configs: &'static Configs,
}

pub struct Display {
    pub dpy: Dpy,
    pub server_name: String,
    pub device: DeviceRef,
    pub screens: Vec<Screen>,
    /// The major opcode and first error of the server's GLX, which errors are reported under.
    pub glx_codes: Option<(u8, u8)>,
}

impl Display {
    pub fn get(dpy: Dpy) -> Result<Arc<Self>> {
        if let Some(display) = registry::lock().displays.get(&dpy) {
            return Ok(display.clone());
        }
        let opened = Self::open(dpy).map_err(|reason| bad!(Implementation, "cannot use the display: {reason}"))?;
        dpy.on_close(close);
        let opened = Arc::new(opened);
        Ok(registry::lock().displays.entry(dpy).or_insert_with(|| opened.clone()).clone())
    }

    fn open(dpy: Dpy) -> tepui_present::Result<Self> {
        let device = device::get()?.clone();
        // SAFETY: the display is open, and `close` lets go of its windows before it closes.
        let connect = |screen| unsafe { Connection::open(Server::Xlib(dpy.address()), screen) };
        let first = connect(None)?;
        let mut screens = Vec::new();
        for index in 0..first.screen_count() {
            let connection = connect(Some(index))?;
            screens.push(Screen { configs: Configs::of(&*device, &connection, index as i32), connection });
        }
        Ok(Self { dpy, server_name: dpy.server_name(), device, screens, glx_codes: first.extension_codes("GLX") })
    }

    /// For requests that concern no one screen.
    pub fn connection(&self) -> &Connection {
        &self.screens[0].connection
    }

    pub fn screen(&self, index: i32) -> Option<&Screen> {
        self.screens.get(usize::try_from(index).ok()?)
    }

    pub fn screen_of(&self, config: &Config) -> Result<&Screen> {
        self.screen(config.screen).ok_or_else(|| bad!(GlxFbConfig, "the config is one of another server"))
    }

    pub fn config_of_visual(&self, visual: &VisualInfo) -> Option<&'static Config> {
        self.screen(visual.screen)?.configs.of_visual(visual.id.try_into().ok()?)
    }
}

/// Frees what was made on a display, as a server would.
extern "C" fn close(dpy: Dpy, _codes: usize) -> i32 {
    let _ = catch_unwind(|| {
        if context::current_display() == Some(dpy) {
            current::release();
        }
        let mut registry = registry::lock();
        let _display = registry.displays.remove(&dpy);
        let _contexts: Vec<_> = registry.contexts.extract_if(.., |_, context| context.dpy == dpy).collect();
        let surfaces: Vec<_> = registry.surfaces.extract_if(.., |&(owner, _), _| owner == dpy).collect();
        drop(registry);
        surfaces.iter().for_each(|(_, surface)| surface.drawable.detach());
    });
    0
}
