//! `tepui simulate`, with the system's Mesa as the driver and piglit as the judge.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use tepui_tests::child;
use tepui_tests::command::{fails, succeeds};
use tepui_tests::loader::tepui;

pub const CHIPS: [&str; 6] = ["rv670", "rv770", "cedar", "barts", "cypress", "cayman"];

/// piglit's programs, with their arguments. Each passes on every chip.
const PICTURES: &[&str] = &[
    "fbo-1d",
    "fbo-clearmipmap",
    "fbo-generatemipmap-array",
    "gl-2.0-two-sided-stencil",
    "depthrange-clear",
    "cubemap npot",
    "fcc-read-after-clear sample tex",
    "fbo-depthstencil blit GL_DEPTH24_STENCIL8",
    "fbo-alphatest-nocolor",
    "ext_framebuffer_multisample-clear 4 color",
    "arb_framebuffer_srgb-blit texture srgb downsample enabled render",
    "arb_blend_func_extended-fbo-extended-blend-pattern",
    "arb_seamless_cubemap",
    "s3tc-teximage",
    "texwrap GL_RGBA8 bordercolor",
    "texelFetch fs sampler3D",
    "arb_draw_elements_base_vertex-drawelements",
    "occlusion_query",
    "nv_conditional_render-begin-while-active",
    "nv_conditional_render-vertex_array",
    "ext_transform_feedback-position readback",
    "arb_transform_feedback2-draw-auto",
    "arb_copy_buffer-overlap",
    "texelFetch vs sampler2DMS 4",
    "glsl-1.50-geometry-primitive-types GL_TRIANGLES_ADJACENCY",
    "gl-1.0-edgeflag-quads",
    "gl-1.0-ortho-pos",
    "point-vertex-id gl_VertexID gl_InstanceID",
    "gl-3.2-pointsprite-origin",
    "line-flat-clip-color",
    "polygon-offset",
    "triangle-guardband-viewport",
    "user-clip",
    "depth_clamp",
    "provoking-vertex",
    "es3-primrestart-fixedindex",
    "gl-3.2-layered-rendering-gl-layer-render",
    "arb_texture_multisample-sample-position 8",
    "ext_transform_feedback-overflow-edge-cases use_gs",
    "ext_transform_feedback-generatemipmap prims_generated",
    "ext_transform_feedback-tessellation quad_strip flat_last",
    "glsl-1.50-geometry-end-primitive 130",
    "glsl-1.50-geometry-primitive-types GL_TRIANGLE_STRIP_ADJACENCY",
];

pub static PIGLIT: LazyLock<String> = LazyLock::new(|| {
    let files = succeeds(Command::new("dpkg").args(["-L", "piglit"]));
    files.lines().find_map(|file| file.strip_suffix("/shader_runner")).expect("piglit is installed").to_owned()
});

pub fn simulate(chip: &str, options: &[&str]) -> Command {
    let mut command = tepui();
    command.args(["simulate", chip]).args(options).arg("--").env("PIGLIT_PLATFORM", "surfaceless_egl");
    // Other tests of this process choose Tepui through the first.
    command.env_remove("__EGL_VENDOR_LIBRARY_FILENAMES").env_remove("LIBGL_ALWAYS_SOFTWARE");
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    command
}

fn piglit(chip: &str, options: &[&str], test: &str) -> Command {
    let (program, arguments) = test.split_once(' ').unwrap_or((test, ""));
    let mut command = simulate(chip, options);
    command.arg(Path::new(&*PIGLIT).join(program)).args(arguments.split_whitespace()).args(["-auto", "-fbo"]);
    command
}

#[track_caller]
pub fn passes(command: &mut Command) {
    let output = child::finish(command);
    let [out, errors] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(
        output.status.success() && out.contains(r#"{"result": "pass" }"#) && !errors.contains("tepui"),
        "{command:?}\n{out}{errors}"
    );
}

#[test]
fn mesa_draws_on_every_chip() {
    for chip in CHIPS {
        let about = succeeds(simulate(chip, &[]).args(["wflinfo", "-p", "surfaceless_egl", "-a", "gl"]));
        assert!(about.contains(&format!("AMD {}", chip.to_uppercase())), "{about}");
        PICTURES.iter().for_each(|test| passes(&mut piglit(chip, &[], test)));
    }
}

#[test]
fn tessellation_is_refused_by_name() {
    let script = format!("{}/../tests/spec/arb_tessellation_shader/execution/nop.shader_test", *PIGLIT);
    fails(&mut piglit("barts", &[], &format!("shader_runner {script}")), 1, "does not model tessellation");
}

#[test]
fn mesa_computes_from_evergreen_on() {
    for chip in &CHIPS[2..] {
        for name in ["basic-group-id-x", "basic-ssbo", "basic-uniform-access", "shared-atomics", "simple-barrier"] {
            let file = format!("{}/../tests/spec/arb_compute_shader/execution/{name}.shader_test", *PIGLIT);
            passes(&mut piglit(chip, &[], &format!("shader_runner {file}")));
        }
    }
}

#[test]
fn draws_are_reported_and_streams_saved() {
    let folder = tempfile::tempdir().unwrap();
    let options = ["--report", "report.txt", "--save", "streams"];
    passes(
        piglit("barts", &options, "fbo-1d").current_dir(folder.path()).env("XDG_CACHE_HOME", folder.path().join("a b")),
    );
    let report = fs::read_to_string(folder.path().join("report.txt")).unwrap();
    assert!(report.lines().all(|line| line.contains("DRAW_INDEX_AUTO at dword") && line.contains("vertex shader: ")));
    assert!(report.lines().any(|line| line.contains("pixel shader: ") && !line.ends_with(" 0 fetches")), "{report}");

    let streams = fs::read_dir(folder.path().join("streams")).unwrap();
    let listings: String = streams.map(|file| succeeds(tepui().arg("disasm").arg(file.unwrap().path()))).collect();
    for part in ["CB_COLOR_INFO[0] = 0x", " ARRAY_MODE=", "DRAW_INDEX_AUTO", "; SQ_PGM_START_PS", "EXPORT_DONE PIXEL"] {
        assert!(listings.contains(part), "{part}");
    }
    fails(tepui().arg("disasm").arg(folder.path().join("report.txt")), 1, "--chip");
}

#[test]
fn faults_are_injected() {
    let with = |faults| piglit("barts", &["--inject", faults], "fbo-clearmipmap");
    passes(&mut with("eintr=2"));
    passes(&mut with("eintr=3,eagain=2,memory=512"));
    fails(&mut with("refuse=1"), 1, "submission 1 is refused: this fault was injected");
    assert_eq!(child::finish(&mut with("reset=1")).status.code(), Some(1));
    assert!(String::from_utf8_lossy(&child::finish(&mut with("memory=0")).stderr).contains("Failed to allocate"));
}

#[test]
fn simulate_only_sets_the_environment() {
    let script = "test -c /dev/dri/renderD128 && cat /sys/class/drm/renderD128/device/device && echo $LD_PRELOAD $PPID";
    let inner = tepui();
    let mut nested = simulate("cayman", &[]);
    nested.env("LD_PRELOAD", "libm.so.6").arg(inner.get_program()).args(["run", "--", "sh", "-c", script]);
    let shown = succeeds(&mut nested);
    assert!(
        shown.starts_with("0x6718\nlibm.so.6:") && shown.ends_with(&format!(" {}\n", std::process::id())),
        "{shown}"
    );

    fails(simulate("tahiti", &[]).arg("true"), 125, "the chips are rv670, rv770, cedar, barts, cypress, cayman");
    fails(simulate("barts", &["--inject", "eintr=1"]).arg("true"), 125, "at least 2");
    fails(simulate("barts", &["--inject", "fire"]).arg("true"), 125, "cannot inject `fire`");
    fails(simulate("barts", &["--report", "/dev/null/report"]).arg("true"), 125, "cannot write /dev/null/report");
    fails(simulate("barts", &[]).arg("tepui-no-such-program"), 127, "cannot run");
}
