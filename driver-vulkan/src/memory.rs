//! Device memory, and buffers that the host can reach.

use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use ash::vk;
use gpu_alloc::{Config, MemoryBlock, Request, UsageFlags};
use gpu_alloc_ash::AshMemoryDevice;
use tepui_pipe::{Error, Result};

use crate::batch::{Held, Serials};
use crate::gpu::Gpu;
use crate::{lock, pipe_error};

pub const ALLOCATOR: Config = Config {
    // Below this, a size is rounded up to a power of two.
    dedicated_threshold: 4 << 20,
    preferred_dedicated_threshold: 4 << 20,
    transient_dedicated_threshold: 32 << 20,
    starting_free_list_chunk: 1 << 20,
    final_free_list_chunk: 64 << 20,
    minimal_buddy_size: 256,
    initial_buddy_dedicated_size: 1 << 20,
};

/// What `pipe` promises of a mapping.
const HOST_ALIGNMENT: u64 = 128;

pub struct Allocation {
    gpu: &'static Gpu,
    block: ManuallyDrop<MemoryBlock<vk::DeviceMemory>>,
}

impl Allocation {
    pub fn new(gpu: &'static Gpu, needs: vk::MemoryRequirements, usage: UsageFlags) -> Result<Self> {
        // Blocks of buffers and of images may lie side by side.
        let alignment = needs.alignment.max(HOST_ALIGNMENT).max(gpu.limits().buffer_image_granularity);
        let request =
            Request { size: needs.size, align_mask: alignment - 1, usage, memory_types: needs.memory_type_bits };
        // SAFETY: the allocator is this device's.
        let block = unsafe { lock(&gpu.allocator).alloc(AshMemoryDevice::wrap(&gpu.device), request) };
        let block = ManuallyDrop::new(block.map_err(|_| Error::OutOfMemory)?);
        gpu.allocated.fetch_add(needs.size, Ordering::Relaxed);
        Ok(Self { gpu, block })
    }

    pub fn place(&self) -> (vk::DeviceMemory, u64) {
        (*self.block.memory(), self.block.offset())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the block is this allocator's, and is not used again.
        unsafe {
            lock(&self.gpu.allocator)
                .dealloc(AshMemoryDevice::wrap(&self.gpu.device), ManuallyDrop::take(&mut self.block))
        }
    }
}

/// A buffer for any use, which stays mapped.
pub struct Memory {
    pub handle: vk::Buffer,
    size: usize,
    pointer: NonNull<u8>,
    serials: Serials,
    allocation: Allocation,
}

// SAFETY: the pointer is to memory that it owns, and its users keep in step through the serial numbers.
unsafe impl Send for Memory {}
// SAFETY: as above.
unsafe impl Sync for Memory {}

impl Memory {
    /// It may hold anything. `size` is not zero.
    pub fn new(gpu: &'static Gpu, size: usize) -> Result<Arc<Self>> {
        use vk::BufferUsageFlags as For;
        if size as u64 > gpu.max_allocation {
            return Err(Error::OutOfMemory);
        }
        let usage = For::TRANSFER_SRC
            | For::TRANSFER_DST
            | For::UNIFORM_TEXEL_BUFFER
            | For::UNIFORM_BUFFER
            | For::STORAGE_BUFFER
            | For::INDEX_BUFFER
            | For::VERTEX_BUFFER
            | For::SHADER_DEVICE_ADDRESS
            | For::TRANSFORM_FEEDBACK_BUFFER_EXT
            | For::TRANSFORM_FEEDBACK_COUNTER_BUFFER_EXT;
        let (device, info) = (&gpu.device, vk::BufferCreateInfo::default().size(size as u64).usage(usage));
        // SAFETY: those uses are enabled.
        let handle = unsafe { device.create_buffer(&info, None) }.map_err(pipe_error)?;
        // SAFETY: the memory meets the buffer's needs and is the host's to map, and on failure nothing uses the buffer.
        unsafe {
            let mut needs = device.get_buffer_memory_requirements(handle);
            needs.memory_type_bits &= gpu.coherent_types;
            let usage = UsageFlags::HOST_ACCESS | UsageFlags::DOWNLOAD | UsageFlags::DEVICE_ADDRESS;
            let made = Allocation::new(gpu, needs, usage).and_then(|mut allocation| {
                let (memory, offset) = allocation.place();
                device.bind_buffer_memory(handle, memory, offset).map_err(pipe_error)?;
                let pointer =
                    allocation.block.map(AshMemoryDevice::wrap(device), 0, size).map_err(|_| Error::OutOfMemory)?;
                Ok(Arc::new(Self { handle, size, pointer, serials: Serials::default(), allocation }))
            });
            made.inspect_err(|_| device.destroy_buffer(handle, None))
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Where kernels find it.
    pub fn address(&self) -> u64 {
        let info = vk::BufferDeviceAddressInfo::default().buffer(self.handle);
        // SAFETY: it was made for that use, and is bound.
        unsafe { self.allocation.gpu.device.get_buffer_device_address(&info) }
    }

    pub fn pointer(&self) -> NonNull<u8> {
        self.pointer
    }

    /// The device sees a mixture of old and new if it reads those bytes meanwhile.
    pub fn write(&self, at: usize, data: &[u8]) {
        assert!(at <= self.size && data.len() <= self.size - at);
        // SAFETY: the range was checked, and the data may be a mapping of this very memory.
        unsafe { std::ptr::copy(data.as_ptr(), self.pointer.as_ptr().add(at), data.len()) };
    }

    /// # Safety
    /// Neither the device nor the host writes them while the slice lives.
    pub unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: the mapping lives as long as this, and the caller vouches for the rest.
        unsafe { std::slice::from_raw_parts(self.pointer.as_ptr(), self.size) }
    }
}

impl Held for Memory {
    fn serials(&self) -> Option<&Serials> {
        Some(&self.serials)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        let device = &self.allocation.gpu.device;
        // SAFETY: no batch holds it any more.
        unsafe {
            self.allocation.block.unmap(AshMemoryDevice::wrap(device));
            device.destroy_buffer(self.handle, None);
        }
    }
}
