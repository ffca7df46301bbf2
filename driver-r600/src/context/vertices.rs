//! Vertex buffers and the fetch shader. The host repacks what the card cannot fetch.

use std::sync::Arc;

use smallvec::SmallVec;
use tepui_pipe::{Attribute, Draw, Result, VertexFormat, VertexType, rewrite};
use tepui_r600::registers::*;
use tepui_radeon::{Memory, Use};

use super::Context;
use super::draw::Call;
use crate::buffer::{Buffer, SLACK};
use crate::emit::{Emit, FetchBuffer};
use crate::program::FetchKey;
use crate::stage::first_vertex_buffer;

const MAX_STRIDE: u32 = 2047;

/// One attribute as the card fetches it.
#[derive(Clone)]
struct Array {
    memory: Arc<Memory>,
    /// Of element 0, which may lie before the memory.
    offset: i64,
    end: usize,
    stride: u32,
    divisor: u32,
    format: VertexFormat,
}

/// The elements of one location that a draw uses.
pub struct Repacked(u8, Array);

fn is_fetchable(offset: i64, stride: u32, divisor: u32, format: VertexFormat) -> bool {
    let can_start_early = offset >= 0 || (divisor == 0 && stride != 0);
    offset % 4 == 0
        && stride.is_multiple_of(4)
        && stride <= MAX_STRIDE
        && format.kind != VertexType::F64
        && can_start_early
}

impl Context {
    pub(super) fn repack_attributes(&mut self, call: &Call<'_>, draw: &Draw<'_>) -> Result<Vec<Repacked>> {
        let mut repacked = Vec::new();
        for place in &call.program.attributes {
            if let Attribute::Array { ref buffer, offset, stride, divisor, format } =
                call.state.attributes[usize::from(place.location)]
                && !is_fetchable(offset, stride, divisor, format)
            {
                let (elements, unpacks) =
                    (rewrite::elements_read(self, draw, divisor)?, format.kind == VertexType::F64);
                let packed = self.with_bytes(buffer, |_, bytes| {
                    rewrite::Repacked::new(bytes, offset, stride, format, elements, unpacks)
                })?;
                let rewrite::Repacked { bytes, offset, stride, format } = packed;
                let (memory, at) = self.uploads.copy(&self.shared, &bytes)?;
                let array = Array {
                    memory: memory.clone(),
                    offset: at as i64 + offset,
                    end: at + bytes.len(),
                    stride,
                    divisor,
                    format,
                };
                repacked.push(Repacked(place.location, array));
            }
        }
        Ok(repacked)
    }

    pub(super) fn bind_attributes(&mut self, call: &Call<'_>, repacked: &[Repacked]) -> Result<()> {
        let mut arrays = SmallVec::<[Array; 8]>::new();
        for place in &call.program.attributes {
            arrays.push(
                match (
                    repacked.iter().find(|each| each.0 == place.location),
                    &call.state.attributes[usize::from(place.location)],
                ) {
                    (Some(Repacked(_, array)), _) => array.clone(),
                    (None, &Attribute::Array { ref buffer, offset, stride, divisor, format }) => Array {
                        memory: Buffer::of(buffer).memory(),
                        offset,
                        end: buffer.size() + SLACK,
                        stride,
                        divisor,
                        format,
                    },
                    (None, Attribute::Constant(value)) => {
                        let (memory, at) = self.uploads.copy(&self.shared, bytemuck::bytes_of(value))?;
                        Array {
                            memory: memory.clone(),
                            offset: at as i64,
                            end: at + 16,
                            stride: 0,
                            divisor: 0,
                            format: VertexFormat::WORDS,
                        }
                    }
                },
            );
        }
        let skipped = rewrite::vertices_to_skip(arrays.iter().map(|array| (array.offset, array.stride)));
        self.commands.update(SQ_VTX_BASE_VTX_LOC, -skipped as u32);
        let first_resource = first_vertex_buffer(self.commands.generation());
        for (resource, array) in (first_resource..).zip(&arrays) {
            let start =
                (array.offset + if array.divisor == 0 { skipped * i64::from(array.stride) } else { 0 }) as usize;
            match array.end.checked_sub(start).filter(|&size| size > SLACK) {
                Some(size) => {
                    self.commands.set_buffer(resource, &FetchBuffer::new(&array.memory, start, size, array.stride))
                }
                None => self.commands.set_buffer(resource, &FetchBuffer::new(&self.shared.pattern(0)?, 0, 16, 0)),
            }
        }
        let key: FetchKey = arrays.iter().map(|array| (array.format, array.divisor)).collect();
        let code = call.program.fetch_shaders.get(&self.shared, &call.program.attributes, &key)?;
        self.commands.set_address(SQ_PGM_START_FS, &code, 0, Use::Read);
        Ok(())
    }
}
