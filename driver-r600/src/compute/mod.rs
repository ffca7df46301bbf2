//! Kernels, from Evergreen on. `docs/r600.md` has their ABI.
//!
//! A kernel reaches all its buffers through one target, and its images need padded rows. So a dispatch is a stream of
//! its own, which gathers them in video memory, runs the kernel, and copies back those that it writes.

mod constants;
mod image;
mod job;
mod launch;
mod pool;
mod state;

use std::any::Any;
use std::sync::Arc;

use tepui_ir::ComputeShader;
use tepui_pipe::{self as pipe, ComputeCaps, Error, KernelRef, Result, float_mode};
use tepui_r600::{Chip, Generation};
use tepui_radeon::{Domain, Memory};
use tepui_translators::r600::{CompiledKernel, MAX_SAMPLERS, MAX_WRITTEN_IMAGES, compile_kernel};

use crate::device::Shared;

const MAX_GROUP_SIZE: u32 = 256;
/// Pointers with the highest bit set lie in other memories.
const MAX_POOL_BYTES: u64 = 1 << 31;
const MAX_PRIVATE_BYTES: u32 = 16 << 10;
/// What a stage may take of each SIMD's GPRs.
const GPRS: u32 = 240;

pub fn caps(shared: &Shared) -> Option<ComputeCaps> {
    let (card, hardware) = (&shared.card, &shared.hardware);
    let global_memory = card.budget(Domain::Vram).min(card.budget(Domain::Gtt)).min(MAX_POOL_BYTES) & !0xfffff;
    hardware.is_evergreen().then(|| ComputeCaps {
        is_cpu: false,
        units: card.info().compute_units.max(1),
        lanes: hardware.chip.wavefront_size() as u32,
        address_bits: 32,
        max_group_size: MAX_GROUP_SIZE,
        max_range: i32::MAX as u64,
        local_memory: local_bytes(hardware.generation),
        private_memory: MAX_PRIVATE_BYTES,
        global_memory,
        max_buffer_size: global_memory / 2,
        max_buffer_image_width: hardware.max_size() as usize,
        max_samplers: MAX_SAMPLERS as u32,
        max_written_images: MAX_WRITTEN_IMAGES as u32,
        wide_types: false,
        exact_singles: false,
    })
}

/// Cayman's register for it cannot count to all 32 KiB.
fn local_bytes(generation: Generation) -> u32 {
    if generation == Generation::Cayman { 255 * 128 } else { 32 << 10 }
}

/// Of each SIMD.
fn stack_entries(chip: Chip) -> u32 {
    use Chip::*;
    if matches!(chip, Juniper | Cypress | Hemlock | Sumo2 | Barts | Cayman | Aruba) { 512 } else { 256 }
}

pub struct Kernel {
    compiled: CompiledKernel,
    code: Arc<Memory>,
    /// Its constant data, if it has any.
    data: Option<Arc<Memory>>,
    max_group_size: u32,
}

impl Kernel {
    pub fn new(shared: &Shared, shader: ComputeShader) -> Result<Self> {
        let (chip, _mode) = (shared.hardware.chip, float_mode::Guard::new());
        let compiled = compile_kernel(shader, chip).map_err(|error| Error::Compile(error.to_string()))?;
        // All the wavefronts of a group must be on one SIMD at once, or a barrier waits for ever.
        let binary = &compiled.binary;
        let waves = (GPRS / binary.gprs.max(1)).min(stack_entries(chip) / binary.stack_entries.max(1));
        Ok(Self {
            code: shared.store(&binary.bytes)?,
            data: (!compiled.data.is_empty()).then(|| shared.store(&compiled.data)).transpose()?,
            max_group_size: MAX_GROUP_SIZE.min(chip.wavefront_size() as u32 * (1 << waves.max(1).ilog2())),
            compiled,
        })
    }

    fn of(kernel: &KernelRef) -> &Self {
        (&**kernel as &dyn Any).downcast_ref().expect("the kernel is of this device")
    }
}

impl pipe::Kernel for Kernel {
    fn max_group_size(&self) -> Option<u32> {
        Some(self.max_group_size)
    }
}
