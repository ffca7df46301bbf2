//! The channel of each register, which is chosen as its first write is scheduled.
//!
//! A GPR is four registers of different channels, so the fullest channel decides how many GPRs a shader needs.

use super::inst::Inst;
use super::operand::Reg;
use super::slots::ALL_CHANS;
use super::vectors::Constraints;

/// A channel with this many more live registers than the emptiest takes no more while there is a choice.
const GREATEST_IMBALANCE: u32 = 8;

#[derive(Clone, Copy, Default)]
struct State {
    /// In this block, and one more if it is live after it.
    reads_left: u32,
    /// Whether it must outlive its clause, and so cannot be in a clause temporary.
    lasts: bool,
    is_counted: bool,
}

pub struct Channels<'a> {
    constraints: &'a Constraints,
    pub chans: Vec<Option<u8>>,
    states: Vec<State>,
    touched: Vec<Reg>,
    live: [u32; 4],
    lasting: [u32; 4],
}

impl<'a> Channels<'a> {
    pub fn new(constraints: &'a Constraints) -> Self {
        let states = vec![State::default(); constraints.chans.len()];
        Self {
            constraints,
            chans: constraints.chans.clone(),
            states,
            touched: Vec::new(),
            live: [0; 4],
            lasting: [0; 4],
        }
    }

    pub fn new_reg(&mut self, chan: Option<u8>) -> Reg {
        self.chans.push(chan);
        self.states.push(State::default());
        Reg::new(self.chans.len() - 1)
    }

    /// Only unreachable code reads a register that has none.
    pub fn of(&self, reg: Reg) -> u8 {
        self.chans[reg.index()].unwrap_or(0)
    }

    pub fn bundle_of(&self, reg: Reg) -> Option<usize> {
        *self.constraints.bundle_of.get(reg.index())?
    }

    pub fn enter_block(&mut self, insts: &[Inst], live_before: impl Iterator<Item = Reg>, live_out: &[Reg]) {
        self.touched.drain(..).for_each(|reg| self.states[reg.index()] = State::default());
        (self.live, self.lasting) = ([0; 4], [0; 4]);
        let reads = insts.iter().flat_map(|inst| inst.reads().map(|reg| (reg, !inst.is_alu())));
        for (reg, lasts) in reads.chain(live_out.iter().map(|&reg| (reg, true))) {
            let state = &mut self.states[reg.index()];
            state.reads_left += 1;
            state.lasts |= lasts;
            self.touched.push(reg);
        }
        live_before.for_each(|reg| self.write(reg, self.chans[reg.index()], true));
    }

    /// The channels that a register may take.
    pub fn open_to(&self, reg: Reg) -> u8 {
        if let Some(chan) = self.chans[reg.index()] {
            return 1 << chan;
        }
        let closed = match self.bundle_of(reg) {
            Some(bundle) => {
                let members = self.constraints.bundles[bundle].members.iter();
                members.filter_map(|member| self.chans[member.index()]).fold(0, |mask, chan| mask | 1 << chan)
            }
            None => {
                let limit = self.live.into_iter().fold(u32::MAX, u32::min) + GREATEST_IMBALANCE;
                (0..4).filter(|&chan| self.live[chan] > limit).fold(0, |mask, chan| mask | 1 << chan)
            }
        };
        ALL_CHANS & !closed
    }

    /// How bad each channel is for a register, which `readers` will read: operands of one channel compete for ports.
    pub fn costs<'i>(&self, reg: Reg, readers: impl Iterator<Item = &'i Inst>) -> [u32; 4] {
        let weight = if self.states[reg.index()].lasts { 4 } else { 0 };
        let mut costs = std::array::from_fn(|chan| self.live[chan] + weight * self.lasting[chan]);
        for sibling in readers.filter(|inst| inst.is_alu()).take(4).flat_map(Inst::reads) {
            self.chans[sibling.index()].into_iter().for_each(|chan| costs[usize::from(chan)] += 1);
        }
        let least = costs.into_iter().fold(u32::MAX, u32::min);
        costs.map(|cost| cost - least)
    }

    pub fn read(&mut self, reg: Reg) {
        let chan = usize::from(self.of(reg));
        let state = &mut self.states[reg.index()];
        state.reads_left = state.reads_left.saturating_sub(1);
        if state.reads_left == 0 && std::mem::take(&mut state.is_counted) {
            self.live[chan] -= 1;
            self.lasting[chan] -= u32::from(state.lasts);
        }
    }

    pub fn write(&mut self, reg: Reg, chan: Option<u8>, lasts: bool) {
        let Some(chan) = self.chans[reg.index()].or(chan) else { return };
        self.chans[reg.index()] = Some(chan);
        let state = &mut self.states[reg.index()];
        if state.reads_left > 0 && !std::mem::replace(&mut state.is_counted, true) {
            state.lasts |= lasts;
            self.live[usize::from(chan)] += 1;
            self.lasting[usize::from(chan)] += u32::from(state.lasts);
        }
    }
}
