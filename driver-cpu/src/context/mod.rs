//! A command stream. It records into one open pass, and submits that when something depends on it.

mod bind;
mod buffers;
mod clear;
mod draw;
mod fixed;
mod tally;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_pipe::{
    self as pipe, Access, Blit, BufferRange, BufferRef, Changed, Clear, Dispatch, Draw, DrawState, FenceRef,
    Framebuffer, LaunchRef, PixelLayout, QueryKind, QueryRef, RecorderRef, Region, Result, TextureRef, float_mode,
};

use self::bind::Bound;
use crate::buffer::{Buffer, Mapping};
use crate::device::Shared;
use crate::loss::Loss;
use crate::pass::OpenPass;
use crate::pool::Ticket;
use crate::query::{Fence, Query, QueryHandle};
use crate::recorder::Recorder;
use crate::texture::Texture;
use crate::transfer::Transfer;
use crate::{blit, compute, own, timing};

pub struct Context {
    shared: Arc<Shared>,
    loss: Arc<Loss>,
    pass: Option<OpenPass>,
    /// The last draw's state, as the open pass holds it.
    bound: Bound,
    /// The parts of `bound` that the next draw must renew.
    stale: Changed,
    buffer_moves_seen: u64,
    /// The open queries of samples, of primitives generated, and of primitives written.
    counting: Option<Arc<Query>>,
    generated: Option<Arc<Query>>,
    written: Option<Arc<Query>>,
    /// Queries whose last draws are in the open pass.
    ended: Vec<Arc<Query>>,
    last_submitted: Ticket,
}

impl Context {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            loss: Arc::default(),
            pass: None,
            bound: Bound::default(),
            stale: Changed::all(),
            buffer_moves_seen: 0,
            counting: None,
            generated: None,
            written: None,
            ended: Vec::new(),
            last_submitted: 0,
        }
    }

    fn submit(&mut self) {
        if let Some(pass) = self.pass.take() {
            self.stale = Changed::all();
            self.last_submitted = pass.submit();
        }
        self.ended.drain(..).for_each(|query| query.ticket.store(self.last_submitted, Ordering::Release));
    }

    fn finish(&mut self) {
        self.submit();
        self.shared.pool.wait(self.last_submitted);
    }

    /// The open pass, which is a new one if the last was full or on another framebuffer.
    fn pass_for(&mut self, framebuffer: &Framebuffer, may_differ: bool) -> &mut OpenPass {
        if self.pass.as_mut().is_some_and(|pass| pass.is_full() || may_differ && pass.framebuffer != *framebuffer) {
            self.submit();
        }
        self.pass.get_or_insert_with(|| OpenPass::new(&self.shared, &self.loss, framebuffer))
    }

    fn submit_if_using(&mut self, texture: &TextureRef) {
        if self.pass.as_mut().is_some_and(|pass| pass.uses(Texture::of(texture))) {
            self.submit();
        }
    }

    /// Waits until the host may touch a region.
    fn transfer<'a>(&mut self, texture: &TextureRef, region: &Region, layout: &'a PixelLayout) -> Transfer<'a> {
        self.submit_if_using(texture);
        let texture = Texture::of(texture);
        self.shared.pool.wait(texture.last_use.load(Ordering::Relaxed));
        Transfer::new(self.shared.pool, texture, region, layout)
    }

    /// Once every command so far has finished, sets a query's value to the time less its old value.
    fn clock(&mut self, query: &Arc<Query>) {
        self.submit();
        let (shared, query) = (self.shared.clone(), query.clone());
        self.last_submitted = self.shared.pool.submit(1, true, move |_, _| {
            query.value.store(shared.timestamp() - query.value.load(Ordering::Relaxed), Ordering::Relaxed);
        });
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.submit();
    }
}

impl pipe::Context for Context {
    fn draw(&mut self, state: &DrawState, changed: Changed, draw: &Draw) -> Result<()> {
        self.loss.check()?;
        self.stale |= changed;
        self.record_draw(state, draw)
    }

    fn clear(&mut self, framebuffer: &Framebuffer, clear: &Clear) -> Result<()> {
        if let Some(step) = clear::step(framebuffer, clear) {
            self.pass_for(framebuffer, true).add_clear(step);
        }
        Ok(())
    }

    fn blit(&mut self, blit: &Blit) -> Result<()> {
        let _mode = float_mode::Guard::new();
        self.submit_if_using(&blit.source.texture);
        self.submit_if_using(&blit.target.texture);
        self.last_submitted = blit::blit(&self.shared, blit).unwrap_or(self.last_submitted);
        Ok(())
    }

    fn generate_mipmaps(&mut self, texture: &TextureRef, levels: RangeInclusive<u32>) -> Result<()> {
        let _mode = float_mode::Guard::new();
        self.submit_if_using(texture);
        for level in levels.skip(1) {
            for layer in 0..texture.desc().level_size(level)[2] {
                self.last_submitted = blit::shrink(&self.shared, Texture::of(texture), level, layer);
            }
        }
        Ok(())
    }

    fn write_texture(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &[u8],
    ) -> Result<()> {
        self.transfer(texture, region, layout).write(data);
        Ok(())
    }

    fn read_texture(
        &mut self,
        texture: &TextureRef,
        region: &Region,
        layout: &PixelLayout,
        data: &mut [u8],
    ) -> Result<()> {
        self.transfer(texture, region, layout).read(data);
        timing::end_frame(self.shared.pool.threads());
        self.loss.check()
    }

    fn copy_texture(&mut self, from: &TextureRef, source: &Region, to: &TextureRef, target: &Region) -> Result<()> {
        // Through a copy, since the regions may overlap.
        let [width, height, layers] = source.size;
        let layout = PixelLayout::packed(from.desc().format, width, height);
        let staging = crate::memory::Memory::new(layout.layer_stride * layers as usize)?;
        // SAFETY: nothing else knows of this memory.
        let pixels = unsafe { staging.bytes_mut(0, staging.size()) };
        self.transfer(from, source, &layout).read(pixels);
        self.write_texture(to, target, &layout, pixels)
    }

    fn write_buffer(&mut self, buffer: &BufferRef, offset: usize, data: &[u8], access: Access) -> Result<()> {
        let access = if access == Access::Write && data.len() == buffer.size() { Access::Replace } else { access };
        let memory = self.host_memory(buffer, offset..offset + data.len(), access)?;
        // SAFETY: no pending draw reads the range.
        self.copy_bytes(data, unsafe { memory.bytes_mut(offset, data.len()) });
        Ok(())
    }

    fn read_buffer(&mut self, buffer: &BufferRef, offset: usize, data: &mut [u8]) -> Result<()> {
        let memory = self.host_memory(buffer, offset..offset + data.len(), Access::Read)?;
        // SAFETY: no dispatch is left to write it, and draws with transform feedback finish at once.
        self.copy_bytes(unsafe { memory.bytes(offset, data.len()) }, data);
        self.loss.check()
    }

    fn copy_buffer(&mut self, from: &BufferRef, source: Range<usize>, to: &BufferRef, offset: usize) -> Result<()> {
        let target = self.host_memory(to, offset..offset + source.len(), Access::Write)?;
        // SAFETY: no pending draw reads the target range, and the source range is apart from it.
        self.read_buffer(from, source.start, unsafe { target.bytes_mut(offset, source.len()) })
    }

    fn fill_buffer(&mut self, buffer: &BufferRef, range: Range<usize>, pattern: &[u8]) -> Result<()> {
        let memory = self.host_memory(buffer, range.clone(), Access::Write)?;
        let run = pattern.repeat(range.len().min(4096).div_ceil(pattern.len()).max(1));
        // SAFETY: no pending command uses the range.
        self.in_parts(unsafe { memory.bytes_mut(range.start, range.len()) }, pattern.len(), |_, part| {
            part.chunks_mut(run.len()).for_each(|piece| piece.copy_from_slice(&run[..piece.len()]));
        });
        Ok(())
    }

    fn share_out(&mut self, count: usize, part: &(dyn Fn(usize) + Sync)) {
        self.shared.pool.run(count, part);
    }

    fn dispatch(&mut self, dispatch: &Dispatch<'_>) -> Result<LaunchRef> {
        self.submit();
        let launch = compute::launch(&self.shared, dispatch)?;
        self.last_submitted = launch.ticket();
        Ok(launch)
    }

    fn map_buffer(
        &mut self,
        buffer: &BufferRef,
        range: Range<usize>,
        access: Access,
    ) -> Result<Box<dyn pipe::Mapping>> {
        let (offset, memory) = (range.start, self.host_memory(buffer, range, access)?);
        self.loss.check()?;
        Ok(Box::new(Mapping { _share: Buffer::storage(buffer).mappings.clone(), memory, offset }))
    }

    fn create_recorder(&mut self, buffers: Vec<BufferRange>) -> RecorderRef {
        Arc::new(Recorder { buffers, vertices: Default::default() })
    }

    fn recorded_vertices(&mut self, recorder: &RecorderRef) -> u32 {
        own::<Recorder>(&**recorder).vertices[0].load(Ordering::Relaxed) as u32
    }

    fn begin_query(&mut self, kind: QueryKind) -> QueryRef {
        let query = Arc::new(Query { kind, value: 0.into(), ticket: Ticket::MAX.into(), pool: self.shared.pool });
        match kind {
            QueryKind::SamplesPassed => {
                self.counting = Some(query.clone());
                self.stale |= Changed::DEPTH_STENCIL;
            }
            QueryKind::PrimitivesGenerated => self.generated = Some(query.clone()),
            QueryKind::PrimitivesWritten => self.written = Some(query.clone()),
            QueryKind::TimeElapsed => self.clock(&query),
            QueryKind::Timestamp => {}
        }
        Arc::new(QueryHandle(query))
    }

    fn end_query(&mut self, query: &QueryRef) {
        let query = &own::<QueryHandle>(&**query).0;
        match query.kind {
            QueryKind::SamplesPassed => {
                self.counting = None;
                self.stale |= Changed::DEPTH_STENCIL;
            }
            QueryKind::PrimitivesGenerated => self.generated = None,
            QueryKind::PrimitivesWritten => self.written = None,
            QueryKind::TimeElapsed | QueryKind::Timestamp => self.clock(query),
        }
        self.ended.push(query.clone());
        if self.pass.is_none() {
            self.submit();
        }
    }

    fn is_lost(&mut self) -> bool {
        self.loss.has_happened()
    }

    fn flush(&mut self) -> FenceRef {
        self.submit();
        Arc::new(Fence { ticket: self.last_submitted, pool: self.shared.pool })
    }
}
