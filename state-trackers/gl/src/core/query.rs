//! Query objects.

use tepui_pipe::{QueryKind, QueryRef};

use super::Context;
use super::names::Names;
use crate::gl;

#[derive(Clone)]
enum Measurement {
    /// Primitives written, which the tracker counts itself. While the query is active, the total before it.
    Count(u64),
    Device(QueryRef),
}

#[derive(Clone)]
pub struct Query {
    pub target: u32,
    measurement: Measurement,
    is_flushed: bool,
}

/// The kinds of query that can be active at the same time.
#[derive(Clone, Copy)]
pub enum Channel {
    Occlusion,
    Primitives,
    Time,
}

#[derive(Default)]
pub struct Queries {
    pub names: Names<Query>,
    /// By channel. A query that is deleted stays active until it is ended.
    active: [Option<(u32, Query)>; 3],
    pub primitives_written: u64,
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
        let measurement = match channel {
            Channel::Occlusion => Measurement::Device(self.gpu.pipe.begin_query(QueryKind::SamplesPassed)),
            Channel::Time => Measurement::Device(self.gpu.pipe.begin_query(QueryKind::TimeElapsed)),
            Channel::Primitives => Measurement::Count(self.queries.primitives_written),
        };
        let query = self.queries.names.insert(name, Query { target, measurement, is_flushed: false }).clone();
        self.queries.active[channel as usize] = Some((name, query));
    }

    pub fn end_query(&mut self, channel: Channel) {
        let Some((name, query)) = self.queries.active[channel as usize].take() else { return };
        match query.measurement {
            Measurement::Device(query) => self.gpu.pipe.end_query(&query),
            Measurement::Count(before) => {
                if let Some(query) = self.queries.names.get_mut(name) {
                    query.measurement = Measurement::Count(self.queries.primitives_written.wrapping_sub(before));
                }
            }
        }
    }

    pub fn query_timestamp(&mut self, name: u32) {
        let query = self.gpu.pipe.begin_query(QueryKind::Timestamp);
        self.gpu.pipe.end_query(&query);
        let measurement = Measurement::Device(query);
        self.queries.names.insert(name, Query { target: gl::TIMESTAMP_EXT, measurement, is_flushed: false });
    }

    /// The result of a query that has ended. Asking without waiting still makes sure that it will come.
    pub fn query_result(&mut self, name: u32, wait: bool) -> Option<u64> {
        let query = &mut self.queries.names[name];
        let device_query = match &query.measurement {
            Measurement::Count(count) => return Some(*count),
            Measurement::Device(device_query) => device_query,
        };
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
