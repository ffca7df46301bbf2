//! Lines that start with `#`.

use super::expand::unquote;
use super::{Directive, Preprocessor};
use crate::source::Position;
use crate::{Result, Span, Token, TokenKind, bail};

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub span: Span,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// No branch has been taken yet.
    Seeking,
    Taking,
    /// An earlier branch was taken.
    Done,
    /// The whole conditional is inside a skipped group.
    Ignored,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    If,
    IfDefined(bool),
    Elif,
    Else,
    Endif,
    Define,
    Undef,
    Line,
    Error,
    Warning,
    Include,
    Own(&'static str),
    Unknown,
}

impl Preprocessor<'_, '_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|conditional| conditional.state != State::Taking)
    }

    fn kind_of(&self, name: TokenKind) -> Kind {
        match &*self.symbols().spell(name) {
            "if" => Kind::If,
            "ifdef" => Kind::IfDefined(true),
            "ifndef" => Kind::IfDefined(false),
            "elif" => Kind::Elif,
            "else" => Kind::Else,
            "endif" => Kind::Endif,
            "define" => Kind::Define,
            "undef" => Kind::Undef,
            "line" => Kind::Line,
            "error" => Kind::Error,
            "warning" if self.is_c() => Kind::Warning,
            "include" if self.is_c() => Kind::Include,
            name => {
                self.dialect.own_directives.iter().find(|own| **own == name).map_or(Kind::Unknown, |own| Kind::Own(own))
            }
        }
    }

    /// Reads and obeys the line after a `#`.
    pub(super) fn directive(&mut self, hash: Span) -> Result<()> {
        let name = self.lex()?;
        if name.kind == TokenKind::End {
            return Ok(());
        }
        let span = hash.to(name.span);
        let (operands, end) = self.rest_of_line()?;
        match self.kind_of(name.kind) {
            kind @ (Kind::If | Kind::IfDefined(_)) => {
                let state = if self.is_skipping() { State::Ignored } else { self.test(kind, operands, span)? };
                self.conditionals.push(Conditional { span, state, has_else: false });
            }
            kind @ (Kind::Elif | Kind::Else | Kind::Endif) => self.end_branch(kind, operands, span)?,
            _ if self.is_skipping() => {}
            Kind::Define => self.define(&operands, span)?,
            Kind::Undef => self.undefine(&operands, span)?,
            Kind::Line => self.renumber(operands, span, end.span)?,
            Kind::Error => bail!(span, "{}", self.lexer.between(span.start, end.span.start).trim()),
            Kind::Warning => self.warn(span, self.lexer.between(span.start, end.span.start).trim()),
            Kind::Include => self.include(operands, span)?,
            Kind::Own("pragma") if self.is_c() => self.pragma(operands, span),
            Kind::Own(name) => {
                let tokens_before = self.output.tokens.len();
                self.output.directives.push(Directive { name, span, operands, tokens_before });
            }
            // The line markers that other preprocessors leave.
            Kind::Unknown if self.is_c() && matches!(name.kind, TokenKind::Number(_)) => {
                self.renumber([name].into_iter().chain(operands).collect(), span, end.span)?;
            }
            Kind::Unknown => bail!(span, "there is no directive `#{}`", self.symbols().spell(name.kind)),
        }
        Ok(())
    }

    /// Whether a branch is taken, given that no earlier one was.
    fn test(&mut self, kind: Kind, operands: Vec<Token>, span: Span) -> Result<State> {
        let holds = match (kind, operands.first().map(|token| token.kind)) {
            (Kind::IfDefined(wanted), Some(TokenKind::Word(name))) => {
                self.expect_nothing(&operands[1..])?;
                self.is_defined(name) == wanted
            }
            (Kind::IfDefined(_), _) => bail!(span, "expected the name of a macro"),
            (Kind::Else, _) => true,
            _ => self.evaluate(operands, 1, span)?[0] != 0,
        };
        Ok(if holds { State::Taking } else { State::Seeking })
    }

    fn end_branch(&mut self, kind: Kind, operands: Vec<Token>, span: Span) -> Result<()> {
        let Some(open) = self.conditionals.pop() else { bail!(span, "this directive has no `#if`") };
        if kind != Kind::Elif && open.state != State::Ignored {
            self.expect_nothing(&operands)?;
        }
        if kind == Kind::Endif {
            return Ok(());
        }
        if open.has_else {
            bail!(span, "only `#endif` can follow `#else`");
        }
        let state = match open.state {
            State::Seeking => self.test(kind, operands, span)?,
            State::Taking | State::Done => State::Done,
            State::Ignored => State::Ignored,
        };
        self.conditionals.push(Conditional { state, has_else: kind == Kind::Else, ..open });
        Ok(())
    }

    pub(super) fn pragma(&mut self, operands: Vec<Token>, span: Span) {
        if operands.first().is_some_and(|first| self.symbols().spell(first.kind) == "once") {
            return self.include_no_more();
        }
        let tokens_before = self.output.tokens.len();
        self.output.directives.push(Directive { name: "pragma", span, operands, tokens_before });
    }

    fn renumber(&mut self, mut operands: Vec<Token>, span: Span, end: Span) -> Result<()> {
        let source = self.lexer.source;
        let mut named = None;
        if self.is_c() {
            operands = self.expand_alone(operands, span)?;
            if let Some(TokenKind::Quoted(name)) = operands.get(1).map(|token| token.kind) {
                named = Some(source.add_name(unquote(self.symbols().text(name))));
            }
            operands.truncate(1);
        }
        let numbers = self.evaluate(operands, 2, span)?;
        if numbers.iter().any(|number| !(0..=i64::from(i32::MAX)).contains(number)) {
            bail!(span, "a line or string number must be from 0 to {}", i32::MAX);
        }
        let file = named.or(numbers.get(1).map(|&file| file as u32));
        let file = file.unwrap_or_else(|| source.position(span.start).file);
        source.renumber_after(end.start, Position { file, line: numbers[0] as u32 });
        Ok(())
    }

    pub(super) fn expect_nothing(&mut self, extra: &[Token]) -> Result<()> {
        let Some(token) = extra.first() else { return Ok(()) };
        let message = format!("unexpected `{}` in this directive", self.symbols().spell(token.kind));
        self.forgive(token.span, message)
    }

    /// A mistake that C compilers only warn of.
    pub(super) fn forgive(&mut self, span: Span, message: String) -> Result<()> {
        if !self.is_c() {
            bail!(span, "{message}");
        }
        self.warn(span, message);
        Ok(())
    }
}
