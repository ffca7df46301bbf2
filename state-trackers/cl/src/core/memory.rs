//! A memory object: a buffer, a part of one, or an image, whose pixels also lie in a buffer.

use std::collections::BTreeMap;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex};

use opencl_sys::*;
use tepui_pipe::{self as pipe, Access, BufferRange};

use super::callback::Destructors;
use super::image::Image;
use super::registry::{Identity, Object};
use super::{Context, lock};
use crate::error::{Error, Result};
use crate::ffi::Address;

pub struct Memory {
    pub identity: Identity,
    pub range: BufferRange,
    /// With those that it inherits.
    pub flags: cl_mem_flags,
    /// As the application listed them.
    pub properties: Vec<u64>,
    pub image: Option<Image>,
    /// Where it starts in the application's memory, under `CL_MEM_USE_HOST_PTR`.
    pub host: Option<Address>,
    /// The device could not use `host`, so mappings copy to and from it.
    is_mirrored: bool,
    /// By address.
    pub maps: Mutex<BTreeMap<usize, Vec<Map>>>,
    pub destructors: Destructors,
    pub parent: Option<Arc<Memory>>,
    pub context: Arc<Context>,
}

/// A range that the application has mapped.
pub struct Map {
    pub address: Address,
    range: Range<usize>,
    writes: bool,
    _mapping: Option<Box<dyn pipe::Mapping>>,
}

impl Memory {
    /// Zeroed, unless it stands for the `size` bytes at `host`.
    pub fn new(context: Arc<Context>, flags: cl_mem_flags, size: usize, host: Option<Address>) -> Result<Self> {
        let device = context.device.pipe;
        // SAFETY: the application must keep its bytes until this object is destroyed, and commands hold it.
        let imported = host.and_then(|host| unsafe { device.import_buffer(NonNull::new(host.0.cast())?, size) });
        let is_mirrored = host.is_some() && imported.is_none();
        let buffer = imported.map_or_else(|| device.create_buffer(size), Ok);
        let buffer = buffer.map_err(|_| Error(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device is out of memory"))?;
        let (identity, properties, image, maps, destructors, parent) = Default::default();
        let range = BufferRange { buffer, offset: 0, size };
        let memory =
            Self { identity, range, flags, properties, image, host, is_mirrored, maps, destructors, parent, context };
        memory.update_device(&mut **lock(&memory.context.pipe), 0..size)?;
        Ok(memory)
    }

    /// Another object over some of the same bytes.
    pub fn part(self: &Arc<Self>, flags: cl_mem_flags, offset: usize, size: usize) -> Self {
        Self {
            identity: Identity::default(),
            range: BufferRange { buffer: self.range.buffer.clone(), offset: self.range.offset + offset, size },
            flags,
            properties: Vec::new(),
            image: None,
            host: self.host.map(|host| host.plus(offset)),
            is_mirrored: self.is_mirrored,
            maps: Mutex::default(),
            destructors: Destructors::default(),
            parent: Some(self.clone()),
            context: self.context.clone(),
        }
    }

    /// Where some of its bytes lie in the driver's buffer.
    pub fn locate(&self, range: Range<usize>) -> Range<usize> {
        self.range.offset + range.start..self.range.offset + range.end
    }

    /// Gives the address at once. The bytes are right after [`Self::update_host`].
    pub fn map(&self, range: Range<usize>, writes: bool) -> Result<Map> {
        if let Some(host) = self.host {
            return Ok(Map { address: host.plus(range.start), range, writes, _mapping: None });
        }
        let located = self.locate(range.clone());
        let mapping = lock(&self.context.pipe).map_buffer(&self.range.buffer, located, Access::Unsynchronized);
        let mapping = mapping.map_err(|_| Error(CL_MAP_FAILURE, "the device cannot map the buffer"))?;
        Ok(Map { address: Address(mapping.pointer().as_ptr().cast()), range, writes, _mapping: Some(mapping) })
    }

    pub fn update_host(&self, pipe: &mut dyn pipe::Context, range: Range<usize>) -> pipe::Result<()> {
        let Some(host) = self.host.filter(|_| self.is_mirrored) else { return Ok(()) };
        // SAFETY: the application lent these bytes, and leaves them alone until they are mapped.
        let bytes = unsafe { std::slice::from_raw_parts_mut(host.plus(range.start).0.cast(), range.len()) };
        pipe.read_buffer(&self.range.buffer, self.range.offset + range.start, bytes)
    }

    pub fn unmap(&self, pipe: &mut dyn pipe::Context, map: &Map) -> pipe::Result<()> {
        if map.writes { self.update_device(pipe, map.range.clone()) } else { Ok(()) }
    }

    fn update_device(&self, pipe: &mut dyn pipe::Context, range: Range<usize>) -> pipe::Result<()> {
        let Some(host) = self.host.filter(|_| self.is_mirrored) else { return Ok(()) };
        // SAFETY: the application lent these bytes, and leaves them alone once they are unmapped.
        let bytes = unsafe { std::slice::from_raw_parts(host.plus(range.start).0.cast(), range.len()) };
        pipe.write_buffer(&self.range.buffer, self.range.offset + range.start, bytes, Access::Write)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        self.destructors.run(self.handle());
    }
}
