//! What passes between the library and the command, which includes this file.

use std::ffi::CStr;
use std::marker::PhantomData;

/// For `clGetExtensionFunctionAddress`, since the library exports only the APIs' own names.
pub const SERVICES_NAME: &CStr = c"clCommandServicesTEPUI";

/// Each replies with its answer and gives true, or with the reason that it has none.
#[repr(C)]
pub struct Services {
    /// The names of the drivers, if the settings lead to a device.
    pub check: extern "C" fn(&Reply) -> bool,
    pub compile: extern "C" fn(&CompileRequest, &Reply) -> bool,
    /// Takes a chip's name and a Radeon shader binary, or no name and a saved stream.
    pub disassemble: extern "C" fn(Bytes<'_>, Bytes<'_>, &Reply) -> bool,
    pub list_vulkan_devices: extern "C" fn(&Reply) -> bool,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Bytes<'a> {
    start: *const u8,
    length: usize,
    lifetime: PhantomData<&'a [u8]>,
}

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { start: bytes.as_ptr(), length: bytes.len(), lifetime: PhantomData }
    }

    pub fn get(self) -> &'a [u8] {
        // SAFETY: these are the parts of a slice with this lifetime.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }
}

/// Takes a call's output, or the reason that it failed.
#[repr(C)]
pub struct Reply {
    pub receive: extern "C" fn(*mut (), Bytes<'_>),
    pub receiver: *mut (),
}

/// The command's words for what to compile, and how.
#[repr(C)]
pub struct CompileRequest<'a> {
    pub source: Bytes<'a>,
    /// The source is a `.shader_test` file.
    pub is_program: bool,
    /// A stage's name or `kernel`; for a program, nothing means all its stages.
    pub stage: Bytes<'a>,
    /// For OpenCL C: the build options, and a kernel's name or nothing for them all.
    pub options: Bytes<'a>,
    pub kernel: Bytes<'a>,
    pub target: Bytes<'a>,
    pub emit: Bytes<'a>,
    pub preamble: bool,
}
