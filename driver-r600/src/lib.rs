//! The driver for Radeon HD 2000 to HD 6000 cards. `docs/radeon.md` explains it.
//!
//! One piece of code serves all four generations: a register or a field that one lacks is left out as it is written.

#[macro_use]
mod emit;

mod blit;
mod buffer;
mod commands;
mod compute;
mod context;
mod device;
mod hardware;
mod image;
mod pci;
mod program;
mod stage;
mod start;
mod upload;

pub use device::create_device;
use tepui_pipe::lock;

fn pipe_error(error: tepui_radeon::Error) -> tepui_pipe::Error {
    match error {
        tepui_radeon::Error::OutOfMemory => tepui_pipe::Error::OutOfMemory,
        other => tepui_pipe::Error::Lost(other.to_string()),
    }
}
