//! Shaders and programs.

use std::ffi::{CStr, CString};
use std::ptr;

use crate::{attribute, gl, integer};

/// What a shader with no `#version` of its own begins with.
const PRELUDE: &str = "#version 300 es\nprecision highp float; precision highp int; precision highp sampler2D;\n";

/// For [`draw_quad`]. `uv` runs from 0 to 1 across the viewport.
pub const QUAD_SHADER: &str = "layout(location = 0) in vec4 position; out vec2 uv; void main() { gl_Position = position; uv = position.xy * 0.5 + 0.5; }";

type GetParameter = unsafe fn(u32, u32, *mut i32);
type GetLog = unsafe fn(u32, i32, *mut i32, *mut gl::types::GLchar);

fn outcome(object: u32, status: u32, get: GetParameter, get_log: GetLog) -> Result<u32, String> {
    let (mut succeeded, mut length, mut log) = (0, 0, vec![0u8; 1 << 16]);
    unsafe {
        get(object, status, &mut succeeded);
        get_log(object, log.len() as i32, &mut length, log.as_mut_ptr().cast());
    }
    if succeeded != 0 { Ok(object) } else { Err(String::from_utf8_lossy(&log[..length as usize]).into_owned()) }
}

/// A source with no `#version` is ES 3.00 with high precision. The error is the log.
pub fn compile(stage: u32, source: &str) -> Result<u32, String> {
    let source = CString::new([if source.contains("#version") { "" } else { PRELUDE }, source].concat()).unwrap();
    unsafe {
        let shader = gl::CreateShader(stage);
        gl::ShaderSource(shader, 1, &source.as_ptr(), ptr::null());
        gl::CompileShader(shader);
        outcome(shader, gl::COMPILE_STATUS, gl::GetShaderiv, gl::GetShaderInfoLog)
    }
}

/// A program that has yet to be linked. Its attribute `position` is at location 0.
#[track_caller]
pub fn attach(vertex: &str, fragment: &str) -> u32 {
    unsafe {
        let program = gl::CreateProgram();
        for (stage, source) in [(gl::VERTEX_SHADER, vertex), (gl::FRAGMENT_SHADER, fragment)] {
            let shader = compile(stage, source).unwrap_or_else(|log| panic!("{log}\n{source}"));
            gl::AttachShader(program, shader);
            gl::DeleteShader(shader);
        }
        gl::BindAttribLocation(program, 0, c"position".as_ptr());
        program
    }
}

/// The error is the log.
pub fn link(program: u32) -> Result<u32, String> {
    unsafe { gl::LinkProgram(program) };
    outcome(program, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog)
}

/// Compiles, links and uses a program.
#[track_caller]
pub fn program(vertex: &str, fragment: &str) -> u32 {
    let program = link(attach(vertex, fragment)).unwrap_or_else(|log| panic!("{log}"));
    unsafe { gl::UseProgram(program) };
    program
}

/// A program that captures these varyings, left in use.
pub fn capturing_program(vertex: &str, fragment: &str, mode: u32, captured: &[&CStr]) -> u32 {
    let (program, names) = (attach(vertex, fragment), captured.iter().map(|name| name.as_ptr()));
    unsafe {
        gl::TransformFeedbackVaryings(program, captured.len() as i32, names.collect::<Vec<_>>().as_ptr(), mode);
        gl::UseProgram(link(program).unwrap());
    }
    program
}

/// The location of a uniform of the program in use.
#[track_caller]
pub fn uniform(name: &str) -> i32 {
    let program = integer(gl::CURRENT_PROGRAM) as u32;
    let location = unsafe { gl::GetUniformLocation(program, CString::new(name).unwrap().as_ptr()) };
    assert!(location >= 0, "no uniform {name}");
    location
}

/// Covers the viewport, through attribute 0.
pub fn draw_quad() {
    let vertices = attribute(0, &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]);
    unsafe {
        gl::DrawArrays(gl::TRIANGLE_STRIP, 0, 4);
        gl::DisableVertexAttribArray(0);
        gl::DeleteBuffers(1, &vertices);
    }
}
