//! Textures and pixel transfers.

mod sampling;
mod transfers;

use bytemuck::Pod;
use tepui_tests::desktop::*;
use tepui_tests::{Context, assert_no_error, child};

/// For what the specification fixes. Mesa has to pass too, which checks the test.
fn conforms(body: impl Fn()) {
    child::isolated(&child::mesa(), || promises(&body));
    promises(&body);
}

fn promises(body: impl FnOnce()) {
    let _context = Context::compatibility();
    body();
    assert_no_error();
}

/// Specifies level 0 of the bound 2D texture.
fn load<T: Pod>(internal: u32, [width, height]: [i32; 2], (format, kind): (u32, u32), data: &[T]) {
    unsafe { TexImage2D(TEXTURE_2D, 0, internal as i32, width, height, 0, format, kind, data.as_ptr().cast()) };
}

/// Level 0 of the bound 2D texture.
fn contents<T: Pod>(format: u32, kind: u32) -> T {
    let mut data = T::zeroed();
    unsafe { GetTexImage(TEXTURE_2D, 0, format, kind, (&raw mut data).cast()) };
    data
}
