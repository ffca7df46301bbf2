//! What passes between the library and the command, which includes this file.

use std::marker::PhantomData;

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
