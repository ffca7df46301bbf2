//! Macro definitions.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Preprocessor;
use crate::lexer::tokenize;
use crate::{Punct, Result, Span, Symbol, Symbols, Token, TokenKind, bail};

#[derive(Clone)]
pub(super) enum Definition {
    Line,
    File,
    Counter,
    Predefined(u32),
    Operator(Operator),
    Written(Rc<Macro>),
}

/// A name that the preprocessor obeys, with an operand in parentheses.
#[derive(Clone, Copy)]
pub(super) enum Operator {
    Pragma,
    HasInclude,
    Has,
}

#[derive(PartialEq)]
pub(super) struct Macro {
    /// `None` for an object-like macro.
    pub parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all the arguments that remain.
    pub variadic: bool,
    /// Each with whether white space precedes it, in which two definitions have to agree.
    pub body: Vec<(Piece, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Piece {
    Token(TokenKind),
    Parameter(usize),
    /// `#` and a parameter.
    Spelling(usize),
    /// `##`.
    Paste,
}

#[derive(Clone, Default)]
pub(super) struct Entry {
    definition: Option<Definition>,
    /// The host has been asked whether it predefines the name.
    asked: bool,
    pub disabled: bool,
}

pub(super) struct Macros {
    /// Indexed by symbol.
    entries: Vec<Entry>,
    pub counter: u32,
}

impl Macros {
    pub fn new(symbols: &mut Symbols) -> Self {
        let mut macros = Self { entries: Vec::with_capacity(128), counter: 0 };
        macros.entry(symbols.intern("__LINE__")).definition = Some(Definition::Line);
        macros.entry(symbols.intern("__FILE__")).definition = Some(Definition::File);
        macros
    }

    pub fn predefine(&mut self, name: Symbol, value: u32) {
        self.entry(name).definition = Some(Definition::Predefined(value));
    }

    pub fn is_disabled(&self, name: Symbol) -> bool {
        self.entries.get(name.index()).is_some_and(|entry| entry.disabled)
    }

    #[inline]
    pub fn entry(&mut self, name: Symbol) -> &mut Entry {
        if name.index() >= self.entries.len() {
            self.entries.resize(name.index() + 1, Entry::default());
        }
        &mut self.entries[name.index()]
    }
}

impl Preprocessor<'_, '_> {
    #[inline]
    pub(super) fn definition(&mut self, name: Symbol) -> Option<&Definition> {
        if !std::mem::replace(&mut self.macros.entry(name).asked, true)
            && let Some(definition) = self.predefinition(name)
        {
            self.macros.entry(name).definition = Some(definition);
        }
        self.macros.entry(name).definition.as_ref()
    }

    fn predefinition(&mut self, name: Symbol) -> Option<Definition> {
        let host = self.host.as_ref()?;
        Some(match self.symbols().text(name) {
            "__COUNTER__" => Definition::Counter,
            "_Pragma" => Definition::Operator(Operator::Pragma),
            "__has_include" => Definition::Operator(Operator::HasInclude),
            "__has_builtin" | "__has_attribute" | "__has_feature" | "__has_extension" => {
                Definition::Operator(Operator::Has)
            }
            text => {
                let tokens = tokenize(host.predefined(text)?, Span::default(), &mut self.output.symbols);
                Definition::Written(Rc::new(self.read_macro(&tokens).ok()?))
            }
        })
    }

    pub(super) fn is_defined(&mut self, name: Symbol) -> bool {
        self.definition(name).is_some()
    }

    /// The name in a `#define` or `#undef`.
    fn changeable_name(&mut self, token: Option<&Token>, directive: Span) -> Result<Symbol> {
        let Some(&Token { kind: TokenKind::Word(name), span, .. }) = token else {
            bail!(token.map_or(directive, |token| token.span), "expected the name of a macro");
        };
        if self.definition(name).is_some_and(|definition| !matches!(definition, Definition::Written(_))) {
            self.forgive(span, format!("the predefined macro `{}` cannot be changed", self.symbols().text(name)))?;
        }
        let text = self.symbols().text(name);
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
        let new = self.read_macro(&operands[1..])?;
        if matches!(self.definition(name), Some(Definition::Written(old)) if **old != new) {
            let message = format!("the macro `{}` already has another definition", self.symbols().text(name));
            self.forgive(operands[0].span, message)?;
        }
        self.macros.entry(name).definition = Some(Definition::Written(Rc::new(new)));
        Ok(())
    }

    /// From what follows the name in a `#define`.
    fn read_macro(&mut self, mut body: &[Token]) -> Result<Macro> {
        let mut new = Macro { parameters: None, variadic: false, body: Vec::with_capacity(body.len()) };
        let mut numbers = FxHashMap::default();
        if let Some(open) = body.first().filter(|token| token.is(Punct::LeftParen) && !token.after_space) {
            let Some(close) = body.iter().position(|token| token.is(Punct::RightParen)) else {
                bail!(open.span, "this list of parameters has no `)`");
            };
            let names = new.parameters.insert(Vec::new());
            let mut list = body[1..close].to_vec();
            if let Some(dots) = list.pop_if(|last| last.is(Punct::Ellipsis)) {
                new.variadic = true;
                if list.last().is_none_or(|last| last.is(Punct::Comma)) {
                    list.push(Token::new(TokenKind::Word(self.output.symbols.intern("__VA_ARGS__")), dots.span));
                }
            }
            for parameter in list.split(|token| token.is(Punct::Comma)).filter(|_| close > 1) {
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
        let number = |token: &Token| match token.kind {
            TokenKind::Word(word) => numbers.get(&word).copied(),
            _ => None,
        };
        let mut rest = body.iter();
        while let Some(token) = rest.next() {
            let piece = if (self.is_c() || self.dialect.pasting) && token.is(Punct::HashHash) {
                if new.body.is_empty() || rest.len() == 0 {
                    bail!(token.span, "`##` cannot be at either end of a macro");
                }
                Piece::Paste
            } else if self.dialect.pasting && token.is(Punct::Hash) {
                bail!(token.span, "this language has no strings for `#` to make");
            } else if self.is_c() && token.is(Punct::Hash) && new.parameters.is_some() {
                let Some(number) = rest.next().and_then(number) else { bail!(token.span, "`#` needs a parameter") };
                Piece::Spelling(number)
            } else {
                number(token).map_or(Piece::Token(token.kind), Piece::Parameter)
            };
            new.body.push((piece, !new.body.is_empty() && token.after_space));
        }
        Ok(new)
    }
}
