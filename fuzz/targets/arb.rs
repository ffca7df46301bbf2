//! An ARB vertex or fragment program, assembled and optimised.

#![no_main]

use tepui_ir::Stage;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for stage in [Stage::Vertex, Stage::Fragment] {
        match tepui_arb::assemble(stage, text, 16) {
            Ok(program) => tepui_fuzz::optimize(program.shader),
            Err(error) => {
                assert!(error.position <= text.len());
                tepui_fuzz::check_log(&error.message);
            }
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    tepui_fuzz::words::mutate(data, size, most, seed)
});
