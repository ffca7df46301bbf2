//! Turns the offsets in a stream into addresses.
//!
//! Each address in a packet takes one of the `NOP`s that follow it, which holds the place of a buffer in the
//! relocation list.

use std::iter::Peekable;
use std::ops::Range;

use tepui_r600::Generation;
use tepui_r600::stream::{Malformed, Opcode, Packet, bits, packets, register_name};

use crate::card::{Fault, Refusal};

/// The dwords of an entry of the relocation list.
const ENTRY_DWORDS: u32 = 4;

/// A copy of the stream, with the addresses at which `buffers` lie.
pub fn relocate(generation: Generation, words: &[u32], buffers: &[Range<u64>]) -> Result<Vec<u32>, Refusal> {
    let mut patched = words.to_vec();
    let mut following = packets(generation, words).peekable();
    while let Some(packet) = following.next().transpose()? {
        let body = &mut patched[packet.at + 1..][..packet.body.len()];
        let outcome = Patcher { generation, buffers, following: &mut following, body }.packet(&packet);
        outcome.map_err(|fault| Refusal { at: packet.at, packet: Some(packet.opcode.name()), fault })?;
    }
    Ok(patched)
}

/// Whether a register takes a relocation, and if so whether that is added to it as an address.
fn relocation_of(generation: Generation, offset: u32) -> Option<bool> {
    let is_address = match offset {
        // CP_COHER_BASE, the rings, DB_HTILE_DATA_BASE, the constant buffers and stream-out.
        0x85f8 | 0x28014 | 0x28940..0x28a00 | 0x28ad8 | 0x28ae8 | 0x28af8 | 0x28b08 => true,
        0x8c40..0x8c70 => offset.is_multiple_of(8),
        // SX_MEMORY_EXPORT_BASE, which Cayman has moved.
        0x9010 => generation != Generation::Cayman,
        0x28358 => generation == Generation::Cayman,
        // Depth, colour with its two masks, and the programs.
        _ if generation < Generation::Evergreen => matches!(
            offset,
            0x2800c | 0x28040..0x28060 | 0x280c0..0x28100 | 0x28840 | 0x28858 | 0x2886c | 0x28880 | 0x28894
        ),
        // Colour targets. CB_COLOR_ATTRIB has one for the buffer's tiling.
        0x28c60..0x28eb0 => {
            let place = if offset < 0x28e40 { (offset - 0x28c60) % 0x3c } else { (offset - 0x28e40) % 0x1c };
            return matches!(place, 0 | 0x14 | 0x1c | 0x24).then_some(place != 0x14);
        }
        // Depth and stencil, the RATs' return buffers, and the rings and constants of tessellation and compute.
        0x28048..0x28058 | 0x28b9c..0x28bcc | 0x8df8 | 0x8e10 | 0x8e18 | 0x28f00..0x28f80 => true,
        _ => matches!(offset, 0x28840 | 0x2885c | 0x28874 | 0x2888c | 0x288a4 | 0x288b8 | 0x288d0),
    };
    is_address.then_some(true)
}

struct Patcher<'a, I: Iterator> {
    generation: Generation,
    buffers: &'a [Range<u64>],
    following: &'a mut Peekable<I>,
    body: &'a mut [u32],
}

impl<'w, I: Iterator<Item = Result<Packet<'w>, Malformed>>> Patcher<'_, I> {
    fn has_relocation(&mut self) -> bool {
        matches!(self.following.peek(), Some(Ok(Packet { opcode: Opcode::Nop, .. })))
    }

    fn buffer(&mut self, what: impl FnOnce() -> String) -> Result<Range<u64>, Fault> {
        let nop = self.has_relocation().then(|| self.following.next()).flatten().and_then(Result::ok);
        let buffer = nop.and_then(|nop| self.buffers.get((nop.body[0] / ENTRY_DWORDS) as usize));
        buffer.cloned().ok_or_else(|| Fault::Invalid(format!("{} has no relocation", what())))
    }

    /// An address in bytes, whose highest eight bits are the lowest of the dword `high`.
    fn add_to(&mut self, low: usize, high: usize, buffer: &Range<u64>) -> Result<u64, Fault> {
        let offset = u64::from(self.body[low]) | u64::from(self.body[high] & 0xff) << 32;
        let address = buffer.start + offset;
        if address > buffer.end {
            let size = buffer.end - buffer.start;
            return Err(Fault::Outside(format!("offset {offset:#x} lies outside its buffer of {size:#x} bytes")));
        }
        (self.body[low], self.body[high]) = (address as u32, self.body[high] & !0xff | (address >> 32) as u32);
        Ok(address)
    }

    fn address(&mut self, low: usize) -> Result<(), Fault> {
        let buffer = self.buffer(|| "its address".into())?;
        self.add_to(low, low + 1, &buffer).map(drop)
    }

    /// An address in units of 256 bytes.
    fn base(&mut self, index: usize, what: impl Fn() -> String) -> Result<(), Fault> {
        let buffer = self.buffer(&what)?;
        let address = buffer.start + (u64::from(self.body[index]) << 8);
        // One that is outside is harmless until it is used, so it is pointed at no buffer.
        self.body[index] = if address > buffer.end { 0 } else { (address >> 8) as u32 };
        Ok(())
    }

    fn packet(&mut self, packet: &Packet) -> Result<(), Fault> {
        use Opcode::*;
        let body = packet.body;
        match packet.opcode {
            SetConfigReg | SetContextReg => self.registers(packet),
            SetResource => self.resources(body),
            SetPredication if bits(body[1], 16, 18) != 0 => self.address(0),
            IndexBase | DrawIndex | MemWrite => self.address(0),
            DrawIndex2 | SetBase | EventWriteEop | EventWriteEos => self.address(1),
            EventWrite if body.len() == 3 => self.address(1),
            SetAppendCnt if body[0] & 3 == 3 => self.address(1),
            WaitRegMem if body[0] & 0x10 != 0 => self.address(1),
            SurfaceSync if body[1..3] != [!0, 0] => self.base(2, || "CP_COHER_BASE".into()),
            StrmoutBaseUpdate => self.base(1, || "its address".into()),
            CpDma => self.addresses([(bits(body[1], 29, 30) == 0, 0), (bits(body[1], 20, 21) == 0, 2)]),
            StrmoutBufferUpdate => self.addresses([(body[0] & 1 != 0, 1), (bits(body[0], 1, 2) == 2, 3)]),
            CopyDw => self.addresses([(body[0] & 1 != 0, 1), (body[0] & 2 != 0, 3)]),
            _ => Ok(()),
        }
    }

    fn addresses(&mut self, places: [(bool, usize); 2]) -> Result<(), Fault> {
        places.into_iter().filter(|&(is_address, _)| is_address).try_for_each(|(_, low)| self.address(low))
    }

    fn registers(&mut self, packet: &Packet) -> Result<(), Fault> {
        let generation = self.generation;
        for (index, (offset, _)) in (1..).zip(packet.registers()) {
            let name = || register_name(generation, offset);
            match relocation_of(generation, offset) {
                Some(true) => self.base(index, name)?,
                Some(false) => _ = self.buffer(name)?,
                None => {}
            }
        }
        Ok(())
    }

    fn resources(&mut self, body: &[u32]) -> Result<(), Fault> {
        let old = self.generation < Generation::Evergreen;
        let size = if old { 7 } else { 8 };
        if !(body.len() - 1).is_multiple_of(size) || !(body[0] as usize).is_multiple_of(size) {
            return Err(Fault::Invalid(format!("it does not set whole resources of {size} dwords")));
        }
        for first in (1..body.len()).step_by(size) {
            let name = || format!("resource {}", (body[0] as usize + first) / size);
            match body[first + size - 1] >> 30 {
                2 => {
                    self.base(first + 2, name)?;
                    // A multisampled texture has its FMASK in the place of its mipmaps, and may lack one.
                    let multisampled = !old && body[first] & 7 >= 6;
                    if !multisampled || body[first + 3] != 0 || self.has_relocation() {
                        self.base(first + 3, name)?;
                    }
                }
                3 => {
                    let buffer = self.buffer(name)?;
                    let room = buffer.end - self.add_to(first, first + 2, &buffer)?;
                    self.body[first + 1] = u64::from(body[first + 1]).min(room) as u32;
                }
                kind => return Err(Fault::invalid(format_args!("the type of {}", name()), kind)),
            }
        }
        Ok(())
    }
}
