//! The C preprocessor, in the dialect of each language.

mod condition;
mod directive;
mod expand;
mod include;
mod macros;

use rustc_hash::FxHashMap;

use crate::lexer::Lexer;
use crate::{Diagnostic, Limit, Punct, Result, Source, Span, Symbols, Token, TokenKind, bail};
use directive::Conditional;
use expand::Expansion;
use include::Header;
use macros::Macros;

const TOKENS: Limit = Limit { name: "tokens, counting each step of macro expansion", most: 1 << 21 };
const C_TOKENS: Limit = Limit { most: 1 << 24, ..TOKENS };
const NESTING: Limit = Limit { name: "levels of nesting in macro arguments and `#if` expressions", most: 128 };
const BYTES_IN_A_STEP: usize = 32;

/// Where a language departs from C.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// Directives that the front end interprets. They come back unexpanded, as [`Directive`]s.
    pub own_directives: &'static [&'static str],
    /// No macro that starts with this can be defined or undefined.
    pub reserved_prefix: Option<&'static str>,
    /// A name that is no macro is an error in `#if`, and not zero.
    pub undefined_is_error: bool,
    /// A backslash at the end of a `//` comment continues it.
    pub continued_comments: bool,
    /// `##` pastes tokens, as it always does in C, and `#` is refused in a macro.
    pub pasting: bool,
    /// Names and numbers can be far longer than C or GLSL ES asks.
    pub long_tokens: bool,
}

/// What the whole of C's preprocessor needs from a front end.
pub trait Host {
    fn read(&mut self, path: &str) -> Option<Vec<u8>>;

    /// Where to look for a header that is not beside the file that includes it.
    fn folders(&self) -> &[String];

    /// What follows `name` in the `#define` of a predefined macro. It is asked when the name is first met.
    fn predefined(&self, name: &str) -> Option<&'static str>;

    /// The answer to `__has_builtin(name)` or `__has_attribute(name)`.
    fn has(&self, name: &str) -> bool;
}

/// One of [`Dialect::own_directives`].
#[derive(Clone, Debug)]
pub struct Directive {
    pub name: &'static str,
    pub span: Span,
    pub operands: Vec<Token>,
    /// How many of [`Preprocessed::tokens`] precede it.
    pub tokens_before: usize,
}

#[derive(Debug)]
pub struct Preprocessed<'a> {
    /// The last, and only the last, is [`TokenKind::End`].
    pub tokens: Vec<Token>,
    pub directives: Vec<Directive>,
    pub symbols: Symbols<'a>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Preprocessor<'a, 'h> {
    source: &'a Source,
    dialect: Dialect,
    /// Without one there are no headers, strings, `#` or variadic macros, and mistakes are not forgiven.
    host: Option<&'h mut dyn Host>,
    lexer: Lexer<'a>,
    /// The files that wait for an `#include` to end.
    includers: Vec<Lexer<'a>>,
    /// By every path that was tried.
    headers: FxHashMap<String, Option<Header<'a>>>,
    at_line_start: bool,
    output: Preprocessed<'a>,
    macros: Macros,
    /// Tokens to read before any more of the source; the last comes first.
    expansions: Vec<Expansion>,
    conditionals: Vec<Conditional>,
    tokens_spent: usize,
    depth: usize,
}

impl<'a, 'h> Preprocessor<'a, 'h> {
    pub fn new(source: &'a Source) -> Self {
        let mut symbols = Symbols::with_capacity(100);
        let macros = Macros::new(&mut symbols);
        let tokens = Vec::with_capacity((source.text().len() / 4).min(4096));
        Self {
            source,
            dialect: Dialect::default(),
            host: None,
            lexer: Lexer::new(source, false),
            includers: Vec::new(),
            headers: FxHashMap::default(),
            at_line_start: true,
            output: Preprocessed { tokens, directives: Vec::new(), symbols, warnings: Vec::new() },
            macros,
            expansions: Vec::new(),
            conditionals: Vec::new(),
            tokens_spent: 0,
            depth: 0,
        }
    }

    /// The whole of C's preprocessor. `preamble` is read first, for the macros of a command line.
    pub fn for_c(source: &'a Source, preamble: &str, host: &'h mut dyn Host) -> Result<Self> {
        let mut this = Self { host: Some(host), lexer: Lexer::new(source, true), ..Self::new(source) };
        if !preamble.is_empty() {
            this.enter(source.include("<options>", preamble.as_bytes())?);
        }
        Ok(this)
    }

    fn is_c(&self) -> bool {
        self.host.is_some()
    }

    fn warn(&mut self, span: Span, message: impl ToString) {
        self.output.warnings.push(Diagnostic::warning(span, message));
    }

    pub fn symbols(&self) -> &Symbols<'a> {
        &self.output.symbols
    }

    /// Takes the directive `name`, if only comments and white space precede it. It can then choose the dialect.
    pub fn leading_directive(&mut self, name: &'static str) -> Result<Option<Directive>> {
        let mut lexer = Lexer::new(self.source, false);
        let mut hash = self.lex_with(&mut lexer)?;
        while hash.kind == TokenKind::End && !lexer.is_finished() {
            hash = self.lex_with(&mut lexer)?;
        }
        if !hash.is(Punct::Hash) {
            return Ok(None);
        }
        let word = self.lex_with(&mut lexer)?;
        if self.symbols().spell(word.kind) != name {
            return Ok(None);
        }
        self.lexer = lexer;
        let (operands, _) = self.rest_of_line()?;
        Ok(Some(Directive { name, span: hash.span.to(word.span), operands, tokens_before: 0 }))
    }

    /// Defines a macro that the source can neither redefine nor undefine.
    pub fn predefine(&mut self, name: impl Into<std::borrow::Cow<'a, str>>, value: u32) {
        self.macros.predefine(self.output.symbols.intern(name), value);
    }

    pub fn run(mut self, dialect: Dialect) -> Result<Preprocessed<'a>> {
        self.dialect = dialect;
        self.lexer.continued_comments |= dialect.continued_comments;
        self.lexer.long_tokens = dialect.long_tokens;
        loop {
            let mut token = self.next_expanded()?;
            if token.kind == TokenKind::End {
                if let Some(open) = self.conditionals.last() {
                    bail!(open.span, "this conditional has no `#endif`");
                }
                // An error at the end of the text is shown on the last line that has a token.
                token.span = self.output.tokens.last().map_or(token.span, |last| last.span);
                self.output.tokens.push(token);
                return Ok(self.output);
            }
            self.output.tokens.push(token);
        }
    }

    fn lex_with(&mut self, lexer: &mut Lexer<'a>) -> Result<Token> {
        lexer.next(&mut self.output.symbols)
    }

    fn lex(&mut self) -> Result<Token> {
        let mut token = self.lexer.next(&mut self.output.symbols)?;
        token.after_space |= self.at_line_start;
        self.at_line_start = token.kind == TokenKind::End;
        self.spend(usize::from(!self.at_line_start), token.span)?;
        Ok(token)
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Result<()> {
        self.tokens_spent += tokens;
        if self.is_c() { &C_TOKENS } else { &TOKENS }.check(self.tokens_spent, span)
    }

    /// For text that is used again, as a header or a string, and may be of any length.
    fn spend_bytes(&mut self, bytes: usize, span: Span) -> Result<()> {
        self.spend(bytes / BYTES_IN_A_STEP, span)
    }

    fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        NESTING.check(self.depth, span)?;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// The tokens up to the end of the line, and that end.
    fn rest_of_line(&mut self) -> Result<(Vec<Token>, Token)> {
        let mut tokens = Vec::new();
        loop {
            let token = self.lex()?;
            if token.kind == TokenKind::End {
                return Ok((tokens, token));
            }
            tokens.push(token);
        }
    }

    /// The next token of the source that is neither in a directive nor in a skipped group.
    fn next_from_source(&mut self) -> Result<Token> {
        loop {
            let at_line_start = self.at_line_start;
            if at_line_start && self.is_c() && self.is_skipping() {
                self.lexer.skip_plain_lines();
            }
            let token = self.lex()?;
            match token.kind {
                TokenKind::End if self.lexer.is_finished() => match self.includers.pop() {
                    Some(includer) => self.lexer = includer,
                    None => return Ok(token),
                },
                TokenKind::End => {}
                TokenKind::Punct(Punct::Hash) if at_line_start => self.directive(token.span)?,
                _ if self.is_skipping() => {}
                _ => return Ok(token),
            }
        }
    }
}
