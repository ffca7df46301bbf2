//! Compute kernels. They have no descriptors: all that they know comes through push constants, and they reach buffers
//! by device addresses.

mod abi;
mod floats;
mod fused;
mod inputs;
mod lower;
mod memory;
mod translate;

pub use abi::*;
pub use floats::lower_arithmetic;
use tepui_ir::{Block, ComputeShader, Node, Type};

use crate::translator::{Error, Result};

/// It keeps 80 masks, and the passes before it may add a few levels.
const LLVMPIPE_NESTING: usize = 72;

/// Takes a kernel that [`tepui_opt::optimize_kernel`] has seen, and whose images have been lowered. Every access that
/// is not to a fixed place is checked as it runs.
pub fn compile_kernel(mut shader: ComputeShader, key: &KernelKey, device: &KernelFeatures) -> Result<CompiledKernel> {
    if shader.address != Type::I64 {
        return Err(Error::unsupported("32-bit addresses"));
    }
    let sharing = translate::Sharing::of(shader.module.main());
    // There a work-item that has had to wait for another group's lock may never get past it.
    let takes_turns = device.is_llvmpipe && tepui_opt::spins(shader.module.main());
    tepui_opt::secure_kernel(&mut shader.module, &shader.objects, &[], Type::I32);
    let mut lowered = lower::lower(&shader, key, device);
    tepui_opt::specialize_kernel(&mut lowered.module);
    if device.is_llvmpipe {
        // Its idle lanes run loops too. A second way out also makes it keep each lane's results as that lane leaves.
        tepui_opt::end_idle_loops(&mut lowered.module);
    }
    lower_arithmetic(&mut lowered.module, device.floats);
    if device.is_llvmpipe && nesting(&lowered.module.main().body) > LLVMPIPE_NESTING {
        return Err(Error(format!("branches and loops are nested past the device's limit of {LLVMPIPE_NESTING}")));
    }
    let (code, words) = translate::translate(&shader, &lowered, sharing, key, device)?;
    let local_bytes =
        lowered.arrays.values().flatten().map(|array| u64::from(array.ty.bytes()) * u64::from(array.len)).sum();
    Ok(CompiledKernel { code, words, faults: lowered.faults, local_bytes, takes_turns, module: lowered.module })
}

fn nesting(block: &Block) -> usize {
    block.nodes.iter().flat_map(Node::blocks).map(|inner| 1 + nesting(inner)).max().unwrap_or(0)
}
