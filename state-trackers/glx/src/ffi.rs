//! C's types. Pointers can only be made by a caller of the C API, whose promises they carry.

use std::ffi::{CStr, c_char, c_ulong};
use std::ptr;

/// The address of a context or a config. Zero is none.
pub type Handle = usize;

pub type Xid = c_ulong;

/// A C string, or null.
#[derive(Default)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl From<&'static CStr> for Text {
    fn from(text: &'static CStr) -> Self {
        Self(text.as_ptr())
    }
}

/// Null, or room for a command's results.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub fn set(&self, value: T) {
        self.set_all(&[value]);
    }

    /// As many as the specification says that the command gives.
    pub fn set_all(&self, values: &[T]) {
        if !self.0.is_null() {
            // SAFETY: the caller gave room for them.
            unsafe { self.0.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        }
    }
}

/// Null, or handles that the caller frees with `XFree`.
#[derive(Default)]
#[repr(transparent)]
pub struct HandleArray(*mut Handle);

impl HandleArray {
    pub fn new(handles: &[Handle], count: &Out<i32>) -> Self {
        // SAFETY: any size may be asked for.
        let array = if handles.is_empty() { ptr::null_mut() } else { unsafe { libc::malloc(size_of_val(handles)) } };
        Out(array.cast()).set_all(handles);
        count.set(if array.is_null() { 0 } else { handles.len() as i32 });
        Self(array.cast())
    }
}

/// Null, or attributes up to a name of 0.
#[repr(transparent)]
pub struct List(*const i32);

impl List {
    pub fn pairs(self) -> impl Iterator<Item = (i32, i32)> {
        self.pairs_with_flags(&[])
    }

    /// A name among `flags` stands alone, and has the value 1.
    pub fn pairs_with_flags(mut self, flags: &[i32]) -> impl Iterator<Item = (i32, i32)> {
        // SAFETY: the list goes on until a name is 0.
        std::iter::from_fn(move || unsafe {
            let name = *self.0.as_ref().filter(|&&name| name != 0)?;
            let (value, length) = if flags.contains(&name) { (1, 1) } else { (*self.0.add(1), 2) };
            self.0 = self.0.add(length);
            Some((name, value))
        })
    }
}
