//! Transform feedback objects.

use std::sync::Arc;

use tepui_pipe::{Changed, Draw, RecorderRef, Topology};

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
    pub recorder: RecorderRef,
    /// Those written so far, in OpenGL ES.
    pub vertices: u64,
}

#[derive(Default)]
pub struct Feedback {
    pub bindings: [IndexedBinding; MAX_FEEDBACK_BUFFERS],
    pub recording: Option<Recording>,
    /// Of the last recording that has ended.
    pub finished: Option<RecorderRef>,
}

impl Context {
    pub fn recording(&self) -> Option<&Recording> {
        self.feedbacks[self.feedback].recording.as_ref()
    }

    /// Starts, ends, pauses or resumes the bound object's recording.
    pub fn update_recording(&mut self, update: impl FnOnce(&mut Option<Recording>)) {
        update(&mut self.feedbacks[self.feedback].recording);
        self.is_capturing = self.recording().is_some_and(|recording| !recording.is_paused);
        let recording = self.recording().filter(|_| self.is_capturing);
        self.derived.state.recorder = recording.map(|recording| recording.recorder.clone());
        self.derived.changed |= Changed::CAPTURE;
    }

    /// Fails if a buffer is mapped; or, in OpenGL ES, if it has no room for so many more vertices.
    #[inline(never)]
    pub fn check_capture_room(&self, vertices: u64) -> Result {
        let Feedback { bindings, recording: Some(recording), .. } = &self.feedbacks[self.feedback] else {
            return Ok(());
        };
        for (binding, &stride) in bindings.iter().zip(&recording.executable.reflection.capture_strides) {
            let needed = recording.vertices.saturating_add(vertices).saturating_mul(stride.into());
            let fits = binding.range()?.is_some_and(|range| needed <= range.size as u64) || self.is_desktop();
            ensure!(fits, INVALID_OPERATION, "{vertices} more vertices do not fit in the transform feedback buffers");
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn note_capture(&mut self, draw: &Draw) -> Result {
        let vertices = captured_vertices(draw.topology, draw.count).saturating_mul(draw.instances.into());
        self.check_capture_room(vertices)?;
        if let Some(recording) = &mut self.feedbacks[self.feedback].recording {
            recording.vertices = recording.vertices.saturating_add(vertices);
        }
        Ok(())
    }
}

/// How many vertices transform feedback records of one instance, if there is no geometry shader.
pub fn captured_vertices(topology: Topology, count: u32) -> u64 {
    u64::from(topology.primitive_count(count)) * topology.primitive().corners() as u64
}
