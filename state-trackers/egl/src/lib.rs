//! EGL 1.5, as a libglvnd vendor or with no loader in front.
//!
//! `entry` and `glvnd` are the C boundary, `api` checks each call, and `core` holds the objects.
//! The device is first needed by `eglInitialize`.

mod api;
mod core;
mod entry;
mod error;
mod ffi;
pub mod glvnd;

use tepui_drawable::constants::egl as constants;

pub use crate::core::device::install;
