//! The rules of control flow. It must be structured, so that each instruction runs at one depth of the stack.

use super::{Resources, require};
use crate::codec::WORD;
use crate::*;

pub(super) fn check(program: &Program, layout: &Layout, resources: &Resources) -> Result<(), Error> {
    let offset = |index: usize| layout.cf[index] * WORD;
    let last = layout.cf.last().map_or(0, |address| address * WORD);
    require!(program.cf.last().is_some_and(Cf::is_last), last, ControlFlow, "the program has no end");
    check_loops(program, &offset)?;
    check_stack(program, resources, &offset)?;
    check_exports(program, &offset)
}

fn check_loops(program: &Program, offset: &impl Fn(usize) -> usize) -> Result<(), Error> {
    // The index of each open loop's start, and of its end.
    let mut open = Vec::new();
    for (index, cf) in program.cf.iter().enumerate() {
        let (CfKind::Flow(Flow { op, .. }), Some(target)) = (&cf.kind, cf.target()) else { continue };
        require!(target < program.cf.len(), offset(index), ControlFlow, "{op} leaves the program");
        match op {
            FlowOp::LoopEnd => {
                let paired = open.pop() == Some((target.wrapping_sub(1), index));
                require!(paired, offset(index), ControlFlow, "{op} and its loop's start do not point past each other");
            }
            FlowOp::LoopBreak | FlowOp::LoopContinue => {
                let paired = open.last().is_some_and(|&(_, end)| end == target);
                require!(paired, offset(index), ControlFlow, "{op} does not point at the end of its loop");
            }
            _ if op.starts_loop() => open.push((index, target.wrapping_sub(1))),
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |(start, _)| Err(Error::new(offset(start), Rule::ControlFlow, "the loop has no end")))
}

fn check_stack(program: &Program, resources: &Resources, offset: &impl Fn(usize) -> usize) -> Result<(), Error> {
    let (chip, declared) = (program.chip, resources.stack_entries);
    let mut depths = Vec::with_capacity(program.cf.len());
    let mut depth = Depth::default();
    for (index, cf) in program.cf.iter().enumerate() {
        depths.push(depth);
        if matches!(&cf.kind, CfKind::Alu(clause) if clause.op == AluClauseOp::PushBefore) {
            let fails = depth.breaks_push_before(chip);
            require!(!fails, offset(index), Erratum, "ALU_PUSH_BEFORE fails at this depth of the stack on {chip}");
        }
        depth =
            depth.after(cf).ok_or_else(|| Error::new(offset(index), Rule::Stack, "the stack has too little to pop"))?;
        let needed = depth.entries_for(cf, chip);
        require!(needed <= declared, offset(index), Stack, "the stack needs {needed} entries, but has {declared}");
    }
    for (index, cf) in program.cf.iter().enumerate() {
        let (CfKind::Flow(flow), Some(target)) = (&cf.kind, cf.target()) else { continue };
        let arrives = match flow.op {
            FlowOp::Jump | FlowOp::JumpAny | FlowOp::Else | FlowOp::ElseWqm => depths[index].popped(flow.pop_count),
            FlowOp::LoopEnd => Some(depths[index]),
            _ => continue,
        };
        let agrees = arrives == Some(depths[target]);
        require!(agrees, offset(index), Stack, "{} reaches its target with the stack at the wrong depth", flow.op);
    }
    Ok(())
}

fn check_exports(program: &Program, offset: &impl Fn(usize) -> usize) -> Result<(), Error> {
    let mut seen = [false; 3];
    for (index, cf) in program.cf.iter().enumerate().rev() {
        if let CfKind::Export(Export { kind, done, .. }) = cf.kind {
            let is_last = !std::mem::replace(&mut seen[kind as usize], true);
            require!(done == is_last, offset(index), ControlFlow, "EXPORT_DONE is for the last export of each kind");
        }
    }
    Ok(())
}
