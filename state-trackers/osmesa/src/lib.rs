//! OSMesa: desktop OpenGL that draws into the application's own memory.
//!
//! GL draws in a pbuffer, which `glFlush` and `glFinish` copy out. `entry` is the C boundary.

mod constants;
mod context;
mod entry;
mod image;

/// The API can only say that a call failed, so the reason goes to the log.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
