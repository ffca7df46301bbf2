//! Transform feedback.

use ash::vk;
use tepui_pipe::gpu::{self, Progress};
use tepui_pipe::{Changed, RecorderRef, Result};

use super::Context;
use super::draw::Call;
use crate::batch::Use;
use crate::buffer::Buffer;
use crate::memory::Memory;

const COUNTER_OFFSETS: [u64; 4] = [0, 4, 8, 12];

/// Each counter says how many bytes of its buffer are filled.
pub type Recorder = gpu::Recorder<Memory>;

pub struct Recording {
    counters: vk::Buffer,
    buffers: u32,
}

impl Context {
    pub(super) fn start_recording(&mut self, call: &Call<'_>) -> Result<()> {
        let Some(recorder) = call.state.recorder.as_ref().filter(|_| self.key.shaders.captures).map(Recorder::of)
        else {
            return Ok(());
        };
        let (progress, strides) = (recorder.progress(), &call.program.capture_strides);
        let is_resumed = progress.is_some();
        let counters = match progress {
            Some(progress) => progress.counters,
            None => {
                let (counters, counted) =
                    (self.shared.allocate(16)?, call.program.counted_buffer.map(|buffer| (buffer, strides[buffer])));
                counters.write(0, &[0; 16]);
                recorder.begin(Progress { counters, counted })
            }
        };
        let (feedback, batch) = (&self.gpu.feedback, self.batch()?);
        batch.hold(&counters, Use::Write);
        for (index, range) in (0..).zip(&recorder.buffers[..strides.len()]) {
            let memory = Buffer::of(&range.buffer).memory();
            batch.hold(&memory, Use::Write);
            // SAFETY: the range lies in its buffer, and nothing is being recorded.
            unsafe {
                (feedback.cmd_bind_transform_feedback_buffers_ext)(
                    batch.commands,
                    index,
                    1,
                    &memory.handle,
                    &(range.offset as u64),
                    &(range.size as u64),
                )
            };
        }
        let recording = Recording { counters: counters.handle, buffers: strides.len() as u32 };
        let handles = [if is_resumed { recording.counters } else { vk::Buffer::null() }; 4];
        // SAFETY: the pipeline captures, and a barrier has passed since the counters were written.
        unsafe {
            (feedback.cmd_begin_transform_feedback_ext)(
                batch.commands,
                0,
                recording.buffers,
                handles.as_ptr(),
                COUNTER_OFFSETS.as_ptr(),
            )
        };
        self.recording = Some(recording);
        Ok(())
    }

    /// Only as the pass ends.
    pub(super) fn stop_recording(&mut self) {
        if let (Some(Recording { counters, buffers }), Some(batch)) = (self.recording.take(), &self.batch) {
            // SAFETY: it was begun in this pass.
            unsafe {
                (self.gpu.feedback.cmd_end_transform_feedback_ext)(
                    batch.commands,
                    0,
                    buffers,
                    [counters; 4].as_ptr(),
                    COUNTER_OFFSETS.as_ptr(),
                )
            };
            self.stale |= Changed::CAPTURE;
        }
    }

    pub(super) fn count_recorded(&mut self, recorder: &RecorderRef) -> Result<u32> {
        let progress = Recorder::of(recorder).progress();
        let Some(Progress { counters, counted: Some((buffer, stride)) }) = progress else { return Ok(0) };
        self.finish_with(&counters, Use::Read)?;
        // SAFETY: the device is done with them, and the host never writes them again.
        Ok(bytemuck::pod_read_unaligned::<[u32; 4]>(unsafe { counters.bytes() })[buffer] / stride)
    }
}
