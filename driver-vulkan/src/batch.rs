//! A command buffer, with the descriptors and the objects that it uses.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ash::vk;
use rustc_hash::FxHashMap;
use tepui_pipe::Result;

use crate::gpu::Gpu;
use crate::pipe_error;

const SETS_IN_A_POOL: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Read,
    /// And perhaps read.
    Write,
}

/// The last submissions to use an object, and to write it.
#[derive(Default)]
pub struct Serials([AtomicU64; 2]);

impl Serials {
    /// The submission that the host must wait for before it uses the object so.
    pub fn blocker(&self, host: Use) -> u64 {
        self.0[usize::from(host == Use::Read)].load(Ordering::Acquire)
    }
}

/// What must live until the commands that use it have finished.
pub trait Held: Send + Sync + 'static {
    /// For one that the host waits for.
    fn serials(&self) -> Option<&Serials> {
        None
    }
}

pub struct Batch {
    gpu: &'static Gpu,
    pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    descriptor_pools: Vec<vk::DescriptorPool>,
    /// The one that is being filled.
    descriptor_pool: usize,
    /// By address.
    held: FxHashMap<usize, (Arc<dyn Held>, Use)>,
    /// Of what it holds, so far as its users have said.
    pub bytes: u64,
    /// [`Gpu::allocated`] when it was begun.
    allocated_before: u64,
    /// Binary semaphores, for a swapchain.
    pub waits: Vec<vk::Semaphore>,
    pub signals: Vec<vk::Semaphore>,
}

impl Batch {
    pub fn new(gpu: &'static Gpu) -> Result<Self> {
        let family = gpu.adapter.queue_family.expect("the choice saw to it");
        let info = vk::CommandPoolCreateInfo::default()
            .queue_family_index(family)
            .flags(vk::CommandPoolCreateFlags::TRANSIENT);
        let mut batch = Self {
            gpu,
            // SAFETY: the device has a queue of that family.
            pool: unsafe { gpu.device.create_command_pool(&info, None) }.map_err(pipe_error)?,
            commands: vk::CommandBuffer::null(),
            descriptor_pools: Vec::new(),
            descriptor_pool: 0,
            held: FxHashMap::default(),
            bytes: 0,
            allocated_before: 0,
            waits: Vec::new(),
            signals: Vec::new(),
        };
        let info = vk::CommandBufferAllocateInfo::default().command_pool(batch.pool).command_buffer_count(1);
        // SAFETY: nothing else has the pool.
        batch.commands = unsafe { gpu.device.allocate_command_buffers(&info) }.map_err(pipe_error)?[0];
        Ok(batch)
    }

    /// Starts recording, after every earlier submission.
    pub fn begin(&mut self) -> Result<()> {
        self.allocated_before = self.gpu.allocated.load(Ordering::Relaxed);
        let info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: it is new or has been reset.
        unsafe { self.gpu.device.begin_command_buffer(self.commands, &info) }.map_err(pipe_error)
    }

    /// About how much memory it may be keeping from being freed, which includes any that is newer than it.
    #[inline]
    pub fn weight(&self) -> u64 {
        self.bytes.max(self.gpu.allocated.load(Ordering::Relaxed) - self.allocated_before)
    }

    /// Later commands, and the host once it has waited, see all that earlier ones wrote. No render pass is open.
    pub fn barrier(&self) {
        use vk::{AccessFlags2 as Access, PipelineStageFlags2 as Stage};
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(Stage::ALL_COMMANDS)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_stage_mask(Stage::ALL_COMMANDS | Stage::HOST)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE)];
        // SAFETY: it is being recorded.
        unsafe {
            self.gpu
                .device
                .cmd_pipeline_barrier2(self.commands, &vk::DependencyInfo::default().memory_barriers(&barriers))
        };
    }

    #[inline]
    pub fn hold<T: Held>(&mut self, object: &Arc<T>, usage: Use) {
        let entry = self.held.entry(Arc::as_ptr(object).addr()).or_insert_with(|| (object.clone(), usage));
        entry.1 = entry.1.max(usage);
    }

    pub fn hold_any(&mut self, object: Arc<dyn Held>, usage: Use) {
        let entry = self.held.entry(Arc::as_ptr(&object).addr()).or_insert((object, usage));
        entry.1 = entry.1.max(usage);
    }

    pub fn usage<T: Held>(&self, object: &Arc<T>) -> Option<Use> {
        self.held.get(&Arc::as_ptr(object).addr()).map(|held| held.1)
    }

    /// It lasts as long as the batch.
    pub fn allocate_set(&mut self, layout: vk::DescriptorSetLayout) -> Result<vk::DescriptorSet> {
        let layouts = [layout];
        loop {
            let is_new = self.descriptor_pool == self.descriptor_pools.len();
            if is_new {
                self.add_descriptor_pool()?;
            }
            let pool = self.descriptor_pools[self.descriptor_pool];
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
            // SAFETY: only this batch has the pool.
            match unsafe { self.gpu.device.allocate_descriptor_sets(&info) } {
                Err(vk::Result::ERROR_OUT_OF_POOL_MEMORY | vk::Result::ERROR_FRAGMENTED_POOL) if !is_new => {
                    self.descriptor_pool += 1
                }
                sets => return Ok(sets.map_err(pipe_error)?[0]),
            }
        }
    }

    fn add_descriptor_pool(&mut self) -> Result<()> {
        use vk::DescriptorType as Kind;
        let kinds = [
            Kind::UNIFORM_BUFFER_DYNAMIC,
            Kind::UNIFORM_BUFFER,
            Kind::COMBINED_IMAGE_SAMPLER,
            Kind::UNIFORM_TEXEL_BUFFER,
        ];
        let sizes = kinds.map(|ty| vk::DescriptorPoolSize { ty, descriptor_count: 2 * SETS_IN_A_POOL });
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(SETS_IN_A_POOL).pool_sizes(&sizes);
        // SAFETY: no count is zero.
        self.descriptor_pools.push(unsafe { self.gpu.device.create_descriptor_pool(&info, None) }.map_err(pipe_error)?);
        Ok(())
    }

    pub fn mark_submitted(&self, serial: u64) {
        for (serials, usage) in self.held.values().filter_map(|(object, usage)| Some((object.serials()?, usage))) {
            serials.0[..=*usage as usize].iter().for_each(|last| last.store(serial, Ordering::Release));
        }
    }

    /// Once its commands have finished, or if they will never run.
    pub fn reset(&mut self) -> Result<()> {
        let device = &self.gpu.device;
        // SAFETY: the device is done with the commands and their sets.
        unsafe {
            device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty()).map_err(pipe_error)?;
            for &pool in self.descriptor_pools.iter().take(self.descriptor_pool + 1) {
                device.reset_descriptor_pool(pool, vk::DescriptorPoolResetFlags::empty()).map_err(pipe_error)?;
            }
        }
        (self.descriptor_pool, self.bytes) = (0, 0);
        self.held.clear();
        self.waits.clear();
        self.signals.clear();
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // SAFETY: the queue keeps a batch until it has finished.
        unsafe {
            self.gpu.device.destroy_command_pool(self.pool, None);
            self.descriptor_pools.iter().for_each(|&pool| self.gpu.device.destroy_descriptor_pool(pool, None));
        }
    }
}
