//! Lets the host reach a buffer that commands use, by the cheapest means.

use std::ops::Range;
use std::sync::Arc;

use tepui_pipe::{Access, BufferRef, Result};
use tepui_r600::stream::Opcode;
use tepui_radeon::{Memory, Use};

use super::Context;
use crate::buffer::Buffer;
use crate::commands::{COPY_DWORDS, MOST_COPIED_BYTES};
use crate::device::PATTERN_BYTES;
use crate::emit::Emit;
use crate::pipe_error;

/// Up to this size, copying a buffer costs less than a barrier.
const CHEAP_COPY: usize = 64 << 10;

impl Context {
    /// The buffer's memory, once the host may use it as `access` says.
    pub(super) fn host_memory(&mut self, buffer: &BufferRef, access: Access) -> Result<Arc<Memory>> {
        let memory = Buffer::of(buffer).memory();
        if access == Access::Unsynchronized {
            return Ok(memory);
        }
        if access != Access::Read && self.is_busy(&memory, Use::Write) && self.can_move(buffer, &memory, access) {
            return self.shared.move_buffer(buffer, access != Access::Replace);
        }
        self.finish_with(&memory, access != Access::Read)?;
        Ok(memory)
    }

    /// Whether new memory can take the place of the old with no wait.
    fn can_move(&self, buffer: &BufferRef, memory: &Arc<Memory>, access: Access) -> bool {
        Buffer::of(buffer).can_move() && (access == Access::Replace || !self.is_busy(memory, Use::Read))
    }

    /// Gives `read` all of a buffer's bytes, as the commands so far leave them.
    pub(super) fn with_bytes<T>(
        &mut self,
        buffer: &BufferRef,
        read: impl FnOnce(&mut Self, &[u8]) -> Result<T>,
    ) -> Result<T> {
        let memory = self.host_memory(buffer, Access::Read)?;
        // SAFETY: no command writes them, and another thread that does breaks the API's rules.
        read(self, &unsafe { memory.bytes() }.map_err(pipe_error)?[..buffer.size()])
    }

    pub(super) fn write_bytes(&mut self, buffer: &BufferRef, offset: usize, data: &[u8], access: Access) -> Result<()> {
        let access = if access == Access::Write && data.len() == buffer.size() { Access::Replace } else { access };
        let memory = Buffer::of(buffer).memory();
        let is_cheap = || buffer.size() <= CHEAP_COPY && self.can_move(buffer, &memory, access);
        let must_wait = access == Access::Write && !data.is_empty() && self.is_busy(&memory, Use::Write);
        if must_wait && !is_cheap() && !Buffer::of(buffer).serves_kernels() {
            let (staged, at) = self.uploads.copy(&self.shared, data).map(|(staged, at)| (staged.clone(), at))?;
            return self.copy_in_order(&staged, at, &memory, offset, data.len());
        }
        self.host_memory(buffer, access)?.write(offset, data).map_err(pipe_error)
    }

    pub(super) fn copy_bytes(
        &mut self,
        from: &BufferRef,
        source: Range<usize>,
        to: &BufferRef,
        offset: usize,
    ) -> Result<()> {
        let [source_memory, target] = [from, to].map(|buffer| Buffer::of(buffer).memory());
        if self.is_busy(&source_memory, Use::Read) || self.is_busy(&target, Use::Write) {
            if !Buffer::of(from).serves_kernels() && !Buffer::of(to).serves_kernels() {
                return self.copy_in_order(&source_memory, source.start, &target, offset, source.len());
            }
            self.finish_with(&source_memory, false)?;
            self.finish_with(&target, true)?;
        }
        let (start, target_start) =
            (source_memory.pointer().map_err(pipe_error)?, target.pointer().map_err(pipe_error)?);
        assert!(source.end <= from.size() && offset + source.len() <= to.size());
        // SAFETY: both ranges were checked, and the card is done with them.
        unsafe { start.add(source.start).copy_to(target_start.add(offset), source.len()) };
        Ok(())
    }

    pub(super) fn fill_bytes(&mut self, buffer: &BufferRef, range: Range<usize>, pattern: &[u8]) -> Result<()> {
        let memory = self.host_memory(buffer, Access::Write)?;
        let run = pattern.repeat((range.len().min(CHEAP_COPY) / pattern.len()).max(1));
        let mut starts = range.clone().step_by(run.len());
        starts.try_for_each(|at| memory.write(at, &run[..run.len().min(range.end - at)])).map_err(pipe_error)
    }

    /// Other contexts see it at once, unless this one has unsubmitted commands that use the target.
    fn copy_in_order(
        &mut self,
        from: &Arc<Memory>,
        source: usize,
        to: &Arc<Memory>,
        target: usize,
        bytes: usize,
    ) -> Result<()> {
        let was_used = self.commands.stream.usage(to).is_some();
        self.copy(from, source, to, target, bytes)?;
        if !was_used {
            self.submit();
        }
        self.check()
    }

    /// On the card, after the commands so far.
    pub fn copy(
        &mut self,
        from: &Arc<Memory>,
        source: usize,
        to: &Arc<Memory>,
        target: usize,
        bytes: usize,
    ) -> Result<()> {
        let pieces = (0..bytes).step_by(MOST_COPIED_BYTES);
        self.copy_pieces(from, to, pieces.map(|at| [source + at, target + at, MOST_COPIED_BYTES.min(bytes - at)]))
    }

    pub fn fill(&mut self, memory: &Arc<Memory>, range: Range<usize>, word: u32) -> Result<()> {
        let pieces = range.clone().step_by(PATTERN_BYTES).map(|at| [0, at, PATTERN_BYTES.min(range.end - at)]);
        self.copy_pieces(&self.shared.pattern(word)?, memory, pieces)
    }

    fn copy_pieces(
        &mut self,
        from: &Arc<Memory>,
        to: &Arc<Memory>,
        pieces: impl Iterator<Item = [usize; 3]>,
    ) -> Result<()> {
        self.stop_recording();
        for [source, target, bytes] in pieces {
            self.reserve(COPY_DWORDS)?;
            // It also empties the caches of the target, and nothing fills them until the copy is done.
            self.barrier();
            self.commands.copy(from, source, to, target, bytes);
        }
        self.hold_back_indices()
    }

    /// Indices are fetched by an engine that runs ahead of the one that copies.
    fn hold_back_indices(&mut self) -> Result<()> {
        self.reserve(COPY_DWORDS)?;
        if self.shared.hardware.is_evergreen() {
            self.commands.packet(Opcode::PfpSyncMe, &[0]);
            return Ok(());
        }
        const ONE_DWORD: u32 = 1 << 18;
        const FETCHER_WAITS_FOR_MEMORY_TO_REACH: u32 = 0x115;
        let (flag, at) = self.uploads.copy(&self.shared, &[0; 8])?;
        let address = (flag.offset() + at as u64) as u32;
        self.commands.packet(Opcode::MemWrite, &[address, ONE_DWORD, 1, 0]);
        self.commands.relocate(flag, Use::Write);
        self.commands.packet(Opcode::WaitRegMem, &[FETCHER_WAITS_FOR_MEMORY_TO_REACH, address, 0, 1, u32::MAX, 4]);
        self.commands.relocate(flag, Use::Read);
        Ok(())
    }
}
