//! Vertex buffers and the fetch shader. The host repacks what the card cannot fetch.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use tepui_pipe::{Attribute, Draw, Result, VertexConversion, VertexFormat, VertexType};
use tepui_r600::registers::*;
use tepui_radeon::{Memory, Use};

use super::Context;
use super::draw::Call;
use crate::buffer::{Buffer, SLACK};
use crate::emit::{Emit, FetchBuffer};
use crate::program::FetchKey;
use crate::stage::first_vertex_buffer;

const MAX_STRIDE: u32 = 2047;
const RAW_WORDS: VertexFormat =
    VertexFormat { kind: VertexType::U32, components: 4, conversion: VertexConversion::Integer, is_bgra: false };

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
        let (mut repacked, mut vertices) = (Vec::new(), None);
        for place in &call.program.attributes {
            if let Attribute::Array { ref buffer, offset, stride, divisor, format } =
                call.state.attributes[usize::from(place.location)]
                && !is_fetchable(offset, stride, divisor, format)
            {
                let elements = match (divisor, &vertices) {
                    _ if stride == 0 => 0..1,
                    (0, None) => vertices.insert(self.vertex_range(draw)?).clone(),
                    (0, Some(vertices)) => vertices.clone(),
                    _ => 0..draw.instances.div_ceil(divisor).into(),
                };
                let array =
                    self.with_bytes(buffer, |context, bytes| context.repack(bytes, offset, stride, format, elements))?;
                repacked.push(Repacked(place.location, Array { divisor, ..array }));
            }
        }
        Ok(repacked)
    }

    fn vertex_range(&mut self, draw: &Draw<'_>) -> Result<Range<i64>> {
        let [first, last] = match &draw.indices {
            None => [0, draw.count - 1],
            Some(indices) => {
                let used =
                    self.read_indices(indices, draw.count)?.into_iter().filter(|&index| Some(index) != indices.restart);
                used.fold([u32::MAX, 0], |[first, last], index| [first.min(index), last.max(index)])
            }
        };
        let base = i64::from(draw.base_vertex);
        Ok(base + i64::from(first.min(last))..base + i64::from(last) + 1)
    }

    fn repack(
        &mut self,
        bytes: &[u8],
        offset: i64,
        stride: u32,
        format: VertexFormat,
        wanted: Range<i64>,
    ) -> Result<Array> {
        let is_double = format.kind == VertexType::F64;
        let packed_format = if is_double { VertexFormat { kind: VertexType::F32, ..format } } else { format };
        let packed_stride = packed_format.bytes().next_multiple_of(4);
        // Wild indices must not cost more than the buffer's size.
        let present = (bytes.len() as i64 - offset).max(0) / i64::from(stride.max(1)) + 1;
        let first = wanted.start.clamp(0, present - 1);
        let count = (wanted.end.min(present) - first).max(1) as usize;
        let (memory, at) = self.uploads.add(&self.shared, count * packed_stride, |packed| {
            packed.fill(0);
            for (index, element) in (first..).zip(packed.chunks_exact_mut(packed_stride)) {
                let start = usize::try_from(offset + index * i64::from(stride)).ok();
                match start.and_then(|start| bytes.get(start..start + format.bytes())) {
                    Some(doubles) if is_double => {
                        for (float, double) in element.as_chunks_mut().0.iter_mut().zip(doubles.as_chunks().0) {
                            *float = (f64::from_le_bytes(*double) as f32).to_le_bytes();
                        }
                    }
                    Some(stored) => element[..stored.len()].copy_from_slice(stored),
                    None => {}
                }
            }
        })?;
        Ok(Array {
            memory: memory.clone(),
            offset: at as i64 - first * packed_stride as i64,
            end: at + count * packed_stride,
            stride: if stride == 0 { 0 } else { packed_stride as u32 },
            divisor: 0,
            format: packed_format,
        })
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
                            format: RAW_WORDS,
                        }
                    }
                },
            );
        }
        // No resource can start before its memory, so all start this many vertices later, and fetches count from there.
        let early = arrays.iter().filter(|array| array.offset < 0);
        let skipped =
            early.map(|array| array.offset.unsigned_abs().div_ceil(array.stride.into())).max().unwrap_or(0) as i64;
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
