//! The caches hold no data here. Each line of memory remembers who wrote and read it, and when, which tells whether
//! a card might have given old bytes.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

const LINE_BYTES: usize = 32;

/// The way by which a unit reaches memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cache {
    /// None: the command processor, the DMA engines and the index fetcher. The rings between stages count as such,
    /// since the hardware keeps them coherent.
    Direct,
    Color,
    Depth,
    StreamOut,
    Texture,
    Vertex,
    /// Instructions and constants.
    Shader,
}

impl Cache {
    fn name(self) -> &'static str {
        ["memory", "colour", "depth", "stream-out", "texture", "vertex", "shader"][self as usize]
    }
}

/// The clock advances at each packet and each flush.
#[derive(Default)]
pub struct Caches {
    now: u32,
    /// All that a cache did before this time is gone from it.
    emptied: [u32; 7],
}

impl Caches {
    pub fn tick(&mut self) {
        self.now += 1;
    }

    /// Writes back what a cache holds, and forgets it.
    pub fn flush(&mut self, cache: Cache) {
        self.now += 1;
        self.emptied[cache as usize] = self.now;
    }
}

#[derive(Clone, Copy, Default)]
struct Line {
    written: Option<(Cache, u32)>,
    /// The last cache to read it, and whether it has been written since.
    read: Option<(Cache, u32, bool)>,
}

/// Lines are made a page at a time, since most of a buffer is not touched by most submissions.
const PAGE_LINES: usize = 512;

/// What has happened to one buffer in this submission.
pub struct History {
    pages: Vec<OnceCell<Box<[Cell<Line>]>>>,
}

impl History {
    pub fn new(bytes: usize) -> Self {
        Self { pages: vec![OnceCell::new(); bytes.div_ceil(LINE_BYTES * PAGE_LINES)] }
    }

    #[inline]
    fn lines(&self, bytes: Range<usize>) -> impl Iterator<Item = &Cell<Line>> {
        let lines = if bytes.is_empty() { 0..0 } else { bytes.start / LINE_BYTES..bytes.end.div_ceil(LINE_BYTES) };
        lines.map(|line| {
            let page = self.pages[line / PAGE_LINES].get_or_init(|| vec![Cell::default(); PAGE_LINES].into());
            &page[line % PAGE_LINES]
        })
    }

    #[inline]
    pub fn read(&self, caches: &Caches, reader: Cache, bytes: Range<usize>) -> Result<(), String> {
        let holds = |cache: Cache, since| cache != Cache::Direct && caches.emptied[cache as usize] <= since;
        for cell in self.lines(bytes) {
            let line = cell.get();
            // A draw may read a pixel and then write it, while it has already written others of that line.
            if let Some((writer, time)) = line.written
                && writer != reader
                && time != caches.now
            {
                if holds(writer, time) {
                    return Err(format!("the {} cache was not flushed after it was written", writer.name()));
                }
                if line.read.is_some_and(|(cache, time, outdated)| outdated && cache == reader && holds(cache, time)) {
                    return Err(format!("the {} cache was not invalidated after it was written", reader.name()));
                }
            }
            if matches!(reader, Cache::Texture | Cache::Vertex | Cache::Shader) {
                cell.set(Line { read: Some((reader, caches.now, false)), ..line });
            }
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, caches: &Caches, writer: Cache, bytes: Range<usize>) {
        for cell in self.lines(bytes) {
            let read = cell.get().read.map(|(cache, time, _)| (cache, time, true));
            cell.set(Line { written: Some((writer, caches.now)), read });
        }
    }
}
