//! The library, loaded into this process.

use std::ffi::{CStr, c_char, c_void};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use crate::abi::{Bytes, CompileRequest, Reply};
use crate::folder;

pub struct Library {
    pub folder: PathBuf,
    proc_address: extern "C" fn(*const c_char) -> *const c_void,
    pub list_platforms: unsafe extern "C" fn(u32, *mut *mut c_void, *mut u32) -> i32,
    check: extern "C" fn(&Reply) -> bool,
    list_vulkan_devices: extern "C" fn(&Reply) -> bool,
    compile: extern "C" fn(&CompileRequest, &Reply) -> bool,
    disassemble: extern "C" fn(Bytes<'_>, Bytes<'_>, &Reply) -> bool,
}

impl Library {
    pub fn open() -> Result<Self> {
        folder::find(|folder| {
            // SAFETY: the library runs nothing when loaded, has these signatures, and is never unloaded.
            unsafe {
                let library = libloading::Library::new(folder.join(folder::LIBRARY))?;
                Ok(Self {
                    folder: folder.to_owned(),
                    proc_address: *library.get("tepui_get_proc_address")?,
                    list_platforms: *library.get("clIcdGetPlatformIDsKHR")?,
                    check: *library.get("tepui_check")?,
                    list_vulkan_devices: *library.get("tepui_list_vulkan_devices")?,
                    compile: *library.get("tepui_compile")?,
                    disassemble: *library.get("tepui_disassemble")?,
                })
            }
        })
    }

    pub fn function(&self, name: &CStr) -> Result<*const c_void> {
        let function = (self.proc_address)(name.as_ptr());
        ensure!(!function.is_null(), "the library has no function {name:?}");
        Ok(function)
    }

    /// The names of the drivers, or why the settings lead to no device.
    pub fn check(&self) -> Result<String> {
        Ok(String::from_utf8(call(|reply| (self.check)(reply))?)?)
    }

    pub fn vulkan_devices(&self) -> Result<String> {
        Ok(String::from_utf8(call(|reply| (self.list_vulkan_devices)(reply))?)?)
    }

    pub fn compile(&self, request: &CompileRequest) -> Result<Vec<u8>> {
        call(|reply| (self.compile)(request, reply))
    }

    pub fn disassemble(&self, chip: &str, binary: &[u8]) -> Result<Vec<u8>> {
        call(|reply| (self.disassemble)(Bytes::new(chip.as_bytes()), Bytes::new(binary), reply))
    }
}

fn call(function: impl FnOnce(&Reply) -> bool) -> Result<Vec<u8>> {
    extern "C" fn receive(receiver: *mut (), bytes: Bytes<'_>) {
        // SAFETY: this is `received`, which nothing else touches during the call.
        unsafe { *receiver.cast::<Vec<u8>>() = bytes.get().to_vec() };
    }
    let mut received = Vec::new();
    if !function(&Reply { receive, receiver: (&raw mut received).cast() }) {
        bail!("{}", String::from_utf8_lossy(&received));
    }
    Ok(received)
}

/// Whether the system has a library that programs or Tepui may open.
pub fn system_has(name: &str) -> bool {
    // SAFETY: these are loaders and X11's client libraries, which are safe to open and to close.
    unsafe { libloading::Library::new(name) }.is_ok()
}

/// True if the system's libEGL is one driver's own, which takes no notice of Tepui.
pub fn egl_ignores_vendors() -> bool {
    const EGL_VERSION: i32 = 0x3054;
    // SAFETY: that is the function's signature, and what it returns is null or a C string.
    unsafe {
        let Ok(egl) = libloading::Library::new("libEGL.so.1") else { return false };
        let query = egl.get::<extern "C" fn(usize, i32) -> *const c_char>("eglQueryString");
        let version = query.map_or(std::ptr::null(), |query| query(0, EGL_VERSION));
        version.is_null() || !CStr::from_ptr(version).to_string_lossy().contains("libglvnd")
    }
}
