//! The arguments of the kernel's ioctls, as `drm.h` and `radeon_drm.h` lay them out.

use std::ffi::c_int;

use bytemuck::{Pod, Zeroable};

/// The error is an `errno`.
pub type Outcome<T = ()> = Result<T, c_int>;

macro_rules! structures {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}

structures! {
    Text { length: u64, address: u64 }
    Version { numbers: [u32; 4], texts: [Text; 3] }
    Capability { which: u64, value: u64 }
    Info { request: u32, padding: u32, value: u64 }
    MemoryInfo { gart: u64, vram: u64, visible_vram: u64 }
    Create { size: u64, alignment: u64, handle: u32, domain: u32, flags: u32, padding: u32 }
    Handle { handle: u32, value: u32 }
    Map { handle: u32, padding: u32, offset: u64, size: u64, address: u64 }
    Tiling { handle: u32, flags: u32, pitch: u32 }
    Operation { handle: u32, operation: u32, value: u64 }
    Submit { chunk_count: u32, id: u32, chunks: u64, gart_limit: u64, vram_limit: u64 }
    Chunk { id: u32, dwords: u32, data: u64 }
}

pub const VERSION: u32 = 0x00;
pub const GEM_CLOSE: u32 = 0x09;
pub const GET_CAP: u32 = 0x0c;
pub const GEM_INFO: u32 = 0x5c;
pub const GEM_CREATE: u32 = 0x5d;
pub const GEM_MMAP: u32 = 0x5e;
pub const GEM_SET_DOMAIN: u32 = 0x63;
pub const GEM_WAIT_IDLE: u32 = 0x64;
pub const CS: u32 = 0x66;
pub const INFO: u32 = 0x67;
pub const GEM_SET_TILING: u32 = 0x68;
pub const GEM_GET_TILING: u32 = 0x69;
pub const GEM_BUSY: u32 = 0x6a;
pub const GEM_OP: u32 = 0x6c;

pub const DOMAIN_VRAM: u32 = 4;

/// # Safety
///
/// Unless it is null, the program has `count` values at `address`.
pub unsafe fn read<T: Pod>(address: u64, count: usize) -> Outcome<Vec<T>> {
    let mut values = vec![T::zeroed(); count];
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
    // SAFETY: the caller's promise.
    unsafe { copy(address as *const u8, bytes.as_mut_ptr(), bytes.len()) }?;
    Ok(values)
}

/// # Safety
///
/// Unless it is null, the program has room for the bytes at `address`.
pub unsafe fn write(address: u64, bytes: &[u8]) -> Outcome {
    // SAFETY: the caller's promise.
    unsafe { copy(bytes.as_ptr(), address as *mut u8, bytes.len()) }
}

unsafe fn copy(from: *const u8, to: *mut u8, count: usize) -> Outcome {
    if count != 0 {
        if from.is_null() || to.is_null() {
            return Err(libc::EFAULT);
        }
        // SAFETY: the caller's promise.
        unsafe { from.copy_to_nonoverlapping(to, count) };
    }
    Ok(())
}
