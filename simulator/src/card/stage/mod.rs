//! One shader stage of one draw: its program, and all that is bound to it.

mod bindings;
mod bus;
mod kind;
mod programs;
mod rat;

use std::sync::Arc;

use bindings::Bindings;
use bus::StageBus;
pub use kind::StageKind;
pub use programs::Programs;
use tepui_r600::{FlowOp, MemWriteOp};

use super::{Fault, Gpu, Memory};
use crate::shader::{self, Core, Lanes, Parameter, Shader, Statistics, Wavefront, Word};

/// The steps after which a wavefront, or a compute group, is taken never to end.
const BUDGET: u64 = 1 << 24;

/// A core that does as a card does where that is defined: a resource's size bounds it, and any bits can be stored.
pub fn core() -> Core {
    let mut core = Core::new(BUDGET);
    (core.allow_out_of_bounds, core.allow_undefined_stores) = (true, true);
    core
}

/// What only the unit that launched the wavefronts knows.
#[allow(unused_variables)]
pub trait Launcher {
    /// Of the primitive that `lane` belongs to.
    fn parameter(&mut self, index: u32, lane: usize) -> Result<Parameter, shader::Fault> {
        Err(shader::Fault::Unbound("parameter", index))
    }

    /// A write to a ring or a stream-out buffer, counted from the lane's own place in it.
    fn stream(
        &mut self,
        memory: &mut Memory,
        op: MemWriteOp,
        lane: usize,
        dword: u32,
        value: Word,
    ) -> Result<(), shader::Fault> {
        Err(shader::Fault::Unbound(op.name(), 0))
    }

    fn emit(&mut self, op: FlowOp, stream: u32, lanes: Lanes) -> Result<(), shader::Fault> {
        Err(shader::Fault::Unbound("geometry stream", stream))
    }
}

struct Dispatcher;

impl Launcher for Dispatcher {}

pub struct Stage {
    shader: Arc<Shader>,
    bindings: Bindings,
}

impl Stage {
    pub fn new(gpu: &mut Gpu, kind: StageKind) -> Result<Self, Fault> {
        Ok(Self { shader: programs::load(gpu, kind)?, bindings: Bindings::new(kind) })
    }

    pub fn shader(&self) -> Arc<Shader> {
        self.shader.clone()
    }

    pub fn run(&mut self, gpu: &mut Gpu, waves: &mut [Wavefront], launcher: &mut dyn Launcher) -> Result<(), Fault> {
        self.with_bus(gpu, launcher, |core, bus| core.run(waves, bus))
    }

    pub fn run_group(&mut self, gpu: &mut Gpu, group: [u32; 3], size: [u32; 3]) -> Result<(), Fault> {
        let shader = self.shader();
        self.with_bus(gpu, &mut Dispatcher, |core, bus| core.dispatch_group(&shader, group, size, bus))
    }

    fn with_bus(
        &mut self,
        gpu: &mut Gpu,
        launcher: &mut dyn Launcher,
        work: impl FnOnce(&mut Core, &mut StageBus) -> Result<(), shader::Error>,
    ) -> Result<(), Fault> {
        let Gpu { board, registers, memory, core, record, shared, .. } = gpu;
        let kind = self.bindings.kind;
        core.statistics = Statistics::default();
        let outcome =
            work(core, &mut StageBus { board, registers, memory, shared, bindings: &mut self.bindings, launcher });
        record.count(kind, core.statistics);
        outcome.map_err(|error| {
            let message = format!("the {} at {}, {error}", kind.name(), kind.program().start);
            if error.fault == shader::Fault::Budget { Fault::Hang(message) } else { Fault::Shader(message) }
        })
    }
}
