//! The library, loaded into this process.

use std::ffi::{CStr, c_char, c_void};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::abi::{Bytes, CompileRequest, Reply, SERVICES_NAME, Services};
use crate::{contents, folder};

pub struct Library {
    pub folder: PathBuf,
    proc_address: extern "C" fn(*const c_char) -> *const c_void,
    pub list_platforms: unsafe extern "C" fn(u32, *mut *mut c_void, *mut u32) -> i32,
    services: &'static Services,
}

impl Library {
    pub fn open() -> Result<Self> {
        type Lookup = extern "C" fn(*const c_char) -> Option<&'static Services>;
        folder::find(|folder| {
            // SAFETY: the library is safe to load, has these signatures, and is never unloaded.
            unsafe {
                let library = libloading::Library::new(folder.join(contents::LIBRARY))?;
                let services = library.get::<Lookup>("clGetExtensionFunctionAddress")?(SERVICES_NAME.as_ptr());
                Ok(Self {
                    folder: folder.to_owned(),
                    proc_address: *library.get("eglGetProcAddress")?,
                    list_platforms: *library.get("clIcdGetPlatformIDsKHR")?,
                    services: services.context("the library is not of this version")?,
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
        Ok(String::from_utf8(call(|reply| (self.services.check)(reply))?)?)
    }

    pub fn vulkan_devices(&self) -> Result<String> {
        Ok(String::from_utf8(call(|reply| (self.services.list_vulkan_devices)(reply))?)?)
    }

    pub fn compile(&self, request: &CompileRequest) -> Result<Vec<u8>> {
        call(|reply| (self.services.compile)(request, reply))
    }

    pub fn disassemble(&self, chip: &str, binary: &[u8]) -> Result<Vec<u8>> {
        call(|reply| (self.services.disassemble)(Bytes::new(chip.as_bytes()), Bytes::new(binary), reply))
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
