//! Frames to a window. The window system's libraries are opened when first needed.

pub mod x11;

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
