//! Gathers vertices, in a layout that widens when a new attribute turns up.

use tepui_pipe::{Error, Topology};

use super::layout::{Column, Layout, SLOTS, Vector};
use crate::core::vertex_array::CurrentValue;
use crate::error::Result;

const ABSENT: u8 = u8::MAX;

/// Consecutive vertices, or indices, of one topology.
#[derive(Clone, Copy)]
pub struct Run {
    pub topology: Topology,
    pub first: u32,
    pub count: u32,
}

pub struct Batch {
    pub(super) layout: Layout,
    /// Where each slot is in the layout.
    columns: [u8; SLOTS],
    /// The next vertex.
    pub(super) latest: Vec<Vector>,
    pub(super) vectors: Vec<Vector>,
    pub(super) vertex_count: u32,
    /// One for each finished `glBegin`.
    pub(super) runs: Vec<Run>,
    pub(super) open: Option<Run>,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            layout: Layout::new(),
            columns: [ABSENT; SLOTS],
            latest: Vec::new(),
            vectors: Vec::new(),
            vertex_count: 0,
            runs: Vec::new(),
            open: None,
        }
    }
}

impl Batch {
    pub(super) fn clear(&mut self) {
        self.columns = [ABSENT; SLOTS];
        self.layout.clear();
        self.latest.clear();
        self.vectors.clear();
        self.runs.clear();
        self.vertex_count = 0;
    }

    pub(super) fn begin(&mut self, topology: Topology) {
        self.open = Some(Run { topology, first: self.vertex_count, count: 0 });
    }

    pub(super) fn end(&mut self) {
        let run = self.open.take().map(|run| Run { count: self.vertex_count - run.first, ..run });
        self.runs.extend(run.filter(|run| run.topology.primitive_count(run.count) > 0));
    }

    /// `before` gives what the vertices so far have, if they do not store the slot yet.
    #[inline(always)]
    pub(super) fn set(
        &mut self,
        slot: usize,
        before: impl FnOnce() -> CurrentValue,
        value: CurrentValue,
        size: u8,
    ) -> Result {
        if self.columns[slot] == ABSENT {
            self.widen(slot, before())?;
        }
        let index = usize::from(self.columns[slot]);
        let column = &mut self.layout[index];
        column.size = column.size.max(size);
        column.is_integer = !matches!(value, CurrentValue::Float(_));
        self.latest[index] = value.bits();
        Ok(())
    }

    #[cold]
    fn widen(&mut self, slot: usize, before: CurrentValue) -> Result {
        let (stride, count, bits) = (self.latest.len(), self.vertex_count as usize, before.bits());
        self.vectors.try_reserve(count)?;
        self.vectors.resize(count * (stride + 1), bits);
        for vertex in (0..count).rev() {
            self.vectors.copy_within(vertex * stride..(vertex + 1) * stride, vertex * (stride + 1));
            self.vectors[vertex * (stride + 1) + stride] = bits;
        }
        let defaults = CurrentValue::default().bits();
        let size = (0..4).rfind(|&i| count > 0 && bits[i] != defaults[i]).map_or(0, |last| last as u8 + 1);
        self.columns[slot] = stride as u8;
        self.layout.push(Column { slot: slot as u8, size, is_integer: false });
        self.latest.push(bits);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn emit(&mut self) -> Result {
        self.vectors.try_reserve(self.latest.len())?;
        self.vectors.extend(self.latest.iter().copied());
        self.vertex_count = self.vertex_count.checked_add(1).ok_or(Error::OutOfMemory)?;
        Ok(())
    }

    /// Appends the vertices of separate primitives to `indices`, and gives the runs that they make there.
    pub(super) fn regroup(&self, indices: &mut Vec<u32>, vertex: impl Fn(u32) -> u32) -> Result<Vec<Run>> {
        let most = |run: &Run| run.topology.primitive_count(run.count) as usize * run.topology.primitive().corners();
        indices.try_reserve(self.runs.iter().map(most).sum())?;
        let group = |runs: &[Run]| {
            let first = indices.len() as u32;
            for run in runs {
                run.topology.places(run.count).for_each(|place| indices.push(vertex(run.first + place)));
            }
            Run { topology: runs[0].topology.separated(), first, count: indices.len() as u32 - first }
        };
        Ok(self.runs.chunk_by(|a, b| a.topology.primitive() == b.topology.primitive()).map(group).collect())
    }
}
