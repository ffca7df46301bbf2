//! Events: they flush caches, and write counters, fences and timestamps.

use tepui_r600::Generation;
use tepui_r600::registers::*;
use tepui_r600::stream::bits;

use super::transfers::APPEND_COUNTERS;
use super::{Processor, address};
use crate::card::{Cache, Fault};

/// Set in a counter that has arrived.
pub const WRITTEN: u64 = 1 << 63;
/// Each render backend has a pair of counters.
pub const BACKEND_BYTES: u64 = 16;

const SAMPLE_STREAMOUTSTATS1: u32 = 0x01;
const SAMPLE_STREAMOUTSTATS3: u32 = 0x03;
const CACHE_FLUSH_TS: u32 = 0x04;
const CACHE_FLUSH: u32 = 0x06;
const CS_PARTIAL_FLUSH: u32 = 0x07;
const VS_PARTIAL_FLUSH: u32 = 0x0f;
const PS_PARTIAL_FLUSH: u32 = 0x10;
const CACHE_FLUSH_AND_INV_TS: u32 = 0x14;
const ZPASS_DONE: u32 = 0x15;
const CACHE_FLUSH_AND_INV: u32 = 0x16;
const PIPELINESTAT_START: u32 = 0x19;
const PIPELINESTAT_STOP: u32 = 0x1a;
const SAMPLE_PIPELINESTAT: u32 = 0x1e;
const SO_VGTSTREAMOUT_FLUSH: u32 = 0x1f;
const SAMPLE_STREAMOUTSTATS: u32 = 0x20;
const VGT_FLUSH: u32 = 0x24;
const SQ_NON_EVENT: u32 = 0x26;
const BOTTOM_OF_PIPE_TS: u32 = 0x28;
const FLUSH_AND_INV_DB_META: u32 = 0x2c;
const FLUSH_AND_INV_CB_META: u32 = 0x2e;
const CS_DONE: u32 = 0x2f;
const PS_DONE: u32 = 0x30;

impl Processor<'_> {
    /// It acts on whole caches, whatever range the packet gives.
    pub(super) fn surface_sync(&mut self, control: u32) {
        use CP_COHER_CNTL::*;
        for (action, cache) in [
            (TC_ACTION_ENA, Cache::Texture),
            (VC_ACTION_ENA, Cache::Vertex),
            (CB_ACTION_ENA, Cache::Color),
            (DB_ACTION_ENA, Cache::Depth),
            (SH_ACTION_ENA, Cache::Shader),
            (SMX_ACTION_ENA, Cache::StreamOut),
        ] {
            if action.of(self.gpu.board.generation(), control) != 0 {
                self.gpu.memory.caches.flush(cache);
            }
        }
    }

    fn flush_outputs(&mut self) {
        [Cache::Color, Cache::Depth, Cache::StreamOut]
            .into_iter()
            .for_each(|cache| self.gpu.memory.caches.flush(cache));
    }

    pub(super) fn event(&mut self, body: &[u32]) -> Result<(), Fault> {
        let event = bits(body[0], 0, 5);
        if body.len() > 1 {
            return self.sample(event, address(&body[1..]) & !7);
        }
        match event {
            CACHE_FLUSH | CACHE_FLUSH_AND_INV => self.flush_outputs(),
            SO_VGTSTREAMOUT_FLUSH => self.gpu.registers.set(CP_STRMOUT_CNTL, 1),
            // Nothing is in flight, the counters always run, and the masks share the caches of their surfaces.
            CS_PARTIAL_FLUSH
            | VS_PARTIAL_FLUSH
            | PS_PARTIAL_FLUSH
            | VGT_FLUSH
            | SQ_NON_EVENT
            | FLUSH_AND_INV_DB_META
            | FLUSH_AND_INV_CB_META => {}
            PIPELINESTAT_START | PIPELINESTAT_STOP => self.gpu.counters.stopped = event == PIPELINESTAT_STOP,
            _ => return Err(Fault::not_modelled(format_args!("event {event:#x} without an address"))),
        }
        Ok(())
    }

    fn sample(&mut self, event: u32, address: u64) -> Result<(), Fault> {
        let (counters, board) = (&*self.gpu.counters, self.gpu.board);
        match event {
            ZPASS_DONE => {
                let mut passed = counters.samples_passed;
                (0..board.render_backends.into()).try_for_each(|backend: u64| {
                    self.put(address + backend * BACKEND_BYTES, &[std::mem::take(&mut passed) | WRITTEN])
                })
            }
            SAMPLE_STREAMOUTSTATS | SAMPLE_STREAMOUTSTATS1..=SAMPLE_STREAMOUTSTATS3 => {
                let stream = counters.streams[event as usize & 3];
                self.put(address, &[stream.needed | WRITTEN, stream.written | WRITTEN])
            }
            SAMPLE_PIPELINESTAT => {
                let (hull_invocations, domain_invocations) = (0, 0);
                let statistics = [
                    counters.pixel_invocations,
                    counters.clipper_primitives,
                    counters.clipper_invocations,
                    counters.vertex_invocations,
                    counters.geometry_invocations,
                    counters.geometry_primitives,
                    counters.input_primitives,
                    counters.input_vertices,
                    hull_invocations,
                    domain_invocations,
                    counters.compute_invocations,
                ];
                self.put(address, &statistics[..if board.generation() < Generation::Evergreen { 8 } else { 11 }])
            }
            _ => Err(Fault::not_modelled(format_args!("event {event:#x} with an address"))),
        }
    }

    pub(super) fn put(&mut self, address: u64, values: &[u64]) -> Result<(), Fault> {
        self.gpu.memory.put(address, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
    }

    pub(super) fn end_of_pipe(&mut self, body: &[u32]) -> Result<(), Fault> {
        match bits(body[0], 0, 5) {
            CACHE_FLUSH_TS | CACHE_FLUSH_AND_INV_TS => self.flush_outputs(),
            BOTTOM_OF_PIPE_TS => {}
            event => return Err(Fault::invalid("its event", event)),
        }
        let place = address(&body[1..]) & !3;
        match body[2] >> 29 {
            0 => Ok(()),
            1 => self.gpu.memory.put(place, &body[3].to_le_bytes()),
            2 => self.put(place, &[u64::from(body[3]) | u64::from(body[4]) << 32]),
            3 | 4 => self.put(place, &[self.clock.ticks()]),
            other => Err(Fault::invalid("DATA_SEL", other)),
        }
    }

    pub(super) fn end_of_shader(&mut self, body: &[u32]) -> Result<(), Fault> {
        if !matches!(bits(body[0], 0, 5), CS_DONE | PS_DONE) {
            return Err(Fault::invalid("its event", bits(body[0], 0, 5)));
        }
        let (first, count) = match body[2] >> 29 {
            0 => (body[3].wrapping_sub(APPEND_COUNTERS / 4), 1),
            1 => (bits(body[3], 0, 15), bits(body[3], 16, 31)),
            2 => return self.gpu.memory.put(address(&body[1..]) & !3, &body[3].to_le_bytes()),
            other => return Err(Fault::invalid("its command", other)),
        };
        (0..count).try_for_each(|step| {
            let value = *self.gpu.shared.dword(first + step)?;
            self.gpu.memory.put((address(&body[1..]) & !3) + 4 * u64::from(step), &value.to_le_bytes())
        })
    }
}
