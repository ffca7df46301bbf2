//! The pipeline as IR. Each stage is built for one state, with the shader spliced into it.

pub mod blit;
mod block;
pub mod compute;
pub mod fragment;
pub mod geometry;
mod record;
mod sample;
pub mod setup;
mod shader;
pub mod vertex;

pub use sample::SamplerKey;

use tepui_ir::{Builder, Exit, Lanes, Op, Type, Val, Vals};
use tepui_pipe::Compare;
use tepui_pipe::codegen::pixel;

fn lane_index(b: &Builder) -> Val<'_> {
    b.inst(Op::Lanes(Lanes::Index), &[], &[Type::I32])[0]
}

fn compare<'b>(function: Compare, incoming: Val<'b>, stored: Val<'b>) -> Val<'b> {
    match function {
        Compare::Never | Compare::Always => incoming.builder().bool(function == Compare::Always),
        Compare::Less => incoming.lt(stored),
        Compare::Equal => incoming.equals(stored),
        Compare::LessEqual => incoming.le(stored),
        Compare::Greater => incoming.gt(stored),
        Compare::NotEqual => incoming.differs(stored),
        Compare::GreaterEqual => incoming.ge(stored),
    }
}

/// Runs `body` at least once, counting from `start` to below `end` and threading `carried` through it.
fn repeat<'b>(
    start: Val<'b>,
    end: Val<'b>,
    step: usize,
    carried: &[Val<'b>],
    body: impl FnOnce(Val<'b>, &[Val<'b>]) -> Vals<'b>,
) -> Vals<'b> {
    let b = start.builder();
    let params = b.begin_loop(&[&[start], carried].concat());
    let results = body(params[0], &params[1..]);
    let next = params[0] + step as i32;
    b.exit_if(next.ge(end), Exit::Break, &results);
    let types: Vec<Type> = carried.iter().map(|val| val.ty()).collect();
    b.end_loop(&[&[next], &results[..]].concat(), &types)
}
