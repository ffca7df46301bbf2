//! The images of a window or a pbuffer, and how they follow a window's size and reach its screen.

use tepui_gl as gl;
use tepui_pipe::{self as pipe, Blit, DeviceRef, Format, PixelLayout, PresentError, TextureDesc, TextureRef};
use tepui_present::{PixelFormat, x11};

/// Bounds the round trips that a program with ever new viewports can cause between two resizes.
const MAX_KNOWN_VIEWPORTS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Formats {
    pub color: Format,
    pub depth_stencil: Option<Format>,
    pub samples: u32,
}

impl Formats {
    /// With the sRGB curve, where there is such a format.
    pub fn srgb(self) -> Option<Self> {
        let color = match self.color {
            Format::Rgba8Unorm => Format::Rgba8Srgb,
            Format::Rgbx8Unorm => Format::Rgbx8Srgb,
            _ => return None,
        };
        Some(Self { color, ..self })
    }

    /// In the order that windows have, so that presenting is a copy.
    pub fn blue_first(self) -> Self {
        let color = match self.color {
            Format::Rgba8Unorm => Format::Bgra8Unorm,
            Format::Rgbx8Unorm => Format::Bgrx8Unorm,
            Format::Rgba8Srgb => Format::Bgra8Srgb,
            Format::Rgbx8Srgb => Format::Bgrx8Srgb,
            other => other,
        };
        Self { color, ..self }
    }
}

/// A native window, as `pipe` sees one.
pub struct Window(pub x11::Window);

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

impl pipe::Window for Window {
    fn frame(&mut self, size: [u32; 2]) -> Result<(PixelLayout, &mut [u8]), PresentError> {
        let frame = self.0.frame(size).map_err(lost)?;
        let format = native_format(frame.format);
        let (row_stride, layer_stride) = (frame.row_stride, frame.pixels.len());
        Ok((PixelLayout { format, row_stride, layer_stride, flipped: true }, frame.pixels))
    }

    fn show(&mut self) -> Result<(), PresentError> {
        self.0.show().map_err(lost)
    }
}

pub struct Drawable {
    device: DeviceRef,
    surface: Box<dyn pipe::Surface>,
    depth_stencil: Option<TextureRef>,
    size: [u32; 2],
    pub window: Option<Window>,
    /// Viewports that turned out not to mean a resize, such as those of shadow maps.
    known_viewports: Vec<[u32; 2]>,
}

impl Drawable {
    pub fn new(device: DeviceRef, formats: Formats, size: [u32; 2], window: Option<Window>) -> pipe::Result<Self> {
        let [width, height] = stored_size(&device, size);
        let desc = |format| TextureDesc::image(format, width, height, formats.samples);
        let surface = device.clone().create_surface(&desc(formats.color))?;
        let depth_stencil = formats.depth_stencil.map(|format| device.create_texture(&desc(format))).transpose()?;
        Ok(Self { device, surface, depth_stencil, size, window, known_viewports: Vec::new() })
    }

    pub fn images(&mut self) -> gl::Drawable {
        gl::Drawable { color: self.surface.acquire(), depth_stencil: self.depth_stencil.clone() }
    }

    /// Waits for the window to show every frame, and returns its size; or a pbuffer's size.
    pub fn synchronize(&mut self) -> Result<[u32; 2], PresentError> {
        let Some(Window(window)) = &mut self.window else { return Ok(self.size) };
        window.synchronize().map_err(lost)?;
        Ok(window.size())
    }

    pub fn present(&mut self, context: &mut dyn pipe::Context) -> Result<(), PresentError> {
        let Some(window) = &mut self.window else {
            context.flush();
            return Ok(());
        };
        self.surface.present(context, window)
    }

    pub fn copy_to(&mut self, context: &mut dyn pipe::Context, target: &mut Window) -> Result<(), PresentError> {
        self.surface.present(context, target)
    }

    /// Whether a viewport of this size is reason to ask the window for its own.
    pub fn suspects_resize(&mut self, viewport: [u32; 2]) -> bool {
        let suspect = self.window.is_some()
            && viewport != self.size
            && self.known_viewports.len() < MAX_KNOWN_VIEWPORTS
            && !self.known_viewports.contains(&viewport);
        if suspect {
            self.known_viewports.push(viewport);
        }
        suspect
    }

    /// Takes the size that the window was last seen to have. With a context, what was drawn is kept.
    pub fn follow_window(&mut self, context: Option<&mut dyn pipe::Context>) -> pipe::Result<()> {
        let Some(size) = self.window.as_ref().map(|window| window.0.size()).filter(|&size| size != self.size) else {
            return Ok(());
        };
        let old = self.images();
        let [width, height] = stored_size(&self.device, size);
        let resized =
            |texture: &TextureRef| self.device.create_texture(&TextureDesc { width, height, ..*texture.desc() });
        let depth_stencil = old.depth_stencil.as_ref().map(resized).transpose()?;
        self.surface.resize([width, height])?;
        (self.size, self.depth_stencil) = (size, depth_stencil);
        self.known_viewports.clear();
        if let Some(context) = context {
            let new = self.images();
            for (old, new) in [(old.color, new.color)].into_iter().chain(old.depth_stencil.zip(new.depth_stencil)) {
                context.blit(&Blit::unscaled(&old, &new))?;
            }
        }
        Ok(())
    }
}

/// A pbuffer may be empty and a window may be huge; a texture is neither.
fn stored_size(device: &DeviceRef, size: [u32; 2]) -> [u32; 2] {
    size.map(|extent| extent.clamp(1, device.caps().max_texture_size))
}
