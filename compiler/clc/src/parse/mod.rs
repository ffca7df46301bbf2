//! Parses and checks in one pass, by recursive descent. It stops at the first error.

mod access;
mod attribute;
mod build;
mod call;
mod convert;
mod declaration;
mod declarator;
mod expression;
mod function;
mod initializer;
mod kernel;
mod labels;
mod library;
mod literal;
mod operators;
mod record;
mod scope;
mod specifier;
mod statement;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use tepui_ir::Precision;
use tepui_syntax::{Diagnostic, Directive, Preprocessed, Punct, Result, Span, Symbol, Symbols, Token, TokenKind, bail};

use crate::keywords::{self, Keyword};
use crate::tree::{FunctionId, Tree};
use crate::types::{Kind, RecordId, SignatureId, Types};
use crate::{Options, Target, limits};
use declarator::Signature;
use labels::Labels;
use scope::{Meaning, Scopes};

/// Whether it is an attribute or a `__builtin_*` that has a meaning here.
pub fn knows(name: &str) -> bool {
    attribute::is_known(name) || library::is_extension(name)
}

struct Parser<'a> {
    tokens: &'a [Token],
    at: usize,
    symbols: &'a Symbols<'a>,
    /// By symbol.
    keywords: Vec<Option<Keyword>>,
    /// Those that are still to be obeyed.
    pragmas: &'a [Directive],
    options: &'a Options,
    target: &'a Target,
    warnings: &'a mut Vec<Diagnostic>,
    tree: Tree,
    scopes: Scopes,
    signatures: PrimaryMap<SignatureId, Signature>,
    /// The index of each member, or of the anonymous member that holds it.
    members: FxHashMap<(RecordId, Symbol), usize>,
    /// The variables and functions that have linkage, whether or not they are in scope.
    linked: FxHashMap<Symbol, Meaning>,
    /// The one being defined, and its name.
    function: Option<(FunctionId, Symbol)>,
    calls: Vec<(FunctionId, Span)>,
    labels: Labels,
    precision: Precision,
    nesting: usize,
    /// The greatest sum yet of `nesting` and an expression's depth.
    deepest: usize,
    constant_bytes: usize,
}

pub fn parse(text: &Preprocessed, options: &Options, target: &Target, warnings: &mut Vec<Diagnostic>) -> Result<Tree> {
    let tree = Tree {
        types: Types::new(target.address_bits),
        exprs: PrimaryMap::with_capacity(text.tokens.len()),
        lists: Vec::new(),
        statements: Vec::new(),
        variables: PrimaryMap::new(),
        functions: PrimaryMap::new(),
        builtins: Vec::new(),
        prints: Vec::new(),
        names: text.symbols.texts().map(Box::from).collect(),
    };
    let mut parser = Parser {
        tokens: &text.tokens,
        at: 0,
        symbols: &text.symbols,
        keywords: text.symbols.texts().map(keywords::keyword).collect(),
        pragmas: &text.directives,
        options,
        target,
        warnings,
        scopes: Scopes::new(&text.symbols, tree.types.size),
        tree,
        signatures: PrimaryMap::new(),
        members: FxHashMap::default(),
        linked: FxHashMap::default(),
        function: None,
        calls: Vec::new(),
        labels: Labels::default(),
        precision: options.precision(),
        nesting: 0,
        deepest: 0,
        constant_bytes: 0,
    };
    while parser.peek().kind != TokenKind::End {
        parser.obey_pragmas();
        if !parser.eat(Punct::Semicolon) {
            parser.declaration(&mut Vec::new())?;
        }
    }
    parser.obey_pragmas();
    Ok(parser.tree)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a Token {
        &self.tokens[self.at]
    }

    fn ahead(&self, distance: usize) -> &'a Token {
        &self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    /// Returns the span of the token that it passes. It stays at the end.
    fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    /// From `start` to the last token that was passed.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn is(&self, punct: Punct) -> bool {
        self.peek().is(punct)
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.is(punct);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, punct: Punct) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected_punct(punct)) }
    }

    #[cold]
    fn expected_punct(&self, punct: Punct) -> Box<Diagnostic> {
        self.expected(&format!("`{}`", punct.text()))
    }

    #[cold]
    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let Token { kind, span, .. } = *self.peek();
        match kind {
            TokenKind::End => Diagnostic::error(span, format_args!("expected {what} after this, but the text ends")),
            TokenKind::Stray(character) if !character.is_ascii() => Diagnostic::stray(span, character),
            _ => Diagnostic::error(span, format_args!("expected {what}, not `{}`", self.symbols.spell(kind))),
        }
    }

    fn keyword_of(&self, token: &Token) -> Option<Keyword> {
        if let TokenKind::Word(word) = token.kind { self.keywords[word.index()] } else { None }
    }

    fn keyword(&self) -> Option<Keyword> {
        self.keyword_of(self.peek())
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.keyword() == Some(keyword);
        self.at += usize::from(found);
        found
    }

    fn name_of(&self, token: &Token) -> Option<Symbol> {
        if let (TokenKind::Word(word), None) = (token.kind, self.keyword_of(token)) { Some(word) } else { None }
    }

    fn eat_name(&mut self) -> Option<Symbol> {
        self.name_of(self.peek()).inspect(|_| self.at += 1)
    }

    fn expect_name(&mut self) -> Result<Symbol> {
        self.eat_name().ok_or_else(|| self.expected("a name"))
    }

    fn text(&self, symbol: Symbol) -> &'a str {
        self.symbols.text(symbol)
    }

    fn describe(&self, kind: Kind) -> String {
        self.tree.types.describe(kind)
    }

    fn warn(&mut self, span: Span, message: impl ToString) {
        if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(Diagnostic::warning(span, message));
        }
    }

    /// Every cycle of calls in the parser passes through this.
    #[inline(always)]
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nesting += 1;
        limits::NESTING.check(self.nesting, self.peek().span)?;
        let result = inner(self);
        self.nesting -= 1;
        result
    }

    #[inline(always)]
    fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Punct::LeftParen)?;
        let result = inner(self)?;
        self.expect(Punct::RightParen)?;
        Ok(result)
    }

    /// Passes a `(`, and everything up to its `)`.
    fn skip_parentheses(&mut self) -> Result<()> {
        let (open, mut depth) = (self.peek().span, 1);
        self.expect(Punct::LeftParen)?;
        while depth > 0 {
            if self.peek().kind == TokenKind::End {
                bail!(open, "this `(` has no `)`");
            }
            depth += i32::from(self.is(Punct::LeftParen)) - i32::from(self.is(Punct::RightParen));
            self.advance();
        }
        Ok(())
    }

    /// Extensions are always enabled, and most pragmas are hints.
    fn obey_pragmas(&mut self) {
        while let Some(pragma) = self.pragmas.first().filter(|pragma| pragma.tokens_before <= self.at) {
            self.pragmas = &self.pragmas[1..];
            let words: Vec<_> = pragma.operands.iter().map(|token| self.symbols.spell(token.kind)).collect();
            match words.iter().map(|word| &**word).collect::<Vec<_>>()[..] {
                [_, "FP_CONTRACT", "OFF"] => self.precision = Precision::Exact,
                [_, "FP_CONTRACT", _] => self.precision = self.options.precision(),
                ["OPENCL", "EXTENSION", name, ..] if name != "all" && !self.target.offers(name) => {
                    self.warn(pragma.operands[2].span, format_args!("the extension `{name}` is not supported"));
                }
                _ => {}
            }
        }
    }
}
