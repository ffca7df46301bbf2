//! OpenCL's objects, and the running of its commands. What reaches here has been checked.

pub mod binary;
mod callback;
mod context;
pub mod device;
pub mod event;
pub mod executable;
pub mod features;
pub mod image;
pub mod kernel;
pub mod launch;
pub mod memory;
pub mod program;
mod queue;
pub mod recipe;
pub mod registry;
mod sampler;
pub mod schedule;
pub mod transfer;

pub use callback::Callback;
pub use context::Context;
pub use event::Event;
pub use kernel::Kernel;
pub use memory::Memory;
pub use program::Program;
pub use queue::Queue;
pub use sampler::Sampler;
pub use tepui_pipe::lock;
