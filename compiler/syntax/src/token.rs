//! Preprocessing tokens, and the table of their spellings.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::Span;

macro_rules! punctuators {
    ($($name:ident $text:literal [$($byte:literal)+],)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Punct { $($name,)+ }

        impl Punct {
            pub fn text(self) -> &'static str {
                match self { $(Self::$name => $text,)+ }
            }

            /// The longest one that `bytes` starts with.
            pub(crate) fn starting(bytes: &[u8]) -> Option<Self> {
                match bytes {
                    $([$($byte,)+ ..] => Some(Self::$name),)+
                    _ => None,
                }
            }
        }
    };
}

// Longest first.
punctuators! {
    ShlAssign "<<=" [b'<' b'<' b'='],
    ShrAssign ">>=" [b'>' b'>' b'='],
    Ellipsis "..." [b'.' b'.' b'.'],
    Shl "<<" [b'<' b'<'],
    Shr ">>" [b'>' b'>'],
    LessEqual "<=" [b'<' b'='],
    GreaterEqual ">=" [b'>' b'='],
    Equal "==" [b'=' b'='],
    NotEqual "!=" [b'!' b'='],
    AndAnd "&&" [b'&' b'&'],
    OrOr "||" [b'|' b'|'],
    XorXor "^^" [b'^' b'^'],
    Increment "++" [b'+' b'+'],
    Decrement "--" [b'-' b'-'],
    PlusAssign "+=" [b'+' b'='],
    MinusAssign "-=" [b'-' b'='],
    StarAssign "*=" [b'*' b'='],
    SlashAssign "/=" [b'/' b'='],
    PercentAssign "%=" [b'%' b'='],
    AndAssign "&=" [b'&' b'='],
    OrAssign "|=" [b'|' b'='],
    XorAssign "^=" [b'^' b'='],
    Arrow "->" [b'-' b'>'],
    HashHash "##" [b'#' b'#'],
    Hash "#" [b'#'],
    LeftParen "(" [b'('],
    RightParen ")" [b')'],
    LeftBracket "[" [b'['],
    RightBracket "]" [b']'],
    LeftBrace "{" [b'{'],
    RightBrace "}" [b'}'],
    Dot "." [b'.'],
    Comma "," [b','],
    Colon ":" [b':'],
    Semicolon ";" [b';'],
    Question "?" [b'?'],
    Assign "=" [b'='],
    Less "<" [b'<'],
    Greater ">" [b'>'],
    Plus "+" [b'+'],
    Minus "-" [b'-'],
    Star "*" [b'*'],
    Slash "/" [b'/'],
    Percent "%" [b'%'],
    And "&" [b'&'],
    Or "|" [b'|'],
    Xor "^" [b'^'],
    Not "!" [b'!'],
    Tilde "~" [b'~'],
}

impl Punct {
    /// Whether it is a comparison, `&&` or `||`.
    pub fn gives_truth(self) -> bool {
        matches!(self.precedence(), Some(1..=3 | 7 | 8))
    }

    /// How tightly it binds as a binary operator; higher is tighter.
    #[inline]
    pub fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::Star | Self::Slash | Self::Percent => 11,
            Self::Plus | Self::Minus => 10,
            Self::Shl | Self::Shr => 9,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 8,
            Self::Equal | Self::NotEqual => 7,
            Self::And => 6,
            Self::Xor => 5,
            Self::Or => 4,
            Self::AndAnd => 3,
            Self::XorXor => 2,
            Self::OrOr => 1,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word(Symbol),
    /// Anything that starts like a number. The front end reads its value.
    Number(Symbol),
    /// A string or a character constant, with its quotes and escapes. Only C has them.
    Quoted(Symbol),
    Punct(Punct),
    /// A character that no token has. It is an error only if it reaches the parser.
    Stray(char),
    /// The end of a directive, or of the text.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// For a token from a macro's body, where the macro was used.
    pub span: Span,
    pub(crate) after_space: bool,
    /// It named a macro during that macro's own expansion, so it is never replaced.
    pub(crate) frozen: bool,
}

impl Token {
    pub(crate) fn new(kind: TokenKind, span: Span) -> Self {
        Self { kind, span, after_space: false, frozen: false }
    }

    #[inline]
    pub fn is(&self, punct: Punct) -> bool {
        self.kind == TokenKind::Punct(punct)
    }
}

/// A spelling. Symbols are numbered densely, so that they can index tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(u32);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub struct Symbols<'a> {
    by_text: FxHashMap<Cow<'a, str>, Symbol>,
    texts: Vec<Cow<'a, str>>,
}

impl<'a> Symbols<'a> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        let by_text = FxHashMap::with_capacity_and_hasher(capacity, Default::default());
        Self { by_text, texts: Vec::with_capacity(capacity) }
    }

    pub(crate) fn intern(&mut self, text: impl Into<Cow<'a, str>>) -> Symbol {
        *self.by_text.entry(text.into()).or_insert_with_key(|text| {
            self.texts.push(text.clone());
            Symbol(self.texts.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.texts[symbol.index()]
    }

    /// Every spelling, by [`Symbol::index`].
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &str> {
        self.texts.iter().map(|text| &**text)
    }

    /// How a token is written; nothing for the end.
    pub fn spell(&self, kind: TokenKind) -> Cow<'_, str> {
        match kind {
            TokenKind::Word(symbol) | TokenKind::Number(symbol) | TokenKind::Quoted(symbol) => self.text(symbol).into(),
            TokenKind::Punct(punct) => punct.text().into(),
            TokenKind::Stray(character) => character.to_string().into(),
            TokenKind::End => "".into(),
        }
    }
}
