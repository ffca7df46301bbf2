//! Vertex buffers. The shader converts what Vulkan has no format for, and the host repacks what it cannot fetch.

use std::sync::Arc;

use ash::vk;
use smallvec::SmallVec;
use tepui_pipe::{Access, Attribute, Draw, Result, VertexConversion, VertexFormat, VertexType, rewrite};
use tepui_translators::spirv::{AttributeKey, Conversion, Scalar};

use super::Context;
use super::draw::Call;
use crate::batch::Use;
use crate::buffer::Buffer;
use crate::gpu::Gpu;
use crate::memory::Memory;

const LAST_FORMAT: usize = vk::Format::R32G32B32A32_SFLOAT.as_raw() as usize;

/// Which of Vulkan's formats the device fetches.
pub struct VertexFormats([bool; LAST_FORMAT + 1]);

impl VertexFormats {
    pub fn new(gpu: &Gpu) -> Self {
        let features = |number| gpu.format_properties(vk::Format::from_raw(number as i32)).buffer_features;
        Self(std::array::from_fn(|number| features(number).contains(vk::FormatFeatureFlags::VERTEX_BUFFER)))
    }

    /// `None` if the host must convert it.
    fn choose(&self, format: VertexFormat) -> Option<(vk::Format, AttributeKey)> {
        use {VertexConversion as To, VertexType::*, vk::Format as F};
        // Each family runs through unorm, snorm, uscaled, sscaled, uint, sint and float; those of 32 bits from uint on.
        let families = match format.kind {
            I8 | U8 if format.is_bgra => [F::B8G8R8A8_UNORM; 4],
            I8 | U8 => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8_UNORM, F::R8G8B8A8_UNORM],
            I16 | U16 | F16 => [F::R16_UNORM, F::R16G16_UNORM, F::R16G16B16_UNORM, F::R16G16B16A16_UNORM],
            I2_10_10_10 | U2_10_10_10 if format.is_bgra => [F::A2R10G10B10_UNORM_PACK32; 4],
            I2_10_10_10 | U2_10_10_10 => [F::A2B10G10R10_UNORM_PACK32; 4],
            I32 | U32 | F32 | Fixed => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT],
            F64 => return None,
        };
        let (is_wide, is_signed) = (matches!(format.kind, I32 | U32 | F32 | Fixed), format.is_signed());
        let member = |step: i32| {
            let number = families[usize::from(format.components) - 1].as_raw() + step - if is_wide { 4 } else { 0 };
            self.0[number as usize].then(|| F::from_raw(number))
        };
        let as_float = |step| Some((member(step)?, AttributeKey::default()));
        let as_integer = |conversion| {
            let fetched = if is_signed { Scalar::Sint } else { Scalar::Uint };
            Some((
                member(4 + i32::from(is_signed))?,
                AttributeKey {
                    fetched,
                    conversion,
                    components: if conversion == Conversion::None { 0 } else { format.components },
                },
            ))
        };
        match (format.kind, format.conversion) {
            (F16 | F32, _) => as_float(6),
            (Fixed, _) => as_integer(Conversion::Fixed),
            (_, To::Integer) => as_integer(Conversion::None),
            (_, To::Normalized) if is_wide => as_integer(Conversion::Normalize32),
            (_, To::Normalized) => as_float(is_signed.into()),
            (_, To::Float) if is_wide => as_integer(Conversion::ToFloat),
            (_, To::Float) => as_float(2 + i32::from(is_signed)).or_else(|| as_integer(Conversion::ToFloat)),
        }
    }
}

/// One attribute as the device fetches it.
#[derive(Clone)]
struct Array {
    memory: Arc<Memory>,
    /// Of element 0, which may lie before the memory.
    offset: i64,
    stride: u32,
    divisor: u32,
    format: VertexFormat,
}

/// For each binding: its buffer, its offset and its stride.
pub type Places = (SmallVec<[vk::Buffer; 8]>, SmallVec<[u64; 8]>, SmallVec<[u64; 8]>);

/// The elements of one location that a draw uses.
pub struct Repacked(u8, Array);

impl Context {
    fn is_fetchable(&self, offset: i64, stride: u32, divisor: u32, format: VertexFormat) -> bool {
        let alignment = match format.kind {
            VertexType::I2_10_10_10 | VertexType::U2_10_10_10 => 4,
            _ => format.bytes() as u32 / u32::from(format.components),
        };
        let strides = format.bytes() as u32..=self.gpu.limits().max_vertex_input_binding_stride;
        offset % i64::from(alignment) == 0
            && stride.is_multiple_of(alignment)
            && (stride == 0 || strides.contains(&stride))
            && (offset >= 0 || (divisor == 0 && stride != 0))
            && self.shared.vertex_formats.choose(format).is_some()
    }

    pub(super) fn repack_attributes(&mut self, call: &Call<'_>, draw: &Draw<'_>) -> Result<Vec<Repacked>> {
        let mut repacked = Vec::new();
        for &(location, _) in &call.program.interface().attributes {
            if let Attribute::Array { ref buffer, offset, stride, divisor, format } =
                call.state.attributes[usize::from(location)]
                && !self.is_fetchable(offset, stride, divisor, format)
            {
                let (elements, memory) =
                    (rewrite::elements_read(self, draw, divisor)?, self.host_memory(buffer, Access::Read)?);
                let unpacks = self.shared.vertex_formats.choose(format).is_none();
                // SAFETY: no command writes them, and another thread that does breaks the API's rules.
                let packed = rewrite::Repacked::new(
                    &unsafe { memory.bytes() }[..buffer.size()],
                    offset,
                    stride,
                    format,
                    elements,
                    unpacks,
                )?;
                let (memory, at) = self.uploads.copy(&packed.bytes)?;
                let array = Array {
                    memory,
                    offset: at as i64 + packed.offset,
                    stride: packed.stride,
                    divisor,
                    format: packed.format,
                };
                repacked.push(Repacked(location, array));
            }
        }
        Ok(repacked)
    }

    pub(super) fn bind_attributes(&mut self, call: &Call<'_>, repacked: &[Repacked]) -> Result<()> {
        let mut arrays = SmallVec::<[Array; 8]>::new();
        self.key.attributes.clear();
        self.key.shaders.attributes = Default::default();
        for &(location, read) in &call.program.interface().attributes {
            let array = match (
                repacked.iter().find(|each| each.0 == location),
                &call.state.attributes[usize::from(location)],
            ) {
                (Some(Repacked(_, array)), _) => array.clone(),
                (None, &Attribute::Array { ref buffer, offset, stride, divisor, format }) => {
                    Array { memory: Buffer::of(buffer).memory(), offset, stride, divisor, format }
                }
                (None, Attribute::Constant(value)) => {
                    let (memory, at) = self.uploads.copy(bytemuck::bytes_of(value))?;
                    let format = if read == Scalar::Float { VertexFormat::floats(4) } else { VertexFormat::WORDS };
                    Array { memory, offset: at as i64, stride: 0, divisor: 0, format }
                }
            };
            let (format, key) =
                self.shared.vertex_formats.choose(array.format).expect("every device fetches what the host makes");
            self.key.attributes.push((format, array.divisor));
            self.key.shaders.attributes[usize::from(location)] = key;
            arrays.push(array);
        }
        let skipped = rewrite::vertices_to_skip(arrays.iter().map(|array| (array.offset, array.stride)));
        self.skipped_vertices = skipped as i32;
        let (gpu, zeros) = (self.gpu, self.shared.zeros.handle);
        let (batch, mut places) = (self.batch()?, Places::default());
        for array in &arrays {
            batch.hold(&array.memory, Use::Read);
            let start = (array.offset + if array.divisor == 0 { skipped * i64::from(array.stride) } else { 0 }) as u64;
            let is_inside = start < array.memory.size() as u64;
            places.extend([if is_inside {
                (array.memory.handle, start, u64::from(array.stride))
            } else {
                (zeros, 0, 0)
            }]);
        }
        let commands = batch.commands;
        if !arrays.is_empty() && places != self.bound.vertex_buffers {
            // SAFETY: each offset lies inside its buffer.
            unsafe { gpu.device.cmd_bind_vertex_buffers2(commands, 0, &places.0, &places.1, None, Some(&places.2)) };
        }
        // A pipeline with no attributes forgets the strides.
        self.bound.vertex_buffers = places;
        Ok(())
    }
}
