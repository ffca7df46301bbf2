//! Readies a draw to record or count its primitives, and collects the totals.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tepui_pipe::{Access, BufferRange, Changed, DrawState, Result};

use super::Context;
use crate::abi::STREAMS;
use crate::arena::Held;
use crate::command::Command;
use crate::memory::Memory;
use crate::own;
use crate::recorder::{Recorder, Tally};

fn recorder(state: &DrawState) -> Option<&Recorder> {
    state.recorder.as_ref().map(|recorder| own(&**recorder))
}

fn corners(command: &Command) -> u64 {
    let made = command.stages.geometry.as_ref().map(|geometry| geometry.output);
    made.unwrap_or(command.elements.topology.primitive()).corners() as u64
}

impl Context {
    pub(super) fn recording_memory(&mut self, state: &DrawState) -> Result<Vec<Arc<Memory>>> {
        let memory = |range: &BufferRange| {
            self.host_memory(&range.buffer, range.offset..range.offset + range.size, Access::Write)
        };
        recorder(state).iter().flat_map(|recorder| &recorder.buffers).map(memory).collect()
    }

    pub(super) fn open_tally(&mut self, state: &DrawState, memories: &[Arc<Memory>], command: &Command) -> Held<Tally> {
        let pass = self.pass.as_mut().expect("the command is bound");
        let mut tally = Tally { generated: self.generated.as_ref().map(|query| pass.hold(query)), ..Tally::default() };
        if let Some(recorder) = recorder(state) {
            memories.iter().for_each(|memory| pass.hold_memory(memory, true));
            let starts =
                memories.iter().zip(&recorder.buffers).map(|(memory, range)| memory.address().plus(range.offset));
            tally.starts = Some(pass.arena().put_all(starts));
            tally.before = recorder.vertices.each_ref().map(|vertices| vertices.load(Relaxed));
            tally.room = std::array::from_fn(|stream| {
                let words = command.stages.captured.iter().filter(|word| word.stream == stream);
                let fitting =
                    words.filter_map(|word| recorder.buffers[word.buffer].size.checked_div(word.stride)).min();
                (fitting.unwrap_or(0) as u64).saturating_sub(tally.before[stream]) / corners(command)
            });
        }
        pass.arena().put(tally)
    }

    /// `given` is how many primitives the command's pieces have.
    pub(super) fn close_tally(&mut self, state: &DrawState, command: &Command, given: u64) {
        let (tally, corners) = (command.tally.expect("the tally is open"), corners(command));
        if command.geometry.is_none() {
            tally.add(0, given);
        }
        let Some(recorder) = recorder(state) else { return };
        // Whatever reads the vertices then need not look out for pending writes.
        self.wait_for_geometry();
        let written: [u64; STREAMS] =
            std::array::from_fn(|stream| tally.made[stream].load(Relaxed).min(tally.room[stream]));
        recorder
            .vertices
            .iter()
            .zip(written)
            .for_each(|(vertices, written)| _ = vertices.fetch_add(written * corners, Relaxed));
        self.written.iter().for_each(|query| _ = query.value.fetch_add(written[0], Relaxed));
        self.finish_geometry();
        self.stale |= Changed::UNIFORM_BUFFERS;
    }

    /// Unlike [`Self::finish_geometry`], it keeps the pass open, and all that the pass holds.
    pub(super) fn wait_for_geometry(&mut self) {
        let pass = self.pass.as_mut().expect("a draw is being recorded");
        if pass.geometry_waits {
            pass.wait_for_textures();
        }
        pass.finish_geometry_in_place();
    }
}
