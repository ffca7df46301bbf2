//! Vertex array objects and current attribute values.

use tepui_pipe::{MAX_ATTRIBUTES, VertexConversion, VertexFormat, VertexType};

use super::Ref;
use super::buffer::Buffer;
use crate::gl;
use crate::memory::In;

#[derive(Clone)]
pub struct AttributeArray {
    pub enabled: bool,
    pub format: VertexFormat,
    /// The type, normalisation and stride as given, for queries.
    pub gl_type: u32,
    pub normalized: bool,
    pub stride: u32,
    pub divisor: u32,
    pub buffer: Option<Ref<Buffer>>,
    pub pointer: In<u8>,
    /// Whether `pointer` is an address. The offset into a buffer that has been deleted is not one.
    pub is_client: bool,
}

impl AttributeArray {
    pub fn effective_stride(&self) -> u32 {
        if self.stride == 0 { self.format.bytes() as u32 } else { self.stride }
    }
}

impl Default for AttributeArray {
    fn default() -> Self {
        Self {
            enabled: false,
            format: VertexFormat { kind: VertexType::F32, components: 4, conversion: VertexConversion::Float },
            gl_type: gl::FLOAT,
            normalized: false,
            stride: 0,
            divisor: 0,
            buffer: None,
            pointer: In::NULL,
            is_client: false,
        }
    }
}

#[derive(Default)]
pub struct VertexArray {
    pub attributes: [AttributeArray; MAX_ATTRIBUTES],
    pub elements: Option<Ref<Buffer>>,
}

/// What an attribute reads while its array is disabled.
#[derive(Clone, Copy)]
pub enum CurrentValue {
    Float([f32; 4]),
    Int([i32; 4]),
    Uint([u32; 4]),
}

impl CurrentValue {
    pub fn floats(self) -> [f32; 4] {
        self.bits().map(f32::from_bits)
    }

    pub fn bits(self) -> [u32; 4] {
        match self {
            Self::Float(values) => values.map(f32::to_bits),
            Self::Int(values) => values.map(i32::cast_unsigned),
            Self::Uint(values) => values,
        }
    }
}

impl Default for CurrentValue {
    fn default() -> Self {
        Self::Float([0.0, 0.0, 0.0, 1.0])
    }
}

/// The positions of a mask's set bits, from the lowest.
#[inline]
pub fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}
