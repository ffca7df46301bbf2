//! Pixels between the application, textures and the framebuffer.

use std::ptr;

use bytemuck::Pod;
use tepui_tests::desktop::*;
use tepui_tests::{Context, assert_error, clear, texture};

use super::{conforms, contents, load, promises};

fn read<T: Pod>(area: [i32; 4], format: u32, kind: u32, mut data: T) -> T {
    unsafe { ReadPixels(area[0], area[1], area[2], area[3], format, kind, (&raw mut data).cast()) };
    data
}

#[test]
fn packed_types_and_swapped_bytes_go_both_ways() {
    conforms(|| unsafe {
        let cases: [(u32, u32, u32, [u8; 4]); 7] = [
            (RGB, UNSIGNED_BYTE_3_3_2, 0b1110_0001, [255, 0, 85, 255]),
            (RGB, UNSIGNED_BYTE_2_3_3_REV, 0b0100_0111, [255, 0, 85, 255]),
            (RGB, UNSIGNED_SHORT_5_6_5_REV, 0x001f, [255, 0, 0, 255]),
            (BGRA, UNSIGNED_SHORT_4_4_4_4, 0x1234, [0x33, 0x22, 0x11, 0x44]),
            (BGRA, UNSIGNED_INT_8_8_8_8, 0x0102_0304, [3, 2, 1, 4]),
            (ABGR_EXT, UNSIGNED_INT_8_8_8_8_REV, 0x0102_0304, [1, 2, 3, 4]),
            (BGRA, UNSIGNED_INT_10_10_10_2, 0xffc0_0001, [0, 0, 255, 85]),
        ];
        for (format, kind, word, color) in cases {
            load(RGBA8, [1, 1], (format, kind), &[word]);
            assert_eq!(contents::<[u8; 4]>(RGBA, UNSIGNED_BYTE), color, "{format:#x} {kind:#x}");
            assert_eq!(contents::<u32>(format, kind), word, "{format:#x} {kind:#x}");
        }
        PixelStorei(UNPACK_SWAP_BYTES, 1);
        load(RG16, [1, 1], (RG, UNSIGNED_SHORT), &[0x0102u16, 0x0304]);
        assert_eq!(contents::<[u16; 2]>(RG, UNSIGNED_SHORT), [0x0201, 0x0403]);
        PixelStoref(PACK_SWAP_BYTES, 1.0);
        assert_eq!(contents::<[u16; 2]>(RG, UNSIGNED_SHORT), [0x0102, 0x0304]);
    });
}

#[test]
fn a_bitmap_of_indices_becomes_colours() {
    promises(|| unsafe {
        PixelMapusv(PIXEL_MAP_I_TO_R, 4, [0, 0, 0x1111, 0xffff].as_ptr());
        PixelTransferi(INDEX_OFFSET, 2);
        PixelStorei(UNPACK_SKIP_PIXELS, 6);
        load(R8, [4, 1], (COLOR_INDEX, BITMAP), &[0b0000_0010u8, 0b0100_0000]);
        assert_eq!(contents::<[u8; 4]>(RED, UNSIGNED_BYTE), [255, 0x11, 0x11, 255]);
        PixelStorei(UNPACK_LSB_FIRST, 1);
        load(R8, [4, 1], (COLOR_INDEX, BITMAP), &[0b1000_0000u8, 0b0000_0001]);
        assert_eq!(contents::<[u8; 4]>(RED, UNSIGNED_BYTE), [0x11, 255, 255, 0x11]);
    });
}

#[test]
fn transfer_operations_apply_to_all_but_a_textures_image() {
    conforms(|| unsafe {
        clear([0.8, 0.4, 0.0, 1.0]);
        PixelTransferf(RED_SCALE, 0.5);
        PixelTransferf(BLUE_BIAS, 0.2);
        assert_eq!(read([0, 0, 1, 1], RGBA, UNSIGNED_BYTE, [0u8; 4]), [102, 102, 51, 255]);
        load(RGBA8, [1, 1], (RGBA, UNSIGNED_BYTE), &[204u8, 102, 0, 255]);
        assert_eq!(contents::<[u8; 4]>(RGBA, UNSIGNED_BYTE), [102, 102, 51, 255]);
        CopyTexImage2D(TEXTURE_2D, 0, RGB8, 0, 0, 1, 1, 0);
        assert_eq!(contents::<[u8; 4]>(RGBA, UNSIGNED_BYTE), [102, 102, 51, 255]);
        PixelTransferf(DEPTH_SCALE, 0.25);
        assert_eq!(read([0, 0, 1, 1], DEPTH_COMPONENT, FLOAT, 0f32), 0.25);
    });
}

#[test]
fn an_image_of_many_bands_keeps_its_rows_in_order() {
    conforms(|| unsafe {
        let (size, pixels): (_, Vec<u8>) = ([300, 203], (0..300 * 203).map(|index| (index % 251) as u8).collect());
        load(RGBA8, size, (GREEN, UNSIGNED_BYTE), &pixels);
        let mut found = vec![0u8; pixels.len()];
        GetTexImage(TEXTURE_2D, 0, GREEN, UNSIGNED_BYTE, found.as_mut_ptr().cast());
        assert!(found == pixels);
    });
}

#[test]
fn a_read_leaves_what_is_outside_the_framebuffer() {
    promises(|| unsafe {
        ClearStencil(3);
        clear([0.2, 0.2, 0.2, 1.0]);
        assert_eq!(read([-1, -1, 4, 2], LUMINANCE, UNSIGNED_BYTE, [9u8; 8]), [9, 9, 9, 9, 9, 153, 153, 153]);
        assert_eq!(read([-3, 0, 6, 1], STENCIL_INDEX, BITMAP, 0b1000_0001u8), 0b1001_1101);
        PixelTransferi(INDEX_SHIFT, 8);
        assert_eq!(read([-1, 0, 2, 1], STENCIL_INDEX, UNSIGNED_SHORT, [9u16; 2]), [9, 0x300]);
    });
}

#[test]
fn robust_reads_refuse_too_little_room() {
    promises(|| unsafe {
        let mut room = [7u8; 16];
        load(COMPRESSED_RED_RGTC1, [4, 4], (RED, UNSIGNED_BYTE), &[1u8; 16]);
        GetnTexImageARB(TEXTURE_2D, 0, RED, UNSIGNED_BYTE, 15, room.as_mut_ptr().cast());
        assert_error(INVALID_OPERATION);
        GetnCompressedTexImageARB(TEXTURE_2D, 0, 7, room.as_mut_ptr().cast());
        assert_error(INVALID_OPERATION);
        GetnPixelMapuivARB(PIXEL_MAP_I_TO_I, 3, room.as_mut_ptr().cast());
        assert_error(INVALID_OPERATION);
        assert_eq!(room, [7; 16]);
        GetnTexImageARB(TEXTURE_2D, 0, RED, UNSIGNED_BYTE, 16, room.as_mut_ptr().cast());
        assert_eq!(room, [1; 16]);
    });
}

#[test]
fn loaded_blocks_come_back_and_others_are_encoded() {
    conforms(|| unsafe {
        let (format, block) = (COMPRESSED_SIGNED_RED_RGTC1, [0x70u8, 0x90, 1, 2, 3, 4, 5, 6]);
        let blocks = || {
            let mut blocks = [[0u8; 8]; 2];
            GetCompressedTexImage(TEXTURE_2D, 0, blocks.as_mut_ptr().cast());
            blocks
        };
        CompressedTexImage2D(TEXTURE_2D, 0, format, 8, 4, 0, 16, [block; 2].as_ptr().cast());
        assert_eq!(blocks(), [block; 2]);
        let pixels = [[-100i8, 50]; 8];
        TexSubImage2D(TEXTURE_2D, 0, 4, 0, 4, 4, RED, BYTE, pixels.as_ptr().cast());
        let [kept, encoded] = blocks();
        assert_eq!(kept, block);
        CompressedTexImage2D(TEXTURE_2D, 0, format, 4, 4, 0, 8, encoded.as_ptr().cast());
        assert_eq!(contents::<[[i8; 2]; 8]>(RED, BYTE), pixels);
    });
}

#[test]
fn a_border_is_dropped() {
    conforms(|| unsafe {
        PixelStorei(UNPACK_ALIGNMENT, 1);
        let pixels: [u8; 12] = std::array::from_fn(|index| index as u8);
        TexImage2D(TEXTURE_2D, 0, R8 as i32, 4, 3, 1, RED, UNSIGNED_BYTE, pixels.as_ptr().cast());
        assert_eq!(contents::<[u8; 4]>(RED, UNSIGNED_BYTE), [5, 6, 0, 0]);
    });
}

#[test]
fn es_refuses_what_only_desktop_has() {
    let _context = Context::es3();
    texture(TEXTURE_2D);
    let calls: [unsafe fn(); 7] = [
        || unsafe { BindTexture(TEXTURE_RECTANGLE, 0) },
        || unsafe { TexParameteri(TEXTURE_2D, TEXTURE_WRAP_S, CLAMP as i32) },
        || unsafe { TexParameteri(TEXTURE_2D, TEXTURE_WRAP_S, CLAMP_TO_BORDER as i32) },
        || unsafe { TexParameterf(TEXTURE_2D, TEXTURE_LOD_BIAS, 1.0) },
        || unsafe { PixelStorei(PACK_SWAP_BYTES, 1) },
        || unsafe { Enable(TEXTURE_CUBE_MAP_SEAMLESS) },
        || unsafe { TexImage2D(PROXY_TEXTURE_2D, 0, RGBA as i32, 1, 1, 0, RGBA, UNSIGNED_BYTE, ptr::null()) },
    ];
    for call in calls {
        unsafe { call() };
        assert_error(INVALID_ENUM);
    }
    load(RGBA8, [1, 1], (RGB, UNSIGNED_BYTE), &[0u8; 4]);
    assert_error(INVALID_OPERATION);
}
