//! GLX's objects.

pub mod config;
pub mod context;
pub mod display;
pub mod registry;
pub mod surface;
