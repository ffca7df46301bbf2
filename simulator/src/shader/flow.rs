//! The instructions that branch, loop and call.

use tepui_r600::{Cond, Flow, FlowOp, Rule};

use super::run::{Next, Runner};
use super::stack::Leave;
use super::wavefront::Position;
use super::{Fault, Lanes};

impl Runner<'_, '_> {
    pub fn flow(&mut self, flow: &Flow, lanes: Lanes, position: Position) -> Result<Next, Fault> {
        let holds = match flow.cond {
            Cond::Active => true,
            Cond::False => false,
            Cond::Bool | Cond::NotBool => self.bus.bool_constant(flow.constant.into())? == (flow.cond == Cond::Bool),
        };
        let passing = if holds { lanes } else { 0 };
        let target = Next::Jump(Position { cf: flow.target as usize, ..position });
        let stack = &mut self.wave.stack;

        // Whether no lane wants what follows. Only then does the instruction pop and jump.
        let skip = match flow.op {
            FlowOp::Jump => passing == 0,
            FlowOp::Push => {
                stack.push();
                stack.active = passing;
                self.check_stack()?;
                passing == 0
            }
            FlowOp::Else => {
                stack.invert(if holds { !0 } else { 0 })?;
                stack.active == 0
            }
            FlowOp::Pop => return stack.pop(flow.pop_count).map(|()| Next::Following),
            FlowOp::LoopStart | FlowOp::LoopStartNoAl | FlowOp::LoopStartDx10 => !self.start_loop(flow, passing)?,
            FlowOp::LoopEnd => return Ok(if stack.end_trip()? { target } else { Next::Following }),
            FlowOp::LoopBreak | FlowOp::LoopContinue => {
                let how = if flow.op == FlowOp::LoopBreak { Leave::Break } else { Leave::Continue };
                if stack.leave(how, passing & stack.active)? {
                    stack.unwind();
                    return Ok(target);
                }
                false
            }
            FlowOp::Call | FlowOp::CallFs if passing != 0 => {
                stack.call(Position { cf: position.cf + 1, ..position })?;
                let fetch_shader = Next::Jump(Position { cf: 0, in_fetch_shader: true });
                return Ok(if flow.op == FlowOp::Call { target } else { fetch_shader });
            }
            FlowOp::Return => return stack.finish_call().map(Next::Jump),
            FlowOp::End => return Ok(Next::End),
            _ => return self.signal(flow, passing).map(|()| Next::Following),
        };
        if !skip {
            return Ok(Next::Following);
        }
        self.wave.stack.pop(flow.pop_count)?;
        Ok(target)
    }

    /// The instructions that lead nowhere but on.
    fn signal(&mut self, flow: &Flow, passing: Lanes) -> Result<(), Fault> {
        match flow.op {
            FlowOp::Nop | FlowOp::Call | FlowOp::CallFs => {}
            FlowOp::Kill => self.wave.valid &= !passing,
            FlowOp::WaitAck => self.await_writes()?,
            FlowOp::EmitVertex | FlowOp::EmitCutVertex | FlowOp::CutVertex => {
                self.bus.emit(flow.op, flow.count.into(), passing)?;
            }
            op => return Err(Fault::not_modelled(op)),
        }
        Ok(())
    }

    /// Says whether the loop has a first trip.
    fn start_loop(&mut self, flow: &Flow, passing: Lanes) -> Result<bool, Fault> {
        let counted = flow.op != FlowOp::LoopStartDx10;
        let counter = counted.then(|| self.bus.loop_constant(flow.constant.into())).transpose()?;
        if passing == 0 || counter.is_some_and(|counter| counter.trips == 0) {
            return Ok(false);
        }
        self.wave.stack.start_loop(passing, counter, flow.op == FlowOp::LoopStart);
        self.check_stack().map(|()| true)
    }

    pub fn check_stack(&self) -> Result<(), Fault> {
        let shader = self.wave.shader;
        if self.wave.stack.depth().entries(shader.chip()) > shader.declared.stack_entries {
            return Err(Fault::rule(Rule::Stack, "the stack outgrows the size that is declared"));
        }
        Ok(())
    }

    pub fn await_writes(&mut self) -> Result<(), Fault> {
        self.wave.scratch.acknowledge();
        self.deliver_returned()
    }
}
