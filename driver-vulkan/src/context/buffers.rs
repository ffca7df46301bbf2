//! Lets the host reach a buffer that commands use, by the cheapest means.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use tepui_pipe::{Access, BufferRef, Result};

use super::Context;
use crate::batch::Use;
use crate::buffer::Buffer;
use crate::memory::Memory;

/// Up to this size, copying a buffer costs less than ending a render pass.
const CHEAP_COPY: usize = 256 << 10;

/// Past this, copying one costs more than waiting for the device.
const LARGEST_COPY: usize = 8 << 20;

impl Context {
    /// The buffer's memory, once the host may use it as `access` says.
    pub(super) fn host_memory(&mut self, buffer: &BufferRef, access: Access) -> Result<Arc<Memory>> {
        // A forked child must not write what its parent has mapped.
        self.check()?;
        let memory = Buffer::of(buffer).memory();
        match access {
            Access::Unsynchronized => {}
            Access::Read => self.finish_with(&memory, Use::Read)?,
            _ if self.is_busy(&memory, Use::Write) && self.can_move(buffer, &memory, access) => {
                return self.shared.move_buffer(buffer, access != Access::Replace);
            }
            _ => self.finish_with(&memory, Use::Write)?,
        }
        Ok(memory)
    }

    /// Whether new memory can take the place of the old with no wait.
    fn can_move(&self, buffer: &BufferRef, memory: &Arc<Memory>, access: Access) -> bool {
        let can_copy = || memory.size() <= LARGEST_COPY && !self.is_busy(memory, Use::Read);
        Buffer::of(buffer).can_move() && (access == Access::Replace || can_copy())
    }

    pub(super) fn write_bytes(&mut self, buffer: &BufferRef, offset: usize, data: &[u8], access: Access) -> Result<()> {
        let access = if access == Access::Write && data.len() == buffer.size() { Access::Replace } else { access };
        let memory = Buffer::of(buffer).memory();
        let is_cheap = || buffer.size() <= CHEAP_COPY && self.can_move(buffer, &memory, access);
        let may_finish_later = access == Access::Write && !Buffer::of(buffer).serves_kernels();
        if may_finish_later && self.is_busy(&memory, Use::Write) && !is_cheap() {
            let (staged, at) = self.uploads.copy(data)?;
            return self.copy_in_order(&staged, at..at + data.len(), &memory, offset);
        }
        self.host_memory(buffer, access)?.write(offset, data);
        Ok(())
    }

    pub(super) fn copy_bytes(
        &mut self,
        from: &BufferRef,
        source: Range<usize>,
        to: &BufferRef,
        offset: usize,
    ) -> Result<()> {
        if [from, to].iter().any(|buffer| Buffer::of(buffer).serves_kernels()) {
            self.host_memory(from, Access::Read)?;
            self.host_memory(to, Access::Write)?;
        }
        let [from, to] = [from, to].map(|buffer| Buffer::of(buffer).memory());
        if self.is_busy(&from, Use::Read) || self.is_busy(&to, Use::Write) {
            return self.copy_in_order(&from, source, &to, offset);
        }
        assert!(source.end <= from.size() && offset + source.len() <= to.size());
        // SAFETY: both ranges were checked, and the device is done with them.
        unsafe { from.pointer().add(source.start).copy_to(to.pointer().add(offset), source.len()) };
        Ok(())
    }

    pub(super) fn fill_bytes(&mut self, buffer: &BufferRef, range: Range<usize>, pattern: &[u8]) -> Result<()> {
        let memory = self.host_memory(buffer, Access::Write)?;
        let run = pattern.repeat((range.len().min(CHEAP_COPY) / pattern.len()).max(1));
        range.clone().step_by(run.len()).for_each(|at| memory.write(at, &run[..run.len().min(range.end - at)]));
        Ok(())
    }

    /// Other contexts see it at once, unless this one has unsubmitted commands that use the target.
    fn copy_in_order(
        &mut self,
        from: &Arc<Memory>,
        source: Range<usize>,
        to: &Arc<Memory>,
        offset: usize,
    ) -> Result<()> {
        if source.is_empty() {
            return Ok(());
        }
        let (device, batch) = (&self.gpu.device, self.outside_pass()?);
        let was_used = batch.usage(to).is_some();
        let region =
            vk::BufferCopy { src_offset: source.start as u64, dst_offset: offset as u64, size: source.len() as u64 };
        batch.hold(from, Use::Read);
        batch.hold(to, Use::Write);
        batch.bytes += region.size;
        // SAFETY: the ranges lie in their buffers and do not overlap.
        unsafe { device.cmd_copy_buffer(batch.commands, from.handle, to.handle, &[region]) };
        if !was_used {
            self.submit();
        }
        self.check()
    }
}
