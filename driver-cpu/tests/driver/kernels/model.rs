//! Runs a random kernel plainly: each statement for all the work-items of a group that reach it.

use tepui_ir::{Type, WorkItem};

use super::COUNTERS;
use super::program::{Expr, LOCALS, Statement, WORDS};

pub struct Model<'a> {
    pub groups: [u32; 3],
    pub size: [u32; 3],
    pub arguments: [i32; 2],
    pub input: &'a [u8],
    /// The two outputs and the counters.
    pub results: [Vec<i32>; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    Skipping,
    Broke,
    Continued,
    Returned,
}

struct Item {
    local: [u32; 3],
    group: [u32; 3],
    locals: [i32; LOCALS],
    private: [u8; 4 * WORDS as usize],
    shared: i32,
    state: State,
}

fn ids([width, height, depth]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..width * height * depth).map(move |index| [index % width, index / width % height, index / width / height])
}

fn range(bytes: u32, index: i32) -> std::ops::Range<usize> {
    let start = index as u32 as usize * bytes as usize;
    start..start + bytes as usize
}

fn element(memory: &[u8], bytes: u32, index: i32) -> i32 {
    memory
        .get(range(bytes, index))
        .map_or(0, |bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | i32::from(byte)))
}

fn running(items: &mut [Item]) -> impl Iterator<Item = &mut Item> {
    items.iter_mut().filter(|item| item.state == State::Running)
}

impl Model<'_> {
    pub fn run(&mut self, body: &[Statement]) {
        for group in ids(self.groups) {
            let item = |local| Item { local, group, locals: [0; _], private: [0; _], shared: 0, state: State::Running };
            self.statements(body, &mut ids(self.size).map(item).collect::<Vec<_>>());
        }
    }

    fn global(&self, item: &Item, axis: usize) -> u32 {
        item.group[axis] * self.size[axis] + item.local[axis]
    }

    fn expr(&self, expr: &Expr, item: &Item) -> i32 {
        match expr {
            Expr::Constant(value) => *value,
            Expr::Id(WorkItem::GlobalId(axis)) => self.global(item, *axis as usize) as i32,
            Expr::Id(WorkItem::LocalId(axis)) => item.local[*axis as usize] as i32,
            Expr::Id(WorkItem::GroupId(axis)) => item.group[*axis as usize] as i32,
            Expr::Id(WorkItem::LocalSize(axis)) => self.size[*axis as usize] as i32,
            Expr::Id(WorkItem::GroupCount(axis)) => self.groups[*axis as usize] as i32,
            Expr::Id(other) => unreachable!("{other:?}"),
            Expr::Argument(index) => self.arguments[*index as usize],
            Expr::Local(local) => item.locals[*local],
            Expr::Binary(op, operands) => {
                let [a, b] = operands.each_ref().map(|operand| u64::from(self.expr(operand, item) as u32));
                op.evaluate(Type::I32, Type::I32, [a, b, 0]) as i32
            }
            Expr::Input(bytes, index) => element(self.input, *bytes, self.expr(index, item)),
            Expr::Private(bytes, index) => element(&item.private, *bytes, self.expr(index, item)),
        }
    }

    /// Runs `body` for the running items that `takes` picks.
    fn subset(&mut self, body: &[Statement], items: &mut [Item], takes: impl Fn(usize) -> bool) {
        let skipping: Vec<usize> =
            (0..items.len()).filter(|&at| items[at].state == State::Running && !takes(at)).collect();
        skipping.iter().for_each(|&at| items[at].state = State::Skipping);
        self.statements(body, items);
        skipping.iter().for_each(|&at| items[at].state = State::Running);
    }

    fn statements(&mut self, statements: &[Statement], items: &mut [Item]) {
        statements.iter().for_each(|statement| self.statement(statement, items));
    }

    fn statement(&mut self, statement: &Statement, items: &mut [Item]) {
        match statement {
            Statement::Assign(local, value) => {
                running(items).for_each(|item| item.locals[*local] = self.expr(value, item))
            }
            Statement::SetPrivate(bytes, index, value) => running(items).for_each(|item| {
                let [index, value] = [index, value].map(|expr| self.expr(expr, item));
                if let Some(element) = item.private.get_mut(range(*bytes, index)) {
                    element.copy_from_slice(&value.to_le_bytes()[..*bytes as usize]);
                }
            }),
            Statement::Output(choice, word, value) => running(items).for_each(|item| {
                let index = (0..3)
                    .rfold(*word, |index, axis| index * self.size[axis] * self.groups[axis] + self.global(item, axis));
                let [choice, value] = [choice, value].map(|expr| self.expr(expr, item));
                self.results[choice as usize & 1][index as usize] = value;
            }),
            Statement::Count(index, value) => running(items).for_each(|item| {
                let [index, value] = [index, value].map(|expr| self.expr(expr, item));
                let counter = &mut self.results[2][(index & (COUNTERS - 1)) as usize];
                *counter = counter.wrapping_add(value);
            }),
            Statement::Exchange(local, value, index) => {
                running(items).for_each(|item| item.shared = self.expr(value, item));
                let shared: Vec<i32> = items.iter().map(|item| item.shared).collect();
                running(items)
                    .for_each(|item| item.locals[*local] = *shared.get(self.expr(index, item) as usize).unwrap_or(&0));
            }
            Statement::If([less, more], [then, other]) => {
                let holds: Vec<bool> = items.iter().map(|item| self.expr(less, item) < self.expr(more, item)).collect();
                self.subset(then, items, |at| holds[at]);
                self.subset(other, items, |at| !holds[at]);
            }
            Statement::Loop(local, count, body) => {
                let entered: Vec<(usize, i32)> = (0..items.len())
                    .filter(|&at| items[at].state == State::Running)
                    .map(|at| (at, self.expr(count, &items[at]) & 7))
                    .collect();
                for index in 0..8 {
                    for &(at, count) in &entered {
                        if matches!(items[at].state, State::Running | State::Continued) {
                            items[at].state = if index < count { State::Running } else { State::Broke };
                        }
                    }
                    running(items).for_each(|item| item.locals[*local] = index);
                    self.statements(body, items);
                }
                for (at, _) in entered {
                    if items[at].state == State::Broke {
                        items[at].state = State::Running;
                    }
                }
            }
            Statement::Break => running(items).for_each(|item| item.state = State::Broke),
            Statement::Continue => running(items).for_each(|item| item.state = State::Continued),
            Statement::Return => running(items).for_each(|item| item.state = State::Returned),
        }
    }
}
