//! Vertex array objects and current attribute values.

use tepui_pipe::{IndexType, MAX_ATTRIBUTES, VertexFormat};

use super::buffer::Buffer;
use super::fixed_function::location;
use super::{Context, Ref};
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
    /// As it was given.
    pub fn size(&self) -> u32 {
        if self.format.is_bgra { gl::BGRA } else { self.format.components.into() }
    }

    pub fn effective_stride(&self) -> u32 {
        if self.stride == 0 { self.format.bytes() as u32 } else { self.stride }
    }
}

impl Default for AttributeArray {
    fn default() -> Self {
        Self {
            enabled: false,
            format: VertexFormat::floats(4),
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

/// The array of `glVertexPointer`, which feeds location 0 while generic array 0 is disabled.
pub const POSITION_ARRAY: usize = location::GENERIC_COUNT;

#[derive(Clone)]
pub struct VertexArray {
    /// By location, but for [`POSITION_ARRAY`].
    pub attributes: [AttributeArray; MAX_ATTRIBUTES],
    pub elements: Option<Ref<Buffer>>,
}

impl Default for VertexArray {
    fn default() -> Self {
        let mut attributes: [AttributeArray; _] = Default::default();
        attributes[location::SECONDARY_COLOR].format.components = 3;
        Self { attributes, elements: None }
    }
}

impl VertexArray {
    #[inline]
    pub fn feeding(&self, location: usize) -> &AttributeArray {
        let is_conventional = location == location::POSITION && !self.attributes[location].enabled;
        &self.attributes[if is_conventional { POSITION_ARRAY } else { location }]
    }
}

/// The state of vertex arrays that is not in a vertex array object.
#[derive(Clone, Default)]
pub struct ClientArrays {
    /// Whose texture coordinate array the commands mean.
    pub unit: usize,
    /// The first element and the count, from `glLockArraysEXT`.
    pub locked: [i32; 2],
    /// The primitive restart index, and whether it is in force.
    pub restart_index: u32,
    pub restarts: bool,
}

impl Context {
    /// The core profile has no default vertex array.
    #[inline(always)]
    pub fn check_vertex_array(&self) -> crate::error::Result {
        ensure!(self.vertex_array != 0 || !self.is_core(), INVALID_OPERATION, "no vertex array is bound");
        Ok(())
    }

    /// How the draw in hand stores an attribute, or `None` if it reads the current value.
    #[inline]
    pub fn attribute_format(&self, location: usize) -> Option<VertexFormat> {
        if let Some(vertices) = &self.derived.vertices {
            return vertices.find(location).map(|(_, format)| format);
        }
        let array = self.vertex_arrays[self.vertex_array].feeding(location);
        (array.enabled && (array.is_client || array.buffer.is_some())).then_some(array.format)
    }

    /// The index that ends a strip, among those of this size.
    #[inline]
    pub fn restart_index(&self, kind: IndexType) -> Option<u32> {
        let largest = u32::MAX >> (32 - 8 * kind.bytes());
        let chosen = Some(self.client.restart_index).filter(|&index| self.client.restarts && index <= largest);
        if self.fixed.enabled.primitive_restart { Some(largest) } else { chosen }
    }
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

    #[inline]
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
