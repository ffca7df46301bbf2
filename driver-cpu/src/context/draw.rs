//! Records a draw, cutting it into pieces that fill chunks.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tepui_pipe::{Access, Changed, Draw, DrawState, Result};

use super::Context;
use super::bind::Binder;
use crate::abi::Address;
use crate::buffer::Buffer;
use crate::command::{Cancel, CaptureTargets, Command, Elements, Piece};
use crate::geometry::without_restarts;
use crate::memory::Memory;
use crate::pass::{OpenPass, PIECE_COST};

impl Context {
    pub(super) fn record_draw(&mut self, state: &DrawState, draw: &Draw) -> Result<()> {
        let (elements, indices) = elements_of(draw)?;
        let primitives = elements.topology.primitive_count(elements.count);
        if primitives == 0 || draw.instances == 0 {
            return Ok(());
        }
        let mut captured = Vec::new();
        for range in &state.capture {
            captured.push(self.host_memory(&range.buffer, range.offset..range.offset + range.size, Access::Write)?);
        }

        let (mut primitive, mut instance) = (0, 0);
        while instance < draw.instances {
            let mut command = self.bind(state, elements);
            let pass = self.pass.as_mut().expect("binding opens a pass");
            if command.fragment.is_none() && captured.is_empty() {
                break;
            }
            indices.iter().chain(&captured).for_each(|memory| pass.hold_memory(memory, true));
            if !captured.is_empty() {
                command.capture = Some(capture_targets(pass, state, &captured, &command));
            }
            let command = pass.arena().put(command);
            // A draw too large for one pass goes on in the next.
            loop {
                let (room, left) = (pass.room(), primitives - primitive);
                let count = left.min(room);
                let instances = if count == primitives && draw.instances > 1 { room / (count + PIECE_COST) } else { 1 };
                let instances = instances.clamp(1, draw.instances - instance);
                pass.add_piece(Piece {
                    command,
                    first_primitive: primitive,
                    primitives: count,
                    first_instance: instance,
                    instances,
                });
                (primitive, instance) =
                    if count == left { (0, instance + instances) } else { (primitive + count, instance) };
                if instance == draw.instances || pass.is_full() {
                    break;
                }
            }
            // Whatever reads captured vertices then need not look out for pending writes.
            if !captured.is_empty() {
                self.finish_geometry();
                self.stale |= Changed::UNIFORM_BUFFERS;
            }
        }
        Ok(())
    }

    fn bind(&mut self, state: &DrawState, elements: Elements) -> Command {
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
        if pass.samples_own_work {
            self.submit();
            return self.bind(state, elements);
        }
        self.stale = Changed::empty();
        let (Some(fixed), Some(stages), Some(vertex)) = (bound.fixed, bound.stages, bound.vertex) else {
            unreachable!("a pass's first draw binds everything");
        };
        Command {
            data: bound.data,
            fixed,
            stages,
            vertex,
            fragment: bound.fragment,
            elements,
            capture: None,
            cancel: Cancel::default(),
        }
    }
}

/// Also gives the memory that the indices are in.
fn elements_of(draw: &Draw) -> Result<(Elements, Option<Arc<Memory>>)> {
    let mut elements =
        Elements { topology: draw.topology, indices: None, base_vertex: draw.base_vertex, count: draw.count };
    let Some(indices) = draw.indices else { return Ok((elements, None)) };
    let mut storage = Buffer::storage(indices.buffer);
    // SAFETY: nothing writes a buffer during a call on its context.
    let bytes = unsafe { storage.memory.bytes(indices.offset, draw.count as usize * indices.kind.bytes()) };
    if let Some(restart) = indices.restart
        && let Some((separate, memory)) = without_restarts(&elements, bytes, indices.kind, restart)?
    {
        return Ok((separate, Some(Arc::new(memory))));
    }
    elements.indices = Some((Address::of(bytes), indices.kind));
    storage.feeds_vertices = true;
    Ok((elements, Some(storage.memory.clone())))
}

fn capture_targets(
    pass: &mut OpenPass,
    state: &DrawState,
    memories: &[Arc<Memory>],
    command: &Command,
) -> crate::arena::Held<CaptureTargets> {
    let (strides, corners) = (&command.stages.capture_strides, command.elements.topology.primitive().corners());
    assert!(state.capture.len() >= strides.len(), "a capture buffer is missing");
    let rooms = state
        .capture
        .iter()
        .zip(strides)
        .filter_map(|(range, &stride)| range.size.checked_div(stride as usize * corners));
    let starts = memories.iter().zip(&state.capture).map(|(memory, range)| memory.address().plus(range.offset));
    let starts = pass.arena().put_all(starts);
    pass.arena().put(CaptureTargets { starts, room: rooms.min().unwrap_or(0) as u64 })
}
