//! Short ways to make objects and to ask about them.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use tepui_tests::gl::*;
use tepui_tests::{Context, assert_no_error, child, egl, pixel, read_pixels};
pub use tepui_tests::{buffer, capturing_program, generate, program, texture as empty_texture};

pub const RED_PIXEL: [u8; 4] = [255, 0, 0, 255];
pub const GREEN_PIXEL: [u8; 4] = [0, 255, 0, 255];
pub const BLUE_PIXEL: [u8; 4] = [0, 0, 255, 255];
pub const BLACK_PIXEL: [u8; 4] = [0, 0, 0, 255];

/// With `glDrawArrays(GL_TRIANGLES, 0, 3)` it covers the viewport.
pub const COVER: &str =
    "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1); }";
pub const PAINT_GREEN: &str = "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }";

/// The call must raise this error, and nothing before it may have raised one.
macro_rules! raises {
    ($code:expr, $call:expr) => {{
        assert_eq!(GetError(), NO_ERROR, "before {}", stringify!($call));
        $call;
        assert_eq!(GetError(), $code, "{}", stringify!($call));
    }};
}

/// A new OpenGL ES 3 context on a 4x4 pbuffer.
pub fn small_context(share: Option<&Context>) -> Context {
    Context::with([4; 2], &[(egl::CONTEXT_MAJOR_VERSION, 3)], share)
}

/// For what Tepui promises beyond the specification, or Mesa does otherwise.
pub fn promises(body: impl FnOnce(&Context)) {
    let context = small_context(None);
    body(&context);
    assert_no_error();
}

/// For what the specification fixes. Mesa has to pass too, which checks the test.
pub fn conforms(body: impl Fn(&Context)) {
    child::isolated(&child::mesa(), || promises(&body));
    promises(&body);
}

pub fn integers<const N: usize>(name: u32) -> [i32; N] {
    let mut values = [-77; N];
    unsafe { GetIntegerv(name, values.as_mut_ptr()) };
    values
}

pub fn integer(name: u32) -> u32 {
    tepui_tests::integer(name) as u32
}

/// The answer to a query that takes an object or a target, and a parameter.
pub fn parameter(command: unsafe fn(u32, u32, *mut i32), object: u32, name: u32) -> u32 {
    let mut value = -77;
    unsafe { command(object, name, &mut value) };
    value as u32
}

pub fn attachment_parameter(attachment: u32, name: u32) -> u32 {
    let mut value = -77;
    unsafe { GetFramebufferAttachmentParameteriv(FRAMEBUFFER, attachment, name, &mut value) };
    value as u32
}

pub fn address<T>(data: &[T]) -> *const c_void {
    data.as_ptr().cast()
}

pub fn offset(bytes: usize) -> *mut c_void {
    ptr::without_provenance_mut(bytes)
}

pub fn contents<T: Pod>(target: u32) -> Vec<T> {
    let size = parameter(GetBufferParameteriv, target, BUFFER_SIZE) as usize;
    unsafe {
        let bytes = MapBufferRange(target, 0, size as isize, MAP_READ_BIT);
        assert!(!bytes.is_null());
        let values = std::slice::from_raw_parts(bytes.cast(), size / size_of::<T>()).to_vec();
        UnmapBuffer(target);
        values
    }
}

/// Specifies a square image of one colour.
pub fn load_level(target: u32, level: i32, size: i32, color: [u8; 4]) {
    let pixels = vec![color; (size * size) as usize];
    unsafe { TexImage2D(target, level, RGBA8 as i32, size, size, 0, RGBA, UNSIGNED_BYTE, address(&pixels)) };
}

/// A new 4x4 texture, left bound.
pub fn texture(color: [u8; 4]) -> u32 {
    let name = empty_texture(TEXTURE_2D);
    load_level(TEXTURE_2D, 0, 4, color);
    name
}

/// A new 4x4 renderbuffer, left bound.
pub fn renderbuffer(format: u32, samples: i32) -> u32 {
    let name = generate(GenRenderbuffers);
    unsafe {
        BindRenderbuffer(RENDERBUFFER, name);
        RenderbufferStorageMultisample(RENDERBUFFER, samples, format, 4, 4);
    }
    name
}

/// A new framebuffer around a 2D texture, left bound.
pub fn framebuffer(texture: u32) -> u32 {
    let name = generate(GenFramebuffers);
    unsafe {
        BindFramebuffer(FRAMEBUFFER, name);
        FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0);
    }
    name
}

/// A shader of exactly these bytes, whether or not they compile.
pub fn compile(stage: u32, source: &[u8]) -> u32 {
    unsafe {
        let shader = CreateShader(stage);
        ShaderSource(shader, 1, &source.as_ptr().cast(), &(source.len() as i32));
        CompileShader(shader);
        shader
    }
}

pub fn info_log(command: unsafe fn(u32, i32, *mut i32, *mut std::ffi::c_char), object: u32) -> String {
    let (mut text, mut length) = (vec![0u8; 4096], 0);
    unsafe { command(object, 4096, &mut length, text.as_mut_ptr().cast()) };
    String::from_utf8_lossy(&text[..length as usize]).into_owned()
}

pub fn es3(body: &str) -> String {
    format!("#version 300 es\nprecision highp float;\n{body}\n")
}

/// A program that paints the middle of unit 0's 2D texture, magnified.
pub fn sampling_program() -> u32 {
    program(COVER, "uniform highp sampler2D image; out vec4 color; void main() { color = texture(image, vec2(0.5)); }")
}

pub fn corner() -> [u8; 4] {
    pixel(0, 0)
}

pub fn read_corner(width: i32, height: i32) -> Vec<[u8; 4]> {
    read_pixels([0, 0, width, height])
}

/// The colour that the current program gives the viewport.
pub fn painted() -> [u8; 4] {
    unsafe { DrawArrays(TRIANGLES, 0, 3) };
    corner()
}

pub fn clear_to(color: [u8; 4]) {
    unsafe { ClearBufferfv(COLOR, 0, color.map(|byte| f32::from(byte) / 255.0).as_ptr()) };
}

/// Runs `draw` as points into a new transform feedback buffer of `words` words, and gives them.
pub fn captured<T: Pod>(words: usize, draw: impl FnOnce()) -> Vec<T> {
    unsafe {
        BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, buffer(TRANSFORM_FEEDBACK_BUFFER, &vec![0u32; words]));
        BeginTransformFeedback(POINTS);
        draw();
        EndTransformFeedback();
    }
    contents(TRANSFORM_FEEDBACK_BUFFER)
}
