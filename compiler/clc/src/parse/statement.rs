//! Statements.

use std::mem::replace;

use tepui_syntax::{Punct, Result, Span, TokenKind, bail};

use super::Parser;
use super::attribute::Attributes;
use super::labels::{Cases, Sequence};
use crate::keywords::{Keyword, Specifier};
use crate::tree::{ExprId, Loop, Node, Stmt, StmtKind, Switch};
use crate::types::Kind;

impl Parser<'_> {
    /// A block in braces, in the scope that is open.
    pub(super) fn braces(&mut self) -> Result<Stmt> {
        self.expect(Punct::LeftBrace)?;
        let (mut sequence, precision) = (self.begin_sequence(), self.precision);
        loop {
            self.obey_pragmas();
            if self.eat(Punct::RightBrace) {
                self.precision = precision;
                return Ok(self.end_sequence(sequence));
            }
            self.statement(&mut sequence)?;
        }
    }

    /// The statement that an `if`, a loop or a `switch` governs, as a block.
    fn body(&mut self) -> Result<Stmt> {
        self.scopes.open();
        let body = self.nested(|this| {
            if this.is(Punct::LeftBrace) {
                return this.braces();
            }
            if this.starts_type(0)
                && this.keyword() != Some(Keyword::Specifier(Specifier::Attribute))
                && !this.ahead(1).is(Punct::Colon)
            {
                return Err(this.expected("a statement"));
            }
            let mut sequence = this.begin_sequence();
            this.statement(&mut sequence)?;
            Ok(this.end_sequence(sequence))
        });
        self.scopes.close();
        body
    }

    /// Appends a statement or a declaration, with its labels.
    fn statement(&mut self, sequence: &mut Sequence) -> Result<()> {
        let block = &mut sequence.statements;
        if self.prefixes(block)? && self.is(Punct::RightBrace) {
            return Ok(());
        }
        let first = block.len();
        match self.keyword() {
            Some(Keyword::If) => self.conditional_statement(block)?,
            Some(Keyword::While | Keyword::Do | Keyword::For) => self.loop_statement(block)?,
            Some(Keyword::Switch) => self.switch(block)?,
            Some(Keyword::Break | Keyword::Continue | Keyword::Goto | Keyword::Return) => self.jump(block)?,
            _ if self.is(Punct::LeftBrace) => block.push(self.body()?),
            _ => self.simple_statement(block)?,
        }
        // A cycle must take in the label that ends a loop or a `switch` too.
        self.note_jumps(sequence, first.max(sequence.statements.len().saturating_sub(1)));
        Ok(())
    }

    /// Labels and attributes. Returns whether there were any labels.
    fn prefixes(&mut self, block: &mut Vec<Stmt>) -> Result<bool> {
        let before = block.len();
        loop {
            let (span, at) = (self.peek().span, self.at);
            match self.keyword() {
                Some(Keyword::Case | Keyword::Default) => self.case(block)?,
                Some(Keyword::Extension) => self.at += 1,
                Some(Keyword::Specifier(Specifier::Attribute)) => {
                    while self.eat_keyword(Keyword::Specifier(Specifier::Attribute)) {
                        self.skip_parentheses()?;
                    }
                    let declares = self.starts_type(0);
                    self.at = at;
                    if declares {
                        return Ok(block.len() > before);
                    }
                    self.attributes(&mut Attributes::default())?;
                }
                None if self.ahead(1).is(Punct::Colon) && self.name_of(self.peek()).is_some() => {
                    let name = self.written_name()?;
                    self.advance();
                    self.labels.written_count += 1;
                    block.push(self.place(name, span)?);
                }
                _ => return Ok(block.len() > before),
            }
        }
    }

    /// A declaration, an expression or nothing, with its semicolon.
    fn simple_statement(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        let start = self.peek().span;
        let unknown_type = self.name_of(self.peek()).is_some_and(|name| self.scopes.find(name).is_none())
            && self.name_of(self.ahead(1)).is_some();
        if self.starts_type(0) || unknown_type || self.keyword() == Some(Keyword::StaticAssert) {
            return self.declaration(block);
        }
        if self.keyword() == Some(Keyword::Asm) {
            bail!(start, "there is no inline assembly");
        }
        if self.peek().kind == TokenKind::End {
            return self.expect(Punct::RightBrace);
        }
        if !self.is(Punct::Semicolon) {
            let value = self.expression()?;
            block.push(self.leaf(StmtKind::Expr(value)));
        }
        self.expect(Punct::Semicolon)
    }

    fn condition(&mut self) -> Result<ExprId> {
        let value = self.expression()?;
        self.truth(value)
    }

    fn conditional_statement(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        let (first, written) = (self.labels.count, self.labels.written_count);
        let (mut arms, mut other) = (Vec::new(), None);
        while self.eat_keyword(Keyword::If) {
            arms.push((self.parenthesized(Self::condition)?, self.body()?));
            if !self.eat_keyword(Keyword::Else) {
                break;
            }
            if self.keyword() != Some(Keyword::If) {
                other = Some(Box::new(self.body()?));
                break;
            }
        }
        let has_written_labels = self.labels.written_count > written;
        block.push(self.holding(StmtKind::If { arms, other, has_written_labels }, first));
        Ok(())
    }

    fn loop_statement(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        let (keyword, span) = (self.keyword(), self.advance());
        self.scopes.open();
        let (test_before, step) = match keyword {
            Some(Keyword::While) => (Some(self.parenthesized(Self::condition)?), None),
            Some(Keyword::For) => self.nested(|this| this.parenthesized(|this| this.for_header(block)))?,
            _ => (None, None),
        };
        let (first, end, next) = (self.labels.count, self.fresh_name(), self.fresh_name());
        let outer = (self.labels.breaks.replace(end), self.labels.continues.replace(next));
        let mut body = self.body()?;
        (self.labels.breaks, self.labels.continues) = outer;
        if let StmtKind::Block(statements) = &mut body.kind {
            statements.push(self.place(next, span)?);
            body.labels.end = self.labels.count;
        }
        let mut test_after = None;
        if keyword == Some(Keyword::Do) {
            if !self.eat_keyword(Keyword::While) {
                return Err(self.expected("`while`"));
            }
            test_after = Some(self.parenthesized(Self::condition)?);
            self.expect(Punct::Semicolon)?;
        }
        self.scopes.close();
        let whole = Loop { test_before, body, step, test_after, end: self.labels.count };
        block.push(self.holding(StmtKind::Loop(Box::new(whole)), first));
        block.push(self.place(end, span)?);
        Ok(())
    }

    /// Appends the first clause, and returns the others.
    fn for_header(&mut self, block: &mut Vec<Stmt>) -> Result<(Option<ExprId>, Option<ExprId>)> {
        self.simple_statement(block)?;
        let test = if self.is(Punct::Semicolon) { None } else { Some(self.condition()?) };
        self.expect(Punct::Semicolon)?;
        Ok((test, if self.is(Punct::RightParen) { None } else { Some(self.expression()?) }))
    }

    fn switch(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        let span = self.advance();
        let selector = self.parenthesized(Self::expression)?;
        let selector = self.promoted_integer(selector)?;
        let (first, written, end) = (self.labels.count, self.labels.written_count, self.fresh_name());
        let cases = Cases { selector: self.tree.kind(selector), list: Vec::new(), seen: Default::default() };
        let outer = (self.labels.breaks.replace(end), self.labels.cases.replace(cases));
        let body = self.body()?;
        self.labels.breaks = outer.0;
        let cases = replace(&mut self.labels.cases, outer.1).map_or(Vec::new(), |cases| cases.list);
        let has_written_labels = self.labels.written_count > written;
        let whole = Switch { selector, cases, body, has_written_labels, end: self.labels.count };
        block.push(self.holding(StmtKind::Switch(Box::new(whole)), first));
        block.push(self.place(end, span)?);
        Ok(())
    }

    fn case(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        let (keyword, start) = (self.keyword(), self.advance());
        let mut range = None;
        if keyword == Some(Keyword::Case) {
            let least = self.constant_integer()?;
            range = Some((least, if self.eat(Punct::Ellipsis) { self.constant_integer()? } else { least }));
        }
        let span = self.since(start);
        let Some(cases) = &mut self.labels.cases else { bail!(span, "this is not inside a `switch`") };
        let mask = self.tree.types.component(cases.selector).ty().mask();
        let range = range.map(|(least, most)| (least as u64 & mask, most as u64 & mask));
        if !cases.seen.insert(range.map(|range| range.0)) {
            bail!(span, "this `switch` already has this case");
        }
        cases.list.push((self.labels.count, range));
        block.push(self.label());
        self.expect(Punct::Colon)
    }

    fn jump(&mut self, block: &mut Vec<Stmt>) -> Result<()> {
        let (keyword, span) = (self.keyword(), self.advance());
        let name = match keyword {
            Some(Keyword::Break) => self.labels.breaks,
            Some(Keyword::Continue) => self.labels.continues,
            Some(Keyword::Goto) => Some(self.written_name()?),
            _ => return self.return_statement(block, span),
        };
        let Some(name) = name else { bail!(span, "this is not inside a loop") };
        block.push(self.goto(name, span)?);
        self.expect(Punct::Semicolon)
    }

    fn return_statement(&mut self, block: &mut Vec<Stmt>, span: Span) -> Result<()> {
        let wanted = self.function.map_or(Kind::Void, |(id, _)| self.tree.functions[id].result);
        let mut value = if self.is(Punct::Semicolon) { None } else { Some(self.expression()?) };
        match value {
            Some(given) if wanted == Kind::Void && self.tree.kind(given) != wanted => {
                bail!(span, "a `void` function cannot return a value");
            }
            Some(given) => value = Some(self.assignable(given, wanted)?),
            None if wanted != Kind::Void => bail!(span, "this must return {}", self.describe(wanted)),
            None => {}
        }
        block.push(self.leaf(StmtKind::Return(value)));
        self.expect(Punct::Semicolon)
    }

    /// GNU's `({ ... })`, at the brace.
    pub(super) fn statement_expression(&mut self) -> Result<ExprId> {
        let start = self.peek().span;
        if self.function.is_none() {
            bail!(start, "a statement expression must be inside a function");
        }
        self.labels.islands += 1;
        let (island, cases) = (replace(&mut self.labels.island, self.labels.islands), self.labels.cases.take());
        let mark = self.begin_statements();
        let mut block = self.nested(Self::body)?;
        (self.labels.island, self.labels.cases) = (island, cases);
        let StmtKind::Block(statements) = &mut block.kind else { unreachable!("a body is a block") };
        let value = match statements.pop_if(|last| matches!(last.kind, StmtKind::Expr(_))) {
            Some(Stmt { kind: StmtKind::Expr(value), .. }) => self.value(value)?,
            _ => self.push(Node::Constant(0), Kind::Void, self.since(start))?,
        };
        self.after(Some(block), value, mark)
    }
}
