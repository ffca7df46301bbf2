//! Frames to a window. The window system's libraries are opened when first needed.

pub mod wayland;
pub mod x11;

use std::fs::File;

use memmap2::MmapMut;
use rustix::fs::{MemfdFlags, memfd_create};

/// Why a window or its server cannot be used.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T> = std::result::Result<T, Error>;

/// How a window stores a little-endian pixel, from the lowest bits up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelFormat {
    Bgrx8,
    Bgra8,
    B5G6R5,
}

/// Memory for one frame, top row first.
pub struct Frame<'a> {
    pub format: PixelFormat,
    pub row_stride: usize,
    pub pixels: &'a mut [u8],
}

/// What another library needs to show frames in a window. Pointers are given as addresses.
#[derive(Clone, Copy, Debug)]
pub enum Handle {
    Xcb { connection: usize, window: u32 },
    Wayland { display: usize, surface: usize },
}

/// Somewhere to show frames.
pub trait Window: Send {
    /// As of the last [`Self::synchronize`] or [`Self::frame`], or later.
    fn size(&self) -> [u32; 2];

    /// Waits until the server has every frame, and learns the window's size.
    fn synchronize(&mut self) -> Result<()>;

    /// Memory for the next frame, once the server is done with it.
    fn frame(&mut self, size: [u32; 2]) -> Result<Frame<'_>>;

    /// Sends the last [`Self::frame`], no sooner than `interval` refreshes of the screen after the one before.
    fn show(&mut self, interval: u32) -> Result<()>;

    /// The last [`Self::frame`], if it had this size. It is for reading.
    fn last_frame(&mut self, size: [u32; 2]) -> Option<Frame<'_>>;

    fn format(&self) -> PixelFormat;

    /// `None` for a pixmap, or a window that is known to be gone.
    fn handle(&self) -> Option<Handle>;

    /// Takes the place of [`Self::frame`] for one that another library is about to show.
    fn announce(&mut self, size: [u32; 2]) -> Result<()>;
}

/// Memory for frames, and the file through which a server reads it.
fn shared_memory(length: usize) -> Result<(File, MmapMut)> {
    let file = File::from(memfd_create("tepui-frame", MemfdFlags::CLOEXEC)?);
    file.set_len(length as u64)?;
    // SAFETY: only the server will have the file too, and it only reads.
    let bytes = unsafe { MmapMut::map_mut(&file) }?;
    Ok((file, bytes))
}
