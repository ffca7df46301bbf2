//! Putting frames on a surface.

use std::io::ErrorKind;

use wayland_backend::client::{ObjectId, WaylandError};
use wayland_client::Proxy;
use wayland_client::protocol::wl_surface::{REQ_DAMAGE_BUFFER_SINCE, REQ_OFFSET_SINCE, WlSurface};

use super::buffer::Buffer;
use super::connection::{Connection, Events, Pending};
use super::native::Native;
use crate::{Frame, Handle, PixelFormat, Result};

/// One on the screen, one that the compositor is about to show, one that waits, and one to write.
const MAX_BUFFERS: usize = 4;

pub struct Window {
    native: Native,
    surface: WlSurface,
    is_translucent: bool,
    /// The latest frame's is last.
    buffers: Vec<Buffer>,
    /// Until the compositor is ready for another frame.
    throttle: Pending,
    connection: Connection,
}

impl Window {
    /// `wl_egl_window_resize` calls `on_resize`.
    ///
    /// # Safety
    ///
    /// `display` is a `wl_display` that outlives the result, and `window` is 0 or a `wl_egl_window` on it.
    pub unsafe fn new(display: usize, window: usize, is_translucent: bool, on_resize: fn()) -> Result<Self> {
        // SAFETY: the caller's promise.
        let (connection, (native, surface)) = unsafe { (Connection::open(display)?, Native::new(window, on_resize)?) };
        // SAFETY: a `wl_egl_window`'s surface outlives it, and is used only while it lives.
        let id = unsafe { ObjectId::from_ptr(WlSurface::interface(), surface.cast()) }?;
        let surface = WlSurface::from_id(&connection.client, id)?;
        Ok(Self { native, surface, is_translucent, buffers: Vec::new(), throttle: Pending::default(), connection })
    }

    fn flush(&self) -> Result<()> {
        match self.connection.client.flush() {
            // The rest goes with the next flush.
            Err(WaylandError::Io(cause)) if cause.kind() == ErrorKind::WouldBlock => Ok(()),
            result => Ok(result?),
        }
    }
}

impl crate::Window for Window {
    fn size(&self) -> [u32; 2] {
        self.native.size().unwrap_or_else(|_| self.buffers.last().map_or([0; 2], |buffer| buffer.size))
    }

    fn format(&self) -> PixelFormat {
        if self.is_translucent { PixelFormat::Bgra8 } else { PixelFormat::Bgrx8 }
    }

    fn handle(&self) -> Option<Handle> {
        self.native.size().ok()?;
        let display = self.connection.client.backend().display_ptr().expose_provenance();
        Some(Handle::Wayland { display, surface: self.surface.id().as_ptr().expose_provenance() })
    }

    /// An older surface moves only with the request that attaches a buffer, which the other library makes.
    fn announce(&mut self, size: [u32; 2]) -> Result<()> {
        let [x, y] = self.native.attach(size)?;
        if [x, y] != [0, 0] && self.surface.version() >= REQ_OFFSET_SINCE {
            self.surface.offset(x, y);
        }
        self.flush()
    }

    /// A frame is the compositor's once it is sent, and only the application changes the size.
    fn synchronize(&mut self) -> Result<()> {
        self.connection.queue.dispatch_pending(&mut Events)?;
        self.native.size().map(drop)
    }

    fn frame(&mut self, size: [u32; 2]) -> Result<Frame<'_>> {
        let buffers = &mut self.buffers;
        self.connection
            .wait_until(|| buffers.len() < MAX_BUFFERS || buffers.iter().any(|buffer| !buffer.held.get()))?;
        buffers.retain(|buffer| buffer.size == size || buffer.held.get());
        let buffer = match buffers.iter().rposition(|buffer| !buffer.held.get()) {
            Some(free) => buffers.remove(free),
            None => Buffer::new(&self.connection, size, self.is_translucent)?,
        };
        Ok(buffers.push_mut(buffer).frame())
    }

    fn show(&mut self, interval: u32) -> Result<()> {
        let (surface, buffer) = (&self.surface, self.buffers.last().ok_or("there is no frame to show")?);
        let [x, y] = self.native.attach(buffer.size)?;
        if interval > 0 {
            self.connection.wait_until(|| !self.throttle.get())?;
            self.throttle.set(true);
            surface.frame(&self.connection.queue.handle(), self.throttle.clone());
        }
        if surface.version() < REQ_OFFSET_SINCE {
            surface.attach(Some(&buffer.proxy), x, y);
        } else {
            surface.attach(Some(&buffer.proxy), 0, 0);
            if [x, y] != [0, 0] {
                surface.offset(x, y);
            }
        }
        let damage =
            if surface.version() < REQ_DAMAGE_BUFFER_SINCE { WlSurface::damage } else { WlSurface::damage_buffer };
        damage(surface, 0, 0, i32::MAX, i32::MAX);
        surface.commit();
        buffer.held.set(true);
        self.flush()
    }

    fn last_frame(&mut self, size: [u32; 2]) -> Option<Frame<'_>> {
        self.buffers.last_mut().filter(|buffer| buffer.size == size).map(Buffer::frame)
    }
}
