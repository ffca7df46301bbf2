//! Buffer textures.

use std::sync::{Arc, Mutex};

use ash::vk;
use tepui_pipe::{self as pipe, BufferRange, Error, Format, Result, TextureDesc, TextureKind, TextureRef};

use super::format;
use crate::batch::{Batch, Held, Use};
use crate::buffer::Buffer;
use crate::device::Shared;
use crate::gpu::Gpu;
use crate::memory::Memory;
use crate::{lock, pipe_error};

pub struct Texels {
    desc: TextureDesc,
    range: BufferRange,
    format: vk::Format,
    /// Of where the buffer last lay.
    view: Mutex<Option<Arc<View>>>,
}

struct View {
    gpu: &'static Gpu,
    handle: vk::BufferView,
    memory: Arc<Memory>,
}

pub fn view_buffer(shared: &Shared, range: BufferRange, format: Format) -> Result<TextureRef> {
    let gpu = shared.gpu;
    let is_readable = |&it: &vk::Format| {
        gpu.format_properties(it).buffer_features.contains(vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER)
    };
    let is_aligned = (range.offset as u64).is_multiple_of(gpu.limits().min_texel_buffer_offset_alignment);
    let Some(viewed) = format::array(format).filter(is_readable).filter(|_| is_aligned) else {
        return Err(Error::Compile(format!(
            "the device reads no {format:?} texels from byte {} of a buffer",
            range.offset
        )));
    };
    let width = (range.size / format.info().bytes) as u32;
    let desc = TextureDesc { kind: TextureKind::Buffer, ..TextureDesc::image(format, width, 1, 1) };
    Ok(Arc::new(Texels { desc, range, format: viewed, view: Mutex::default() }))
}

impl Texels {
    /// The batch holds it.
    pub fn view(&self, gpu: &'static Gpu, batch: &mut Batch) -> Result<vk::BufferView> {
        let (memory, last) = (Buffer::of(&self.range.buffer).memory(), &mut *lock(&self.view));
        batch.hold(&memory, Use::Read);
        let view = match last {
            Some(view) if Arc::ptr_eq(&view.memory, &memory) => view,
            _ => {
                let info = vk::BufferViewCreateInfo::default().buffer(memory.handle).format(self.format);
                let info = info.offset(self.range.offset as u64).range(self.range.size as u64);
                // SAFETY: the format and the offset were checked, and the range is whole texels in the buffer.
                let handle = unsafe { gpu.device.create_buffer_view(&info, None) }.map_err(pipe_error)?;
                last.insert(Arc::new(View { gpu, handle, memory }))
            }
        };
        batch.hold(view, Use::Read);
        Ok(view.handle)
    }
}

impl pipe::Texture for Texels {
    fn desc(&self) -> &TextureDesc {
        &self.desc
    }
}

impl Held for View {}

impl Drop for View {
    fn drop(&mut self) {
        // SAFETY: no batch holds it any more.
        unsafe { self.gpu.device.destroy_buffer_view(self.handle, None) };
    }
}
