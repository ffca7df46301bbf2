//! The r600 driver's shaders on each simulated chip, with piglit as the judge.

use std::fs;
use std::path::Path;

use tepui_tests::loader::profile_folder;

use crate::simulate::{CHIPS, PIGLIT, passes, simulate};

const PROGRAMS: &[&str] = &[
    "arb_blend_func_extended-fbo-extended-blend-pattern",
    "arb_texture_buffer_object-formats fs core",
    "arb_texture_buffer_object-render-no-bo",
    "ext_transform_feedback-overflow-edge-cases use_gs",
    "gl-1.0-edgeflag-quads",
    "gl-3.2-layered-rendering-gl-layer-render",
    "glsl-1.50-geometry-end-primitive 130",
    "glsl-1.50-geometry-primitive-id-restart GL_TRIANGLE_STRIP_ADJACENCY other",
    "glsl-1.50-geometry-primitive-types GL_TRIANGLE_STRIP_ADJACENCY",
    "texelFetch gs sampler2DMS 4",
];

/// Under `tests/spec`.
const SCRIPTS: &[&str] = &[
    "arb_gpu_shader5/execution/invocation-id-without-qualifier",
    "glsl-1.20/execution/fs-underflow-mul-compare-zero",
    "glsl-1.30/execution/fs-discard-exit-1",
    "glsl-1.50/execution/geometry/max-input-components",
    "glsl-1.50/execution/primitive-id-no-gs",
];

/// Together the stages have more uniforms than a constant buffer holds.
const MANY_UNIFORMS: &str = "[require]
GLSL >= 1.30
[vertex shader]
in vec4 piglit_vertex; uniform vec4 a[3000]; uniform int i; out vec4 v;
void main() { gl_Position = piglit_vertex; v = a[i]; }
[fragment shader]
in vec4 v; uniform vec4 b[3000]; uniform int j;
void main() { gl_FragColor = v + b[j] + b[2999]; }
[test]
uniform int i 2998
uniform int j 2997
uniform vec4 a[2998] 0.25 0 0 0
uniform vec4 b[2997] 0 0.5 0 0
uniform vec4 b[2999] 0 0 0.75 1
draw rect -1 -1 2 2
probe rgba 1 1 0.25 0.5 0.75 1
";

fn passes_on(chip: &str, program: &str, arguments: &[&str]) {
    let mut command = simulate(chip, &[]);
    command.arg(profile_folder().join("tepui")).args(["run", "--driver", "r600", "--"]);
    passes(command.arg(Path::new(&*PIGLIT).join(program)).args(arguments).args(["-auto", "-fbo"]));
}

#[test]
fn geometry_shaders_and_desktop_inputs_work() {
    for chip in CHIPS {
        for words in PROGRAMS.iter().map(|line| Vec::from_iter(line.split(' '))) {
            passes_on(chip, words[0], &words[1..]);
        }
        for script in SCRIPTS {
            passes_on(chip, "shader_runner", &[&format!("{}/../tests/spec/{script}.shader_test", *PIGLIT)]);
        }
    }
}

#[test]
fn uniforms_may_outgrow_a_constant_buffer() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("a.shader_test");
    fs::write(&script, MANY_UNIFORMS).unwrap();
    CHIPS.iter().for_each(|chip| passes_on(chip, "shader_runner", &[script.to_str().unwrap()]));
}
