//! Calls of functions and constructors.

use tepui_syntax::{Diagnostic, Punct, Result, Span, bail};

use super::scope::Binding;
use super::specifier::Specifier;
use super::{Name, Parser, TypeList};
use crate::builtins::{self, Callee};
use crate::tree::{Direction, ExprId, ExprKind, ExprList, FunctionId};
use crate::types::{Holds, Shape, Type};
use crate::version::Feature;

impl Parser<'_> {
    fn arguments(&mut self) -> Result<ExprList> {
        let mut arguments = ExprList::new();
        if !self.eat_empty_list() {
            self.expect(Punct::LeftParen)?;
            while arguments.is_empty() || self.eat(Punct::Comma) {
                arguments.push(self.nested(Self::assignment)?);
            }
            self.expect(Punct::RightParen)?;
        }
        Ok(arguments)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, name: Name) -> Result<ExprId> {
        let arguments = self.arguments()?;
        self.resolve_call(name, arguments)
    }

    #[inline(never)]
    fn resolve_call(&mut self, name: Name, arguments: ExprList) -> Result<ExprId> {
        let (text, span) = (self.text(name), self.since(name.span));
        let key = (name.symbol, arguments.iter().map(|&argument| self.ty(argument)).collect::<TypeList>());
        if self.scopes.get(name.symbol).is_some_and(|binding| binding != Binding::Function) {
            bail!(name.span, "`{text}` is not a function here");
        }
        if let Some(&function) = self.overloads.get(&key) {
            return self.call_function(function, arguments, span);
        }
        let Some((callee, ty, availability)) = builtins::resolve(text, &key.1, &self.language) else {
            return Err(self.no_overload(name, &key.1));
        };
        self.note_use(availability, name);
        let kind = match callee {
            Callee::Function(overload) => {
                for &output in &arguments[overload.inputs()..] {
                    self.mark_written(output)?;
                }
                ExprKind::BuiltIn(overload, arguments)
            }
            Callee::Texture(lookup) => {
                if let Some(offset) = lookup.offset_argument() {
                    self.check_texel_offset(arguments[offset])?;
                }
                ExprKind::Texture(lookup, arguments)
            }
        };
        self.add(kind, ty, span)
    }

    #[cold]
    fn no_overload(&self, name: Name, types: &[Type]) -> Box<Diagnostic> {
        let text = self.text(name);
        let message = if self.scopes.get(name.symbol).is_some() || builtins::is_function(text, &self.language) {
            let types: Vec<String> = types.iter().take(32).map(|&ty| self.type_name(ty)).collect();
            format!("no form of `{text}` takes ({})", types.join(", "))
        } else {
            format!("the function `{text}` is not declared")
        };
        Diagnostic::error(name.span, message)
    }

    fn call_function(&mut self, id: FunctionId, arguments: ExprList, span: Span) -> Result<ExprId> {
        for (number, &argument) in arguments.iter().enumerate() {
            if self.tree.functions[id].parameters[number].direction != Direction::In {
                self.mark_written(argument)?;
            }
        }
        if let Some(caller) = self.enclosing.function {
            self.tree.functions[caller].calls.push((id, span));
        }
        self.add(ExprKind::Call(id, arguments), self.tree.functions[id].result, span)
    }

    fn check_texel_offset(&self, offset: ExprId) -> Result<()> {
        let (least, most) = (self.limits.min_program_texel_offset, self.limits.max_program_texel_offset);
        let in_range = |bits: &u32| (least..=most).contains(&bits.cast_signed());
        if !self.tree.constant(offset).is_some_and(|scalars| scalars.iter().all(in_range)) {
            bail!(self.span(offset), "a texel offset must be constant, and from {least} to {most}");
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn constructor(&mut self) -> Result<ExprId> {
        let specifier = self.specifier()?;
        let arguments = self.arguments()?;
        self.construct(specifier, arguments)
    }

    #[inline(never)]
    fn construct(&mut self, specifier: Specifier, arguments: ExprList) -> Result<ExprId> {
        let span = self.since(specifier.span);
        if arguments.is_empty() {
            bail!(span, "a constructor needs arguments");
        }
        let mut ty = specifier.ty;
        if specifier.unsized_array {
            ty = self.tree.types.array_of(ty, arguments.len() as u32, span)?;
        }
        if ty == Type::Void || self.tree.types.holds(ty, Holds::SAMPLER) {
            bail!(specifier.span, "`{}` has no constructor", self.type_name(ty));
        }
        match (ty.shape(), self.tree.types.split_array(ty)) {
            (Some(shape), _) => self.check_components(shape, &arguments, span)?,
            (_, (element, Some(length))) => {
                self.require(Feature::ARRAY_VALUES, span)?;
                self.check_parts(ty, std::iter::repeat_n(element, length as usize), &arguments, span)?;
            }
            _ => self.check_parts(ty, self.tree.types.fields(ty).iter().map(|field| field.ty), &arguments, span)?,
        }
        self.add(ExprKind::Construct(arguments), ty, span)
    }

    /// The arguments for a structure or an array.
    fn check_parts(
        &self,
        ty: Type,
        parts: impl ExactSizeIterator<Item = Type>,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<()> {
        if parts.len() != arguments.len() {
            bail!(span, "`{}` takes {} argument(s), not {}", self.type_name(ty), parts.len(), arguments.len());
        }
        for (part, &argument) in parts.zip(arguments) {
            if part != self.ty(argument) {
                let (wanted, given) = (self.type_name(part), self.type_name(self.ty(argument)));
                bail!(self.span(argument), "expected `{wanted}`, found `{given}`");
            }
        }
        Ok(())
    }

    /// The arguments for a scalar, a vector or a matrix.
    fn check_components(&self, shape: Shape, arguments: &[ExprId], span: Span) -> Result<()> {
        let name = || self.type_name(shape.into());
        let mut given = 0;
        for &argument in arguments {
            let Some(part) = self.ty(argument).shape() else {
                bail!(self.span(argument), "`{}` cannot be made from `{}`", name(), self.type_name(self.ty(argument)));
            };
            let from_matrix = shape.is_matrix() && part.is_matrix();
            if arguments.len() == 1 && (part.is_scalar() || from_matrix) {
                return Ok(());
            }
            if from_matrix {
                bail!(span, "a matrix that is made from a matrix takes no other argument");
            }
            if given >= shape.components() {
                bail!(self.span(argument), "`{}` has no room for this argument", name());
            }
            given += part.components();
        }
        if given < shape.components() {
            bail!(span, "`{}` needs {} components, not {given}", name(), shape.components());
        }
        Ok(())
    }
}
