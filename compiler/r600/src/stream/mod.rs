//! Command streams: the packets of the graphics ring and of the DMA ring, their listing, and their saved form.

mod dma;
mod listing;
mod packet;
mod saved;

pub use dma::{DmaOp, DmaPacket, dma_packets};
pub use listing::register_name;
pub use packet::{Malformed, Opcode, Packet, packets};
pub use saved::SavedStream;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ring {
    Graphics,
    Dma,
}

/// The bits from `lowest` to `highest`.
pub const fn bits(word: u32, lowest: u32, highest: u32) -> u32 {
    word >> lowest & u32::MAX >> (31 - (highest - lowest))
}
