//! The packets of the DMA ring.

use super::{Malformed, bits};
use crate::Generation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DmaOp {
    Write,
    CopyDwords,
    CopyBytes,
    /// From linear to tiled, or back.
    CopyTiled,
    Fill,
    Nop,
}

impl DmaOp {
    pub fn name(self) -> &'static str {
        ["DMA_WRITE", "DMA_COPY", "DMA_COPY_BYTES", "DMA_COPY_TILED", "DMA_CONSTANT_FILL", "DMA_NOP"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct DmaPacket<'a> {
    pub at: usize,
    pub op: DmaOp,
    /// Of dwords, or of bytes for [`DmaOp::CopyBytes`].
    pub count: u32,
    pub body: &'a [u32],
}

/// The packets of a stream. They end after an error.
pub fn dma_packets(generation: Generation, words: &[u32]) -> impl Iterator<Item = Result<DmaPacket<'_>, Malformed>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let packet = packet_at(generation, words, at, *words.get(at)?).map_err(|reason| Malformed { at, reason });
        at = packet.as_ref().map_or(words.len(), |packet| at + 1 + packet.body.len());
        Some(packet)
    })
}

fn packet_at(generation: Generation, words: &[u32], at: usize, header: u32) -> Result<DmaPacket<'_>, String> {
    let old = generation < Generation::Evergreen;
    let (count, variant) =
        if old { (bits(header, 0, 15), bits(header, 20, 23) & 8) } else { (bits(header, 0, 19), bits(header, 20, 27)) };
    let (op, length) = match (header >> 28, variant) {
        (0x2, 0) => (DmaOp::Write, 2 + count as usize),
        (0x3, 0) => (DmaOp::CopyDwords, if generation == Generation::R600 { 3 } else { 4 }),
        (0x3, 0x40) => (DmaOp::CopyBytes, 4),
        (0x3, 8) => (DmaOp::CopyTiled, if old { 6 } else { 8 }),
        (0xd, _) if generation != Generation::R600 => (DmaOp::Fill, 3),
        (0xf, _) => (DmaOp::Nop, 0),
        (command, _) => return Err(format!("DMA packet {command:#x}, variant {variant:#x}, is unknown")),
    };
    let body = words.get(at + 1..at + 1 + length);
    Ok(DmaPacket { at, op, count, body: body.ok_or_else(|| format!("{} runs past the end of the stream", op.name()))? })
}
