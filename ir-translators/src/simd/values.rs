//! The registers that hold each value.

use tepui_ir::{Type, Value};
use tepui_opt::Class;
use tepui_x86::{Form, Inst, Reg, View, forms};

use super::SimdTranslator;
use super::leaf::{Leaf, Mask};
use super::plan::{SCALAR, VECTOR};

/// The forms that a value has. A scalar `bool` is 0 or 1, and a scalar `i32` is zero-extended.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub scalar: Option<Reg>,
    /// Only a `bool` is ever inverted.
    pub vector: Option<Mask>,
    /// The second vector of a double.
    pub upper: Option<Reg>,
    /// `scalar`, extended with its sign.
    pub extended: Option<Reg>,
}

impl<L: Leaf> SimdTranslator<'_, L> {
    pub(super) fn op(&mut self, view: View, form: Form, sources: &[Reg]) -> Reg {
        self.asm.define(view, Inst::new(form, sources))
    }

    pub(super) fn op_with(&mut self, view: View, form: Form, sources: &[Reg], immediate: i32) -> Reg {
        self.asm.define(view, Inst::new(form, sources).immediate(immediate))
    }

    pub(super) fn copy_of(&mut self, reg: Reg) -> Reg {
        let copy = self.asm.register(reg.view);
        self.asm.copy(copy, reg);
        copy
    }

    /// Of the value's scalar form.
    pub(super) fn view(&self, value: Value) -> View {
        if self.function.ty(value) == Type::I64 { View::R64 } else { View::R32 }
    }

    pub(super) fn is_bool(&self, value: Value) -> bool {
        self.function.ty(value) == Type::Bool
    }

    pub(super) fn scalar(&mut self, value: Value) -> Reg {
        match self.plan.first_lane(value) {
            Some(bits) => self.asm.constant(self.view(value), bits),
            None => self.places[value].scalar.expect("the plan asked for a scalar"),
        }
    }

    pub(super) fn vector(&mut self, value: Value) -> Reg {
        match (self.places[value].vector, self.function.constant_of(value)) {
            (Some(place), _) => place.reg,
            (None, Some(bits)) => self.asm.splat(bits as u32),
            (None, None) => {
                let lanes = self.plan.known(value).expect("the plan asked for a vector");
                self.asm.vector(|lane| lanes[lane] as u32)
            }
        }
    }

    pub(super) fn mask(&mut self, value: Value) -> Mask {
        self.places[value].vector.unwrap_or_else(|| {
            let lanes = self.plan.known(value).expect("the plan asked for a mask");
            L::constant_mask(&mut self.asm, (0..L::LANES).map(|lane| (lanes[lane] as u32) << lane).sum()).into()
        })
    }

    pub(super) fn define_scalar(&mut self, value: Value, scalar: Reg) {
        self.define(value, Place { scalar: Some(scalar), ..Place::default() });
    }

    pub(super) fn define_vector(&mut self, value: Value, vector: impl Into<Mask>) {
        self.define(value, Place { vector: Some(vector.into()), ..Place::default() });
    }

    /// Makes, here and once, whichever needed form `place` lacks.
    pub(super) fn define(&mut self, value: Value, mut place: Place) {
        let needs = self.plan.needs(value);
        match (place.scalar, place.vector) {
            (Some(scalar), None) if needs & VECTOR != 0 && self.is_bool(value) => {
                let truth = self.op(View::R32, forms::NEG, &[scalar]);
                place.vector = Some(L::uniform_mask(&mut self.asm, truth).into());
            }
            (Some(scalar), None) if needs & VECTOR != 0 => {
                let stride = if let Class::Affine(stride) = self.plan.uniformity.class(value) { stride } else { 0 };
                let first = L::broadcast(&mut self.asm, scalar);
                place.vector = Some(self.plus_lanes(first, stride).into());
            }
            (None, Some(mask)) if needs & SCALAR != 0 && self.is_bool(value) => {
                let bits = self.bits(mask);
                place.scalar = Some(self.op_with(View::R32, forms::AND_IMMEDIATE, &[bits], 1));
            }
            (None, Some(vector)) if needs & SCALAR != 0 => place.scalar = Some(self.extract(vector.reg, 0)),
            _ => {}
        }
        let offset = place.scalar.filter(|_| self.plan.needs_extended(value));
        place.extended = offset.map(|offset| self.op(View::R64, forms::MOVSXD, &[offset]));
        self.places[value] = place;
    }
}
