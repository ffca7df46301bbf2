//! What names mean, and which precisions apply, at each point of a shader.

use tepui_syntax::{Result, Symbol, bail};

use super::{Name, Parser};
use crate::tree::{BlockId, Storage, VariableId};
use crate::types::{Precision, StructId, Type};
use crate::version::{Feature, Language};
use crate::{BasicType, SamplerDim, SamplerType, Scalar, Stage};

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Variable(VariableId),
    /// A `const` variable, whose scalars start at this index of the tree's constants.
    Constant(Type, u32),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Struct(StructId),
    Function,
    /// The name of a block of uniforms, of inputs and of outputs, where that is true.
    Block([bool; 3]),
    /// The instance name of a block of inputs or outputs.
    Instance(BlockId),
}

/// A binding, with the depth of the scope that made it.
type Entry = Option<(Binding, usize)>;

/// For `float`, `int` and each sampler type.
type Precisions = [Option<Precision>; 2 + 4 * SamplerDim::ALL.len()];

pub struct Scopes {
    /// By symbol.
    entries: Vec<Entry>,
    /// What to put back as scopes close.
    hidden: Vec<(Symbol, Entry)>,
    /// For each open scope but the global one: the length of `hidden` and the precisions when it opened.
    open: Vec<(usize, Precisions)>,
    precisions: Precisions,
}

/// Its index in [`Precisions`], if it takes a precision.
fn precision_class(ty: BasicType) -> Option<usize> {
    match ty {
        BasicType::Numeric { scalar: Scalar::Bool, .. } => None,
        BasicType::Numeric { scalar, .. } => Some(usize::from(scalar.is_integer())),
        BasicType::Sampler(SamplerType { dim, scalar, shadow }) => {
            Some(2 + 4 * dim as usize + if shadow { 3 } else { scalar as usize })
        }
    }
}

pub fn takes_precision(ty: BasicType) -> bool {
    precision_class(ty).is_some()
}

impl Scopes {
    pub fn new(symbols: usize, language: &Language) -> Self {
        let for_samplers = language.has(Feature::SAMPLER_PRECISION_DEFAULTS).then_some(Precision::Low);
        let mut scopes =
            Self { entries: vec![None; symbols], hidden: Vec::new(), open: Vec::new(), precisions: [for_samplers; _] };
        scopes.precisions[..2].copy_from_slice(&match language.stage {
            Stage::Fragment => [None, Some(Precision::Medium)],
            _ => [Some(Precision::High); 2],
        });
        for dim in [SamplerDim::D2, SamplerDim::Cube] {
            let sampler = SamplerType { dim, scalar: Scalar::Float, shadow: false };
            scopes.set_precision(BasicType::Sampler(sampler), Precision::Low);
        }
        scopes
    }

    pub fn is_global(&self) -> bool {
        self.open.is_empty()
    }

    pub fn open(&mut self) {
        self.open.push((self.hidden.len(), self.precisions));
    }

    pub fn close(&mut self) {
        let (hidden, precisions) = self.open.pop().expect("a scope is open");
        self.precisions = precisions;
        for (symbol, entry) in self.hidden.drain(hidden..).rev() {
            self.entries[symbol.index()] = entry;
        }
    }

    pub fn get(&self, symbol: Symbol) -> Option<Binding> {
        self.entries[symbol.index()].map(|(binding, _)| binding)
    }

    /// What the innermost scope itself binds.
    pub fn get_local(&self, symbol: Symbol) -> Option<Binding> {
        self.entries[symbol.index()].filter(|&(_, depth)| depth == self.open.len()).map(|(binding, _)| binding)
    }

    /// Binds a name that nothing can hide, for the rest of the shader.
    pub fn bind_built_in(&mut self, symbol: Symbol, binding: Binding) {
        self.entries[symbol.index()] = Some((binding, 0));
    }

    pub fn precision(&self, ty: BasicType) -> Option<Precision> {
        self.precisions[precision_class(ty)?]
    }

    pub fn set_precision(&mut self, ty: BasicType, precision: Precision) {
        if let Some(class) = precision_class(ty) {
            self.precisions[class] = Some(precision);
        }
    }
}

impl Parser<'_> {
    /// Checks a name that the shader is about to give to something.
    pub(super) fn check_new_name(&self, name: Name) -> Result<()> {
        if self.text(name).starts_with("gl_") {
            bail!(name.span, "names that start with `gl_` are reserved");
        }
        Ok(())
    }

    pub(super) fn declare(&mut self, name: Name, binding: Binding) -> Result<()> {
        self.check_new_name(name)?;
        let depth = self.scopes.open.len();
        let old = self.scopes.entries[name.symbol.index()].replace((binding, depth));
        let overloads = |old| old == Binding::Function && binding == Binding::Function;
        if old.is_some_and(|(old, old_depth)| old_depth == depth && !overloads(old)) {
            bail!(name.span, "`{}` is already declared in this scope", self.text(name));
        }
        if depth > 0 {
            self.scopes.hidden.push((name.symbol, old));
        }
        Ok(())
    }

    /// Blocks of different storage can share a name.
    pub(super) fn declare_block(&mut self, name: Name, storage: Storage) -> Result<()> {
        let new = [Storage::Block, Storage::Input, Storage::Output].map(|each| each == storage);
        match &mut self.scopes.entries[name.symbol.index()] {
            Some((Binding::Block(old), _)) if !(0..3).any(|at| old[at] && new[at]) => {
                *old = std::array::from_fn(|at| old[at] || new[at]);
                Ok(())
            }
            _ => self.declare(name, Binding::Block(new)),
        }
    }

    pub(super) fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.open();
        let result = inner(self);
        self.scopes.close();
        result
    }
}
