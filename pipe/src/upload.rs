//! Streams short-lived bytes, such as client vertex arrays, into device buffers.

use crate::{Access, BufferRef, Context, Device, Result};

const CHUNK_BYTES: usize = 256 << 10;
const ALIGNMENT: usize = 16;

/// Appends to one buffer until it is full, so no upload waits for an earlier draw.
#[derive(Default)]
pub struct Uploader {
    chunk: Option<BufferRef>,
    used: usize,
}

impl Uploader {
    /// The buffer and offset where a copy of `data` lies for as long as that buffer lives.
    pub fn upload(
        &mut self,
        device: &dyn Device,
        context: &mut dyn Context,
        data: &[u8],
    ) -> Result<(BufferRef, usize)> {
        let (buffer, offset) = match &self.chunk {
            _ if data.len() > CHUNK_BYTES => (device.create_buffer(data.len())?, 0),
            Some(chunk) if self.used + data.len() <= CHUNK_BYTES => (chunk.clone(), self.used),
            _ => (self.chunk.insert(device.create_buffer(CHUNK_BYTES)?).clone(), 0),
        };
        if data.len() <= CHUNK_BYTES {
            self.used = (offset + data.len()).next_multiple_of(ALIGNMENT);
        }
        context.write_buffer(&buffer, offset, data, Access::Unsynchronized)?;
        Ok((buffer, offset))
    }
}
