//! Shader and program objects: binaries, handles, and what a failure leaves behind.

use std::ptr;

use tepui_tests::{
    Context, assert_error, assert_no_error, attach, compile, desktop as gl, draw_quad, integer, link, pixel,
};

const VERTEX: &str = "#version 130\nin vec4 position; void main() { gl_Position = position; }";
const FRAGMENT: &str = "#version 130\nuniform vec4 tint = vec4(0, 1, 0, 1); out vec4 c; void main() { c = tint; }";
const GREEN: [u8; 4] = [0, 255, 0, 255];

fn parameter(program: u32, name: u32) -> i32 {
    let mut value = -1;
    unsafe { gl::GetProgramiv(program, name, &mut value) };
    value
}

fn binary_of(program: u32) -> (u32, Vec<u8>) {
    let (mut format, mut binary) = (0, vec![0; parameter(program, gl::PROGRAM_BINARY_LENGTH) as usize]);
    unsafe {
        gl::GetProgramBinary(program, binary.len() as i32, ptr::null_mut(), &mut format, binary.as_mut_ptr().cast())
    };
    assert_no_error();
    (format, binary)
}

fn load(format: u32, binary: &[u8]) -> Option<u32> {
    let program = unsafe { gl::CreateProgram() };
    unsafe { gl::ProgramBinary(program, format, binary.as_ptr().cast(), binary.len() as i32) };
    (parameter(program, gl::LINK_STATUS) == 1).then_some(program)
}

fn drawn_with(program: u32) -> [u8; 4] {
    unsafe { gl::UseProgram(program) };
    draw_quad();
    assert_no_error();
    pixel(0, 0)
}

/// What version 1 makes of `VERTEX` and `FRAGMENT`. Every release must load it.
fn first_version() -> Vec<u8> {
    let shader = |kind: &[u8], source: &str| [kind, &[1, source.len() as u8], source.as_bytes()].concat();
    let shaders = [shader(b"\xb1\x96\x02", VERTEX), shader(b"\xb0\x96\x02", FRAGMENT)].concat();
    [b"TEPUI-GL\x01\0\0\0\x03\x54\xc5\x00\x02", &shaders[..], b"\x01\x08position\0\x01\x01c\0\0\0\0"].concat()
}

#[test]
fn a_stored_binary_loads() {
    let _context = Context::compatibility();
    assert_eq!(integer(gl::PROGRAM_BINARY_FORMATS), 0x5445_5055);
    assert_eq!(drawn_with(load(0x5445_5055, &first_version()).unwrap()), GREEN);
}

#[test]
fn a_binary_holds_what_was_linked_and_not_what_came_later() {
    let _context = Context::compatibility();
    let (program, mut shader) = (link(attach(VERTEX, FRAGMENT)).unwrap(), 0);
    unsafe {
        gl::GetAttachedShaders(program, 1, ptr::null_mut(), &mut shader);
        gl::ShaderSource(shader, 1, &c"nonsense".as_ptr(), ptr::null());
        link(program).unwrap();
        gl::BindAttribLocation(program, 3, c"position".as_ptr());
    }
    let (format, binary) = binary_of(program);
    let loaded = load(format, &binary).unwrap();
    assert_eq!(drawn_with(loaded), GREEN);
    assert_eq!(binary_of(loaded).1, binary);
}

#[test]
fn a_damaged_binary_fails_to_link() {
    let _context = Context::core();
    let (format, binary) = binary_of(link(attach(VERTEX, FRAGMENT)).unwrap());
    for at in 0..binary.len() {
        let mut flipped = binary.clone();
        flipped[at] ^= 0x10;
        assert_eq!((load(format, &flipped), load(format, &binary[..at])), (None, None), "at byte {at}");
    }
    assert_no_error();
    assert_eq!(load(format + 1, &binary), None);
    assert_error(gl::INVALID_ENUM);
}

#[test]
fn opengl_es_has_no_binaries_or_geometry_shaders() {
    let _context = Context::es3();
    assert_eq!(integer(gl::NUM_PROGRAM_BINARY_FORMATS), 0);
    assert_eq!(load(0x5445_5055, &first_version()), None);
    assert_error(gl::INVALID_ENUM);
    assert_eq!(unsafe { gl::CreateShader(gl::GEOMETRY_SHADER) }, 0);
    assert_error(gl::INVALID_ENUM);
}

#[test]
fn a_handle_is_a_shader_or_a_program() {
    let _context = Context::compatibility();
    let (shader, program) = (compile(gl::VERTEX_SHADER, VERTEX).unwrap(), link(attach(VERTEX, FRAGMENT)).unwrap());
    let get = |object, name| {
        let mut value = -1.0;
        unsafe { gl::GetObjectParameterfvARB(object, name, &mut value) };
        value as u32
    };
    assert_eq!(
        [shader, program].map(|object| get(object, gl::OBJECT_TYPE_ARB)),
        [gl::SHADER_OBJECT_ARB, gl::PROGRAM_OBJECT_ARB]
    );
    assert_eq!(
        [get(shader, gl::OBJECT_SUBTYPE_ARB), get(program, gl::OBJECT_ACTIVE_UNIFORMS_ARB)],
        [gl::VERTEX_SHADER, 1]
    );
    unsafe {
        gl::AttachObjectARB(program, shader);
        assert_no_error();
        gl::AttachObjectARB(program, shader);
        assert_error(gl::INVALID_OPERATION);
        gl::UseProgramObjectARB(program);
        assert_eq!(gl::GetHandleARB(gl::PROGRAM_OBJECT_ARB), program);
        [shader, program].into_iter().for_each(|object| gl::DeleteObjectARB(object));
        assert_eq!([shader, program].map(|object| get(object, gl::OBJECT_DELETE_STATUS_ARB)), [1, 1]);
        gl::UseProgramObjectARB(0);
    }
    assert_no_error();
    get(shader, gl::OBJECT_TYPE_ARB);
    assert_error(gl::INVALID_VALUE);
}
