//! Transform feedback.

use std::sync::Arc;

use tepui_pipe::gpu::{self, Progress};
use tepui_pipe::{Changed, QueryKind, RecorderRef, Result};
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_r600::{Chip, Generation};
use tepui_radeon::{Memory, Use};

use super::Context;
use super::draw::Call;
use crate::buffer::Buffer;
use crate::commands::Commands;
use crate::emit::{Emit, Event};
use crate::pipe_error;
use crate::program::Program;

/// Fields of `STRMOUT_BUFFER_UPDATE`.
const STORES_OFFSET: u32 = 1;
const LOADS_OFFSET: u32 = 2 << 1;
const KEEPS_OFFSET: u32 = 3 << 1;
const BUFFER_SHIFT: u32 = 8;

/// Each counter is the byte of its buffer at which the next vertex goes.
pub type Recorder = gpu::Recorder<Memory>;

pub struct Recording {
    ends: Arc<Memory>,
    /// A bit for each.
    buffers: u32,
}

fn each_of(buffers: u32) -> impl Iterator<Item = u32> {
    (0..4).filter(move |buffer| buffers >> buffer & 1 != 0)
}

/// Waits until the grouper has brought the offsets up to date.
fn flush_offsets(out: &mut Commands) {
    const UNTIL_REGISTER_EQUALS: u32 = 3;
    let register = CP_STRMOUT_CNTL.offset(out.generation()).expect("every generation has it");
    out.set(CP_STRMOUT_CNTL, 0);
    out.event(Event::FlushStreamOut);
    out.packet(Opcode::WaitRegMem, &[UNTIL_REGISTER_EQUALS, register / 4, 0, 1, 1, 4]);
}

impl Context {
    pub(super) fn bind_stream_out(&mut self, call: &Call<'_>) -> Result<()> {
        let all = u32::from(call.program.exporter.stream_buffers);
        let by_stream = if self.shared.hardware.is_evergreen() { all } else { all >> (4 * call.vertex_stream) & 0xf };
        if let Some(recorder) = call.state.recorder.as_ref().filter(|_| by_stream != 0 && self.recording.is_none()) {
            self.start_recording(Recorder::of(recorder), call.program, by_stream)?;
        }
        // Primitives are counted only with stream-out on, even if it has no buffer.
        let is_on = self.recording.is_some() || (self.queries.count_generated() && call.special.is_none());
        let out = &mut self.commands;
        update!(
            out,
            VGT_STRMOUT_BUFFER_CONFIG { STREAM_BUFFER_EN: if self.recording.is_some() { by_stream } else { 0 } }
        );
        update!(out, VGT_STRMOUT_CONFIG { STREAMOUT_EN: if is_on { 0xf } else { 0 } });
        update!(
            out,
            IA_MULTI_VGT_PARAM {
                PRIMGROUP_SIZE: if call.program.amplifies_to.is_some() { 63 } else { 127 },
                PARTIAL_VS_WAVE_ON: is_on,
                SWITCH_ON_EOP: call.state.raster.line_stipple.is_some()
            }
        );
        Ok(())
    }

    fn start_recording(&mut self, recorder: &Recorder, program: &Program, by_stream: u32) -> Result<()> {
        let strides = &program.capture_strides;
        let buffers = (0..4).fold(0, |buffers, stream| buffers | by_stream >> (4 * stream) & 0xf);
        let ends = match recorder.progress() {
            Some(progress) => progress.counters,
            None => {
                let starts =
                    [0, 1, 2, 3].map(|index| recorder.buffers.get(index).map_or(0, |range| range.offset as u32));
                let first = each_of(program.exporter.stream_buffers.into()).next();
                let counted = first.map(|first| (first as usize, strides[first as usize]));
                recorder.begin(Progress { counters: self.shared.store(bytemuck::bytes_of(&starts))?, counted })
            }
        };
        // Earlier draws may still read what is about to be overwritten.
        self.barrier();
        let (out, hardware) = (&mut self.commands, &self.shared.hardware);
        flush_offsets(out);
        for index in each_of(buffers) {
            let range = &recorder.buffers[index as usize];
            let memory = Buffer::of(&range.buffer).memory();
            out.set(VGT_STRMOUT_BUFFER_SIZE.at(index), ((range.offset + range.size) / 4) as u32);
            out.set(VGT_STRMOUT_VTX_STRIDE.at(index), strides[index as usize] / 4);
            out.set_address(VGT_STRMOUT_BUFFER_BASE.at(index), &memory, 0, Use::Write);
            if hardware.generation == Generation::R700 || matches!(hardware.chip, Chip::Rs780 | Chip::Rs880) {
                out.packet(Opcode::StrmoutBaseUpdate, &[index, (memory.offset() >> 8) as u32]);
                out.relocate(&memory, Use::Write);
            }
            let end = ends.offset() as u32 + 4 * index;
            out.packet(Opcode::StrmoutBufferUpdate, &[index << BUFFER_SHIFT | LOADS_OFFSET, 0, 0, end, 0]);
            out.relocate(&ends, Use::Read);
        }
        if hardware.latches_bases() {
            const FIRST_STREAM_OUT_BASE: u32 = 9;
            out.packet(Opcode::SurfaceBaseUpdate, &[buffers << FIRST_STREAM_OUT_BASE]);
        }
        self.recording = Some(Recording { ends, buffers });
        self.resume_query(QueryKind::PrimitivesWritten)
    }

    #[inline]
    pub(super) fn stop_recording(&mut self) {
        if let Some(recording) = self.recording.take() {
            self.store_offsets(&recording);
        }
    }

    fn store_offsets(&mut self, Recording { ends, buffers }: &Recording) {
        self.suspend_query(QueryKind::PrimitivesWritten);
        let out = &mut self.commands;
        flush_offsets(out);
        for index in each_of(*buffers) {
            let end = ends.offset() as u32 + 4 * index;
            out.packet(
                Opcode::StrmoutBufferUpdate,
                &[index << BUFFER_SHIFT | KEEPS_OFFSET | STORES_OFFSET, end, 0, 0, 0],
            );
            out.relocate(ends, Use::Write);
            out.set(VGT_STRMOUT_BUFFER_SIZE.at(index), 0);
        }
        self.barrier();
        self.stale |= Changed::CAPTURE;
    }

    pub(super) fn count_recorded(&mut self, recorder: &RecorderRef) -> Result<u32> {
        let recorder = Recorder::of(recorder);
        let Some(Progress { counters: ends, counted: Some((buffer, stride)) }) = recorder.progress() else {
            return Ok(0);
        };
        self.stop_recording();
        self.finish_with(&ends, false)?;
        // SAFETY: the card is done with them, and the host never writes them again.
        let ends: [u32; 4] = bytemuck::pod_read_unaligned(unsafe { ends.bytes() }.map_err(pipe_error)?);
        Ok(ends[buffer].saturating_sub(recorder.buffers[buffer].offset as u32) / stride)
    }
}
