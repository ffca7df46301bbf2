//! Runs the wavefronts of a group in turn, from barrier to barrier.

use tepui_r600::{Cf, CfKind, Generation, Rule};

use super::alu::Datapath;
use super::load::Code;
use super::wavefront::Position;
use super::word::whole_quads;
use super::{Bus, Error, Fault, Lanes, Origin, Shader, Wavefront, Word};

/// The most threads in a group.
pub const MAX_GROUP_SIZE: u32 = 1024;

/// What was executed, counted once for each wavefront.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub control_flow: u64,
    pub groups: u64,
    pub fetches: u64,
}

pub struct Core {
    /// How far the sum of the statistics may grow.
    pub budget: u64,
    pub statistics: Statistics,
    /// Does as a card does past the end of a buffer, instead of refusing: reads give zero, and writes are dropped.
    pub allow_out_of_bounds: bool,
    /// Lets undefined bits reach a RAT, as the padding of a vector may. Undefined addresses are still refused.
    pub allow_undefined_stores: bool,
    /// Lets a vertex fetch start in the middle of a component. LLVM does that, and Mesa takes care not to.
    pub allow_unaligned_fetches: bool,
    pub(super) datapath: Box<Datapath>,
}

impl Core {
    pub fn new(budget: u64) -> Self {
        Self {
            budget,
            statistics: Statistics::default(),
            allow_out_of_bounds: false,
            allow_undefined_stores: false,
            allow_unaligned_fetches: false,
            datapath: Box::default(),
        }
    }

    /// Runs wavefronts to their end, as one group: they share local memory and barriers.
    ///
    /// Each runs as far ahead as it can, so that a missing barrier shows.
    pub fn run(&mut self, group: &mut [Wavefront], bus: &mut dyn Bus) -> Result<(), Error> {
        let lds_bytes = group.first().map_or(0, |wave| wave.shader.declared.lds_bytes);
        let mut lds = vec![Word::undefined(Origin::LocalMemory); lds_bytes.div_ceil(4) as usize];
        let group_waves = group.len() as u32;
        while group.iter().any(|wave| wave.position.is_some()) {
            for (wave_id, wave) in (0..).zip(group.iter_mut()) {
                let mut runner = Runner {
                    generation: wave.shader.chip().generation(),
                    core: self,
                    wave,
                    bus,
                    lds: &mut lds,
                    wave_id,
                    group_waves,
                    word: 0,
                    in_fetch_shader: false,
                };
                let outcome = runner.run_to_barrier();
                outcome.map_err(|fault| Error {
                    offset: runner.word * 8,
                    in_fetch_shader: runner.in_fetch_shader,
                    fault,
                })?;
            }
        }
        Ok(())
    }

    /// Runs a compute shader, with the thread's id in R0 and the group's in R1, as far as those are declared.
    pub fn dispatch(
        &mut self,
        shader: &Shader,
        groups: [u32; 3],
        size: [u32; 3],
        bus: &mut dyn Bus,
    ) -> Result<(), Error> {
        let any = u64::from(!size.contains(&0));
        let count = groups.into_iter().map(u64::from).fold(any, u64::saturating_mul);
        (0..count).try_for_each(|group| self.dispatch_group(shader, coordinates(group, groups), size, bus))
    }

    /// Runs one group of a compute shader.
    pub fn dispatch_group(
        &mut self,
        shader: &Shader,
        group: [u32; 3],
        size: [u32; 3],
        bus: &mut dyn Bus,
    ) -> Result<(), Error> {
        let threads = size.into_iter().fold(1, u32::saturating_mul);
        if threads > MAX_GROUP_SIZE {
            return Err(Fault::TooLarge("so many threads in a group").at_start());
        }
        let width = shader.chip().wavefront_size();
        let mut waves = Vec::new();
        for first in (0..threads as usize).step_by(width) {
            let mut wave = Wavefront::new(shader, width.min(threads as usize - first));
            for lane in 0..wave.width {
                let ids = [coordinates((first + lane) as u64, size), group];
                for (gpr, id) in (0..shader.declared.gprs as u8).zip(ids) {
                    for (channel, value) in (0..).zip(id) {
                        wave.set(gpr, channel, lane, value).map_err(Fault::at_start)?;
                    }
                }
            }
            waves.push(wave);
        }
        self.run(&mut waves, bus)
    }

    /// Fails if the budget is spent. To be called after counting a step.
    pub(super) fn check_budget(&self) -> Result<(), Fault> {
        let Statistics { control_flow, groups, fetches } = self.statistics;
        if control_flow + groups + fetches > self.budget { Err(Fault::Budget) } else { Ok(()) }
    }

    pub(super) fn out_of_bounds(&self, what: &'static str, place: impl Into<i64>) -> Result<(), Fault> {
        if self.allow_out_of_bounds { Ok(()) } else { Err(Fault::OutOfBounds(what, place.into())) }
    }
}

fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(u64::from);
    [index % width, index / width % height, index / width / height].map(|coordinate| coordinate as u32)
}

/// One wavefront, while it runs.
pub(super) struct Runner<'a, 's> {
    pub core: &'a mut Core,
    pub wave: &'a mut Wavefront<'s>,
    pub bus: &'a mut dyn Bus,
    pub lds: &'a mut [Word],
    pub generation: Generation,
    pub wave_id: u32,
    pub group_waves: u32,
    /// The 64-bit word of the binary that is being executed.
    pub word: usize,
    pub in_fetch_shader: bool,
}

/// Where a control-flow instruction leads.
pub(super) enum Next {
    Following,
    Jump(Position),
    /// It stopped in the middle, and goes on when the other wavefronts have caught up.
    Barrier,
    End,
}

impl<'s> Runner<'_, 's> {
    fn run_to_barrier(&mut self) -> Result<(), Fault> {
        while let Some(position) = self.wave.position {
            let code = self.code(position)?;
            let cf = code.program.cf.get(position.cf);
            let cf = cf.ok_or_else(|| Fault::rule(Rule::ControlFlow, "execution runs past the last instruction"))?;
            (self.word, self.in_fetch_shader) = (code.layout.cf[position.cf], position.in_fetch_shader);
            if !self.wave.clause.is_suspended() {
                self.core.statistics.control_flow += 1;
                self.core.check_budget()?;
            }
            match self.execute(cf, position, code.layout.clauses[position.cf])? {
                Next::Barrier => break,
                Next::Jump(target) => self.wave.position = Some(target),
                Next::Following if !cf.end_of_program => {
                    self.wave.position = Some(Position { cf: position.cf + 1, ..position });
                }
                Next::Following | Next::End => {
                    self.wave.position = None;
                    self.wave.exports.finish()?;
                }
            }
        }
        Ok(())
    }

    fn code(&self, position: Position) -> Result<&'s Code, Fault> {
        let shader = self.wave.shader;
        match position.in_fetch_shader {
            true => shader.fetch.as_ref().ok_or(Fault::Unbound("fetch shader", 0)),
            false => Ok(&shader.main),
        }
    }

    fn execute(&mut self, cf: &Cf, position: Position, clause_word: usize) -> Result<Next, Fault> {
        let lanes = self.lanes(cf);
        match &cf.kind {
            CfKind::Alu(clause) => return self.alu_clause(clause, lanes, clause_word),
            CfKind::Flow(flow) => return self.flow(flow, lanes, position),
            CfKind::Fetch(clause) => self.fetch_clause(clause, lanes, clause_word)?,
            CfKind::Export(export) => self.export(export, lanes)?,
            CfKind::Mem(write) => self.write_memory(write, lanes)?,
            CfKind::Rat(rat) => self.rat(rat, cf.mark, lanes)?,
        }
        Ok(Next::Following)
    }

    /// The lanes that an instruction acts on.
    fn lanes(&self, cf: &Cf) -> Lanes {
        let lanes = self.wave.stack.active & if cf.valid_pixel_mode { self.wave.valid } else { !0 };
        if cf.whole_quad_mode { self.whole_quads(lanes) } else { lanes }
    }

    pub fn whole_quads(&self, lanes: Lanes) -> Lanes {
        whole_quads(lanes) & self.wave.stack.launched
    }
}
