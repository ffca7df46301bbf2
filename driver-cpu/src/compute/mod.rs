//! Compute kernels.

use std::sync::Arc;

use tepui_ir::ComputeShader;
use tepui_pipe::{self as pipe, ComputeCaps, Dispatch, Error, Result};
use tepui_translators::Target;

use crate::device::Shared;
use crate::query::Fence;

pub fn caps(target: Target, threads: usize) -> ComputeCaps {
    // SAFETY: it only asks.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as u64);
    ComputeCaps {
        is_cpu: true,
        units: threads as u32,
        lanes: target.lanes() as u32,
        address_bits: 64,
        max_group_size: 4096,
        max_range: 1 << 30,
        local_memory: 1 << 18,
        private_memory: 1 << 20,
        global_memory: pages * page,
        max_buffer_size: (crate::memory::MAX_SIZE as u64 & !0xfffff).min(pages * page / 2),
        wide_types: true,
    }
}

pub struct Kernel;

impl pipe::Kernel for Kernel {}

impl Kernel {
    pub fn new(_: ComputeShader) -> Result<Self> {
        Ok(Self)
    }
}

pub struct Launch(Fence);

impl Launch {
    pub fn ticket(&self) -> u64 {
        self.0.ticket
    }
}

impl pipe::Fence for Launch {
    fn wait(&self, timeout: Option<std::time::Duration>) -> bool {
        self.0.wait(timeout)
    }
}

impl pipe::Launch for Launch {
    fn outcome(&self) -> Option<pipe::Outcome> {
        None
    }
}

pub fn launch(_: &Arc<Shared>, _: &Dispatch<'_>) -> Result<Arc<Launch>> {
    Err(Error::Compile("the CPU driver does not run kernels yet".into()))
}
