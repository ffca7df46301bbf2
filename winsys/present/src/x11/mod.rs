//! X11 windows, reached through the application's own connection where it has one.
//!
//! Every request is checked or has its error discarded, so that none reaches the application's
//! event queue or Xlib's handler, which exits.

mod connection;
mod font;
mod memory;
mod pace;
mod window;

pub use connection::{Connection, Server};
pub use font::{Font, Glyph};
pub use window::Window;
