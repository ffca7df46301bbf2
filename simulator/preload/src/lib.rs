//! Shows a simulated Radeon to any driver, as `/dev/dri/renderD128`.
//!
//! Preloaded, it stands in for the functions of libc through which a driver finds and uses a render node.

mod buffers;
mod device;
mod hooks;
mod info;
mod injection;
mod node;
mod settings;
mod submit;
mod uapi;

use std::ffi::{CString, c_char};
use std::io::{self, Write};
use std::sync::OnceLock;

use node::Node;
use settings::Settings;

/// Set before `main`. Until then, and if the settings are wrong, every call goes straight to libc.
static NODE: OnceLock<Result<Node, CString>> = OnceLock::new();

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn start() {
        let node = Settings::from_environment().and_then(Node::new);
        let _ = NODE.set(node.map_err(|reason| CString::new(reason).unwrap_or_default()));
    }
    start
};

fn node() -> Option<&'static Node> {
    NODE.get()?.as_ref().ok()
}

/// For the `tepui` command: why there is no card, or null if there is one.
#[unsafe(no_mangle)]
pub extern "C" fn tepui_card_error() -> *const c_char {
    NODE.get().and_then(|node| node.as_ref().err()).map_or(std::ptr::null(), |reason| reason.as_ptr())
}

/// As the kernel would write to its log.
fn complain(message: std::fmt::Arguments) {
    let _ = io::stderr().write_all(format!("tepui simulate: {message}\n").as_bytes());
}
