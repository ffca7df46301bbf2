//! Objects and state, and what commands do to them once `api` has checked their arguments.

pub mod accumulate;
pub mod assembly;
pub mod attachment;
pub mod binary;
pub mod buffer;
mod context;
pub mod debug;
pub mod draw;
pub mod enums;
pub mod evaluators;
pub mod executable;
pub mod feedback;
pub mod fixed;
pub mod fixed_function;
pub mod formats;
pub mod framebuffer;
pub mod limits;
pub mod names;
pub mod pixels;
pub mod program;
pub mod query;
mod raster_position;
pub mod render_mode;
pub mod sampler;
pub mod saved;
mod shared;
mod sharing;
pub mod stages;
pub mod texture;
mod validate;
pub mod vertex_array;
pub mod vertices;
pub mod window_buffers;

pub use context::{Context, Gpu};
pub use shared::{Object, Ref, Shared};
pub use sharing::LentImage;
