//! C's types. Pointers can only be made by a caller of the C API, whose promises they carry.

use std::ffi::{CStr, c_char};
use std::ptr;

use crate::constants::{EGL_BAD_ATTRIBUTE, EGL_BAD_PARAMETER, EGL_NONE};
use crate::error::{Error, Result, error};

/// Any of EGL's opaque handles. Zero is none.
pub type Handle = usize;

/// What a command returns to C.
pub trait Returned: Sized {
    type C;

    fn to_c(result: std::result::Result<Self, i32>) -> Self::C;
}

/// Success or failure, as an `EGLBoolean`.
impl Returned for () {
    type C = u32;

    fn to_c(result: std::result::Result<Self, i32>) -> u32 {
        result.is_ok().into()
    }
}

impl Returned for Handle {
    type C = Self;

    fn to_c(result: std::result::Result<Self, i32>) -> Self {
        result.unwrap_or(0)
    }
}

impl Returned for i32 {
    type C = Self;

    fn to_c(result: std::result::Result<Self, i32>) -> Self {
        result.unwrap_or(0)
    }
}

/// The result of a command that returns its error code.
pub struct Status;

impl Returned for Status {
    type C = i32;

    fn to_c(result: std::result::Result<Self, i32>) -> i32 {
        result.err().unwrap_or(crate::constants::EGL_SUCCESS)
    }
}

pub type Text = &'static CStr;

impl Returned for Text {
    type C = *const c_char;

    fn to_c(result: std::result::Result<Self, i32>) -> Self::C {
        result.map_or(ptr::null(), CStr::as_ptr)
    }
}

/// Null, or room for a command's results.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: T) -> Result<()> {
        if self.is_null() {
            return Err(error!(EGL_BAD_PARAMETER, "the pointer for the result is null"));
        }
        self.set_optional(value);
        Ok(())
    }

    pub fn set_optional(self, value: T) {
        if !self.is_null() {
            // SAFETY: the caller gave room for one value.
            unsafe { self.0.write(value) };
        }
    }

    /// Stores as many values as the caller has room for and counts them, or counts all if it has none.
    pub fn fill(self, room: i32, values: impl Iterator<Item = T>, count: Out<i32>) -> Result<()> {
        if self.is_null() || count.is_null() {
            return count.set(values.count() as i32);
        }
        let mut stored = 0;
        for value in values.take(room.max(0) as usize) {
            // SAFETY: the caller gave room for `room` values.
            unsafe { self.0.add(stored).write(value) };
            stored += 1;
        }
        count.set(stored as i32)
    }
}

/// Null, or the address of a native window or pixmap, whose type depends on the platform.
#[repr(transparent)]
pub struct NativePointer(*const ());

impl NativePointer {
    /// Any object of libwayland's starts with the address of its interface.
    pub fn is_wayland_display(&self) -> bool {
        self.has_symbol_at(0, c"wl_display_interface")
    }

    /// By the `resource_alloc` of `Xlib.h`, which comes after six words and five `int`s.
    pub fn is_xlib_display(&self) -> bool {
        self.has_symbol_at(6 * size_of::<usize>() + 20usize.next_multiple_of(size_of::<usize>()), c"_XAllocID")
    }

    /// The application may have given any number.
    fn has_symbol_at(&self, offset: usize, name: &CStr) -> bool {
        let place = self.0.wrapping_byte_add(offset).cast::<*const libc::c_void>();
        // SAFETY: the word is read only if its page is mapped, and `dladdr` takes any address.
        unsafe {
            let page = place.map_addr(|address| address & !(libc::sysconf(libc::_SC_PAGESIZE) as usize - 1));
            let mut symbol: libc::Dl_info = std::mem::zeroed();
            place.is_aligned()
                && libc::mincore(page.cast_mut().cast(), 1, &mut 0) == 0
                && libc::dladdr(*place, &mut symbol) != 0
                && !symbol.dli_sname.is_null()
                && CStr::from_ptr(symbol.dli_sname) == name
        }
    }

    pub fn address(&self) -> usize {
        self.0.expose_provenance()
    }

    pub fn xlib_id(&self) -> Option<usize> {
        // SAFETY: on this platform the caller points to an XID, an unsigned long.
        unsafe { self.0.cast::<usize>().as_ref().copied() }
    }

    pub fn xcb_id(&self) -> Option<usize> {
        // SAFETY: on this platform the caller points to a 32-bit id.
        unsafe { self.0.cast::<u32>().as_ref().map(|&id| id as usize) }
    }
}

/// Null, or pairs of a name and a value up to `EGL_NONE`.
#[repr(transparent)]
pub struct List<T>(*const T);

pub type IntList = List<i32>;
pub type AttribList = List<isize>;

/// A pair from either kind of [`List`].
#[derive(Clone, Copy)]
pub struct Attribute {
    pub name: i32,
    pub value: i32,
}

impl Attribute {
    pub fn refuse(self) -> Error {
        error!(EGL_BAD_ATTRIBUTE, "attribute {:#06x} with the value {:#x} is not valid here", self.name, self.value)
    }

    pub fn one_of(self, allowed: &[i32]) -> Result<i32> {
        if allowed.contains(&self.value) { Ok(self.value) } else { Err(self.refuse()) }
    }

    pub fn boolean(self) -> Result<bool> {
        Ok(self.one_of(&[0, 1])? == 1)
    }
}

pub trait Attributes: Iterator<Item = Attribute> + Sized {
    fn expect_none(mut self) -> Result<()> {
        self.next().map_or(Ok(()), |attribute| Err(attribute.refuse()))
    }
}

impl<T: Iterator<Item = Attribute>> Attributes for T {}

impl<T: Copy + TryInto<i32>> Iterator for List<T> {
    type Item = Attribute;

    fn next(&mut self) -> Option<Attribute> {
        // No attribute here takes a pointer, so what does not fit is as wrong as `i32::MIN`.
        let narrow = |value: T| value.try_into().unwrap_or(i32::MIN);
        // SAFETY: the list goes on until a name is `EGL_NONE`.
        unsafe {
            let name = narrow(*self.0.as_ref()?);
            if name == EGL_NONE {
                return None;
            }
            let value = narrow(*self.0.add(1));
            self.0 = self.0.add(2);
            Some(Attribute { name, value })
        }
    }
}
