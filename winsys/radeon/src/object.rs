//! The kernel's buffer objects.

use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

use memmap2::{MmapOptions, MmapRaw};
use nix::errno::Errno;

use crate::kernel::{GemBusy, GemClose, GemCreate, GemMmap, GemWaitIdle, Node};
use crate::{Error, Result};

const NO_CPU_ACCESS: u32 = 1 << 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// The host's memory, which the card reaches over the bus.
    Gtt = 2,
    /// The card's own, which is never mapped.
    Vram = 4,
}

pub struct Object {
    node: Arc<Node>,
    pub handle: u32,
    pub size: usize,
    pub alignment: usize,
    pub domain: Domain,
    mapping: OnceLock<MmapRaw>,
}

impl Object {
    pub fn new(node: &Arc<Node>, size: usize, alignment: usize, domain: Domain) -> Result<Self> {
        let flags = if domain == Domain::Vram { NO_CPU_ACCESS } else { 0 };
        let request =
            GemCreate { size: size as u64, alignment: alignment as u64, handle: 0, domain: domain as u32, flags };
        let handle = node.call(request)?.handle;
        Ok(Self { node: node.clone(), handle, size, alignment, domain, mapping: OnceLock::new() })
    }

    /// It stays mapped until it is dropped.
    pub fn pointer(&self) -> Result<NonNull<u8>> {
        let mapping = match self.mapping.get() {
            Some(mapping) => mapping,
            None => {
                let request = GemMmap { handle: self.handle, size: self.size as u64, ..GemMmap::default() };
                let offset = self.node.call(request)?.file_offset;
                let mapping = MmapOptions::new().offset(offset).len(self.size).map_raw(&self.node.0);
                let mapping = mapping.map_err(|_| Error::OutOfMemory)?;
                self.mapping.get_or_init(|| mapping)
            }
        };
        NonNull::new(mapping.as_mut_ptr()).ok_or(Error::OutOfMemory)
    }

    /// Whether a submission that lists it is unfinished. One that failed counts as finished.
    pub fn is_busy(&self) -> bool {
        self.node.call(GemBusy { handle: self.handle, domain: 0 }).err() == Some(Errno::EBUSY)
    }

    pub fn wait_until_idle(&self) {
        // The kernel gives up after 30 seconds, and by then has reset a card that hangs.
        while self.node.call(GemWaitIdle { handle: self.handle, pad: 0 }).err() == Some(Errno::EBUSY) {}
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        self.mapping.take();
        // It fails only if the card is gone, and its memory with it.
        let _ = self.node.call(GemClose { handle: self.handle, pad: 0 });
    }
}
