//! The submission of a command stream, with its report and its saved copy.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::{process, slice};

use tepui_r600::stream::SavedStream;
use tepui_simulator::card::{Record, Ring, Submission};

use crate::complain;
use crate::device::Device;
use crate::uapi::{self, Chunk, Outcome, Submit};

const CHUNK_RELOCATIONS: u32 = 1;
const CHUNK_STREAM: u32 = 2;
const CHUNK_FLAGS: u32 = 3;
const KEEP_TILING_FLAGS: u32 = 1;
const USE_VM: u32 = 2;
pub const RING_DMA: u32 = 2;

const MAX_CHUNKS: u32 = 16;
/// The kernel's pool for streams has 1 MiB.
const MAX_CHUNK_DWORDS: u32 = 1 << 18;

#[derive(Default)]
struct Chunks {
    relocations: Vec<u32>,
    words: Vec<u32>,
    flags: Vec<u32>,
}

impl Device {
    /// # Safety
    ///
    /// The request's addresses are null, or point to what it says.
    pub unsafe fn submit(&mut self, request: &Submit) -> Outcome {
        if request.chunk_count == 0 {
            return Ok(());
        }
        self.submissions += 1;
        // SAFETY: the caller's promise.
        let Chunks { relocations, words, flags } = unsafe { self.chunks(request) }?;
        let flag = |index: usize| flags.get(index).copied().unwrap_or(0);
        let ring = match (flag(1), flag(0) & (KEEP_TILING_FLAGS | USE_VM)) {
            (_, USE_VM..) => return self.refuse("the simulator does not model virtual memory"),
            (RING_DMA, _) => Ring::Dma,
            // The compute ring is the graphics ring on these chips.
            (..RING_DMA, KEEP_TILING_FLAGS) => Ring::Graphics,
            (..RING_DMA, _) => return self.refuse("the simulator does not model streams without KEEP_TILING_FLAGS"),
            _ => return self.refuse("the simulator does not model the video rings"),
        };
        let injection = self.settings.injection;
        if words.is_empty() {
            return self.refuse("it has no commands");
        } else if injection.refuse == Some(self.submissions) {
            return self.refuse("this fault was injected");
        } else if injection.reset == Some(self.submissions) {
            self.is_hung = true;
            return Ok(());
        }

        let (mut buffers, mut places) = (Vec::new(), HashMap::new());
        let mut indices = Vec::new();
        for &[handle, ..] in relocations.as_chunks::<4>().0 {
            let contents = &self.buffers.get(handle)?.contents;
            indices.push(*places.entry(handle).or_insert_with(|| {
                // SAFETY: each buffer is taken once, and stays mapped while the device is locked. Other threads may
                // write to it meanwhile, as beside a real card; the card takes any bytes, and checks what it reads.
                buffers.push(unsafe { slice::from_raw_parts_mut(contents.as_mut_ptr(), contents.len()) });
                buffers.len() - 1
            }));
        }
        let mut record = Record { keeps_shaders: self.settings.save.is_some(), ..Record::default() };
        let outcome = self.card.submit(Submission { ring, words: &words, buffers, relocations: &indices }, &mut record);
        self.keep(ring, words, record);
        outcome.or_else(|refusal| self.refuse(refusal))
    }

    unsafe fn chunks(&self, request: &Submit) -> Outcome<Chunks> {
        if request.chunk_count > MAX_CHUNKS {
            return self.refuse("it has too many chunks");
        }
        let mut chunks = Chunks::default();
        // SAFETY: the caller's promise.
        unsafe {
            for address in uapi::read::<u64>(request.chunks, request.chunk_count as usize)? {
                let Chunk { id, dwords, data } = uapi::read(address, 1)?[0];
                let place = match id {
                    _ if dwords > MAX_CHUNK_DWORDS => return self.refuse("a chunk is longer than 1 MiB"),
                    CHUNK_RELOCATIONS => &mut chunks.relocations,
                    CHUNK_STREAM => &mut chunks.words,
                    CHUNK_FLAGS => &mut chunks.flags,
                    _ => return self.refuse(format_args!("chunk {id} is unknown")),
                };
                *place = uapi::read(data, dwords as usize)?;
            }
        }
        Ok(chunks)
    }

    fn refuse<T>(&self, reason: impl std::fmt::Display) -> Outcome<T> {
        complain(format_args!("submission {} is refused: {reason}", self.submissions));
        Err(libc::EINVAL)
    }

    fn keep(&self, ring: Ring, words: Vec<u32>, Record { work, shaders, .. }: Record) {
        let (process, number) = (process::id(), self.submissions);
        let check = |path: &Path, outcome: io::Result<()>| {
            outcome.unwrap_or_else(|error| complain(format_args!("cannot write {}: {error}", path.display())));
        };
        if let Some(path) = &self.settings.report {
            let lines = work.iter().map(|work| format!("process {process}, submission {number}, {work}\n"));
            let file = File::options().create(true).append(true).open(path);
            check(path, file.and_then(|mut file| file.write_all(lines.collect::<String>().as_bytes())));
        }
        if let Some(folder) = &self.settings.save {
            let path = folder.join(format!("{process}-{number:06}.stream"));
            let saved = SavedStream { chip: self.settings.board.chip, ring, words, shaders }.to_bytes();
            check(&path, File::create_new(&path).and_then(|mut file| file.write_all(&saved)));
        }
    }
}
