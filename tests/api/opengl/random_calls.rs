//! Random calls with wild arguments: none may panic or crash, and one that fails changes nothing.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tepui_tests::gl::*;
use tepui_tests::wild::Choices;
use tepui_tests::wild::es::{CALLS, Random};
use tepui_tests::{Context, child};

use super::state::snapshot;
use super::support::*;

const CONTEXTS: u64 = 30;
const CALLS_IN_EACH: u32 = 2500;

static HAS_PANICKED: AtomicBool = AtomicBool::new(false);

extern "system" fn notice_panic(_: u32, _: u32, _: u32, _: u32, _: i32, text: *const c_char, _: *mut c_void) {
    HAS_PANICKED.fetch_or(unsafe { CStr::from_ptr(text) }.to_string_lossy().contains("internal error"), Relaxed);
}

#[test]
fn wild_calls_do_no_harm() {
    child::isolated(&[], || unsafe {
        let mut outcomes = vec![[0u32; 2]; CALLS.len()];
        for seed in 0..CONTEXTS {
            let _context = Context::es3();
            Enable(DEBUG_OUTPUT);
            DebugMessageCallback(Some(notice_panic), std::ptr::null());
            let mut random = Random::new(Choices::seeded(seed));
            for step in 0..CALLS_IN_EACH {
                let before = (step % 4 == 0).then(snapshot);
                let index = random.call_any();
                let text = CALLS[index].0;
                let has_failed = GetError() != NO_ERROR;
                assert!(!HAS_PANICKED.load(Relaxed), "seed {seed}, step {step}: {text}");
                assert!(
                    !has_failed || before.is_none_or(|state| state == snapshot()),
                    "{text} failed, yet had an effect"
                );
                outcomes[index][usize::from(has_failed)] += 1;
            }
            Finish();
            assert!(!HAS_PANICKED.load(Relaxed), "seed {seed}");
        }
        let never: Vec<_> =
            CALLS.iter().zip(outcomes).filter(|(_, [passes, _])| *passes == 0).map(|(call, _)| call.0).collect();
        assert!(never.is_empty(), "these never got past their checks: {never:#?}");

        let _context = Context::es3();
        program(COVER, PAINT_GREEN);
        assert_eq!(painted(), GREEN_PIXEL);
    });
}
