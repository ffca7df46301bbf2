//! Statements, as the IR's structured control flow.

use tepui_ir::{self as ir, Exit, Op, Val};
use tepui_syntax::Result;

use super::Lowerer;
use crate::math;
use crate::tree::{Case, ExprId, Loop, Stmt};

/// A longer chain of `else if` is made flat, so that its length does not count as depth.
const MOST_NESTED_ARMS: usize = 8;

/// What `break` leaves.
#[derive(Clone, Copy)]
pub enum Breakable<'b> {
    Loop(&'b Loop),
    /// A loop of one trip. The variable, if a `continue` needed it, says that the loop around it continues.
    Switch(Option<ir::Variable>),
}

impl<'b> Lowerer<'b> {
    pub(super) fn statements(&mut self, stmts: &'b [Stmt]) -> Result<()> {
        stmts.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &'b Stmt) -> Result<()> {
        self.charge(1)?;
        match *stmt {
            Stmt::Evaluate(expr) => drop(self.value(expr)?),
            Stmt::Initialise(variable, value) => self.compute_initial(variable, value)?,
            Stmt::If { ref arms, ref otherwise } if arms.len() <= MOST_NESTED_ARMS => {
                self.nested_if(arms, otherwise)?
            }
            Stmt::If { ref arms, ref otherwise } => self.flat_if(arms, otherwise)?,
            Stmt::Loop(ref repeated) => self.repeat(repeated)?,
            Stmt::Switch(selector, ref cases) => self.switch(selector, cases)?,
            Stmt::Break => self.builder.exit(Exit::Break, &[]),
            Stmt::Continue => self.next_trip()?,
            Stmt::Return(value) => {
                let is_precise = self.function.is_some_and(|id| self.tree.functions[id].precise);
                let result = value.map(|value| self.precisely(is_precise, |this| this.value(value))).transpose()?;
                self.leave(result.unwrap_or_default())?;
            }
            Stmt::Discard => drop(self.builder.inst(Op::Discard, &[self.builder.bool(true)], &[])),
        }
        Ok(())
    }

    fn when(&mut self, condition: Val<'b>, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.begin_if(condition)?;
        body(self)?;
        self.builder.begin_else(&[]);
        self.end_if(&[]);
        Ok(())
    }

    #[inline(never)]
    fn nested_if(&mut self, arms: &'b [(ExprId, Vec<Stmt>)], otherwise: &'b [Stmt]) -> Result<()> {
        for (condition, body) in arms {
            let condition = self.condition(*condition)?;
            self.begin_if(condition)?;
            if condition.constant() != Some(0) {
                self.statements(body)?;
            }
            self.builder.begin_else(&[]);
        }
        self.statements(otherwise)?;
        arms.iter().for_each(|_| drop(self.end_if(&[])));
        Ok(())
    }

    #[inline(never)]
    fn flat_if(&mut self, arms: &'b [(ExprId, Vec<Stmt>)], otherwise: &'b [Stmt]) -> Result<()> {
        let mut pending = self.builder.bool(true);
        for (condition, body) in arms {
            let taken = self.and_then(pending, *condition)?;
            let is_dead = self.tree.constant(*condition) == Some(&[0]);
            self.when(taken, |this| if is_dead { Ok(()) } else { this.statements(body) })?;
            pending = pending ^ taken;
        }
        self.when(pending, |this| this.statements(otherwise))
    }

    /// Returns `breakable` as `body` left it.
    fn in_loop(
        &mut self,
        breakable: Breakable<'b>,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Breakable<'b>> {
        self.builder.begin_loop(&[]);
        self.reach(0)?;
        self.breakables.push(breakable);
        body(self)?;
        self.builder.end_loop(&[], &[]);
        Ok(self.breakables.pop().expect("it was pushed"))
    }

    fn break_unless(&mut self, condition: Option<ExprId>) -> Result<()> {
        let Some(condition) = condition else { return Ok(()) };
        let done = !self.condition(condition)?;
        self.when(done, |this| this.statement(&Stmt::Break))
    }

    #[inline(never)]
    fn repeat(&mut self, repeated: &'b Loop) -> Result<()> {
        self.in_loop(Breakable::Loop(repeated), |this| {
            this.break_unless(repeated.before)?;
            this.statements(&repeated.body)?;
            this.next_trip()
        })
        .map(drop)
    }

    /// `continue`. The IR's loops have no latch, so each gets its own copy of what follows a trip.
    #[inline(never)]
    fn next_trip(&mut self) -> Result<()> {
        let builder = self.builder;
        match self.breakables.last_mut().expect("`continue` is in a loop") {
            &mut Breakable::Loop(repeated) => {
                repeated.step.map(|step| self.value(step)).transpose()?;
                self.break_unless(repeated.after)?;
                builder.exit(Exit::Continue, &[]);
            }
            Breakable::Switch(flag) => {
                let flag = *flag.get_or_insert_with(|| builder.variable(ir::Type::Bool, 1));
                builder.set(flag, builder.i32(0), builder.bool(true));
                builder.exit(Exit::Break, &[]);
            }
        }
        Ok(())
    }

    /// Whether each case is jumped to.
    #[inline(never)]
    fn matches(&mut self, selector: ExprId, cases: &[Case]) -> Result<Vec<Val<'b>>> {
        let selector = self.value(selector)?[0];
        self.charge(cases.iter().map(|case| case.labels.len()).sum())?;
        let any =
            |tests: &mut dyn Iterator<Item = Val<'b>>| tests.reduce(|a, b| a | b).unwrap_or(self.builder.bool(false));
        let mut matches: math::Scalars =
            cases.iter().map(|case| any(&mut case.labels.iter().map(|&label| selector.equals(label)))).collect();
        if let Some(default) = cases.iter().position(|case| case.is_default) {
            let mut others = matches.iter().enumerate().filter(|&(at, _)| at != default).map(|(_, &test)| test);
            matches[default] = !any(&mut others);
        }
        Ok(matches)
    }

    #[inline(never)]
    fn switch(&mut self, selector: ExprId, cases: &'b [Case]) -> Result<()> {
        let matches = self.matches(selector, cases)?;
        let breakable = self.in_loop(Breakable::Switch(None), |this| {
            let mut falling: Option<Val> = None;
            for (case, matched) in cases.iter().zip(matches) {
                let entered = falling.map_or(matched, |falling| falling | matched);
                this.when(entered, |this| this.statements(&case.body))?;
                let leaves = matches!(case.body.last(), Some(Stmt::Break | Stmt::Continue | Stmt::Return(_)));
                falling = (!leaves).then_some(entered);
            }
            this.statement(&Stmt::Break)
        })?;
        let Breakable::Switch(Some(flag)) = breakable else { return Ok(()) };
        let index = self.builder.i32(0);
        let continuing = self.builder.get(flag, index);
        self.builder.set(flag, index, self.builder.bool(false));
        self.when(continuing, Self::next_trip)
    }
}
