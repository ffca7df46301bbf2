//! Parses and checks a shader in one pass, which the language allows because names are declared before use.
//!
//! It stops at the first error.

mod access;
mod block;
mod built_ins;
mod call;
mod declaration;
mod expression;
mod function;
mod geometry;
mod interface;
mod interface_block;
mod intrinsics;
mod layout;
mod operators;
mod overloads;
mod qualifiers;
mod scope;
mod specifier;
mod statement;

use rustc_hash::FxHashMap;
use tepui_ir::Place;
use tepui_syntax::{Diagnostic, Preprocessed, Punct, Result, Span, Symbol, Symbols, Token, TokenKind, bail};

use crate::keywords::{self, Word};
use crate::tree::{BlockId, FunctionId, Tree, Uses, VariableId};
use crate::types::{Type, TypeList};
use crate::version::{Availability, Feature, Language};
use crate::{Limits, limits};
use layout::Layout;
use scope::Scopes;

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
    /// The stage has other units.
    is_part: bool,
    scopes: Scopes,
    overloads: FxHashMap<(Symbol, TypeList), FunctionId>,
    functions_named: FxHashMap<Symbol, Vec<FunctionId>>,
    /// Those that the shader has named.
    built_ins: Vec<VariableId>,
    /// The `gl_PerVertex` of the inputs, and of the outputs.
    per_vertex: [Option<BlockId>; 2],
    /// Of the blocks of inputs or outputs that have instance names.
    members: FxHashMap<(BlockId, Symbol), VariableId>,
    resampled: FxHashMap<(VariableId, Place), VariableId>,
    /// The variables that stand for constant arrays, by their first constant and their type.
    tables: FxHashMap<(u32, Type), VariableId>,
    /// What `layout(...) uniform;` has set.
    block_defaults: Layout,
    /// What `layout(...) out;` has set.
    stream: u32,
    /// The size of the geometry shader's inputs so far.
    corners: Option<u32>,
    /// A colour output that the shader writes.
    written_color: Option<VariableId>,
    /// How many `,` operators there have been.
    sequences: usize,
    enclosing: Enclosing,
    depth: usize,
    folding_steps: usize,
}

/// Returns `tree` with the unit added. `is_part` if the stage has other units.
pub fn parse(
    text: &Preprocessed,
    language: Language,
    limits: &Limits,
    mut tree: Tree,
    is_part: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Tree> {
    let mut words = Vec::with_capacity(text.symbols.texts().len());
    for text in text.symbols.texts() {
        words.push(match text.starts_with("gl_") {
            true => built_ins::classify(text, &language, &mut tree.types)?,
            false => keywords::classify(text, &language),
        });
    }
    tree.exprs.reserve(text.tokens.len() / 2);
    let mut parser = Parser {
        tokens: &text.tokens,
        position: 0,
        symbols: &text.symbols,
        scopes: Scopes::new(words.len(), &language),
        words,
        language,
        limits,
        warnings,
        tree,
        is_part,
        overloads: FxHashMap::default(),
        functions_named: FxHashMap::default(),
        built_ins: Vec::new(),
        per_vertex: [None; 2],
        members: FxHashMap::default(),
        resampled: FxHashMap::default(),
        tables: FxHashMap::default(),
        block_defaults: Layout::default(),
        stream: 0,
        corners: None,
        written_color: None,
        sequences: 0,
        enclosing: Enclosing::default(),
        depth: 0,
        folding_steps: 0,
    };
    if parser.peek().kind == TokenKind::End && !language.has(Feature::EMPTY_SHADERS) {
        bail!(None, "the shader is empty");
    }
    while parser.peek().kind != TokenKind::End {
        let before = (parser.tree.prologue.len(), parser.tree.prologue_uses.globals.len());
        if !parser.eat(Punct::Semicolon) {
            parser.declaration(&mut Vec::new())?;
        }
        // Naming an array in a constant expression does not make it active.
        if parser.tree.prologue.len() == before.0 {
            parser.tree.prologue_uses.globals.truncate(before.1);
        }
    }
    Ok(parser.tree)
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
            TokenKind::Stray(character) => return Diagnostic::stray(span, character),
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
        self.language.has(feature)
    }

    fn require(&self, feature: Feature, span: Span) -> Result<()> {
        if !self.has(feature) {
            bail!(span, "{} does not allow {}", self.language.version.name, feature.description);
        }
        Ok(())
    }

    /// Gives the warning that `#extension NAME : warn` asks for.
    fn note_use(&mut self, availability: Availability, name: Name) {
        if let Some((extension, _)) = self.language.warnings_for(availability).iter_names().next()
            && self.warnings.len() < limits::WARNINGS
        {
            let message = format!("`{}` comes from the extension `GL_{extension}`", self.text(name));
            self.warnings.push(Diagnostic::warning(name.span, message));
        }
    }

    /// Of the code being parsed.
    fn uses(&mut self) -> &mut Uses {
        match self.enclosing.function {
            Some(id) => &mut self.tree.functions[id].uses,
            None => &mut self.tree.prologue_uses,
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
