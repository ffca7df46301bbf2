//! Keeps `fork` on one thread from catching another in the middle of changing what the child will use.
//!
//! Such a change is made under a [`hold`]. `fork` waits until no other thread has one, lets none begin, and then
//! runs the [hooks](on_fork). It takes no lock to do so, and so may be called at any time.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use crate::lock;

const NAP: Duration = Duration::from_micros(100);
const LEAST_PATIENCE: u64 = 100;

/// Of threads that have a hold. There are several, so that threads seldom share a cache line.
#[repr(align(64))]
struct Count(AtomicUsize);

static COUNTS: [Count; 16] = [const { Count(AtomicUsize::new(0)) }; _];
/// One more than the naps that the forking thread has taken, or zero if there is no such thread.
static WAITED: AtomicU64 = AtomicU64::new(0);
static IS_CLOSED: AtomicBool = AtomicBool::new(false);
static HOOKS: Mutex<Vec<Hook>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Parent,
    Child,
}

/// Runs before the fork, and gives what is to run after it.
pub type Hook = fn() -> After;
pub type After = Box<dyn FnOnce(Side)>;

/// It has no destructor, so that an `atexit` handler can still use it.
struct Thread {
    depth: Cell<usize>,
    count: Cell<Option<&'static AtomicUsize>>,
    after: Cell<Option<ManuallyDrop<Vec<After>>>>,
}

thread_local! {
    static THREAD: Thread = const { Thread { depth: Cell::new(0), count: Cell::new(None), after: Cell::new(None) } };
}

impl Thread {
    fn count(&self) -> &'static AtomicUsize {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let count = self.count.get().unwrap_or_else(|| &COUNTS[NEXT.fetch_add(1, Relaxed) % COUNTS.len()].0);
        self.count.set(Some(count));
        count
    }

    fn set_depth(&self, depth: usize) {
        match (self.depth.replace(depth), depth) {
            (0, 1..) => enter(self.count()),
            (1.., 0) => _ = self.count().fetch_sub(1, Release),
            _ => {}
        }
    }
}

#[inline]
pub fn is_waiting() -> bool {
    WAITED.load(Relaxed) != 0
}

fn enter(count: &AtomicUsize) {
    if is_waiting() {
        give_way();
    }
    count.fetch_add(1, SeqCst);
    while IS_CLOSED.load(SeqCst) {
        count.fetch_sub(1, SeqCst);
        std::thread::sleep(NAP);
        count.fetch_add(1, SeqCst);
    }
}

/// Not for ever, since a thread that has a hold may be waiting for this one. The patience doubles each time.
#[cold]
fn give_way() {
    let limit = 2 * WAITED.load(Relaxed) + LEAST_PATIENCE;
    while (1..limit).contains(&WAITED.load(Relaxed)) {
        std::thread::sleep(NAP);
    }
}

pub struct Hold(PhantomData<*const ()>);

/// A thread's first hold may wait, so it comes before any lock that a hook or another holder needs.
#[inline(never)]
#[must_use]
pub fn hold() -> Hold {
    THREAD.with(|thread| thread.set_depth(thread.depth.get() + 1));
    Hold(PhantomData)
}

impl Drop for Hold {
    #[inline(never)]
    fn drop(&mut self) {
        THREAD.with(|thread| thread.set_depth(thread.depth.get() - 1));
    }
}

/// Gives up this thread's holds while it sleeps, or calls the application.
pub fn outside<R>(action: impl FnOnce() -> R) -> R {
    struct Resume(usize);
    impl Drop for Resume {
        fn drop(&mut self) {
            THREAD.with(|thread| thread.set_depth(self.0));
        }
    }
    let _resume = Resume(THREAD.with(|thread| thread.depth.get()));
    THREAD.with(|thread| thread.set_depth(0));
    action()
}

/// The last hook to be added runs first, since it may need the earlier ones' work to go on.
pub fn on_fork(hook: Hook) {
    let _hold = hold();
    lock(&HOOKS).push(hook);
}

/// A child would wait for ever for a cell that another thread was filling.
#[inline]
pub fn get_or_init<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let _hold = hold();
        cell.get_or_init(make)
    })
}

/// A static that is made by [`get_or_init`].
pub struct Lazy<T>(OnceLock<T>, fn() -> T);

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self(OnceLock::new(), make)
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    fn deref(&self) -> &T {
        get_or_init(&self.0, self.1)
    }
}

/// As the library loads, because a `fork` that has begun misses a handler that is added later.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn register() {
        // SAFETY: the handlers are plain functions in a library that is never unloaded.
        unsafe { libc::pthread_atfork(Some(before), Some(after_in_parent), Some(after_in_child)) };
    }
    register
};

extern "C" fn before() {
    THREAD.with(|thread| {
        // From here on its holds do not count, and new ones do not wait.
        if thread.depth.replace(thread.depth.get() + 1) > 0 {
            thread.count().fetch_sub(1, SeqCst);
        }
        close();
        let hooks = lock(&HOOKS).clone();
        thread.after.set(Some(ManuallyDrop::new(hooks.iter().rev().map(|hook| hook()).collect())));
    });
}

fn close() {
    while WAITED.compare_exchange(0, 1, SeqCst, Relaxed).is_err() {
        std::thread::sleep(NAP);
    }
    loop {
        IS_CLOSED.store(true, SeqCst);
        if COUNTS.iter().all(|count| count.0.load(SeqCst) == 0) {
            return;
        }
        IS_CLOSED.store(false, SeqCst);
        std::thread::sleep(NAP);
        WAITED.fetch_add(1, Relaxed);
    }
}

extern "C" fn after_in_parent() {
    reopen(Side::Parent);
}

extern "C" fn after_in_child() {
    // Some threads may have been about to find it closed.
    COUNTS.iter().for_each(|count| count.0.store(0, SeqCst));
    reopen(Side::Child);
}

fn reopen(side: Side) {
    THREAD.with(|thread| {
        let Some(actions) = thread.after.take() else { return };
        ManuallyDrop::into_inner(actions).into_iter().rev().for_each(|action| action(side));
        if thread.depth.replace(thread.depth.get() - 1) > 1 {
            thread.count().fetch_add(1, SeqCst);
        }
        IS_CLOSED.store(false, SeqCst);
        WAITED.store(0, SeqCst);
    });
}
