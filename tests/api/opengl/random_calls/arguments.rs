//! Arguments that are mostly plausible, and sometimes as wrong as their type allows.

use std::ffi::c_void;

use tepui_tests::gl::*;

use crate::opengl::support::*;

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
pub enum Kind {
    Program,
    VertexArray,
    Feedback,
    Sampler,
    Query,
}

pub struct Random {
    source: fastrand::Rng,
    /// By kind, for the objects that cannot take any name.
    names: [[u32; 5]; 5],
    memory: Vec<u32>,
}

impl Random {
    /// Also gives the current context something to draw with.
    pub fn new(seed: u64) -> Self {
        let programs = LOOKUPS.map(|(sampler, lookup)| {
            let inputs = format!(
                "uniform highp {sampler} s; uniform int index; in vec4 smooth_value; flat in ivec2 flat_value;"
            );
            let fragment = format!("{inputs} out vec4 color; void main() {{ color = {lookup}; }}");
            capturing_program(VERTEX, &fragment, INTERLEAVED_ATTRIBS, &[c"flat_value"])
        });
        let [a, b, c, d] =
            [GenVertexArrays, GenTransformFeedbacks, GenSamplers, GenQueries].map(|create| [create; 5].map(generate));
        let mut this =
            Self { source: fastrand::Rng::with_seed(seed), names: [programs, a, b, c, d], memory: Vec::new() };
        this.memory =
            (0..1 << 14).map(|_| if this.below(2) == 0 { this.float().to_bits() } else { this.int() as u32 }).collect();
        for target in [ARRAY_BUFFER, UNIFORM_BUFFER, TRANSFORM_FEEDBACK_BUFFER] {
            buffer(target, &this.memory[..256]);
        }
        unsafe { BindBufferBase(TRANSFORM_FEEDBACK_BUFFER, 0, 3) };
        texture(RED_PIXEL);
        this
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.source.usize(..limit)
    }

    fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[self.below(values.len())]
    }

    fn mostly<T: Copy>(&mut self, plausible: &[T], wild: &[T]) -> T {
        if self.below(8) == 0 { self.pick(wild) } else { self.pick(plausible) }
    }

    pub fn of(&mut self, values: &[u32]) -> u32 {
        if self.below(24) == 0 { self.pick(&[0, 1, RGBA, u32::MAX]) } else { self.pick(values) }
    }

    pub fn flag(&mut self) -> u8 {
        self.pick(&[0, 1, 255])
    }

    pub fn int(&mut self) -> i32 {
        self.mostly(&[0, 0, 0, 0, 1, 1, 2, 4], &[-1, -5, 14, 15, 33, 16384, 1 << 30, i32::MAX - 1, i32::MAX, i32::MIN])
    }

    pub fn index(&mut self) -> u32 {
        self.int() as u32
    }

    /// An amount of work, which is small unless it is refused.
    pub fn count(&mut self) -> i32 {
        self.mostly(&[1, 1, 3, 4, 8], &[0, 61, -1, i32::MIN])
    }

    pub fn extent(&mut self) -> i32 {
        self.mostly(&[1, 2, 4, 4, 4, 4], &[0, 7, 13, -1, 16385, i32::MAX, i32::MIN])
    }

    pub fn bytes(&mut self) -> isize {
        self.mostly(&[0, 0, 16, 64, 1024], &[-1, 1, 1023, 1 << 31, 1 << 32, isize::MAX - 15, isize::MIN])
    }

    pub fn float(&mut self) -> f32 {
        self.mostly(&[0.0, 0.5, 1.0, -0.75, 3.0], &[f32::NAN, f32::INFINITY, f32::MIN, 1e-42, 1e9])
    }

    pub fn name(&mut self) -> u32 {
        self.mostly(&[0, 1, 2, 3], &[4, u32::MAX])
    }

    pub fn object(&mut self, kind: Kind) -> u32 {
        let names = self.names[kind as usize];
        self.mostly(&names, &[0, 0, 1, u32::MAX])
    }

    /// Where a new object of this kind can leave its name.
    pub fn slot(&mut self, kind: Kind) -> *mut u32 {
        let index = self.below(5);
        &mut self.names[kind as usize][index]
    }

    pub fn format(&mut self) -> [u32; 3] {
        let (format, other) = (self.pick(&FORMATS[..2]), self.pick(FORMATS));
        self.mostly(&[format, other], &[[other[0], format[1], other[2]], [0; 3]])
    }

    /// 64 KiB of wild numbers.
    pub fn memory<T>(&mut self) -> *mut T {
        self.memory.as_mut_ptr().cast()
    }

    /// An offset if a buffer is bound, and otherwise `fallback`.
    pub fn offset_or(&mut self, binding: u32, fallback: *mut c_void) -> *mut c_void {
        if integer(binding) == 0 { fallback } else { offset(self.bytes() as usize) }
    }

    /// As [`Self::offset_or`], with memory only if the storage modes keep a transfer inside it.
    pub fn pixels(&mut self, binding: u32, modes: &[u32]) -> *mut c_void {
        let is_bounded = modes.iter().all(|&mode| integer(mode) <= 4);
        let memory = if is_bounded { self.memory() } else { std::ptr::null_mut() };
        self.offset_or(binding, memory)
    }
}
