//! Records a draw, cutting it into pieces that fill chunks.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_pipe::{Changed, Draw, DrawState, LineStipple, PolygonMode, Result};

use super::Context;
use super::bind::Binder;
use crate::abi::Address;
use crate::buffer::Buffer;
use crate::chunk::PIECE_COST;
use crate::command::{Command, Elements, Piece};
use crate::geometry::{between_restarts, without_restarts};
use crate::memory::Memory;
use crate::own;
use crate::pass::OpenPass;
use crate::program::Program;

impl Context {
    pub(super) fn record_draw(&mut self, state: &DrawState, draw: &Draw) -> Result<()> {
        let Draw { topology, base_vertex, count, .. } = *draw;
        let mut elements = Elements { topology, indices: None, base_vertex, count, first_id: 0 };
        let Some(indices) = draw.indices else { return self.record(state, elements, None, 0..draw.instances) };
        let memory = &Buffer::storage(indices.buffer).memory.clone();
        // SAFETY: nothing writes a buffer during a call on its context.
        let bytes = unsafe { memory.bytes(indices.offset, count as usize * indices.kind.bytes()) };
        if let Some(restart) = indices.restart {
            if shows_topology(state) {
                Buffer::storage(indices.buffer).feeds_vertices = true;
                let runs = || between_restarts(elements, bytes, indices.kind, restart);
                let each =
                    |instance| runs().try_for_each(|run| self.record(state, run, Some(memory), instance..instance + 1));
                return (0..draw.instances).try_for_each(each);
            }
            if let Some((separate, memory)) = without_restarts(&elements, bytes, indices.kind, restart)? {
                return self.record(state, separate, Some(&Arc::new(memory)), 0..draw.instances);
            }
        }
        elements.indices = Some((Address::of(bytes), indices.kind));
        Buffer::storage(indices.buffer).feeds_vertices = true;
        self.record(state, elements, Some(memory), 0..draw.instances)
    }

    #[inline(always)]
    fn record(
        &mut self,
        state: &DrawState,
        elements: Elements,
        indices: Option<&Arc<Memory>>,
        instances: Range<u32>,
    ) -> Result<()> {
        let primitives = elements.topology.primitive_count(elements.count);
        if primitives == 0 {
            return Ok(());
        }
        let tallies = state.recorder.is_some() || self.generated.is_some();
        let (mut primitive, mut instance) = (0, instances.start);
        while instance < instances.end {
            let memories = if tallies { self.recording_memory(state)? } else { Vec::new() };
            let mut command = self.bind(state, elements);
            if tallies {
                command.tally = Some(self.open_tally(state, &memories, &command));
            } else if command.fragment.is_none() {
                break;
            }
            let pass = self.pass.as_mut().expect("binding opens a pass");
            indices.into_iter().for_each(|memory| pass.hold_memory(memory, true));
            let (command, start) = (pass.arena().put(command), (primitive, instance));
            let weight = command.weight;
            // Then each piece needs to know what the one before it made.
            let in_turn = state.raster.line_stipple.is_some() || state.recorder.is_some() && command.geometry.is_some();
            // A draw too large for one pass goes on in the next.
            loop {
                let pass = self.pass.as_mut().expect("the pass is still open");
                let (room, left) = (pass.room(), primitives - primitive);
                let count = left.min((room >> weight).max(1));
                let whole = count == primitives && instances.end - instance > 1;
                let repeats = if whole {
                    (room / ((count << weight) + PIECE_COST)).clamp(1, instances.end - instance)
                } else {
                    1
                };
                let number =
                    u64::from(instance - start.1) * u64::from(primitives) + u64::from(primitive) - u64::from(start.0);
                pass.add_piece(Piece {
                    command,
                    first_primitive: primitive,
                    primitives: count,
                    first_instance: instance,
                    instances: repeats,
                    number,
                });
                (primitive, instance) =
                    if count == left { (0, instance + repeats) } else { (primitive + count, instance) };
                if in_turn {
                    self.wait_for_geometry();
                }
                if instance == instances.end || self.pass.as_mut().is_some_and(OpenPass::is_full) {
                    break;
                }
            }
            if tallies {
                let given =
                    u64::from(instance - start.1) * u64::from(primitives) + u64::from(primitive) - u64::from(start.0);
                self.close_tally(state, &command, given);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn bind(&mut self, state: &DrawState, elements: Elements) -> Command {
        loop {
            self.pass_for(&state.framebuffer, self.stale.contains(Changed::FRAMEBUFFER));
            let moves = self.shared.buffer_moves.load(Ordering::Relaxed);
            if std::mem::replace(&mut self.buffer_moves_seen, moves) != moves {
                self.stale |= Changed::ATTRIBUTES | Changed::UNIFORM_BUFFERS;
                if self.bound.samples_buffers {
                    self.stale |= Changed::TEXTURES;
                }
            }
            let (pass, bound) = (self.pass.as_mut().expect("a pass was just opened"), &mut self.bound);
            Binder { shared: &self.shared, pass, bound, state, counting: self.counting.as_ref() }.bind(self.stale);
            // Such as a depth buffer that is filled first, and then both tested against and sampled.
            if !pass.samples_own_work {
                break;
            }
            self.submit();
        }
        self.stale = Changed::empty();
        let bound = &self.bound;
        let (Some(fixed), Some(stages), Some(vertex)) = (bound.fixed, bound.stages, bound.vertex) else {
            unreachable!("a pass's first draw binds everything");
        };
        let outlines = u32::from(state.raster.polygon_modes != [PolygonMode::Fill; 2]);
        let dashes = |stipple: LineStipple| {
            (state.framebuffer.width.max(state.framebuffer.height) / u32::from(stipple.factor) / 128).max(1).ilog2()
        };
        Command {
            weight: (stages.weight + outlines + state.raster.line_stipple.map_or(0, dashes)) as u8,
            data: bound.data,
            fixed,
            stages,
            vertex,
            geometry: bound.geometry,
            fragment: bound.fragment,
            elements,
            tally: None,
            stipple: 0.into(),
        }
    }
}

/// Whether it would show if strips were cut into separate primitives.
fn shows_topology(state: &DrawState) -> bool {
    let (raster, stages) = (&state.raster, state.program.as_ref().map(|program| &own::<Program>(&**program).stages));
    raster.provoking_is_first
        || raster.line_stipple.is_some()
        || raster.polygon_modes != [PolygonMode::Fill; 2]
        || stages.is_some_and(|stages| stages.geometry.is_some() || stages.layout.primitive_id.is_some())
}
