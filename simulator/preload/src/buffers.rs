//! Buffer objects. Each is a range, never used again, of one sparse file in memory.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{MmapOptions, MmapRaw};

use crate::uapi::{DOMAIN_VRAM, Outcome};

/// Of the card's own memory, and of the system's that it can reach.
pub const HEAP_BYTES: u64 = 1 << 30;
const PAGE: u64 = 4096;
const FILE_BYTES: u64 = 1 << 62;

pub struct Buffer {
    pub offset: u64,
    pub domain: u32,
    pub tiling: (u32, u32),
    pub contents: MmapRaw,
}

pub struct Buffers {
    file: File,
    /// The file's first page, which says how much of it was given out. A forked child shares it.
    header: MmapRaw,
    /// By handle, less one.
    slots: Vec<Option<Buffer>>,
    free_handles: Vec<u32>,
    sizes_by_offset: BTreeMap<u64, u64>,
    /// In system memory, and in the card's.
    pub used: [u64; 2],
    limit: u64,
}

impl Buffers {
    pub fn new(limit: Option<u64>) -> io::Result<Self> {
        // SAFETY: the name is a C string, and a new descriptor has no other owner.
        let file = unsafe {
            match libc::memfd_create(c"tepui-card".as_ptr(), libc::MFD_CLOEXEC) {
                -1 => return Err(io::Error::last_os_error()),
                descriptor => File::from_raw_fd(descriptor),
            }
        };
        file.set_len(FILE_BYTES)?;
        let header = MmapOptions::new().len(PAGE as usize).map_raw(&file)?;
        let (slots, free_handles, sizes_by_offset, used) = Default::default();
        Ok(Self { file, header, slots, free_handles, sizes_by_offset, used, limit: limit.unwrap_or(2 * HEAP_BYTES) })
    }

    pub fn create(&mut self, size: u64, domain: u32) -> Outcome<u32> {
        if size == 0 {
            return Err(libc::EINVAL);
        }
        let size = size.min(HEAP_BYTES + 1).next_multiple_of(PAGE);
        if size > HEAP_BYTES || self.used[0] + self.used[1] + size > self.limit {
            return Err(libc::ENOMEM);
        }
        // SAFETY: the page is aligned, lives as long as `self`, and is only reached as this atomic.
        let given_out = unsafe { AtomicU64::from_ptr(self.header.as_mut_ptr().cast()) };
        let offset = PAGE + given_out.fetch_add(size, Ordering::Relaxed);
        let contents =
            MmapOptions::new().offset(offset).len(size as usize).map_raw(&self.file).or(Err(libc::ENOMEM))?;
        let handle = self.free_handles.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32
        });
        self.slots[handle as usize - 1] = Some(Buffer { offset, domain, tiling: (0, 0), contents });
        self.sizes_by_offset.insert(offset, size);
        self.used[usize::from(domain & DOMAIN_VRAM != 0)] += size;
        Ok(handle)
    }

    pub fn get(&mut self, handle: u32) -> Outcome<&mut Buffer> {
        self.slots.get_mut((handle as usize).wrapping_sub(1)).and_then(Option::as_mut).ok_or(libc::ENOENT)
    }

    pub fn close(&mut self, handle: u32) -> Outcome {
        let slot = self.slots.get_mut((handle as usize).wrapping_sub(1));
        let Buffer { offset, domain, contents, .. } = slot.and_then(Option::take).ok_or(libc::EINVAL)?;
        self.free_handles.push(handle);
        self.sizes_by_offset.remove(&offset);
        self.used[usize::from(domain & DOMAIN_VRAM != 0)] -= contents.len() as u64;
        let mode = libc::FALLOC_FL_PUNCH_HOLE | libc::FALLOC_FL_KEEP_SIZE;
        // SAFETY: it takes no pointers.
        unsafe { libc::fallocate(self.file.as_raw_fd(), mode, offset as i64, contents.len() as i64) };
        Ok(())
    }

    /// The file to map in the node's stead, if the range is the start of a buffer.
    pub fn file_for(&self, offset: u64, length: usize) -> Option<c_int> {
        (length as u64 <= *self.sizes_by_offset.get(&offset)?).then(|| self.file.as_raw_fd())
    }
}
