//! Textures, blits and windows, mostly by other modules' tests, which run again on this driver.

use std::process::Command;

use tepui_tests::child::{self, Setting};
use tepui_tests::desktop::*;
use tepui_tests::{Context, draw_quad, parameters, pixel, program, string, texture};

use super::{faulty, validated};
use crate::command::succeeds;
use crate::gpu_images::{levels, model};
use crate::render::format_table::WITHOUT_SNORM;

/// Each is part of the name of one test.
fn all_pass(setting: Setting, tests: &[&str]) {
    // Lavapipe takes the shortcuts in sampling that the reference is told not to.
    let exact = child::mesa().into_iter().filter(|&(name, _)| name == "GALLIVM_PERF");
    let mut command = Command::new(std::env::current_exe().unwrap());
    let report = succeeds(command.envs(setting).envs(exact).env(WITHOUT_SNORM, "1").args(tests));
    assert!(report.contains(&format!(" {} passed", tests.len())), "{report}");
}

#[test]
fn random_clears_uploads_and_blits_follow_a_model() {
    child::isolated(&validated(), || {
        (0..).zip([DEPTH24_STENCIL8, DEPTH_COMPONENT16]).for_each(|(seed, format)| model::follow(seed, format));
        levels::find_each(0);
    });
}

#[test]
fn formats_that_a_device_lacks_are_stored_in_wider_ones() {
    let lacks = "X8_D24_UNORM_PACK32,D24_UNORM_S8_UINT,S8_UINT,R16_SFLOAT,R16G16_SFLOAT,R8_UINT";
    let tests = [
        "depth_and_stencil_are_blitted_and_resolved",
        "depth_formats_are_sampled",
        "every_stencil_function_in_every_format",
        "formats_are_rendered_to_and_read_back",
    ];
    all_pass(faulty("VULKAN_LACKS", lacks), &tests);
}

#[test]
fn pixels_are_copied_and_converted() {
    let tests = [
        "blits_scale_mirror_and_clip",
        "layers_faces_and_levels_are_drawn_copied_and_reduced",
        "clears_and_draws_obey_the_scissor_and_masks",
        "channels_are_swizzled",
        "every_format_resolves",
        "each_level_gives_the_border_its_own_share",
        "the_level_is_chosen_before_coordinates_are_clamped",
        "a_buffer_texture_follows_its_buffer",
        "cube_maps_become_seamless_at_once",
        "an_image_of_many_bands_keeps_its_rows_in_order",
        "loaded_blocks_come_back_and_others_are_encoded",
    ];
    all_pass(validated(), &tests);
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

#[test]
fn frames_go_through_a_swapchain() {
    let tests = [
        "the_surface_follows_the_window",
        "a_screen_may_have_16_bits",
        "windows::a_destroyed_window_is_an_error",
        "the_first_frame_after_a_resize_has_the_new_size",
        "an_interval_of_one_has_every_frame_repainted",
        "the_front_buffer_is_what_the_window_shows",
        "a_display_may_be_closed_with_a_context_current",
    ];
    all_pass([validated(), vec![("TEPUI_VULKAN_PRESENT", "swapchain")]].concat(), &tests);
}
