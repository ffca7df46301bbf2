//! Splits text into preprocessing tokens, one line at a time.

use crate::{Limit, Punct, Result, Source, Span, Symbols, Token, TokenKind, bail};

const TOKEN_LENGTH: Limit = Limit { name: "characters in a name or a number", most: 1024 };

pub(crate) struct Lexer<'a> {
    source: &'a Source,
    text: &'a str,
    offset: usize,
    /// A backslash at the end of a `//` comment continues it.
    pub continued_comments: bool,
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn number_length(bytes: &[u8]) -> usize {
    let hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &[u8]| match pair {
        [b'e' | b'E', b'+' | b'-'] => !hexadecimal,
        _ => in_word(pair[1]) || pair[1] == b'.',
    };
    1 + bytes.windows(2).take_while(|pair| continues(pair)).count()
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, text: source.text(), offset: 0, continued_comments: false }
    }

    pub fn is_finished(&self) -> bool {
        self.offset == self.text.len()
    }

    /// The next token, or [`TokenKind::End`] once at the end of each line and for ever at the end of the text.
    pub fn next(&mut self, symbols: &mut Symbols<'a>) -> Result<Token> {
        let before = self.offset;
        loop {
            let start = self.offset;
            let rest = &self.text[start..];
            let empty_at = |offset: usize| Span { start: offset as u32, end: offset as u32 };
            let (kind, length) = match rest.as_bytes() {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => {
                    self.offset += 1;
                    continue;
                }
                [] | [b'\n', ..] => {
                    self.offset += rest.len().min(1);
                    return Ok(Token::new(TokenKind::End, empty_at(start)));
                }
                [b'/', b'/', ..] => {
                    let splice = self.source.next_splice(start + 2).filter(|_| !self.continued_comments);
                    let comment = &self.text[start..splice.unwrap_or(self.text.len())];
                    match comment.find('\n') {
                        Some(length) => self.offset += length,
                        None => {
                            self.offset += comment.len();
                            return Ok(Token::new(TokenKind::End, empty_at(start)));
                        }
                    }
                    continue;
                }
                [b'/', b'*', ..] => {
                    let Some(length) = rest[2..].find("*/") else {
                        bail!(Span { start: start as u32, end: start as u32 + 2 }, "this comment never ends");
                    };
                    self.offset += length + 4;
                    continue;
                }
                bytes @ ([b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => {
                    let length = number_length(bytes);
                    (TokenKind::Number(symbols.intern(&rest[..length])), length)
                }
                bytes @ [first, ..] if in_word(*first) => {
                    let length = bytes.iter().take_while(|&&byte| in_word(byte)).count();
                    (TokenKind::Word(symbols.intern(&rest[..length])), length)
                }
                bytes => match Punct::starting(bytes) {
                    Some(punct) => (TokenKind::Punct(punct), punct.text().len()),
                    None => {
                        let character = rest.chars().next().expect("the rest is not empty");
                        (TokenKind::Stray(character), character.len_utf8())
                    }
                },
            };
            self.offset += length;
            let span = Span { start: start as u32, end: self.offset as u32 };
            TOKEN_LENGTH.check(length, span)?;
            return Ok(Token { after_space: start > before, ..Token::new(kind, span) });
        }
    }
}
