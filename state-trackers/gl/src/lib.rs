//! The OpenGL state tracker: the API's objects, state and errors, turned into `pipe` calls.
//!
//! A window system creates a [`Context`], makes it current, and hands out [`get_proc_address`].
//! A call then passes from its generated entry point to `api`, which checks its arguments, and on
//! to `core`, which acts. Nothing here flips y: row 0 is the bottom of a window too.

#[macro_use]
mod error;

#[forbid(unsafe_code)]
mod api;
#[forbid(unsafe_code)]
mod core;
mod entry;
mod features;
mod gl;
mod memory;
mod name_list;
mod winsys;

pub use entry::get_proc_address;
pub use winsys::*;
