//! Kernels that grow in one way each. They turn a word of input for each lane into a word of output.

use tepui_ir::{Access, Builder, Exit, Lanes, Module, Op, Type, Val, Vals};

/// A name, what builds it, and a size that is about 50,000 instructions or as deep as shaders may nest.
pub type Shape = (&'static str, fn(i32) -> Module, i32);

pub const SHAPES: [Shape; 8] = [
    ("one block", |size| kernel(|x| (0..size).fold(x, stir)), 25_000),
    ("all live at once", |size| kernel(|x| live_across(x, size, |x| x)), 16_000),
    ("ifs in a row", |size| kernel(|x| (0..size).fold(x, branch)), 5000),
    ("live across ifs", |size| kernel(|x| live_across(x, size, |x| (0..size).fold(x, branch))), 4000),
    ("loops in a row", |size| kernel(|x| (0..size).fold(x, |x, step| repeat(x, 3, |x| stir(x, step)))), 5000),
    ("breaks in a row", |size| kernel(|x| repeat(x, 3, |x| (0..size).fold(x, leave))), 8000),
    ("nested ifs", |size| kernel(|x| nested_ifs(x, size)), 190),
    ("nested loops", |size| kernel(|x| nested_loops(x, size)), 190),
];

fn kernel(body: impl for<'b> FnOnce(Val<'b>) -> Val<'b>) -> Module {
    let b = Builder::new();
    let (input, output, word) = (b.param(Type::I64), b.param(Type::I64), Access::host(4, 1));
    let own = b.inst(Op::Lanes(Lanes::Index), &[], &[Type::I32])[0] * 4;
    b.store(word, output, own, &[body(b.load(word, Type::I32, input, own)[0])]);
    b.finish(&[])
}

fn stir(x: Val<'_>, step: i32) -> Val<'_> {
    (x ^ step) * 3
}

fn live_across<'b>(x: Val<'b>, count: i32, between: impl FnOnce(Val<'b>) -> Val<'b>) -> Val<'b> {
    let live: Vec<Val<'b>> = (0..count).map(|step| x ^ step).collect();
    live.into_iter().fold(between(x), |sum, value| sum * 3 + value)
}

fn choose<'b>(condition: Val<'b>, then: impl FnOnce() -> Val<'b>, other: Val<'b>) -> Val<'b> {
    condition.builder().if_else(condition, || Vals::from_elem(then(), 1), || Vals::from_elem(other, 1))[0]
}

/// Too long a branch to be run untested.
fn branch(x: Val<'_>, step: i32) -> Val<'_> {
    choose((x & 4).equals(0), || (step..step + 4).fold(x, stir) + 1, x)
}

fn leave(x: Val<'_>, step: i32) -> Val<'_> {
    x.builder().exit_if((x & 0x3fff).equals(step), Exit::Break, &[x]);
    stir(x, step) + 1
}

fn repeat<'b>(x: Val<'b>, trips: i32, body: impl FnOnce(Val<'b>) -> Val<'b>) -> Val<'b> {
    let b = x.builder();
    let params = b.begin_loop(&[b.i32(0), x]);
    b.exit_if(params[0].ge((x & 1) + trips), Exit::Break, &[params[1]]);
    b.end_loop(&[params[0] + 1, body(params[1])], &[Type::I32])[0]
}

fn nested_ifs(x: Val<'_>, depth: i32) -> Val<'_> {
    let y = (0..125).fold(x, stir);
    if depth == 0 { y } else { choose((y & 127).differs(0), || nested_ifs(y, depth - 1), x) + y }
}

/// Each has one trip, which only running it shows.
fn nested_loops(x: Val<'_>, depth: i32) -> Val<'_> {
    let y = (0..125).fold(x, stir);
    if depth == 0 { y } else { repeat(y << 1, 1, |y| nested_loops(y + 1, depth - 1)) + y }
}
