//! Declarations and definitions of functions.

use tepui_syntax::{Punct, Result, Span, Symbol, bail};

use super::Parser;
use super::attribute::Attributes;
use super::declarator::Signature;
use super::scope::Meaning;
use super::specifier::Specifiers;
use crate::keywords::Storage;
use crate::tree::{Body, Function, FunctionId, Hints, Home, Linkage};
use crate::types::{Kind, SignatureId};
use crate::{AddressSpace, limits};

impl Parser<'_> {
    /// After the declarator. Returns whether a body followed.
    pub(super) fn function(
        &mut self,
        name: Symbol,
        signature: SignatureId,
        span: Span,
        specifiers: &Specifiers,
        attributes: Attributes,
    ) -> Result<bool> {
        let signature = self.signatures[signature].clone();
        if signature.params.last().is_some_and(|last| last.ty.kind == Kind::Void) {
            if self.text(name) != "printf" {
                bail!(span, "OpenCL C has no variadic functions");
            }
            return Ok(false);
        }
        if signature.result.space() != AddressSpace::Private {
            bail!(span, "a function's result cannot have an address space");
        }
        if self.text(name) == "main" {
            bail!(span, "no function can be called `main`");
        }
        let defines = self.is(Punct::LeftBrace);
        let id = self.declare_function(name, &signature, span, attributes.overloadable, defines)?;
        let function = &mut self.tree.functions[id];
        function.is_kernel |= specifiers.is_kernel;
        if specifiers.storage == Some(Storage::Static) {
            function.linkage = Linkage::Internal;
        } else if function.linkage == Linkage::External && (specifiers.is_inline || attributes.weak) {
            function.linkage = Linkage::Weak;
        }
        if !function.is_kernel && !attributes.hints.spellings.is_empty() {
            bail!(span, "only a kernel can have the attribute `{}`", attributes.hints.spellings[0]);
        }
        if !attributes.hints.spellings.is_empty() {
            function.hints = attributes.hints;
        }
        if function.is_kernel && (function.result != Kind::Void || function.linkage == Linkage::Internal) {
            bail!(span, "a kernel must return `void`, and cannot be `static`");
        }
        if defines {
            self.function_body(id, name, &signature, span)?;
        }
        Ok(defines)
    }

    /// Finds an earlier declaration, or adds one.
    fn declare_function(
        &mut self,
        name: Symbol,
        signature: &Signature,
        span: Span,
        is_overloadable: bool,
        defines: bool,
    ) -> Result<FunctionId> {
        let newest = match self.linked.get(&name) {
            Some(&Meaning::Function(id)) => Some(id),
            Some(_) => bail!(span, "`{}` was declared before as a variable", self.text(name)),
            None => None,
        };
        let (result, params): (Kind, Vec<Kind>) =
            (signature.result.kind, signature.params.iter().map(|param| param.ty.kind).collect());
        let types = &self.tree.types;
        for (count, id) in self.overloads(newest).collect::<Vec<_>>().into_iter().enumerate() {
            limits::OVERLOADS.check(count + 2, span)?;
            let old = &self.tree.functions[id];
            let same = old.params.len() == params.len()
                && old.params.iter().zip(&params).all(|(&old, &new)| types.compatible(old, new));
            if same && types.compatible(old.result, result) {
                if defines {
                    self.tree.functions[id].span = span;
                }
                self.declare(name, Meaning::Function(newest.unwrap_or(id)), span)?;
                return Ok(id);
            }
            if same || !is_overloadable && !old.is_overloadable {
                bail!(span, "`{}` was declared before with another type", self.text(name));
            }
        }
        let mut link_name = self.text(name).to_owned();
        if is_overloadable {
            link_name += &format!("({})", params.iter().map(|&kind| types.spell(kind)).collect::<Vec<_>>().join(", "));
        }
        let id = self.tree.functions.push(Function {
            name: link_name,
            span,
            result,
            params,
            linkage: Linkage::External,
            is_kernel: false,
            hints: Hints::default(),
            sibling: newest,
            is_overloadable,
            body: None,
        });
        self.linked.insert(name, Meaning::Function(id));
        self.declare(name, Meaning::Function(id), span)?;
        Ok(id)
    }

    pub(super) fn overloads(&self, newest: Option<FunctionId>) -> impl Iterator<Item = FunctionId> {
        std::iter::successors(newest, |&id| self.tree.functions[id].sibling)
    }

    fn function_body(&mut self, id: FunctionId, name: Symbol, signature: &Signature, span: Span) -> Result<()> {
        if self.function.is_some() || self.scopes.depth() > 1 {
            bail!(span, "a function cannot be defined inside another");
        }
        if self.tree.functions[id].body.is_some() {
            bail!(span, "`{}` is already defined", self.text(name));
        }
        if signature.result.kind != Kind::Void {
            self.complete(signature.result, span)?;
        }
        self.function = Some((id, name));
        self.scopes.open();
        let mut params = Vec::with_capacity(signature.params.len());
        for param in &signature.params {
            self.complete(param.ty, param.span)?;
            let variable = self.add_variable(param.name, param.ty, param.span, Home::Private);
            if let Some(name) = param.name {
                self.scopes.bind(name, Meaning::Variable(variable));
            }
            params.push(variable);
        }
        let interface = self.tree.functions[id].is_kernel.then(|| self.kernel_interface(signature)).transpose()?;
        let block = self.braces()?;
        self.scopes.close();
        let (labels, calls) = (self.finish_labels()?, std::mem::take(&mut self.calls));
        self.tree.functions[id].body = Some(Body { params, block, labels, calls, interface });
        self.function = None;
        Ok(())
    }
}
