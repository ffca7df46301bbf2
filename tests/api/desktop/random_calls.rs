//! Every command of the registry, with wild arguments: none may panic or crash.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tepui_tests::desktop as gl;
use tepui_tests::wild::Choices;
use tepui_tests::wild::desktop::Calls;
use tepui_tests::{Context, child};

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

extern "system" fn notice_panic(_: u32, _: u32, _: u32, _: u32, _: i32, text: *const c_char, _: *mut c_void) {
    HAS_PANICKED.fetch_or(unsafe { CStr::from_ptr(text) }.to_string_lossy().contains("internal error"), Relaxed);
}

#[test]
fn wild_calls_do_no_harm() {
    child::isolated(&[], || unsafe {
        let mut calls = Calls::default();
        for seed in 0..100 {
            let _context = if seed % 4 == 0 { Context::core() } else { Context::compatibility() };
            gl::Enable(gl::DEBUG_OUTPUT);
            gl::DebugMessageCallback(Some(notice_panic), std::ptr::null());
            calls.choices = Choices::seeded(seed);
            for step in 0..20_000 {
                let name = calls.call_any();
                assert!(!HAS_PANICKED.load(Relaxed), "seed {seed}, step {step}: {name}");
            }
        }
    });
}
