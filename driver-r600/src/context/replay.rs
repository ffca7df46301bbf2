//! Before Evergreen, the draws that stand in for a geometry shader's invocations and streams.

use tepui_pipe::{Changed, Draw, DrawState, QueryKind, Result};

use super::Context;
use crate::program::Program;

/// Whether the card cannot take a draw as it is.
#[inline]
pub fn is_needed(state: &DrawState) -> bool {
    let program = Program::of(state.program.as_ref().expect("a draw has a program"));
    program.repeats > 1 || later_streams(state, program).next().is_some()
}

/// Those that are recorded, but for the first.
#[inline]
fn later_streams(state: &DrawState, program: &Program) -> impl Iterator<Item = u32> {
    let by_stream = if state.recorder.is_some() { program.exporter.stream_buffers } else { 0 };
    (1..4).filter(move |stream| by_stream >> (4 * stream) & 0xf != 0)
}

impl Context {
    /// Draws as usual, and then once for each later stream, which is only recorded.
    #[cold]
    pub(super) fn replay(&mut self, state: &DrawState, draw: &Draw) -> Result<()> {
        let program = Program::of(state.program.as_ref().expect("a draw has a program"));
        let (source, topology, count) = self.convert_indices(state, draw, program.repeats)?;
        self.draw_from(state, draw, &source, topology, count)?;
        let drawn = later_streams(state, program).try_for_each(|stream| {
            self.turn_to_stream(stream)?;
            self.draw_from(state, draw, &source, topology, count)
        });
        drawn.and(self.turn_to_stream(0))
    }

    fn turn_to_stream(&mut self, stream: u32) -> Result<()> {
        if std::mem::replace(&mut self.vertex_stream, stream) == stream {
            return Ok(());
        }
        self.stale |= Changed::RASTER | Changed::CAPTURE;
        self.reserve(super::CLOSING_DWORDS)?;
        self.stop_recording();
        self.suspend_query(QueryKind::PrimitivesGenerated);
        self.resume_query(QueryKind::PrimitivesGenerated)
    }
}
