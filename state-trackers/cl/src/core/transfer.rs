//! Copies and fills. Each works on a box of bytes, of which a plain range is the case with one row.

use std::ops::Range;
use std::slice;
use std::sync::Arc;

use tepui_pipe::{self as pipe, Access};

use super::Memory;
use crate::ffi::Address;

/// Bytes that are worth another thread's attention.
const PART: usize = 1 << 19;

/// Bytes in a row, rows in a slice, and slices. Only the first may be zero.
pub type Extent = [usize; 3];

/// Where a box lies in some run of bytes. Its rows ascend and do not overlap.
#[derive(Clone)]
pub struct Window {
    /// From its first byte to its last.
    pub span: Range<usize>,
    pub extent: Extent,
    pitches: [usize; 2],
}

impl Window {
    /// `None` if an offset overflows.
    pub fn new(origin: [usize; 3], extent: Extent, pitches: [usize; 2]) -> Option<Self> {
        let offset =
            |[x, y, z]: [usize; 3]| x.checked_add(y.checked_mul(pitches[0])?)?.checked_add(z.checked_mul(pitches[1])?);
        let start = offset(origin)?;
        let end = start.checked_add(offset([extent[0], extent[1] - 1, extent[2] - 1])?)?;
        Some(Self { span: start..end, extent, pitches })
    }

    /// With nothing between the rows.
    pub fn packed(offset: usize, extent: Extent) -> Option<Self> {
        Self::new([offset, 0, 0], extent, [extent[0], extent[0].checked_mul(extent[1])?])
    }

    fn is_packed(&self) -> bool {
        self.span.len() == self.extent.iter().product()
    }

    fn row_count(&self) -> usize {
        self.extent[1] * self.extent[2]
    }

    /// Its offset from the first. Rows count on through the slices.
    fn row(&self, index: usize) -> usize {
        index % self.extent[1] * self.pitches[0] + index / self.extent[1] * self.pitches[1]
    }

    fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.row_count()).map(|index| self.row(index))
    }
}

#[derive(Clone)]
pub enum Place {
    Device(Arc<Memory>),
    /// The application keeps the window's bytes for the command until it has finished.
    Host(Address),
}

/// One side of a copy.
#[derive(Clone)]
pub struct Side {
    pub place: Place,
    pub window: Window,
}

impl Side {
    /// The run of bytes that it lies in, which is the host's memory if `None`, and its start there.
    fn position(&self) -> (Option<*const ()>, usize) {
        let (run, start) = match &self.place {
            Place::Host(address) => (None, address.0.addr()),
            Place::Device(memory) => match memory.host {
                Some(address) => (None, address.0.addr()),
                None => (Some(Arc::as_ptr(&memory.range.buffer).cast()), memory.range.offset),
            },
        };
        (run, start.wrapping_add(self.window.span.start))
    }

    /// Whether the two sides, of one extent, share a byte.
    pub fn overlaps(&self, other: &Self) -> bool {
        let ((run, start), (other_run, other_start)) = (self.position(), other.position());
        let apart = start.abs_diff(other_start) >= if start < other_start { self } else { other }.window.span.len();
        if run != other_run || apart {
            return false;
        }
        let width = self.window.extent[0];
        let mut others = other.window.rows().map(|row| other_start + row).peekable();
        self.window.rows().map(|row| start + row).any(|row| {
            while others.next_if(|other| other + width <= row).is_some() {}
            others.peek().is_some_and(|&other| other < row + width)
        })
    }

    /// The window's first byte, and what keeps it valid.
    fn open(
        &self,
        pipe: &mut dyn pipe::Context,
        access: Access,
    ) -> pipe::Result<(*mut u8, Option<Box<dyn pipe::Mapping>>)> {
        Ok(match &self.place {
            Place::Host(address) => (address.plus(self.window.span.start).0.cast(), None),
            Place::Device(memory) => {
                let mapping = pipe.map_buffer(&memory.range.buffer, memory.locate(self.window.span.clone()), access)?;
                (mapping.pointer().as_ptr(), Some(mapping))
            }
        })
    }
}

/// The sides have one extent. They overlap only where a buffer is read into its own host memory, or the reverse.
pub fn copy(pipe: &mut dyn pipe::Context, from: &Side, to: &Side) -> pipe::Result<()> {
    let (source, target) = (from.window.span.clone(), to.window.span.clone());
    if source.is_empty() {
        return Ok(());
    }
    match (&from.place, &to.place) {
        _ if !from.window.is_packed() || !to.window.is_packed() || from.overlaps(to) => copy_rows(pipe, from, to),
        (Place::Device(from), Place::Device(to)) => {
            pipe.copy_buffer(&from.range.buffer, from.locate(source), &to.range.buffer, to.locate(target).start)
        }
        (Place::Device(from), Place::Host(to)) => {
            // SAFETY: the application keeps the window for this command.
            let bytes = unsafe { slice::from_raw_parts_mut(to.plus(target.start).0.cast(), target.len()) };
            pipe.read_buffer(&from.range.buffer, from.locate(source).start, bytes)
        }
        (Place::Host(from), Place::Device(to)) => {
            // SAFETY: the application keeps the window for this command.
            let bytes = unsafe { slice::from_raw_parts(from.plus(source.start).0.cast(), source.len()) };
            pipe.write_buffer(&to.range.buffer, to.locate(target).start, bytes, Access::Write)
        }
        (Place::Host(_), Place::Host(_)) => copy_rows(pipe, from, to),
    }
}

fn copy_rows(pipe: &mut dyn pipe::Context, from: &Side, to: &Side) -> pipe::Result<()> {
    let ((source, _source), (target, _target)) = (from.open(pipe, Access::Read)?, to.open(pipe, Access::Write)?);
    let ([source, target], rows, width) =
        ([source, target].map(|start| Address(start.cast())), to.window.row_count(), to.window.extent[0]);
    let share = Some(PART.div_ceil(width)).filter(|&share| share < rows && !from.overlaps(to)).unwrap_or(rows);
    let (from, to) = (&from.window, &to.window);
    pipe.share_out(rows.div_ceil(share), &|part| {
        for row in (part * share..rows).take(share) {
            let [source, target] =
                [source.plus(from.row(row)), target.plus(to.row(row))].map(|start| start.0.cast::<u8>());
            // SAFETY: each row lies in its window, which is mapped or the application's. Parts share no byte that is written.
            unsafe { target.copy_from(source, width) };
        }
    });
    Ok(())
}

/// A row holds a whole number of patterns.
pub fn fill(pipe: &mut dyn pipe::Context, to: &Side, pattern: &[u8]) -> pipe::Result<()> {
    match &to.place {
        _ if to.window.span.is_empty() => Ok(()),
        Place::Device(memory) if to.window.is_packed() => {
            pipe.fill_buffer(&memory.range.buffer, memory.locate(to.window.span.clone()), pattern)
        }
        _ => {
            let mut row = pattern.repeat(to.window.extent[0] / pattern.len());
            let window = Window { span: 0..row.len(), extent: to.window.extent, pitches: [0, 0] };
            copy_rows(pipe, &Side { place: Place::Host(Address(row.as_mut_ptr().cast())), window }, to)
        }
    }
}
