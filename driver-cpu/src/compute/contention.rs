//! Finds out whether a kernel with atomics is quicker on one thread, where they need no lock and their cache
//! lines stay put. Only a trial can tell, since it depends on the data.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A trial may take as long as one launch for each thread, so this many times that go before the first.
const PATIENCE: u64 = 4;

pub struct Contention {
    /// Dispatches whose sizes are alike can be compared.
    size_class: u32,
    launches: u64,
    /// From start to end for each work-item, as last measured: on all threads, and on one.
    picoseconds: [Arc<AtomicU64>; 2],
}

impl Contention {
    pub fn new(size_class: u32) -> Self {
        Self { size_class, launches: 0, picoseconds: [0, u64::MAX].map(|time| Arc::new(time.into())) }
    }

    /// Whether the next launch is to have one thread, and where its time goes. The slower way is tried ever more seldom.
    pub fn choose(&mut self, items: u64, threads: usize) -> (bool, Arc<AtomicU64>) {
        let size_class = items.max(1).ilog(4);
        if size_class != self.size_class {
            *self = Self::new(size_class);
        }
        self.launches += 1;
        let [together, alone] = self.picoseconds.each_ref().map(|time| time.load(Relaxed));
        let is_trial = self.launches >= PATIENCE * threads as u64 && self.launches.is_power_of_two();
        let is_solo = threads == 1 || (alone < together) != is_trial;
        (is_solo, self.picoseconds[usize::from(is_solo)].clone())
    }
}
