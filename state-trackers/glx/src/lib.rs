//! GLX 1.4, as a libglvnd vendor or with no loader in front.
//!
//! `entry`, `glvnd` and `xlib` are the C boundary, `api` checks each call, and `core` holds the objects.
//! Every context is direct, and the X server never hears of a context or a GLX drawable.

mod api;
mod core;
mod entry;
mod error;
mod ffi;
mod glvnd;
mod xlib;

use tepui_drawable::constants::glx as constants;

pub use glvnd::{Exports, Imports, handshake};
