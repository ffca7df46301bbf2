//! Transform feedback: the buffers that draws add to, and the counts of their primitives.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tepui_pipe::{self as pipe, BufferRange};

use crate::abi::{Address, STREAMS};
use crate::arena::Held;
use crate::program::CapturedWord;
use crate::query::Query;

/// Draws that record are shaded before they return, so its counts are always up to date.
pub struct Recorder {
    pub buffers: Vec<BufferRange>,
    /// By stream.
    pub vertices: [AtomicU64; STREAMS],
}

impl pipe::Recorder for Recorder {}

/// What one draw records and counts.
#[derive(Default)]
pub struct Tally {
    pub starts: Option<Held<[Address]>>,
    /// By stream: the vertices that earlier draws recorded, and how many more primitives fit.
    pub before: [u64; STREAMS],
    pub room: [u64; STREAMS],
    /// By stream, the primitives that a geometry shader has made so far.
    pub made: [AtomicU64; STREAMS],
    /// Told of those of the first stream.
    pub generated: Option<Held<Query>>,
}

impl Tally {
    /// Gives the number of the first of `count` more primitives from a geometry shader.
    pub fn add(&self, stream: usize, count: u64) -> u64 {
        if let Some(query) = self.generated.filter(|_| stream == 0) {
            query.value.fetch_add(count, Relaxed);
        }
        self.made[stream].fetch_add(count, Relaxed)
    }

    /// Records the draw's primitive with this number in its stream, if it fits. No other has that number.
    pub fn write<'a>(
        &self,
        words: &[CapturedWord],
        stream: usize,
        number: u64,
        corners: impl ExactSizeIterator<Item = &'a [u32]>,
    ) {
        let Some(starts) = self.starts.filter(|_| number < self.room[stream]) else { return };
        let first = (self.before[stream] + number * corners.len() as u64) as usize;
        for (place, vertex) in (first..).zip(corners) {
            for captured in words.iter().filter(|captured| captured.stream == stream) {
                let target = starts[captured.buffer].plus(place * captured.stride + captured.offset).pointer();
                // SAFETY: `room` keeps it inside the buffer, and no other primitive has this place.
                unsafe { target.cast::<u32>().write_unaligned(vertex[captured.word]) };
            }
        }
    }
}
