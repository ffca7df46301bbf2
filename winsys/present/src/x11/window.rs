//! Putting frames in a window or a pixmap, with one round trip for each.

use std::sync::Arc;

use x11rb::connection::{Connection as _, RequestConnection as _};
use x11rb::protocol::shm::ConnectionExt as _;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{ConnectionExt as _, CreateGCAux, Drawable, Gcontext, ImageFormat};

use super::connection::{Connection, Visual};
use super::memory::Memory;
use super::pace::Pace;
use crate::{Frame, Handle, PixelFormat, Result, Window as _};

/// A `PutImage` request without its pixels, with the longer length field.
const PUT_IMAGE_HEADER_BYTES: usize = 28;

pub struct Window {
    connection: Arc<Connection>,
    drawable: Drawable,
    is_window: bool,
    has_announced: bool,
    gc: Gcontext,
    visual: Visual,
    size: [u32; 2],
    frame_size: [u16; 2],
    memory: Option<Memory>,
    pace: Option<Pace>,
}

impl Window {
    pub fn new(connection: Arc<Connection>, window: u32) -> Result<Self> {
        let id = connection.visual_of(window)?;
        let visual = connection.visuals().find(|visual| visual.id == id);
        Self::with_visual(connection, window, true, visual.ok_or("the window's visual is not a supported one")?)
    }

    pub fn for_pixmap(connection: Arc<Connection>, pixmap: u32) -> Result<Self> {
        let depth = connection.xcb.get_geometry(pixmap)?.reply()?.depth;
        let visual = connection.visuals().find(|visual| visual.depth == depth);
        Self::with_visual(connection, pixmap, false, visual.ok_or("the pixmap's depth is not a supported one")?)
    }

    fn with_visual(connection: Arc<Connection>, drawable: Drawable, is_window: bool, visual: Visual) -> Result<Self> {
        let gc = connection.xcb.generate_id()?;
        connection.xcb.create_gc(gc, drawable, &CreateGCAux::new())?.ignore_error();
        let mut window = Self {
            connection,
            drawable,
            is_window,
            has_announced: false,
            gc,
            visual,
            size: [0; 2],
            frame_size: [0; 2],
            memory: None,
            pace: None,
        };
        window.synchronize()?;
        Ok(window)
    }

    /// All of a pixmap's pixels, laid out as in a [`Frame`].
    pub fn read(&self) -> Result<Vec<u8>> {
        let [width, height] = self.size.map(|extent| extent as u16);
        Ok(self.connection.xcb.get_image(ImageFormat::Z_PIXMAP, self.drawable, 0, 0, width, height, !0)?.reply()?.data)
    }
}

impl crate::Window for Window {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn format(&self) -> PixelFormat {
        self.visual.format
    }

    fn handle(&self) -> Option<Handle> {
        let connection = self.connection.xcb.get_raw_xcb_connection().expose_provenance();
        self.is_window.then_some(Handle::Xcb { connection, window: self.drawable })
    }

    fn announce(&mut self, _: [u32; 2]) -> Result<()> {
        // Mesa's Vulkan drivers do this once for each address of a connection. On a new one at an old address, their
        // requests would be refused, and Xlib would end the program.
        if !std::mem::replace(&mut self.has_announced, true) {
            drop(self.connection.xcb.xfixes_query_version(6, 0));
        }
        self.synchronize()
    }

    fn synchronize(&mut self) -> Result<()> {
        let geometry = self.connection.xcb.get_geometry(self.drawable)?.reply()?;
        self.size = [geometry.width, geometry.height].map(u32::from);
        Ok(())
    }

    fn frame(&mut self, [width, height]: [u32; 2]) -> Result<Frame<'_>> {
        self.synchronize()?;
        self.frame_size = [width.try_into()?, height.try_into()?];
        let row_stride = self.visual.row_stride(self.frame_size[0]);
        let length = row_stride * height as usize;
        if let Some(outgrown) = self.memory.take_if(|memory| memory.bytes.len() != length) {
            outgrown.release(&self.connection.xcb);
        }
        let memory = match &mut self.memory {
            Some(memory) => memory,
            empty => empty.insert(Memory::new(&self.connection.xcb, length)?),
        };
        Ok(Frame { format: self.visual.format, row_stride, pixels: &mut memory.bytes })
    }

    fn last_frame(&mut self, size: [u32; 2]) -> Option<Frame<'_>> {
        let memory = self.memory.as_mut().filter(|_| self.frame_size.map(u32::from) == size)?;
        let row_stride = self.visual.row_stride(self.frame_size[0]);
        Some(Frame { format: self.visual.format, row_stride, pixels: &mut memory.bytes })
    }

    fn show(&mut self, interval: u32) -> Result<()> {
        if interval > 0 {
            self.pace.get_or_insert_with(|| Pace::new(&self.connection)).wait(interval);
        }
        let Self { drawable, gc, visual, frame_size: [width, height], .. } = *self;
        let (xcb, depth, format) = (&self.connection.xcb, visual.depth, ImageFormat::Z_PIXMAP);
        let memory = self.memory.as_ref().ok_or("there is no frame to show")?;
        if let Some(segment) = memory.segment {
            let format = format.into();
            xcb.shm_put_image(
                drawable, gc, width, height, 0, 0, width, height, 0, 0, depth, format, false, segment, 0,
            )?
            .ignore_error();
        } else {
            let stride = visual.row_stride(width);
            let band_rows = ((xcb.maximum_request_bytes() - PUT_IMAGE_HEADER_BYTES) / stride).max(1);
            for (index, band) in memory.bytes.chunks(band_rows * stride).enumerate() {
                let (top, rows) = ((index * band_rows).try_into()?, (band.len() / stride) as u16);
                xcb.put_image(format, drawable, gc, width, rows, 0, top, 0, depth, band)?.ignore_error();
            }
        }
        Ok(xcb.flush()?)
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        if self.connection.is_inherited() {
            return;
        }
        let xcb = &self.connection.xcb;
        if let Some(memory) = self.memory.take() {
            memory.release(xcb);
        }
        // Waiting keeps the last frame from being lost if the connection closes next. An error
        // means that there was nothing left to free.
        let _ = xcb.free_gc(self.gc).map(|request| request.check());
    }
}
