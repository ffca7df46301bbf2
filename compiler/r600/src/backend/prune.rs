//! Drops the instructions and results that nothing needs.

use smallvec::SmallVec;

use super::inst::Inst;
use super::shader::Shader;

pub fn prune(shader: &mut Shader) {
    let mut writers = vec![SmallVec::<[&Inst; 1]>::new(); shader.regs];
    let mut work = Vec::new();
    for inst in shader.blocks.iter().flat_map(|block| &block.insts) {
        inst.writes().for_each(|reg| writers[reg.index()].push(inst));
        if inst.has_effect() {
            work.push(inst);
        }
    }
    let mut needed = vec![false; shader.regs];
    while let Some(inst) = work.pop() {
        for reg in inst.reads() {
            if !std::mem::replace(&mut needed[reg.index()], true) {
                work.extend(&writers[reg.index()]);
            }
        }
    }
    drop(writers);
    shader.inputs.retain(|input| needed[input.reg.index()]);
    for block in &mut shader.blocks {
        block.insts.retain_mut(|inst| {
            inst.dsts.iter_mut().for_each(|dst| *dst = dst.filter(|reg| needed[reg.index()]));
            inst.has_effect() || inst.writes().next().is_some()
        });
    }
}
