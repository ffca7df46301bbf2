//! Gives each array that has no size the least that its subscripts need.

use tepui_syntax::{Result, Span};

use super::{ExprKind, Storage, Tree, Variable};
use crate::types::{Field, Type, Types};

fn close(types: &mut Types, ty: Type, reach: u32) -> Result<Type> {
    match types.split_array(ty) {
        (element, Some(0)) => types.array_of(element, reach.max(1), Span::default()),
        _ => Ok(ty),
    }
}

fn settled_type(types: &mut Types, variable: &Variable) -> Result<Type> {
    let (element, length) = types.split_array(variable.ty);
    let element = match element {
        Type::Struct(id) if variable.storage == Storage::Block => {
            let (name, mut fields) = (types.structs[id].name.clone(), types.structs[id].fields.clone());
            for (number, Field { ty, .. }) in fields.iter_mut().enumerate() {
                *ty = close(types, *ty, variable.reach(1 + number))?;
            }
            Type::Struct(types.add_struct(&name, fields, Span::default())?)
        }
        _ => close(types, element, variable.reach(1))?,
    };
    match length {
        Some(0) => types.array_of(element, variable.reach(0).max(1), Span::default()),
        Some(length) => types.array_of(element, length, Span::default()),
        None => Ok(element),
    }
}

impl Tree {
    pub(super) fn settle_sizes(&mut self) -> Result<()> {
        if !self.types.has_unsized_arrays {
            return Ok(());
        }
        for block in self.blocks.values_mut().filter(|block| block.length == Some(0)) {
            let reach = block.members.iter().map(|&id| self.variables[id].reach(0)).fold(1, u32::max);
            block.members.iter().for_each(|&id| self.variables[id].extend_reach(0, reach));
            block.length = Some(reach);
        }
        for variable in self.variables.values_mut().filter(|variable| !matches!(variable.storage, Storage::Merged)) {
            variable.sized_by_use = self.types.is_unsized(variable.ty);
            variable.ty = settled_type(&mut self.types, variable)?;
        }
        for id in self.variables.keys() {
            if let Storage::Resampled(input) = self.variables[id].storage {
                self.variables[id].ty = self.variables[input].ty;
            }
        }
        // An operand comes before what picks from it.
        for id in self.exprs.keys() {
            self.exprs[id].ty = match self.exprs[id].kind {
                ExprKind::Variable(variable) | ExprKind::Interpolate(variable, _) => self.variables[variable].ty,
                ExprKind::Field(base, number) => self.types.fields(self.exprs[base].ty)[number as usize].ty,
                ExprKind::Index(base, _) => self.types.subscript(self.exprs[base].ty).expect("it was checked").0,
                _ => continue,
            };
        }
        Ok(())
    }
}
