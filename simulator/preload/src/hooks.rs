//! The functions of libc that this library hides.
//!
//! Those that C declares with `...` name their one optional argument here, which 64-bit Linux passes alike.

#![allow(clippy::missing_safety_doc, reason = "each has the contract of libc's function of that name")]

use std::ffi::{CStr, c_char, c_int, c_uint, c_ulong, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicPtr, Ordering};

use libc::{DIR, FILE, dirent, mode_t, off_t, size_t, ssize_t};

use crate::device::Device;
use crate::node;
use crate::node::{MAJOR, MINOR, NAME};

const NODE_MODE: mode_t = libc::S_IFCHR | 0o666;
const DRM_IOCTL_TYPE: c_ulong = b'd' as c_ulong;

/// Calls the function that this library's of the same name hides.
macro_rules! next {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty) => {{
        static NEXT: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
        if NEXT.load(Ordering::Relaxed).is_null() {
            NEXT.store(libc::dlsym(libc::RTLD_NEXT, concat!(stringify!($name), "\0").as_ptr().cast()), Ordering::Relaxed);
        }
        std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($type),*) -> $result>(NEXT.load(Ordering::Relaxed))($($argument),*)
    }};
}

/// Each redirects the argument in brackets, calls libc, and then shows the result to the closure.
macro_rules! hooks {
    ($($($name:ident)|+ ($($arguments:tt)*) -> $result:ty, [$($path:ident)?] $after:expr;)*) => {
        $(hooks!(@each [$($name)+] ($($arguments)*) $result, [$($path)?] $after);)*
    };
    (@each [$($name:ident)+] $arguments:tt $result:ty, $path:tt $after:expr) => {
        $(hooks!(@one $name $arguments $result, $path $after);)+
    };
    (@one $name:ident ($($argument:ident: $type:ty),*) $result:ty, [$($path:ident)?] $after:expr) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            // SAFETY: the caller keeps the contract of libc's function, which gets the same arguments.
            unsafe {
                $(
                    let other = node().filter(|_| !$path.is_null()).and_then(|node| node.redirect(CStr::from_ptr($path)));
                    let $path = other.as_deref().map_or($path, CStr::as_ptr);
                )?
                let result = next!($name($($argument: $type),*) -> $result);
                ($after)(result);
                result
            }
        }
    };
}

type Text = *const c_char;

hooks! {
    open | open64 (path: Text, flags: c_int, mode: c_uint) -> c_int, [path] |_| ();
    __open_2 | __open64_2 (path: Text, flags: c_int) -> c_int, [path] |_| ();
    openat | openat64 (folder: c_int, path: Text, flags: c_int, mode: c_uint) -> c_int, [path] |_| ();
    fopen | fopen64 (path: Text, mode: Text) -> *mut FILE, [path] |_| ();
    access (path: Text, mode: c_int) -> c_int, [path] |_| ();
    readlink (path: Text, out: *mut c_char, size: size_t) -> ssize_t, [path] |_| ();
    realpath (path: Text, out: *mut c_char) -> *mut c_char, [path] |_| ();
    __realpath_chk (path: Text, out: *mut c_char, size: size_t) -> *mut c_char, [path] |_| ();
    opendir (path: Text) -> *mut DIR, [path] |_| ();
    readdir | readdir64 (folder: *mut DIR) -> *mut dirent, [] |entry| disguise_entry(entry);
    stat | stat64 | lstat | lstat64 (path: Text, status: *mut libc::stat) -> c_int, [path] |failed| disguise(failed, status);
    fstat | fstat64 (file: c_int, status: *mut libc::stat) -> c_int, [] |failed| disguise(failed, status);
    fstatat | fstatat64 (folder: c_int, path: Text, status: *mut libc::stat, flags: c_int) -> c_int,
        [path] |failed| disguise(failed, status);
    statx (folder: c_int, path: Text, flags: c_int, mask: c_uint, status: *mut libc::statx) -> c_int,
        [path] |failed| disguise_extended(failed, status);
}

unsafe fn disguise(failed: c_int, status: *mut libc::stat) {
    // SAFETY: libc has just filled it.
    if let Some(status) = (failed == 0).then(|| unsafe { &mut *status })
        && node().is_some_and(|node| node.is(status.st_dev, status.st_ino))
    {
        (status.st_mode, status.st_rdev) = (NODE_MODE, libc::makedev(MAJOR, MINOR));
    }
}

unsafe fn disguise_extended(failed: c_int, status: *mut libc::statx) {
    // SAFETY: libc has just filled it.
    if let Some(status) = (failed == 0).then(|| unsafe { &mut *status })
        && node().is_some_and(|node| node.is(libc::makedev(status.stx_dev_major, status.stx_dev_minor), status.stx_ino))
    {
        (status.stx_mode, status.stx_rdev_major, status.stx_rdev_minor) = (NODE_MODE as u16, MAJOR, MINOR);
    }
}

unsafe fn disguise_entry(entry: *mut dirent) {
    // SAFETY: libc has just returned it. It may be shorter than its type, so no reference to it is made.
    unsafe {
        if !entry.is_null()
            && node().is_some_and(|node| node.has_inode((*entry).d_ino))
            && CStr::from_ptr((&raw const (*entry).d_name).cast()).to_bytes() == NAME.as_bytes()
        {
            (*entry).d_type = libc::DT_CHR;
        }
    }
}

fn fail(error: c_int) -> c_int {
    // SAFETY: this is the thread's own `errno`.
    unsafe { *libc::__errno_location() = error };
    -1
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmap(
    address: *mut c_void,
    length: size_t,
    protection: c_int,
    flags: c_int,
    mut file: c_int,
    offset: off_t,
) -> *mut c_void {
    if let Some(node) = node().filter(|node| flags & libc::MAP_ANONYMOUS == 0 && node.is_open_as(file)) {
        match node.device().as_ref().and_then(|device| device.buffers.file_for(offset as u64, length)) {
            Some(heap) => file = heap,
            None => return fail(libc::EINVAL) as isize as *mut c_void,
        }
    }
    // SAFETY: the caller's promise. Allocators call `mmap` and `dlsym` may allocate, so this goes to the kernel.
    unsafe { libc::syscall(libc::SYS_mmap, address, length, protection, flags, file, offset) as *mut c_void }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn mmap64(
    address: *mut c_void,
    length: size_t,
    protection: c_int,
    flags: c_int,
    file: c_int,
    offset: off_t,
) -> *mut c_void {
    // SAFETY: it is the same function.
    unsafe { mmap(address, length, protection, flags, file, offset) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn ioctl(file: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    let Some(node) = node().filter(|node| request >> 8 & 0xff == DRM_IOCTL_TYPE && node.is_open_as(file)) else {
        // SAFETY: the caller's promise.
        return unsafe { next!(ioctl(file: c_int, request: c_ulong, argument: *mut c_void) -> c_int) };
    };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let mut slot = node.device();
        let device = match &mut *slot {
            Some(device) => device,
            None => slot.insert(Device::new(&node.settings)?),
        };
        // SAFETY: the caller passes what the request takes.
        unsafe { device.ioctl(request as u32, argument) }
    }));
    outcome.unwrap_or(Err(libc::EIO)).map_or_else(fail, |()| 0)
}
