//! Buffer objects and their binding points.

use std::ops::Range;

use tepui_pipe::{self as pipe, Access, BufferRange, BufferRef};

use super::{Context, Gpu, Object, Ref, Shared};
use crate::error::Result;
use crate::gl;
use crate::memory::In;

pub struct Mapped {
    mapping: Box<dyn pipe::Mapping>,
    pub range: Range<usize>,
    /// `GL_MAP_*` bits.
    pub flags: u32,
}

impl Mapped {
    pub fn address(&self) -> usize {
        self.mapping.pointer().as_ptr().expose_provenance()
    }
}

pub struct Buffer {
    pub storage: BufferRef,
    pub usage: u32,
    pub mapped: Option<Mapped>,
    /// From `glBufferStorage`, after which the storage stays.
    pub storage_flags: Option<u32>,
    /// Of the last mapping, as `glMapBuffer` names it.
    pub access: u32,
}

impl Buffer {
    /// The storage, for a command that may touch a mapped buffer only if the mapping is persistent.
    pub fn unmapped(&self) -> Result<&BufferRef> {
        let is_usable = self.mapped.as_ref().is_none_or(|mapped| mapped.flags & gl::MAP_PERSISTENT_BIT != 0);
        ensure!(is_usable, INVALID_OPERATION, "a buffer that the command uses is mapped");
        Ok(&self.storage)
    }

    pub fn respecify(&mut self, gpu: &mut Gpu, shared: &Shared, size: usize, data: In<u8>, usage: u32) -> Result {
        if !data.is_null() && size == self.storage.size() && self.mapped.is_none() {
            self.write(gpu, 0, data.bytes(0..size)?)?;
        } else {
            let storage = gpu.device.create_buffer(size)?;
            if !data.is_null() && size > 0 {
                gpu.pipe.write_buffer(&storage, 0, data.bytes(0..size)?, Access::Unsynchronized)?;
            }
            (self.mapped, self.storage) = (None, storage);
            shared.buffer_changed();
        }
        self.usage = usage;
        Ok(())
    }

    pub fn write(&self, gpu: &mut Gpu, offset: usize, data: &[u8]) -> Result {
        let access = if data.len() == self.storage.size() { Access::Replace } else { Access::Write };
        if !data.is_empty() {
            gpu.pipe.write_buffer(&self.storage, offset, data, access)?;
        }
        Ok(())
    }

    pub fn map(&mut self, gpu: &mut Gpu, shared: &Shared, range: Range<usize>, flags: u32) -> Result<usize> {
        let has = |bit| flags & bit != 0;
        let is_whole = range.len() == self.storage.size();
        let access = if has(gl::MAP_PERSISTENT_BIT) {
            Access::Persistent
        } else if !has(gl::MAP_WRITE_BIT) {
            Access::Read
        } else if has(gl::MAP_INVALIDATE_BUFFER_BIT) {
            Access::Replace
        } else if has(gl::MAP_UNSYNCHRONIZED_BIT) {
            Access::Unsynchronized
        } else if has(gl::MAP_INVALIDATE_RANGE_BIT) && is_whole {
            Access::Replace
        } else {
            Access::Write
        };
        let mapping = gpu.pipe.map_buffer(&self.storage, range.clone(), access)?;
        shared.buffer_changed();
        self.access = match (has(gl::MAP_READ_BIT), has(gl::MAP_WRITE_BIT)) {
            (true, true) => gl::READ_WRITE,
            (true, false) => gl::READ_ONLY,
            _ => gl::WRITE_ONLY,
        };
        Ok(self.mapped.insert(Mapped { mapping, range, flags }).address())
    }

    pub fn unmap(&mut self, shared: &Shared) {
        if self.mapped.take().is_some() {
            shared.buffer_changed();
        }
    }
}

/// One of the numbered binding points for uniform or transform feedback buffers.
#[derive(Clone, Default)]
pub struct IndexedBinding {
    pub buffer: Option<Ref<Buffer>>,
    pub offset: usize,
    /// 0 is the whole buffer, whatever size it comes to have.
    pub size: usize,
}

impl IndexedBinding {
    /// The part of the bound range that exists.
    pub fn range(&self) -> Result<Option<BufferRange>> {
        self.buffer.as_ref().map(|buffer| Ok(self.part_of(buffer.lock().unmapped()?.clone()))).transpose()
    }

    pub fn part_of(&self, buffer: BufferRef) -> BufferRange {
        let offset = self.offset.min(buffer.size());
        let rest = buffer.size() - offset;
        BufferRange { buffer, offset, size: if self.size == 0 { rest } else { self.size.min(rest) } }
    }
}

/// The binding points that belong to the context rather than to a container object.
#[derive(Default)]
pub struct BufferBindings {
    pub array: Option<Ref<Buffer>>,
    pub copy_read: Option<Ref<Buffer>>,
    pub copy_write: Option<Ref<Buffer>>,
    pub pixel_pack: Option<Ref<Buffer>>,
    pub pixel_unpack: Option<Ref<Buffer>>,
    pub feedback: Option<Ref<Buffer>>,
    pub texture: Option<Ref<Buffer>>,
    pub uniform: Option<Ref<Buffer>>,
    pub uniform_blocks: Vec<IndexedBinding>,
}

impl BufferBindings {
    pub fn new(uniform_blocks: usize) -> Self {
        Self { uniform_blocks: vec![IndexedBinding::default(); uniform_blocks], ..Self::default() }
    }
}

impl Context {
    /// The buffer with this name, which binding creates; `None` for 0.
    pub fn buffer_to_bind(&self, name: u32) -> Result<Option<Ref<Buffer>>> {
        if name == 0 {
            return Ok(None);
        }
        let mut names = self.shared.buffers.lock();
        if let Some(buffer) = names.get(name) {
            return Ok(Some(buffer.clone()));
        }
        ensure!(names.is_generated(name) || !self.is_core(), INVALID_OPERATION, "there is no buffer {name}");
        let buffer = Buffer {
            storage: self.gpu.device.create_buffer(0)?,
            usage: gl::STATIC_DRAW,
            mapped: None,
            storage_flags: None,
            access: if self.is_desktop() { gl::READ_WRITE } else { gl::WRITE_ONLY },
        };
        Ok(Some(names.insert(name, Object::new(name, (), buffer)).clone()))
    }

    pub fn delete_buffer(&mut self, name: u32) {
        let Some(buffer) = self.shared.buffers.lock().remove(name) else { return };
        buffer.lock().unmap(&self.shared);
        let BufferBindings {
            array,
            copy_read,
            copy_write,
            pixel_pack,
            pixel_unpack,
            feedback,
            texture,
            uniform,
            uniform_blocks,
        } = &mut self.buffers;
        let vertex_array = &mut *self.vertex_arrays[self.vertex_array];
        let attributes = vertex_array.attributes.iter_mut().map(|attribute| &mut attribute.buffer);
        let general = [array, copy_read, copy_write, pixel_pack, pixel_unpack, feedback, texture, uniform];
        for binding in general.into_iter().chain(attributes).chain([&mut vertex_array.elements]) {
            buffer.unbind_from(binding);
        }
        for binding in uniform_blocks.iter_mut().chain(&mut self.feedbacks[self.feedback].bindings) {
            buffer.unbind_from(&mut binding.buffer);
            if binding.buffer.is_none() {
                *binding = IndexedBinding::default();
            }
        }
        self.release_buffers();
    }
}
