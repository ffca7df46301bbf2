//! The process's worker threads and their queue.
//!
//! Jobs run in the order submitted, the tasks of each in parallel. Errands run at any time, and
//! first. A thread that waits does work too, so there is one worker fewer than there are threads to
//! use, and none starts until there is work worth sharing.
//!
//! `fork` waits for every task and errand, so none may take a [`fork::hold`].

mod guest;
mod shares;
mod watchdog;

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use shares::Shares;
use tepui_pipe::{float_mode, fork, thread};

pub use self::watchdog::Watch;
use self::watchdog::Watched;
use crate::geometry::GeometryScratch;
use crate::raster::BlockList;
use crate::timing::{Locked, Part, Timer};
use crate::variant::KernelArena;

/// Work comes in bursts, and waking from sleep takes about this long.
const SPIN: Duration = Duration::from_micros(150);
/// Beyond this many jobs, the submitter helps instead of adding more.
const MAX_BACKLOG: u64 = 16;
/// A thread with less time than this does not help, since a task might outlast it.
const MIN_HELP: Duration = Duration::from_millis(10);

/// Jobs are numbered from 1.
pub type Ticket = u64;

/// What a thread reuses from task to task.
#[derive(Default)]
pub struct Scratch {
    pub arena: KernelArena,
    /// For a work-group's local memory and frames.
    pub group: KernelArena,
    pub geometry: GeometryScratch,
    pub blocks: BlockList,
}

type Errand = Box<dyn FnOnce(&mut Scratch) + Send>;
type Task = Box<dyn Fn(usize, &mut Scratch) + Send + Sync>;

struct Job {
    /// Dropped before the job counts as done, so that a waiter finds its resources free.
    task: RwLock<Option<Task>>,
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
    /// A job that comes before all of `jobs` is being done by its submitter alone.
    is_held: bool,
    submitted: Ticket,
    workers: usize,
    busy: usize,
    sleeping: usize,
    /// Threads that have nothing to do until some job ends.
    waiting: usize,
    /// A thread waits in `fork` for the queue to empty.
    is_forking: bool,
    watched: Vec<Watched>,
    has_watchdog: bool,
    #[expect(clippy::vec_box, reason = "they are large, and are taken for every job")]
    spare: Vec<Box<Scratch>>,
}

impl Queue {
    fn is_idle(&self) -> bool {
        self.jobs.is_empty() && !self.is_held
    }

    fn take(&mut self) -> Option<Work> {
        let open = |job: &&Arc<Job>| !self.is_held && job.claimed.load(Ordering::Relaxed) < job.count;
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

thread_local! {
    /// Each worker's own number, and zero for the application's threads.
    static SEAT: Cell<usize> = const { Cell::new(0) };
}

impl Pool {
    /// The first caller chooses the number of threads.
    pub fn get(threads: impl FnOnce() -> usize) -> &'static Self {
        fork::get_or_init(&POOL, || {
            fork::on_fork(guest::before_fork);
            let (changes, completed) = Default::default();
            Self { threads: threads(), queue: Mutex::default(), wake: Condvar::new(), changes, completed }
        })
    }

    fn lock(&self) -> Locked<'_, Queue> {
        Locked::new(&self.queue)
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Work that a later job would otherwise do itself, so it is dropped if there are no workers.
    pub fn errand(&'static self, errand: impl FnOnce(&mut Scratch) + Send + 'static) {
        let mut queue = self.admit();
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
        self.submit_after(0, count, small, task)
    }

    /// As [`Self::submit`], where the `leading` indices are started first and in order, and `count` more follow.
    pub fn submit_after(
        &'static self,
        leading: usize,
        count: usize,
        small: bool,
        task: impl Fn(usize, &mut Scratch) + Send + Sync + 'static,
    ) -> Ticket {
        if small && leading + count == 1 {
            let queue = self.admit();
            if queue.is_idle() {
                return self.do_now(queue, move |scratch| task(0, scratch));
            }
        }
        let shares = Shares::new(count, self.threads);
        let index = move |claim| if claim < leading { claim } else { leading + shares.take(SEAT.get()) };
        self.push(leading + count, small, Box::new(move |claim, scratch| task(index(claim), scratch)))
    }

    fn do_now(&self, mut queue: Locked<'_, Queue>, task: impl FnOnce(&mut Scratch)) -> Ticket {
        queue.is_held = true;
        queue.submitted += 1;
        let (ticket, mut scratch) = (queue.submitted, queue.spare.pop().unwrap_or_default());
        drop(queue);
        let _mode = float_mode::Guard::new();
        guarded(|| task(&mut scratch));
        let mut queue = self.lock();
        queue.is_held = false;
        queue.spare.push(scratch);
        self.complete(queue);
        ticket
    }

    fn complete(&self, queue: Locked<'_, Queue>) {
        // Only the queue's holder writes it.
        self.completed.store(self.completed.load(Ordering::Relaxed) + 1, Ordering::Release);
        // A stream of small jobs must not keep the workers awake.
        if queue.waiting > 0 || !queue.jobs.is_empty() {
            self.announce(queue);
        }
    }

    fn push(&'static self, count: usize, small: bool, task: Task) -> Ticket {
        let mut queue = self.admit();
        if count == 0 {
            return queue.submitted;
        }
        let mut inline = small && queue.is_idle();
        queue.jobs.push_back(Arc::new(Job {
            task: RwLock::new(Some(task)),
            count,
            claimed: 0.into(),
            finished: 0.into(),
        }));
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

    /// Runs `task` for each index below `count`, now, with whatever help the workers can spare.
    pub fn run(&'static self, count: usize, task: impl Fn(usize) + Sync) {
        if count == 1 {
            return task(0);
        }
        // SAFETY: only the lifetime changes. It is called only for an index that has been claimed and has
        // not finished, and this function outlasts those.
        let task =
            Borrowed(unsafe { std::mem::transmute::<&(dyn Fn(usize) + Sync), &'static (dyn Fn(usize) + Sync)>(&task) });
        let progress = Arc::new((task, AtomicUsize::new(0), AtomicUsize::new(0), Shares::new(count, self.threads)));
        let share = move |progress: &(Borrowed, AtomicUsize, AtomicUsize, Shares)| {
            let (task, claimed, finished, shares) = progress;
            for index in claims(claimed, count).map(|_| shares.take(SEAT.get())) {
                // SAFETY: as above.
                guarded(|| unsafe { (*task.0)(index) });
                finished.fetch_add(1, Ordering::Release);
            }
        };
        for _ in 1..self.threads.min(count) {
            let progress = progress.clone();
            self.errand(move |_| share(&progress));
        }
        share(&progress);
        let _timer = Timer::start(Part::Waiting);
        while !spin_while(|| progress.2.load(Ordering::Acquire) < count) {
            std::thread::yield_now();
        }
    }

    /// Lets the workers join a job that was taken to be small.
    pub fn share(&'static self) {
        let mut queue = self.lock();
        self.hire(&mut queue);
        self.announce(queue);
    }

    pub fn is_done(&self, ticket: Ticket) -> bool {
        self.completed.load(Ordering::Acquire) >= ticket
    }

    pub fn wait(&self, ticket: Ticket) {
        self.wait_until(ticket, None);
    }

    /// Returns whether the job is done.
    pub fn wait_until(&self, ticket: Ticket, deadline: Option<Instant>) -> bool {
        self.work_until(Some(ticket), deadline);
        self.is_done(ticket)
    }

    /// The queue, once no thread needs it to empty.
    fn admit(&self) -> Locked<'_, Queue> {
        loop {
            let queue = self.lock();
            if !queue.is_forking {
                return queue;
            }
            drop(queue);
            std::thread::yield_now();
        }
    }

    /// Does a piece of work on this thread, out of turn.
    pub fn with_scratch(&self, work: impl FnOnce(&mut Scratch)) {
        let scratch = self.lock().spare.pop();
        let (mut scratch, _mode) = (scratch.unwrap_or_default(), float_mode::Guard::new());
        work(&mut scratch);
        self.lock().spare.push(scratch);
    }

    fn hire(&'static self, queue: &mut Queue) {
        for seat in queue.workers + 1..self.threads {
            let work = move || {
                SEAT.set(seat);
                self.work_until(None, None);
            };
            if !thread::spawn(work) {
                return;
            }
            queue.workers = seat;
        }
    }

    fn announce(&self, queue: Locked<'_, Queue>) {
        self.changes.fetch_add(1, Ordering::Release);
        let sleeping = queue.sleeping;
        drop(queue);
        if sleeping > 0 {
            self.wake.notify_all();
        }
    }

    /// With no ticket, for ever.
    fn work_until(&self, ticket: Option<Ticket>, deadline: Option<Instant>) {
        let done = || {
            ticket.is_some_and(|ticket| self.is_done(ticket))
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        if done() {
            return;
        }
        let _timer = Timer::start(Part::Waiting);
        let has_time = || deadline.is_none_or(|deadline| Instant::now() + MIN_HELP < deadline);
        self.with_scratch(|scratch| {
            loop {
                let mut queue = self.lock();
                let seen = self.changes.load(Ordering::Relaxed);
                if done() {
                    return;
                }
                let Some(work) = has_time().then(|| queue.take()).flatten() else {
                    queue.waiting += usize::from(ticket.is_some());
                    drop(queue);
                    self.idle(seen, deadline);
                    if ticket.is_some() {
                        self.lock().waiting -= 1;
                    }
                    continue;
                };
                queue.busy += 1;
                drop(queue);
                match work {
                    Work::Errand(errand) => guarded(|| errand(scratch)),
                    Work::Job(job) => self.work_on(&job, scratch, has_time),
                }
                self.lock().busy -= 1;
            }
        });
    }

    fn work_on(&self, job: &Job, scratch: &mut Scratch, has_time: impl Fn() -> bool) {
        let mut ran = 0;
        if let Some(task) = &*job.task.read().unwrap_or_else(PoisonError::into_inner) {
            for index in claims(&job.claimed, job.count) {
                guarded(|| task(index, scratch));
                ran += 1;
                if !has_time() {
                    break;
                }
            }
        }
        if ran > 0 && job.finished.fetch_add(ran, Ordering::AcqRel) + ran == job.count {
            let _timer = Timer::start(Part::Locked);
            let task = job.task.write().unwrap_or_else(PoisonError::into_inner).take();
            guarded(|| drop(task));
            let mut queue = self.lock();
            queue.jobs.pop_front();
            self.complete(queue);
        }
    }

    /// Returns once the queue has changed since `seen`, or earlier.
    fn idle(&self, seen: u64, deadline: Option<Instant>) {
        let unchanged = || self.changes.load(Ordering::Acquire) == seen;
        if spin_while(unchanged) {
            return;
        }
        let mut queue = self.lock();
        if unchanged() {
            queue.sleeping += 1;
            let limit = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            self.wake.wait_timeout(queue.into_guard(), limit).unwrap_or_else(PoisonError::into_inner).0.sleeping -= 1;
        }
    }
}

/// A task that lives on its submitter's stack.
struct Borrowed(*const (dyn Fn(usize) + Sync));

// SAFETY: it points to something `Sync`.
unsafe impl Send for Borrowed {}
// SAFETY: as above.
unsafe impl Sync for Borrowed {}

/// The indices below `count` that no other thread has taken.
fn claims(claimed: &AtomicUsize, count: usize) -> impl Iterator<Item = usize> {
    std::iter::repeat_with(|| claimed.fetch_add(1, Ordering::Relaxed)).take_while(move |&index| index < count)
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
        log::error!("a task failed");
    }
}
