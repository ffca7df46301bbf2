//! Parses and checks a shader in one pass, which the language allows because names are declared before use.
//!
//! It stops at the first error.

mod access;
mod block;
mod call;
mod call_graph;
mod declaration;
mod expression;
mod function;
mod interface;
mod operators;
mod qualifiers;
mod scope;
mod specifier;
mod statement;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use tepui_syntax::{Diagnostic, Preprocessed, Punct, Result, Span, Symbol, Symbols, Token, TokenKind, bail};

use crate::keywords::{self, Word};
use crate::tree::{FunctionId, Tree, VariableId};
use crate::types::Type;
use crate::version::{Availability, Feature, Language};
use crate::{Limits, limits};
use qualifiers::Layout;
use scope::Scopes;

type TypeList = SmallVec<[Type; 4]>;

/// An identifier in the source.
#[derive(Clone, Copy)]
struct Name {
    symbol: Symbol,
    span: Span,
}

/// What the statements being parsed are inside.
#[derive(Default)]
struct Enclosing {
    function: Option<FunctionId>,
    has_return: bool,
    loops: u32,
    switches: u32,
}

struct Parser<'a> {
    tokens: &'a [Token],
    position: usize,
    symbols: &'a Symbols<'a>,
    /// By symbol.
    words: Vec<Word>,
    language: Language,
    limits: &'a Limits,
    warnings: &'a mut Vec<Diagnostic>,
    tree: Tree,
    scopes: Scopes,
    overloads: FxHashMap<(Symbol, TypeList), FunctionId>,
    /// The variables that stand for constant arrays, by their first constant and their type.
    tables: FxHashMap<(u32, Type), VariableId>,
    /// What `layout(...) uniform;` has set.
    block_defaults: Layout,
    enclosing: Enclosing,
    depth: usize,
    folding_steps: usize,
}

pub fn parse(text: &Preprocessed, language: Language, limits: &Limits, warnings: &mut Vec<Diagnostic>) -> Result<Tree> {
    let words: Vec<Word> = text.symbols.texts().map(|text| keywords::classify(text, &language)).collect();
    let mut parser = Parser {
        tokens: &text.tokens,
        position: 0,
        symbols: &text.symbols,
        scopes: Scopes::new(words.len(), &language),
        words,
        language,
        limits,
        warnings,
        tree: Tree::default(),
        overloads: FxHashMap::default(),
        tables: FxHashMap::default(),
        block_defaults: Layout::default(),
        enclosing: Enclosing::default(),
        depth: 0,
        folding_steps: 0,
    };
    if parser.peek().kind == TokenKind::End {
        bail!(None, "the shader is empty");
    }
    parser.tree.exprs.reserve(text.tokens.len() / 2);
    let mut prologue = Vec::new();
    while parser.peek().kind != TokenKind::End {
        if !parser.eat(Punct::Semicolon) {
            parser.declaration(&mut prologue)?;
        }
    }
    let mut tree = parser.tree;
    tree.prologue.extend(prologue);
    call_graph::analyse(&mut tree)?;
    Ok(tree)
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.peek_at(0)
    }

    fn peek_at(&self, ahead: usize) -> Token {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)]
    }

    /// Takes a token, and returns where it was.
    fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.position += 1;
        span
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position - 1].span)
    }

    fn word_at(&self, ahead: usize) -> Option<Word> {
        match self.peek_at(ahead).kind {
            TokenKind::Word(symbol) => Some(self.words[symbol.index()]),
            _ => None,
        }
    }

    fn word(&self) -> Option<Word> {
        self.word_at(0)
    }

    fn eat(&mut self, punct: Punct) -> bool {
        let found = self.peek().is(punct);
        self.position += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: Word) -> bool {
        let found = self.word() == Some(word);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, punct: Punct) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected(&format!("`{}`", punct.text()))) }
    }

    /// The error for a next token that is not `what`.
    #[cold]
    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let Token { kind, span, .. } = self.peek();
        let found = self.symbols.spell(kind);
        let message = match kind {
            TokenKind::End => format!("expected {what} before the end of the shader"),
            TokenKind::Stray(character) => format!("the character {character:?} is not allowed outside comments"),
            _ if self.word() == Some(Word::Reserved) => {
                format!("`{found}` is reserved in {}", self.language.version.name)
            }
            _ => format!("expected {what}, found `{found}`"),
        };
        Diagnostic::error(span, message)
    }

    fn optional_name(&mut self) -> Option<Name> {
        match self.peek().kind {
            TokenKind::Word(symbol) if self.word() == Some(Word::Identifier) => {
                Some(Name { symbol, span: self.advance() })
            }
            _ => None,
        }
    }

    fn name(&mut self) -> Result<Name> {
        self.optional_name().ok_or_else(|| self.expected("a name"))
    }

    fn text(&self, name: Name) -> &'a str {
        self.symbols.text(name.symbol)
    }

    fn type_name(&self, ty: Type) -> String {
        self.tree.types.name(ty)
    }

    fn has(&self, feature: Feature) -> bool {
        self.language.version.has(feature)
    }

    fn require(&self, feature: Feature, span: Span) -> Result<()> {
        if !self.has(feature) {
            bail!(span, "{} does not allow {}", self.language.version.name, feature.description);
        }
        Ok(())
    }

    /// Gives the warning that `#extension NAME : warn` asks for.
    fn note_use(&mut self, availability: Availability, name: Name) {
        if let Some((extension, _)) = (availability.extension & self.language.warned).iter_names().next()
            && self.warnings.len() < limits::WARNINGS
        {
            let message = format!("`{}` comes from the extension `GL_{extension}`", self.text(name));
            self.warnings.push(Diagnostic::warning(name.span, message));
        }
    }

    /// Every cycle of calls in the parser passes through here.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        limits::NESTING.check(self.depth, self.peek().span)?;
        let result = inner(self);
        self.depth -= 1;
        result
    }
}
