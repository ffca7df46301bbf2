//! The application's pointers. Only [`Argument::from_c`] makes them, and it takes the application's
//! word that each is null or leads to as much as the specification says.

use std::ffi::{CStr, c_char, c_void};
use std::sync::Arc;
use std::{ptr, slice};

use bytemuck::NoUninit;
use opencl_sys::*;

use crate::core::registry::{self, Object};
use crate::error::{Error, Result, check_memory_for, require};

pub type Handle = *mut c_void;
/// Bytes of the application's, or what it wants a callback to be given.
pub type Pointer = *mut c_void;

pub type ContextCallback = unsafe extern "C" fn(*const c_char, *const c_void, usize, Pointer);
pub type EventCallback = unsafe extern "C" fn(Handle, cl_int, Pointer);
pub type ObjectCallback = unsafe extern "C" fn(Handle, Pointer);

/// A pointer that is kept for later, perhaps for another thread.
#[derive(Clone, Copy)]
pub struct Address(pub Pointer);

// SAFETY: OpenCL lets any thread use the pointers that it is given.
unsafe impl Send for Address {}
// SAFETY: as above.
unsafe impl Sync for Address {}

impl Address {
    pub fn plus(self, offset: usize) -> Self {
        Self(self.0.wrapping_byte_add(offset))
    }
}

/// What an entry point turns a C argument into.
pub trait Argument: Sized {
    type C;

    /// # Safety
    /// The application passed `value`, and the result does not outlive that call.
    unsafe fn from_c(value: Self::C) -> Result<Self>;
}

macro_rules! arguments {
    ($($type:ty $(where [$($generic:tt)*])?: $c:ty = $convert:expr;)*) => {$(
        impl$(<$($generic)*>)? Argument for $type {
            type C = $c;

            unsafe fn from_c(value: $c) -> Result<Self> {
                $convert(value)
            }
        }
    )*};
}

pub(crate) use arguments;

arguments! {
    i32: i32 = Ok;
    u32: u32 = Ok;
    u64: u64 = Ok;
    usize: usize = Ok;
    Pointer: Pointer = Ok;
    Option<ContextCallback>: Self = Ok;
    Option<EventCallback>: Self = Ok;
    Option<ObjectCallback>: Self = Ok;
    bool: cl_bool = |value| Ok(value != CL_FALSE);
    In<T> where [T]: *const T = |pointer| Ok(In(pointer));
    Pointers<T> where [T]: *mut *const T = |pointer: Self::C| Ok(Pointers(In(pointer.cast())));
    Out<T> where [T]: *mut T = |pointer| Ok(Out(pointer));
    Arc<T> where [T: Object]: Handle = registry::get;
}

const NULL: Error = Error(CL_INVALID_VALUE, "a pointer is null");

/// Values that the application passes in.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct In<T>(*const T);

impl<T> In<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn address(&self) -> Address {
        Address(self.0.cast_mut().cast())
    }

    pub fn cast<U>(&self) -> In<U> {
        In(self.0.cast())
    }

    /// `None` if it is null.
    pub fn slice(&self, count: usize) -> Option<&[T]> {
        // SAFETY: see the module.
        (!self.is_null()).then(|| unsafe { slice::from_raw_parts(self.0, count) })
    }

    /// A list that is null if and only if it is empty.
    pub fn list(&self, count: u32, code: cl_int) -> Result<&[T]> {
        require!(self.is_null() == (count == 0), code, "a list disagrees with its length");
        Ok(self.slice(count as usize).unwrap_or_default())
    }

    pub fn read(&self) -> Result<T> {
        // SAFETY: see the module.
        if self.is_null() { Err(NULL) } else { Ok(unsafe { self.0.read_unaligned() }) }
    }
}

/// An array of strings or binaries.
pub struct Pointers<T>(pub In<In<T>>);

impl<T: Copy + Default + PartialEq> In<T> {
    /// Names and their values, with the zero that ends them. Empty if it is null.
    pub fn properties(&self) -> Vec<T> {
        let mut list = Vec::new();
        while !self.is_null() {
            // SAFETY: see the module; a value follows each name.
            unsafe {
                let name = self.0.add(list.len()).read();
                list.push(name);
                if name == T::default() {
                    break;
                }
                list.push(self.0.add(list.len()).read());
            }
        }
        list
    }
}

impl In<c_char> {
    pub fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: see the module.
        (!self.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_bytes())
    }

    pub fn text(&self) -> Option<String> {
        self.bytes().map(|bytes| String::from_utf8_lossy(bytes).into_owned())
    }
}

/// Where the application wants values, if it wants them.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn set(&self, value: T) {
        self.set_at(0, value);
    }

    pub fn set_at(&self, index: usize, value: T) {
        if !self.is_null() {
            // SAFETY: see the module.
            unsafe { self.0.add(index).write_unaligned(value) };
        }
    }
}

/// The last three arguments of every query.
pub struct Reply {
    pub room: usize,
    pub value: Out<u8>,
    pub size: Out<usize>,
}

impl Reply {
    fn announce(&self, size: usize) -> Result<()> {
        require!(self.value.is_null() || size <= self.room, CL_INVALID_VALUE, "the answer does not fit");
        self.size.set(size);
        Ok(())
    }

    pub fn list<T: NoUninit>(self, values: &[T]) -> Result<()> {
        self.announce(size_of_val(values))?;
        copy_out(bytemuck::cast_slice(values), self.value.0);
        Ok(())
    }

    pub fn value<T: NoUninit>(self, value: T) -> Result<()> {
        self.list(&[value])
    }

    pub fn flag(self, value: bool) -> Result<()> {
        self.value(cl_bool::from(value))
    }

    pub fn handle(self, handle: Handle) -> Result<()> {
        self.value(handle.expose_provenance())
    }

    pub fn text(self, text: impl AsRef<[u8]>) -> Result<()> {
        check_memory_for(text.as_ref().len())?;
        self.list(&[text.as_ref(), &[0]].concat())
    }

    /// The application's array holds one pointer, to room for `bytes`.
    pub fn through_pointer(self, bytes: &[u8]) -> Result<()> {
        self.announce(size_of::<Pointer>())?;
        copy_out(bytes, In(self.value.0).cast().read().unwrap_or(ptr::null_mut()));
        Ok(())
    }
}

fn copy_out(bytes: &[u8], target: *mut u8) {
    if !target.is_null() {
        // SAFETY: see the module.
        unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }
}
