//! EGL 1.5, section 3.4.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::unknown_attribute;
use crate::constants::*;
use crate::core::config::Config;
use crate::core::display::Display;
use crate::error::Result;
use crate::ffi::{Attribute, Handle, IntList, Out};

/// Table 3.4's defaults, where they rule anything out.
const DEFAULTS: [(i32, i32); 5] = [
    (EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER),
    (EGL_LEVEL, 0),
    (EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT),
    (EGL_SURFACE_TYPE, EGL_WINDOW_BIT),
    (EGL_TRANSPARENT_TYPE, EGL_NONE),
];

/// After the colour bits, configs are ordered by the smallest of each of these in turn.
const SMALLER_FIRST: [i32; 6] =
    [EGL_BUFFER_SIZE, EGL_SAMPLE_BUFFERS, EGL_SAMPLES, EGL_DEPTH_SIZE, EGL_STENCIL_SIZE, EGL_CONFIG_ID];

type Test = fn(i32, i32) -> bool;

/// How a config's value is held against the wanted one, once that is known to be valid.
fn test_for(attribute: Attribute) -> Result<Test> {
    let (at_least, exact, mask, ignored): (Test, Test, Test, Test) =
        (|has, wanted| has >= wanted, |has, wanted| has == wanted, |has, wanted| has & wanted == wanted, |_, _| true);
    let among = |values: &[i32]| values.contains(&attribute.value);
    let (test, valid) = match attribute.name {
        EGL_BUFFER_SIZE | EGL_RED_SIZE | EGL_GREEN_SIZE | EGL_BLUE_SIZE | EGL_LUMINANCE_SIZE | EGL_ALPHA_SIZE
        | EGL_ALPHA_MASK_SIZE | EGL_DEPTH_SIZE | EGL_STENCIL_SIZE | EGL_SAMPLE_BUFFERS | EGL_SAMPLES => {
            (at_least, attribute.value >= 0)
        }
        EGL_BIND_TO_TEXTURE_RGB | EGL_BIND_TO_TEXTURE_RGBA | EGL_NATIVE_RENDERABLE => (exact, among(&[0, 1])),
        EGL_COLOR_BUFFER_TYPE => (exact, among(&[EGL_RGB_BUFFER, EGL_LUMINANCE_BUFFER])),
        EGL_CONFIG_CAVEAT => (exact, among(&[EGL_NONE, EGL_SLOW_CONFIG, EGL_NON_CONFORMANT_CONFIG])),
        EGL_TRANSPARENT_TYPE => (exact, among(&[EGL_NONE, EGL_TRANSPARENT_RGB])),
        EGL_CONFIG_ID | EGL_MIN_SWAP_INTERVAL | EGL_MAX_SWAP_INTERVAL | EGL_NATIVE_VISUAL_TYPE => (exact, true),
        EGL_CONFORMANT | EGL_RENDERABLE_TYPE | EGL_SURFACE_TYPE => (mask, true),
        // A transparent value counts only with a transparent type, which no config has.
        EGL_TRANSPARENT_RED_VALUE | EGL_TRANSPARENT_GREEN_VALUE | EGL_TRANSPARENT_BLUE_VALUE => (ignored, true),
        EGL_MAX_PBUFFER_WIDTH | EGL_MAX_PBUFFER_HEIGHT | EGL_MAX_PBUFFER_PIXELS | EGL_NATIVE_VISUAL_ID => {
            (ignored, true)
        }
        EGL_LEVEL if attribute.value != EGL_DONT_CARE => (exact, true),
        EGL_MATCH_NATIVE_PIXMAP if attribute.value != EGL_DONT_CARE => (ignored, true),
        _ => return Err(attribute.refuse()),
    };
    match attribute.value {
        EGL_DONT_CARE => Ok(ignored),
        _ if valid => Ok(test),
        _ => Err(attribute.refuse()),
    }
}

pub fn list(display: Handle, configs: Out<Handle>, room: i32, count: Out<i32>) -> Result<()> {
    configs.fill(room, Display::get(display)?.configs.iter().map(Config::handle), count)
}

pub fn choose(display: Handle, list: IntList, configs: Out<Handle>, room: i32, count: Out<i32>) -> Result<()> {
    let display = Display::get(display)?;
    let mut wanted = BTreeMap::new();
    for attribute in DEFAULTS.map(|(name, value)| Attribute { name, value }).into_iter().chain(list) {
        wanted.insert(attribute.name, (test_for(attribute)?, attribute.value));
    }
    if wanted.get(&EGL_CONFIG_ID).is_some_and(|&(_, id)| id != EGL_DONT_CARE) {
        wanted.retain(|&name, _| name == EGL_CONFIG_ID);
    }
    if wanted.get(&EGL_SURFACE_TYPE).is_some_and(|&(_, kinds)| kinds & EGL_WINDOW_BIT == 0) {
        wanted.remove(&EGL_NATIVE_VISUAL_TYPE);
    }
    let pixmap = wanted.get(&EGL_MATCH_NATIVE_PIXMAP).filter(|&&(_, pixmap)| pixmap != EGL_NONE);
    let pixmap = pixmap.map(|&(_, pixmap)| display.open_pixmap(pixmap as usize)).transpose()?;
    let fits_pixmap = |config: &&Config| pixmap.as_ref().is_none_or(|pixmap| config.fits(pixmap));
    let has = |config: &Config, name| config.get(name).unwrap_or(0);
    let suits = |config: &&Config| wanted.iter().all(|(&name, &(test, value))| test(has(config, name), value));
    let mut chosen: Vec<_> = display.configs.iter().filter(suits).filter(fits_pixmap).collect();
    chosen.sort_by_cached_key(|config| {
        let asked_for = |name: &i32| wanted.get(name).is_some_and(|&(_, bits)| bits > 0);
        let colors = [EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE].into_iter().filter(asked_for);
        (Reverse(colors.map(|name| has(config, name)).sum::<i32>()), SMALLER_FIRST.map(|name| has(config, name)))
    });
    configs.fill(room, chosen.into_iter().map(Config::handle), count)
}

pub fn query(display: Handle, config: Handle, name: i32, value: Out<i32>) -> Result<()> {
    value.set(Display::get(display)?.config(config)?.get(name).ok_or_else(|| unknown_attribute(name))?)
}
