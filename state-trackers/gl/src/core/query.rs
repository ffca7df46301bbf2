//! Query objects.

use tepui_pipe::{QueryKind, QueryRef};

use super::Context;
use super::names::Names;
use crate::gl;

#[derive(Clone)]
pub struct Query {
    pub target: u32,
    measurement: QueryRef,
    is_flushed: bool,
}

/// The kinds of query that can be active at the same time.
#[derive(Clone, Copy)]
pub enum Channel {
    Occlusion,
    Generated,
    Written,
    Time,
}

#[derive(Default)]
pub struct Queries {
    pub names: Names<Query>,
    /// By channel. In OpenGL ES, a query that is deleted stays active until it is ended.
    active: [Option<(u32, Query)>; 4],
}

impl Queries {
    /// The name and target of a channel's active query.
    pub fn active(&self, channel: Channel) -> Option<(u32, u32)> {
        self.active[channel as usize].as_ref().map(|(name, query)| (*name, query.target))
    }

    pub fn is_active(&self, name: u32) -> bool {
        self.active.iter().flatten().any(|(active, _)| *active == name)
    }
}

impl Context {
    pub fn begin_query(&mut self, channel: Channel, target: u32, name: u32) {
        let measurement = self.gpu.pipe.begin_query(match channel {
            Channel::Occlusion => QueryKind::SamplesPassed,
            Channel::Generated => QueryKind::PrimitivesGenerated,
            Channel::Written => QueryKind::PrimitivesWritten,
            Channel::Time => QueryKind::TimeElapsed,
        });
        let query = self.queries.names.insert(name, Query { target, measurement, is_flushed: false }).clone();
        self.queries.active[channel as usize] = Some((name, query));
    }

    pub fn end_query(&mut self, channel: Channel) {
        if let Some((_, query)) = self.queries.active[channel as usize].take() {
            self.gpu.pipe.end_query(&query.measurement);
        }
    }

    /// On the desktop, a query that is active ends.
    pub fn delete_query(&mut self, name: u32) {
        if self.is_desktop() {
            for active in &mut self.queries.active {
                active
                    .take_if(|(active, _)| *active == name)
                    .inspect(|(_, query)| self.gpu.pipe.end_query(&query.measurement));
            }
        }
        self.queries.names.remove(name);
    }

    pub fn query_timestamp(&mut self, name: u32) {
        let measurement = self.gpu.pipe.begin_query(QueryKind::Timestamp);
        self.gpu.pipe.end_query(&measurement);
        self.queries.names.insert(name, Query { target: gl::TIMESTAMP_EXT, measurement, is_flushed: false });
    }

    /// The result of a query that has ended. Asking without waiting still makes sure that it will come.
    pub fn query_result(&mut self, name: u32, wait: bool) -> Option<u64> {
        let query = &mut self.queries.names[name];
        let device_query = &query.measurement;
        if device_query.result().is_none() && (wait || !query.is_flushed) {
            let fence = self.gpu.pipe.flush();
            query.is_flushed = true;
            if wait {
                fence.wait(None);
            }
        }
        let is_boolean = matches!(query.target, gl::ANY_SAMPLES_PASSED | gl::ANY_SAMPLES_PASSED_CONSERVATIVE);
        device_query.result().map(|result| if is_boolean { result.min(1) } else { result })
    }
}
