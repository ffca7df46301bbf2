//! A kernel object: a function and the arguments set so far.

use std::sync::{Arc, Mutex, Weak};

use super::executable::Function;
use super::program::State;
use super::registry::Identity;
use super::{Memory, Program};

pub struct Kernel {
    pub identity: Identity,
    pub function: Arc<Function>,
    pub arguments: Mutex<Arguments>,
    pub program: Arc<Program>,
}

#[derive(Clone)]
pub struct Arguments {
    /// One for each parameter.
    pub slots: Vec<Slot>,
    pub values: Vec<u8>,
}

#[derive(Clone)]
pub enum Slot {
    Unset,
    /// It is among the values.
    Value,
    Null,
    /// A kernel does not keep its arguments alive.
    Memory(Weak<Memory>),
    Local(usize),
}

impl Kernel {
    /// `state` is the program's, which cannot be built again while the kernel lives.
    pub fn new(program: &Arc<Program>, state: &mut State, function: &Arc<Function>) -> Self {
        state.kernels += 1;
        let (slots, values) = (vec![Slot::Unset; function.params.len()], vec![0; function.values_size as usize]);
        let arguments = Mutex::new(Arguments { slots, values });
        Self { identity: Identity::default(), function: function.clone(), arguments, program: program.clone() }
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        self.program.state().kernels -= 1;
    }
}

impl Arguments {
    /// For one work-group, with the function's own variables.
    pub fn local_size(&self, function: &Function) -> u64 {
        let sizes = self.slots.iter().map(|slot| if let Slot::Local(size) = slot { *size as u64 } else { 0 });
        sizes.fold(function.local_size, u64::saturating_add)
    }
}
