//! The application's memory, and mapped buffers, as safe Rust sees them.
//!
//! Only a C caller, or a display list for it, can make an [`In`] or an [`Out`], and so promises as many elements as
//! the specification says that the command touches. `api` asks for that many and no more. Null and
//! misaligned pointers are handled here.

use std::ffi::{CStr, c_char};
use std::ops::Range;
use std::{ptr, slice};

use tepui_pipe::{self as pipe, Access, BufferRef};

use crate::error::Result;

/// A pointer that a command reads through, or an offset into a bound buffer.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

// SAFETY: a context keeps only client array pointers, which must be valid wherever it draws.
unsafe impl<T> Send for In<T> {}

fn check_extent<T>(address: usize, count: usize) -> Result {
    ensure!(address != 0 || count == 0, INVALID_VALUE, "a pointer is null");
    let end = count.checked_mul(size_of::<T>()).and_then(|bytes| bytes.checked_add(address));
    ensure!(end.is_some_and(|end| end <= isize::MAX as usize), INVALID_OPERATION, "the data would not fit in memory");
    Ok(())
}

impl<T: Copy> In<T> {
    pub fn as_bytes(self) -> In<u8> {
        In(self.0.cast())
    }

    pub const NULL: Self = Self(ptr::null());

    pub fn address(self) -> usize {
        self.0.expose_provenance()
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    #[inline]
    pub fn values(self, count: usize) -> Result<impl ExactSizeIterator<Item = T> + Clone> {
        check_extent::<T>(self.address(), count)?;
        // SAFETY: the caller's promise covers `count` elements.
        Ok((0..count).map(move |i| unsafe { self.0.add(i).read_unaligned() }))
    }

    pub fn array<const N: usize>(self) -> Result<[T; N]> {
        check_extent::<T>(self.address(), N)?;
        // SAFETY: the caller's promise covers `N` elements.
        Ok(unsafe { self.0.cast::<[T; N]>().read_unaligned() })
    }
}

/// A display list's copy of what a command reads.
pub struct Kept<T> {
    /// `None` for a null pointer.
    values: Option<Vec<T>>,
    /// Elements between the pointer and the first that is read.
    skipped: usize,
}

impl<T: Copy> In<T> {
    /// `count` is all that the command reads. If it is negative the command fails before reading.
    pub fn keep(self, count: i64) -> Result<Kept<T>> {
        let count = usize::try_from(count).unwrap_or(0);
        if self.is_null() { Ok(Kept::NULL) } else { Kept::new(self.values(count)?, 0) }
    }
}

impl<T> Kept<T> {
    pub const NULL: Self = Self { values: None, skipped: 0 };

    pub fn new(given: impl ExactSizeIterator<Item = T>, skipped: usize) -> Result<Self> {
        let mut values = Vec::new();
        values.try_reserve_exact(given.len())?;
        values.extend(given);
        Ok(Self { values: Some(values), skipped })
    }

    pub fn pointer(&self) -> In<T> {
        In(self.values.as_ref().map_or(ptr::null(), |values| values.as_ptr().wrapping_sub(self.skipped)))
    }
}

impl In<u8> {
    pub fn plus(self, bytes: usize) -> Self {
        Self(self.0.wrapping_add(bytes))
    }

    pub fn cast<T>(self) -> In<T> {
        In(self.0.cast())
    }

    pub fn bytes(&self, range: Range<usize>) -> Result<&[u8]> {
        if range.is_empty() {
            return Ok(&[]);
        }
        check_extent::<u8>(self.address(), range.end)?;
        // SAFETY: the caller's promise covers the range.
        Ok(unsafe { slice::from_raw_parts(self.0.wrapping_add(range.start), range.len()) })
    }

    /// `length` bytes, or those before a NUL if it is negative.
    pub fn text(&self, length: i32) -> Result<&[u8]> {
        if let Ok(length) = usize::try_from(length) {
            return self.bytes(0..length);
        }
        check_extent::<u8>(self.address(), 1)?;
        // SAFETY: the caller promises a terminated string.
        Ok(unsafe { CStr::from_ptr(self.0.cast::<c_char>()) }.to_bytes())
    }

    /// A terminated identifier.
    pub fn name(&self) -> Result<std::borrow::Cow<'_, str>> {
        self.text(-1).map(String::from_utf8_lossy)
    }
}

/// A pointer that a command writes through. Values written to a null one are dropped.
#[repr(transparent)]
pub struct Out<T>(*mut T);

// SAFETY: a context keeps one only as the selection or feedback buffer, which the application promises to any
// thread that the context is current in.
unsafe impl<T> Send for Out<T> {}

impl<T> Out<T> {
    pub fn address(&self) -> usize {
        self.0.expose_provenance()
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Writes the next element.
    pub fn push(&mut self, value: T) {
        if !self.is_null() {
            // SAFETY: the caller's promise covers every element that the command returns.
            unsafe { self.0.write_unaligned(value) };
            self.0 = self.0.wrapping_add(1);
        }
    }

    /// Writes the element at `index`.
    pub fn set(&mut self, index: usize, value: T) {
        if !self.is_null() {
            Self(self.0.wrapping_add(index)).push(value);
        }
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = T>) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

impl<T> Out<T> {
    pub fn into_bytes(self) -> Out<u8> {
        Out(self.0.cast())
    }
}

impl Out<u8> {
    pub fn bytes(&mut self, range: Range<usize>) -> Result<&mut [u8]> {
        if range.is_empty() {
            return Ok(&mut []);
        }
        check_extent::<u8>(self.address(), range.end)?;
        // SAFETY: the caller's promise covers the range.
        Ok(unsafe { slice::from_raw_parts_mut(self.0.add(range.start), range.len()) })
    }
}

/// A range of a buffer, mapped for the length of one command.
pub struct MappedBytes {
    mapping: Box<dyn pipe::Mapping>,
    length: usize,
}

impl MappedBytes {
    pub fn new(
        context: &mut dyn pipe::Context,
        buffer: &BufferRef,
        range: Range<usize>,
        access: Access,
    ) -> Result<Self> {
        assert!(range.end <= buffer.size());
        Ok(Self { length: range.len(), mapping: context.map_buffer(buffer, range, access)? })
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the range lies inside the buffer, and stays valid while the mapping lives.
        unsafe { slice::from_raw_parts_mut(self.mapping.pointer().as_ptr(), self.length) }
    }
}
