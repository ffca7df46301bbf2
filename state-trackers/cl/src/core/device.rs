//! The platform's one device.

use std::sync::OnceLock;

use opencl_sys::*;
use tepui_pipe::{ComputeCaps, DeviceRef, fork};

use super::schedule;

/// Gives the same device, or the same reason for having none, each time.
pub type DeviceSource = fn() -> &'static Result<DeviceRef, String>;

static SOURCE: OnceLock<DeviceSource> = OnceLock::new();

/// Says where the device comes from, without making it.
pub fn install(source: DeviceSource) {
    SOURCE.get_or_init(|| source);
}

pub struct Device {
    pub pipe: &'static DeviceRef,
    pub caps: &'static ComputeCaps,
}

impl Device {
    /// In bytes: where a sub-buffer may start.
    pub const ALIGNMENT: usize = 128;
    pub const PRINT_BUFFER_SIZE: usize = 4 << 20;

    /// `None` if there is no driver, or it runs no kernels.
    pub fn get() -> Option<&'static Self> {
        static DEVICE: OnceLock<Option<Device>> = OnceLock::new();
        let source = SOURCE.get()?;
        let open = || {
            let pipe = source().as_ref().ok()?;
            // After the driver's hook, so that this runs first: commands need the driver to finish.
            fork::on_fork(schedule::before_fork);
            Some(Self { pipe, caps: pipe.caps().compute.as_ref()? })
        };
        fork::get_or_init(&DEVICE, open).as_ref()
    }

    pub fn kind(&self) -> cl_device_type {
        if self.caps.is_cpu { CL_DEVICE_TYPE_CPU } else { CL_DEVICE_TYPE_GPU }
    }
}
