//! The default driver's tests of textures, blits and windows, run again on this one.

use std::process::Command;

use tepui_tests::child::{self, Setting};
use tepui_tests::command::succeeds;

use super::{faulty, validated};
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
