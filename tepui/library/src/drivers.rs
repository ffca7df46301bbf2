//! The drivers in this build, and the choice among them.

use tepui_pipe::fork::Lazy;
use tepui_pipe::{DeviceRef, Settings};

type Constructor = fn(&Settings) -> Result<DeviceRef, String>;

/// The first is the default.
pub const DRIVERS: &[(&str, Constructor)] = &[
    #[cfg(feature = "cpu")]
    ("cpu", tepui_driver_cpu::create_device),
    #[cfg(feature = "r600")]
    ("r600", tepui_driver_r600::create_device),
    #[cfg(feature = "vulkan")]
    ("vulkan", tepui_driver_vulkan::create_device),
];

/// The device that the settings choose, made when it is first asked for.
pub static DEVICE: Lazy<Result<DeviceRef, String>> = Lazy::new(|| {
    let settings = Settings::from_env()?;
    if let Some(filter) = &settings.log {
        crate::logger::start(filter)?;
    }
    let chosen = DRIVERS.iter().find(|(name, _)| settings.driver.as_deref().is_none_or(|wanted| wanted == *name));
    let (_, create) = chosen.ok_or_else(|| {
        let names: Vec<_> = DRIVERS.iter().map(|(name, _)| *name).collect();
        let wanted = settings.driver.as_deref().unwrap_or_default();
        format!("there is no driver {wanted:?}; this build has: {}", names.join(", "))
    })?;
    create(&settings)
});

/// For a program, which would only say that it found no display.
pub fn device() -> &'static Result<DeviceRef, String> {
    if let Err(reason) = &*DEVICE {
        tepui_pipe::complain(reason);
    }
    &DEVICE
}
