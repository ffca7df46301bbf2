//! As much of EGL and OpenGL as `info` and `demo` call.

use std::ffi::{CStr, CString, c_char, c_void};
use std::{mem, ptr};

use anyhow::{Result, ensure};

use crate::library::Library;

pub const EGL_VERSION: i32 = 0x3054;
pub const EGL_EXTENSIONS: i32 = 0x3055;
const EGL_DEPTH_SIZE: i32 = 0x3025;
const EGL_RED_SIZE: i32 = 0x3024;
const EGL_SAMPLES: i32 = 0x3031;
const EGL_SURFACE_TYPE: i32 = 0x3033;
const EGL_NONE: i32 = 0x3038;
const EGL_RENDERABLE_TYPE: i32 = 0x3040;
const EGL_HEIGHT: i32 = 0x3056;
const EGL_WIDTH: i32 = 0x3057;
const EGL_CONTEXT_MAJOR_VERSION: i32 = 0x3098;
const EGL_OPENGL_API: i32 = 0x30A2;
const EGL_PLATFORM_SURFACELESS_MESA: i32 = 0x31DD;
const EGL_PBUFFER_BIT: i32 = 0x1;
const EGL_OPENGL_ES3_BIT: i32 = 0x40;

pub const GL_TRIANGLES: u32 = 0x4;
pub const GL_TRIANGLE_STRIP: u32 = 0x5;
pub const GL_DEPTH_BUFFER_BIT: u32 = 0x100;
pub const GL_COLOR_BUFFER_BIT: u32 = 0x4000;
pub const GL_SRC_ALPHA: u32 = 0x302;
pub const GL_ONE_MINUS_SRC_ALPHA: u32 = 0x303;
pub const GL_CULL_FACE: u32 = 0xB44;
pub const GL_DEPTH_TEST: u32 = 0xB71;
pub const GL_BLEND: u32 = 0xBE2;
pub const GL_TEXTURE_2D: u32 = 0xDE1;
pub const GL_UNSIGNED_BYTE: u32 = 0x1401;
pub const GL_UNSIGNED_INT: u32 = 0x1405;
pub const GL_FLOAT: u32 = 0x1406;
pub const GL_RGBA: u32 = 0x1908;
pub const GL_RENDERER: u32 = 0x1F01;
pub const GL_VERSION: u32 = 0x1F02;
pub const GL_EXTENSIONS: u32 = 0x1F03;
pub const GL_LINEAR: u32 = 0x2601;
pub const GL_LINEAR_MIPMAP_LINEAR: u32 = 0x2703;
pub const GL_TEXTURE_MIN_FILTER: u32 = 0x2801;
pub const GL_DEPTH_COMPONENT16: u32 = 0x81A5;
pub const GL_TEXTURE0: u32 = 0x84C0;
pub const GL_TEXTURE_COMPARE_MODE: u32 = 0x884C;
pub const GL_COMPARE_REF_TO_TEXTURE: u32 = 0x884E;
pub const GL_ARRAY_BUFFER: u32 = 0x8892;
pub const GL_ELEMENT_ARRAY_BUFFER: u32 = 0x8893;
pub const GL_STATIC_DRAW: u32 = 0x88E4;
pub const GL_FRAGMENT_SHADER: u32 = 0x8B30;
pub const GL_VERTEX_SHADER: u32 = 0x8B31;
pub const GL_LINK_STATUS: u32 = 0x8B82;
pub const GL_SHADING_LANGUAGE_VERSION: u32 = 0x8B8C;
pub const GL_DEPTH_ATTACHMENT: u32 = 0x8D00;
pub const GL_FRAMEBUFFER: u32 = 0x8D40;

type Handle = usize;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        #[expect(non_snake_case, reason = "the APIs' names")]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            pub fn load(library: &Library) -> Result<Self> {
                Ok(Self {$($name: {
                    let function = library.function(&CString::new(stringify!($name))?)?;
                    // SAFETY: the signature is the specification's.
                    unsafe { mem::transmute::<*const c_void, unsafe extern "C" fn($($argument),*) $(-> $result)?>(function) }
                },)*})
            }
        }
    };
}

functions! {
    eglBindAPI(i32) -> u32;
    eglChooseConfig(Handle, *const i32, *mut Handle, i32, *mut i32) -> u32;
    eglCreateContext(Handle, Handle, Handle, *const i32) -> Handle;
    eglCreatePbufferSurface(Handle, Handle, *const i32) -> Handle;
    eglGetError() -> i32;
    eglGetPlatformDisplay(i32, usize, *const isize) -> Handle;
    eglInitialize(Handle, *mut i32, *mut i32) -> u32;
    eglMakeCurrent(Handle, Handle, Handle, Handle) -> u32;
    eglQueryString(Handle, i32) -> *const c_char;
    glActiveTexture(u32);
    glAttachShader(u32, u32);
    glBindBuffer(u32, u32);
    glBindFramebuffer(u32, u32);
    glBindTexture(u32, u32);
    glBlendFunc(u32, u32);
    glBufferData(u32, usize, *const u8, u32);
    glClear(u32);
    glCompileShader(u32);
    glCreateProgram() -> u32;
    glCreateShader(u32) -> u32;
    glDisable(u32);
    glDrawArrays(u32, i32, i32);
    glDrawElements(u32, i32, u32, usize);
    glEnable(u32);
    glEnableVertexAttribArray(u32);
    glFinish();
    glFramebufferTexture2D(u32, u32, u32, u32, i32);
    glGenBuffers(i32, *mut u32);
    glGenFramebuffers(i32, *mut u32);
    glGenTextures(i32, *mut u32);
    glGenerateMipmap(u32);
    glGetError() -> u32;
    glGetProgramiv(u32, u32, *mut i32);
    glGetString(u32) -> *const c_char;
    glGetUniformLocation(u32, *const c_char) -> i32;
    glLinkProgram(u32);
    glReadPixels(i32, i32, i32, i32, u32, u32, *mut u8);
    glShaderSource(u32, i32, *const *const u8, *const i32);
    glTexImage2D(u32, i32, u32, i32, i32, i32, u32, u32, *const u8);
    glTexParameteri(u32, u32, u32);
    glTexStorage2D(u32, i32, u32, i32, i32);
    glUniform1f(i32, f32);
    glUniform1i(i32, i32);
    glUseProgram(u32);
    glVertexAttribPointer(u32, i32, u32, u8, i32, usize);
    glViewport(i32, i32, i32, i32);
}

impl Api {
    /// Makes an OpenGL ES 3 context current on a new pbuffer, and returns its display.
    pub fn open_pbuffer(&self, [width, height]: [i32; 2], samples: i32) -> Result<Handle> {
        let list = |pairs: &[[i32; 2]]| [pairs.as_flattened(), &[EGL_NONE]].concat();
        let wanted = list(&[
            [EGL_SURFACE_TYPE, EGL_PBUFFER_BIT],
            [EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT],
            [EGL_RED_SIZE, 8],
            [EGL_DEPTH_SIZE, 24],
            [EGL_SAMPLES, samples],
        ]);
        let (size, version) =
            (list(&[[EGL_WIDTH, width], [EGL_HEIGHT, height]]), list(&[[EGL_CONTEXT_MAJOR_VERSION, 3]]));
        // SAFETY: the lists are terminated, and EGL checks the handles.
        unsafe {
            let check = |succeeded: bool, step: &str| {
                ensure!(succeeded, "cannot {step}: EGL error {:#06x}", (self.eglGetError)());
                Ok(())
            };
            let display = (self.eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, 0, ptr::null());
            check((self.eglInitialize)(display, ptr::null_mut(), ptr::null_mut()) != 0, "open a display")?;
            let (mut config, mut count) = (0, 0);
            (self.eglChooseConfig)(display, wanted.as_ptr(), &mut config, 1, &mut count);
            check(count == 1, "find a config")?;
            let surface = (self.eglCreatePbufferSurface)(display, config, size.as_ptr());
            check(surface != 0, "create a pbuffer")?;
            let context = (self.eglCreateContext)(display, config, 0, version.as_ptr());
            check(context != 0 && (self.eglMakeCurrent)(display, surface, surface, context) != 0, "get a context")?;
            Ok(display)
        }
    }

    /// Makes a context of desktop OpenGL's compatibility profile current, with no surface.
    pub fn open_desktop(&self, display: Handle) -> Result<()> {
        // SAFETY: EGL checks the handles, and a list may be null.
        unsafe {
            (self.eglBindAPI)(EGL_OPENGL_API);
            let context = (self.eglCreateContext)(display, 0, 0, ptr::null());
            let is_current = context != 0 && (self.eglMakeCurrent)(display, 0, 0, context) != 0;
            ensure!(is_current, "cannot get a desktop context: EGL error {:#06x}", (self.eglGetError)());
        }
        Ok(())
    }
}

/// # Safety
///
/// `string` is null or a C string.
pub unsafe fn text(string: *const c_char) -> String {
    // SAFETY: the caller's promise.
    if string.is_null() { String::new() } else { unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned() }
}
