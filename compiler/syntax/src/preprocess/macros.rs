//! Macro definitions, and their expansion.
//!
//! A macro is disabled while the tokens that replaced it are being read. Its name, if met then, is frozen
//! for good, which is C's rule against recursion.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::{Punct, Result, Span, Symbol, Symbols, Token, TokenKind, bail};

#[derive(Clone)]
enum Definition {
    Line,
    File,
    Predefined(u32),
    Written(Rc<Macro>),
}

#[derive(PartialEq)]
struct Macro {
    /// `None` for an object-like macro.
    parameters: Option<Vec<Symbol>>,
    /// Each with whether white space precedes it, in which two definitions have to agree.
    body: Vec<(Piece, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Token(TokenKind),
    Parameter(usize),
}

#[derive(Clone, Default)]
struct Entry {
    definition: Option<Definition>,
    disabled: bool,
}

/// Indexed by symbol.
pub(super) struct Macros(Vec<Entry>);

impl Macros {
    pub fn new(symbols: &mut Symbols) -> Self {
        let mut macros = Self(Vec::new());
        macros.entry(symbols.intern("__LINE__")).definition = Some(Definition::Line);
        macros.entry(symbols.intern("__FILE__")).definition = Some(Definition::File);
        macros
    }

    pub fn predefine(&mut self, name: Symbol, value: u32) {
        self.entry(name).definition = Some(Definition::Predefined(value));
    }

    pub fn is_defined(&self, name: Symbol) -> bool {
        self.definition(name).is_some()
    }

    fn definition(&self, name: Symbol) -> Option<&Definition> {
        self.0.get(name.index())?.definition.as_ref()
    }

    fn is_disabled(&self, name: Symbol) -> bool {
        self.0.get(name.index()).is_some_and(|entry| entry.disabled)
    }

    fn entry(&mut self, name: Symbol) -> &mut Entry {
        if name.index() >= self.0.len() {
            self.0.resize(name.index() + 1, Entry::default());
        }
        &mut self.0[name.index()]
    }
}

/// Tokens that wait to be read.
pub(super) struct Expansion {
    tokens: std::vec::IntoIter<Token>,
    /// The macro that is disabled until they have been.
    of: Option<Symbol>,
}

impl Preprocessor<'_> {
    /// The name in a `#define` or `#undef`.
    fn changeable_name(&self, token: Option<&Token>, directive: Span) -> Result<Symbol> {
        let Some(&Token { kind: TokenKind::Word(name), span, .. }) = token else {
            bail!(token.map_or(directive, |token| token.span), "expected the name of a macro");
        };
        let text = self.symbols().text(name);
        if self.macros.definition(name).is_some_and(|definition| !matches!(definition, Definition::Written(_))) {
            bail!(span, "the predefined macro `{text}` cannot be changed");
        }
        if text == "defined" || self.dialect.reserved_prefix.is_some_and(|prefix| text.starts_with(prefix)) {
            bail!(span, "the macro name `{text}` is reserved");
        }
        Ok(name)
    }

    pub(super) fn undefine(&mut self, operands: &[Token], directive: Span) -> Result<()> {
        let name = self.changeable_name(operands.first(), directive)?;
        self.macros.entry(name).definition = None;
        self.expect_nothing(&operands[1..])
    }

    pub(super) fn define(&mut self, operands: &[Token], directive: Span) -> Result<()> {
        let name = self.changeable_name(operands.first(), directive)?;
        let (mut parameters, mut body) = (None, &operands[1..]);
        let mut numbers = FxHashMap::default();
        if let Some(open) = body.first().filter(|token| token.is(Punct::LeftParen) && !token.after_space) {
            let Some(close) = body.iter().position(|token| token.is(Punct::RightParen)) else {
                bail!(open.span, "this list of parameters has no `)`");
            };
            let names = parameters.insert(Vec::new());
            for parameter in body[1..close].split(|token| token.is(Punct::Comma)).filter(|_| close > 1) {
                let &[Token { kind: TokenKind::Word(parameter), span, .. }] = parameter else {
                    bail!(open.span.to(body[close].span), "expected names, separated by commas");
                };
                if numbers.insert(parameter, names.len()).is_some() {
                    bail!(span, "two parameters are named `{}`", self.symbols().text(parameter));
                }
                names.push(parameter);
            }
            body = &body[close + 1..];
        }
        let piece = |kind| match kind {
            TokenKind::Word(word) => numbers.get(&word).map_or(Piece::Token(kind), |&number| Piece::Parameter(number)),
            _ => Piece::Token(kind),
        };
        let body = body.iter().enumerate().map(|(at, token)| (piece(token.kind), at > 0 && token.after_space));
        let new = Macro { parameters, body: body.collect() };
        if matches!(self.macros.definition(name), Some(Definition::Written(old)) if **old != new) {
            bail!(operands[0].span, "the macro `{}` already has another definition", self.symbols().text(name));
        }
        self.macros.entry(name).definition = Some(Definition::Written(Rc::new(new)));
        Ok(())
    }

    /// Makes `tokens` the next to be read.
    pub(super) fn push_tokens(&mut self, tokens: Vec<Token>) {
        self.expansions.push(Expansion { tokens: tokens.into_iter(), of: None });
    }

    pub(super) fn next_unexpanded(&mut self) -> Result<Token> {
        while let Some(expansion) = self.expansions.last_mut() {
            if let Some(mut token) = expansion.tokens.next() {
                token.frozen |= matches!(token.kind, TokenKind::Word(name) if self.macros.is_disabled(name));
                return Ok(token);
            }
            if let Some(name) = expansion.of {
                self.macros.entry(name).disabled = false;
            }
            self.expansions.pop();
        }
        self.next_from_source()
    }

    pub(super) fn next_expanded(&mut self) -> Result<Token> {
        loop {
            let token = self.next_unexpanded()?;
            let TokenKind::Word(name) = token.kind else { return Ok(token) };
            let number = match self.macros.definition(name).filter(|_| !token.frozen) {
                None => return Ok(token),
                Some(Definition::Line) => self.source.position(token.span.start).line,
                Some(Definition::File) => self.source.position(token.span.start).file,
                Some(&Definition::Predefined(value)) => value,
                Some(Definition::Written(definition)) => {
                    if self.replace(name, &Rc::clone(definition), token.span)? {
                        continue;
                    }
                    return Ok(token);
                }
            };
            return Ok(Token::new(TokenKind::Number(self.output.symbols.intern(number.to_string())), token.span));
        }
    }

    /// Pushes what a use of a macro stands for. Returns false for a function-like macro with no `(` after it.
    fn replace(&mut self, name: Symbol, definition: &Macro, span: Span) -> Result<bool> {
        let mut arguments = Vec::new();
        if let Some(parameters) = &definition.parameters {
            let next = self.next_unexpanded()?;
            if !next.is(Punct::LeftParen) {
                self.push_tokens(vec![next]);
                return Ok(false);
            }
            arguments = self.arguments(name, parameters.len(), span)?;
        }
        self.spend(definition.body.len(), span)?;
        let mut expanded = vec![false; arguments.len()];
        let mut tokens = Vec::with_capacity(definition.body.len());
        for &(piece, _) in &definition.body {
            match piece {
                Piece::Token(kind) => tokens.push(Token::new(kind, span)),
                Piece::Parameter(number) => {
                    let argument = &mut arguments[number];
                    if !std::mem::replace(&mut expanded[number], true) {
                        *argument = self.nested(span, |this| this.expand_alone(std::mem::take(argument), span))?;
                    }
                    self.spend(argument.len(), span)?;
                    tokens.extend_from_slice(argument);
                }
            }
        }
        self.macros.entry(name).disabled = true;
        self.expansions.push(Expansion { tokens: tokens.into_iter(), of: Some(name) });
        Ok(true)
    }

    /// Reads up to the `)` that ends a use of a macro.
    fn arguments(&mut self, name: Symbol, wanted: usize, span: Span) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut argument) = (Vec::new(), Vec::new());
        let mut depth = 0;
        loop {
            let token = self.next_unexpanded()?;
            self.spend(1, span)?;
            match token.kind {
                TokenKind::End => bail!(span, "the arguments of `{}` have no `)`", self.symbols().text(name)),
                TokenKind::Punct(Punct::RightParen) if depth == 0 => break,
                TokenKind::Punct(Punct::Comma) if depth == 0 => arguments.push(std::mem::take(&mut argument)),
                _ => {
                    depth += i32::from(token.is(Punct::LeftParen)) - i32::from(token.is(Punct::RightParen));
                    argument.push(token);
                }
            }
        }
        if wanted > 0 || !arguments.is_empty() || !argument.is_empty() {
            arguments.push(argument);
        }
        if arguments.len() != wanted {
            let (name, given) = (self.symbols().text(name), arguments.len());
            bail!(span, "the macro `{name}` takes {wanted} argument(s), not {given}");
        }
        Ok(arguments)
    }

    /// Expands `tokens` as if nothing followed them.
    fn expand_alone(&mut self, mut tokens: Vec<Token>, span: Span) -> Result<Vec<Token>> {
        let mut expanded = Vec::with_capacity(tokens.len());
        tokens.push(Token::new(TokenKind::End, span));
        self.push_tokens(tokens);
        loop {
            let token = self.next_expanded()?;
            if token.kind == TokenKind::End {
                return Ok(expanded);
            }
            expanded.push(token);
        }
    }
}
