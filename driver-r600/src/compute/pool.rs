//! Where a dispatch's bindings lie: buffers in the pool, and local memory in the data share.

use std::ops::Range;
use std::sync::Arc;

use tepui_pipe::{Binding, Error, Result};
use tepui_radeon::{Domain, Memory};
use tepui_translators::r600::{CompiledKernel, DriverWord};

use super::job::{Job, Way};
use super::{MAX_POOL_BYTES, local_bytes};
use crate::buffer::Buffer;
use crate::device::Shared;

/// Where in the pool a kernel reports a fault. No buffer may start there, since that would be a null pointer.
pub const FAULT_REPORT: usize = 0;
const ALIGNMENT: usize = 128;
/// A target's rows are whole multiples of this.
const GRAIN: usize = 256;

/// Bytes of one buffer. Bindings that overlap share a piece, so that each sees what the others write.
struct Piece {
    home: Arc<Memory>,
    range: Range<usize>,
    start: usize,
    is_written: bool,
}

pub struct Pool {
    pub memory: Arc<Memory>,
    pieces: Vec<Piece>,
    /// Of each binding, in its own memory.
    pub starts: Vec<u32>,
    /// For one group.
    pub local_bytes: u32,
}

impl Pool {
    pub fn new(shared: &Shared, kernel: &CompiledKernel, bindings: &[Binding]) -> Result<Self> {
        let (mut starts, mut local_end, mut used) = (vec![0; bindings.len()], kernel.local_bytes as usize, Vec::new());
        for (index, binding) in bindings.iter().enumerate() {
            match binding {
                _ if !kernel.bindings.driver_words.contains(&DriverWord::BindingStart(index as u32)) => {}
                Binding::Buffer(range) => used.extend(range.as_ref().map(|range| (index, range))),
                Binding::Local(size) => {
                    local_end = local_end.next_multiple_of(ALIGNMENT);
                    starts[index] = local_end as u32;
                    local_end += *size as usize;
                }
            }
        }

        used.sort_by_key(|(_, range)| (Arc::as_ptr(&range.buffer).addr(), range.offset));
        let (mut pieces, mut end) = (Vec::<Piece>::new(), FAULT_REPORT + ALIGNMENT);
        for (index, bound) in used {
            let (home, range) =
                (Buffer::of(&bound.buffer).memory_for_kernel(), bound.offset..bound.offset + bound.size);
            if !pieces.last().is_some_and(|last| Arc::ptr_eq(&last.home, &home) && range.start < last.range.end) {
                let start = end.next_multiple_of(ALIGNMENT);
                pieces.push(Piece { home, range: range.clone(), start, is_written: false });
            }
            let piece = pieces.last_mut().expect("there is one now");
            piece.range.end = piece.range.end.max(range.end);
            piece.is_written |= kernel.written_bindings.contains(&(index as u32));
            starts[index] = (piece.start + range.start - piece.range.start) as u32;
            end = piece.start + piece.range.len();
        }

        if end as u64 > MAX_POOL_BYTES || local_end > local_bytes(shared.hardware.generation) as usize {
            return Err(Error::OutOfMemory);
        }
        let memory =
            shared.allocate(end.next_multiple_of(GRAIN), shared.hardware.group_bytes as usize, Domain::Vram)?;
        Ok(Self { memory, pieces, starts, local_bytes: local_end as u32 })
    }

    pub fn carry(&self, job: &mut Job<'_>, way: Way) -> tepui_radeon::Result<()> {
        let mut pieces = self.pieces.iter().filter(|piece| piece.is_written || matches!(way, Way::In));
        pieces.try_for_each(|Piece { home, range, start, .. }| {
            job.carry(way, (home, range.start), (&self.memory, *start), range.len())
        })
    }
}
