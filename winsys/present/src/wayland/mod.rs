//! Wayland surfaces, fed through `wl_shm` on the application's own connection.
//!
//! Each window has an event queue of its own, so that it neither takes the application's events nor waits for them.

mod buffer;
mod connection;
mod native;
mod window;

pub use connection::check;
pub use window::Window;
