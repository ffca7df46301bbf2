//! Calls of functions and constructors.

use tepui_ir::Lookup as Kind;
use tepui_syntax::{Diagnostic, Punct, Result, Span, bail};

use super::scope::Binding;
use super::specifier::Specifier;
use super::{Name, Parser};
use crate::builtins::textures::{Lookup, Offsets};
use crate::builtins::{self, Callee, Resolved};
use crate::tree::{Direction, ExprId, ExprKind, ExprList, FunctionId};
use crate::types::{Holds, Shape, Type, TypeList};
use crate::version::{Feature, GPU_SHADER5};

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
    fn resolve_call(&mut self, name: Name, mut arguments: ExprList) -> Result<ExprId> {
        let (text, span) = (self.text(name), self.since(name.span));
        let key = (name.symbol, arguments.iter().map(|&argument| self.ty(argument)).collect::<TypeList>());
        if self.scopes.get(name.symbol).is_some_and(|binding| binding != Binding::Function)
            && !self.has(Feature::SEPARATE_FUNCTION_NAMES)
        {
            bail!(name.span, "`{text}` is not a function here");
        }
        if let Some(&function) = self.overloads.get(&key) {
            return self.call_function(function, arguments, span);
        }
        let is_hidden = self.has(Feature::HIDING_BUILT_INS) && self.functions_named.contains_key(&name.symbol);
        let built_in = builtins::resolve(text, &key.1, &self.tree.types, &self.language).filter(|_| !is_hidden);
        if built_in.as_ref().is_none_or(|form| form.conversions(&key.1) > 0)
            && let Some(function) = self.closest_function(name, &key.1)?
        {
            return self.call_function(function, arguments, span);
        }
        let Some(Resolved { callee, parameters, result, availability }) = built_in else {
            return Err(self.no_overload(name, &key.1));
        };
        self.note_use(availability, name);
        for (argument, ty) in arguments.iter_mut().zip(parameters) {
            *argument = self.convert(*argument, ty)?;
        }
        let kind = match callee {
            Callee::Function(overload) => {
                for &output in &arguments[overload.inputs()..] {
                    self.mark_written(output)?;
                }
                ExprKind::BuiltIn(overload, arguments)
            }
            Callee::Texture(lookup) => {
                self.check_lookup(lookup, &arguments)?;
                ExprKind::Texture(lookup, arguments)
            }
            Callee::Intrinsic(intrinsic) => return self.intrinsic(intrinsic, &arguments, span),
        };
        self.add(kind, result, span)
    }

    #[cold]
    fn no_overload(&self, name: Name, types: &[Type]) -> Box<Diagnostic> {
        let text = self.text(name);
        let message = if self.functions_named.contains_key(&name.symbol) || builtins::is_function(text, &self.language)
        {
            let types: Vec<String> = types.iter().take(32).map(|&ty| self.type_name(ty)).collect();
            format!("no form of `{text}` takes ({})", types.join(", "))
        } else {
            format!("the function `{text}` is not declared")
        };
        Diagnostic::error(name.span, message)
    }

    fn call_function(&mut self, id: FunctionId, mut arguments: ExprList, span: Span) -> Result<ExprId> {
        for (number, argument) in arguments.iter_mut().enumerate() {
            let parameter = self.tree.functions[id].parameters[number];
            match parameter.direction {
                Direction::In => *argument = self.convert(*argument, self.tree.variables[parameter.variable].ty)?,
                _ => self.mark_written(*argument)?,
            }
        }
        self.uses().calls.push((id, span));
        self.add(ExprKind::Call(id, arguments), self.tree.functions[id].result, span)
    }

    /// Checks the arguments that must be constant.
    fn check_lookup(&self, lookup: Lookup, arguments: &[ExprId]) -> Result<()> {
        let check = |at: Option<usize>, what: &str, (least, most): (i32, i32), can_vary: bool| {
            let Some(&argument) = at.and_then(|at| arguments.get(at)) else { return Ok(()) };
            let in_range = |bits: &u32| (least..=most).contains(&bits.cast_signed());
            if !self.tree.constant(argument).map_or(can_vary, |scalars| scalars.iter().all(in_range)) {
                bail!(self.span(argument), "{what} must be constant, and from {least} to {most}");
            }
            Ok(())
        };
        let (limits, is_gather) = (self.limits, lookup.kind == Kind::Gather);
        let range = match is_gather {
            true => (limits.min_program_texture_gather_offset, limits.max_program_texture_gather_offset),
            false => (limits.min_program_texel_offset, limits.max_program_texel_offset),
        };
        let can_vary = is_gather && lookup.offsets == Offsets::One && self.language.offers(GPU_SHADER5);
        check(lookup.offset_argument(), "a texel offset", range, can_vary)?;
        check(lookup.component_argument(), "the component to gather", (0, 3), false)
    }

    #[inline(never)]
    pub(super) fn constructor(&mut self) -> Result<ExprId> {
        let specifier = self.specifier()?;
        let arguments = self.arguments()?;
        self.construct(specifier, arguments)
    }

    #[inline(never)]
    fn construct(&mut self, specifier: Specifier, mut arguments: ExprList) -> Result<ExprId> {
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
                self.check_parts(ty, std::iter::repeat_n(element, length as usize), &mut arguments, span)?;
            }
            _ => {
                let parts: TypeList = self.tree.types.fields(ty).iter().map(|field| field.ty).collect();
                self.check_parts(ty, parts.into_iter(), &mut arguments, span)?;
            }
        }
        self.add(ExprKind::Construct(arguments), ty, span)
    }

    /// The arguments for a structure or an array.
    fn check_parts(
        &mut self,
        ty: Type,
        parts: impl ExactSizeIterator<Item = Type>,
        arguments: &mut [ExprId],
        span: Span,
    ) -> Result<()> {
        if parts.len() != arguments.len() {
            bail!(span, "`{}` takes {} argument(s), not {}", self.type_name(ty), parts.len(), arguments.len());
        }
        for (part, slot) in parts.zip(arguments) {
            let argument = self.convert(*slot, part)?;
            *slot = argument;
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
            if from_matrix {
                self.require(Feature::MATRICES_FROM_MATRICES, span)?;
            }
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
