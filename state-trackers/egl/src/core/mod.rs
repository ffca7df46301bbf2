//! EGL's objects.

pub mod config;
pub mod device;
pub mod display;
pub mod objects;
pub mod registry;
pub mod thread;
