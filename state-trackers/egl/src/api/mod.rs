//! The commands: one check for each error in the specification, and then a call into `core`.

pub mod config;
pub mod context;
pub mod debug;
pub mod device;
pub mod display;
pub mod image;
pub mod surface;
pub mod swap;
pub mod sync;

use crate::constants::EGL_BAD_ATTRIBUTE;
use crate::error::{Error, error};

fn unknown_attribute(name: i32) -> Error {
    error!(EGL_BAD_ATTRIBUTE, "there is no attribute {name:#06x} here")
}
