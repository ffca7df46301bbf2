//! Names in expressions, and the parts that `.` and `[]` select.

use tepui_syntax::{Punct, Result, Span, bail};

use super::scope::Binding;
use super::{Name, Parser};
use crate::Stage;
use crate::builtins::variables::{self, Meaning, Special};
use crate::tree::{BinaryOp, Components, ExprId, ExprKind, Stmt, Storage, Variable, VariableId};
use crate::types::{Holds, Shape, Type};
use crate::version::Feature;

impl Parser<'_> {
    /// What a name means. A built-in variable is declared when it is first named.
    pub(super) fn binding(&mut self, name: Name) -> Result<Binding> {
        if let Some(binding) = self.scopes.get(name.symbol) {
            return Ok(binding);
        }
        let text = self.text(name);
        let found = variables::find(text, self.limits).filter(|(availability, _)| self.language.offers(*availability));
        let Some((availability, meaning)) = found else { bail!(name.span, "`{text}` is not declared") };
        self.note_use(availability, name);
        let binding = match meaning {
            Meaning::Constant(value) => Binding::Constant(Type::INT, self.store_constant([value])),
            Meaning::Variable(special) => {
                let variable = special.declare(text, &mut self.tree.types, self.limits, name.span)?;
                Binding::Variable(self.tree.variables.push(variable))
            }
        };
        self.scopes.bind_built_in(name.symbol, binding);
        Ok(binding)
    }

    #[inline(never)]
    pub(super) fn identifier(&mut self, name: Name) -> Result<ExprId> {
        match self.binding(name)? {
            Binding::Constant(ty, start) => self.add(ExprKind::Constant(start), ty, name.span),
            Binding::Variable(id) => self.use_variable(id, name.span),
            Binding::Member(id, number) => {
                let block = self.use_variable(id, name.span)?;
                let ty = self.tree.types.fields(self.ty(block))[number as usize].ty;
                self.add(ExprKind::Field(block, number), ty, name.span)
            }
            _ => bail!(name.span, "`{}` is not a variable", self.text(name)),
        }
    }

    fn use_variable(&mut self, id: VariableId, span: Span) -> Result<ExprId> {
        let variable = &mut self.tree.variables[id];
        variable.used = true;
        if let Some(function) = self.enclosing.function.filter(|_| variable.storage != Storage::Local) {
            self.tree.functions[function].globals.push(id);
        }
        let ty = variable.ty;
        self.add(ExprKind::Variable(id), ty, span)
    }

    /// The variable that `expr` is all or part of.
    fn root(&self, mut expr: ExprId) -> Option<VariableId> {
        loop {
            match self.tree.exprs[expr].kind {
                ExprKind::Variable(id) => return Some(id),
                ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => expr = base,
                _ => return None,
            }
        }
    }

    /// The variable that `expr` is the whole of.
    fn whole_variable(&self, expr: ExprId) -> Option<&Variable> {
        let ExprKind::Variable(id) = self.tree.exprs[expr].kind else { return None };
        Some(&self.tree.variables[id])
    }

    pub(super) fn check_not_whole_block(&self, expr: ExprId) -> Result<ExprId> {
        let instance = if let ExprKind::Index(base, _) = self.tree.exprs[expr].kind { base } else { expr };
        if self.whole_variable(instance).is_some_and(|variable| variable.storage == Storage::Block) {
            bail!(self.span(expr), "a block can only be used through its members");
        }
        Ok(expr)
    }

    /// Checks that `target` can be written, and records that it is.
    pub(super) fn mark_written(&mut self, target: ExprId) -> Result<()> {
        let span = self.span(target);
        let Some(id) = self.root(target) else { bail!(span, "this is not a variable, so it cannot be written") };
        let (mut part, mut elements) = (target, u32::MAX);
        while let ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) = self.tree.exprs[part].kind {
            if let ExprKind::Swizzle(_, components) = self.tree.exprs[part].kind {
                let components = components.as_slice();
                if (1..components.len()).any(|at| components[..at].contains(&components[at])) {
                    bail!(span, "a swizzle that repeats a component cannot be written");
                }
            }
            elements = match self.tree.exprs[part].kind {
                ExprKind::Index(_, index)
                    if self.ty(base) == self.tree.variables[id].ty && self.ty(base).is_array() =>
                {
                    self.integer(index).map_or(u32::MAX, |index| 1u32.rotate_left(index as u32))
                }
                _ => u32::MAX,
            };
            part = base;
        }
        let variable = &mut self.tree.variables[id];
        if variable.read_only {
            bail!(span, "this is read-only");
        }
        let rival = match variable.special.filter(|_| !variable.is_written()) {
            Some(Special::FragColor) => Some(Special::FragData),
            Some(Special::FragData) => Some(Special::FragColor),
            _ => None,
        };
        variable.written |= elements;
        if rival.and_then(|rival| self.tree.special(rival)).is_some_and(|(_, rival)| rival.is_written()) {
            bail!(span, "a shader cannot write both `gl_FragColor` and `gl_FragData`");
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn subscript(&mut self, mut base: ExprId, index: ExprId) -> Result<ExprId> {
        let (ty, span) = (self.ty(base), self.span(index));
        let Some((element, length)) = self.tree.types.subscript(ty) else {
            bail!(self.span(base), "`{}` cannot have a subscript", self.type_name(ty));
        };
        if !self.ty(index).is_integer_scalar() {
            bail!(span, "a subscript must be an integer, not `{}`", self.type_name(self.ty(index)));
        }
        match self.integer(index) {
            Some(value) if (0..length.into()).contains(&value) => {}
            Some(value) => bail!(span, "the subscript {value} is outside `{}`", self.type_name(ty)),
            None => {
                base = self.constant_as_table(base)?;
                self.check_variable_subscript(base, index)?;
            }
        }
        self.add(ExprKind::Index(base, index), element, self.since(self.span(base)))
    }

    /// A constant array becomes a global variable, so that it is not built again at each use.
    fn constant_as_table(&mut self, base: ExprId) -> Result<ExprId> {
        let (ty, span) = (self.ty(base), self.span(base));
        let (ExprKind::Constant(start), Type::Array(_)) = (&self.tree.exprs[base].kind, ty) else { return Ok(base) };
        let id = *self.tables.entry((*start, ty)).or_insert_with(|| {
            let id = self.tree.variables.push(Variable { read_only: true, ..Variable::new("", ty, Storage::Global) });
            self.tree.prologue.push(Stmt::Initialise(id, base));
            id
        });
        self.use_variable(id, span)
    }

    fn check_variable_subscript(&mut self, base: ExprId, index: ExprId) -> Result<()> {
        if self.tree.types.holds(self.ty(base), Holds::SAMPLER) {
            self.require(Feature::VARIABLE_SAMPLER_INDICES, self.span(index))?;
        }
        if !self.ty(base).is_array() {
            return Ok(());
        }
        if let Some(Variable { storage, special: None, .. }) = self.whole_variable(base)
            && matches!((storage, self.language.stage), (Storage::Block, _) | (Storage::Output, Stage::Fragment))
        {
            bail!(self.span(index), "an array of blocks or of fragment outputs needs a constant subscript");
        }
        if let Some(id) = self.root(base) {
            self.tree.variables[id].needs_memory = true;
        }
        Ok(())
    }

    /// A `.` and what follows it.
    #[inline(never)]
    pub(super) fn selection(&mut self, base: ExprId) -> Result<ExprId> {
        self.advance();
        let name = self.name()?;
        if self.peek().is(Punct::LeftParen) {
            return self.method(base, name);
        }
        let (ty, text) = (self.ty(base), self.text(name));
        let selected = match ty {
            Type::Struct(id) => {
                let struct_type = &self.tree.types.structs[id];
                struct_type
                    .field_number(text)
                    .map(|number| (ExprKind::Field(base, number), struct_type.fields[number as usize].ty))
            }
            _ => ty.shape().and_then(|shape| {
                Some((ExprKind::Swizzle(base, swizzle(text, shape)?), Type::vector(shape.scalar, text.len() as u8)))
            }),
        };
        let Some((kind, ty)) = selected else { bail!(name.span, "`{}` has no `.{text}`", self.type_name(ty)) };
        self.add(kind, ty, self.span(base).to(name.span))
    }

    fn method(&mut self, base: ExprId, name: Name) -> Result<ExprId> {
        let length = self.tree.types.split_array(self.ty(base)).1;
        let Some(length) = length.filter(|_| self.text(name) == "length" && self.eat_empty_list()) else {
            bail!(name.span, "the only method is an array's `length()`");
        };
        self.require(Feature::ARRAY_LENGTH, name.span)?;
        let span = self.since(self.span(base));
        let length = self.literal(Type::INT, length, span)?;
        if self.root(base).is_some() || self.tree.constant(base).is_some() {
            return Ok(length);
        }
        // A call or an assignment still has its effects.
        self.add(ExprKind::Binary(BinaryOp::Sequence, base, length), Type::INT, span)
    }
}

fn swizzle(text: &str, shape: Shape) -> Option<Components> {
    if shape.is_scalar() || shape.is_matrix() || text.len() > 4 {
        return None;
    }
    [b"xyzw", b"rgba", b"stpq"].into_iter().find_map(|letters| {
        let mut components = [0; 4];
        for (component, letter) in components.iter_mut().zip(text.bytes()) {
            *component = letters[..shape.rows.into()].iter().position(|&known| known == letter)? as u8;
        }
        Some(Components { numbers: components, count: text.len() as u8 })
    })
}
