//! Errors and warnings, and their text in a log.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Source, Span};

/// Messages quote the source, so this keeps a log short whatever the source holds.
const MESSAGE_BYTES: usize = 500;

/// Boxed, so that the frames of recursive parsers stay small.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// `None` if no one place is at fault.
    pub span: Option<Span>,
}

impl Diagnostic {
    #[cold]
    pub fn error(span: impl Into<Option<Span>>, message: impl ToString) -> Box<Self> {
        Box::new(Self { severity: Severity::Error, message: message.to_string(), span: span.into() })
    }

    /// For a character that starts no token.
    #[cold]
    pub fn stray(span: Span, character: char) -> Box<Self> {
        match character {
            char::REPLACEMENT_CHARACTER => Self::error(span, "these bytes are not UTF-8, and are outside a comment"),
            _ => Self::error(span, format_args!("the character {character:?} is not allowed outside comments")),
        }
    }

    pub fn warning(span: Span, message: impl ToString) -> Self {
        Self { severity: Severity::Warning, message: message.to_string(), span: Some(span) }
    }

    /// The message and, given the source, `file:line:column` and an excerpt. It holds no control
    /// character but the newlines that end its lines.
    pub fn render(&self, source: Option<&Source>) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(shortened(&self.message)));
        if let Some((source, span)) = source.zip(self.span) {
            let (path, number) = source.locate(span.start);
            // `#line` can give any name, and the renderer leaves names as they are.
            let path = shortened(&path).replace(char::is_control, "\u{fffd}");
            let (line, range) = source.line_of(span);
            let snippet = Snippet::source(line).path(path).line_start(number as usize);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(range)));
        }
        Renderer::plain().render(&[group]) + "\n"
    }
}

fn shortened(text: &str) -> String {
    let (kept, cut) = text.split_at(text.floor_char_boundary(MESSAGE_BYTES));
    if cut.is_empty() { kept.to_owned() } else { format!("{kept}...") }
}

/// A bound on what a program may ask of the compiler's time, memory or stack.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// What is counted, in the plural.
    pub name: &'static str,
    pub most: usize,
}

impl Limit {
    #[inline]
    pub fn check(&self, count: usize, span: Span) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded(Some(span))) }
    }

    /// For a count that belongs to no one place.
    #[inline]
    pub fn check_anywhere(&self, count: usize) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded(None)) }
    }

    #[cold]
    fn exceeded(&self, span: Option<Span>) -> Box<Diagnostic> {
        Diagnostic::error(span, format_args!("over the limit of {} {}", self.most, self.name))
    }
}

/// Returns an error at a span, with a formatted message.
#[macro_export]
macro_rules! bail {
    ($span:expr, $($message:tt)+) => {
        return Err($crate::Diagnostic::error($span, format_args!($($message)+)))
    };
}
