//! The one device that every display of the process shares.

use std::sync::OnceLock;

use tepui_pipe::DeviceRef;

use crate::constants::EGL_NOT_INITIALIZED;
use crate::error::{Result, error};
use crate::ffi::Handle;

/// Gives the same device, or the same reason for having none, each time.
pub type DeviceSource = fn() -> &'static std::result::Result<DeviceRef, String>;

static SOURCE: OnceLock<DeviceSource> = OnceLock::new();

/// Says where the device comes from, without making it.
pub fn install(source: DeviceSource) {
    SOURCE.get_or_init(|| source);
    tepui_gl::set_image_lookup(super::registry::find_image);
}

pub fn get() -> Result<&'static DeviceRef> {
    let source = SOURCE.get().ok_or_else(|| error!(EGL_NOT_INITIALIZED, "there is no driver"))?;
    source().as_ref().map_err(|reason| error!(EGL_NOT_INITIALIZED, "{reason}"))
}

/// An address, because libglvnd tells vendors' devices apart by their handles.
pub fn handle() -> Handle {
    (&raw const SOURCE).addr()
}
