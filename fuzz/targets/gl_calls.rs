//! A sequence of GL calls with wild arguments. The first byte picks the kind of context, and the table of calls.

#![no_main]

use std::cell::RefCell;

use tepui_tests::wild::{Choices, desktop, es};
use tepui_tests::{Context, egl, gl};

thread_local!(static DESKTOP: RefCell<desktop::Calls> = RefCell::default());

fn embedded(version: i32) -> Context {
    // SAFETY: it takes no pointer.
    unsafe { egl::BindAPI(egl::OPENGL_ES_API) };
    Context::with([Context::SIZE; 2], &[(egl::CONTEXT_MAJOR_VERSION, version)], None)
}

libfuzzer_sys::fuzz_target!(init: tepui_fuzz::linked::gl(), |input: (u8, &[u8])| {
    let (kind, choices) = (input.0 % 8, Choices::scripted(input.1));
    let _context = match kind {
        0 => embedded(1),
        1 | 5 => embedded(3),
        2 | 6 => Context::core(),
        _ => Context::compatibility(),
    };
    if kind < 5 {
        // Only for the programs, buffers and texture that it makes.
        let _objects = (1..4).contains(&kind).then(|| es::Random::new(Choices::seeded(0)));
        DESKTOP.with_borrow_mut(|calls| {
            calls.choices = choices;
            while !calls.choices.are_spent() {
                calls.call_any();
            }
        });
    } else {
        let mut random = es::Random::new(choices);
        while !random.choices.are_spent() {
            random.call_any();
        }
    }
    // SAFETY: it takes no pointer.
    unsafe { gl::Finish() };
});
