//! OpenCL 3.0, as an installable client driver or with no loader in front.
//!
//! `entry` and `ffi` are the C boundary, `api` checks each call, and `core` holds the objects and runs
//! the commands. The device is first needed by `clGetDeviceIDs`.

mod api;
mod core;
mod entry;
mod error;
mod ffi;

pub use crate::core::device::{DeviceSource, install};
pub use crate::core::features::compiler_target;
pub use crate::core::recipe::read_header;
pub use entry::{clGetExtensionFunctionAddress, clGetPlatformIDs};
