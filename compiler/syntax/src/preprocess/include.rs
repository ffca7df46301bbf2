//! Finds and opens headers.

use std::path::{Component, Path, PathBuf};

use super::Preprocessor;
use crate::lexer::Lexer;
use crate::{Limit, Punct, Result, Source, Span, Token, TokenKind, bail};

const DEPTH: Limit = Limit { name: "levels of nesting in `#include`", most: 200 };

#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    source: &'a Source,
    /// It has said `#pragma once`.
    once: bool,
}

/// The one spelling of a path by which a header is remembered.
fn key(path: &str) -> String {
    let mut plain = PathBuf::new();
    for part in Path::new(path).components().filter(|&part| part != Component::CurDir) {
        if !(part == Component::ParentDir && plain.file_name().is_some() && plain.pop()) {
            plain.push(part);
        }
    }
    plain.display().to_string()
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn include(&mut self, operands: Vec<Token>, span: Span) -> Result<()> {
        DEPTH.check(self.includers.len() + 1, span)?;
        let span = operands.last().map_or(span, |last| span.to(last.span));
        let name = self.header_name(operands, span)?;
        let Some(header) = self.find(&name)? else { bail!(span, "the header `{name}` was not found") };
        if !header.once {
            self.spend_bytes(header.source.text().len(), span)?;
            self.enter(header.source);
        }
        Ok(())
    }

    pub(super) fn enter(&mut self, source: &'a Source) {
        self.includers.push(std::mem::replace(&mut self.lexer, Lexer::new(source, true)));
    }

    pub(super) fn include_no_more(&mut self) {
        let source = self.lexer.source;
        self.headers.insert(key(&source.path()), Some(Header { source, once: true }));
    }

    pub(super) fn header_name(&mut self, mut operands: Vec<Token>, span: Span) -> Result<String> {
        if operands.first().is_some_and(|first| matches!(first.kind, TokenKind::Word(_))) {
            operands = self.expand_alone(operands, span)?;
        }
        match &operands[..] {
            [Token { kind: TokenKind::Quoted(name), .. }, ..] => {
                Ok(self.symbols().text(*name).trim_matches('"').into())
            }
            [open, name @ .., close] if open.is(Punct::Less) && close.is(Punct::Greater) => self.spelled(name, span),
            _ => bail!(span, "expected \"header\" or <header>"),
        }
    }

    pub(super) fn find(&mut self, name: &str) -> Result<Option<Header<'a>>> {
        let Some(host) = &mut self.host else { return Ok(None) };
        let beside = Path::new(&self.lexer.source.path()).with_file_name(name);
        let elsewhere = host.folders().iter().map(|folder| Path::new(folder).join(name));
        let paths: Vec<PathBuf> = [beside, name.into()].into_iter().chain(elsewhere).collect();
        for path in paths.iter().map(|path| path.display().to_string()) {
            let header = match self.headers.get(&key(&path)) {
                Some(&known) => known,
                None => {
                    let source = host.read(&path).map(|bytes| self.source.include(&path, &bytes)).transpose()?;
                    *self.headers.entry(key(&path)).or_insert(source.map(|source| Header { source, once: false }))
                }
            };
            if header.is_some() {
                return Ok(header);
            }
        }
        Ok(None)
    }
}
