//! Takes tokens, and reports errors at them.

use std::fmt::Display;

use super::{Parser, Result};
use crate::Error;
use crate::lex::Kind;

impl<'t> Parser<'_, 't> {
    pub(super) fn error_at(&self, position: usize, reason: impl Display) -> Error {
        let text = self.lexer.text;
        let ends_line = |&at: &usize| text[at] == b'\n' || text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
        let (line, start) = (0..position).filter(ends_line).fold((1, 0), |(line, _), at| (line + 1, at + 1));
        let column = position - start + 1;
        Error { position, message: format!("{line}:{column}: {reason}") }
    }

    pub(super) fn expected(&self, what: impl Display) -> Error {
        let found = match self.lexer.kind {
            Kind::End => "the end of the text".into(),
            Kind::Symbol => format!("`{}`", self.lexer.text[self.lexer.start].escape_ascii()),
            _ => format!("`{:.64}`", self.lexer.token()),
        };
        self.error_at(self.lexer.start, format_args!("expected {what}, and found {found}"))
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.lexer.token() == token;
        if is_next {
            self.lexer.advance();
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(format_args!("`{token}`"))) }
    }

    /// Takes a token that `meaning` knows.
    pub(super) fn take<T>(&mut self, what: impl Display, meaning: impl FnOnce(&'t str) -> Option<T>) -> Result<T> {
        let value = meaning(self.lexer.token()).ok_or_else(|| self.expected(what))?;
        self.lexer.advance();
        Ok(value)
    }

    /// Takes a dot and one of these words, if they are next, and gives the word's index.
    pub(super) fn eat_member(&mut self, words: &[&str]) -> Option<usize> {
        let mut ahead = self.lexer;
        ahead.advance();
        let index = words.iter().position(|&word| word == ahead.token()).filter(|_| self.lexer.token() == ".")?;
        ahead.advance();
        self.lexer = ahead;
        Some(index)
    }

    /// Takes a dot and one of these words.
    pub(super) fn member(&mut self, words: &[&'static str]) -> Result<(usize, &'static str)> {
        self.expect(".")?;
        self.take(format_args!("one of {}", words.join(", ")), |token| {
            words.iter().copied().enumerate().find(|&(_, word)| word == token)
        })
    }

    pub(super) fn integer_below(&mut self, limit: usize) -> Result<usize> {
        self.take(format_args!("a whole number below {limit}"), |token| {
            token.parse().ok().filter(|&number| number < limit)
        })
    }

    pub(super) fn subscript(&mut self, limit: usize) -> Result<usize> {
        self.expect("[")?;
        let index = self.integer_below(limit)?;
        self.expect("]").map(|()| index)
    }

    /// 0 if there is none.
    pub(super) fn optional_subscript(&mut self, limit: usize) -> Result<usize> {
        if self.lexer.token() == "[" { self.subscript(limit) } else { Ok(0) }
    }

    /// True for a minus.
    pub(super) fn sign(&mut self) -> bool {
        !self.eat("+") && self.eat("-")
    }

    pub(super) fn float(&mut self) -> Result<f32> {
        let (is_negative, kind) = (self.sign(), self.lexer.kind);
        let value: f32 = self.take("a number", |token| token.parse().ok().filter(|_| kind == Kind::Number))?;
        Ok(if is_negative { -value } else { value })
    }
}
