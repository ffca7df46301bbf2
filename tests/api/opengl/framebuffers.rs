//! Framebuffer completeness, attachments and blits.

use std::ptr;

use tepui_tests::gl::*;

use super::support::*;

fn status() -> u32 {
    unsafe { CheckFramebufferStatus(FRAMEBUFFER) }
}

fn attach(point: u32, format: u32, samples: i32) {
    unsafe { FramebufferRenderbuffer(FRAMEBUFFER, point, RENDERBUFFER, renderbuffer(format, samples)) };
}

#[test]
fn the_status_follows_the_attached_images() {
    conforms(|_| unsafe {
        framebuffer(0);
        assert_eq!(status(), FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
        raises!(INVALID_FRAMEBUFFER_OPERATION, Clear(COLOR_BUFFER_BIT));
        framebuffer(empty_texture(TEXTURE_2D));
        assert_eq!(status(), FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
        load_level(TEXTURE_2D, 0, 8, RED_PIXEL);
        raises!(NO_ERROR, Clear(COLOR_BUFFER_BIT));
        attach(DEPTH_ATTACHMENT, RGBA8, 0);
        assert_eq!(status(), FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
        attach(DEPTH_ATTACHMENT, DEPTH_COMPONENT16, 4);
        assert_eq!(status(), FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
        RenderbufferStorage(RENDERBUFFER, DEPTH_COMPONENT16, 4, 4);
        assert_eq!(status(), FRAMEBUFFER_COMPLETE);
        attach(STENCIL_ATTACHMENT, STENCIL_INDEX8, 0);
        assert_eq!(status(), FRAMEBUFFER_UNSUPPORTED);
        attach(DEPTH_STENCIL_ATTACHMENT, DEPTH24_STENCIL8, 0);
        assert_eq!(status(), FRAMEBUFFER_COMPLETE);

        let layers = empty_texture(TEXTURE_2D_ARRAY);
        TexStorage3D(TEXTURE_2D_ARRAY, 1, RGBA8, 4, 4, 2);
        for (layer, expected) in [(1, FRAMEBUFFER_COMPLETE), (2, FRAMEBUFFER_INCOMPLETE_ATTACHMENT)] {
            FramebufferTextureLayer(FRAMEBUFFER, COLOR_ATTACHMENT1, layers, 0, layer);
            assert_eq!(status(), expected);
        }
    });
}

#[test]
fn only_some_texture_formats_can_be_rendered_to() {
    promises(|_| unsafe {
        framebuffer(empty_texture(TEXTURE_2D));
        let formats = [
            (RGB, RGB, UNSIGNED_SHORT_5_6_5, true),
            (RGBA, RGBA, HALF_FLOAT_OES, true),
            (RGBA32F, RGBA, FLOAT, true),
            (RGBA, RGBA, FLOAT, false),
            (RGB10_A2, RGBA, UNSIGNED_INT_2_10_10_10_REV, true),
            (RGBA, RGBA, UNSIGNED_INT_2_10_10_10_REV, false),
            (SRGB_ALPHA_EXT, SRGB_ALPHA_EXT, UNSIGNED_BYTE, true),
            (SRGB8, RGB, UNSIGNED_BYTE, false),
            (RGB8UI, RGB_INTEGER, UNSIGNED_BYTE, false),
            (RGB9_E5, RGB, FLOAT, false),
            (LUMINANCE, LUMINANCE, UNSIGNED_BYTE, false),
        ];
        for (internal, format, kind, is_renderable) in formats {
            TexImage2D(TEXTURE_2D, 0, internal as i32, 4, 4, 0, format, kind, ptr::null());
            assert_eq!(status() == FRAMEBUFFER_COMPLETE, is_renderable, "{internal:#x} from {kind:#x}");
        }
    });
}

#[test]
fn attachments_describe_themselves() {
    conforms(|_| unsafe {
        assert_eq!(attachment_parameter(BACK, FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE), FRAMEBUFFER_DEFAULT);
        assert_eq!(attachment_parameter(DEPTH, FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE), 24);
        framebuffer(0);
        raises!(INVALID_OPERATION, attachment_parameter(COLOR_ATTACHMENT0, FRAMEBUFFER_ATTACHMENT_RED_SIZE));
        let cube = empty_texture(TEXTURE_CUBE_MAP);
        TexStorage2D(TEXTURE_CUBE_MAP, 2, SRGB8_ALPHA8, 4, 4);
        FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_CUBE_MAP_NEGATIVE_Y, cube, 1);
        let expected = [
            (FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, TEXTURE),
            (FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, cube),
            (FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL, 1),
            (FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE, TEXTURE_CUBE_MAP_NEGATIVE_Y),
            (FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, SRGB),
            (FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, UNSIGNED_NORMALIZED),
            (FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, 8),
        ];
        assert_eq!(expected.map(|(name, _)| (name, attachment_parameter(COLOR_ATTACHMENT0, name))), expected);
        attach(COLOR_ATTACHMENT0, RGB565, 4);
        assert_eq!([RED_BITS, GREEN_BITS, ALPHA_BITS, DEPTH_BITS, SAMPLES].map(integer), [5, 6, 0, 0, 4]);
    });
}

#[test]
fn outputs_go_to_the_chosen_draw_buffers() {
    conforms(|_| unsafe {
        framebuffer(texture(BLACK_PIXEL));
        FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT1, TEXTURE_2D, texture(BLACK_PIXEL), 0);
        program(COVER, "layout(location = 0) out vec4 o[2]; void main() { o[0] = vec4(1); o[1] = vec4(0, 1, 0, 1); }");
        DrawBuffers(2, [NONE, COLOR_ATTACHMENT1].as_ptr());
        raises!(INVALID_OPERATION, DrawBuffers(1, &COLOR_ATTACHMENT1));
        assert_eq!(painted(), BLACK_PIXEL);
        ReadBuffer(COLOR_ATTACHMENT1);
        assert_eq!(corner(), GREEN_PIXEL);
    });
}

#[test]
fn samples_are_read_only_through_a_plain_blit() {
    conforms(|_| unsafe {
        framebuffer(0);
        attach(COLOR_ATTACHMENT0, RGBA8, 4);
        clear_to(GREEN_PIXEL);
        raises!(INVALID_OPERATION, ReadPixels(0, 0, 1, 1, RGBA, UNSIGNED_BYTE, [0u32].as_mut_ptr().cast()));
        BindFramebuffer(DRAW_FRAMEBUFFER, 0);
        raises!(INVALID_OPERATION, BlitFramebuffer(0, 0, 4, 4, 0, 0, 2, 2, COLOR_BUFFER_BIT, NEAREST));
        raises!(INVALID_OPERATION, BlitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, DEPTH_BUFFER_BIT, LINEAR));
        BlitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, COLOR_BUFFER_BIT, NEAREST);
        BindFramebuffer(READ_FRAMEBUFFER, 0);
        assert_eq!(corner(), GREEN_PIXEL);
    });
}
