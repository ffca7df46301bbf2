//! Making GL objects, and reading state and pixels.

use std::ffi::CStr;

use bytemuck::Pod;

use crate::gl;

/// Fails unless this is the pending GL error.
#[track_caller]
pub fn assert_error(expected: u32) {
    let error = unsafe { gl::GetError() };
    assert!(error == expected, "GL error {error:#06x}, expected {expected:#06x}");
}

#[track_caller]
pub fn assert_no_error() {
    assert_error(gl::NO_ERROR);
}

pub fn string(name: u32) -> String {
    let text = unsafe { gl::GetString(name) };
    assert!(!text.is_null(), "no string {name:#x}");
    unsafe { CStr::from_ptr(text.cast()) }.to_string_lossy().into_owned()
}

pub fn integer(name: u32) -> i32 {
    let mut values = [0; 16];
    unsafe { gl::GetIntegerv(name, values.as_mut_ptr()) };
    values[0]
}

/// One name from a function such as `gl::GenTextures`.
pub fn generate(function: unsafe fn(i32, *mut u32)) -> u32 {
    let mut name = 0;
    unsafe { function(1, &mut name) };
    name
}

/// A new buffer, left bound.
pub fn buffer<T: Pod>(target: u32, data: &[T]) -> u32 {
    let name = generate(gl::GenBuffers);
    unsafe {
        gl::BindBuffer(target, name);
        gl::BufferData(target, size_of_val(data) as isize, data.as_ptr().cast(), gl::STATIC_DRAW);
    }
    name
}

/// Feeds an attribute from a new buffer.
pub fn attribute<const N: usize>(location: u32, vertices: &[[f32; N]]) -> u32 {
    let name = buffer(gl::ARRAY_BUFFER, vertices.as_flattened());
    unsafe {
        gl::VertexAttribPointer(location, N as i32, gl::FLOAT, gl::FALSE, 0, std::ptr::null());
        gl::EnableVertexAttribArray(location);
    }
    name
}

/// A new texture with no images and nearest filtering, left bound.
pub fn texture(target: u32) -> u32 {
    let name = generate(gl::GenTextures);
    unsafe { gl::BindTexture(target, name) };
    parameters(target, &[(gl::TEXTURE_MIN_FILTER, gl::NEAREST), (gl::TEXTURE_MAG_FILTER, gl::NEAREST)]);
    name
}

/// Sets parameters of the bound texture.
pub fn parameters(target: u32, pairs: &[(u32, u32)]) {
    for &(name, value) in pairs {
        unsafe { gl::TexParameteri(target, name, value as i32) };
    }
}

/// A new framebuffer with a renderbuffer for each (attachment, format), left bound and with its viewport set.
#[track_caller]
pub fn framebuffer([width, height]: [i32; 2], samples: i32, attachments: &[(u32, u32)]) -> u32 {
    let name = generate(gl::GenFramebuffers);
    unsafe {
        gl::BindFramebuffer(gl::FRAMEBUFFER, name);
        for &(attachment, format) in attachments {
            let renderbuffer = generate(gl::GenRenderbuffers);
            gl::BindRenderbuffer(gl::RENDERBUFFER, renderbuffer);
            gl::RenderbufferStorageMultisample(gl::RENDERBUFFER, samples, format, width, height);
            gl::FramebufferRenderbuffer(gl::FRAMEBUFFER, attachment, gl::RENDERBUFFER, renderbuffer);
        }
        assert_eq!(gl::CheckFramebufferStatus(gl::FRAMEBUFFER), gl::FRAMEBUFFER_COMPLETE, "{attachments:x?}");
        gl::Viewport(0, 0, width, height);
    }
    name
}

/// Clears the colour buffers, depth to 1 and stencil to 0.
pub fn clear([red, green, blue, alpha]: [f32; 4]) {
    unsafe {
        gl::ClearColor(red, green, blue, alpha);
        gl::Clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT | gl::STENCIL_BUFFER_BIT);
    }
}

/// A component type that `glReadPixels` can return.
pub trait Component: Pod + Into<f64> {
    const FORMAT: u32;
    const TYPE: u32;
}

macro_rules! components {
    ($($rust:ty: $format:ident $type:ident),*) => {$(
        impl Component for $rust {
            const FORMAT: u32 = gl::$format;
            const TYPE: u32 = gl::$type;
        }
    )*};
}

components!(u8: RGBA UNSIGNED_BYTE, i8: RGBA BYTE, u16: RGBA UNSIGNED_SHORT, i16: RGBA SHORT, f32: RGBA FLOAT);
components!(u32: RGBA_INTEGER UNSIGNED_INT, i32: RGBA_INTEGER INT);

/// The read buffer's pixels in a rectangle (x, y, width, height), bottom row first.
#[track_caller]
pub fn read_pixels<T: Component>([x, y, width, height]: [i32; 4]) -> Vec<[T; 4]> {
    let mut pixels = vec![[T::zeroed(); 4]; (width * height) as usize];
    unsafe { gl::ReadPixels(x, y, width, height, T::FORMAT, T::TYPE, pixels.as_mut_ptr().cast()) };
    assert_no_error();
    pixels
}

#[track_caller]
pub fn pixel(x: i32, y: i32) -> [u8; 4] {
    read_pixels([x, y, 1, 1])[0]
}
