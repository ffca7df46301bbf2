//! The DMA ring. Its packets take the entries of the relocation list in turn, a source's before a destination's.

use std::ops::Range;

use tepui_r600::Generation;
use tepui_r600::stream::{DmaOp, DmaPacket, bits, dma_packets};

use super::surface::{Banking, Order, Place, Surface, Tiling};
use super::{Board, Cache, Fault, Memory, Refusal};

struct Engine<'a, 'm> {
    board: &'a Board,
    memory: &'a mut Memory<'m>,
    buffers: std::slice::Iter<'a, Range<u64>>,
}

pub fn execute(board: &Board, memory: &mut Memory, words: &[u32], buffers: &[Range<u64>]) -> Result<(), Refusal> {
    let mut engine = Engine { board, memory, buffers: buffers.iter() };
    dma_packets(board.generation(), words).try_for_each(|packet| {
        let packet = packet?;
        engine.packet(&packet).map_err(|fault| Refusal { at: packet.at, packet: Some(packet.op.name()), fault })
    })
}

impl Engine<'_, '_> {
    /// The address of an offset in the next buffer.
    fn relocate(&mut self, low: u32, high: u32) -> Result<u64, Fault> {
        let buffer = self.buffers.next().ok_or_else(|| Fault::Invalid("its address has no relocation".into()))?;
        let offset = u64::from(low) | u64::from(high & 0xff) << 32;
        let outside = || Fault::Outside(format!("offset {offset:#x} lies outside its buffer"));
        Some(buffer.start + offset).filter(|address| *address <= buffer.end).ok_or_else(outside)
    }

    fn packet(&mut self, packet: &DmaPacket) -> Result<(), Fault> {
        let (body, count) = (packet.body, packet.count as usize);
        match packet.op {
            DmaOp::Nop => Ok(()),
            DmaOp::Write => {
                let to = self.relocate(body[0] & !3, body[1])?;
                self.memory.put(to, &body[2..].iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
            }
            DmaOp::Fill => {
                let to = self.relocate(body[0] & !3, body[2] >> 16)?;
                self.memory.put(to, &body[1].to_le_bytes().repeat(count))
            }
            DmaOp::CopyDwords | DmaOp::CopyBytes => {
                let is_r600 = self.board.generation() == Generation::R600;
                let (to_high, from_high) = if is_r600 { (body[2] >> 16, body[2]) } else { (body[2], body[3]) };
                let unit = if packet.op == DmaOp::CopyBytes { 1 } else { 4 };
                let from = self.relocate(body[1] / unit * unit, from_high)?;
                let to = self.relocate(body[0] / unit * unit, to_high)?;
                self.memory.copy(from, to, count * unit as usize)
            }
            DmaOp::CopyTiled => self.copy_tiled(body, 4 * count),
        }
    }

    /// The linear side has the tiled one's pitch, and starts at the first element that is copied.
    fn copy_tiled(&mut self, body: &[u32], bytes: usize) -> Result<(), Fault> {
        let (surface, first, linear) = self.tiled_side(body)?;
        let untiles = body[1] >> 31 != 0;
        let mut places = [(body[0] << 8, body[0] >> 24), (linear[0] & !3, linear[1])];
        if !untiles {
            places.reverse();
        }
        let [from, to] = places.map(|(low, high)| self.relocate(low, high));
        let from = self.memory.open(from?, Cache::Direct, "the source")?;
        let to = self.memory.open(to?, Cache::Direct, "the destination")?;
        let size = surface.bytes as usize;
        let mut element = [0; 16];
        for index in 0..(bytes / size) as u32 {
            let (x, y) = ((first.x + index) % surface.pitch, first.y + (first.x + index) / surface.pitch);
            let tiled = surface.offset(Place { x, y: y % surface.height, slice: first.slice + y / surface.height }, 0);
            let linear = index as usize * size;
            let (source, destination) = if untiles { (tiled, linear) } else { (linear, tiled) };
            element[..size].copy_from_slice(self.memory.read(from, source, size)?);
            self.memory.write(to, destination, size)?.copy_from_slice(&element[..size]);
        }
        Ok(())
    }

    /// The surface, the first element in it, and the dwords of the linear address.
    fn tiled_side<'b>(&self, body: &'b [u32]) -> Result<(Surface, Place, &'b [u32]), Fault> {
        let field = |dword: usize, lowest, highest| bits(body[dword], lowest, highest);
        let (mut banking, mut order) = (Banking::default(), Order::Display);
        let (pitch_tiles, tiles, first) = if self.board.generation() < Generation::Evergreen {
            (
                field(1, 0, 9),
                field(2, 12, 31),
                Place { x: field(3, 3, 16), y: field(3, 17, 29), slice: field(2, 0, 10) },
            )
        } else {
            let (height, width, aspect) = (field(1, 21, 22), field(1, 18, 19), field(1, 16, 17));
            banking = Banking { banks: field(5, 25, 26), width, height, aspect, split: field(5, 21, 23) };
            order = if field(5, 28, 28) != 0 { Order::NonDisplay } else { order };
            (
                field(2, 0, 10),
                field(3, 0, 21),
                Place { x: field(4, 0, 13), y: field(5, 0, 13), slice: field(4, 18, 28) },
            )
        };
        let (pitch, bytes) = (8 * (pitch_tiles + 1), 1 << field(1, 24, 26));
        let height = 64 * (tiles + 1) / pitch;
        if bytes > 16 || height == 0 {
            return Err(Fault::Invalid(format!("no surface has {pitch}x{height} elements of {bytes} bytes")));
        }
        let tiling = Tiling::new(self.board, field(1, 27, 30), banking)?;
        let surface = Surface { pitch, height, bytes, samples: 1, order, tiling }.checked("the packet")?;
        Ok((surface, first, &body[body.len() - 2..]))
    }
}
