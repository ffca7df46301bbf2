//! The buffers of one submission, at their addresses.

use std::ops::Range;

use tepui_r600::registers::Register;

use super::Fault;
pub use super::caches::Cache;
use super::caches::{Caches, History};

/// Buffers lie at multiples of this, and at least this far apart, so that running off one never reaches another.
const SPACING: u64 = 1 << 24;
const ADDRESS_LIMIT: u64 = 1 << 40;

struct Buffer<'a> {
    address: u64,
    bytes: &'a mut [u8],
    history: History,
}

pub struct Memory<'a> {
    buffers: Vec<Buffer<'a>>,
    pub caches: Caches,
}

/// A buffer from some address to its end, as one cache sees it.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    buffer: usize,
    start: usize,
    len: usize,
    cache: Cache,
    /// The register or the packet that gave the address.
    name: &'static str,
}

impl Span {
    /// How many bytes the buffer has from here on.
    pub fn len(self) -> usize {
        self.len
    }

    #[inline]
    fn range(self, offset: usize, len: usize) -> Result<Range<usize>, Fault> {
        if offset > self.len || len > self.len - offset {
            return Err(self.outside(offset, len));
        }
        Ok(self.start + offset..self.start + offset + len)
    }

    #[cold]
    fn outside(self, offset: usize, len: usize) -> Fault {
        let Self { name, len: size, .. } = self;
        Fault::Outside(format!("{len} bytes at {name} + {offset:#x} lie outside its buffer, which ends at + {size:#x}"))
    }

    #[cold]
    fn stale(self, offset: usize, why: String) -> Fault {
        Fault::Stale(format!("the data at {} + {offset:#x} is stale: {why}", self.name))
    }
}

impl<'a> Memory<'a> {
    pub fn new(contents: Vec<&'a mut [u8]>) -> Result<Self, Fault> {
        let mut next = SPACING;
        let place = |bytes: &'a mut [u8]| {
            let address = next;
            next += (bytes.len() as u64).next_multiple_of(SPACING) + SPACING;
            Buffer { address, history: History::new(bytes.len()), bytes }
        };
        let buffers = contents.into_iter().map(place).collect();
        if next > ADDRESS_LIMIT {
            return Err(Fault::Invalid("the submission has more buffers than the card can address".into()));
        }
        Ok(Self { buffers, caches: Caches::default() })
    }

    /// Where the buffer of this number lies.
    pub fn extent(&self, buffer: usize) -> Range<u64> {
        let Buffer { address, ref bytes, .. } = self.buffers[buffer];
        address..address + bytes.len() as u64
    }

    pub fn open(&self, address: u64, cache: Cache, name: &'static str) -> Result<Span, Fault> {
        let buffer = self.buffers.partition_point(|buffer| buffer.address <= address).checked_sub(1);
        let span = buffer.and_then(|buffer| {
            let start = (address - self.buffers[buffer].address) as usize;
            Some(Span { buffer, start, len: self.buffers[buffer].bytes.len().checked_sub(start)?, cache, name })
        });
        span.ok_or_else(|| Fault::Outside(format!("{name} is {address:#x}, which lies in no relocated buffer")))
    }

    /// Opens what a register points to in units of 256 bytes.
    pub fn open_at(&self, registers: &super::Registers, base: Register, cache: Cache) -> Result<Span, Fault> {
        self.open(registers.address(base)?, cache, base.name)
    }

    /// Fails outside the buffer, and for bytes that another cache still holds.
    #[inline]
    pub fn read(&self, span: Span, offset: usize, len: usize) -> Result<&[u8], Fault> {
        let (buffer, range) = (&self.buffers[span.buffer], span.range(offset, len)?);
        buffer.history.read(&self.caches, span.cache, range.clone()).map_err(|why| span.stale(offset, why))?;
        Ok(&buffer.bytes[range])
    }

    /// The bytes may be read as well.
    #[inline]
    pub fn write(&mut self, span: Span, offset: usize, len: usize) -> Result<&mut [u8], Fault> {
        let (buffer, range) = (&mut self.buffers[span.buffer], span.range(offset, len)?);
        buffer.history.write(&self.caches, span.cache, range.clone());
        Ok(&mut buffer.bytes[range])
    }

    /// Copies from one place to another, as the DMA engines do.
    pub fn copy(&mut self, from: u64, to: u64, len: usize) -> Result<(), Fault> {
        let bytes = self.read(self.open(from, Cache::Direct, "the source")?, 0, len)?.to_vec();
        self.put(to, &bytes)
    }

    /// Writes past the caches.
    pub fn put(&mut self, address: u64, bytes: &[u8]) -> Result<(), Fault> {
        let span = self.open(address, Cache::Direct, "the destination")?;
        self.write(span, 0, bytes.len()).map(|place| place.copy_from_slice(bytes))
    }

    /// Reads dwords past the caches.
    pub fn take<const N: usize>(&self, address: u64) -> Result<[u32; N], Fault> {
        let (dwords, _) = self.read(self.open(address, Cache::Direct, "the source")?, 0, 4 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| u32::from_le_bytes(dwords[index])))
    }

    /// All of a span, with no regard to caches.
    pub fn peek(&self, span: Span) -> &[u8] {
        &self.buffers[span.buffer].bytes[span.start..]
    }

    #[inline]
    pub fn read_dword(&self, span: Span, offset: usize) -> Result<u32, Fault> {
        let bytes = self.read(span, offset, 4)?;
        Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    #[inline]
    pub fn write_dword(&mut self, span: Span, offset: usize, value: u32) -> Result<(), Fault> {
        self.write(span, offset, 4).map(|bytes| bytes.copy_from_slice(&value.to_le_bytes()))
    }
}
