//! A stream that is being written: what its registers hold, its barriers and its copies.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_r600::{Chip, Generation};
use tepui_radeon::{Card, Memory, Stream, Submission, Use};

use crate::emit::{Emit, Event, Packed, Run};

/// The most that one packet copies.
pub const MOST_COPIED_BYTES: usize = (1 << 21) - 8;
/// Enough for a barrier, a copy and the waits after it.
pub const COPY_DWORDS: usize = 64;
const REMEMBERED: usize = 1024;

pub struct Commands {
    pub stream: Stream,
    chip: Chip,
    generation: Generation,
    run: Run,
    /// The offsets and values of registers, by the low bits of their offsets.
    remembered: Box<[(u32, u32); REMEMBERED]>,
    /// The border colours that have been set, by their samplers.
    pub borders: FxHashMap<u32, [u32; 4]>,
}

impl Commands {
    pub fn new(card: &Arc<Card>, chip: Chip) -> Self {
        let remembered = Box::new([(0, 0); REMEMBERED]);
        let (run, borders) = Default::default();
        Self { stream: Stream::new(card), chip, generation: chip.generation(), run, remembered, borders }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stream.words.is_empty()
    }

    /// Sets a register unless it holds that value. Nothing else may set it after the first such call in a stream.
    #[inline]
    pub fn update(&mut self, register: Register, value: u32) {
        if let Some(offset) = register.offset(self.generation)
            && std::mem::replace(&mut self.remembered[offset as usize / 4 % REMEMBERED], (offset, value))
                != (offset, value)
        {
            self.set_at(offset, value);
        }
    }

    #[inline]
    pub fn update_float(&mut self, register: Register, value: f32) {
        self.update(register, value.to_bits());
    }

    pub fn append(&mut self, packed: &Packed) {
        let start = self.stream.words.len();
        self.stream.words.extend_from_slice(&packed.words);
        for (at, memory, usage) in &packed.relocations {
            self.stream.words[start + at] = self.stream.add(memory, *usage);
        }
    }

    /// Ends the stream by `end`. Other programs' streams run before the next, so no register is known then.
    pub fn restart(&mut self, end: impl FnOnce(&mut Stream) -> Arc<Submission>) -> Arc<Submission> {
        self.run = Run::default();
        self.remembered.fill((0, 0));
        self.borders.clear();
        end(&mut self.stream)
    }

    /// Whatever follows starts after all before it, and sees all that they wrote.
    pub fn barrier(&mut self) {
        let (chip, is_r600) = (self.chip, self.generation == Generation::R600);
        self.wait_until_idle();
        if !is_r600 {
            self.event(Event::FlushColorMetadata);
            self.event(Event::FlushDepthMetadata);
        }
        self.event(Event::FlushAndInvalidate);
        let readers = fields!(
            self.generation,
            CP_COHER_CNTL { TC_ACTION_ENA: 1, VC_ACTION_ENA: chip.has_vertex_cache(), SH_ACTION_ENA: 1 }
        );
        // The first generation's targets are flushed by the event alone, since waiting for them here is faulty.
        let writers = match chip {
            Chip::Rv670 | Chip::Rs780 | Chip::Rs880 => {
                fields!(self.generation, CP_COHER_CNTL { DEST_BASE_0_ENA: 1, CB_DEST_BASE_ENA: 2 })
            }
            _ if is_r600 => 0,
            _ => fields!(
                self.generation,
                CP_COHER_CNTL {
                    SO_DEST_BASE_ENA: 0xf,
                    CB_DEST_BASE_ENA: 0xff,
                    CB8_DEST_BASE_ENA: 0xf,
                    DB_DEST_BASE_ENA: 1,
                    FULL_CACHE_ENA: 1,
                    CB_ACTION_ENA: 1,
                    DB_ACTION_ENA: 1,
                    SMX_ACTION_ENA: 1
                }
            ),
        };
        const POLL_INTERVAL: u32 = 10;
        self.packet(Opcode::SurfaceSync, &[readers | writers, u32::MAX, 0, POLL_INTERVAL]);
    }

    /// Copies up to [`MOST_COPIED_BYTES`] past the caches. Later packets wait for it, but for the fetching of indices.
    pub fn copy(&mut self, from: &Arc<Memory>, source: usize, to: &Arc<Memory>, target: usize, bytes: usize) {
        const WAITS: u32 = 1 << 31;
        let [source, target] = [from.offset() + source as u64, to.offset() + target as u64];
        self.packet(Opcode::CpDma, &[source as u32, WAITS, target as u32, 0, bytes as u32]);
        self.relocate(from, Use::Read);
        self.relocate(to, Use::Write);
        if self.generation == Generation::R600 {
            put!(self, WAIT_UNTIL { WAIT_CP_DMA_IDLE: 1 });
        }
    }
}

impl Emit for Commands {
    #[inline]
    fn generation(&self) -> Generation {
        self.generation
    }

    #[inline]
    fn words(&mut self) -> (&mut Vec<u32>, &mut Run) {
        (&mut self.stream.words, &mut self.run)
    }

    #[inline]
    fn relocate(&mut self, memory: &Arc<Memory>, usage: Use) {
        let relocation = self.stream.add(memory, usage);
        self.packet(Opcode::Nop, &[relocation]);
    }
}
