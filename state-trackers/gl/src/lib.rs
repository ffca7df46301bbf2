//! The OpenGL state tracker: the API's objects, state and errors, turned into `pipe` calls.
//!
//! A window system creates a [`Context`], makes it current, and hands out [`get_proc_address`].
//! Nothing here flips y: row 0 is the bottom of a window too.

mod core;
mod entry;
mod winsys;

pub use entry::get_proc_address;
pub use winsys::*;
