//! The card, on streams that are written by hand. Mesa draws on it in `tests/api/simulate.rs`.

#[path = "../shader/assemble.rs"]
#[allow(dead_code, reason = "the tests of the shader core use the rest")]
mod assemble;
mod compute;
mod packets;
mod stream;
mod tiling;
