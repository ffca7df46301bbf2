//! Textures and blits.

use tepui_tests::child;
use tepui_tests::desktop::*;
use tepui_tests::{Context, draw_quad, parameters, pixel, program, string, texture};

use super::{faulty, validated};
use crate::gpu_images::{levels, model};

#[test]
fn random_clears_uploads_and_blits_follow_a_model() {
    child::isolated(&validated(), || {
        (0..).zip([DEPTH24_STENCIL8, DEPTH_COMPONENT16]).for_each(|(seed, format)| model::follow(seed, format));
        levels::find_each(0);
    });
}

#[test]
fn no_extension_promises_a_format_that_cannot_be_rendered_to() {
    child::isolated(&faulty("VULKAN_LACKS", "R16G16B16A16_SNORM"), || {
        let (_context, extensions) = (Context::es3(), string(EXTENSIONS));
        assert!(extensions.contains("GL_EXT_color_buffer_float") && !extensions.contains("GL_EXT_render_snorm"));
    });
}

#[test]
fn without_custom_borders_the_nearest_standard_one_is_used() {
    child::isolated(&faulty("VULKAN_LACKS", "VK_EXT_custom_border_color,VK_EXT_border_color_swizzle"), || unsafe {
        let _context = Context::compatibility();
        texture(TEXTURE_2D);
        TexStorage2D(TEXTURE_2D, 1, RGBA8, 1, 1);
        parameters(TEXTURE_2D, &[(TEXTURE_WRAP_S, CLAMP_TO_BORDER)]);
        program(
            "#version 140\nin vec4 position; void main() { gl_Position = position; }",
            "#version 140\nuniform sampler2D s; out vec4 color; void main() { color = texture(s, vec2(2.0)); }",
        );
        for (border, nearest) in
            [([0.9, 0.8, 1.0, 1.0], [255; 4]), ([0.1, 0.0, 0.2, 0.9], [0, 0, 0, 255]), ([0.1; 4], [0; 4])]
        {
            TexParameterfv(TEXTURE_2D, TEXTURE_BORDER_COLOR, border.as_ptr());
            draw_quad();
            assert_eq!(pixel(0, 0), nearest);
        }
    });
}
