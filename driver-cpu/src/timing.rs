//! Where each frame's time goes, for `TEPUI_DUMP=frames`.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub enum Part {
    Geometry,
    Tiles,
    /// Blits, mipmaps, uploads and read-backs.
    Copies,
    Compiling,
    /// Holding a lock that all threads share, or ending a job, which the next waits for.
    Locked,
    Waiting,
}

static IS_ON: AtomicBool = AtomicBool::new(false);
/// By [`Part`], over all threads.
static NANOSECONDS: [AtomicU64; 6] = [const { AtomicU64::new(0) }; 6];

thread_local! {
    /// What this thread is doing, and since when. In no part, it runs the program or records its calls.
    static DOING: Cell<(Option<Part>, Instant)> = Cell::new((None, Instant::now()));
    /// When its frame began, and how much of that it has spent in no part.
    static FRAME: Cell<(Instant, Duration)> = Cell::new((DOING.get().1, Duration::ZERO));
}

pub fn turn_on() {
    IS_ON.store(true, Relaxed);
    FRAME.get();
}

/// Gives what the thread did until now.
#[cold]
fn switch_to(next: Option<Part>) -> Option<Part> {
    let now = Instant::now();
    let (last, since) = DOING.replace((next, now));
    match last {
        Some(part) => _ = NANOSECONDS[part as usize].fetch_add((now - since).as_nanos() as u64, Relaxed),
        None => FRAME.set((FRAME.get().0, FRAME.get().1 + (now - since))),
    }
    last
}

/// Counts the time until it is dropped, but for that of other timers meanwhile.
pub struct Timer(Option<Option<Part>>);

impl Timer {
    #[inline]
    pub fn start(part: Part) -> Self {
        Self(IS_ON.load(Relaxed).then(|| switch_to(Some(part))))
    }
}

impl Drop for Timer {
    #[inline]
    fn drop(&mut self) {
        if let Some(outer) = self.0 {
            switch_to(outer);
        }
    }
}

/// A lock that counts as [`Part::Locked`] while it is held.
pub struct Locked<'a, T> {
    guard: MutexGuard<'a, T>,
    _timer: Timer,
}

impl<'a, T> Locked<'a, T> {
    #[inline]
    pub fn new(mutex: &'a Mutex<T>) -> Self {
        Self { guard: crate::lock(mutex), _timer: Timer::start(Part::Locked) }
    }

    /// Stops the count.
    pub fn into_guard(self) -> MutexGuard<'a, T> {
        self.guard
    }
}

impl<T> Deref for Locked<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.guard
    }
}

impl<T> DerefMut for Locked<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.guard
    }
}

/// The program has just waited for its picture.
pub fn end_frame(threads: usize) {
    if !IS_ON.load(Relaxed) || NANOSECONDS[Part::Tiles as usize].load(Relaxed) == 0 {
        return;
    }
    switch_to(None);
    let (start, serial) = FRAME.get();
    let [whole, serial] = [start.elapsed(), serial].map(|time| time.as_secs_f64() * 1e3);
    let [geometry, tiles, copies, compiling, locked, _] =
        NANOSECONDS.each_ref().map(|time| time.swap(0, Relaxed) as f64 / 1e6);
    let idle = (threads as f64 * whole - serial - locked - geometry - tiles - copies - compiling).max(0.0);
    let line = format!(
        "tepui: frame {whole:.3} ms: serial {serial:.3}, locked {locked:.3}, geometry {geometry:.3}, tiles {tiles:.3}, \
         copies {copies:.3}, compiling {compiling:.3}, idle {idle:.3}\n"
    );
    // Each write may wake a reader that takes a core, so there is only one, and it belongs to no frame.
    eprint!("{line}");
    switch_to(None);
    FRAME.set((DOING.get().1, Duration::ZERO));
}
