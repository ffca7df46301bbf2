//! Writes a stream, and submits it with its buffers.

use tepui_r600::Chip;
use tepui_r600::registers::Register;
use tepui_r600::stream::Opcode;
use tepui_simulator::card::{Board, Card, Record, Ring, Submission};

pub const BUFFER_BYTES: usize = 1 << 16;

#[derive(Clone)]
pub struct Stream {
    pub chip: Chip,
    pub words: Vec<u32>,
    pub buffers: [Vec<u8>; 3],
}

impl Stream {
    pub fn new(chip: Chip) -> Self {
        Self { chip, words: Vec::new(), buffers: [(); 3].map(|()| vec![0; BUFFER_BYTES]) }
    }

    /// A packet, with a relocation for each of `buffers`.
    pub fn packet(&mut self, opcode: Opcode, body: &[u32], buffers: &[u32]) -> &mut Self {
        self.words.push(opcode.header(body.len()));
        self.words.extend(body);
        self.words.extend(buffers.iter().flat_map(|buffer| [Opcode::Nop.header(1), 4 * buffer]));
        self
    }

    /// Sets the registers from `first` on.
    pub fn set(&mut self, first: Register, values: &[u32], buffers: &[u32]) -> &mut Self {
        let generation = self.chip.generation();
        let offset = first.offset(generation).unwrap();
        let (opcode, window) = [Opcode::SetConfigReg, Opcode::SetContextReg, Opcode::SetResource]
            .into_iter()
            .filter_map(|opcode| Some((opcode, opcode.window(generation)?)))
            .find(|(_, window)| window.contains(&offset))
            .unwrap();
        self.packet(opcode, &[&[(offset - window.start) / 4], values].concat(), buffers)
    }

    pub fn submit_to(&mut self, ring: Ring, relocations: &[usize]) -> Result<Record, String> {
        let buffers = self.buffers.iter_mut().map(Vec::as_mut_slice).collect();
        let submission = Submission { ring, words: &self.words, buffers, relocations };
        let mut record = Record::default();
        let outcome = Card::new(Board::of(self.chip).unwrap()).submit(submission, &mut record);
        outcome.map(|()| record).map_err(|refusal| refusal.to_string())
    }

    pub fn submit(&mut self) -> Result<Record, String> {
        self.submit_to(Ring::Graphics, &[0, 1, 2])
    }

    #[track_caller]
    pub fn is_refused(&mut self, parts: &[&str]) {
        let message = self.submit().expect_err("the stream is refused");
        assert!(parts.iter().all(|part| message.contains(part)), "{}: {message}", self.chip);
    }

    pub fn dwords(&self, buffer: usize, count: usize) -> Vec<u32> {
        self.buffers[buffer].as_chunks().0[..count].iter().map(|&bytes| u32::from_le_bytes(bytes)).collect()
    }
}
