//! A sequence of CL calls with wild arguments.

#![no_main]

use tepui_tests::wild::Choices;
use tepui_tests::wild::opencl::Wild;

libfuzzer_sys::fuzz_target!(init: tepui_fuzz::linked::cl(), |bytes: &[u8]| {
    let mut wild = Wild::new(Choices::scripted(bytes));
    while !wild.choices.are_spent() {
        wild.call_any();
    }
});
