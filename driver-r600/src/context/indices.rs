//! A draw's indices. The card reads only aligned ones of 16 or 32 bits.

use std::sync::Arc;

use tepui_pipe::{BufferRef, Draw, DrawState, Error, IndexType, Indices, Result, Topology, heap, rewrite};
use tepui_r600::registers::*;
use tepui_r600::stream::Opcode;
use tepui_radeon::{Domain, Memory, Use};

use super::Context;
use crate::buffer::Buffer;
use crate::emit::Emit;
use crate::program::Program;

/// The last index buffer, as the stream lists it.
pub struct Listed {
    buffer: BufferRef,
    offset: u64,
    relocation: u32,
}

pub enum Source<'a> {
    Counted,
    Given(&'a Indices<'a>),
    /// Made by the host, with 32 bits each.
    Converted {
        memory: Arc<Memory>,
        offset: usize,
        restart: Option<u32>,
    },
}

/// A geometry shader tells a strip's odd triangles by their numbers, which a restart upsets.
#[inline]
fn must_separate(state: &DrawState, topology: Topology, indices: &Indices<'_>) -> bool {
    topology == Topology::TriangleStripWithAdjacency
        && indices.restart.is_some()
        && state.program.as_ref().is_some_and(|program| Program::of(program).amplifies_to.is_some())
}

#[inline]
pub fn are_readable(state: &DrawState, topology: Topology, indices: &Indices<'_>) -> bool {
    let is_aligned = indices.offset & (indices.kind.bytes() - 1) == 0;
    indices.kind != IndexType::U8 && is_aligned && !must_separate(state, topology, indices)
}

impl Context {
    /// Where the card finds them, what they make and how many they are. Each primitive comes `repeats` times.
    #[cold]
    pub(super) fn convert_indices(
        &mut self,
        state: &DrawState,
        draw: &Draw<'_>,
        repeats: u32,
    ) -> Result<(Source<'static>, Topology, u32)> {
        let (mut topology, indices) = (draw.topology, draw.indices.as_ref());
        let separates = repeats > 1 || indices.is_some_and(|indices| must_separate(state, topology, indices));
        let most_bytes = 4 * u64::from(draw.count) * u64::from(repeats) * topology.whole_primitive().corners() as u64;
        if separates && most_bytes > self.shared.card.budget(Domain::Gtt) {
            return Err(Error::OutOfMemory);
        }
        if indices.is_none() && !separates {
            return Ok((Source::Counted, topology, draw.count));
        }
        let (mut values, mut restart) =
            (rewrite::read_indices(self, draw)?, indices.and_then(|indices| indices.restart));
        if separates {
            let runs = values.split(|&index| Some(index) == restart);
            let corners =
                runs.flat_map(|run| topology.whole_places(run.len() as u32, repeats).map(|at| run[at as usize]));
            (values, topology, restart) =
                (heap::gather(most_bytes as usize / 4, corners)?, topology.whole_separated(), None);
        }
        let (memory, offset) = self.uploads.copy(&self.shared, bytemuck::cast_slice(&values))?;
        Ok((Source::Converted { memory: memory.clone(), offset, restart }, topology, values.len() as u32))
    }

    #[inline(always)]
    pub(super) fn send_indices(&mut self, source: &Source<'_>, count: u32) {
        const FROM_MEMORY: u32 = 0;
        const COUNTED: u32 = 2;
        let (address, relocation, kind, restart) = match source {
            _ if count == 0 => return,
            Source::Counted => {
                self.commands.update(VGT_MULTI_PRIM_IB_RESET_EN, 0);
                return self.commands.packet(Opcode::DrawIndexAuto, &[count, COUNTED]);
            }
            Source::Given(indices) => {
                let listed = self.list_indices(indices.buffer);
                (listed.offset + indices.offset as u64, listed.relocation, indices.kind, indices.restart)
            }
            Source::Converted { memory, offset, restart } => (
                memory.offset() + *offset as u64,
                self.commands.stream.add(memory, Use::Read),
                IndexType::U32,
                *restart,
            ),
        };
        // The card would compare only the low bits of one that no index can equal.
        let restart = restart.filter(|&restart| kind == IndexType::U32 || restart <= u16::MAX.into());
        self.commands.update(VGT_MULTI_PRIM_IB_RESET_EN, restart.is_some().into());
        if let Some(restart) = restart {
            self.commands.update(VGT_MULTI_PRIM_IB_RESET_INDX, restart);
        }
        let index_type = u32::from(kind == IndexType::U32);
        if self.bound.index_type.replace(index_type) != Some(index_type) {
            self.commands.packet(Opcode::IndexType, &[index_type]);
        }
        let packets =
            [Opcode::DrawIndex.header(4), address as u32, 0, count, FROM_MEMORY, Opcode::Nop.header(1), relocation];
        self.commands.stream.words.extend_from_slice(&packets);
    }

    #[inline]
    fn list_indices(&mut self, buffer: &BufferRef) -> &Listed {
        self.bound.indices.take_if(|listed| !Arc::ptr_eq(&listed.buffer, buffer));
        self.bound.indices.get_or_insert_with(|| {
            let memory = Buffer::of(buffer).memory();
            Listed {
                buffer: buffer.clone(),
                offset: memory.offset(),
                relocation: self.commands.stream.add(&memory, Use::Read),
            }
        })
    }
}
