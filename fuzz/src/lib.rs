//! What several targets share.

pub mod linked;
pub mod words;

use tepui_ir::Shader;

/// Splits an input into a source and its headers, each of which follows a form feed. The headers are `a.h`,
/// `b.h` and so on, and `#include` reaches nothing else.
pub fn with_headers(input: &[u8]) -> (&[u8], impl FnMut(&str) -> Option<Vec<u8>>) {
    let files: Vec<&[u8]> = input.split(|&byte| byte == b'\x0c').collect();
    (files[0], move |path: &str| match path.as_bytes() {
        [letter @ b'a'..=b'z', b'.', b'h'] => files.get(usize::from(letter - b'a') + 1).map(|header| header.to_vec()),
        _ => None,
    })
}

/// The APIs hand out a log as a C string, and programs print it.
pub fn check_log(log: &str) {
    assert!(log.chars().all(|letter| letter == '\n' || !letter.is_ascii_control()), "{log:?}");
}

/// The passes that every driver runs on a front end's shader.
pub fn optimize(mut shader: Shader) {
    tepui_ir::validate(&shader.module).unwrap();
    if tepui_opt::optimize_shader(&mut shader).is_ok() {
        tepui_opt::optimize(&mut shader.module);
    }
}

/// Making machine code is slow, so only inputs whose first byte says so go that far.
pub fn wants_code(first_byte: u8) -> bool {
    first_byte >= 128
}

/// A program binary of version 1, with the right checksum.
pub fn sealed(magic: &[u8; 8], body: &[u8]) -> Vec<u8> {
    [magic.as_slice(), &1u32.to_le_bytes(), &crc32fast::hash(body).to_le_bytes(), body].concat()
}
