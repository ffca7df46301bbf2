//! The interface between state trackers, which know no driver, and drivers, which know no API.
//!
//! # Contract
//!
//! - Callers validate. Levels, layers, regions and byte ranges passed to a [`Context`] lie inside
//!   their resources, formats are ones that the [`Device`] supports, and every object came from that
//!   device. What only the shader or the index data decide (vertex fetches, uniform reads, texel
//!   addresses) is the driver's to keep in bounds.
//! - New resources read as zero.
//! - A context's commands take effect in the order given, however late they run, and keep alive
//!   whatever they use. Another context sees their results once they are flushed.
//! - Row 0 of a texture is window y = 0, the bottom of the picture. Clip-space z spans -w to w,
//!   unless the viewport says otherwise.
//! - A call that fails has changed nothing.

pub mod blit;
pub mod codegen;
mod command;
mod compute;
mod context;
mod derived;
mod device;
pub mod float_mode;
pub mod fork;
pub mod format;
pub mod gpu;
pub mod heap;
mod resource;
pub mod rewrite;
mod sampler;
mod samples;
mod settings;
mod state;
mod surface;
pub mod thread;
mod topology;
pub mod upload;
mod vectors;
mod vertex;

use std::fmt::Display;
use std::fs::File;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use command::*;
pub use compute::*;
pub use context::*;
pub use device::*;
pub use format::Format;
pub use resource::*;
pub use sampler::*;
pub use samples::*;
pub use settings::*;
pub use state::*;
pub use surface::*;
pub use topology::*;
pub use vectors::with_vectors;
pub use vertex::*;

/// Tells the user what no API has a way to say.
pub fn complain(message: impl Display) {
    write_error_line(format_args!("tepui: {message}"));
}

/// Unlike `eprintln`, it cannot panic, and takes no lock that a forked child might inherit.
pub fn write_error_line(line: impl Display) {
    // SAFETY: the descriptor is only written to, and is never closed.
    let mut errors = ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDERR_FILENO) });
    _ = errors.write_all(format!("{line}\n").as_bytes());
}

/// A panic is reported where it happens, and must not spread to every later call.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
