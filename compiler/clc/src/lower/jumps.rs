//! The structuriser: makes `if`s and loops of every `goto`, `break`, `continue` and `case`.
//!
//! A jump sets a flag and a target, and control then flows on with everything switched off until it meets
//! that label. On the way it leaves the loops that do not hold the label, and enters the statements that do.
//! A backward jump goes round a loop that the parser has put around it. This is in the manner of Erosa and
//! Hendren, "Taming control flow", and copies no code.
//!
//! ```text
//! if (c) goto end;         if c { jumping = true }
//! work();             =>   if !jumping { work() }
//! end:                     jumping = false
//! ```
//!
//! Which labels may be awaited at each point is known here, so only code that some jump can pass is guarded,
//! and the target is tested only where there is a choice. Guards follow one another, and do not nest.

use std::collections::BTreeSet;
use std::mem::{replace, take};
use std::ops::Range;

use tepui_ir::{Alu, Builder, Exit, Type, Val, Variable};

use super::Lowerer;
use crate::tree::{Label, Stmt, StmtKind};

/// The ways in which control may be at a point.
#[derive(Default)]
pub struct Flow {
    /// With no jump under way.
    pub runs: bool,
    /// On its way to one of these.
    pub awaited: BTreeSet<Label>,
}

impl Flow {
    pub fn running() -> Self {
        Self { runs: true, awaited: BTreeSet::new() }
    }

    pub fn merge(&mut self, mut other: Self) {
        if other.awaited.len() > self.awaited.len() {
            std::mem::swap(&mut self.awaited, &mut other.awaited);
        }
        self.runs |= other.runs;
        self.awaited.extend(other.awaited);
    }

    pub fn awaits(&self, labels: &Range<Label>) -> bool {
        self.awaited.range(labels.clone()).next().is_some()
    }

    pub fn take_within(&mut self, labels: &Range<Label>) -> BTreeSet<Label> {
        self.awaited.extract_if(labels.clone(), |_| true).collect()
    }
}

/// A loop of the IR that is open.
pub struct Frame {
    labels: Range<Label>,
    /// The label that directly follows it.
    end: Option<Label>,
    /// How control leaves it.
    pub after: Flow,
}

#[derive(Default)]
pub struct Jumps<'a> {
    /// By name.
    labels: &'a [Label],
    /// Whether a jump is under way, and its target.
    variables: Option<(Variable, Variable)>,
    pub flow: Flow,
    frames: Vec<Frame>,
}

impl<'a> Jumps<'a> {
    /// At the start of a function.
    pub fn new(b: &Builder, labels: &'a [Label]) -> Self {
        let variables = (!labels.is_empty()).then(|| (b.variable(Type::Bool, 1), b.variable(Type::I32, 1)));
        if let Some((jumping, target)) = variables {
            b.set(jumping, b.i32(0), b.bool(false));
            b.set(target, b.i32(0), b.i32(0));
        }
        Self { labels, variables, flow: Flow::running(), frames: Vec::new() }
    }

    fn variables(&self) -> (Variable, Variable) {
        self.variables.expect("the function has labels")
    }
}

impl<'b> Lowerer<'_, 'b> {
    pub(super) fn is_jumping(&self) -> Val<'b> {
        match &self.jumps.flow {
            Flow { awaited, .. } if awaited.is_empty() => self.b.bool(false),
            Flow { runs: false, .. } => self.b.bool(true),
            _ => self.b.get(self.jumps.variables().0, self.b.i32(0)),
        }
    }

    fn set_jumping(&self, jumping: Val<'b>) {
        self.b.set(self.jumps.variables().0, self.b.i32(0), jumping);
    }

    /// Given that a jump is under way.
    pub(super) fn is_bound_for(&self, labels: &Range<Label>) -> Val<'b> {
        let awaited = &self.jumps.flow.awaited;
        if awaited.first().into_iter().chain(awaited.last()).all(|label| labels.contains(label)) {
            return self.b.bool(true);
        }
        let target = self.b.get(self.jumps.variables().1, self.b.i32(0));
        match labels.len() {
            _ if !self.jumps.flow.awaits(labels) => self.b.bool(false),
            1 => target.equals(labels.start),
            count => (target - labels.start).apply(Alu::ULt, count as u32),
        }
    }

    pub(super) fn set_out(&mut self, target: Val<'b>) {
        self.set_jumping(self.b.bool(true));
        self.b.set(self.jumps.variables().1, self.b.i32(0), target);
        self.jumps.flow.runs = false;
    }

    pub(super) fn goto(&mut self, name: usize) {
        let label = self.jumps.labels[name];
        let frame = self.jumps.frames.last().map(|frame| (frame.end == Some(label), frame.labels.contains(&label)));
        match frame {
            Some((true, _)) => self.leave_if(self.b.bool(true), Flow::running()),
            Some((_, false)) => {
                self.set_out(self.b.i32(label as i32));
                self.leave_if(self.b.bool(true), Flow { runs: false, awaited: [label].into() });
            }
            _ => {
                self.set_out(self.b.i32(label as i32));
                self.jumps.flow.awaited.insert(label);
            }
        }
        self.jumps.flow.runs = false;
    }

    pub(super) fn arrive(&mut self, label: Label) {
        if self.jumps.flow.awaited.contains(&label) {
            let is_here = self.is_bound_for(&(label..label + 1));
            self.set_jumping(if is_here.constant() == Some(1) { !is_here } else { self.is_jumping() & !is_here });
            self.jumps.flow.awaited.remove(&label);
            self.jumps.flow.runs = true;
        }
    }

    pub(super) fn begin_frame(&mut self, labels: Range<Label>, end: Option<Label>) {
        self.b.begin_loop(&[]);
        self.jumps.frames.push(Frame { labels, end, after: Flow::default() });
    }

    /// Breaks the innermost loop, in one of the ways of `flow`.
    pub(super) fn leave_if(&mut self, condition: Val<'b>, flow: Flow) {
        match condition.constant() {
            Some(0) => return,
            Some(_) => self.b.exit(Exit::Break, &[]),
            None => self.b.exit_if(condition, Exit::Break, &[]),
        }
        self.jumps.frames.last_mut().expect("a loop is open").after.merge(flow);
    }

    pub(super) fn end_frame(&mut self) {
        self.b.end_loop(&[], &[]);
        self.jumps.flow = self.jumps.frames.pop().expect("a loop is open").after;
    }

    pub(super) fn cycle(&mut self, body: &[Stmt], targets: &[Label], labels: &Range<Label>) {
        self.begin_frame(labels.clone(), None);
        self.jumps.flow.awaited.extend(targets);
        self.sequence(body);
        let again = self.is_jumping() & self.is_bound_for(labels);
        self.jumps.flow.take_within(labels);
        let flow = take(&mut self.jumps.flow);
        self.leave_if(!again, flow);
        self.end_frame();
    }

    /// Statements inside an expression, which only `return` leaves.
    pub(super) fn island(&mut self, statement: &Stmt) {
        let (flow, frames) = (replace(&mut self.jumps.flow, Flow::running()), take(&mut self.jumps.frames));
        self.statement(statement);
        (self.jumps.flow, self.jumps.frames) = (flow, frames);
    }

    pub(super) fn sequence(&mut self, mut statements: &[Stmt]) {
        while let Some(first) = statements.split_off_first() {
            let (flow, is_label) = (&self.jumps.flow, matches!(first.kind, StmtKind::Label));
            if is_label || flow.runs && flow.awaited.is_empty() {
                self.statement(first);
            } else if flow.runs || flow.awaits(&first.labels) {
                self.guarded(first, &mut statements);
            }
        }
    }

    /// Lets jumps pass `first` unless they are bound for it, and as many statements after it as can share the guard.
    fn guarded(&mut self, first: &Stmt, rest: &mut &[Stmt]) {
        let (jumping, bound) = (self.is_jumping(), self.is_bound_for(&first.labels));
        let enters = match bound.constant() {
            Some(0) => !jumping,
            Some(_) => bound,
            None => !jumping | bound,
        };
        let awaited = self.jumps.flow.take_within(&first.labels);
        let inner = Flow { runs: take(&mut self.jumps.flow.runs), awaited };
        let passing = replace(&mut self.jumps.flow, inner);
        if passing.awaited.is_empty() {
            return self.statement(first);
        }
        self.b.begin_if(enters);
        self.statement(first);
        while let Some(next) = rest.first().filter(|next| !passing.awaits(&next.labels))
            && (matches!(next.kind, StmtKind::Label) || self.jumps.flow.runs && self.jumps.flow.awaited.is_empty())
        {
            self.statement(next);
            rest.split_off_first();
        }
        self.b.begin_else(&[]);
        self.b.end_if(&[]);
        self.jumps.flow.merge(passing);
    }
}
