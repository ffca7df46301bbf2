//! Kernels: what is done once for each, which of its variants a dispatch gets, and how that is run.
//! Their code is built in `codegen::compute`.

pub mod abi;
mod contention;
mod launch;
mod prepare;
mod tiling;
mod traits;
mod variants;

use std::sync::Mutex;

pub use launch::launch;
pub use prepare::Prepared;
use tepui_ir::ComputeShader;
use tepui_pipe::{self as pipe, ComputeCaps, Error, Result};
use tepui_translators::Target;

use self::variants::Variants;
use crate::memory::MAX_SIZE;

const MAX_LOCAL_MEMORY: u32 = 1 << 18;
const MAX_PRIVATE_MEMORY: u32 = 1 << 20;
/// For all the work-items of a group that has barriers.
const MAX_FRAMES: u64 = 1 << 28;

pub fn caps(target: Target, threads: usize) -> ComputeCaps {
    // SAFETY: it only asks.
    let [pages, page] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) } as u64);
    let max_buffer_size = (MAX_SIZE as u64 & !0xfffff).min(pages * page / 2);
    ComputeCaps {
        is_cpu: true,
        units: threads as u32,
        lanes: target.lanes() as u32,
        address_bits: 64,
        max_group_size: 4096,
        max_range: i32::MAX as u64 & !0xfffff,
        local_memory: MAX_LOCAL_MEMORY,
        private_memory: MAX_PRIVATE_MEMORY,
        global_memory: pages * page,
        max_buffer_size,
        // The widest pixel has 16 bytes.
        max_buffer_image_width: (max_buffer_size / 16) as usize,
        max_samplers: u32::MAX,
        max_written_images: u32::MAX,
        wide_types: true,
        exact_singles: true,
    }
}

pub struct Kernel(Mutex<State>);

enum State {
    Unused(ComputeShader),
    Ready(Box<Variants>),
    Failed(Error),
}

impl pipe::Kernel for Kernel {}

impl Kernel {
    pub fn new(mut shader: ComputeShader) -> Result<Self> {
        tepui_opt::check_inlining(&mut shader.module).map_err(|error| Error::Compile(error.0))?;
        Ok(Self(Mutex::new(State::Unused(shader))))
    }
}

impl State {
    fn variants(&mut self) -> Result<&mut Variants> {
        // This stays if the compiler panics.
        let failed = Self::Failed(Error::Compile("an internal error".into()));
        if matches!(self, Self::Unused(_))
            && let Self::Unused(shader) = std::mem::replace(self, failed)
        {
            *self = Prepared::new(shader).map_or_else(Self::Failed, |kernel| Self::Ready(Variants::new(kernel).into()));
        }
        match self {
            Self::Ready(variants) => Ok(variants),
            Self::Failed(error) => Err(error.clone()),
            Self::Unused(_) => unreachable!("it was just replaced"),
        }
    }
}
