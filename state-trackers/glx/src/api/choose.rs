//! GLX 1.4, sections 3.3.3 and 3.4: choosing and sorting configs.

use std::collections::BTreeMap;

use tepui_pipe::Format;

use super::config;
use crate::constants::*;
use crate::core::config::Config;
use crate::error::Result;
use crate::ffi::{HandleArray, List, Out};
use crate::xlib::Dpy;

/// What `glXChooseVisual` takes without a value.
const FLAGS: [i32; 4] = [GLX_USE_GL, GLX_RGBA, GLX_DOUBLEBUFFER, GLX_STEREO];

type Wanted = BTreeMap<i32, i32>;

fn suits(config: &Config, name: i32, wanted: i32) -> bool {
    let Some(has) = config.get(name) else {
        log::warn!("no config has the attribute {name:#06x}");
        return false;
    };
    match name {
        _ if wanted == GLX_DONT_CARE && name != GLX_LEVEL => true,
        GLX_BUFFER_SIZE | GLX_AUX_BUFFERS..=GLX_ACCUM_ALPHA_SIZE | GLX_SAMPLE_BUFFERS | GLX_SAMPLES => has >= wanted,
        GLX_DRAWABLE_TYPE | GLX_RENDER_TYPE => has & wanted == wanted,
        GLX_DOUBLEBUFFER | GLX_STEREO | GLX_X_RENDERABLE | GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB => {
            (has != 0) == (wanted != 0)
        }
        // A transparent value counts only with a transparent type, which no config has.
        GLX_TRANSPARENT_INDEX_VALUE..=GLX_TRANSPARENT_ALPHA_VALUE => true,
        GLX_USE_GL | GLX_VISUAL_ID | GLX_MAX_PBUFFER_WIDTH | GLX_MAX_PBUFFER_HEIGHT | GLX_MAX_PBUFFER_PIXELS => true,
        _ => has == wanted,
    }
}

/// Smaller is better. Translucent windows come last, so that a program gets one only by looking for it.
fn rank(config: &Config, wanted: &Wanted) -> [i32; 10] {
    let has = |name| config.get(name).unwrap_or(0);
    let is_asked_for = |name: &i32| wanted.get(name).is_some_and(|&bits| bits > 0);
    let depth = has(GLX_DEPTH_SIZE);
    [
        (config.native == Format::Bgra8Unorm).into(),
        -(GLX_RED_SIZE..=GLX_ALPHA_SIZE).filter(is_asked_for).map(has).sum::<i32>(),
        has(GLX_BUFFER_SIZE),
        has(GLX_DOUBLEBUFFER),
        has(GLX_SAMPLES),
        if depth == 0 { i32::MIN } else { -depth },
        has(GLX_STENCIL_SIZE),
        has(GLX_ACCUM_RED_SIZE),
        has(GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB),
        config.id,
    ]
}

fn best_first(dpy: Dpy, screen: i32, mut wanted: Wanted) -> Vec<&'static Config> {
    if wanted.get(&GLX_FBCONFIG_ID).is_some_and(|&id| id != GLX_DONT_CARE) {
        wanted.retain(|&name, _| name == GLX_FBCONFIG_ID);
    }
    let is_suitable = |config: &&Config| wanted.iter().all(|(&name, &value)| suits(config, name, value));
    let mut chosen: Vec<_> = config::of_screen(dpy, screen).iter().filter(is_suitable).collect();
    chosen.sort_by_cached_key(|config| rank(config, &wanted));
    chosen
}

/// Every config suits the defaults of table 3.4.
pub fn configs(dpy: Dpy, screen: i32, list: List, count: Out<i32>) -> Result<HandleArray> {
    let chosen = best_first(dpy, screen, list.pairs().collect());
    Ok(HandleArray::new(&chosen.into_iter().map(Config::handle).collect::<Vec<_>>(), &count))
}

/// A flag that is not given is false.
pub fn visual(dpy: Dpy, screen: i32, list: List) -> Result<usize> {
    let wanted = FLAGS.map(|name| (name, 0)).into_iter().chain(list.pairs_with_flags(&FLAGS)).collect();
    best_first(dpy, screen, wanted).first().map_or(Ok(0), |config| config::visual_for(dpy, config))
}
