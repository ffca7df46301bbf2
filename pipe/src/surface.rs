//! Images that are shown in a window.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use crate::{Blit, Context, Device, Error, Filter, Image, PixelLayout, Region, Result};
use crate::{TextureDesc, TextureRef};

/// Why a frame was not shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PresentError {
    Device(Error),
    /// The window is gone, or its server is.
    Window(String),
}

impl From<Error> for PresentError {
    fn from(error: Error) -> Self {
        Self::Device(error)
    }
}

impl fmt::Display for PresentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Device(error) => error.fmt(f),
            Self::Window(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for PresentError {}

/// A window as its window system knows it. Pointers are given as addresses.
#[derive(Clone, Copy, Debug)]
pub enum NativeWindow {
    Xcb { connection: usize, window: u32 },
    Wayland { display: usize, surface: usize },
}

/// What a driver keeps for a window that it shows frames in by itself. It is dropped before the window.
pub trait Presenter: Any + Send {
    /// In a format with no sRGB curve, whatever the frame's was.
    fn last_frame(&self) -> Option<TextureRef>;
}

/// What a driver needs to show a frame by itself.
pub struct Direct<'a> {
    pub native: NativeWindow,
    /// Whether alpha shows what lies behind.
    pub is_translucent: bool,
    /// The fewest refreshes of the screen since the last frame.
    pub interval: u32,
    pub presenter: &'a mut Option<Box<dyn Presenter>>,
}

/// A window. Any takes its frames from host memory.
pub trait Window {
    /// Memory for the next frame.
    fn frame(&mut self, size: [u32; 2]) -> std::result::Result<(PixelLayout, &mut [u8]), PresentError>;

    /// Shows what was written to the last [`Self::frame`].
    fn show(&mut self) -> std::result::Result<(), PresentError>;

    /// `None` if there is no other way, as with a pixmap.
    fn direct(&mut self) -> Option<Direct<'_>> {
        None
    }

    /// Comes before each frame that the driver shows by itself.
    fn announce(&mut self, _size: [u32; 2]) -> std::result::Result<(), PresentError> {
        Ok(())
    }
}

/// The colour images of a window.
pub trait Surface: Send {
    /// The image to draw the next frame in. It holds the last frame, unless the surface was resized.
    fn acquire(&mut self) -> TextureRef;

    /// Shows the acquired image, as the commands given to `context` so far leave it.
    fn present(&mut self, context: &mut dyn Context, window: &mut dyn Window) -> std::result::Result<(), PresentError>;

    /// Neither size is zero or above the device's limit.
    fn resize(&mut self, size: [u32; 2]) -> Result<()>;
}

/// A surface for any device: one ordinary texture, read back for each frame.
pub struct ReadBack<D: ?Sized> {
    device: Arc<D>,
    color: TextureRef,
    /// Where several samples are resolved. Made by the first frame that needs it.
    resolved: Option<TextureRef>,
}

impl<D: Device + ?Sized> ReadBack<D> {
    pub fn new(device: Arc<D>, desc: &TextureDesc) -> Result<Self> {
        Ok(Self { color: device.create_texture(desc)?, device, resolved: None })
    }

    /// The picture, with one sample.
    pub fn resolve(&mut self, context: &mut dyn Context) -> Result<&TextureRef> {
        let desc = self.color.desc();
        if desc.samples == 1 {
            return Ok(&self.color);
        }
        let resolved = match &mut self.resolved {
            Some(resolved) => resolved,
            empty => empty.insert(self.device.create_texture(&TextureDesc { samples: 1, ..*desc })?),
        };
        context.blit(&Blit::unscaled(&self.color, resolved))?;
        Ok(resolved)
    }
}

impl<D: Device + ?Sized> Surface for ReadBack<D> {
    fn acquire(&mut self) -> TextureRef {
        self.color.clone()
    }

    fn present(&mut self, context: &mut dyn Context, window: &mut dyn Window) -> std::result::Result<(), PresentError> {
        let texture = self.resolve(context)?;
        // The device draws while the window makes sure that it is done with the last frame.
        context.flush();
        let TextureDesc { width, height, .. } = *texture.desc();
        let (layout, pixels) = window.frame([width, height])?;
        context.read_texture(
            texture,
            &Region { level: 0, origin: [0; 3], size: [width, height, 1] },
            &layout,
            pixels,
        )?;
        window.show()
    }

    fn resize(&mut self, [width, height]: [u32; 2]) -> Result<()> {
        *self = Self::new(self.device.clone(), &TextureDesc { width, height, ..*self.color.desc() })?;
        Ok(())
    }
}

impl Blit {
    /// Every aspect of what the first images of two textures of one format have in common.
    pub fn unscaled(source: &TextureRef, target: &TextureRef) -> Self {
        let image = |texture: &TextureRef| Image { texture: texture.clone(), level: 0, layer: 0 };
        let (from, to) = (source.desc(), target.desc());
        let rect = [0, 0, from.width.min(to.width) as i32, from.height.min(to.height) as i32];
        Self {
            source: image(source),
            source_rect: rect,
            target: image(target),
            target_rect: rect,
            aspects: from.format.aspects(),
            filter: Filter::Nearest,
            ignores_srgb: false,
            scissor: None,
        }
    }
}
