//! The control-flow stack, and the state of each lane: active, or held back by a branch, a break or a continue.

use tepui_r600::{Depth, Rule};

use super::wavefront::Position;
use super::{Fault, Lanes, LoopConstant, Origin};

const MAX_CALL_DEPTH: usize = 32;

pub(super) struct Stack {
    pub launched: Lanes,
    pub active: Lanes,
    /// What each push saved.
    pushes: Vec<Lanes>,
    loops: Vec<Loop>,
    calls: Vec<Position>,
}

struct Loop {
    /// How many pushes lie below it.
    floor: usize,
    /// The lanes that are active again after the loop.
    saved: Lanes,
    /// The lanes that entered it and have not broken out.
    running: Lanes,
    continued: Lanes,
    trips_left: Option<u32>,
    /// The loop index and its step.
    index: Option<(i32, i32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leave {
    Break,
    Continue,
}

fn unbalanced(message: &str) -> Fault {
    Fault::rule(Rule::Stack, message)
}

impl Stack {
    pub fn new(launched: Lanes) -> Self {
        Self { launched, active: launched, pushes: Vec::new(), loops: Vec::new(), calls: Vec::new() }
    }

    pub fn depth(&self) -> Depth {
        Depth { loops: self.loops.len() as u32, pushes: self.pushes.len() as u32 }
    }

    pub fn push(&mut self) {
        self.pushes.push(self.active);
    }

    /// The lanes that the last push saved, less those that have since left the loop's trip.
    fn pushed(&self) -> Result<Lanes, Fault> {
        let (floor, in_trip) = self.loops.last().map_or((0, !0), |top| (top.floor, top.running & !top.continued));
        Ok(self.pushes[floor..].last().ok_or_else(|| unbalanced("there is no push on top of the stack"))? & in_trip)
    }

    pub fn pop(&mut self, count: u8) -> Result<(), Fault> {
        for _ in 0..count {
            self.active = self.pushed()?;
            self.pushes.pop();
        }
        Ok(())
    }

    /// Swaps the active lanes with those that the innermost branch holds back, among `lanes`.
    pub fn invert(&mut self, lanes: Lanes) -> Result<(), Fault> {
        self.active ^= self.pushed()? & lanes;
        Ok(())
    }

    pub fn start_loop(&mut self, lanes: Lanes, counter: Option<LoopConstant>, sets_index: bool) {
        self.loops.push(Loop {
            floor: self.pushes.len(),
            saved: self.active,
            running: lanes,
            continued: 0,
            trips_left: counter.map(|counter| counter.trips),
            index: counter.filter(|_| sets_index).map(|counter| (counter.first_index, counter.step)),
        });
        self.active = lanes;
    }

    /// Takes lanes out of this trip, and says whether none is left in it.
    pub fn leave(&mut self, how: Leave, lanes: Lanes) -> Result<bool, Fault> {
        let top = self.loops.last_mut().ok_or_else(|| unbalanced("there is no loop to leave"))?;
        match how {
            Leave::Break => top.running &= !lanes,
            Leave::Continue => top.continued |= lanes,
        }
        self.active &= !lanes;
        Ok(top.running & !top.continued == 0)
    }

    /// Drops the pushes within the innermost loop, for a jump to its end.
    pub fn unwind(&mut self) {
        self.pushes.truncate(self.loops.last().map_or(0, |top| top.floor));
    }

    /// Says whether there is another trip.
    pub fn end_trip(&mut self) -> Result<bool, Fault> {
        let top = self.loops.last_mut().filter(|top| top.floor == self.pushes.len());
        let top = top.ok_or_else(|| unbalanced("there is no loop on top of the stack"))?;
        top.running &= self.active | std::mem::take(&mut top.continued);
        top.trips_left = top.trips_left.map(|trips| trips - 1);
        top.index = top.index.map(|(index, step)| (index.wrapping_add(step), step));
        let again = top.running != 0 && top.trips_left != Some(0);
        self.active = if again { top.running } else { top.saved };
        if !again {
            self.loops.pop();
        }
        Ok(again)
    }

    pub fn loop_index(&self) -> Result<i32, Fault> {
        let innermost = self.loops.iter().rev().find_map(|entry| entry.index);
        innermost.map(|(index, _)| index).ok_or(Fault::Undefined(Origin::AddressRegister))
    }

    pub fn call(&mut self, back: Position) -> Result<(), Fault> {
        if self.calls.len() == MAX_CALL_DEPTH {
            return Err(Fault::TooLarge("calls nested so deeply"));
        }
        self.calls.push(back);
        Ok(())
    }

    pub fn finish_call(&mut self) -> Result<Position, Fault> {
        self.calls.pop().ok_or_else(|| unbalanced("there is no call to return from"))
    }
}
