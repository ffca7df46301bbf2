//! Sources as editors save them give the same code as clean ones, or a message that names the cause.

use std::fs;
use std::path::Path;
use std::process::Command;

use tepui_tests::command::{fails, succeeds};
use tepui_tests::loader::tepui;
use tepui_tests::opencl::Rig;
use tepui_tests::{Context, QUAD_SHADER, compile, draw_quad, gl, link, pixel};

// Each depends on how lines are counted, continued and ended.
const SHADER: &str = "#version 300 es\n// é\n#define A \\\n 2\nout lowp vec4 o; /* é */
void main() { o = vec4(A + __LINE__) / 255.0; } // é\n";
const KERNEL: &str = "// é\n#include \"my header.h\"\nkernel void k(global int *p) { *p = a + B + __LINE__; } // é\n";
const HEADER: &str = "#pragma once\n// é\nconstant int a = __LINE__;\n#define B \\\n 100\n";

type Form = fn(&str) -> Vec<u8>;

const ORDINARY: [Form; 6] = [
    |text| text.into(),
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| format!("\u{feff}{text}").into(),
    |text| text.chars().map(|latin_1| latin_1 as u8).collect(),
    |text| text.trim_end().into(),
];
const UTF_16: [Form; 2] = [
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

fn folder() -> tempfile::TempDir {
    tempfile::TempDir::with_prefix("my  café ").unwrap()
}

fn compiling(path: &Path, contents: Vec<u8>) -> Command {
    fs::write(path, contents).unwrap();
    let mut command = tepui();
    command.arg("compile").arg(path).args(["--target", "interp"]);
    command
}

#[test]
fn through_the_command() {
    let (folder, program) = (folder(), format!("[require]\nGLSL ES >= 3.00\n[fragment shader]\n{SHADER}"));
    for (name, text) in [("my shader.frag", SHADER), ("MY KERNEL.CL", KERNEL), ("my.shader_test", &program)] {
        let path = folder.path().join(name);
        let code = ORDINARY.map(|form| {
            fs::write(folder.path().join("my header.h"), form(HEADER)).unwrap();
            succeeds(&mut compiling(&path, form(text)))
        });
        assert!(code.iter().all(|each| each.contains("entry") && *each == code[0]), "{name}: {code:#?}");
        UTF_16.iter().for_each(|form| fails(&mut compiling(&path, form(text)), 1, "is in UTF-16: save it as UTF-8"));
    }
}

#[test]
fn through_opengl() {
    let _context = Context::es3();
    let shader = |source: &[u8]| unsafe {
        let (shader, mut log) = (gl::CreateShader(gl::FRAGMENT_SHADER), [0u8; 500]);
        gl::ShaderSource(shader, 1, &source.as_ptr().cast(), &(source.len() as i32));
        gl::CompileShader(shader);
        gl::GetShaderInfoLog(shader, 500, &mut 0, log.as_mut_ptr().cast());
        (shader, String::from_utf8_lossy(&log).into_owned())
    };
    for form in ORDINARY {
        unsafe {
            let program = gl::CreateProgram();
            gl::AttachShader(program, compile(gl::VERTEX_SHADER, QUAD_SHADER).unwrap());
            gl::AttachShader(program, shader(&form(SHADER)).0);
            gl::UseProgram(link(program).unwrap());
        }
        tepui_tests::clear([0.0; 4]);
        draw_quad();
        assert_eq!(pixel(0, 0), [8; 4]);
    }
    for source in UTF_16.map(|form| form(SHADER)) {
        let up_to_a_nul = source.split(|&byte| byte == 0).next().unwrap();
        for (_, log) in [&source, &source[2..], up_to_a_nul].map(shader) {
            assert!(log.contains("in UTF-16"), "{log}");
        }
    }
}

#[test]
fn through_opencl() {
    let (rig, folder) = (Rig::open(), folder());
    let (header, options) = (folder.path().join("my header.h"), format!("-I \"{}\"", folder.path().display()));
    let build = |source: Form, included: Form| {
        fs::write(&header, included(HEADER)).unwrap();
        rig.build(rig.source(source(KERNEL)), &options).map_err(|(_, log)| log)
    };
    for form in ORDINARY {
        let buffer = rig.buffer(&[0]);
        rig.launch(rig.kernel_of(build(form, form).unwrap(), &[buffer]), &[1], &[]).unwrap();
        assert_eq!(rig.read::<i32>(buffer), [106]);
    }
    for form in UTF_16 {
        assert!(build(form, ORDINARY[0]).unwrap_err().contains("<source> is in UTF-16"));
        assert!(build(ORDINARY[0], form).unwrap_err().contains("my header.h is in UTF-16"));
    }
    for latin_1 in [&b"int caf\xe9;"[..], b"printf(\"caf\xe9\");", b"char c = '\xe9';"] {
        let log = rig.build(rig.source([b"void f() { ", latin_1, b" }"].concat()), "").unwrap_err().1;
        assert!(log.contains("are not UTF-8"), "{log}");
    }

    // Far more than could be read into memory.
    fs::File::create(&header).unwrap().set_len(1 << 40).unwrap();
    let log = rig.build(rig.source(KERNEL), &options).unwrap_err().1;
    assert!(log.contains("over the limit of 16777216 bytes of source text"), "{log}");
}
