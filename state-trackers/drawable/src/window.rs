//! A native window, as `pipe` sees one.

use tepui_pipe::{self as pipe, Direct, Format, NativeWindow, PixelLayout, PresentError, Presenter};
use tepui_present::{Frame, Handle, PixelFormat, Window};

pub fn lost(reason: tepui_present::Error) -> PresentError {
    PresentError::Window(reason.to_string())
}

pub fn native_format(format: PixelFormat) -> Format {
    match format {
        PixelFormat::Bgrx8 => Format::Bgrx8Unorm,
        PixelFormat::Bgra8 => Format::Bgra8Unorm,
        PixelFormat::B5G6R5 => Format::B5G6R5Unorm,
    }
}

/// How `frame` holds an image of the format `color`. Alpha goes in the byte that an opaque window ignores, so that
/// a front buffer can be made from a frame.
pub fn layout(frame: &Frame, color: Format) -> PixelLayout {
    let format = match (frame.format, color) {
        (PixelFormat::Bgrx8, Format::Bgra8Unorm | Format::Bgra8Srgb) => Format::Bgra8Unorm,
        (format, _) => native_format(format),
    };
    PixelLayout { format, row_stride: frame.row_stride, layer_stride: frame.pixels.len(), flipped: true }
}

/// A window, and what the driver keeps for it, which is dropped first.
pub struct Screen {
    pub presenter: Option<Box<dyn Presenter>>,
    pub window: Box<dyn Window>,
}

impl Screen {
    pub fn target(&mut self, color: Format, interval: u32) -> Target<'_> {
        Target { window: &mut *self.window, presenter: &mut self.presenter, color, interval }
    }
}

/// Where one frame goes.
pub struct Target<'a> {
    pub window: &'a mut dyn Window,
    pub presenter: &'a mut Option<Box<dyn Presenter>>,
    pub color: Format,
    pub interval: u32,
}

impl pipe::Window for Target<'_> {
    fn frame(&mut self, size: [u32; 2]) -> Result<(PixelLayout, &mut [u8]), PresentError> {
        let frame = self.window.frame(size).map_err(lost)?;
        Ok((layout(&frame, self.color), frame.pixels))
    }

    fn show(&mut self) -> Result<(), PresentError> {
        self.window.show(self.interval).map_err(lost)
    }

    fn direct(&mut self) -> Option<Direct<'_>> {
        let native = match self.window.handle()? {
            Handle::Xcb { connection, window } => NativeWindow::Xcb { connection, window },
            Handle::Wayland { display, surface } => NativeWindow::Wayland { display, surface },
        };
        let is_translucent = self.window.format() == PixelFormat::Bgra8;
        Some(Direct { native, is_translucent, interval: self.interval, presenter: self.presenter })
    }

    fn announce(&mut self, size: [u32; 2]) -> Result<(), PresentError> {
        self.window.announce(size).map_err(lost)
    }
}
