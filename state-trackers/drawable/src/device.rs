//! The one device that every display of the process shares.

use std::sync::OnceLock;

use tepui_pipe::DeviceRef;

/// Gives the same device, or the same reason for having none, each time.
pub type Source = fn() -> &'static Result<DeviceRef, String>;

static SOURCE: OnceLock<Source> = OnceLock::new();

/// Says where the device comes from, without making it.
pub fn install(source: Source) {
    SOURCE.get_or_init(|| source);
}

pub fn get() -> Result<&'static DeviceRef, &'static str> {
    SOURCE.get().ok_or("there is no driver")?().as_ref().map_err(String::as_str)
}
