//! What follows the checksum in a GL program binary. One that links gives a binary that links too.

#![no_main]

use tepui_tests::{Context, assert_no_error, desktop as gl, integer};

/// The binary that the program then gives, if it links.
fn load(binary: &[u8]) -> Option<Vec<u8>> {
    let (format, mut is_linked, mut length) = (integer(gl::PROGRAM_BINARY_FORMATS) as u32, 0, 0);
    // SAFETY: a context is current, and each pointer has the room that is declared.
    unsafe {
        let program = gl::CreateProgram();
        gl::ProgramBinary(program, format, binary.as_ptr().cast(), binary.len() as i32);
        gl::GetProgramiv(program, gl::LINK_STATUS, &mut is_linked);
        gl::GetProgramiv(program, gl::PROGRAM_BINARY_LENGTH, &mut length);
        let saved = (is_linked != 0).then(|| {
            let mut saved = vec![0; length as usize];
            gl::GetProgramBinary(program, length, &mut 0, &mut 0, saved.as_mut_ptr().cast());
            saved
        });
        gl::DeleteProgram(program);
        assert_no_error();
        saved
    }
}

libfuzzer_sys::fuzz_target!(
    init: {
        tepui_fuzz::linked::gl();
        std::mem::forget(Context::compatibility());
    },
    |body: &[u8]| {
        if let Some(saved) = load(&tepui_fuzz::sealed(b"TEPUI-GL", body)) {
            assert!(load(&saved).is_some());
        }
    }
);
