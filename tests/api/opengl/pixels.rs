//! Pixel storage modes and pixel buffers.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

fn store(settings: &[(u32, i32)]) {
    settings.iter().for_each(|&(name, value)| unsafe { PixelStorei(name, value) });
}

fn reds(width: i32, height: i32) -> Vec<u8> {
    read_corner(width, height).iter().map(|pixel| pixel[0]).collect()
}

#[test]
fn unpacking_finds_the_same_pixels_in_memory_and_in_a_buffer() {
    conforms(|_| unsafe {
        let bytes: Vec<u8> = (0..=255).collect();
        store(&[(UNPACK_ALIGNMENT, 8), (UNPACK_ROW_LENGTH, 5), (UNPACK_IMAGE_HEIGHT, 3)]);
        store(&[(UNPACK_SKIP_PIXELS, 1), (UNPACK_SKIP_ROWS, 1), (UNPACK_SKIP_IMAGES, 2)]);
        for source in [0, buffer(PIXEL_UNPACK_BUFFER, &bytes)] {
            BindBuffer(PIXEL_UNPACK_BUFFER, source);
            let start = if source == 0 { address(&bytes[2..]) } else { offset(2) };
            // A row of 15 bytes takes 16, and a 2D command ignores images.
            framebuffer(empty_texture(TEXTURE_2D));
            TexImage2D(TEXTURE_2D, 0, RGB8 as i32, 2, 2, 0, RGB, UNSIGNED_BYTE, start);
            assert_eq!(reds(2, 2), [21, 24, 37, 40]);
            let layers = empty_texture(TEXTURE_2D_ARRAY);
            TexImage3D(TEXTURE_2D_ARRAY, 0, RGB8 as i32, 2, 2, 2, 0, RGB, UNSIGNED_BYTE, start);
            FramebufferTextureLayer(FRAMEBUFFER, COLOR_ATTACHMENT0, layers, 0, 1);
            assert_eq!(reds(2, 2), [165, 168, 181, 184]);
        }
    });
}

#[test]
fn packing_writes_only_the_pixels_that_exist() {
    conforms(|_| unsafe {
        framebuffer(texture([7; 4]));
        store(&[(PACK_ROW_LENGTH, 3), (PACK_ALIGNMENT, 8), (PACK_SKIP_PIXELS, 1), (PACK_SKIP_ROWS, 1)]);
        let (mut pixels, seven) = ([1u32; 16], 0x0707_0707);
        let mut expected = pixels;
        (expected[6], expected[10]) = (seven, seven);
        ReadPixels(-1, 2, 2, 3, RGBA, UNSIGNED_BYTE, pixels.as_mut_ptr().cast());
        assert_eq!(pixels, expected);
        buffer(PIXEL_PACK_BUFFER, &[1u32; 17]);
        ReadPixels(-1, 2, 2, 3, RGBA, UNSIGNED_BYTE, offset(4));
        assert_eq!(contents::<u32>(PIXEL_PACK_BUFFER)[1..], expected);
    });
}

#[test]
fn a_transfer_must_fit_its_buffer() {
    promises(|_| unsafe {
        framebuffer(texture(GREEN_PIXEL));
        BindBuffer(PIXEL_UNPACK_BUFFER, buffer(PIXEL_PACK_BUFFER, &[1u32; 16]));
        let refused = |start: usize| {
            raises!(INVALID_OPERATION, TexSubImage2D(TEXTURE_2D, 0, 0, 0, 4, 4, RGBA, UNSIGNED_BYTE, offset(start)));
            raises!(
                INVALID_OPERATION,
                TexImage3D(TEXTURE_3D, 0, RGBA as i32, 4, 2, 2, 0, RGBA, UNSIGNED_BYTE, offset(start))
            );
            raises!(INVALID_OPERATION, ReadPixels(0, 0, 4, 4, RGBA, UNSIGNED_BYTE, offset(start)));
        };
        [1, 1 << 32, usize::MAX - 63].into_iter().for_each(refused);
        for (pack, unpack) in [
            (PACK_SKIP_PIXELS, UNPACK_SKIP_PIXELS),
            (PACK_SKIP_ROWS, UNPACK_SKIP_ROWS),
            (PACK_ROW_LENGTH, UNPACK_ROW_LENGTH),
        ] {
            store(&[(pack, i32::MAX), (unpack, i32::MAX), (UNPACK_IMAGE_HEIGHT, i32::MAX)]);
            refused(0);
        }
        assert_eq!(contents::<u32>(PIXEL_PACK_BUFFER), [1; 16]);
        store(&[(PACK_SKIP_PIXELS, 0), (PACK_SKIP_ROWS, 0), (PACK_ROW_LENGTH, 0)]);
        BindBuffer(PIXEL_PACK_BUFFER, 0);
        raises!(INVALID_OPERATION, ReadnPixelsEXT(0, 0, 2, 1, RGBA, UNSIGNED_BYTE, 7, [0u32; 2].as_mut_ptr().cast()));
        raises!(INVALID_VALUE, ReadPixels(0, 0, 1, 1, RGBA, UNSIGNED_BYTE, ptr::null_mut()));
        assert_eq!(corner(), GREEN_PIXEL);
    });
}

#[test]
fn a_buffer_is_read_in_the_types_that_suit_it() {
    promises(|_| unsafe {
        framebuffer(empty_texture(TEXTURE_2D));
        let mut words = [0u32; 4];
        let mut read = |format, kind| {
            words = [0; 4];
            ReadPixels(0, 0, 1, 1, format, kind, words.as_mut_ptr().cast());
            words
        };
        TexImage2D(TEXTURE_2D, 0, RG8I as i32, 1, 1, 0, RG_INTEGER, BYTE, address(&[-2i8, 3]));
        assert_eq!([IMPLEMENTATION_COLOR_READ_FORMAT, IMPLEMENTATION_COLOR_READ_TYPE].map(integer), [RG_INTEGER, BYTE]);
        assert_eq!(read(RG_INTEGER, BYTE), [0x03fe, 0, 0, 0]);
        assert_eq!(read(RGBA_INTEGER, INT), [-2i32 as u32, 3, 0, 1]);
        raises!(INVALID_OPERATION, read(RGBA, UNSIGNED_BYTE));
        TexImage2D(TEXTURE_2D, 0, RGBA16F as i32, 1, 1, 0, RGBA, FLOAT, address(&[2f32, -1.0, 0.0, 1.0]));
        assert_eq!(read(RGBA, FLOAT), [2f32, -1.0, 0.0, 1.0].map(f32::to_bits));
        for kind in [HALF_FLOAT, HALF_FLOAT_OES] {
            assert_eq!(read(RGBA, kind), [0xbc00_4000, 0x3c00_0000, 0, 0]);
        }
        load_level(TEXTURE_2D, 0, 1, [1, 2, 3, 4]);
        assert_eq!(read(BGRA_EXT, UNSIGNED_BYTE)[0].to_ne_bytes(), [3, 2, 1, 4]);
    });
}
