//! Queries. The card copies a counter to memory at both ends of each stretch, since other programs' streams move it too.

use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tepui_pipe::{self as pipe, Changed, QueryKind, QueryRef, Result};
use tepui_r600::stream::Opcode;
use tepui_radeon::{Memory, Submission, Use};

use super::Context;
use crate::commands::Commands;
use crate::device::Shared;
use crate::emit::{Emit, Event};
use crate::lock;

/// Room for a pair from each of the most render back ends that a card has.
const STRETCH_BYTES: usize = 128;
const QUERY_DWORDS: usize = 16;
/// The card sets it in each count that it writes.
const WRITTEN: u64 = 1 << 63;
const COUNTERS: [QueryKind; 3] =
    [QueryKind::SamplesPassed, QueryKind::PrimitivesGenerated, QueryKind::PrimitivesWritten];

pub struct Query {
    shared: Arc<Shared>,
    kind: QueryKind,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    stretches: Vec<Arc<Memory>>,
    /// The last stretch has no end yet.
    is_counting: bool,
    /// Once it has ended: the submission to wait for, if there is one.
    end: Option<Option<Arc<Submission>>>,
}

impl Query {
    fn mark(&self, out: &mut Commands, stretch: &Arc<Memory>, is_end: bool) {
        let address = |step: u32| stretch.offset() as u32 + u32::from(is_end) * step;
        match self.kind {
            QueryKind::SamplesPassed => out.packet(Opcode::EventWrite, &[Event::CountSamples as u32, address(8), 0]),
            QueryKind::PrimitivesGenerated | QueryKind::PrimitivesWritten => {
                out.packet(Opcode::EventWrite, &[Event::CountPrimitives as u32, address(16), 0])
            }
            QueryKind::TimeElapsed | QueryKind::Timestamp => return out.write_clock(stretch, 8 * u32::from(is_end)),
        }
        out.relocate(stretch, Use::Write);
    }

    fn measure(&self, words: [u64; STRETCH_BYTES / 8]) -> u64 {
        let count = |first: u64, last: u64| if first & last & WRITTEN != 0 { last.wrapping_sub(first) } else { 0 };
        match self.kind {
            QueryKind::SamplesPassed => words.chunks(2).map(|pair| count(pair[0], pair[1])).sum(),
            QueryKind::PrimitivesGenerated => count(words[0], words[2]),
            QueryKind::PrimitivesWritten => count(words[1], words[3]),
            QueryKind::TimeElapsed => self.shared.nanoseconds(words[1].saturating_sub(words[0])),
            QueryKind::Timestamp => self.shared.nanoseconds(words[1]),
        }
    }
}

impl pipe::Query for Query {
    fn result(&self) -> Option<u64> {
        let state = lock(&self.state);
        if state.end.as_ref()?.as_ref().is_some_and(|submission| !submission.wait(Some(Duration::ZERO))) {
            return None;
        }
        // SAFETY: the card is done with them, and the host never writes them again.
        let stretches = state.stretches.iter().filter_map(|stretch| unsafe { stretch.bytes() }.ok());
        Some(stretches.map(|bytes| self.measure(bytemuck::pod_read_unaligned(bytes))).sum())
    }
}

/// Those that are open, by kind.
#[derive(Default)]
pub struct Queries([Option<Arc<Query>>; 5]);

impl Queries {
    pub fn count_samples(&self) -> bool {
        self.0[QueryKind::SamplesPassed as usize].is_some()
    }

    pub fn count_generated(&self) -> bool {
        self.0[QueryKind::PrimitivesGenerated as usize].is_some()
    }
}

impl Context {
    pub(super) fn open_query(&mut self, kind: QueryKind) -> QueryRef {
        let query = Arc::new(Query { shared: self.shared.clone(), kind, state: Mutex::default() });
        let started = self.reserve(QUERY_DWORDS).and_then(|()| {
            self.queries.0[kind as usize] = Some(query.clone());
            self.resume_query(kind)
        });
        if started.is_err() {
            self.lose(tepui_radeon::Error::OutOfMemory);
        }
        self.stale |= Changed::DEPTH_STENCIL | Changed::CAPTURE;
        query
    }

    pub(super) fn close_query(&mut self, query: &QueryRef) {
        let query: &Query = (&**query as &dyn Any).downcast_ref().expect("the query is of this device");
        let has_stream = self.reserve(QUERY_DWORDS).is_ok();
        if has_stream {
            self.suspend_query(query.kind);
        }
        self.queries.0[query.kind as usize] = None;
        lock(&query.state).end = Some(has_stream.then(|| self.commands.stream.submission().clone()));
        self.stale |= Changed::DEPTH_STENCIL | Changed::CAPTURE;
    }

    pub(super) fn resume_query(&mut self, kind: QueryKind) -> Result<()> {
        let has_work = match kind {
            QueryKind::PrimitivesGenerated => self.vertex_stream == 0,
            // With no buffer, the card would count primitives as written.
            QueryKind::PrimitivesWritten => self.vertex_stream == 0 && self.recording.is_some(),
            _ => true,
        };
        let Some(query) = self.queries.0[kind as usize].as_ref().filter(|_| has_work) else { return Ok(()) };
        let (stretch, state) = (self.shared.store(&[0; STRETCH_BYTES])?, &mut lock(&query.state));
        query.mark(&mut self.commands, &stretch, false);
        state.stretches.push(stretch);
        state.is_counting = true;
        Ok(())
    }

    pub(super) fn suspend_query(&mut self, kind: QueryKind) {
        let Some(query) = &self.queries.0[kind as usize] else { return };
        let state = &mut *lock(&query.state);
        if let Some(stretch) = state.stretches.last().filter(|_| std::mem::take(&mut state.is_counting)) {
            query.mark(&mut self.commands, stretch, true);
        }
    }

    pub(super) fn resume_queries(&mut self) -> Result<()> {
        COUNTERS.into_iter().try_for_each(|kind| self.resume_query(kind))
    }

    pub(super) fn suspend_queries(&mut self) {
        COUNTERS.into_iter().for_each(|kind| self.suspend_query(kind));
    }
}
