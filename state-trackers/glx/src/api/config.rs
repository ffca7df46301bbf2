//! GLX 1.4, sections 3.3.3 and 3.4: listing and describing configs.

use super::SUCCESS;
use crate::constants::*;
use crate::core::config::Config;
use crate::core::display::Display;
use crate::error::{Result, bad};
use crate::ffi::{Handle, HandleArray, Out};
use crate::xlib::{Dpy, VisualInfo};

pub fn get(handle: Handle) -> Result<&'static Config> {
    Config::find(handle).ok_or_else(|| bad!(GlxFbConfig, "{handle:#x} is not a config"))
}

/// None, on a screen that does not exist or cannot be used.
pub fn of_screen(dpy: Dpy, screen: i32) -> &'static [Config] {
    let display = Display::get(dpy).inspect_err(|error| log::warn!("{}", error.message)).ok();
    display.and_then(|display| Some(&display.screen(screen)?.configs.all[..])).unwrap_or_default()
}

pub fn list(dpy: Dpy, screen: i32, count: Out<i32>) -> Result<HandleArray> {
    Ok(HandleArray::new(&of_screen(dpy, screen).iter().map(Config::handle).collect::<Vec<_>>(), &count))
}

/// The status of a query.
pub fn answer(found: Option<i32>, value: &Out<i32>) -> i32 {
    found.inspect(|&found| value.set(found)).map_or(GLX_BAD_ATTRIBUTE, |_| SUCCESS)
}

pub fn query(_: Dpy, config: Handle, name: i32, value: Out<i32>) -> Result<i32> {
    Ok(answer(get(config)?.get(name), &value))
}

pub fn query_visual(dpy: Dpy, visual: &VisualInfo, name: i32, value: Out<i32>) -> Result<i32> {
    Ok(match Display::get(dpy).ok().and_then(|display| display.config_of_visual(visual)) {
        Some(config) => answer(config.get(name), &value),
        None if name == GLX_USE_GL => answer(Some(0), &value),
        None => GLX_BAD_VISUAL,
    })
}

pub fn visual(dpy: Dpy, config: Handle) -> Result<usize> {
    visual_for(dpy, get(config)?)
}

pub fn visual_for(dpy: Dpy, config: &Config) -> Result<usize> {
    Display::get(dpy)?.screen_of(config)?.configs.choose(config);
    Ok(dpy.visual_info(config.screen, config.visual))
}
