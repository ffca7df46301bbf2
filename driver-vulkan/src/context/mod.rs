//! A context: one batch at a time, and what has been bound in it.

mod buffers;
mod descriptors;
mod draw;
mod dynamic;
mod faces;
mod indices;
mod key;
mod pass;
mod query;
mod recording;
mod vertices;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use ash::vk;
pub use dynamic::compare_op;
pub use query::Slot;
use rustc_hash::FxHashMap;
use tepui_pipe::{
    self as pipe, Access, Blit, BufferRange, BufferRef, Changed, Clear, Dispatch, Draw, DrawState, Error, FenceRef,
    Framebuffer, LaunchRef, PixelLayout, QueryKind, QueryRef, RecorderRef, Region, Result, TextureRef,
};
use tepui_translators::spirv::DriverWords;
pub use vertices::VertexFormats;

use crate::batch::{Batch, Held, Use};
use crate::buffer::Buffer;
use crate::device::Shared;
use crate::gpu::Gpu;
use crate::program::PipelineKey;
use crate::queue::Submission;
use crate::retire::is_retired;
use crate::upload::Uploads;

/// Past either, a batch is submitted, so that the device has work and memory comes back.
const MOST_COMMANDS: u32 = 1024;
const MOST_BYTES: u64 = 64 << 20;

/// What the batch has been told.
#[derive(Default)]
struct Bound {
    pass: Option<pass::Pass>,
    /// Something has been written since the last barrier.
    is_unsettled: bool,
    /// Draws, clears, passes and transfers.
    commands: u32,
    pipeline: vk::Pipeline,
    dynamic: dynamic::Dynamic,
    words: Option<DriverWords>,
    /// By their layout, their buffer and their size.
    default_blocks: FxHashMap<(vk::DescriptorSetLayout, vk::Buffer, usize), vk::DescriptorSet>,
    resources: FxHashMap<descriptors::Contents, vk::DescriptorSet>,
    vertex_buffers: vertices::Places,
    indices: Option<indices::BoundIndices>,
    /// Of the last draw: as it was given, and as the device got it.
    topologies: Option<[pipe::Topology; 2]>,
}

pub struct Context {
    pub gpu: &'static Gpu,
    pub shared: Arc<Shared>,
    pub uploads: Uploads,
    /// `None` until there is a command.
    batch: Option<Batch>,
    /// Of the batch, or else of the last one.
    submission: Arc<Submission>,
    bound: Bound,
    /// What the batch lacks, besides what the caller says has changed.
    stale: Changed,
    key: PipelineKey,
    patterns: indices::Patterns,
    skipped_vertices: i32,
    buffer_moves: u64,
    queries: query::Queries,
    recording: Option<recording::Recording>,
    loss: Option<String>,
}

impl Context {
    pub fn new(shared: Arc<Shared>) -> Result<Self> {
        Ok(Self {
            gpu: shared.gpu,
            uploads: Uploads::new(shared.clone())?,
            batch: None,
            submission: Submission::empty(shared.gpu),
            bound: Bound::default(),
            stale: Changed::all(),
            key: PipelineKey::default(),
            patterns: indices::Patterns::default(),
            skipped_vertices: 0,
            buffer_moves: 0,
            queries: query::Queries::default(),
            recording: None,
            loss: None,
            shared,
        })
    }

    /// The batch that is being recorded, which this may start. A render pass may be open.
    #[inline]
    pub fn batch(&mut self) -> Result<&mut Batch> {
        if self.batch.is_none() {
            self.check()?;
            (self.batch, self.submission) = (Some(self.shared.queue.begin()?), Submission::new(self.gpu));
        }
        Ok(self.batch.as_mut().expect("it has been started"))
    }

    /// The batch, ready for a transfer or a dispatch: outside any render pass, and after all that came before.
    pub fn outside_pass(&mut self) -> Result<&mut Batch> {
        self.submit_if_full();
        self.settle();
        self.bound.is_unsettled = true;
        self.bound.commands += 1;
        self.batch()
    }

    fn settle(&mut self) {
        self.end_pass();
        if let Some(batch) = self.batch.as_ref().filter(|_| std::mem::take(&mut self.bound.is_unsettled)) {
            batch.barrier();
        }
    }

    #[inline]
    fn submit_if_full(&mut self) {
        if self.bound.commands >= MOST_COMMANDS || self.batch.as_ref().is_some_and(|batch| batch.weight() > MOST_BYTES)
        {
            self.submit();
        }
    }

    /// What the commands so far are part of.
    pub fn submission(&self) -> &Arc<Submission> {
        &self.submission
    }

    pub fn submit(&mut self) {
        self.settle();
        let Some(batch) = self.batch.take() else { return };
        (self.bound, self.stale) = (Bound::default(), Changed::all());
        // Nobody is left to miss what a process submits as it exits.
        if let Err(error) = self.shared.queue.submit(batch, &self.submission)
            && !is_retired()
        {
            self.lose(&error);
        }
    }

    pub fn lose(&mut self, error: &Error) {
        if self.loss.is_none() {
            // Few programs ask, and would only show a picture that stands still.
            tepui_pipe::complain(format_args!("a context is lost: {error}"));
            self.loss = Some(error.to_string());
        }
    }

    pub fn check(&mut self) -> Result<()> {
        if self.gpu.is_lost() {
            self.lose(&crate::pipe_error(vk::Result::ERROR_DEVICE_LOST));
        }
        self.loss.clone().map_or(Ok(()), |reason| Err(Error::Lost(reason)))
    }

    fn holds_back<T: Held>(&self, object: &Arc<T>, host: Use) -> bool {
        self.batch.as_ref().and_then(|batch| batch.usage(object)).is_some_and(|device| device.max(host) == Use::Write)
    }

    fn wait_for<T: Held>(&self, object: &Arc<T>, host: Use, timeout: Option<Duration>) -> bool {
        object.serials().is_none_or(|serials| self.gpu.wait(serials.blocker(host), timeout))
    }

    /// Whether any command so far keeps the host from using it so.
    pub fn is_busy<T: Held>(&self, object: &Arc<T>, host: Use) -> bool {
        self.holds_back(object, host) || !self.wait_for(object, host, Some(Duration::ZERO))
    }

    /// Waits until the host can use it so.
    pub fn finish_with<T: Held>(&mut self, object: &Arc<T>, host: Use) -> Result<()> {
        if self.holds_back(object, host) {
            self.submit();
        }
        self.wait_for(object, host, None);
        self.check()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.submit();
    }
}

impl pipe::Context for Context {
    #[inline]
    fn draw(&mut self, state: &DrawState, changed: Changed, draw: &Draw) -> Result<()> {
        self.stale |= changed;
        self.draw_primitives(state, draw)
    }

    fn clear(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
        self.submit_if_full();
        self.bound.commands += 1;
        self.clear_targets(framebuffer, clear)
    }

    fn blit(&mut self, blit: &Blit) -> Result<()> {
        self.blit_image(blit)
    }

    fn generate_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()> {
        self.make_mipmaps(texture, levels)
    }

    fn write_texture(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &[u8],
    ) -> Result<()> {
        self.check()?;
        self.write_texels(texture, region, layout, data)
    }

    fn read_texture(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &mut [u8],
    ) -> Result<()> {
        self.read_texels(texture, region, layout, data)
    }

    fn copy_texture(&mut self, from: &TextureRef, source: &Region, to: &TextureRef, target: &Region) -> Result<()> {
        self.copy_texels(from, source, to, target)
    }

    fn write_buffer(&mut self, buffer: &BufferRef, offset: usize, data: &[u8], access: Access) -> Result<()> {
        self.write_bytes(buffer, offset, data, access)
    }

    fn read_buffer(&mut self, buffer: &BufferRef, offset: usize, data: &mut [u8]) -> Result<()> {
        let memory = self.host_memory(buffer, Access::Read)?;
        // SAFETY: no command writes them, and another thread that does breaks the API's rules.
        data.copy_from_slice(&unsafe { memory.bytes() }[offset..][..data.len()]);
        Ok(())
    }

    fn copy_buffer(&mut self, from: &BufferRef, source: Range<usize>, to: &BufferRef, offset: usize) -> Result<()> {
        self.copy_bytes(from, source, to, offset)
    }

    fn fill_buffer(&mut self, buffer: &BufferRef, range: Range<usize>, pattern: &[u8]) -> Result<()> {
        self.fill_bytes(buffer, range, pattern)
    }

    fn map_buffer(
        &mut self,
        buffer: &BufferRef,
        range: Range<usize>,
        access: Access,
    ) -> Result<Box<dyn pipe::Mapping>> {
        let memory = self.host_memory(buffer, access)?;
        let start = memory.pointer();
        // SAFETY: memory stays mapped while it lives.
        Ok(unsafe { Buffer::of(buffer).map(memory, start, range.start) })
    }

    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<LaunchRef> {
        self.launch(dispatch)
    }

    fn create_recorder(&mut self, buffers: Vec<BufferRange>) -> RecorderRef {
        Arc::new(recording::Recorder::new(buffers))
    }

    fn recorded_vertices(&mut self, recorder: &RecorderRef) -> u32 {
        self.count_recorded(recorder).unwrap_or(0)
    }

    fn begin_query(&mut self, kind: QueryKind) -> QueryRef {
        self.open_query(kind)
    }

    fn end_query(&mut self, query: &QueryRef) {
        self.close_query(query);
    }

    fn flush(&mut self) -> FenceRef {
        self.submit();
        self.submission.clone()
    }

    fn is_lost(&mut self) -> bool {
        self.check().is_err()
    }
}
