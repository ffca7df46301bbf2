//! `tepui compile` for the Radeons.

use std::fs;
use std::process::Command;

use tepui_tests::child;
use tepui_tests::command::{fails, succeeds};
use tepui_tests::loader::tepui;

const PROGRAM: &str = "[require]
GLSL ES >= 3.00

[vertex shader]
in vec4 p; uniform float a, b; out float used, unused;
void main() { gl_Position = p; used = p.x * sqrt(a / b); unused = exp2(p.y); }

[fragment shader]
precision highp float; in float used; out vec4 color;
void main() { color = vec4(used); }

[test]
draw rect -1 -1 2 2
";

fn compile(folder: &tempfile::TempDir, name: &str, source: &str, options: &str) -> Command {
    fs::write(folder.path().join(name), source).unwrap();
    let mut command = tepui();
    command.current_dir(folder.path()).args(["compile", name, "--target"]).args(options.split(' '));
    command
}

#[test]
fn a_program_is_linked_and_its_binary_disassembles_to_its_listing() {
    let folder = tempfile::tempdir().unwrap();
    let program = |options: &str| compile(&folder, "a.shader_test", PROGRAM, options);
    for chip in ["rv670", "rv770", "barts", "cayman"] {
        let both = succeeds(&mut program(&format!("r600:{chip} --emit asm")));
        assert!(both.starts_with("; vertex shader\n") && both.contains("; fragment shader\n"), "{both}");
        assert!(!both.contains("EXP_IEEE") && !both.contains("SQRT"), "{both}");
        assert!(succeeds(&mut program(&format!("r600:{chip} --emit asm --no-preamble"))).contains("SQRT"));

        let binary = child::finish(&mut program(&format!("r600:{chip} --emit bin --stage fragment"))).stdout;
        fs::write(folder.path().join("a.bin"), &binary).unwrap();
        let listing = succeeds(tepui().current_dir(folder.path()).args(["disasm", "a.bin", "--chip", chip]));
        assert!(both.ends_with(&listing), "{both}\n{listing}");
        let stats = succeeds(&mut program(&format!("r600:{chip} --emit stats --stage fragment")));
        assert!(stats.ends_with(&format!("dwords {}\n", binary.len() / 4)), "{stats}");
    }
    let saved_on_windows = format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n").replace("3.00", "3.0"));
    let listing = succeeds(&mut compile(&folder, "b.shader_test", &saved_on_windows, "r600:barts --emit asm"));
    assert_eq!(listing, succeeds(&mut program("r600:barts --emit asm")));
    #[cfg(feature = "cpu")]
    assert!(succeeds(&mut program("avx2 --emit asm")).contains("; fragment shader\n"));
}

#[test]
fn what_is_wrong_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let refuses =
        |name, source: &str, options, complaint| fails(&mut compile(&folder, name, source, options), 1, complaint);
    refuses("a.shader_test", PROGRAM, "r600:tahiti", "cypress");
    refuses("a.shader_test", PROGRAM, "sse2", "r600:CHIP");
    refuses("a.shader_test", PROGRAM, "r600:barts --emit bin", "--stage");
    refuses("a.shader_test", &PROGRAM.replace("vec4(used)", "nonesuch"), "r600:barts", ":10");
    refuses("a.shader_test", &PROGRAM.replace("[test]", "[compute shader]"), "r600:barts", "line 12");
    refuses("a.shader_test", "[test]\n", "r600:barts", "no [vertex shader]");

    let kernel = "kernel void k(global float *x) { x[get_global_id(0)] *= 3; }";
    assert!(succeeds(&mut compile(&folder, "k.cl", kernel, "r600:cedar --emit asm")).contains("RAT"));
    refuses("k.cl", kernel, "r600:rv770", "rv770 has no");
    for part in ["r600:barts", "double"] {
        refuses("k.cl", &kernel.replace("float", "double"), "r600:barts", part);
    }
}

#[test]
fn desktop_shaders_compile() {
    let folder = tempfile::tempdir().unwrap();
    let alone = "[require]\nGLSL >= 1.10\n[vertex shader]\nvoid main() { gl_Position = ftransform(); }\n";
    let linear = "#version 130\nnoperspective in vec4 v; void main() { gl_FragColor = v * gl_Color; }";
    for target in ["r600:barts"].into_iter().chain(cfg!(feature = "cpu").then_some("avx2")) {
        assert!(succeeds(&mut compile(&folder, "a.shader_test", alone, target)).contains("mad"));
        succeeds(&mut compile(&folder, "a.frag", linear, target));
    }
}

#[test]
fn a_geometry_shader_comes_with_its_copy_shader() {
    let folder = tempfile::tempdir().unwrap();
    let source = "[require]\nGLSL >= 1.50\n[vertex shader passthrough]\n[geometry shader]
        layout(lines) in; layout(points, max_vertices = 1) out;
        void main() { gl_Position = gl_in[1].gl_Position; EmitVertex(); }
[fragment shader]\nout vec4 color; void main() { color = vec4(1.0); }\n";
    let listing = |stage| {
        succeeds(&mut compile(&folder, "a.shader_test", source, &format!("r600:rv770 --emit asm --stage {stage}")))
    };
    for (stage, instruction) in [("vertex", "MEM_RING"), ("geometry", "EMIT_VERTEX"), ("copy", "EXPORT_DONE POS")] {
        assert!(listing(stage).contains(instruction), "{}", listing(stage));
    }
    let reason = if cfg!(feature = "cpu") { "only for a Radeon" } else { "no CPU driver" };
    fails(&mut compile(&folder, "a.shader_test", source, "avx2"), 1, reason);
    fails(&mut compile(&folder, "a.geom", "", "r600:rv770 --stage geometry"), 1, "with its program");
}
