//! Which attributes a run of vertices stores. Each takes one vector of four words.

use smallvec::SmallVec;
use tepui_pipe::{Attribute, BufferRef, MAX_ATTRIBUTES, VertexConversion, VertexFormat, VertexType};

/// Slots are the attribute locations, and from here on the material properties of both faces.
pub const MATERIAL_SLOTS: usize = MAX_ATTRIBUTES;
pub const SLOTS: usize = MATERIAL_SLOTS + 12;

pub type Vector = [u32; 4];

#[derive(Clone, Copy)]
pub struct Column {
    pub slot: u8,
    /// The components after these have their defaults in every vertex.
    pub size: u8,
    pub is_integer: bool,
}

pub type Layout = SmallVec<[Column; 5]>;

/// Vertices in a buffer.
#[derive(Clone)]
pub struct Vertices {
    pub buffer: BufferRef,
    pub offset: usize,
    pub layout: Layout,
}

impl Vertices {
    pub fn materials(&self) -> u16 {
        let indices = self.layout.iter().filter_map(|column| column.slot.checked_sub(MATERIAL_SLOTS as u8));
        indices.fold(0, |mask, index| mask | 1 << index)
    }

    /// The index and the format of the column that feeds a location. Fixed-function processing reads no
    /// generic attribute, so materials take their places.
    pub fn find(&self, location: usize) -> Option<(usize, VertexFormat)> {
        let position = |slot| self.layout.iter().position(|column| usize::from(column.slot) == slot);
        let material = location.checked_sub(1).and_then(|index| position(MATERIAL_SLOTS + index));
        let index = position(location).or(material)?;
        let Column { size, is_integer, .. } = self.layout[index];
        let floats = VertexFormat::floats(size);
        let integers = VertexFormat { kind: VertexType::U32, conversion: VertexConversion::Integer, ..floats };
        Some((index, if is_integer { integers } else { floats }))
    }

    pub fn attribute(&self, location: usize) -> Option<Attribute> {
        let (index, format) = self.find(location)?;
        Some(Attribute::Array {
            buffer: self.buffer.clone(),
            offset: (self.offset + index * size_of::<Vector>()) as i64,
            stride: (self.layout.len() * size_of::<Vector>()) as u32,
            divisor: 0,
            format,
        })
    }
}
