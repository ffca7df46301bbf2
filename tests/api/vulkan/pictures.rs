//! Others' programs under the validation layers.

use std::path::Path;

use tepui_tests::XServer;
use tepui_tests::child::Setting;
use tepui_tests::command::succeeds;
use tepui_tests::loader::tepui;

use super::{faulty, validated};
use crate::simulate::{PIGLIT, passes};

/// What Vulkan itself lacks.
const EMULATED: &[&str] = &[
    "gl-1.0-edgeflag",
    "gl-1.0-edgeflag-quads",
    "gl-1.0-edgeflag-const",
    "polygon-mode",
    "polygon-mode-facing",
    "polygon-mode-offset 0",
    "arb_texture_buffer_object-formats fs arb",
    "draw-vertices",
    "draw-elements",
    "draw-vertices-2101010",
    "primitive-restart VBO_SEPARATE_VERTEX_AND_INDEX",
    "ext_transform_feedback-tessellation quads wireframe",
    "ext_transform_feedback-generatemipmap prims_generated",
    "arb_transform_feedback2-draw-auto",
    "point-vertex-id gl_VertexID gl_InstanceID",
];

/// What a device may lack, and programs that would use it.
const OPTIONAL: &[(&str, &[&str])] = &[
    (
        "wideLines",
        &["line-aa-width", "line-flat-clip-color", "polygon-mode", "ext_framebuffer_multisample-line-smooth 4"],
    ),
    ("VK_EXT_provoking_vertex", &["provoking-vertex", "clipflat"]),
    ("textureCompressionBC", &["s3tc-teximage"]),
];

fn all_pass(setting: &Setting, programs: &[&str]) {
    for words in programs.iter().map(|line| Vec::from_iter(line.split(' '))) {
        let mut command = tepui();
        command.envs(setting.iter().copied()).env("PIGLIT_PLATFORM", "surfaceless_egl").arg("run");
        passes(command.arg(Path::new(&*PIGLIT).join(words[0])).args(&words[1..]).args(["-auto", "-fbo"]));
    }
}

#[test]
fn what_vulkan_lacks_is_emulated() {
    all_pass(&validated(), EMULATED);
}

/// Their handlers flush after the Vulkan driver's destructors have run.
#[test]
fn programs_exit_with_work_pending() {
    all_pass(&validated(), &["copyteximage-clipping", "object-namespace-pollution glDrawPixels framebuffer"]);
}

#[test]
fn what_a_device_lacks_is_emulated() {
    OPTIONAL.iter().for_each(|(feature, programs)| all_pass(&faulty("VULKAN_LACKS", feature), programs));
}

#[test]
fn glmark2_validates_in_a_window() {
    let server = XServer::plain();
    let report =
        succeeds(tepui().envs(validated()).env("DISPLAY", &server.name).args(["run", "glmark2-es2", "--validate"]));
    assert!(
        report.contains("Tepui Vulkan")
            && report.contains("Validation: Success")
            && !report.contains("Validation: Failure"),
        "{report}"
    );
}
