//! Draws that are not rendered: selection, feedback, and the vertex that becomes the raster position.
//!
//! The device runs the vertex stages and records what they give. The host clips it.

mod feedback;
mod selection;
pub mod shaded;

use tepui_ir::Primitive;
use tepui_pipe::heap::zeroed;
use tepui_pipe::{BufferRange, Changed, Draw};

pub use self::feedback::FeedbackBuffer;
pub use self::selection::{MAX_NAME_STACK_DEPTH, Selection};
use self::shaded::Shaded;
use super::Context;
use crate::error::Result;
use crate::memory::Out;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Diversion {
    Select,
    Feedback,
    RasterPosition,
}

/// An array of the application's, which stays in use after the command that gave it.
pub struct Tape<T> {
    pub start: Out<T>,
    pub size: usize,
    /// Including those that did not fit.
    count: usize,
}

impl<T: Copy> Tape<T> {
    pub fn new(start: Out<T>, size: usize) -> Self {
        Self { start, size, count: 0 }
    }

    fn extend(&mut self, values: impl IntoIterator<Item = T>) {
        for value in values {
            if self.count < self.size {
                self.start.set(self.count, value);
            }
            self.count += 1;
        }
    }

    /// Starts again, and gives how many values there were, unless they did not fit.
    fn rewind(&mut self) -> Option<usize> {
        Some(std::mem::take(&mut self.count)).filter(|&count| count <= self.size)
    }
}

impl Context {
    /// Gives what it was.
    pub fn set_diversion(&mut self, diversion: Option<Diversion>) -> Option<Diversion> {
        self.invalidate(Changed::PROGRAM);
        std::mem::replace(&mut self.diversion, diversion)
    }

    /// Takes the place of a draw that is not to be rendered. The draw state is up to date.
    #[cold]
    pub(super) fn divert(&mut self, draw: &Draw) -> Result {
        let Some(diversion) = self.diversion else { return Ok(()) };
        let geometry = self.executable.as_ref().and_then(|glsl| glsl.stages.geometry());
        let primitive = geometry.map_or(draw.topology.primitive(), |stage| stage.output);
        let made = geometry.map_or(1, |stage| stage.max_vertices as usize * stage.invocations as usize);
        let counts =
            [draw.topology.primitive_count(draw.count) as usize, draw.instances as usize, made, primitive.corners()];
        let assembled = geometry.is_none().then_some(draw);

        let stride = diversion.floats() * size_of::<f32>();
        let records = self.record_vertices(draw, stride, counts.into_iter().fold(stride, usize::saturating_mul))?;
        let _mode = tepui_pipe::float_mode::Guard::new();
        let vertices = records.chunks_exact(stride).map(Shaded::from_record);
        match diversion {
            Diversion::Select => self.select(primitive, vertices),
            Diversion::Feedback => self.feed_back(primitive, assembled, &vertices.collect::<Vec<_>>()),
            Diversion::RasterPosition => {
                vertices.take(usize::from(primitive == Primitive::Point)).for_each(|vertex| self.place_raster(&vertex))
            }
        }
        Ok(())
    }

    fn record_vertices(&mut self, draw: &Draw, stride: usize, size: usize) -> Result<Vec<u8>> {
        let (buffer, pipe) = (self.gpu.device.create_buffer(size)?, &mut self.gpu.pipe);
        let recorder = pipe.create_recorder(vec![BufferRange { buffer: buffer.clone(), offset: 0, size }]);
        let (state, overridden) = (&mut self.derived.state, Changed::RASTER | Changed::CAPTURE);
        let saved = (state.recorder.replace(recorder.clone()), std::mem::replace(&mut state.raster.discard, true));
        let outcome = pipe.draw(state, self.derived.changed | overridden, draw);
        (state.recorder, state.raster.discard) = saved;
        self.derived.changed |= overridden;
        outcome?;
        let mut records = zeroed(pipe.recorded_vertices(&recorder) as usize * stride)?;
        pipe.read_buffer(&buffer, 0, &mut records)?;
        Ok(records)
    }
}
