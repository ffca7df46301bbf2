//! The driver for any GPU that has Vulkan 1.3. `docs/vulkan.md` explains it.
//!
//! Every call of Vulkan is unsafe for the same reason: its valid usage is not checked. What is said at each is what
//! makes that call valid; handles are alive because their owners, or the batches that hold those, are.

mod adapter;
mod batch;
mod blit;
mod buffer;
mod compute;
mod context;
mod device;
mod gpu;
mod image;
mod memory;
mod program;
mod queue;
mod retire;
mod surface;
mod upload;

pub use adapter::device_names;
use ash::vk;
pub use compute::compile_kernel;
pub use device::create_device;
use tepui_pipe::Error;
use tepui_pipe::lock;

fn pipe_error(result: vk::Result) -> Error {
    match result {
        vk::Result::ERROR_DEVICE_LOST => Error::Lost("the Vulkan device was lost".into()),
        vk::Result::ERROR_OUT_OF_HOST_MEMORY
        | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY
        | vk::Result::ERROR_TOO_MANY_OBJECTS
        | vk::Result::ERROR_MEMORY_MAP_FAILED => Error::OutOfMemory,
        other => Error::Compile(format!("Vulkan gave {other:?}")),
    }
}
