//! Transform feedback: the hardware's vertex stage writes the captured outputs to the stream-out buffers.

use tepui_ir::Capture;
use tepui_r600::backend::{Builder, Src, Store};
use tepui_r600::{Access, MemWrite, MemWriteOp};

use super::select::Outputs;
use super::{Chip, check_limit, is_evergreen};
use crate::translator::Result;

const BUFFERS: usize = 4;
/// In words. It is also the most that `array_size` holds.
const MAX_VERTEX_SIZE: u16 = 0xfff;

/// Four bits for each stream, one for each buffer that it writes.
pub(super) fn buffers(captures: &[Capture]) -> Result<u16> {
    captures.iter().try_fold(0, |mask, capture| {
        check_limit(capture.buffer as usize + 1, BUFFERS, "stream-out buffers")?;
        Ok(mask | 1 << (4 * u32::from(capture.stream) + capture.buffer))
    })
}

/// Up to four consecutive words go in one write.
pub(super) fn write(b: &mut Builder, outputs: &Outputs, captures: &[Capture], stream: u8, chip: Chip) -> Result {
    use MemWriteOp::*;
    let ops = match stream {
        _ if !is_evergreen(chip) => [Stream0, Stream1, Stream2, Stream3],
        0 => [Stream0Buf0, Stream0Buf1, Stream0Buf2, Stream0Buf3],
        1 => [Stream1Buf0, Stream1Buf1, Stream1Buf2, Stream1Buf3],
        2 => [Stream2Buf0, Stream2Buf1, Stream2Buf2, Stream2Buf3],
        _ => [Stream3Buf0, Stream3Buf1, Stream3Buf2, Stream3Buf3],
    };
    let runs = captures.chunk_by(|a, b| a.buffer == b.buffer && a.offset.checked_add(4) == Some(b.offset));
    for run in runs.flat_map(|run| run.chunks(4)).filter(|run| run[0].stream == stream) {
        let (buffer, word) = (run[0].buffer as usize, run[0].offset as usize / 4);
        check_limit(buffer + 1, BUFFERS, "stream-out buffers")?;
        check_limit(word + run.len(), MAX_VERTEX_SIZE.into(), "captured words for each vertex")?;
        let lane =
            |lane| run.get(lane).map_or(Src::UNDEFINED, |each: &Capture| outputs.get(each.output).unwrap_or(Src::ZERO));
        // No element has three words.
        let elem_size = run.len().next_power_of_two() as u8 - 1;
        let access = Access { elem_size, array_size: MAX_VERTEX_SIZE, ..Access::default() };
        let write = MemWrite { op: ops[buffer], array_base: word as u16, access };
        b.store(Store::Mem(write), [0, 1, 2, 3].map(lane), [Src::UNDEFINED; 4]);
    }
    Ok(())
}
