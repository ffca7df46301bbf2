//! The ioctls, with the layouts of `drm.h` and `radeon_drm.h`.

use std::fs::File;
use std::os::fd::AsRawFd;

use nix::errno::Errno;
use nix::libc;

/// The kernel says EAGAIN after each reset, so a card that keeps hanging would otherwise hang its caller.
const MOST_RETRIES: usize = 1000;

/// A structure that is the argument of one ioctl.
pub trait Request: Sized {
    const CODE: libc::Ioctl;
}

macro_rules! requests {
    ($($name:ident = $direction:ident($number:expr) { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Default)]
        #[repr(C)]
        pub struct $name {
            $(pub $field: $type,)*
        }

        impl Request for $name {
            const CODE: libc::Ioctl = nix::$direction!(b'd', $number, size_of::<Self>());
        }
    )*};
}

const RADEON: u8 = 0x40;

requests! {
    Version = request_code_readwrite(0) {
        major: i32, minor: i32, patch: i32, name_len: usize, name: usize, others: [usize; 4]
    }
    GemClose = request_code_write(9) { handle: u32, pad: u32 }
    GemInfo = request_code_readwrite(RADEON + 0x1c) { gtt_bytes: u64, vram_bytes: u64, visible_bytes: u64 }
    GemCreate = request_code_readwrite(RADEON + 0x1d) { size: u64, alignment: u64, handle: u32, domain: u32, flags: u32 }
    GemMmap = request_code_readwrite(RADEON + 0x1e) { handle: u32, pad: u32, offset: u64, size: u64, file_offset: u64 }
    GemWaitIdle = request_code_write(RADEON + 0x24) { handle: u32, pad: u32 }
    Submit = request_code_readwrite(RADEON + 0x26) { chunk_count: u32, id: u32, chunks: u64, limits: [u64; 2] }
    Question = request_code_readwrite(RADEON + 0x27) { request: u32, pad: u32, value: u64 }
    GemBusy = request_code_readwrite(RADEON + 0x2a) { handle: u32, domain: u32 }
}

#[repr(C)]
pub struct Chunk {
    pub id: u32,
    pub dwords: u32,
    pub data: u64,
}

impl Chunk {
    pub const RELOCATIONS: u32 = 1;
    pub const COMMANDS: u32 = 2;
    pub const FLAGS: u32 = 3;

    pub fn new<T>(id: u32, data: &[T]) -> Self {
        Self { id, dwords: (size_of_val(data) / 4) as u32, data: data.as_ptr() as u64 }
    }
}

#[repr(C)]
pub struct Relocation {
    pub handle: u32,
    pub read_domains: u32,
    pub write_domain: u32,
    pub priority: u32,
}

/// An open render node.
pub struct Node(pub File);

impl Node {
    /// # Safety
    /// Every address in the request is of as much memory as the kernel will read or write there.
    pub unsafe fn call_with_pointers<R: Request>(&self, request: &mut R) -> nix::Result<()> {
        let mut retries = 0..MOST_RETRIES;
        loop {
            // SAFETY: the code belongs to this structure, and the caller vouches for its addresses.
            match Errno::result(unsafe { libc::ioctl(self.0.as_raw_fd(), R::CODE, &raw mut *request) }) {
                Err(Errno::EINTR) => {}
                Err(Errno::EAGAIN) if retries.next().is_some() => std::thread::yield_now(),
                result => return result.map(drop),
            }
        }
    }

    pub fn call<R: Request + Plain>(&self, mut request: R) -> nix::Result<R> {
        // SAFETY: a plain request holds no address.
        unsafe { self.call_with_pointers(&mut request) }.map(|()| request)
    }

    /// The answer to a `RADEON_INFO` request, which has 32 or 64 bits.
    pub fn ask(&self, request: u32) -> nix::Result<u64> {
        let mut answer = 0u64;
        let mut question = Question { request, pad: 0, value: &raw mut answer as u64 };
        // SAFETY: none of the requests that are made has a longer answer.
        unsafe { self.call_with_pointers(&mut question) }.map(|()| answer)
    }

    /// The minor version of the kernel's driver, if that is `radeon` 2.
    pub fn radeon_version(&self) -> Option<i32> {
        let mut name = [0u8; 8];
        let mut version = Version { name_len: name.len(), name: name.as_mut_ptr() as usize, ..Version::default() };
        // SAFETY: the name has the length that is given, and the other strings have none.
        unsafe { self.call_with_pointers(&mut version) }.ok()?;
        (name.get(..version.name_len)? == b"radeon" && version.major == 2).then_some(version.minor)
    }
}

/// A request that holds no address.
pub trait Plain {}

impl Plain for GemClose {}
impl Plain for GemInfo {}
impl Plain for GemCreate {}
impl Plain for GemMmap {}
impl Plain for GemWaitIdle {}
impl Plain for GemBusy {}
