//! Queries and fences.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tepui_pipe::{self as pipe, QueryKind};

use crate::pool::{Pool, Ticket};
use crate::timing;

pub struct Query {
    pub kind: QueryKind,
    pub value: AtomicU64,
    /// Of the job that completes `value`, once that is submitted.
    pub ticket: AtomicU64,
    pub pool: &'static Pool,
}

/// The handle that `pipe` sees.
pub struct QueryHandle(pub std::sync::Arc<Query>);

impl pipe::Query for QueryHandle {
    fn result(&self) -> Option<u64> {
        let Query { value, ticket, pool, .. } = &*self.0;
        pool.is_done(ticket.load(Ordering::Acquire)).then(|| value.load(Ordering::Relaxed))
    }
}

pub struct Fence {
    pub ticket: Ticket,
    pub pool: &'static Pool,
}

impl pipe::Fence for Fence {
    fn wait(&self, timeout: Option<Duration>) -> bool {
        let is_done =
            self.pool.wait_until(self.ticket, timeout.and_then(|timeout| Instant::now().checked_add(timeout)));
        if is_done && timeout != Some(Duration::ZERO) {
            timing::end_frame(self.pool.threads());
        }
        is_done
    }
}
