//! Reads one element of the vertex arrays on the host, as if its attributes had been given one by one.

use smallvec::SmallVec;
use tepui_pipe::{MAX_ATTRIBUTES, VertexConversion, VertexFormat, VertexType};

use crate::core::Context;
use crate::core::vertex_array::{CurrentValue, POSITION_ARRAY};
use crate::error::Result;

/// The largest attribute: four doubles.
const MAX_BYTES: usize = 32;

/// `bytes` has the attribute's, and may have more.
pub fn unpack_attribute(format: VertexFormat, bytes: &[u8]) -> CurrentValue {
    use VertexType::*;
    let is_signed = matches!(format.kind, I8 | I16 | I32 | Fixed | I2_10_10_10);
    let width = 8 * format.bytes() / usize::from(format.components);
    let field = |component: usize| {
        let (shift, bits) = match format.kind {
            I2_10_10_10 | U2_10_10_10 => (10 * component, if component == 3 { 2 } else { 10 }),
            _ => (width * component, width),
        };
        let word = bytes[shift / 8..].iter().take(8).rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let top = word >> (shift % 8) << (64 - bits);
        (if is_signed { top.cast_signed() >> (64 - bits) } else { (top >> (64 - bits)).cast_signed() }, bits)
    };
    let convert = |(value, bits): (i64, usize)| match (format.kind, format.conversion) {
        (F32, _) | (_, VertexConversion::Integer) => value as u32,
        (F16, _) => half::f16::from_bits(value as u16).to_f32().to_bits(),
        (F64, _) => (f64::from_bits(value.cast_unsigned()) as f32).to_bits(),
        (Fixed, _) => (value as f32 / 65536.0).to_bits(),
        (_, VertexConversion::Float) => (value as f32).to_bits(),
        (_, VertexConversion::Normalized) => {
            let largest = (1u64 << (bits - usize::from(is_signed))) - 1;
            ((value as f64 / largest as f64).max(-1.0) as f32).to_bits()
        }
    };
    let is_integer = format.conversion == VertexConversion::Integer;
    let mut words = [0, 0, 0, if is_integer { 1 } else { 1f32.to_bits() }];
    words.iter_mut().take(format.components.into()).enumerate().for_each(|(i, word)| *word = convert(field(i)));
    if format.is_bgra {
        words.swap(0, 2);
    }
    match (is_integer, is_signed) {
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
