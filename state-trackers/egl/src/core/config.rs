//! Framebuffer configurations.

use tepui_drawable::{Formats, native_format};
use tepui_pipe::{Device, Format};
use tepui_present::Window as _;
use tepui_present::x11::{self, Connection};

use crate::constants::*;
use crate::ffi::Handle;

const COLORS: [Format; 3] = [Format::Rgba8Unorm, Format::Rgbx8Unorm, Format::B5G6R5Unorm];
const HANDLE_BASE: Handle = 0x7e00_0000;
const X11_TRUE_COLOR: i32 = 4;

#[derive(Clone, Copy)]
pub struct Config {
    id: i32,
    pub formats: Formats,
    /// The X visual for its windows, if they are X11's.
    pub visual: Option<u32>,
    /// The format of its pixmaps, if it has any. A pixmap holds just what the colour buffer does.
    pub pixmap: Option<Format>,
    pub max_size: u32,
    pub is_for_wayland: bool,
}

/// Those for translucent windows come last, so that a program gets one only by looking for it.
pub fn list(device: &dyn Device, connection: Option<&Connection>, is_for_wayland: bool) -> Vec<Config> {
    let opaque = connection.and_then(Connection::opaque_visual);
    let translucent = connection.and_then(Connection::translucent_visual).map(|id| (Format::Rgba8Unorm, Some(id)));
    let mut configs = Vec::new();
    for (color, visual) in COLORS.map(|color| (color, opaque)).into_iter().chain(translucent) {
        let native = connection.zip(visual).and_then(|(connection, id)| connection.format_of(id)).map(native_format);
        for formats in Formats::around(color, device) {
            let id = configs.len() as i32 + 1;
            let pixmap = native.filter(|&native| native == formats.blue_first().color && formats.samples == 1);
            configs.push(Config {
                id,
                formats,
                visual,
                pixmap,
                max_size: device.caps().max_texture_size,
                is_for_wayland,
            });
        }
    }
    configs
}

impl Config {
    pub fn handle(&self) -> Handle {
        HANDLE_BASE + self.id as Handle
    }

    pub fn id(&self) -> i32 {
        self.id
    }

    pub fn has_windows(&self) -> bool {
        self.visual.is_some() || self.is_for_wayland
    }

    /// Also the interval that a window starts with.
    pub fn max_interval(&self) -> u32 {
        self.is_for_wayland.into()
    }

    pub fn fits(&self, pixmap: &x11::Window) -> bool {
        self.pixmap == Some(native_format(pixmap.format()))
    }

    /// `None` if there is no such attribute.
    pub fn get(&self, name: i32) -> Option<i32> {
        let color_bits = self.formats.color_bits();
        let multisampled = self.formats.samples > 1;
        Some(match name {
            EGL_CONFIG_ID => self.id,
            EGL_BUFFER_SIZE => color_bits.iter().sum(),
            EGL_RED_SIZE => color_bits[0],
            EGL_GREEN_SIZE => color_bits[1],
            EGL_BLUE_SIZE => color_bits[2],
            EGL_ALPHA_SIZE => color_bits[3],
            EGL_DEPTH_SIZE => self.formats.depth_bits(),
            EGL_STENCIL_SIZE => self.formats.stencil_bits(),
            EGL_SAMPLE_BUFFERS => multisampled.into(),
            EGL_SAMPLES => self.formats.multisamples(),
            EGL_BIND_TO_TEXTURE_RGB => (!multisampled).into(),
            EGL_BIND_TO_TEXTURE_RGBA => (!multisampled && color_bits[3] > 0).into(),
            EGL_COLOR_BUFFER_TYPE => EGL_RGB_BUFFER,
            EGL_RENDERABLE_TYPE | EGL_CONFORMANT => {
                EGL_OPENGL_BIT | EGL_OPENGL_ES_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT
            }
            EGL_SURFACE_TYPE => {
                EGL_PBUFFER_BIT
                    | EGL_SWAP_BEHAVIOR_PRESERVED_BIT
                    | if self.has_windows() { EGL_WINDOW_BIT } else { 0 }
                    | self.pixmap.map_or(0, |_| EGL_PIXMAP_BIT)
            }
            EGL_NATIVE_VISUAL_ID => self.visual.unwrap_or(0) as i32,
            EGL_NATIVE_VISUAL_TYPE => self.visual.map_or(EGL_NONE, |_| X11_TRUE_COLOR),
            EGL_MAX_PBUFFER_WIDTH | EGL_MAX_PBUFFER_HEIGHT => self.max_size as i32,
            EGL_MAX_PBUFFER_PIXELS => (self.max_size as i32).saturating_pow(2),
            EGL_MAX_SWAP_INTERVAL => self.max_interval() as i32,
            EGL_CONFIG_CAVEAT | EGL_TRANSPARENT_TYPE => EGL_NONE,
            EGL_LUMINANCE_SIZE
            | EGL_ALPHA_MASK_SIZE
            | EGL_LEVEL
            | EGL_NATIVE_RENDERABLE
            | EGL_MIN_SWAP_INTERVAL
            | EGL_TRANSPARENT_RED_VALUE
            | EGL_TRANSPARENT_GREEN_VALUE
            | EGL_TRANSPARENT_BLUE_VALUE => 0,
            _ => return None,
        })
    }
}
