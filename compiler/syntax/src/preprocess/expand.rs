//! Macro expansion.
//!
//! A macro is disabled while the tokens that replaced it are being read. Its name, if met then, is frozen
//! for good, which is C's rule against recursion.

use std::ops::Range;
use std::rc::Rc;

use super::Preprocessor;
use super::macros::{Definition, Macro, Operator, Piece};
use crate::lexer::{scan, tokenize};
use crate::{Punct, Result, Span, Symbol, Token, TokenKind, bail};

/// Tokens that wait to be read.
pub(super) struct Expansion {
    tokens: std::vec::IntoIter<Token>,
    /// The macro that is disabled until they have been.
    of: Option<Symbol>,
}

/// The arguments of one use of a macro, as ranges of `tokens`.
#[derive(Default)]
struct Arguments {
    tokens: Vec<Token>,
    /// Each as it was written, and expanded once that is needed.
    ranges: Vec<(Range<usize>, Option<Range<usize>>)>,
}

impl Arguments {
    fn written(&self, number: usize) -> &[Token] {
        &self.tokens[self.ranges[number].0.clone()]
    }
}

pub(super) fn unquote(quoted: &str) -> String {
    String::from_utf8_lossy(&crate::unescape(quoted)).into_owned()
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}

impl Preprocessor<'_, '_> {
    /// Makes `tokens` the next to be read.
    pub(super) fn push_tokens(&mut self, tokens: Vec<Token>) {
        self.expansions.push(Expansion { tokens: tokens.into_iter(), of: None });
    }

    #[inline]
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

    #[inline]
    pub(super) fn next_expanded(&mut self) -> Result<Token> {
        loop {
            let token = self.next_unexpanded()?;
            let name = match token.kind {
                TokenKind::Word(name) => name,
                TokenKind::Quoted(text) => {
                    let text = self.symbols().text(text);
                    // Elsewhere such bytes are refused or mean nothing. Here they would silently become others.
                    if text.contains(char::REPLACEMENT_CHARACTER) {
                        bail!(
                            token.span,
                            "this holds bytes that are not UTF-8: save the file as UTF-8, or escape them"
                        );
                    }
                    return self.spend_bytes(text.len(), token.span).map(|()| token);
                }
                _ => return Ok(token),
            };
            let Some(definition) = self.definition(name).filter(|_| !token.frozen).cloned() else { return Ok(token) };
            let replacement = match definition {
                Definition::Written(definition) => self.replace(name, &definition, token)?,
                special => self.obey(name, &special, token.span)?,
            };
            if let Some(kind) = replacement {
                return Ok(Token { kind, ..token });
            }
        }
    }

    /// The token that a name with a meaning of its own stands for, if any.
    fn obey(&mut self, name: Symbol, definition: &Definition, span: Span) -> Result<Option<TokenKind>> {
        let position = || self.source.owner(span.start).position(span.start);
        let number = match *definition {
            Definition::Line => position().line,
            Definition::File if self.is_c() => {
                let name = escape(&self.source.locate(span.start).0);
                return self.spend_bytes(name.len(), span).map(|()| Some(self.quote(&name)));
            }
            Definition::File => position().file,
            Definition::Counter => {
                self.macros.counter += 1;
                self.macros.counter - 1
            }
            Definition::Predefined(value) => value,
            Definition::Operator(operator) => {
                if !self.next_unexpanded()?.is(Punct::LeftParen) {
                    bail!(span, "`{}` needs an operand in parentheses", self.symbols().text(name));
                }
                let operand = self.nested(span, |this| this.arguments(name, 1, true, span))?.tokens;
                match self.nested(span, |this| this.operate(operator, operand, span))? {
                    Some(answer) => answer.into(),
                    None => return Ok(None),
                }
            }
            Definition::Written(_) => unreachable!("a written macro is replaced"),
        };
        Ok(Some(TokenKind::Number(self.output.symbols.intern(number.to_string()))))
    }

    fn operate(&mut self, operator: Operator, operand: Vec<Token>, span: Span) -> Result<Option<bool>> {
        match operator {
            Operator::HasInclude => {
                let name = self.header_name(operand, span)?;
                Ok(Some(self.find(&name)?.is_some()))
            }
            Operator::Has => {
                let name = self.spelled(&operand, span)?;
                Ok(self.host.as_ref().map(|host| host.has(&name)))
            }
            Operator::Pragma => {
                let [Token { kind: TokenKind::Quoted(text), .. }] = self.expand_alone(operand, span)?[..] else {
                    bail!(span, "`_Pragma` takes one string");
                };
                let text = unquote(self.symbols().text(text));
                self.spend(text.len(), span)?;
                let operands = tokenize(&text, span, &mut self.output.symbols);
                self.pragma(operands, span);
                Ok(None)
            }
        }
    }

    fn quote(&mut self, escaped: &str) -> TokenKind {
        TokenKind::Quoted(self.output.symbols.intern(format!("\"{escaped}\"")))
    }

    /// The text of `tokens`, as it would stand inside a string.
    pub(super) fn spelled(&mut self, tokens: &[Token], span: Span) -> Result<String> {
        let mut text = String::new();
        for token in tokens {
            let before = text.len();
            if token.after_space && !text.is_empty() {
                text.push(' ');
            }
            match token.kind {
                TokenKind::Quoted(quoted) => text += &escape(self.symbols().text(quoted)),
                kind => text += &self.symbols().spell(kind),
            }
            self.spend(text.len() - before, span)?;
        }
        Ok(text)
    }

    /// Pushes what a use of a macro stands for. A function-like macro with no `(` after it stands for its name.
    fn replace(&mut self, name: Symbol, definition: &Rc<Macro>, used: Token) -> Result<Option<TokenKind>> {
        let (mut arguments, span) = (Arguments::default(), used.span);
        if let Some(parameters) = &definition.parameters {
            // Looking ahead may obey directives, which expand macros in their turn.
            let next = self.nested(span, Self::next_unexpanded)?;
            if !next.is(Punct::LeftParen) {
                self.push_tokens(vec![next]);
                return Ok(Some(used.kind));
            }
            arguments = self.nested(span, |this| this.arguments(name, parameters.len(), definition.variadic, span))?;
        }
        self.spend(definition.body.len(), span)?;
        let mut tokens = self.substitute(definition, &mut arguments, span)?;
        if let Some(first) = tokens.first_mut() {
            first.after_space = used.after_space;
        }
        self.macros.entry(name).disabled = true;
        self.expansions.push(Expansion { tokens: tokens.into_iter(), of: Some(name) });
        Ok(None)
    }

    fn substitute(&mut self, definition: &Macro, arguments: &mut Arguments, span: Span) -> Result<Vec<Token>> {
        let body = &definition.body;
        let mut tokens: Vec<Token> = Vec::with_capacity(body.len() + arguments.tokens.len());
        // Where the left operand of a `##` would start.
        let mut operand = 0;
        for (at, &(piece, after_space)) in body.iter().enumerate() {
            let (start, pasted) = (tokens.len(), at > 0 && body[at - 1].0 == Piece::Paste);
            match piece {
                Piece::Paste => continue,
                Piece::Token(kind) => tokens.push(Token::new(kind, span)),
                Piece::Spelling(number) => {
                    let text = self.spelled(arguments.written(number), span)?;
                    tokens.push(Token::new(self.quote(&text), span));
                }
                Piece::Parameter(number) => {
                    let raw = pasted || body.get(at + 1).is_some_and(|next| next.0 == Piece::Paste);
                    let range =
                        if raw { arguments.ranges[number].0.clone() } else { self.expanded(arguments, number, span)? };
                    self.spend(range.len(), span)?;
                    tokens.extend_from_slice(&arguments.tokens[range]);
                }
            }
            if let Some(first) = tokens.get_mut(start) {
                first.after_space = after_space;
            }
            if !pasted {
                operand = start;
            } else if operand < start {
                // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if nothing follows it.
                let is_rest = definition.variadic && piece == Piece::Parameter(arguments.ranges.len() - 1);
                match (is_rest && tokens[start - 1].is(Punct::Comma), start < tokens.len()) {
                    (true, false) => tokens.truncate(start - 1),
                    (false, true) => {
                        let right = tokens.remove(start);
                        tokens[start - 1] = self.paste(tokens[start - 1], right, span)?;
                    }
                    _ => {}
                }
            }
        }
        Ok(tokens)
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Result<Token> {
        let text = [self.symbols().spell(left.kind), self.symbols().spell(right.kind)].concat();
        self.spend(text.len() / 8, span)?;
        let is_c = self.is_c();
        let (kind, length) = scan(&text, is_c, |length| self.output.symbols.intern(text[..length].to_owned()));
        if length < text.len() {
            bail!(span, "pasting makes `{text}`, which is not one token");
        }
        self.lexer.check_length(kind, length, span)?;
        Ok(Token { after_space: left.after_space, ..Token::new(kind, span) })
    }

    fn expanded(&mut self, arguments: &mut Arguments, number: usize, span: Span) -> Result<Range<usize>> {
        if let Some(range) = &arguments.ranges[number].1 {
            return Ok(range.clone());
        }
        let (written, mut range) = (arguments.written(number), arguments.ranges[number].0.clone());
        if written.iter().any(|token| matches!(token.kind, TokenKind::Word(name) if self.is_defined(name))) {
            let tokens = self.nested(span, |this| this.expand_alone(written.to_vec(), span))?;
            range = arguments.tokens.len()..arguments.tokens.len() + tokens.len();
            arguments.tokens.extend(tokens);
        }
        Ok(arguments.ranges[number].1.insert(range).clone())
    }

    /// Reads up to the `)` that ends a use of a macro.
    fn arguments(&mut self, name: Symbol, wanted: usize, variadic: bool, span: Span) -> Result<Arguments> {
        let (mut tokens, mut ranges) = (Vec::with_capacity(16), Vec::with_capacity(wanted));
        let (mut depth, mut start) = (0, 0);
        loop {
            let token = self.next_unexpanded()?;
            self.spend(1, span)?;
            match token.kind {
                TokenKind::End => bail!(span, "the arguments of `{}` have no `)`", self.symbols().text(name)),
                TokenKind::Punct(Punct::RightParen) if depth == 0 => break,
                TokenKind::Punct(Punct::Comma) if depth == 0 && !(variadic && ranges.len() + 1 == wanted) => {
                    ranges.push((std::mem::replace(&mut start, tokens.len())..tokens.len(), None));
                }
                _ => {
                    depth += i32::from(token.is(Punct::LeftParen)) - i32::from(token.is(Punct::RightParen));
                    tokens.push(token);
                }
            }
        }
        if wanted > 0 || !ranges.is_empty() || !tokens.is_empty() {
            ranges.push((start..tokens.len(), None));
        }
        if variadic && ranges.len() + 1 == wanted {
            ranges.push((0..0, None));
        }
        if ranges.len() != wanted {
            let (name, given) = (self.symbols().text(name), ranges.len());
            bail!(span, "the macro `{name}` takes {wanted} argument(s), not {given}");
        }
        Ok(Arguments { tokens, ranges })
    }

    /// Expands `tokens` as if nothing followed them.
    pub(super) fn expand_alone(&mut self, mut tokens: Vec<Token>, span: Span) -> Result<Vec<Token>> {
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
