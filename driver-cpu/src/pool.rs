//! The process's worker threads and their queue.
//!
//! Jobs run in the order submitted, the tasks of each in parallel. Errands run at any time, and
//! first. A thread that waits does work too, so there is one worker fewer than there are threads to
//! use, and none starts until there is work worth sharing.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use tepui_pipe::float_mode;

use crate::geometry::GeometryScratch;
use crate::lock;
use crate::raster::BlockList;
use crate::variant::KernelArena;

/// Work comes in bursts, and waking from sleep takes about this long.
const SPIN: Duration = Duration::from_micros(150);
/// Beyond this many jobs, the submitter helps instead of adding more.
const MAX_BACKLOG: u64 = 16;

/// Jobs are numbered from 1.
pub type Ticket = u64;

/// What a thread reuses from task to task.
#[derive(Default)]
pub struct Scratch {
    pub arena: KernelArena,
    pub geometry: GeometryScratch,
    pub blocks: BlockList,
}

type Errand = Box<dyn FnOnce(&mut Scratch) + Send>;
type Task = Box<dyn Fn(usize, &mut Scratch) + Send + Sync>;

struct Job {
    task: Task,
    count: usize,
    claimed: AtomicUsize,
    finished: AtomicUsize,
}

enum Work {
    Errand(Errand),
    Job(Arc<Job>),
}

#[derive(Default)]
struct Queue {
    errands: VecDeque<Errand>,
    jobs: VecDeque<Arc<Job>>,
    submitted: Ticket,
    workers: usize,
    busy: usize,
    sleeping: usize,
    spare: Vec<Scratch>,
}

impl Queue {
    fn take(&mut self) -> Option<Work> {
        let open = |job: &&Arc<Job>| job.claimed.load(Ordering::Relaxed) < job.count;
        self.errands.pop_front().map(Work::Errand).or_else(|| self.jobs.front().filter(open).cloned().map(Work::Job))
    }
}

pub struct Pool {
    threads: usize,
    queue: Mutex<Queue>,
    wake: Condvar,
    /// Counts changes to the queue, for threads that spin.
    changes: AtomicU64,
    completed: AtomicU64,
}

static POOL: OnceLock<Pool> = OnceLock::new();

impl Pool {
    /// The first caller chooses the number of threads.
    pub fn get(threads: impl FnOnce() -> usize) -> &'static Self {
        POOL.get_or_init(|| {
            // SAFETY: the handlers are plain functions in a library that is never unloaded.
            unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork_in_parent), Some(after_fork_in_child)) };
            let (changes, completed) = Default::default();
            Self { threads: threads(), queue: Mutex::default(), wake: Condvar::new(), changes, completed }
        })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Work that a later job would otherwise do itself, so it is dropped if there are no workers.
    pub fn errand(&'static self, errand: impl FnOnce(&mut Scratch) + Send + 'static) {
        let mut queue = lock(&self.queue);
        self.hire(&mut queue);
        if queue.workers > 0 {
            queue.errands.push_back(Box::new(errand));
            self.announce(queue);
        }
    }

    /// Runs `task` for each index below `count`. A `small` job is done at once if its turn has come.
    pub fn submit(
        &'static self,
        count: usize,
        small: bool,
        task: impl Fn(usize, &mut Scratch) + Send + Sync + 'static,
    ) -> Ticket {
        self.push(count, small, Box::new(task))
    }

    fn push(&'static self, count: usize, small: bool, task: Task) -> Ticket {
        let mut queue = lock(&self.queue);
        if count == 0 {
            return queue.submitted;
        }
        let mut inline = small && queue.jobs.is_empty();
        queue.jobs.push_back(Arc::new(Job { task, count, claimed: 0.into(), finished: 0.into() }));
        queue.submitted += 1;
        let ticket = queue.submitted;
        if inline {
            drop(queue);
        } else {
            self.hire(&mut queue);
            inline = queue.workers == 0;
            self.announce(queue);
        }
        self.wait(if inline { ticket } else { ticket.saturating_sub(MAX_BACKLOG) });
        ticket
    }

    /// As [`Self::submit`] and then [`Self::wait`], for a task that borrows.
    pub fn run(&'static self, count: usize, task: impl Fn(usize) + Sync) {
        struct Borrowed(*const (dyn Fn(usize) + Sync));
        // SAFETY: it points to something `Sync`.
        unsafe impl Send for Borrowed {}
        // SAFETY: as above.
        unsafe impl Sync for Borrowed {}
        // SAFETY: only the lifetime changes, and no task is called once the wait below is over.
        let task =
            Borrowed(unsafe { std::mem::transmute::<&(dyn Fn(usize) + Sync), &'static (dyn Fn(usize) + Sync)>(&task) });
        self.wait(self.submit(count, false, move |index, _| {
            let task = &task;
            // SAFETY: as above.
            unsafe { (*task.0)(index) }
        }));
    }

    pub fn is_done(&self, ticket: Ticket) -> bool {
        self.completed.load(Ordering::Acquire) >= ticket
    }

    pub fn wait(&self, ticket: Ticket) {
        self.work_until(|| self.is_done(ticket));
    }

    /// Waits without helping, since a task might outlast the deadline.
    pub fn wait_until(&self, ticket: Ticket, deadline: Instant) -> bool {
        loop {
            let seen = self.changes.load(Ordering::Acquire);
            if self.is_done(ticket) || Instant::now() >= deadline {
                return self.is_done(ticket);
            }
            self.idle(seen, Some(deadline));
        }
    }

    /// Does something that a `fork` on another thread must not catch half done.
    pub fn without_fork<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Busy<'a>(&'a Pool);
        impl Drop for Busy<'_> {
            fn drop(&mut self) {
                lock(&self.0.queue).busy -= 1;
            }
        }
        lock(&self.queue).busy += 1;
        let _busy = Busy(self);
        work()
    }

    /// Does a piece of work on this thread, out of turn.
    pub fn with_scratch(&self, work: impl FnOnce(&mut Scratch)) {
        let scratch = lock(&self.queue).spare.pop();
        let (mut scratch, _mode) = (scratch.unwrap_or_default(), float_mode::Guard::new());
        work(&mut scratch);
        lock(&self.queue).spare.push(scratch);
    }

    fn hire(&'static self, queue: &mut Queue) {
        while queue.workers + 1 < self.threads && spawn(move || self.work_until(|| false)) {
            queue.workers += 1;
        }
    }

    fn announce(&self, queue: MutexGuard<'_, Queue>) {
        self.changes.fetch_add(1, Ordering::Release);
        let sleeping = queue.sleeping;
        drop(queue);
        if sleeping > 0 {
            self.wake.notify_all();
        }
    }

    fn work_until(&self, done: impl Fn() -> bool) {
        if done() {
            return;
        }
        self.with_scratch(|scratch| {
            loop {
                let mut queue = lock(&self.queue);
                let seen = self.changes.load(Ordering::Relaxed);
                if done() {
                    return;
                }
                let work = queue.take();
                queue.busy += usize::from(work.is_some());
                drop(queue);
                match work {
                    None => self.idle(seen, None),
                    Some(Work::Errand(errand)) => {
                        guarded(|| errand(scratch));
                        lock(&self.queue).busy -= 1;
                    }
                    Some(Work::Job(job)) => self.work_on(job, scratch),
                }
            }
        });
    }

    fn work_on(&self, job: Arc<Job>, scratch: &mut Scratch) {
        let claims = std::iter::repeat_with(|| job.claimed.fetch_add(1, Ordering::Relaxed));
        let ran =
            claims.take_while(|&index| index < job.count).map(|index| guarded(|| (job.task)(index, scratch))).count();
        if ran > 0 && job.finished.fetch_add(ran, Ordering::AcqRel) + ran == job.count {
            let mut queue = lock(&self.queue);
            queue.jobs.pop_front();
            self.completed.fetch_add(1, Ordering::Release);
            self.announce(queue);
        }
        // Dropping a job takes locks, which a fork must not find held.
        drop(job);
        lock(&self.queue).busy -= 1;
    }

    /// Returns once the queue has changed since `seen`, or earlier.
    fn idle(&self, seen: u64, deadline: Option<Instant>) {
        let unchanged = || self.changes.load(Ordering::Acquire) == seen;
        if spin_while(unchanged) {
            return;
        }
        let mut queue = lock(&self.queue);
        if unchanged() {
            queue.sleeping += 1;
            let limit = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            self.wake.wait_timeout(queue, limit).unwrap_or_else(PoisonError::into_inner).0.sleeping -= 1;
        }
    }
}

/// Returns whether `waiting` became false before it was time to sleep instead.
pub fn spin_while(waiting: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while start.elapsed() < SPIN {
        for _ in 0..32 {
            if !waiting() {
                return true;
            }
            std::hint::spin_loop();
        }
    }
    false
}

/// A task that panics must still count as finished, or its waiters would hang.
fn guarded(task: impl FnOnce()) {
    if catch_unwind(AssertUnwindSafe(task)).is_err() {
        log::error!("a rendering task failed");
    }
}

/// Starts a thread that takes none of the application's signals.
fn spawn(work: impl FnOnce() + Send + 'static) -> bool {
    // SAFETY: both sets are valid, and the caller's mask is put back.
    unsafe {
        let (mut all, mut before) = (std::mem::zeroed(), std::mem::zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut before);
        let started = std::thread::Builder::new().name("tepui".into()).spawn(work).is_ok();
        libc::pthread_sigmask(libc::SIG_SETMASK, &before, std::ptr::null_mut());
        started
    }
}

thread_local! {
    static HELD_FOR_FORK: Cell<Option<MutexGuard<'static, Queue>>> = const { Cell::new(None) };
}

/// Finishes all work and holds the queue, so that the child inherits nothing half done.
extern "C" fn before_fork() {
    let Some(pool) = POOL.get() else { return };
    loop {
        let queue = lock(&pool.queue);
        if queue.jobs.is_empty() && queue.errands.is_empty() && queue.busy == 0 {
            return HELD_FOR_FORK.set(Some(queue));
        }
        let ticket = queue.submitted;
        drop(queue);
        pool.wait(ticket);
        std::thread::yield_now();
    }
}

extern "C" fn after_fork_in_parent() {
    HELD_FOR_FORK.take();
}

extern "C" fn after_fork_in_child() {
    if let Some(mut queue) = HELD_FOR_FORK.take() {
        (queue.workers, queue.sleeping) = (0, 0);
    }
}
