//! Display lists: recording commands, and running them again.

use std::sync::Arc;

use tepui_pipe::{Topology, heap};

use super::compile::{Mesh, compile};
use super::{Detours, Place};
use crate::core::Context;
use crate::core::fixed_function::location::COLOR;
use crate::core::vertex_array::CurrentValue;
use crate::error::Result;
use crate::gl;

pub const MAX_LIST_NESTING: u32 = 64;

/// A command with its own copy of its arguments.
pub type Call = Box<dyn Fn(&mut Context) -> Result + Send + Sync>;

pub(super) struct Command {
    name: &'static str,
    place: Place,
    call: Call,
}

pub(super) enum Item {
    Command(Box<Command>),
    /// The location, the value, and how many components were given.
    Attribute(u8, CurrentValue, u8),
    Begin(Topology),
    End,
    Restart,
    /// Takes the place of whole primitives once the list is complete. `None` if they draw nothing.
    Mesh(Option<Box<Mesh>>),
}

#[derive(Default)]
pub struct List {
    items: Arc<[Item]>,
    pub label: Vec<u8>,
}

struct Recording {
    name: u32,
    executes: bool,
    items: Vec<Item>,
}

#[derive(Default)]
pub struct Lists {
    pub base: u32,
    recording: Option<Recording>,
    /// How many lists are running. What they do is not recorded.
    depth: u32,
}

impl Lists {
    /// After a panic.
    pub fn stop_running(&mut self) {
        self.depth = 0;
    }

    pub fn is_compiling(&self) -> bool {
        self.recording.is_some() && self.depth == 0
    }

    /// The name and the mode of the list being compiled, or zeros.
    pub fn open(&self) -> [u32; 2] {
        let mode = |executes| if executes { gl::COMPILE_AND_EXECUTE } else { gl::COMPILE };
        self.recording.as_ref().map_or([0; 2], |recording| [recording.name, mode(recording.executes)])
    }
}

impl Context {
    pub fn open_list(&mut self, name: u32, executes: bool) {
        self.lists.recording = Some(Recording { name, executes, items: Vec::new() });
        self.detours |= Detours::LIST;
    }

    pub fn close_list(&mut self) -> Result {
        let Some(Recording { name, items, .. }) = self.lists.recording.take() else {
            bail!(INVALID_OPERATION, "no list is being compiled");
        };
        self.detours -= Detours::LIST;
        // The items, and the vertices that they become, are each copied a few times.
        heap::check_for(4 * size_of_val(&items[..]))?;
        let list = List { items: compile(&mut self.gpu, items)?.into(), label: Vec::new() };
        self.shared.lists.lock().insert(name, list);
        Ok(())
    }

    /// Adds to the list being compiled, if there is one. True if the item is to take effect now.
    #[inline(never)]
    pub(super) fn record(&mut self, item: Item) -> Result<bool> {
        let Some(recording) = self.lists.recording.as_mut().filter(|_| self.lists.depth == 0) else { return Ok(true) };
        heap::check()?;
        recording.items.try_reserve(1)?;
        recording.items.push(item);
        Ok(recording.executes)
    }

    /// Compiles the command that `keep` gives, if that is due. True if it is to run now, which the
    /// context is then ready for.
    #[inline(never)]
    pub fn intercept(
        &mut self,
        name: &'static str,
        place: Place,
        keep: &dyn Fn(&mut Self) -> Result<Option<Call>>,
    ) -> Result<bool> {
        if self.lists.is_compiling()
            && let Some(call) = keep(self)?
            && !self.record(Item::Command(Box::new(Command { name, place, call })))?
        {
            return Ok(false);
        }
        self.leave_vertices(place).map(|()| true)
    }

    /// Runs `action`, whose commands are no part of a list being compiled.
    pub fn unrecorded<R>(&mut self, action: impl FnOnce(&mut Self) -> R) -> R {
        self.lists.depth += 1;
        let result = action(self);
        self.lists.depth -= 1;
        result
    }

    /// An item that fails records its own error, and the rest still run.
    pub fn run_list(&mut self, name: u32) {
        let list = self.shared.lists.lock().get(&name).map(|list| list.items.clone());
        let Some(list) = list.filter(|_| self.lists.depth < MAX_LIST_NESTING) else { return };
        self.unrecorded(|context| {
            for item in &*list {
                if let Err(error) = context.run_item(item) {
                    context
                        .record_error(if let Item::Command(command) = item { command.name } else { "a list" }, &error);
                }
            }
        });
    }

    fn run_item(&mut self, item: &Item) -> Result {
        match *item {
            Item::Command(ref command) => self.leave_vertices(command.place).and_then(|()| (command.call)(self)),
            Item::Attribute(location, value, size) => self.apply_attribute(location.into(), value, size),
            Item::Begin(topology) => self.apply_begin(topology),
            Item::End => self.apply_end(),
            Item::Restart => self.apply_restart(),
            Item::Mesh(ref mesh) => {
                self.leave_vertices(Place::Outside)?;
                let Some(mesh) = mesh else { return Ok(()) };
                if let Some(colors) = mesh.colors.as_ref().filter(|_| self.reads_color_as_uniform()) {
                    return mesh.runs.iter().zip(colors).try_for_each(|(&run, &color)| {
                        self.apply_attribute(COLOR, color, 4)?;
                        self.draw_runs(mesh.vertices.clone(), Some((&mesh.indices, 0)), &[run])
                    });
                }
                let runs = if self.may_regroup() { &mesh.regrouped } else { &mesh.runs };
                self.draw_runs(mesh.vertices.clone(), Some((&mesh.indices, 0)), runs)
            }
        }
    }
}
