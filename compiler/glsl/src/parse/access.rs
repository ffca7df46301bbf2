//! Names in expressions, and the parts that `.` and `[]` select.

use tepui_syntax::{Punct, Result, Span, bail};

use super::scope::Binding;
use super::{Name, Parser};
use crate::Stage;
use crate::builtins::variables::Special;
use crate::tree::{BinaryOp, Components, ExprId, ExprKind, Storage, Variable, VariableId};
use crate::types::{Holds, Shape, Type};
use crate::version::Feature;

impl Parser<'_> {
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
            Binding::Instance(id) => self.instance_member(id, name),
            _ => bail!(name.span, "`{}` is not a variable", self.text(name)),
        }
    }

    pub(super) fn use_variable(&mut self, id: VariableId, span: Span) -> Result<ExprId> {
        let is_whole = !self.peek().is(Punct::LeftBracket);
        let variable = &mut self.tree.variables[id];
        variable.used = true;
        if is_whole {
            variable.name_element(None);
        }
        let ty = variable.ty;
        if variable.storage != Storage::Local {
            self.uses().globals.push(id);
        }
        self.add(ExprKind::Variable(id), ty, span)
    }

    /// The variable that `expr` is the whole of.
    fn whole_variable(&self, expr: ExprId) -> Option<&Variable> {
        let ExprKind::Variable(id) = self.tree.exprs[expr].kind else { return None };
        Some(&self.tree.variables[id])
    }

    /// Refuses what can only be picked from.
    pub(super) fn check_is_value(&self, expr: ExprId) -> Result<ExprId> {
        if self.tree.types.is_unsized(self.ty(expr)) {
            bail!(self.span(expr), "an array with no size can only be used through its elements");
        }
        let instance = if let ExprKind::Index(base, _) = self.tree.exprs[expr].kind { base } else { expr };
        if self.whole_variable(instance).is_some_and(|variable| variable.storage == Storage::Block) {
            bail!(self.span(expr), "a block can only be used through its members");
        }
        Ok(expr)
    }

    /// Checks that `target` can be written, and records that it is.
    pub(super) fn mark_written(&mut self, target: ExprId) -> Result<()> {
        let span = self.span(target);
        let Some(id) = self.tree.root(target) else { bail!(span, "this is not a variable, so it cannot be written") };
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
        variable.written |= elements;
        let is_color = matches!(variable.special, None | Some(Special::FragColor | Special::FragData));
        if is_color && (variable.storage, self.language.stage) == (Storage::Output, Stage::Fragment) {
            let mut both = [*self.written_color.get_or_insert(id), id].map(|id| &self.tree.variables[id]);
            if both[0].special != both[1].special {
                both.sort_by_key(|output| &output.name);
                bail!(span, "a shader cannot write both `{}` and `{}`", both[0].name, both[1].name);
            }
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
        let value = self.integer(index);
        if let ExprKind::Variable(id) = self.tree.exprs[base].kind {
            self.tree.variables[id].name_element(value.map(|value| value as u32));
        }
        match value {
            Some(value) if (0..length.into()).contains(&value) => {}
            Some(value @ 0..) if length == 0 => self.extend_array(base, (value as u32).saturating_add(1), span)?,
            None if length == 0 => bail!(span, "an array with no size needs a constant subscript"),
            Some(value) => bail!(span, "the subscript {value} is outside `{}`", self.type_name(ty)),
            None => {
                base = self.constant_as_table(base)?;
                self.check_variable_subscript(base, index)?;
            }
        }
        self.add(ExprKind::Index(base, index), element, self.since(self.span(base)))
    }

    /// Records that an array with no size needs this many elements.
    fn extend_array(&mut self, array: ExprId, length: u32, span: Span) -> Result<()> {
        let id = self.tree.root(array).expect("only variables hold arrays with no size");
        let variable = &mut self.tree.variables[id];
        if let Some(most) = variable.special.and_then(|special| special.most_elements(self.limits))
            && length > most
        {
            bail!(span, "`{}` has at most {most} elements", variable.name);
        }
        let which = match self.tree.exprs[array].kind {
            ExprKind::Variable(_) => 0,
            ExprKind::Field(_, number) => 1 + number as usize,
            _ => 1,
        };
        variable.extend_reach(which, length);
        Ok(())
    }

    /// A constant array becomes a global variable, so that it is not built again at each use.
    fn constant_as_table(&mut self, base: ExprId) -> Result<ExprId> {
        let (ty, span) = (self.ty(base), self.span(base));
        let (ExprKind::Constant(start), Type::Array(_)) = (&self.tree.exprs[base].kind, ty) else { return Ok(base) };
        let id = *self.tables.entry((*start, ty)).or_insert_with(|| {
            let id = self.tree.variables.push(Variable {
                read_only: true,
                initialiser: Some(base),
                ..Variable::new("", ty, Storage::Global)
            });
            self.tree.prologue.push(id);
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
        match self.whole_variable(base).map(|variable| (variable.storage, variable.special, self.language.stage)) {
            Some((Storage::Block, ..)) => self.require(Feature::VARIABLE_BLOCK_INDICES, self.span(index))?,
            Some((Storage::Output, None, Stage::Fragment)) => {
                self.require(Feature::VARIABLE_OUTPUT_INDICES, self.span(index))?
            }
            _ => {}
        }
        if let Some(id) = self.tree.root(base) {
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

    /// The call of a method on something that has this length, if it is an array.
    pub(super) fn array_length(&mut self, length: Option<u32>, method: Name, start: Span) -> Result<ExprId> {
        let Some(length) = length.filter(|_| self.text(method) == "length" && self.eat_empty_list()) else {
            bail!(method.span, "the only method is an array's `length()`");
        };
        self.require(Feature::ARRAY_LENGTH, method.span)?;
        if length == 0 {
            bail!(method.span, "this array has no size yet");
        }
        self.literal(Type::INT, length, self.since(start))
    }

    fn method(&mut self, base: ExprId, name: Name) -> Result<ExprId> {
        let length = self.array_length(self.tree.types.split_array(self.ty(base)).1, name, self.span(base))?;
        let span = self.span(length);
        if self.tree.root(base).is_some() || self.tree.constant(base).is_some() {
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
