//! A whole card: it is given command streams and memory, and executes them.
//!
//! `kernel` does what Linux does to a stream, and `processor` and `dma` execute its packets. Each submission starts
//! from the kernel's registers and with empty caches, since another process may have used the card in between.

mod board;
mod caches;
mod counters;
mod dma;
mod draw;
mod fault;
mod global_share;
mod gpu;
mod kernel;
mod memory;
mod output;
mod processor;
mod record;
mod registers;
mod sampler;
mod stage;
mod surface;

use std::time::Instant;

pub use board::Board;
use counters::Counters;
pub use fault::{Fault, Refusal};
use global_share::GlobalShare;
use gpu::{DrawCall, Gpu, Indices};
use memory::{Cache, Memory, Span};
pub use record::{Record, Work};
use registers::Registers;
use stage::{Launcher, Programs, Stage, StageKind};
pub use tepui_r600::stream::Ring;

/// The rate of the card's timestamps.
pub const CLOCK_KHZ: u32 = 27_000;

pub struct Card {
    board: Board,
    start: Registers,
    counters: Counters,
    shared: GlobalShare,
    programs: Programs,
    clock: Clock,
}

pub struct Submission<'a> {
    pub ring: Ring,
    pub words: &'a [u32],
    /// The contents of each buffer that it names.
    pub buffers: Vec<&'a mut [u8]>,
    /// For each entry of its relocation list, which of the buffers it is.
    pub relocations: &'a [usize],
}

#[derive(Clone, Copy)]
struct Clock(Instant);

impl Clock {
    fn ticks(self) -> u64 {
        (self.0.elapsed().as_nanos() * u128::from(CLOCK_KHZ) / 1_000_000) as u64
    }
}

impl Card {
    pub fn new(board: Board) -> Self {
        let (counters, shared, programs) = Default::default();
        Self {
            board,
            start: kernel::start_registers(board.generation()),
            counters,
            shared,
            programs,
            clock: Clock(Instant::now()),
        }
    }

    pub fn timestamp(&self) -> u64 {
        self.clock.ticks()
    }

    /// Executes a stream to its end, or to the packet that is refused. `record` gets what was done until then.
    pub fn submit(&mut self, submission: Submission, record: &mut Record) -> Result<(), Refusal> {
        let Submission { ring, words, buffers, relocations } = submission;
        let memory = Memory::new(buffers.into_iter().map(|bytes| &mut *bytes).collect());
        let mut memory = memory.map_err(|fault| Refusal { at: 0, packet: None, fault })?;
        let addresses = relocations.iter().map(|&buffer| memory.extent(buffer)).collect::<Vec<_>>();
        if ring == Ring::Dma {
            return dma::execute(&self.board, &mut memory, words, &addresses);
        }
        let words = kernel::relocate(self.board.generation(), words, &addresses)?;
        let gpu = Gpu {
            board: self.board,
            registers: self.start.clone(),
            memory,
            counters: &mut self.counters,
            shared: &mut self.shared,
            programs: &mut self.programs,
            core: stage::core(),
            record,
        };
        processor::execute(gpu, self.clock, &words)
    }
}
