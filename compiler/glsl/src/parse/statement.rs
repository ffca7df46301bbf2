//! Statements. Each function appends to the list that it is given.

use rustc_hash::FxHashSet;
use tepui_syntax::{Punct, Result, Span, bail};

use super::Parser;
use crate::Stage;
use crate::keywords::Word;
use crate::tree::{Case, ExprId, Loop, Stmt};
use crate::types::Type;

impl Parser<'_> {
    /// A `{ }`, in the scope that is open.
    pub(super) fn braces(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        self.expect(Punct::LeftBrace)?;
        while !self.eat(Punct::RightBrace) {
            self.statement(into)?;
        }
        Ok(())
    }

    fn statement(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        self.nested(|this| match this.word() {
            Some(Word::If) => this.if_chain(into),
            Some(Word::For) => this.scoped(|this| this.for_loop(into)),
            Some(Word::While) => this.scoped(|this| this.while_loop(into)),
            Some(Word::Do) => this.do_loop(into),
            Some(Word::Switch) => this.scoped(|this| this.switch(into)),
            Some(word @ (Word::Break | Word::Continue | Word::Return | Word::Discard)) => this.jump(word, into),
            Some(Word::Case | Word::Default) => bail!(this.peek().span, "a label must be directly inside a `switch`"),
            _ if this.peek().is(Punct::LeftBrace) => this.scoped(|this| this.braces(into)),
            _ => this.simple_statement(into),
        })
    }

    /// A declaration, an expression or nothing, and its `;`.
    fn simple_statement(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        if self.at_declaration() {
            return self.declaration(into);
        }
        into.extend(self.expression_before(Punct::Semicolon)?.map(Stmt::Evaluate));
        Ok(())
    }

    /// An optional expression, and the token that ends it.
    fn expression_before(&mut self, end: Punct) -> Result<Option<ExprId>> {
        let expr = if self.peek().is(end) { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(expr)
    }

    /// A statement whose braces, if it has any, open no scope.
    fn substatement(&mut self) -> Result<Vec<Stmt>> {
        let mut body = Vec::new();
        if self.peek().is(Punct::LeftBrace) { self.braces(&mut body) } else { self.statement(&mut body) }?;
        Ok(body)
    }

    pub(super) fn check_condition(&self, condition: ExprId) -> Result<ExprId> {
        if self.ty(condition) != Type::BOOL {
            bail!(self.span(condition), "a condition must be `bool`, not `{}`", self.type_name(self.ty(condition)));
        }
        Ok(condition)
    }

    /// A keyword, and an expression in parentheses.
    fn header(&mut self) -> Result<ExprId> {
        self.advance();
        self.expect(Punct::LeftParen)?;
        let expr = self.expression()?;
        self.expect(Punct::RightParen)?;
        Ok(expr)
    }

    #[inline(never)]
    fn if_chain(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        let mut arms = Vec::new();
        let otherwise = loop {
            let condition = self.header()?;
            arms.push((self.check_condition(condition)?, self.scoped(Self::substatement)?));
            if !self.eat_word(Word::Else) {
                break Vec::new();
            }
            if self.word() != Some(Word::If) {
                break self.scoped(Self::substatement)?;
            }
        };
        into.push(Stmt::If { arms, otherwise });
        Ok(())
    }

    fn loop_condition(&mut self) -> Result<ExprId> {
        let condition = if self.at_declaration() { self.condition_declaration() } else { self.expression() }?;
        self.check_condition(condition)
    }

    fn loop_body(&mut self) -> Result<Vec<Stmt>> {
        self.enclosing.loops += 1;
        let body = self.substatement();
        self.enclosing.loops -= 1;
        body
    }

    #[inline(never)]
    fn for_loop(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        self.advance();
        self.expect(Punct::LeftParen)?;
        self.simple_statement(into)?;
        let before = if self.peek().is(Punct::Semicolon) { None } else { Some(self.loop_condition()?) };
        self.expect(Punct::Semicolon)?;
        let step = self.expression_before(Punct::RightParen)?;
        into.push(Stmt::Loop(Loop { before, step, body: self.loop_body()?, after: None }));
        Ok(())
    }

    #[inline(never)]
    fn while_loop(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        self.advance();
        self.expect(Punct::LeftParen)?;
        let before = Some(self.loop_condition()?);
        self.expect(Punct::RightParen)?;
        into.push(Stmt::Loop(Loop { before, body: self.loop_body()?, ..Loop::default() }));
        Ok(())
    }

    #[inline(never)]
    fn do_loop(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        self.advance();
        let body = self.scoped(Self::loop_body)?;
        if self.word() != Some(Word::While) {
            return Err(self.expected("`while`"));
        }
        let condition = self.header()?;
        into.push(Stmt::Loop(Loop { body, after: Some(self.check_condition(condition)?), ..Loop::default() }));
        self.expect(Punct::Semicolon)
    }

    #[inline(never)]
    fn switch(&mut self, into: &mut Vec<Stmt>) -> Result<()> {
        let selector = self.header()?;
        if !self.ty(selector).is_integer_scalar() {
            bail!(self.span(selector), "`switch` needs an `int` or a `uint`");
        }
        self.expect(Punct::LeftBrace)?;
        self.enclosing.switches += 1;
        let mut cases = Vec::new();
        let mut seen = FxHashSet::default();
        while !self.eat(Punct::RightBrace) {
            let mut case = self.labels(self.ty(selector), &mut seen)?;
            while !self.at_label() && !self.peek().is(Punct::RightBrace) {
                self.statement(&mut case.body)?;
            }
            // A later case can see a variable whose initialiser it jumped over.
            for stmt in &case.body {
                if let Stmt::Initialise(variable, _) = *stmt {
                    self.tree.variables[variable].needs_memory = true;
                }
            }
            cases.push(case);
        }
        self.enclosing.switches -= 1;
        into.push(Stmt::Switch(selector, cases));
        Ok(())
    }

    fn at_label(&self) -> bool {
        matches!(self.word(), Some(Word::Case | Word::Default))
    }

    /// One or more labels. In `seen`, `None` stands for `default`.
    #[inline(never)]
    fn labels(&mut self, ty: Type, seen: &mut FxHashSet<Option<u32>>) -> Result<Case> {
        let mut case = Case::default();
        if !self.at_label() {
            return Err(self.expected("`case` or `default`"));
        }
        while self.at_label() {
            let is_default = self.word() == Some(Word::Default);
            let start = self.advance();
            let label = if is_default { None } else { Some(self.case_value(ty)?) };
            if !seen.insert(label) {
                bail!(self.since(start), "this label is already in the `switch`");
            }
            case.labels.extend(label);
            case.is_default |= is_default;
            self.expect(Punct::Colon)?;
            if self.peek().is(Punct::RightBrace) {
                bail!(self.since(start), "the last label of a `switch` needs a statement");
            }
        }
        Ok(case)
    }

    fn case_value(&mut self, ty: Type) -> Result<u32> {
        let value = self.expression()?;
        let given = self.ty(value);
        let fits =
            given.is_integer_scalar() && (self.language.converts(given, ty) || self.language.converts(ty, given));
        match self.tree.constant(value) {
            Some(&[bits]) if fits => Ok(bits),
            _ => bail!(self.span(value), "this label must be a constant `{}`", self.type_name(ty)),
        }
    }

    #[inline(never)]
    fn jump(&mut self, word: Word, into: &mut Vec<Stmt>) -> Result<()> {
        let span = self.advance();
        into.push(match word {
            Word::Return => self.return_value(span)?,
            Word::Break if self.enclosing.loops + self.enclosing.switches > 0 => Stmt::Break,
            Word::Break => bail!(span, "there is no loop or `switch` to leave"),
            Word::Continue if self.enclosing.loops > 0 => Stmt::Continue,
            Word::Continue => bail!(span, "there is no loop to continue"),
            _ if self.language.stage == Stage::Fragment => Stmt::Discard,
            _ => bail!(span, "only a fragment shader can `discard`"),
        });
        self.expect(Punct::Semicolon)
    }

    fn return_value(&mut self, start: Span) -> Result<Stmt> {
        let value = if self.peek().is(Punct::Semicolon) { None } else { Some(self.expression()?) };
        let id = self.enclosing.function.expect("statements are in functions");
        self.tree.functions[id].returned.extend(value);
        let function = &self.tree.functions[id];
        if value.map(|value| self.ty(value)) != Some(function.result).filter(|&ty| ty != Type::Void) {
            let given = value.map_or("nothing".into(), |value| format!("`{}`", self.type_name(self.ty(value))));
            let result = self.type_name(function.result);
            bail!(self.since(start), "the result of `{}` is `{result}`, but this returns {given}", function.name);
        }
        self.enclosing.has_return = true;
        Ok(Stmt::Return(value))
    }
}
