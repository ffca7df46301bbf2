//! Every command of the registry, with wild arguments: none may panic or crash.
//!
//! Client memory is the one thing that a driver cannot check, so all sizes and indices are small.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tepui_tests::desktop as gl;
use tepui_tests::{Context, child};

const ROOM: usize = 1 << 18;

struct Arguments {
    random: fastrand::Rng,
    /// Small as indices, and terminated as text.
    input: Vec<u32>,
    pointers: Vec<*const u32>,
    output: Vec<u64>,
}

impl Arguments {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn symbol(&mut self, group: &[u32]) -> u32 {
        if group.is_empty() || self.random.u32(..8) == 0 { self.pick(ENUMS) } else { self.pick(group) }
    }

    fn integer(&mut self) -> i64 {
        self.pick(&[0, 0, 0, 1, 1, 1, 2, 3, 4, 4, 8, -1])
    }

    fn real(&mut self) -> f64 {
        self.pick(&[0.0, 0.0, 1.0, 1.0, -1.0, 0.5, 3.0, 1e30, -1e30, f64::NAN])
    }
}

type Call = unsafe fn(&mut Arguments);

#[allow(warnings, clippy::all, unsafe_op_in_unsafe_fn, reason = "generated")]
mod table {
    use super::*;

    include!(concat!(env!("OUT_DIR"), "/desktop_calls.rs"));
}
use table::{CALLS, ENUMS};

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

extern "system" fn notice_panic(_: u32, _: u32, _: u32, _: u32, _: i32, text: *const c_char, _: *mut c_void) {
    HAS_PANICKED.fetch_or(unsafe { CStr::from_ptr(text) }.to_string_lossy().contains("internal error"), Relaxed);
}

#[test]
fn wild_calls_do_no_harm() {
    child::isolated(&[], || unsafe {
        let input: Vec<u32> = (0..ROOM as u32).map(|index| index % 3).collect();
        let (pointers, output) = (vec![input.as_ptr(); 16], vec![0; ROOM]);
        let mut arguments = Arguments { random: fastrand::Rng::with_seed(0), input, pointers, output };
        for seed in 0..std::env::var("N").map_or(40, |n| n.parse().unwrap()) {
            let _context = if seed % 4 == 0 { Context::core() } else { Context::compatibility() };
            gl::Enable(gl::DEBUG_OUTPUT);
            gl::DebugMessageCallback(Some(notice_panic), std::ptr::null());
            arguments.random.seed(seed);
            for step in 0..20_000 {
                let (name, call) = arguments.pick(CALLS);
                call(&mut arguments);
                assert!(!HAS_PANICKED.load(Relaxed), "seed {seed}, step {step}: {name}");
                // Otherwise most calls would be refused, or only compiled.
                match step % 200 {
                    0 => gl::EndList(),
                    1 | 50 | 100 | 150 => gl::End(),
                    _ => {}
                }
            }
        }
    });
}
