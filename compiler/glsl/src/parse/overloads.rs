//! Implicit conversions, and the function that a call means when its arguments need them.

use tepui_syntax::{Result, bail};

use super::{Name, Parser};
use crate::limits;
use crate::tree::{Direction, ExprId, ExprKind, FunctionId, Parameter};
use crate::types::Type;
use crate::version::Feature;

impl Parser<'_> {
    /// `expr` as a value of this type if the language converts it, and otherwise as it is.
    pub(super) fn convert(&mut self, expr: ExprId, ty: Type) -> Result<ExprId> {
        if self.ty(expr) == ty || !self.language.converts(self.ty(expr), ty) {
            return Ok(expr);
        }
        self.add(ExprKind::Construct([expr].into_iter().collect()), ty, self.span(expr))
    }

    /// `expr`, made of the same scalars as `other` if the language converts it.
    pub(super) fn convert_like(&mut self, expr: ExprId, other: ExprId) -> Result<ExprId> {
        match self.ty(other).shape() {
            Some(shape) => self.convert(expr, self.ty(expr).made_of(shape.scalar)),
            None => Ok(expr),
        }
    }

    /// Which arguments are converted, if the function takes them all.
    fn conversions(&self, id: FunctionId, arguments: &[Type]) -> Option<Vec<bool>> {
        let parameters = &self.tree.functions[id].parameters;
        let convert = |(parameter, &given): (&Parameter, &Type)| {
            let wanted = self.tree.variables[parameter.variable].ty;
            let can_enter = parameter.direction == Direction::Out || self.language.converts(given, wanted);
            let can_leave = parameter.direction == Direction::In || self.language.converts(wanted, given);
            (can_enter && can_leave).then_some(given != wanted)
        };
        (parameters.len() == arguments.len()).then(|| parameters.iter().zip(arguments).map(convert).collect())?
    }

    /// Among the shader's own functions, none of which takes the arguments as they are.
    pub(super) fn closest_function(&self, name: Name, arguments: &[Type]) -> Result<Option<FunctionId>> {
        let Some(all) = self.functions_named.get(&name.symbol).filter(|_| self.has(Feature::CONVERSIONS)) else {
            return Ok(None);
        };
        limits::OVERLOADS.check(all.len(), name.span)?;
        let fitting: Vec<_> = all.iter().filter_map(|&id| Some((id, self.conversions(id, arguments)?))).collect();
        let Some((best, converted)) =
            fitting.iter().min_by_key(|(_, converted)| converted.iter().filter(|&&is| is).count())
        else {
            return Ok(None);
        };
        let is_beaten = |other: &Vec<bool>| {
            self.has(Feature::RANKED_OVERLOADS)
                && other != converted
                && other.iter().zip(converted).all(|(a, b)| a >= b)
        };
        if !fitting.iter().all(|(id, other)| id == best || is_beaten(other)) {
            bail!(name.span, "more than one form of `{}` takes these arguments", self.text(name));
        }
        Ok(Some(*best))
    }
}
