//! Reads one element of the vertex arrays on the host, as if its attributes had been given one by one.

use smallvec::SmallVec;
use tepui_pipe::{MAX_ATTRIBUTES, VertexConversion, VertexFormat};

use crate::core::Context;
use crate::core::vertex_array::{CurrentValue, POSITION_ARRAY};
use crate::error::Result;

/// The largest attribute: four doubles.
const MAX_BYTES: usize = 32;

/// `bytes` has the attribute's, and may have more.
pub fn unpack_attribute(format: VertexFormat, bytes: &[u8]) -> CurrentValue {
    let words = format.unpack(bytes);
    match (format.conversion == VertexConversion::Integer, format.is_signed()) {
        (false, _) => CurrentValue::Float(words.map(f32::from_bits)),
        (true, true) => CurrentValue::Int(words.map(u32::cast_signed)),
        (true, false) => CurrentValue::Uint(words),
    }
}

impl Context {
    /// An element past the end of its buffer reads as zero.
    pub fn array_element(&mut self, index: u32) -> Result {
        let arrays = &self.vertex_arrays[self.vertex_array];
        let is_read = |&location: &usize| location != POSITION_ARRAY && arrays.feeding(location).enabled;
        // Location 0 comes last, since it makes the vertex.
        let locations: SmallVec<[usize; 8]> = (0..MAX_ATTRIBUTES).rev().filter(is_read).collect();
        for location in locations {
            let array = self.vertex_arrays[self.vertex_array].feeding(location);
            let (format, mut bytes) = (array.format, [0; MAX_BYTES]);
            let start = if array.divisor == 0 { index as usize * array.effective_stride() as usize } else { 0 };
            let part = &mut bytes[..format.bytes()];
            match &array.buffer {
                Some(buffer) => {
                    let (buffer, start) =
                        (buffer.lock().unmapped()?.clone(), start.saturating_add(array.pointer.address()));
                    if start.saturating_add(part.len()) <= buffer.size() {
                        self.gpu.pipe.read_buffer(&buffer, start, part)?;
                    }
                }
                None if array.is_client => part.copy_from_slice(array.pointer.bytes(start..start + part.len())?),
                None => continue,
            }
            self.set_attribute(location, unpack_attribute(format, &bytes), format.components)?;
        }
        Ok(())
    }
}
