//! Buffer objects.

use tepui_tests::desktop::*;
use tepui_tests::opencl::input;
use tepui_tests::{Context, assert_no_error, generate};

#[test]
fn a_clear_converts_its_value_and_fills_just_its_range() {
    const TEXELS: usize = 100_000;
    let _context = Context::compatibility();
    let mut read = vec![[0u16; 4]; TEXELS];
    unsafe {
        BindBuffer(COPY_READ_BUFFER, generate(GenBuffers));
        BufferData(COPY_READ_BUFFER, 8 * TEXELS as isize, std::ptr::null(), STATIC_DRAW);
        // None of these applies.
        BindBuffer(PIXEL_UNPACK_BUFFER, generate(GenBuffers));
        PixelStorei(UNPACK_SKIP_PIXELS, 5);
        PixelTransferf(RED_SCALE, 0.0);
        NewList(1, COMPILE);
        ClearBufferData(COPY_READ_BUFFER, RG16UI, RG_INTEGER, INT, input(&[-5, 70_000]));
        let inside = 8 * (TEXELS as isize - 2);
        ClearBufferSubData(COPY_READ_BUFFER, RGBA16, 8, inside, BGR, UNSIGNED_BYTE, input(&[1u8, 2, 3]));
        EndList();
        GetBufferSubData(COPY_READ_BUFFER, 0, 8 * TEXELS as isize, read.as_mut_ptr().cast());
    }
    assert_no_error();
    assert_eq!([read[0], read[TEXELS - 1]], [[0, 0xffff, 0, 0xffff]; 2]);
    assert!(read[1..TEXELS - 1].iter().all(|&texel| texel == [0x303, 0x202, 0x101, 0xffff]));
}

#[test]
fn a_clear_with_no_buffer_is_an_invalid_value() {
    let _context = Context::compatibility();
    unsafe {
        ClearBufferData(ARRAY_BUFFER, R8, RED, UNSIGNED_BYTE, std::ptr::null());
        assert_eq!(GetError(), INVALID_VALUE);
    }
}
