//! Splits text into preprocessing tokens, one line at a time.

use crate::{Limit, Punct, Result, Source, Span, Symbol, Symbols, Token, TokenKind, bail};

const TOKEN_LENGTH: Limit = Limit { name: "characters in a name or a number", most: 1024 };
const LONG_TOKEN_LENGTH: Limit = Limit { most: 1 << 15, ..TOKEN_LENGTH };

pub(crate) struct Lexer<'a> {
    pub source: &'a Source,
    text: &'a str,
    offset: usize,
    /// C has strings, digraphs and more letters.
    is_c: bool,
    /// A backslash at the end of a `//` comment continues it.
    pub continued_comments: bool,
    pub long_tokens: bool,
}

fn in_word(byte: u8, is_c: bool) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || is_c && byte == b'$'
}

fn number_length(bytes: &[u8], is_c: bool) -> usize {
    let hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let continues = |pair: &[u8]| match pair {
        [b'e' | b'E', b'+' | b'-'] => !hexadecimal,
        [b'p' | b'P', b'+' | b'-'] => is_c,
        _ => in_word(pair[1], false) || pair[1] == b'.',
    };
    1 + bytes.windows(2).take_while(|pair| continues(pair)).count()
}

fn word_length(text: &str, is_c: bool) -> usize {
    let ascii = text.bytes().take_while(|&byte| in_word(byte, is_c)).count();
    if !is_c || text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return ascii;
    }
    text.find(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).unwrap_or(text.len())
}

/// The error is the length of the line, if the closing quote is not on it.
fn quoted_length(bytes: &[u8]) -> std::result::Result<usize, usize> {
    let mut at = 1;
    while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n') {
        if byte == bytes[0] {
            return Ok(at + 1);
        }
        at += if byte == b'\\' && bytes.get(at + 1).is_some_and(|&next| next != b'\n') { 2 } else { 1 };
    }
    Err(at)
}

/// The token that `text` starts with, and its length. `intern` is given the length of a spelling.
#[inline]
pub(crate) fn scan(text: &str, is_c: bool, intern: impl FnOnce(usize) -> Symbol) -> (TokenKind, usize) {
    let bytes = text.as_bytes();
    let (kind, length): (fn(Symbol) -> TokenKind, usize) = match bytes {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, number_length(bytes, is_c)),
        [quote @ (b'"' | b'\''), ..] if is_c => match quoted_length(bytes) {
            Ok(length) => (TokenKind::Quoted, length),
            Err(line) => return (TokenKind::Stray(char::from(*quote)), line),
        },
        [b'-', b'>', ..] if !is_c => return (TokenKind::Punct(Punct::Minus), 1),
        [b'.', ..] if !is_c => return (TokenKind::Punct(Punct::Dot), 1),
        [b'<', b':', ..] if is_c => return (TokenKind::Punct(Punct::LeftBracket), 2),
        [b':', b'>', ..] if is_c => return (TokenKind::Punct(Punct::RightBracket), 2),
        [b'<', b'%', ..] if is_c => return (TokenKind::Punct(Punct::LeftBrace), 2),
        [b'%', b'>', ..] if is_c => return (TokenKind::Punct(Punct::RightBrace), 2),
        [b'%', b':', b'%', b':', ..] if is_c => return (TokenKind::Punct(Punct::HashHash), 4),
        [b'%', b':', ..] if is_c => return (TokenKind::Punct(Punct::Hash), 2),
        _ => match (Punct::starting(bytes), text) {
            (Some(punct), _) => return (TokenKind::Punct(punct), punct.text().len()),
            (None, text) => match word_length(text, is_c) {
                0 => {
                    let character = text.chars().next().expect("the text is not empty");
                    return (TokenKind::Stray(character), character.len_utf8());
                }
                length => (TokenKind::Word, length),
            },
        },
    };
    (kind(intern(length)), length)
}

/// The tokens of C text that is in no file and has no comments. They are all given one span.
pub(crate) fn tokenize(mut text: &str, span: Span, symbols: &mut Symbols<'_>) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let rest = text.trim_start()
        && !rest.is_empty()
    {
        let (kind, length) = scan(rest, true, |length| symbols.intern(rest[..length].to_owned()));
        tokens.push(Token { after_space: rest.len() < text.len(), ..Token::new(kind, span) });
        text = &rest[length..];
    }
    tokens
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a Source, is_c: bool) -> Self {
        Self { source, text: source.text(), offset: 0, is_c, continued_comments: is_c, long_tokens: false }
    }

    pub fn is_finished(&self) -> bool {
        self.offset == self.text.len()
    }

    pub fn between(&self, start: u32, end: u32) -> &'a str {
        &self.text[(start - self.source.base()) as usize..(end - self.source.base()) as usize]
    }

    /// From the start of a line, passes the lines that can neither be a directive nor start a comment.
    pub fn skip_plain_lines(&mut self) {
        let rest = &self.text.as_bytes()[self.offset..];
        let plain = rest.iter().position(|byte| matches!(byte, b'#' | b'/' | b'%')).unwrap_or(rest.len());
        self.offset += rest[..plain].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    }

    fn span(&self, start: usize, length: usize) -> Span {
        let start = self.source.base() + start as u32;
        Span { start, end: start + length as u32 }
    }

    /// The next token, or [`TokenKind::End`] once at the end of each line and for ever at the end of the text.
    pub fn next(&mut self, symbols: &mut Symbols<'a>) -> Result<Token> {
        let before = self.offset;
        loop {
            let start = self.offset;
            let rest = &self.text[start..];
            match rest.as_bytes() {
                [b' ' | b'\t' | 0x0b | 0x0c, ..] => self.offset += 1,
                [0, ..] if self.is_c => self.offset += 1,
                // A no-break space.
                [0xc2, 0xa0, ..] if self.is_c => self.offset += 2,
                [] | [b'\n', ..] => {
                    self.offset += rest.len().min(1);
                    return Ok(Token::new(TokenKind::End, self.span(start, 0)));
                }
                [b'/', b'/', ..] => {
                    let splice = self.source.next_splice(start + 2).filter(|_| !self.continued_comments);
                    let comment = &self.text[start..splice.unwrap_or(self.text.len())];
                    match comment.find('\n') {
                        Some(length) => self.offset += length,
                        None => {
                            self.offset += comment.len();
                            return Ok(Token::new(TokenKind::End, self.span(start, 0)));
                        }
                    }
                }
                [b'/', b'*', ..] => {
                    let Some(length) = rest[2..].find("*/") else {
                        bail!(self.span(start, 2), "this comment never ends");
                    };
                    self.offset += length + 4;
                }
                _ => {
                    let (kind, length) = scan(rest, self.is_c, |length| symbols.intern(&rest[..length]));
                    self.offset += length;
                    let span = self.span(start, length);
                    self.check_length(kind, length, span)?;
                    return Ok(Token { after_space: start > before, ..Token::new(kind, span) });
                }
            }
        }
    }

    pub fn check_length(&self, kind: TokenKind, length: usize, span: Span) -> Result<()> {
        let limit = if self.long_tokens { &LONG_TOKEN_LENGTH } else { &TOKEN_LENGTH };
        if matches!(kind, TokenKind::Word(_) | TokenKind::Number(_)) { limit.check(length, span) } else { Ok(()) }
    }
}
