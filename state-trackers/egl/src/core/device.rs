//! The one device, as EGL names it.

use tepui_drawable::device::{self, Source};
use tepui_pipe::DeviceRef;

use crate::constants::EGL_NOT_INITIALIZED;
use crate::error::{Result, error};
use crate::ffi::Handle;

/// Says where the device comes from, without making it.
pub fn install(source: Source) {
    device::install(source);
    tepui_gl::set_image_lookup(super::registry::find_image);
}

pub fn get() -> Result<&'static DeviceRef> {
    device::get().map_err(|reason| error!(EGL_NOT_INITIALIZED, "{reason}"))
}

/// An address, because libglvnd tells vendors' devices apart by their handles.
pub fn handle() -> Handle {
    static PLACE: u8 = 0;
    (&raw const PLACE).addr()
}
