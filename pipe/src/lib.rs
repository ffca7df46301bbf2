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
pub mod format;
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

/// Tells the user what no API has a way to say. Unlike `eprintln`, it cannot panic.
pub fn complain(message: impl std::fmt::Display) {
    _ = std::io::Write::write_all(&mut std::io::stderr(), format!("tepui: {message}\n").as_bytes());
}
