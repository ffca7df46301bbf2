//! A bus of plain tables, for running shaders without a card around the core.

use std::collections::BTreeMap;
use std::ops::Range;

use tepui_r600::Format;

use super::{Buffer, Bus, Element, Fault, LoopConstant, Parameter, TextureFetch, Word};

pub type Sampler<'a> = Box<dyn FnMut(&TextureFetch) -> Result<[u32; 4], Fault> + 'a>;

/// The keys are the numbers in the instructions. Views are ranges of `memory`, and may overlap.
#[derive(Default)]
pub struct Tables<'a> {
    pub memory: Vec<u8>,
    pub constants: BTreeMap<u32, Vec<u32>>,
    pub loop_constants: BTreeMap<u32, LoopConstant>,
    /// Of the one primitive that all lanes belong to.
    pub parameters: Vec<Parameter>,
    pub buffers: BTreeMap<u32, BufferView>,
    /// The buffers that the fetch shader sees.
    pub vertex_buffers: BTreeMap<u32, BufferView>,
    pub rats: BTreeMap<u32, TargetView>,
    pub sampler: Option<Sampler<'a>>,
}

#[derive(Clone, Debug)]
pub struct BufferView {
    pub bytes: Range<usize>,
    pub stride: u32,
    pub format: Format,
}

/// A random-access target, in rows without padding.
#[derive(Clone, Debug)]
pub struct TargetView {
    pub bytes: Range<usize>,
    pub format: tepui_pipe::Format,
    /// In elements: a buffer has one dimension, and an image up to three.
    pub size: Vec<u32>,
    /// Where the `*_RTN` operations leave old values.
    pub returns: Range<usize>,
}

impl BufferView {
    pub fn new(bytes: Range<usize>, stride: u32) -> Self {
        Self { bytes, stride, format: Format::default() }
    }
}

impl TargetView {
    /// A buffer of dwords, with no room for returned values.
    pub fn dwords(bytes: Range<usize>) -> Self {
        Self { size: vec![(bytes.len() / 4) as u32], bytes, format: tepui_pipe::Format::R32Uint, returns: 0..0 }
    }
}

impl Tables<'_> {
    /// Appends to `memory`, at a multiple of 256 bytes.
    pub fn allocate(&mut self, contents: &[u8]) -> Range<usize> {
        let start = self.memory.len().next_multiple_of(256);
        self.memory.resize(start, 0);
        self.memory.extend(contents);
        start..self.memory.len()
    }
}

fn bound<'a, T>(table: &'a BTreeMap<u32, T>, kind: &'static str, number: u32) -> Result<&'a T, Fault> {
    table.get(&number).ok_or(Fault::Unbound(kind, number))
}

fn view<'a>(memory: &'a mut [u8], range: &Range<usize>) -> Result<&'a mut [u8], Fault> {
    memory.get_mut(range.clone()).ok_or(Fault::OutOfBounds("memory", range.end as i64))
}

impl Bus for Tables<'_> {
    fn constant(&mut self, buffer: u32, dword: u32) -> Result<Option<u32>, Fault> {
        Ok(bound(&self.constants, "constant buffer", buffer)?.get(dword as usize).copied())
    }

    fn loop_constant(&mut self, index: u32) -> Result<LoopConstant, Fault> {
        bound(&self.loop_constants, "loop constant", index).copied()
    }

    fn parameter(&mut self, index: u32, _: usize) -> Result<Parameter, Fault> {
        self.parameters.get(index as usize).copied().ok_or(Fault::Unbound("parameter", index))
    }

    fn buffer(&mut self, resource: u32, in_fetch_shader: bool) -> Result<Buffer<'_>, Fault> {
        let buffer = match in_fetch_shader {
            true => bound(&self.vertex_buffers, "vertex buffer", resource)?,
            false => bound(&self.buffers, "buffer", resource)?,
        };
        Ok(Buffer {
            bytes: view(&mut self.memory, &buffer.bytes)?,
            stride: buffer.stride,
            format: buffer.format,
            swizzle: [0, 1, 2, 3],
        })
    }

    fn sample(&mut self, fetch: &TextureFetch) -> Result<[u32; 4], Fault> {
        self.sampler.as_mut().ok_or(Fault::Unbound("texture", fetch.resource))?(fetch)
    }

    fn element(&mut self, target: u32, coordinates: [Word; 3]) -> Result<Option<Element<'_>>, Fault> {
        let target = bound(&self.rats, "RAT", target)?;
        let mut index = 0;
        for (coordinate, &size) in coordinates.iter().zip(&target.size).rev() {
            let coordinate = coordinate.get()?;
            if coordinate >= size {
                return Ok(None);
            }
            index = index * size as usize + coordinate as usize;
        }
        let bytes = view(&mut self.memory, &target.bytes)?.chunks_exact_mut(target.format.info().bytes).nth(index);
        Ok(bytes.map(|bytes| Element { bytes, format: &target.format }))
    }

    fn give_back(&mut self, target: u32, slot: u32, bytes: &[u8]) -> Result<(), Fault> {
        let returns = view(&mut self.memory, &bound(&self.rats, "RAT", target)?.returns)?;
        let place = returns.chunks_exact_mut(bytes.len()).nth(slot as usize);
        place.ok_or(Fault::OutOfBounds("the return buffer", slot.into()))?.copy_from_slice(bytes);
        Ok(())
    }
}
