//! A context: one stream at a time, and what has been bound in it.

mod buffers;
mod constants;
mod draw;
mod indices;
mod output;
mod query;
mod raster;
mod replay;
mod rings;
mod stream_out;
mod textures;
mod vertices;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

pub use constants::set_constants;
pub use draw::Special;
pub use raster::MAX_POINT_SIZE;
pub use rings::Scratch;
use tepui_pipe::{
    self as pipe, Access, Blit, BufferRange, BufferRef, Changed, Clear, Dispatch, Draw, DrawState, Error, FenceRef,
    Framebuffer, LaunchRef, PixelLayout, QueryKind, QueryRef, RecorderRef, Region, Result, Sampler, TextureKind,
    TextureRef,
};
use tepui_r600::registers::SX_MISC;
use tepui_radeon::{Memory, Submission, Use};

use crate::commands::Commands;
use crate::device::Shared;
use crate::pipe_error;
use crate::program::{PixelKey, Signature};
use crate::upload::Uploads;

/// What ends a stream: queries, stream-out and a barrier.
const CLOSING_DWORDS: usize = 192;

/// What a stream has been told, beyond its registers.
#[derive(Default)]
struct Bound {
    /// `None` until the first draw.
    targets: Option<Framebuffer>,
    has_dual_source: bool,
    /// For each stage and unit, unless it has a border.
    samplers: [[Option<(Sampler, TextureKind)>; 18]; 3],
    gpr_shares: Option<[u32; 4]>,
    has_geometry_rings: bool,
    scratch: [u32; 4],
    is_seamless: Option<bool>,
    /// What the last draw made of its vertices.
    topology: Option<pipe::Topology>,
    /// The words of the `INDEX_TYPE` and `NUM_INSTANCES` packets.
    index_type: Option<u32>,
    instances: u32,
    indices: Option<indices::Listed>,
    target_mask: u32,
    /// Nothing has been drawn or copied since the last barrier.
    is_settled: bool,
}

pub struct Context {
    pub shared: Arc<Shared>,
    pub commands: Commands,
    pub uploads: Uploads,
    blank: pipe::SampledTexture,
    bound: Bound,
    /// What the stream lacks, besides what the caller says has changed.
    stale: Changed,
    must_retarget: bool,
    /// Of the last draw.
    pixel_key: PixelKey,
    signature: Signature,
    buffer_moves: u64,
    rings: rings::Rings,
    queries: query::Queries,
    recording: Option<stream_out::Recording>,
    /// Which of a geometry shader's streams is being drawn. Only a replay has any but the first.
    vertex_stream: u32,
    preamble_values: Vec<u64>,
    last_submission: Option<Arc<Submission>>,
    resets: u32,
    loss: Option<String>,
}

impl Context {
    pub fn new(shared: Arc<Shared>) -> Result<Self> {
        Ok(Self {
            commands: Commands::new(&shared.card, shared.hardware.chip),
            uploads: Uploads::new(&shared)?,
            blank: textures::blank(&shared)?,
            bound: Bound::default(),
            stale: Changed::all(),
            must_retarget: false,
            pixel_key: PixelKey::USUAL,
            signature: Signature::default(),
            buffer_moves: 0,
            rings: rings::Rings::default(),
            queries: query::Queries::default(),
            recording: None,
            vertex_stream: 0,
            preamble_values: Vec::new(),
            last_submission: None,
            resets: shared.card.resets().map_err(pipe_error)?,
            loss: None,
            shared,
        })
    }

    /// Makes room for so many dwords, perhaps in a new stream.
    #[inline]
    pub fn reserve(&mut self, dwords: usize) -> Result<()> {
        if self.commands.is_empty() || !self.commands.stream.has_room(dwords + CLOSING_DWORDS) {
            self.start_stream()?;
        }
        Ok(())
    }

    #[cold]
    fn start_stream(&mut self) -> Result<()> {
        self.submit();
        self.check()?;
        self.commands.append(&self.shared.start);
        // The kernel flushes between streams.
        self.bound.is_settled = true;
        self.resume_queries()
    }

    pub fn submit(&mut self) {
        if self.commands.is_empty() {
            return;
        }
        self.stop_recording();
        self.suspend_queries();
        self.barrier();
        // Other drivers expect to find it so.
        self.commands.update(SX_MISC, 0);
        let submission = self.shared.submit(&mut self.commands);
        (self.bound, self.stale) = (Bound::default(), Changed::all());
        match submission.error() {
            Some(error) => self.lose(error),
            None => self.notice_reset(),
        }
        self.last_submission = Some(submission);
    }

    pub fn notice_reset(&mut self) {
        if self.shared.card.resets() != Ok(self.resets) {
            self.lose(tepui_radeon::Error::Reset);
        }
    }

    pub fn lose(&mut self, error: tepui_radeon::Error) {
        if self.loss.is_none() {
            // Few programs ask, and would only show a picture that stands still.
            tepui_pipe::complain(format_args!("a context is lost: {error}"));
            self.loss = Some(error.to_string());
        }
    }

    pub fn check(&self) -> Result<()> {
        self.loss.clone().map_or(Ok(()), |reason| Err(Error::Lost(reason)))
    }

    /// Whether the device may have other contexts. It and each of them hold the shared part.
    pub fn has_peers(&self) -> bool {
        Arc::strong_count(&self.shared) > 2
    }

    pub fn barrier(&mut self) {
        if !std::mem::replace(&mut self.bound.is_settled, true) {
            self.commands.barrier();
        }
    }

    /// Makes the next draw set its targets again, even if they are the same images.
    pub fn retarget(&mut self) {
        self.must_retarget = true;
        self.stale |= Changed::FRAMEBUFFER;
    }

    /// Whether any command so far keeps the host from using the memory so.
    fn is_busy(&self, memory: &Arc<Memory>, host: Use) -> bool {
        self.holds_back(memory, host) || !self.shared.card.wait(memory, host, Some(Duration::ZERO))
    }

    fn holds_back(&self, memory: &Arc<Memory>, host: Use) -> bool {
        self.commands.stream.usage(memory).is_some_and(|card| card.max(host) == Use::Write)
    }

    /// Waits until the host can read the memory, or write it.
    pub fn finish_with(&mut self, memory: &Arc<Memory>, writes: bool) -> Result<()> {
        let host = if writes { Use::Write } else { Use::Read };
        if self.holds_back(memory, host) {
            self.submit();
        }
        let is_busy = !self.shared.card.wait(memory, host, Some(Duration::ZERO));
        if is_busy {
            self.shared.card.wait(memory, host, None);
        }
        // After a reset all memory is idle, whatever it holds.
        if is_busy || memory.was_written_by_card() {
            self.notice_reset();
        }
        self.check()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.submit();
    }
}

/// With no submission there is nothing to wait for.
struct Fence(Option<Arc<Submission>>);

impl pipe::Fence for Fence {
    fn wait(&self, timeout: Option<Duration>) -> bool {
        self.0.as_ref().is_none_or(|submission| submission.wait(timeout))
    }
}

impl pipe::Context for Context {
    #[inline]
    fn draw(&mut self, state: &DrawState, changed: Changed, draw: &Draw) -> Result<()> {
        self.stale |= changed;
        self.draw_primitives(state, draw)
    }

    fn clear(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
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
        self.with_bytes(buffer, |_, bytes| {
            data.copy_from_slice(&bytes[offset..][..data.len()]);
            Ok(())
        })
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
        let start = memory.pointer().map_err(crate::pipe_error)?;
        // SAFETY: memory stays mapped while it lives.
        Ok(unsafe { crate::buffer::Buffer::of(buffer).map(memory, start, range.start) })
    }

    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<LaunchRef> {
        self.launch(dispatch)
    }

    fn create_recorder(&mut self, buffers: Vec<BufferRange>) -> RecorderRef {
        Arc::new(stream_out::Recorder::new(buffers))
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
        Arc::new(Fence(self.last_submission.clone()))
    }

    fn is_lost(&mut self) -> bool {
        self.notice_reset();
        self.loss.is_some()
    }
}
