//! One frame's memory, shared with the compositor.

use std::os::fd::AsFd;

use memmap2::MmapMut;
use wayland_client::protocol::wl_buffer::WlBuffer;
use wayland_client::protocol::wl_shm::Format;

use super::connection::{Connection, Pending};
use crate::{Frame, PixelFormat, Result, shared_memory};

const PIXEL_BYTES: usize = 4;

pub(super) struct Buffer {
    pub proxy: WlBuffer,
    pub size: [u32; 2],
    /// While the compositor may read it.
    pub held: Pending,
    format: PixelFormat,
    bytes: MmapMut,
}

impl Buffer {
    pub fn new(connection: &Connection, size: [u32; 2], is_translucent: bool) -> Result<Self> {
        let (format, code) = if is_translucent {
            (PixelFormat::Bgra8, Format::Argb8888)
        } else {
            (PixelFormat::Bgrx8, Format::Xrgb8888)
        };
        let stride = size[0] as usize * PIXEL_BYTES;
        let (file, bytes) = shared_memory(stride * size[1] as usize)?;
        let (queue, held) = (connection.queue.handle(), Pending::default());
        let pool = connection.shm.create_pool(file.as_fd(), bytes.len().try_into()?, &queue, ());
        let proxy = pool.create_buffer(0, size[0] as i32, size[1] as i32, stride as i32, code, &queue, held.clone());
        pool.destroy();
        Ok(Self { proxy, size, held, format, bytes })
    }

    pub fn frame(&mut self) -> Frame<'_> {
        Frame { format: self.format, row_stride: self.size[0] as usize * PIXEL_BYTES, pixels: &mut self.bytes }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.proxy.destroy();
    }
}
