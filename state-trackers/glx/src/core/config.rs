//! Framebuffer configurations, and the visuals that stand for them.

use std::collections::BTreeMap;
use std::ptr;

use tepui_drawable::{ForkSafe, Formats, native_format};
use tepui_pipe::{Device, Format};
use tepui_present::x11::Connection;

use crate::constants::*;
use crate::ffi::Handle;

const ACCUMULATION_BITS: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Config {
    pub id: i32,
    pub screen: i32,
    pub formats: Formats,
    pub is_double_buffered: bool,
    pub visual: u32,
    /// How the visual's windows store a pixel.
    pub native: Format,
    pub max_size: u32,
}

/// A screen's configs. Programs keep them past the connection that they came from, so they are never freed.
pub struct Configs {
    pub all: Vec<Config>,
    /// Where a server has fewer visuals than there are configs, a visual means the one that it was last asked for as.
    meanings: ForkSafe<BTreeMap<u32, i32>>,
}

static SCREENS: ForkSafe<Vec<&'static Configs>> = ForkSafe::new(Vec::new());

/// Each config gets a visual of its own while there are any, so those that most programs want come first.
fn list(device: &dyn Device, connection: &Connection, screen: i32) -> Vec<Config> {
    let mut configs = Vec::new();
    for first_visual in [connection.opaque_visual(), connection.translucent_visual()].into_iter().flatten() {
        let Some(native) = connection.format_of(first_visual).map(native_format) else { continue };
        let colors: &[_] = match native {
            Format::Bgra8Unorm => &[Format::Rgba8Unorm],
            Format::B5G6R5Unorm => &[Format::B5G6R5Unorm, Format::Rgba8Unorm, Format::Rgbx8Unorm],
            _ => &[Format::Rgba8Unorm, Format::Rgbx8Unorm],
        };
        let mut all: Vec<_> = colors.iter().flat_map(|&color| Formats::around(color, device)).collect();
        all.sort_by_key(|formats| (formats.samples, -formats.stencil_bits(), -formats.depth_bits()));
        let single_sampled = all.iter().filter(|formats| formats.samples == 1);
        let accumulating: Vec<_> =
            single_sampled.map(|&formats| Formats { has_accumulation: true, ..formats }).collect();
        let srgb: Vec<_> = all.iter().filter_map(|formats| formats.srgb()).collect();

        let visuals = connection.visuals_like(first_visual);
        let buffers =
            [all, accumulating, srgb].into_iter().flatten().flat_map(|formats| [(formats, true), (formats, false)]);
        for (index, (formats, is_double_buffered)) in buffers.enumerate() {
            let (id, visual) = (configs.len() as i32 + 1, visuals[index.min(visuals.len() - 1)]);
            let max_size = device.caps().max_texture_size;
            configs.push(Config { id, screen, formats, is_double_buffered, visual, native, max_size });
        }
    }
    configs
}

impl Configs {
    pub fn of(device: &dyn Device, connection: &Connection, screen: i32) -> &'static Self {
        let all = list(device, connection, screen);
        let mut screens = SCREENS.lock();
        screens.iter().copied().find(|known| known.all == all).unwrap_or_else(|| {
            let new = Box::leak(Box::new(Self { all, meanings: ForkSafe::new(BTreeMap::new()) }));
            screens.push(new);
            new
        })
    }

    pub fn of_visual(&'static self, visual: u32) -> Option<&'static Config> {
        let meant = self.meanings.lock().get(&visual).copied();
        self.all.iter().find(|config| config.visual == visual && meant.is_none_or(|id| id == config.id))
    }

    pub fn choose(&self, config: &Config) {
        self.meanings.lock().insert(config.visual, config.id);
    }
}

impl Config {
    pub fn handle(&'static self) -> Handle {
        ptr::from_ref(self).addr()
    }

    pub fn find(handle: Handle) -> Option<&'static Self> {
        SCREENS.lock().iter().flat_map(|screen| &screen.all).find(|config| config.handle() == handle)
    }

    /// A pixmap holds just the colours that the colour buffer does.
    pub fn fits_pixmap(&self, native: Format) -> bool {
        let has_alpha = self.formats.color_bits()[3] > 0;
        self.formats.samples == 1
            && self.formats.color.info().bytes == native.info().bytes
            && (has_alpha || native != Format::Bgra8Unorm)
    }

    /// GLX 1.4, section 2.1: the buffers that both have are alike.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        let agree = |name| {
            let [ours, theirs] = [self, other].map(|config| config.get(name));
            ours == theirs || [ours, theirs].contains(&Some(0))
        };
        self.screen == other.screen && [GLX_RED_SIZE, GLX_DEPTH_SIZE].into_iter().all(agree)
    }

    /// `None` if there is no such attribute.
    pub fn get(&self, name: i32) -> Option<i32> {
        let (formats, color_bits) = (&self.formats, self.formats.color_bits());
        Some(match name {
            GLX_FBCONFIG_ID => self.id,
            GLX_SCREEN => self.screen,
            GLX_VISUAL_ID => self.visual as i32,
            GLX_X_VISUAL_TYPE => GLX_TRUE_COLOR,
            GLX_USE_GL | GLX_RGBA | GLX_X_RENDERABLE => 1,
            GLX_RENDER_TYPE => GLX_RGBA_BIT,
            GLX_DRAWABLE_TYPE if self.fits_pixmap(self.native) => GLX_WINDOW_BIT | GLX_PBUFFER_BIT | GLX_PIXMAP_BIT,
            GLX_DRAWABLE_TYPE => GLX_WINDOW_BIT | GLX_PBUFFER_BIT,
            GLX_DOUBLEBUFFER => self.is_double_buffered.into(),
            GLX_BUFFER_SIZE => color_bits.iter().sum(),
            GLX_RED_SIZE..=GLX_ALPHA_SIZE => color_bits[(name - GLX_RED_SIZE) as usize],
            GLX_DEPTH_SIZE => formats.depth_bits(),
            GLX_STENCIL_SIZE => formats.stencil_bits(),
            GLX_ACCUM_RED_SIZE..=GLX_ACCUM_ALPHA_SIZE => ACCUMULATION_BITS * i32::from(formats.has_accumulation),
            GLX_SAMPLE_BUFFERS => (formats.samples > 1).into(),
            GLX_SAMPLES => formats.multisamples(),
            GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB => matches!(formats.color, Format::Rgba8Srgb | Format::Rgbx8Srgb).into(),
            GLX_MAX_PBUFFER_WIDTH | GLX_MAX_PBUFFER_HEIGHT => self.max_size as i32,
            GLX_MAX_PBUFFER_PIXELS => (self.max_size as i32).saturating_pow(2),
            GLX_CONFIG_CAVEAT | GLX_TRANSPARENT_TYPE => GLX_NONE,
            GLX_LEVEL | GLX_STEREO | GLX_AUX_BUFFERS | GLX_TRANSPARENT_INDEX_VALUE..=GLX_TRANSPARENT_ALPHA_VALUE => 0,
            _ => return None,
        })
    }
}
