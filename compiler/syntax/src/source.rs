//! Source text, and positions in it.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::ops::Range;

use elsa::FrozenVec;

use crate::{Diagnostic, Limit, Result};

pub const SOURCE_BYTES: Limit = Limit { name: "bytes of source text", most: 1 << 24 };
const INCLUDED_BYTES: Limit = Limit { name: "bytes of source text, with headers", most: 1 << 28 };
const SPLICE: &str = "\\\n";

/// A file as it was saved, as UTF-8 with no byte-order mark, whose lines end in LF. `name` is for the error.
pub fn plain_text<'a>(name: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    if matches!(
        bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..]
    ) {
        return Err(Diagnostic::error(None, format_args!("{name} is in UTF-16: save it as UTF-8")));
    }
    let text = String::from_utf8_lossy(bytes);
    Ok(if text.is_ascii() && !text.contains('\r') {
        text
    } else {
        text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n").into()
    })
}

/// A range of bytes in a [`Source`], after its continued lines were joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The smallest span that holds both.
    pub fn to(self, other: Span) -> Span {
        Span { start: self.start.min(other.start), end: self.end.max(other.end) }
    }
}

/// A source string's number and a line in it, as `__FILE__` and `__LINE__` give them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Position {
    pub file: u32,
    pub line: u32,
}

/// The strings of one translation unit as one text: valid UTF-8, with no byte-order mark, whose lines end in LF.
/// It also keeps the files that it includes, whose spans follow its own.
#[derive(Default)]
pub struct Source {
    /// The offset that spans give to its first byte.
    base: u32,
    /// By [`Position::file`]. Without them, files go by their numbers.
    names: RefCell<Vec<String>>,
    included: FrozenVec<Box<Source>>,
    written: String,
    /// `written` without its backslash-newline pairs, if it has any.
    joined: String,
    /// Where in `joined` each pair was.
    splices: Vec<u32>,
    /// The offsets in `written` where numbering restarts: at each string, and after each `#line`.
    numbering: RefCell<BTreeMap<usize, Position>>,
    newlines: OnceCell<Vec<u32>>,
}

impl Source {
    pub fn new(strings: &[&[u8]]) -> Result<Self> {
        Self::read("the shader", strings)
    }

    fn read(name: &str, strings: &[&[u8]]) -> Result<Self> {
        SOURCE_BYTES.check_anywhere(strings.iter().fold(0, |sum: usize, string| sum.saturating_add(string.len())))?;
        let mut source = Self::default();
        let mut after_return = false;
        source.numbering.get_mut().insert(0, Position { file: 0, line: 1 });
        for (file, bytes) in (0..).zip(strings).filter(|(_, bytes)| !bytes.is_empty()) {
            source.numbering.get_mut().insert(source.written.len(), Position { file, line: 1 });
            // A CRLF can be split between two strings.
            let rest = bytes.strip_prefix(b"\n").filter(|_| after_return).unwrap_or(bytes);
            after_return = bytes.ends_with(b"\r");
            // Programs often count a string's terminator in its length.
            source.written.push_str(plain_text(name, rest)?.trim_end_matches('\0'));
        }
        if source.written.contains(SPLICE) {
            for piece in source.written.split(SPLICE) {
                source.joined.push_str(piece);
                source.splices.push(source.joined.len() as u32);
            }
            source.splices.pop();
        }
        Ok(source)
    }

    /// A C file, in which a backslash continues a line even if blanks follow it.
    pub fn named(name: &str, bytes: &[u8]) -> Result<Self> {
        let mut source = Self::read(name, &[bytes])?;
        let blank_after = |(at, _)| source.written.as_bytes().get(at + 1).is_some_and(|next| b" \t".contains(next));
        if source.written.match_indices('\\').any(blank_after) {
            let lines: Vec<&str> = source.written.lines().map(|line| line.trim_end_matches([' ', '\t'])).collect();
            source = Self::read(name, &[lines.join("\n").as_bytes()])?;
        }
        source.names.get_mut().push(name.to_owned());
        Ok(source)
    }

    pub(crate) fn include(&self, name: &str, bytes: &[u8]) -> Result<&Source> {
        let last = self.included.last().unwrap_or(self);
        let base = last.base as usize + last.text().len() + 1;
        INCLUDED_BYTES.check_anywhere(base + bytes.len())?;
        Ok(self.included.push_get(Box::new(Self { base: base as u32, ..Self::named(name, bytes)? })))
    }

    pub(crate) fn base(&self) -> u32 {
        self.base
    }

    /// The name that it was opened by.
    pub(crate) fn path(&self) -> String {
        self.names.borrow().first().cloned().unwrap_or_default()
    }

    /// A [`Position::file`] for another name.
    pub(crate) fn add_name(&self, name: String) -> u32 {
        let mut names = self.names.borrow_mut();
        names.push(name);
        names.len() as u32 - 1
    }

    /// The file that holds an offset: this, or one that it includes.
    pub(crate) fn owner(&self, offset: u32) -> &Source {
        let after = self.included.partition_point(|file| file.base <= offset);
        after.checked_sub(1).map_or(self, |index| &self.included[index])
    }

    /// The file's name, or the string's number, and the line.
    pub fn locate(&self, offset: u32) -> (String, u32) {
        let owner = self.owner(offset);
        let Position { file, line } = owner.position(offset);
        (owner.names.borrow().get(file as usize).cloned().unwrap_or_else(|| file.to_string()), line)
    }

    /// What spans index.
    pub(crate) fn text(&self) -> &str {
        if self.splices.is_empty() { &self.written } else { &self.joined }
    }

    /// The first place at or after `offset` where two lines were joined.
    pub(crate) fn next_splice(&self, offset: usize) -> Option<usize> {
        self.splices.get(self.splices.partition_point(|&at| (at as usize) < offset)).map(|&at| at as usize)
    }

    fn written_offset(&self, offset: u32) -> usize {
        let offset = offset - self.base;
        offset as usize + SPLICE.len() * self.splices.partition_point(|&at| at <= offset)
    }

    /// Gives `position` to the line after the newline at `offset`.
    pub(crate) fn renumber_after(&self, offset: u32, position: Position) {
        self.numbering.borrow_mut().insert(self.written_offset(offset) + 1, position);
    }

    pub(crate) fn position(&self, offset: u32) -> Position {
        let offset = self.written_offset(offset);
        let newlines =
            self.newlines.get_or_init(|| self.written.match_indices('\n').map(|(at, _)| at as u32).collect());
        let lines_before = |offset: usize| newlines.partition_point(|&at| (at as usize) < offset) as u32;
        let numbering = self.numbering.borrow();
        let (&from, position) = numbering.range(..=offset).next_back().expect("numbering starts at offset 0");
        Position { line: position.line.wrapping_add(lines_before(offset) - lines_before(from)), ..*position }
    }

    /// The line, as it was written, where `span` starts, and the part of that line which it covers.
    pub(crate) fn line_of(&self, span: Span) -> (&str, Range<usize>) {
        let file = self.owner(span.start);
        let (start, end) = (file.written_offset(span.start), file.written_offset(span.end));
        let line_start = file.written[..start].rfind('\n').map_or(0, |at| at + 1);
        let line_end = file.written[start..].find('\n').map_or(file.written.len(), |at| start + at);
        (&file.written[line_start..line_end], start - line_start..end.min(line_end) - line_start)
    }
}
