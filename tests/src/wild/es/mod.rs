//! Calls of OpenGL ES 3, with arguments that are mostly plausible, and sometimes as wrong as their type allows.
//!
//! Client memory is the one thing that a driver cannot check, so only small transfers use it.

mod table;

use std::ffi::c_void;

pub use self::table::{CALLS, TEXTURE_PARAMETERS};
use super::Choices;
use crate::gl::*;
use crate::{buffer, capturing_program, generate, integer, texture};

const VERTEX: &str = "layout(location = 0) in vec4 place; layout(location = 1) in ivec2 whole;
uniform Block { vec4 table[64]; }; uniform int index; uniform mat2 turn[2];
out vec4 smooth_value; flat out ivec2 flat_value;
void main() {
    gl_Position = place + vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, 0) - 0.5;
    gl_PointSize = place.z;
    smooth_value = table[index] + vec4(turn[whole.x] * place.xy, gl_InstanceID, 1);
    flat_value = whole;
}";

const LOOKUPS: [(&str, &str); 5] = [
    ("sampler2D", "texture(s, smooth_value.xy) + texelFetch(s, flat_value, index)"),
    ("samplerCube", "textureLod(s, smooth_value.xyz, smooth_value.w)"),
    ("sampler3D", "texture(s, smooth_value.xyz)"),
    ("isampler2DArray", "vec4(texture(s, smooth_value.xyz))"),
    ("sampler2DShadow", "vec4(texture(s, smooth_value.xyz))"),
];

/// Internal format, format and type.
const FORMATS: &[[u32; 3]] = &[
    [RGBA8, RGBA, UNSIGNED_BYTE],
    [RGBA, RGBA, UNSIGNED_BYTE],
    [RGB565, RGB, UNSIGNED_SHORT_5_6_5],
    [LUMINANCE, LUMINANCE, UNSIGNED_BYTE],
    [RGBA32F, RGBA, FLOAT],
    [RGB9_E5, RGB, HALF_FLOAT],
    [RG16I, RG_INTEGER, SHORT],
    [DEPTH24_STENCIL8, DEPTH_STENCIL, UNSIGNED_INT_24_8],
    [DEPTH_COMPONENT32F, DEPTH_COMPONENT, FLOAT],
    [COMPRESSED_RGB8_ETC2, RGBA, UNSIGNED_BYTE],
];

#[derive(Clone, Copy)]
enum Kind {
    Program,
    VertexArray,
    Feedback,
    Sampler,
    Query,
}

pub struct Random {
    pub choices: Choices,
    /// By kind, for the objects that cannot take any name.
    names: [[u32; 5]; 5],
    memory: Vec<u32>,
}

impl Random {
    /// Also gives the current context something to draw with.
    pub fn new(choices: Choices) -> Self {
        let programs = LOOKUPS.map(|(sampler, lookup)| {
            let inputs = format!(
                "uniform highp {sampler} s; uniform int index; in vec4 smooth_value; flat in ivec2 flat_value;"
            );
            let fragment = format!("{inputs} out vec4 color; void main() {{ color = {lookup}; }}");
            capturing_program(VERTEX, &fragment, INTERLEAVED_ATTRIBS, &[c"flat_value"])
        });
        let [a, b, c, d] =
            [GenVertexArrays, GenTransformFeedbacks, GenSamplers, GenQueries].map(|create| [create; 5].map(generate));
        let mut this = Self { choices: Choices::seeded(0), names: [programs, a, b, c, d], memory: Vec::new() };
        this.memory = (0..1 << 14)
            .map(|_| if this.choices.one_in(2) { this.float().to_bits() } else { this.int() as u32 })
            .collect();
        for target in [ARRAY_BUFFER, UNIFORM_BUFFER, TRANSFORM_FEEDBACK_BUFFER] {
            buffer(target, &this.memory[..256]);
        }
        texture(TEXTURE_2D);
        unsafe {
            TexImage2D(TEXTURE_2D, 0, RGBA8 as i32, 4, 4, 0, RGBA, UNSIGNED_BYTE, this.memory());
            BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, 3);
        }
        Self { choices, ..this }
    }

    /// Makes one of [`CALLS`], and gives its index.
    pub fn call_any(&mut self) -> usize {
        let index = self.choices.below(CALLS.len());
        CALLS[index].1(self);
        index
    }

    fn mostly<T: Copy>(&mut self, plausible: &[T], wild: &[T]) -> T {
        if self.choices.one_in(8) { self.choices.pick(wild) } else { self.choices.pick(plausible) }
    }

    fn of(&mut self, values: &[u32]) -> u32 {
        if self.choices.one_in(24) { self.choices.pick(&[0, 1, RGBA, u32::MAX]) } else { self.choices.pick(values) }
    }

    fn flag(&mut self) -> u8 {
        self.choices.pick(&[0, 1, 255])
    }

    fn int(&mut self) -> i32 {
        self.mostly(&[0, 0, 0, 0, 1, 1, 2, 4], &[-1, -5, 14, 15, 33, 16384, 1 << 30, i32::MAX - 1, i32::MAX, i32::MIN])
    }

    fn index(&mut self) -> u32 {
        self.int() as u32
    }

    /// An amount of work, which is small unless it is refused.
    fn count(&mut self) -> i32 {
        self.mostly(&[1, 1, 3, 4, 8], &[0, 61, -1, i32::MIN])
    }

    fn extent(&mut self) -> i32 {
        self.mostly(&[1, 2, 4, 4, 4, 4], &[0, 7, 13, -1, 16385, i32::MAX, i32::MIN])
    }

    fn bytes(&mut self) -> isize {
        self.mostly(&[0, 0, 16, 64, 1024], &[-1, 1, 1023, 1 << 31, 1 << 32, isize::MAX - 15, isize::MIN])
    }

    fn float(&mut self) -> f32 {
        self.mostly(&[0.0, 0.5, 1.0, -0.75, 3.0], &[f32::NAN, f32::INFINITY, f32::MIN, 1e-42, 1e9])
    }

    fn name(&mut self) -> u32 {
        self.mostly(&[0, 1, 2, 3], &[4, u32::MAX])
    }

    fn object(&mut self, kind: Kind) -> u32 {
        let names = self.names[kind as usize];
        self.mostly(&names, &[0, 0, 1, u32::MAX])
    }

    /// Where a new object of this kind can leave its name.
    fn slot(&mut self, kind: Kind) -> *mut u32 {
        let index = self.choices.below(5);
        &mut self.names[kind as usize][index]
    }

    fn format(&mut self) -> [u32; 3] {
        let (format, other) = (self.choices.pick(&FORMATS[..2]), self.choices.pick(FORMATS));
        self.mostly(&[format, other], &[[other[0], format[1], other[2]], [0; 3]])
    }

    /// 64 KiB of wild numbers.
    fn memory<T>(&mut self) -> *mut T {
        self.memory.as_mut_ptr().cast()
    }

    /// An offset if a buffer is bound, and otherwise `fallback`.
    fn offset_or(&mut self, binding: u32, fallback: *mut c_void) -> *mut c_void {
        if integer(binding) == 0 { fallback } else { std::ptr::without_provenance_mut(self.bytes() as usize) }
    }

    /// As [`Self::offset_or`], with memory only if the storage modes keep a transfer inside it.
    fn pixels(&mut self, binding: u32, modes: &[u32]) -> *mut c_void {
        let is_bounded = modes.iter().all(|&mode| integer(mode) <= 4);
        let memory = if is_bounded { self.memory() } else { std::ptr::null_mut() };
        self.offset_or(binding, memory)
    }
}
