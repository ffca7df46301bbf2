//! Stream-out. The grouper finds room for whole primitives, and the shader's `MEM_STREAM` instructions fill it.

use tepui_r600::MemWriteOp;
use tepui_r600::registers::*;

use super::try_array;
use crate::card::{Cache, Counters, Fault, Gpu, Launcher, Memory, Span};
use crate::shader::{self, Word};

pub struct StreamOut {
    /// A bit for each stream.
    streams: u32,
    /// Four bits for each stream, one for each buffer.
    routes: u32,
    buffers: [Option<Buffer>; 4],
    /// For each lane of the next wavefront, the byte at which its vertex starts in each buffer that takes it.
    lanes: Vec<[Option<u32>; 4]>,
}

#[derive(Clone, Copy)]
struct Buffer {
    span: Span,
    /// In bytes, as is the stride.
    size: u64,
    stride: u32,
}

impl StreamOut {
    pub fn new(gpu: &Gpu) -> Result<Self, Fault> {
        let registers = &gpu.registers;
        let streams = registers.get(VGT_STRMOUT_CONFIG::STREAMOUT_EN)?;
        let routes = if streams == 0 { 0 } else { registers.get(VGT_STRMOUT_BUFFER_CONFIG::STREAM_BUFFER_EN)? };
        let buffers = try_array(|index| {
            // To count primitives, Mesa turns streams on and leaves their buffers without a size.
            let index = index as u32;
            let size = registers.find(VGT_STRMOUT_BUFFER_SIZE.at(index)).unwrap_or(0);
            if routes & 0x1111 << index == 0 || size == 0 {
                return Ok(None);
            }
            Ok(Some(Buffer {
                span: gpu.memory.open_at(registers, VGT_STRMOUT_BUFFER_BASE.at(index), Cache::StreamOut)?,
                size: u64::from(size) * 4,
                stride: registers.get(VGT_STRMOUT_VTX_STRIDE::STRIDE.at(index))? * 4,
            }))
        })?;
        Ok(Self { streams, routes, buffers, lanes: Vec::new() })
    }

    pub fn is_on(&self, stream: usize) -> bool {
        self.streams >> stream & 1 != 0
    }

    /// Gives the next lanes their places, if all the stream's buffers have room for the whole primitive.
    pub fn reserve(&mut self, counters: &mut Counters, stream: usize, vertices: usize) {
        let routes = self.routes >> (4 * stream) & 0xf;
        let targets = || (0..4).filter(|index| routes >> index & 1 != 0);
        let has_room = |index: usize| {
            let end = |stride| u64::from(counters.filled_bytes[index]) + u64::from(stride) * vertices as u64;
            self.buffers[index].is_some_and(|buffer| end(buffer.stride) <= buffer.size.min(u32::MAX.into()))
        };
        let fits = routes != 0 && targets().all(has_room);
        counters.streams[stream].needed += 1;
        counters.streams[stream].written += u64::from(fits);
        for _ in 0..vertices {
            let mut places = [None; 4];
            for index in targets().filter(|_| fits) {
                places[index] = Some(counters.filled_bytes[index]);
                counters.filled_bytes[index] += self.buffers[index].map_or(0, |buffer| buffer.stride);
            }
            self.lanes.push(places);
        }
    }

    pub fn forget_lanes(&mut self) {
        self.lanes.clear();
    }
}

impl Launcher for StreamOut {
    fn stream(
        &mut self,
        memory: &mut Memory,
        op: MemWriteOp,
        lane: usize,
        dword: u32,
        value: Word,
    ) -> Result<(), shader::Fault> {
        let index = buffer_of(op).ok_or(shader::Fault::Unbound(op.name(), 0))?;
        let place = self.lanes.get(lane).and_then(|places| places[index]);
        if let (Some(place), Some(buffer)) = (place, self.buffers[index]) {
            // A program may capture an output that it never wrote.
            memory.write_dword(buffer.span, place as usize + dword as usize * 4, value.or_garbage())?;
        }
        Ok(())
    }
}

fn buffer_of(op: MemWriteOp) -> Option<usize> {
    use MemWriteOp::*;
    match op {
        Stream0 | Stream0Buf0 | Stream1Buf0 | Stream2Buf0 | Stream3Buf0 => Some(0),
        Stream1 | Stream0Buf1 | Stream1Buf1 | Stream2Buf1 | Stream3Buf1 => Some(1),
        Stream2 | Stream0Buf2 | Stream1Buf2 | Stream2Buf2 | Stream3Buf2 => Some(2),
        Stream3 | Stream0Buf3 | Stream1Buf3 | Stream2Buf3 | Stream3Buf3 => Some(3),
        _ => None,
    }
}
