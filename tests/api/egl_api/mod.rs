//! EGL 1.5.

/// Checks that a call returns false or null, and sets this error.
macro_rules! refused {
    ($error:ident, $call:expr) => {
        assert_eq!(($call as usize, egl::GetError() as u32), (0, egl::$error), "{}", stringify!($call))
    };
}

macro_rules! accepted {
    ($call:expr) => {{
        let result = $call;
        assert_eq!((result as usize != 0, egl::GetError() as u32), (true, egl::SUCCESS), "{}", stringify!($call));
        result
    }};
}

mod configs;
mod contexts;
mod displays;
mod objects;
mod pbuffers;
mod pixmaps;
mod wayland;
mod windows;

use std::ffi::{CStr, c_char, c_void};

use tepui_tests::*;

const ES3: &[(u32, i32)] = &[(egl::CONTEXT_MAJOR_VERSION, 3)];
const PLATFORM_XCB: u32 = 0x31DC;
const PBUFFER: u32 = egl::PBUFFER_BIT;
/// Not the handle of anything.
const BOGUS: *const c_void = std::ptr::without_provenance(0x1234);

type Query = unsafe fn(*const c_void, *const c_void, i32, *mut i32) -> u32;

#[track_caller]
fn query(function: Query, display: Display, object: *const c_void, name: u32) -> i32 {
    let mut value = -7;
    assert_eq!(unsafe { function(display.0, object, name as i32, &mut value) }, egl::TRUE, "attribute {name:#x}");
    value
}

fn text(string: *const c_char) -> &'static str {
    assert!(!string.is_null());
    unsafe { CStr::from_ptr(string) }.to_str().unwrap()
}

/// Checks that the current context can draw.
#[track_caller]
fn assert_draws() {
    program(QUAD_SHADER, "out vec4 color; void main() { color = vec4(1, 0, 1, 1); }");
    draw_quad();
    assert_eq!(pixel(0, 0), [255, 0, 255, 255]);
}

#[track_caller]
fn assert_draws_on(display: Display) {
    let config = display.config(PBUFFER);
    let _context = Context::on(display, config, display.pbuffer(config, [4, 4]), ES3, None);
    assert_draws();
}
