//! Transform feedback objects.

use std::sync::Arc;

use tepui_pipe::{BufferRange, Changed, Topology};

use super::Context;
use super::buffer::IndexedBinding;
use super::executable::Executable;
use super::limits::MAX_FEEDBACK_BUFFERS;
use crate::error::Result;

/// The state between `glBeginTransformFeedback` and `glEndTransformFeedback`.
pub struct Recording {
    pub topology: Topology,
    pub program: u32,
    pub executable: Arc<Executable>,
    pub is_paused: bool,
    /// Those written so far.
    pub vertices: u64,
}

#[derive(Default)]
pub struct Feedback {
    pub bindings: [IndexedBinding; MAX_FEEDBACK_BUFFERS],
    pub recording: Option<Recording>,
}

impl Context {
    pub fn recording(&self) -> Option<&Recording> {
        self.feedbacks[self.feedback].recording.as_ref()
    }

    /// Starts, ends, pauses or resumes the bound object's recording.
    pub fn update_recording(&mut self, update: impl FnOnce(&mut Option<Recording>)) {
        update(&mut self.feedbacks[self.feedback].recording);
        self.is_capturing = self.recording().is_some_and(|recording| !recording.is_paused);
        if !self.derived.state.capture.is_empty() {
            self.derived.state.capture.clear();
            self.derived.changed |= Changed::CAPTURE;
        }
    }

    /// Where the next `vertices` vertices of the recording go in each buffer.
    pub fn capture_ranges(&self, vertices: u64) -> Result<Vec<BufferRange>> {
        let Feedback { bindings, recording: Some(recording) } = &self.feedbacks[self.feedback] else {
            return Ok(Vec::new());
        };
        let place = |(binding, &stride): (&IndexedBinding, &u32)| {
            let bytes = |vertices: u64| vertices.saturating_mul(stride.into());
            let (written, needed) = (bytes(recording.vertices), bytes(vertices));
            match binding.range()? {
                Some(range) if written.saturating_add(needed) <= range.size as u64 => {
                    Ok(BufferRange { offset: range.offset + written as usize, size: needed as usize, ..range })
                }
                _ => bail!(INVALID_OPERATION, "{vertices} more vertices do not fit in the transform feedback buffers"),
            }
        };
        bindings.iter().zip(&recording.executable.reflection.capture_strides).map(place).collect()
    }
}
