//! Splits a program into tokens.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier, or one of `1D`, `2D` and `3D`.
    Word,
    Number,
    /// `..`, or any one byte.
    Symbol,
    End,
}

/// A place in the text, with the token that starts there. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct Lexer<'t> {
    pub text: &'t [u8],
    pub start: usize,
    end: usize,
    pub kind: Kind,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8], start: usize) -> Self {
        let mut lexer = Self { text, start, end: start, kind: Kind::End };
        lexer.advance();
        lexer
    }

    /// Empty at the end, and for a byte that is not ASCII.
    pub fn token(&self) -> &'t str {
        str::from_utf8(&self.text[self.start..self.end]).unwrap_or_default()
    }

    fn skip(&self, from: usize, test: impl Fn(u8) -> bool) -> usize {
        from + self.text[from..].iter().take_while(|&&byte| test(byte)).count()
    }

    pub fn advance(&mut self) {
        let mut at = self.skip(self.end, |byte| byte.is_ascii_whitespace());
        while self.text.get(at) == Some(&b'#') {
            at = self.skip(self.skip(at, |byte| !matches!(byte, b'\n' | b'\r')), |byte| byte.is_ascii_whitespace());
        }
        self.start = at;
        (self.kind, self.end) = match self.text[at..] {
            [] => (Kind::End, at),
            [b'1'..=b'3', b'D', ..] => (Kind::Word, at + 2),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, self.number_end(at)),
            [b'.', b'.', ..] => (Kind::Symbol, at + 2),
            [byte, ..] if is_in_word(byte) => (Kind::Word, self.skip(at, is_in_word)),
            _ => (Kind::Symbol, at + 1),
        };
    }

    fn number_end(&self, start: usize) -> usize {
        let digits = |from| self.skip(from, |byte| byte.is_ascii_digit());
        let whole = digits(start);
        let end = match self.text[whole..] {
            [b'.', b'.', ..] => whole,
            [b'.', ..] => digits(whole + 1),
            _ => whole,
        };
        match self.text[end..] {
            [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
            _ => end,
        }
    }
}
