//! A pass's chunks: runs of primitives that one thread each shades and bins.
//!
//! Workers follow the list while it is recorded, and its memory serves pass after pass, so a chunk costs the
//! recording thread no allocation and no lock.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use crate::arena::Held;
use crate::command::Piece;
use crate::geometry::{self, Bins};
use crate::lock;
use crate::pass::{MAX_STEPS, Scene};
use crate::pool::{Scratch, spin_while};
use crate::timing::{Part, Timer};

/// In primitives. A chunk's vertices should stay in the first-level cache, more or less.
pub const CHUNK_SIZE: u32 = 512;
/// What starting on a draw or an instance costs, in primitives.
pub const PIECE_COST: u32 = 8;
/// A pass that is all but full may take one more, and then closes its open one.
const CAPACITY: usize = MAX_STEPS + 2;
/// Of the bins that one list keeps for its next pass.
const MAX_SPARE_BYTES: usize = 24 << 20;

/// Aligned, since neighbours are written by different threads.
#[derive(Default)]
#[repr(align(64))]
pub struct Chunk {
    pieces: OnceLock<Held<[Piece]>>,
    bins: OnceLock<Bins>,
    /// What an earlier pass left.
    spare: Mutex<Bins>,
    spare_bytes: usize,
}

impl Chunk {
    pub fn pieces(&self) -> &[Piece] {
        self.pieces.get().expect("the chunk is recorded")
    }

    fn process(&self, scene: &Scene, scratch: &mut Scratch) -> &Bins {
        let process = || geometry::process(scene, self.pieces(), std::mem::take(&mut lock(&self.spare)), scratch);
        self.bins.get_or_init(process)
    }

    pub fn finished_bins(&self) -> Option<&Bins> {
        self.bins.get()
    }

    /// Some thread has begun the chunk.
    #[inline]
    pub fn bins(&self, scene: &Scene, scratch: &mut Scratch) -> &Bins {
        self.bins.get().unwrap_or_else(|| {
            let _timer = Timer::start(Part::Waiting);
            spin_while(|| self.bins.get().is_none());
            self.process(scene, scratch)
        })
    }
}

pub struct Chunks {
    slots: Box<[Chunk]>,
    /// How many may be begun while recording goes on.
    offered: AtomicUsize,
    begun: AtomicUsize,
    /// The errands that are taking what is offered, or are about to.
    followers: AtomicUsize,
    spare_bytes: usize,
}

impl Default for Chunks {
    fn default() -> Self {
        let (offered, begun, followers) = Default::default();
        Self { slots: (0..CAPACITY).map(|_| Chunk::default()).collect(), offered, begun, followers, spare_bytes: 0 }
    }
}

impl Chunks {
    pub fn slots(&self) -> &[Chunk] {
        &self.slots
    }

    pub fn record(&self, index: usize, pieces: Held<[Piece]>) {
        self.slots[index].pieces.get_or_init(|| pieces);
    }

    /// Lets workers begin the first `count`. One that a follower just misses is left to the pass's job.
    pub fn offer(self: &Arc<Self>, count: usize, scene: &Arc<Scene>) {
        self.offered.store(count, Ordering::Release);
        let pool = scene.shared.pool;
        if self.followers.load(Ordering::Relaxed) + 1 < pool.threads() {
            self.followers.fetch_add(1, Ordering::Relaxed);
            let (chunks, scene) = (self.clone(), scene.clone());
            pool.errand(move |scratch| {
                while chunks.process_next(chunks.offered.load(Ordering::Acquire), &scene, scratch) {}
                chunks.followers.fetch_sub(1, Ordering::Relaxed);
            });
        }
    }

    pub fn begun(&self) -> usize {
        self.begun.load(Ordering::Relaxed)
    }

    /// Returns false if all of the first `count` have been begun.
    pub fn process_next(&self, count: usize, scene: &Scene, scratch: &mut Scratch) -> bool {
        let claim = |begun| (begun < count).then_some(begun + 1);
        let index = self.begun.fetch_update(Ordering::Relaxed, Ordering::Relaxed, claim);
        index.map(|index| self.slots[index].process(scene, scratch)).is_ok()
    }

    /// Empties a list of `count` chunks, for another pass.
    pub fn reset(&mut self, count: usize) {
        for chunk in &mut self.slots[..count] {
            let bins = chunk.bins.take().unwrap_or_default();
            let keeps = self.spare_bytes - chunk.spare_bytes + bins.capacity() <= MAX_SPARE_BYTES;
            let bins = if keeps { bins } else { Bins::default() };
            self.spare_bytes = self.spare_bytes - chunk.spare_bytes + bins.capacity();
            *chunk = Chunk { spare_bytes: bins.capacity(), spare: Mutex::new(bins), ..Chunk::default() };
        }
        (self.offered, self.begun, self.followers) = Default::default();
    }
}
