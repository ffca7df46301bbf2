//! Transform feedback: a vertex shader writes its captured outputs to the stream-out buffers.

use tepui_ir::Output;
use tepui_r600::backend::{Builder, Src, Store};
use tepui_r600::{Access, MemWrite, MemWriteOp};

use super::select::Outputs;
use super::{Chip, check_limit, is_evergreen};
use crate::translator::Result;

/// In words. It is also the most that `array_size` holds.
const MAX_VERTEX_SIZE: u16 = 0xfff;

/// One word that each vertex leaves in a stream-out buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capture {
    pub output: Output,
    pub buffer: u8,
    /// In words, from the start of the vertex.
    pub word: u16,
}

/// Up to four consecutive words go in one write.
pub(super) fn write(b: &mut Builder, outputs: &Outputs, captures: &[Capture], chip: Chip) -> Result {
    use MemWriteOp::*;
    let ops = match is_evergreen(chip) {
        true => [Stream0Buf0, Stream0Buf1, Stream0Buf2, Stream0Buf3],
        false => [Stream0, Stream1, Stream2, Stream3],
    };
    let runs = captures.chunk_by(|a, b| a.buffer == b.buffer && a.word.checked_add(1) == Some(b.word));
    for run in runs.flat_map(|run| run.chunks(4)) {
        let Capture { buffer, word, .. } = run[0];
        check_limit(usize::from(buffer) + 1, ops.len(), "stream-out buffers")?;
        check_limit(usize::from(word) + run.len(), MAX_VERTEX_SIZE.into(), "captured words for each vertex")?;
        let lane =
            |lane| run.get(lane).map_or(Src::UNDEFINED, |each: &Capture| outputs.get(each.output).unwrap_or(Src::ZERO));
        // No element has three words.
        let elem_size = run.len().next_power_of_two() as u8 - 1;
        let access = Access { elem_size, array_size: MAX_VERTEX_SIZE, ..Access::default() };
        let write = MemWrite { op: ops[usize::from(buffer)], array_base: word, access };
        b.store(Store::Mem(write), [0, 1, 2, 3].map(lane), [Src::UNDEFINED; 4]);
    }
    Ok(())
}
