//! Random kernels that have no races, however their work-items diverge.

use tepui_ir::{Alu, WorkItem};

use crate::rig::Random;

pub const LOCALS: usize = 4;
/// Words, of the private array and of each work-item's part of the outputs.
pub const WORDS: u32 = 6;

#[derive(Debug)]
pub enum Expr {
    Constant(i32),
    Id(WorkItem),
    Argument(u32),
    Local(usize),
    Binary(Alu, Box<[Expr; 2]>),
    /// An element of the input buffer, of this many bytes, which may not exist.
    Input(u32, Box<Expr>),
    /// Likewise of the private array.
    Private(u32, Box<Expr>),
}

#[derive(Debug)]
pub enum Statement {
    Assign(usize, Expr),
    /// The element's bytes, its index and its value.
    SetPrivate(u32, Expr, Expr),
    /// To a word of the work-item's own, in the buffer that the first expression's low bit picks.
    Output(Expr, u32, Expr),
    /// Adds to a counter that all work-items share.
    Count(Expr, Expr),
    /// Leaves a value in local memory, and between two barriers takes the one at an index, which may not exist.
    Exchange(usize, Expr, Expr),
    /// If the first is less than the second.
    If([Expr; 2], [Vec<Statement>; 2]),
    /// Counts in a local, up to the low three bits of a value.
    Loop(usize, Expr, Vec<Statement>),
    Break,
    Continue,
    Return,
}

#[derive(Clone, Copy)]
pub struct Scope {
    pub depth: u32,
    pub in_loop: bool,
    pub cooperates: bool,
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len() as i32) as usize]
}

fn expr(random: &mut Random, depth: u32) -> Expr {
    use Alu::*;
    use WorkItem::*;
    let axis = pick(random, &[0, 0, 0, 1, 1, 2]);
    match random.below(if depth == 0 { 7 } else { 15 }) {
        0 | 1 => Expr::Constant(pick(random, &[-1, 0, 1, 2, 3, 4, 5, 8, 16, 31, 40, 100, 1 << 30])),
        2 | 3 => Expr::Id(pick(random, &[GlobalId, GlobalId, LocalId, LocalId, GroupId, LocalSize, GroupCount])(axis)),
        4 => Expr::Argument(random.below(2) as u32),
        5 | 6 => Expr::Local(random.below(LOCALS as i32) as usize),
        7 | 8 => Expr::Input(pick(random, &[1, 2, 4, 4]), expr(random, depth - 1).into()),
        9 => Expr::Private(pick(random, &[1, 4, 4, 4]), expr(random, depth - 1).into()),
        _ => {
            let op = pick(
                random,
                &[IAdd, IAdd, IAdd, ISub, IMul, And, Or, Xor, SMin, SMax, UMin, Shl, UShr, SShr, SDiv, URem],
            );
            Expr::Binary(op, [expr(random, depth - 1), expr(random, depth - 1)].into())
        }
    }
}

pub fn statements(random: &mut Random, scope: Scope) -> Vec<Statement> {
    let count = if scope.depth == 0 { 4 + random.below(5) } else { random.below(4) };
    (0..count).map(|_| statement(random, scope)).collect()
}

fn statement(random: &mut Random, scope: Scope) -> Statement {
    let (local, inner) = (random.below(LOCALS as i32) as usize, Scope { depth: scope.depth + 1, ..scope });
    let [a, b] = [1, 2].map(|depth| expr(random, depth));
    match random.below(18) {
        0 => Statement::SetPrivate(pick(random, &[1, 4, 4, 4]), a, b),
        1 | 2 => Statement::Output(a, random.below(WORDS as i32) as u32, b),
        3 => Statement::Count(a, b),
        4..=6 if scope.cooperates => Statement::Exchange(local, b, a),
        7..=9 if scope.depth < 3 => {
            // Which branch exchanges first is not defined, so only one does.
            let branches = [inner, Scope { cooperates: false, ..inner }].map(|scope| statements(random, scope));
            Statement::If([a, expr(random, 0)], branches)
        }
        10 | 11 if scope.depth < 3 => Statement::Loop(local, a, statements(random, Scope { in_loop: true, ..inner })),
        12 | 13 => {
            let leave = match random.below(if scope.in_loop { 4 } else { 1 }) {
                0 => Statement::Return,
                1 => Statement::Continue,
                _ => Statement::Break,
            };
            Statement::If([expr(random, 0), a], [vec![leave], Vec::new()])
        }
        _ => Statement::Assign(local, b),
    }
}
