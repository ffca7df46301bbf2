//! What EGL, GLX and OSMesa share: the device, drawables and their formats, and what is current on each thread.

pub mod constants;
pub mod current;
pub mod device;
mod drawable;
mod entry;
mod formats;
mod images;
mod lock;
mod pixmap;
mod window;

pub use drawable::{Drawable, Mirror, Native};
pub use entry::gl_proc_address;
pub use formats::Formats;
pub use lock::{ForkSafe, Guard, lock};
pub use window::{lost, native_format};
