//! Vertices that are given one by one: immediate mode, and the display lists that hold it.
//!
//! They gather in a [`Batch`], across any number of primitives, until some other command needs them drawn.

mod batch;
mod compile;
mod draw;
mod element;
mod layout;
mod list;

pub use batch::Batch;
pub use element::unpack_attribute;
pub use layout::Vertices;
pub use list::{List, Lists, MAX_LIST_NESTING};
use tepui_pipe::Topology;

use self::layout::MATERIAL_SLOTS;
use self::list::Item;
use super::Context;
use super::fixed_function::location;
use super::vertex_array::CurrentValue;
use crate::error::Result;

/// Past this the batch is drawn at the next `glEnd`, so that the device has work while more arrives.
const MAX_BATCH_VECTORS: usize = 4096;

bitflags::bitflags! {
    /// Why a command cannot simply run.
    #[derive(Clone, Copy)]
    pub struct Detours: u8 {
        /// The batch has begun a primitive since it was last drawn.
        const BATCH = 1;
        const LIST = 2;
    }
}

/// Where a command may come, with regard to `glBegin` and `glEnd`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Outside,
    Anywhere,
}

impl Context {
    #[inline(always)]
    pub fn has_detours(&self) -> bool {
        !self.detours.is_empty()
    }

    pub fn is_in_primitive(&self) -> bool {
        self.batch.open.is_some()
    }

    /// Readies the context for a command that gives no vertex data.
    #[inline(never)]
    pub fn leave_vertices(&mut self, place: Place) -> Result {
        let is_allowed = place == Place::Anywhere || !self.is_in_primitive();
        ensure!(is_allowed, INVALID_OPERATION, "the command came between glBegin and glEnd");
        self.flush_vertices();
        Ok(())
    }

    /// Sets a current value, of which `size` components were given. At location 0 that makes a vertex.
    #[inline(always)]
    pub fn set_attribute(&mut self, location: usize, value: CurrentValue, size: u8) -> Result {
        if self.detours.contains(Detours::LIST) && !self.record(Item::Attribute(location as u8, value, size))? {
            return Ok(());
        }
        self.apply_attribute(location, value, size)
    }

    #[inline(always)]
    fn apply_attribute(&mut self, location: usize, value: CurrentValue, size: u8) -> Result {
        if self.detours.contains(Detours::BATCH) {
            self.batch.set(location, || self.current_values[location], value, size)?;
            if location == location::POSITION && self.is_in_primitive() {
                return self.batch.emit();
            }
        } else {
            self.invalidate_attribute(location);
        }
        self.current_values[location] = value;
        Ok(())
    }

    /// Lets a material property differ among the vertices of the open primitive. The draw then
    /// has it at location `1 + index`, and the index among [`Self::varying_materials`].
    pub fn vary_material(&mut self, index: usize, old: [f32; 4], new: [f32; 4]) -> Result {
        self.batch.set(MATERIAL_SLOTS + index, || CurrentValue::Float(old), CurrentValue::Float(new), 4)
    }

    /// A bit for each material property that the vertices of the draw in hand carry.
    pub fn varying_materials(&self) -> u16 {
        self.derived.vertices.as_ref().map_or(0, Vertices::materials)
    }

    pub fn begin(&mut self, topology: Topology) -> Result {
        if self.record(Item::Begin(topology))? { self.apply_begin(topology) } else { Ok(()) }
    }

    fn apply_begin(&mut self, topology: Topology) -> Result {
        ensure!(!self.is_in_primitive(), INVALID_OPERATION, "glBegin came twice without glEnd");
        self.check_topology(topology)?;
        self.active_assemblies()?;
        self.prepare_framebuffer()?;
        self.batch.begin(topology);
        self.detours |= Detours::BATCH;
        Ok(())
    }

    pub fn end(&mut self) -> Result {
        if self.record(Item::End)? { self.apply_end() } else { Ok(()) }
    }

    fn apply_end(&mut self) -> Result {
        ensure!(self.is_in_primitive(), INVALID_OPERATION, "glEnd came without glBegin");
        self.batch.end();
        if self.batch.vectors.len() > MAX_BATCH_VECTORS {
            self.flush_vertices();
        }
        self.end_materials();
        Ok(())
    }

    /// A whole primitive, whose vertices `give` gives.
    pub fn primitive(&mut self, topology: Topology, give: impl FnOnce(&mut Self) -> Result) -> Result {
        if self.is_in_primitive() {
            // A list that is being compiled must fail here again whenever it runs.
            self.record(Item::Begin(topology))?;
            bail!(INVALID_OPERATION, "the command came between glBegin and glEnd");
        }
        let given = self.begin(topology).and_then(|()| give(self));
        given.and(self.end())
    }

    /// Ends the open primitive and begins another like it.
    pub fn restart_primitive(&mut self) -> Result {
        if self.record(Item::Restart)? { self.apply_restart() } else { Ok(()) }
    }

    fn apply_restart(&mut self) -> Result {
        let Some(open) = self.batch.open else { bail!(INVALID_OPERATION, "there is no primitive to restart") };
        self.batch.end();
        self.batch.begin(open.topology);
        Ok(())
    }

    /// Draws the batch, unless a primitive is open.
    pub fn flush_vertices(&mut self) {
        if self.detours.contains(Detours::BATCH) && !self.is_in_primitive() {
            let _hold = self.shared.hold();
            self.detours -= Detours::BATCH;
            let mut batch = std::mem::take(&mut self.batch);
            if let Err(error) = self.draw_batch(&batch) {
                self.record_error("glEnd", &error);
            }
            batch.clear();
            self.batch = batch;
            self.invalidate_vertex_array();
        }
    }
}
