//! Statements. When one starts, any label that is awaited is inside it.

use std::mem::{replace, take};
use std::ops::Range;

use tepui_ir::{Alu, Exit, Val, Vals};

use super::Lowerer;
use super::jumps::Flow;
use super::place::Operand;
use crate::tree::{ExprId, Label, Loop, Stmt, StmtKind, Switch};

/// A longer chain of `else if` is made flat, so that its length does not count as depth.
const NESTED_ARMS: usize = 8;

impl<'b> Lowerer<'_, 'b> {
    pub(super) fn statement(&mut self, statement: &Stmt) {
        match &statement.kind {
            StmtKind::Expr(id) => drop(self.evaluate(*id)),
            StmtKind::Declare(id, initializer) => self.declare(*id, initializer.as_deref()),
            StmtKind::Block(statements) => self.sequence(statements),
            StmtKind::If { arms, other, has_written_labels: false }
                if arms.len() <= NESTED_ARMS && self.jumps.flow.awaited.is_empty() =>
            {
                self.nested_arms(arms, other.as_deref());
            }
            StmtKind::If { arms, other, .. } => self.flat_arms(arms, other.as_deref()),
            StmtKind::Loop(whole) => self.repetition(whole, &statement.labels),
            StmtKind::Switch(whole) => self.switch(whole),
            StmtKind::Cycle(body, targets) => self.cycle(body, targets, &statement.labels),
            StmtKind::Label => self.arrive(statement.labels.start),
            StmtKind::Goto(name) => self.goto(*name),
            StmtKind::Return(value) => self.return_statement(*value),
        }
    }

    #[inline(never)]
    fn return_statement(&mut self, value: Option<ExprId>) {
        let values = match (value, self.result) {
            (Some(value), Some(address)) => {
                let (source, site) = (self.evaluate(value), self.site(self.tree.exprs[value].span));
                self.fill(&Operand::Memory(address, site), self.tree.kind(value), Some(&source));
                Vals::new()
            }
            (Some(value), None) => self.values(value),
            (None, _) => Vals::new(),
        };
        self.b.exit(Exit::Return, &values);
        self.jumps.flow.runs = false;
    }

    #[inline(never)]
    fn nested_arms<'s>(&mut self, arms: &'s [(ExprId, Stmt)], mut other: Option<&'s Stmt>) {
        let (mut after, mut open) = (Flow::default(), 0);
        for (condition, body) in arms {
            let holds = self.values(*condition)[0];
            match holds.constant() {
                Some(0) => continue,
                Some(_) => {
                    other = Some(body);
                    break;
                }
                None => self.b.begin_if(holds),
            }
            self.statement(body);
            after.merge(replace(&mut self.jumps.flow, Flow::running()));
            self.b.begin_else(&[]);
            open += 1;
        }
        if let Some(other) = other {
            self.statement(other);
        }
        (0..open).for_each(|_| drop(self.b.end_if(&[])));
        self.jumps.flow.merge(after);
    }

    /// Runs `body` if `condition` holds, when control arrives as `flow` says, and returns how it leaves.
    fn only_if(&mut self, condition: Val<'b>, flow: Flow, body: impl FnOnce(&mut Self)) -> Flow {
        let outer = replace(&mut self.jumps.flow, flow);
        self.b.begin_if(condition);
        body(self);
        self.b.begin_else(&[]);
        self.b.end_if(&[]);
        replace(&mut self.jumps.flow, outer)
    }

    /// Evaluates `condition` only if `wanted`, and is otherwise false.
    fn test_if(&mut self, wanted: Val<'b>, condition: ExprId) -> Val<'b> {
        let b = self.b;
        b.if_else(wanted, || self.values(condition), || Vals::from_elem(b.bool(false), 1))[0]
    }

    /// One `if` after another, which a jump can enter from outside or from an earlier arm.
    #[inline(never)]
    fn flat_arms(&mut self, arms: &[(ExprId, Stmt)], other: Option<&Stmt>) {
        let (mut undecided, runs) = (!self.is_jumping(), self.jumps.flow.runs);
        let mut finishes = runs && other.is_none();
        for (index, body) in arms.iter().map(|arm| &arm.1).chain(other).enumerate() {
            let mut holds = arms.get(index).map_or(undecided, |arm| self.test_if(undecided, arm.0));
            undecided = undecided & !holds;
            if self.jumps.flow.awaits(&body.labels) {
                holds = holds | self.is_jumping() & self.is_bound_for(&body.labels);
            }
            let before = Flow { runs, awaited: self.jumps.flow.take_within(&body.labels) };
            let after = self.only_if(holds, before, |this| this.statement(body));
            finishes |= after.runs;
            self.jumps.flow.merge(after);
        }
        self.jumps.flow.runs = finishes;
    }

    #[inline(never)]
    fn repetition(&mut self, whole: &Loop, labels: &Range<Label>) {
        self.begin_frame(labels.clone(), Some(whole.end));
        self.jumps.flow.runs = true;
        if let Some(test) = whole.test_before {
            let jumping = self.is_jumping();
            let holds = self.test_if(!jumping, test);
            self.leave_if(!if jumping.constant() == Some(0) { holds } else { holds | jumping }, Flow::running());
        }
        self.statement(&whole.body);
        let (jumping, awaited) = (self.is_jumping(), take(&mut self.jumps.flow.awaited));
        self.leave_if(jumping, Flow { runs: false, awaited });
        if let Some(step) = whole.step {
            self.evaluate(step);
        }
        if let Some(test) = whole.test_after {
            let holds = self.values(test)[0];
            self.leave_if(!holds, Flow::running());
        }
        self.end_frame();
    }

    #[inline(never)]
    fn switch(&mut self, whole: &Switch) {
        let (b, jumping) = (self.b, self.is_jumping());
        let kind = self.tree.kind(whole.selector);
        let idle = self.constants(kind, 0);
        let selector = b.if_else(!jumping, || self.values(whole.selector), || idle)[0];
        let matches = |(least, most): (u64, u64)| {
            let [least, span] = [least, most.wrapping_sub(least)].map(|bits| b.constant(selector.ty(), bits));
            if span.constant() == Some(0) { selector.equals(least) } else { (selector - least).apply(Alu::ULe, span) }
        };
        let tests: Vec<Option<Val<'b>>> = whole.cases.iter().map(|case| case.1.map(matches)).collect();
        match &whole.body.kind {
            StmtKind::Block(statements) if jumping.constant() == Some(0) && is_plain(whole, statements) => {
                self.plain_switch(whole, statements, &tests);
            }
            _ => self.general_switch(whole, jumping, &tests),
        }
    }

    /// A jump to any of the cases, wherever they are.
    fn general_switch(&mut self, whole: &Switch, jumping: Val<'b>, tests: &[Option<Val<'b>>]) {
        let otherwise = whole.cases.iter().find(|case| case.1.is_none()).map_or(whole.end, |case| case.0);
        let pick = |target, (case, test): (&(Label, _), &Option<Val<'b>>)| {
            test.map_or(target, |test| test.select(self.b.i32(case.0 as i32), target))
        };
        let target = whole.cases.iter().zip(tests).fold(self.b.i32(otherwise as i32), pick);
        self.only_if(!jumping, Flow::running(), |this| this.set_out(target));
        self.jumps.flow.runs = false;
        self.jumps.flow.awaited.extend(whole.cases.iter().map(|case| case.0).chain([otherwise]));
        self.statement(&whole.body);
    }

    /// One `if` after another, each taken if a case of its own matches or the one before falls through.
    fn plain_switch(&mut self, whole: &Switch, mut statements: &[Stmt], tests: &[Option<Val<'b>>]) {
        let b = self.b;
        let either = |a: Val<'b>, b: Val<'b>| if a.constant() == Some(0) { b } else { a | b };
        let has_default = tests.iter().any(Option::is_none);
        let unmatched = has_default.then(|| !tests.iter().flatten().copied().fold(b.bool(false), either));
        let (mut after, mut enters) = (Flow { runs: !has_default, ..Flow::default() }, b.bool(false));
        for (index, (case, test)) in whole.cases.iter().zip(tests).enumerate() {
            enters = test.or(unmatched).map_or(enters, |test| either(enters, test));
            let next = whole.cases.get(index + 1).map_or(Label::MAX, |next| next.0);
            statements = &statements[statements.partition_point(|each| each.labels.start <= case.0)..];
            let group = &statements[..statements.partition_point(|each| each.labels.end <= next)];
            if group.is_empty() && next != Label::MAX {
                continue;
            }
            self.jumps.flow = Flow::running();
            b.begin_if(enters);
            self.sequence(group);
            let (falls, jumping) = (self.jumps.flow.runs, self.is_jumping());
            self.arrive(whole.end);
            let mut flow = take(&mut self.jumps.flow);
            flow.runs |= falls;
            after.merge(flow);
            b.begin_else(&[if falls { !jumping } else { b.bool(false) }]);
            let fell = b.end_if(&[b.bool(false)])[0];
            enters = if falls { fell } else { b.bool(false) };
        }
        self.jumps.flow = after;
    }
}

/// Whether every case is directly in the body, and no jump leads from one to another.
fn is_plain(whole: &Switch, statements: &[Stmt]) -> bool {
    let direct = statements.iter().filter(|each| matches!(each.kind, StmtKind::Label)).map(|each| each.labels.start);
    let mut cases = whole.cases.iter().map(|case| case.0).peekable();
    direct.for_each(|label| _ = cases.next_if_eq(&label));
    cases.peek().is_none() && !whole.has_written_labels
}
