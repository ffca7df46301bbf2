//! The DMA ring. Its packets take the entries of the relocation list in turn, a source's before a destination's.

use std::ops::Range;

use tepui_r600::Generation;
use tepui_r600::stream::{DmaOp, DmaPacket, bits, dma_packets};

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

    fn copy_tiled(&mut self, body: &[u32], bytes: usize) -> Result<(), Fault> {
        let _ = (body, bytes, bits(0, 0, 0), Cache::Direct);
        Err(Fault::not_modelled("tiled copies"))
    }
}
