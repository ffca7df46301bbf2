//! The raster position, bitmaps and images.

use tepui_tests::framebuffer;

use super::*;

fn bytes(count: usize) -> Vec<u8> {
    (0..count).map(|index| (index * 89 + index / 7) as u8).collect()
}

#[test]
fn rectangles_pass_through_the_fragment_stage() {
    compare(|gallery| unsafe {
        let data = bytes(4096);
        let image = || DrawPixels(9, 7, RGBA, UNSIGNED_BYTE, data.as_ptr().cast());
        Color3f(1.0, 0.5, 0.0);
        RasterPos3f(-0.5, -0.75, -0.5);
        Color3f(0.0, 0.0, 1.0);
        picture(gallery, "a bitmap larger than the window", || Bitmap(70, 45, 20.0, 9.0, 3.0, 2.0, data.as_ptr()));
        picture(gallery, "an image where it moved to", image);
        PixelZoom(2.0, 3.0);
        picture(gallery, "zoomed", image);
        PixelZoom(-1.0, 2.0);
        picture(gallery, "mirrored", image);
        PixelZoom(1.0, 1.0);
        picture(gallery, "copied over itself", || {
            image();
            CopyPixels(8, 4, 12, 12, COLOR);
        });
        Enable(ALPHA_TEST);
        AlphaFunc(GREATER, 0.5);
        picture(gallery, "alpha test", image);
        picture(gallery, "a polygon after it", square);

        Enable(LIGHTING);
        Enable(LIGHT0);
        Normal3f(0.0, 0.6, 0.8);
        RasterPos2f(-0.5, 0.0);
        picture(gallery, "a lit bitmap", || Bitmap(13, 11, 0.0, 0.0, 0.0, 0.0, data.as_ptr()));
        RasterPos2f(-2.0, 0.0);
        picture(gallery, "a position outside", image);
    });
}

#[test]
fn stencil_pixels_obey_the_mask_and_leave_the_rest() {
    let _context = Context::compatibility();
    framebuffer([4, 1], 0, &[(COLOR_ATTACHMENT0, RGBA8), (DEPTH_STENCIL_ATTACHMENT, DEPTH24_STENCIL8)]);
    let mut read = [0u8; 4];
    clear([0.0, 1.0, 0.0, 1.0]);
    unsafe {
        ClearStencil(0xa5);
        Clear(STENCIL_BUFFER_BIT);
        StencilMask(0x3c);
        WindowPos2i(1, 0);
        DrawPixels(2, 1, STENCIL_INDEX, UNSIGNED_BYTE, [0xffu8, 0x10].as_ptr().cast());
        ReadPixels(0, 0, 4, 1, STENCIL_INDEX, UNSIGNED_BYTE, read.as_mut_ptr().cast());
    }
    assert_no_error();
    assert_eq!(read, [0xa5, 0xbd, 0x91, 0xa5]);
    assert_eq!(pixel(1, 0), [0, 255, 0, 255]);
}

#[test]
fn an_image_may_be_wider_than_a_texture() {
    let _context = Context::compatibility();
    let row = bytes(40_000);
    unsafe {
        WindowPos2i(10 - 36_864, 0);
        DrawPixels(row.len() as i32, 1, RED, UNSIGNED_BYTE, row.as_ptr().cast());
    }
    assert_eq!([9, 10].map(|x| pixel(x, 0)[0]), row[36_863..36_865]);
}

#[test]
fn positions_that_are_not_finite_draw_nothing_amiss() {
    let _context = Context::compatibility();
    let data = bytes(256);
    for wild in [f32::NAN, f32::INFINITY, -3e38, 4e9] {
        unsafe {
            WindowPos2f(wild, wild);
            PixelZoom(wild, 0.0);
            Bitmap(8, 8, 0.0, 0.0, wild, 0.0, data.as_ptr());
            DrawPixels(8, 8, RGBA, UNSIGNED_BYTE, data.as_ptr().cast());
        }
        assert_no_error();
        assert_eq!(pixel(0, 0), [0; 4]);
    }
}
