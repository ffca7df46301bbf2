//! Where a value is, so that part of it can be read or written without touching the rest.

use tepui_ir::{self as ir, Alu, Val};
use tepui_syntax::Result;

use super::Lowerer;
use super::uniform::Uniform;
use crate::math::{self, Scalars, scalar};
use crate::tree::{Components, ExprId, ExprKind, Storage};
use crate::types::layout::Offset;
use crate::types::{Holds, Type};

#[derive(Clone)]
pub enum Place<'b> {
    Values(Scalars<'b>),
    /// From index `at` of an IR variable, whose elements have the type `ty`.
    Memory {
        variable: ir::Variable,
        ty: ir::Type,
        at: Val<'b>,
    },
    Uniform(Uniform<'b>),
    /// Components of a vector of this type.
    Swizzle(Box<Place<'b>>, Type, Components),
    /// One of the equal parts of a value of this type. Selects are faster than indexed memory for the parts of a
    /// vector or a matrix, and leave it free to be promoted.
    Choice(Box<Place<'b>>, Type, Val<'b>),
}

/// `start + count * stride`, in no more instructions than it needs.
pub fn advance<'b>(start: Val<'b>, count: Val<'b>, stride: u32) -> Val<'b> {
    let distance = match stride {
        0 => return start,
        1 => count,
        _ => count * stride,
    };
    match (start.constant(), distance.constant()) {
        (_, Some(0)) => start,
        (Some(0), _) => distance,
        _ => start + distance,
    }
}

pub fn plus(start: Val, distance: u32) -> Val {
    advance(start, start.like(distance), 1)
}

impl<'b> Lowerer<'b> {
    pub(super) fn place(&mut self, expr: ExprId) -> Result<Place<'b>> {
        let tree = self.tree;
        self.charge(1)?;
        Ok(match tree.exprs[expr].kind {
            ExprKind::Variable(id) => self.variable(id)?,
            ExprKind::Field(base, number) => {
                let place = self.place(base)?;
                self.member(place, tree.exprs[base].ty, number)
            }
            ExprKind::Index(base, index) => {
                let (place, index) = (self.place(base)?, self.value(index)?[0]);
                self.element(place, base, index)?
            }
            ExprKind::Swizzle(base, components) => {
                Place::Swizzle(Box::new(self.place(base)?), tree.exprs[base].ty, components)
            }
            _ => Place::Values(self.value(expr)?),
        })
    }

    /// The part of type `ty` that is `count` times `stride` into a structure or an array.
    fn part(&self, place: Place<'b>, count: Val<'b>, stride: Offset, ty: Type) -> Place<'b> {
        match place {
            Place::Values(values) => {
                let start = count.constant().expect("values are chosen among") as usize * stride.scalars as usize;
                Place::Values(values[start..][..self.tree.types.scalars(ty) as usize].to_vec())
            }
            Place::Memory { variable, ty, at } => {
                Place::Memory { variable, ty, at: advance(at, count, stride.scalars) }
            }
            Place::Uniform(uniform) => Place::Uniform(uniform.moved(count, stride)),
            Place::Swizzle(..) | Place::Choice(..) => unreachable!("these are parts of vectors and matrices"),
        }
    }

    #[inline(never)]
    fn member(&self, place: Place<'b>, ty: Type, number: u32) -> Place<'b> {
        let field = &self.tree.types.fields(ty)[number as usize];
        match self.part(place, self.builder.i32(1), field.offset, field.ty) {
            Place::Uniform(uniform) => Place::Uniform(uniform.within(field)),
            other => other,
        }
    }

    #[inline(never)]
    fn element(&mut self, place: Place<'b>, base: ExprId, mut index: Val<'b>) -> Result<Place<'b>> {
        let (types, base) = (&self.tree.types, &self.tree.exprs[base]);
        let (element, length) = types.subscript(base.ty).expect("the subscript was checked");
        // No later pass knows the bounds of samplers, or of values.
        if index.constant().is_some() || types.holds(element, Holds::SAMPLER) {
            index = index.apply(Alu::UMin, length - 1);
        }
        let is_block = matches!(base.kind, ExprKind::Variable(id) if self.tree.variables[id].storage == Storage::Block);
        let stride = types.stride(element);
        Ok(match (&place, index.constant()) {
            (&Place::Uniform(uniform), _) if is_block => Place::Uniform(uniform.among(length, index)),
            (Place::Memory { .. } | Place::Values(_), Some(_)) => self.part(place, index, stride, element),
            (Place::Memory { .. } | Place::Uniform(_), _) if base.ty.is_array() => {
                self.part(place, index, stride, element)
            }
            (Place::Values(_), _) => {
                Place::Values(self.load(&Place::Choice(Box::new(place), base.ty, index), element)?)
            }
            _ => Place::Choice(Box::new(place), base.ty, index),
        })
    }

    pub(super) fn load(&mut self, place: &Place<'b>, ty: Type) -> Result<Scalars<'b>> {
        let count = self.tree.types.scalars(ty) as usize;
        self.charge(count)?;
        Ok(match *place {
            Place::Values(ref values) => values.clone(),
            Place::Memory { variable, at, .. } => self.load_memory(variable, at, ty),
            Place::Uniform(uniform) => self.load_uniform(uniform, ty)?,
            Place::Swizzle(ref base, base_ty, components) => match **base {
                Place::Memory { variable, at, .. } => {
                    let scalar = self.tree.types.subscript(base_ty).expect("a vector has components").0;
                    let get = |&component: &u8| self.load_memory(variable, plus(at, component.into()), scalar)[0];
                    components.as_slice().iter().map(get).collect()
                }
                _ => math::swizzle(&self.load(base, base_ty)?, components.as_slice()),
            },
            Place::Choice(ref base, base_ty, index) => choose(&self.load(base, base_ty)?, count, index),
        })
    }

    #[inline(never)]
    fn load_memory(&self, variable: ir::Variable, at: Val<'b>, ty: Type) -> Scalars<'b> {
        let mut values = Scalars::new();
        self.tree.types.for_each_scalar(ty, &mut |scalar| {
            let stored = self.builder.get(variable, plus(at, values.len() as u32));
            values.push(scalar::reinterpret(stored, scalar::ir_type(scalar)));
        });
        values
    }

    pub(super) fn store(&mut self, place: &Place<'b>, values: &[Val<'b>]) -> Result<()> {
        self.charge(values.len())?;
        match *place {
            Place::Memory { variable, ty, at } => {
                for (distance, &value) in (0..).zip(values) {
                    self.builder.set(variable, plus(at, distance), scalar::reinterpret(value, ty));
                }
            }
            Place::Swizzle(ref base, base_ty, components) => {
                let pairs = components.as_slice().iter().zip(values);
                if let Place::Memory { variable, ty, at } = **base {
                    for (&component, &value) in pairs {
                        self.builder.set(variable, plus(at, component.into()), scalar::reinterpret(value, ty));
                    }
                } else {
                    let mut whole = self.load(base, base_ty)?;
                    pairs.for_each(|(&component, &value)| whole[usize::from(component)] = value);
                    self.store(base, &whole)?;
                }
            }
            Place::Choice(ref base, base_ty, index) => {
                let mut whole = self.load(base, base_ty)?;
                for (number, part) in (0..).zip(whole.chunks_mut(values.len())) {
                    replace_if(index.equals(number), part, values);
                }
                self.store(base, &whole)?;
            }
            Place::Values(_) | Place::Uniform(_) => unreachable!("a variable that is written is in memory"),
        }
        Ok(())
    }
}

#[inline(never)]
fn replace_if<'b>(condition: Val<'b>, old: &mut [Val<'b>], new: &[Val<'b>]) {
    old.iter_mut().zip(new).for_each(|(old, &new)| *old = condition.select(new, *old));
}

/// The first part, if `index` is out of range.
#[inline(never)]
pub fn choose<'b>(whole: &[Val<'b>], part_size: usize, index: Val<'b>) -> Scalars<'b> {
    let mut chosen = whole[..part_size].to_vec();
    for (number, part) in (0..).zip(whole.chunks(part_size)).skip(1) {
        replace_if(index.equals(number), &mut chosen, part);
    }
    chosen
}
