//! Queries. A count cannot span render passes, so each stretch of draws has a slot of its own.

use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ash::vk;
use tepui_pipe::{self as pipe, Changed, Fence, QueryKind, QueryRef, Result};

use super::Context;
use super::draw::{Call, Role};
use crate::batch::{Held, Use};
use crate::gpu::Gpu;
use crate::queue::Submission;
use crate::{lock, pipe_error};

const SLOTS: u32 = 64;
const COUNTERS: [QueryKind; 3] =
    [QueryKind::SamplesPassed, QueryKind::PrimitivesGenerated, QueryKind::PrimitivesWritten];

/// Each slot is used once.
struct Pool {
    gpu: &'static Gpu,
    handle: vk::QueryPool,
}

impl Pool {
    fn new(gpu: &'static Gpu, kind: QueryKind) -> Result<Arc<Self>> {
        let kind = match kind {
            QueryKind::SamplesPassed => vk::QueryType::OCCLUSION,
            QueryKind::PrimitivesGenerated => vk::QueryType::PRIMITIVES_GENERATED_EXT,
            QueryKind::PrimitivesWritten => vk::QueryType::TRANSFORM_FEEDBACK_STREAM_EXT,
            QueryKind::TimeElapsed | QueryKind::Timestamp => vk::QueryType::TIMESTAMP,
        };
        // SAFETY: those kinds are enabled, and no command knows the new pool.
        unsafe {
            let info = vk::QueryPoolCreateInfo::default().query_type(kind).query_count(SLOTS);
            let handle = gpu.device.create_query_pool(&info, None).map_err(pipe_error)?;
            gpu.device.reset_query_pool(handle, 0, SLOTS);
            Ok(Arc::new(Self { gpu, handle }))
        }
    }
}

impl Held for Pool {}

impl Drop for Pool {
    fn drop(&mut self) {
        // SAFETY: no batch holds it any more.
        unsafe { self.gpu.device.destroy_query_pool(self.handle, None) };
    }
}

#[derive(Clone)]
pub struct Slot(Arc<Pool>, u32);

impl Slot {
    /// Once its commands have run.
    pub fn value(&self) -> u64 {
        let (Self(pool, index), mut values) = (self, [[0u64; 2]]);
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: no kind has more than two values.
        unsafe { pool.gpu.device.get_query_pool_results(pool.handle, *index, &mut values, flags) }
            .map_or(0, |()| values[0][0])
    }
}

pub struct Query {
    gpu: &'static Gpu,
    kind: QueryKind,
    /// Its slots, and once it has ended the submission to wait for.
    state: Mutex<(Vec<Slot>, Option<Arc<Submission>>)>,
}

impl pipe::Query for Query {
    fn result(&self) -> Option<u64> {
        let (slots, end) = &*lock(&self.state);
        let end = end.as_ref().filter(|end| end.wait(Some(Duration::ZERO)))?;
        Some(match (self.kind, &slots[..]) {
            _ if !end.has_run() => 0,
            (QueryKind::TimeElapsed, [first, last]) => self.gpu.nanoseconds(last.value().saturating_sub(first.value())),
            (QueryKind::Timestamp, [last]) => self.gpu.nanoseconds(last.value()),
            _ => slots.iter().map(Slot::value).sum(),
        })
    }
}

/// All by kind.
#[derive(Default)]
pub struct Queries {
    open: [Option<Arc<Query>>; 5],
    /// Those that have begun in this pass.
    running: [Option<Slot>; 5],
    last: [Option<Slot>; 5],
}

impl Queries {
    pub fn count_primitives(&self) -> bool {
        self.open[QueryKind::PrimitivesGenerated as usize].is_some()
    }
}

impl Context {
    fn next_slot(&mut self, kind: QueryKind) -> Result<Slot> {
        let slot = match self.queries.last[kind as usize].take() {
            Some(Slot(pool, index)) if index + 1 < SLOTS => Slot(pool, index + 1),
            _ => Slot(Pool::new(self.gpu, kind)?, 0),
        };
        self.batch()?.hold(&slot.0, Use::Write);
        Ok(self.queries.last[kind as usize].insert(slot).clone())
    }

    /// The time, in ticks, at which the commands so far finish.
    pub fn stamp(&mut self) -> Result<Slot> {
        let (slot, device) = (self.next_slot(QueryKind::Timestamp)?, &self.gpu.device);
        // SAFETY: the slot is unused.
        unsafe {
            device.cmd_write_timestamp2(
                self.batch()?.commands,
                vk::PipelineStageFlags2::ALL_COMMANDS,
                slot.0.handle,
                slot.1,
            )
        };
        Ok(slot)
    }

    fn stamp_for(&mut self, query: &Query) {
        match self.stamp() {
            Ok(slot) => lock(&query.state).0.push(slot),
            Err(error) => self.lose(&error),
        }
    }

    pub(super) fn open_query(&mut self, kind: QueryKind) -> QueryRef {
        let query = Arc::new(Query { gpu: self.gpu, kind, state: Mutex::default() });
        if kind == QueryKind::TimeElapsed {
            self.stamp_for(&query);
        }
        self.queries.open[kind as usize] = Some(query.clone());
        self.stale |= Changed::CAPTURE;
        query
    }

    pub(super) fn close_query(&mut self, query: &QueryRef) {
        let query: &Query = (&**query as &dyn Any).downcast_ref().expect("the query is of this device");
        if !COUNTERS.contains(&query.kind) {
            self.stamp_for(query);
        }
        self.suspend_query(query.kind);
        self.queries.open[query.kind as usize] = None;
        lock(&query.state).1 = Some(self.submission.clone());
    }

    /// Starts or stops each count, as the draw needs.
    pub(super) fn run_queries(&mut self, call: &Call<'_>) -> Result<()> {
        for kind in COUNTERS {
            let counts = match kind {
                QueryKind::SamplesPassed => call.manner.role != Role::Own,
                QueryKind::PrimitivesGenerated => call.manner.role == Role::Whole,
                _ => self.recording.is_some(),
            };
            match self.queries.open[kind as usize].clone().filter(|_| counts) {
                None => self.suspend_query(kind),
                Some(query) if self.queries.running[kind as usize].is_none() => {
                    let (slot, device) = (self.next_slot(kind)?, &self.gpu.device);
                    let flags = if kind == QueryKind::SamplesPassed {
                        vk::QueryControlFlags::PRECISE
                    } else {
                        Default::default()
                    };
                    // SAFETY: the slot is unused, and no query of its kind is active.
                    unsafe { device.cmd_begin_query(self.batch()?.commands, slot.0.handle, slot.1, flags) };
                    lock(&query.state).0.push(slot.clone());
                    self.queries.running[kind as usize] = Some(slot);
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn suspend_query(&mut self, kind: QueryKind) {
        if let (Some(Slot(pool, index)), Some(batch)) = (self.queries.running[kind as usize].take(), &self.batch) {
            // SAFETY: it was begun in this pass.
            unsafe { self.gpu.device.cmd_end_query(batch.commands, pool.handle, index) };
        }
    }

    pub(super) fn suspend_queries(&mut self) {
        COUNTERS.into_iter().for_each(|kind| self.suspend_query(kind));
    }
}
