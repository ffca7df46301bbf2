//! Gives the two ends of a copy one register where their lifetimes do not meet, which removes most joins' copies.
//!
//! ```text
//! b = add a, 1        =>      a = add a, 1
//! a = mov b
//! ```

use std::cmp::Reverse;

use super::inst::Kind;
use super::liveness::{Lifetime, lifetimes};
use super::operand::Reg;
use super::shader::Shader;

/// Registers that have been merged, and the lifetime of each set.
pub struct Webs {
    parents: Vec<Reg>,
    lifetimes: Vec<Lifetime>,
}

impl Webs {
    pub fn new(shader: &Shader) -> Self {
        Self { parents: (0..shader.regs).map(Reg::new).collect(), lifetimes: lifetimes(shader) }
    }

    pub fn add(&mut self, lifetime: Lifetime) -> Reg {
        let reg = Reg::new(self.parents.len());
        self.parents.push(reg);
        self.lifetimes.push(lifetime);
        reg
    }

    pub fn find(&mut self, mut reg: Reg) -> Reg {
        while self.parents[reg.index()] != reg {
            self.parents[reg.index()] = self.parents[self.parents[reg.index()].index()];
            reg = self.parents[reg.index()];
        }
        reg
    }

    pub fn lifetime(&self, web: Reg) -> &Lifetime {
        &self.lifetimes[web.index()]
    }

    pub fn merge(&mut self, kept: Reg, gone: Reg) {
        let lifetime = std::mem::take(&mut self.lifetimes[gone.index()]);
        self.lifetimes[kept.index()].absorb(lifetime);
        self.parents[gone.index()] = kept;
    }

    pub fn rename(mut self, shader: &mut Shader) {
        shader.regs = self.parents.len();
        shader.inputs.iter_mut().for_each(|input| input.reg = self.find(input.reg));
        for block in &mut shader.blocks {
            block.insts.retain_mut(|inst| {
                inst.regs_mut().for_each(|reg| *reg = self.find(*reg));
                inst.as_copy().is_none_or(|(dst, src)| dst != src)
            });
        }
    }
}

pub fn coalesce(shader: &mut Shader) {
    let mut copies = Vec::new();
    // These have no say in their channel or their neighbours, so a web can hold only one of them.
    let mut placed = vec![false; shader.regs];
    shader.inputs.iter().for_each(|input| placed[input.reg.index()] = true);
    for block in &shader.blocks {
        for inst in &block.insts {
            copies.extend(inst.as_copy().map(|copy| (block.loop_depth, copy)));
            if !inst.is_alu() || matches!(inst.kind, Kind::Slots { .. }) {
                inst.writes().for_each(|reg| placed[reg.index()] = true);
            }
        }
    }
    if copies.is_empty() {
        return;
    }
    copies.sort_by_key(|&(depth, _)| Reverse(depth));
    let mut webs = Webs::new(shader);
    for (_, (dst, src)) in copies {
        let (dst, src) = (webs.find(dst), webs.find(src));
        if dst != src
            && !(placed[dst.index()] && placed[src.index()])
            && !webs.lifetime(dst).overlaps(webs.lifetime(src))
        {
            placed[dst.index()] |= placed[src.index()];
            webs.merge(dst, src);
        }
    }
    webs.rename(shader);
}
