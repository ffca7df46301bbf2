//! What each name means where the parser is.

use tepui_builtins::Scalar;
use tepui_syntax::{Result, Span, Symbol, Symbols, bail};

use super::Parser;
use crate::keywords::{predeclared_constant, predeclared_type};
use crate::tree::{FunctionId, VariableId};
use crate::types::{Kind, RecordId, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Variable(VariableId),
    Function(FunctionId),
    Type(Type),
    Constant(Kind, u64),
    /// The tag of a structure or a union.
    Record(RecordId),
    /// The tag of an enumeration.
    Enum(Kind),
}

/// With the depth of its scope, which is 0 for what is predeclared and 1 for the file.
type Binding = Option<(Meaning, usize)>;

pub struct Scopes {
    /// Two for each symbol: as a name, and as a tag.
    bindings: Vec<Binding>,
    /// What the open scopes have hidden.
    hidden: Vec<(usize, Binding)>,
    starts: Vec<usize>,
}

impl Scopes {
    pub fn new(symbols: &Symbols, size: Scalar) -> Self {
        let predeclared = |text| {
            let constant = || predeclared_constant(text).map(|(kind, value)| Meaning::Constant(kind, value));
            [predeclared_type(text, size).map(Meaning::Type).or_else(constant).map(|meaning| (meaning, 0)), None]
        };
        Self { bindings: symbols.texts().flat_map(predeclared).collect(), hidden: Vec::new(), starts: vec![0] }
    }

    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn open(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn close(&mut self) {
        for (slot, binding) in self.hidden.drain(self.starts.pop().expect("a scope is open")..).rev() {
            self.bindings[slot] = binding;
        }
    }

    pub fn find(&self, name: Symbol) -> Option<Meaning> {
        self.bindings[2 * name.index()].map(|(meaning, _)| meaning)
    }

    /// In the innermost scope only.
    pub fn find_here(&self, name: Symbol) -> Option<Meaning> {
        self.bindings[2 * name.index()].filter(|binding| binding.1 == self.depth()).map(|(meaning, _)| meaning)
    }

    /// With whether it belongs to the innermost scope.
    pub fn find_tag(&self, name: Symbol) -> Option<(Meaning, bool)> {
        self.bindings[2 * name.index() + 1].map(|(meaning, depth)| (meaning, depth == self.depth()))
    }

    pub fn bind(&mut self, name: Symbol, meaning: Meaning) {
        let slot = 2 * name.index() + usize::from(matches!(meaning, Meaning::Record(_) | Meaning::Enum(_)));
        let binding = (meaning, self.depth());
        self.hidden.push((slot, self.bindings[slot].replace(binding)));
    }
}

impl Parser<'_> {
    pub(super) fn declare(&mut self, name: Symbol, meaning: Meaning, span: Span) -> Result<()> {
        let agree = match (self.scopes.find_here(name), meaning) {
            (None, _) | (Some(Meaning::Function(_)), Meaning::Function(_)) => true,
            (Some(Meaning::Type(old)), Meaning::Type(new)) => self.tree.types.compatible(old.kind, new.kind),
            (Some(old), Meaning::Variable(_)) => old == meaning,
            _ => false,
        };
        if !agree {
            bail!(span, "`{}` is already declared in this scope", self.text(name));
        }
        self.scopes.bind(name, meaning);
        Ok(())
    }
}
