//! Commands with the memory that they use, and their submission.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::kernel::{Chunk, Relocation, Submit};
use crate::{Card, Domain, Memory, Result};

/// The kernel copies streams to a pool that all programs share, which holds 16 of this size.
const MOST_DWORDS: usize = 16 << 10;
/// The command processor reads this many dwords at a time.
const FETCH_DWORDS: usize = 8;
const FILLER: u32 = 0x8000_0000;
/// The packets say how surfaces are tiled, not the buffer objects.
const KEEP_TILING_FLAGS: u32 = 1;
const GRAPHICS_RING: u32 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Read,
    /// And perhaps read.
    Write,
}

struct Held {
    memory: Arc<Memory>,
    relocation: u32,
    usage: Use,
}

/// One stream's fate, which exists before it is submitted.
pub struct Submission {
    card: Arc<Card>,
    serial: OnceLock<Result<u64>>,
}

impl Submission {
    /// Whether it is over: finished or refused. It is not while its stream is still being written.
    pub fn wait(&self, timeout: Option<Duration>) -> bool {
        self.serial.get().is_some_and(|serial| serial.map_or(true, |serial| self.card.queue.wait(serial, timeout)))
    }

    pub fn error(&self) -> Option<crate::Error> {
        self.serial.get()?.err()
    }
}

pub struct Stream {
    pub words: Vec<u32>,
    /// By the address of the [`Memory`].
    held: FxHashMap<usize, Held>,
    relocations: Vec<Relocation>,
    by_handle: FxHashMap<u32, u32>,
    /// Bytes that are left of the budgets for GTT and VRAM.
    spare: [i64; 2],
    submission: Arc<Submission>,
}

impl Stream {
    pub fn new(card: &Arc<Card>) -> Self {
        Self {
            words: Vec::new(),
            held: FxHashMap::default(),
            relocations: Vec::new(),
            by_handle: FxHashMap::default(),
            spare: budgets(card),
            submission: Arc::new(Submission { card: card.clone(), serial: OnceLock::new() }),
        }
    }

    /// What the commands so far will be part of.
    pub fn submission(&self) -> &Arc<Submission> {
        &self.submission
    }

    /// Whether so many more dwords fit, and the memory so far is within the budget.
    #[inline]
    pub fn has_room(&self, dwords: usize) -> bool {
        self.words.len() + dwords + FETCH_DWORDS <= MOST_DWORDS && self.spare[0] | self.spare[1] >= 0
    }

    /// Lists memory, and gives the word that names it in a relocation.
    #[inline]
    pub fn add(&mut self, memory: &Arc<Memory>, usage: Use) -> u32 {
        match self.held.get(&(Arc::as_ptr(memory) as usize)) {
            Some(held) if held.usage >= usage => held.relocation,
            _ => self.hold(memory, usage),
        }
    }

    fn hold(&mut self, memory: &Arc<Memory>, usage: Use) -> u32 {
        let index = self.list(memory);
        let relocation = &mut self.relocations[index as usize];
        if usage == Use::Write {
            relocation.write_domain = relocation.read_domains;
        }
        let relocation = index * (size_of::<Relocation>() / 4) as u32;
        self.held.insert(Arc::as_ptr(memory) as usize, Held { memory: memory.clone(), relocation, usage });
        relocation
    }

    fn list(&mut self, memory: &Memory) -> u32 {
        let object = &memory.block.object;
        *self.by_handle.entry(object.handle).or_insert_with(|| {
            self.spare[usize::from(object.domain == Domain::Vram)] -= object.size as i64;
            let read_domains = object.domain as u32;
            self.relocations.push(Relocation { handle: object.handle, read_domains, write_domain: 0, priority: 0 });
            self.relocations.len() as u32 - 1
        })
    }

    /// How the commands so far use some memory.
    pub fn usage(&self, memory: &Arc<Memory>) -> Option<Use> {
        self.held.get(&(Arc::as_ptr(memory) as usize)).map(|held| held.usage)
    }

    /// Hands the commands to the kernel, and starts again whether or not it takes them.
    pub fn submit(&mut self) -> Arc<Submission> {
        let card = self.submission.card.clone();
        let serial = self.send(&card);
        self.finish(serial)
    }

    /// Drops the commands, as if the kernel had refused them.
    pub fn abandon(&mut self, error: crate::Error) -> Arc<Submission> {
        self.finish(Err(error))
    }

    fn finish(&mut self, serial: Result<u64>) -> Arc<Submission> {
        let card = self.submission.card.clone();
        self.submission.serial.get_or_init(|| serial);
        self.words.clear();
        self.held.clear();
        self.relocations.clear();
        self.by_handle.clear();
        self.spare = budgets(&card);
        std::mem::replace(&mut self.submission, Arc::new(Submission { card, serial: OnceLock::new() }))
    }

    fn send(&mut self, card: &Card) -> Result<u64> {
        let fence = card.allocate_fence()?;
        self.list(&fence);
        self.words.resize(self.words.len().next_multiple_of(FETCH_DWORDS), FILLER);
        card.queue.push(fence, |serial| {
            let flags = [KEEP_TILING_FLAGS, GRAPHICS_RING];
            let chunks = [
                Chunk::new(Chunk::COMMANDS, &self.words),
                Chunk::new(Chunk::RELOCATIONS, &self.relocations),
                Chunk::new(Chunk::FLAGS, &flags),
            ];
            let addresses = chunks.each_ref().map(|chunk| std::ptr::from_ref(chunk) as u64);
            let mut request = Submit { chunk_count: 3, chunks: addresses.as_ptr() as u64, ..Submit::default() };
            // SAFETY: the chunks and their data outlive the call, and have the lengths that are given.
            unsafe { card.node.call_with_pointers(&mut request) }?;
            let release = |(_, Held { memory, usage, .. })| {
                memory.last_use.store(serial, Ordering::Release);
                if usage == Use::Write {
                    memory.last_write.store(serial, Ordering::Release);
                }
                memory
            };
            Ok(self.held.drain().map(release).collect())
        })
    }
}

fn budgets(card: &Card) -> [i64; 2] {
    [Domain::Gtt, Domain::Vram].map(|domain| card.budget(domain) as i64)
}
