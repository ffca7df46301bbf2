//! Receives a stage's inputs, and interpolates them at other places in the pixel.
//!
//! A varying times 1/w is linear in the window, and so is 1/w. Their derivatives are taken before any lane can have
//! left, and then give the varying at any offset.

use tepui_ir::{self as ir, Input, Interpolation, Op, Place, Val};
use tepui_syntax::Result;

use super::Lowerer;
use crate::builtins::state::FRAMEBUFFER_HEIGHT;
use crate::math::{Scalars, scalar};
use crate::tree::{Conventions, ExprId, Storage, VariableId};

impl<'b> Lowerer<'b> {
    fn input(&mut self, input: Input, ty: ir::Type) -> Val<'b> {
        self.inputs.push(input);
        self.builder.param(ty)
    }

    pub(super) fn receive_inputs(&mut self) -> Result<()> {
        for &(id, ref inputs) in &self.interface.inputs {
            let (variable, mut types) = (&self.tree.variables[id], Vec::new());
            self.append_types(variable.ty, &mut types)?;
            let receive = |(input, ty): (&Option<Input>, _)| match *input {
                Some(input) => self.input(input, ty),
                None => self.builder.constant(ty, 0),
            };
            let mut values: Scalars = inputs.iter().zip(types).map(receive).collect();
            if let Some(conventions) = variable.conventions {
                self.follow_conventions(conventions, &mut values)?;
            }
            match (variable.storage, variable.interpolation) {
                (Storage::Resampled(_), Interpolation::Linear(Place::Center)) => {
                    self.store_slopes(id, &values, self.builder.f32(1.0))
                }
                (Storage::Resampled(_), Interpolation::SMOOTH) => {
                    let weight = self.input(Input::FragCoord(3), ir::Type::F32);
                    self.store_slopes(id, &values, weight);
                }
                _ => self.initialise(id, values)?,
            }
        }
        Ok(())
    }

    fn follow_conventions(&mut self, conventions: Conventions, position: &mut [Val<'b>]) -> Result<()> {
        if conventions.origin_upper_left {
            let height =
                self.tree.stored_in(Storage::Uniform).find(|(_, uniform)| &*uniform.name == FRAMEBUFFER_HEIGHT);
            position[1] = self.read(height.expect("it is declared with the conventions").0)?[0] - position[1];
        }
        if conventions.pixel_center_integer {
            position[..2].iter_mut().for_each(|coordinate| *coordinate = *coordinate - 0.5);
        }
        Ok(())
    }

    /// Three floats for the weight, and then for each weighted scalar: itself, and its change along x and y.
    fn slopes(&mut self, id: VariableId) -> ir::Variable {
        let length = 3 * (1 + self.tree.types.scalars(self.tree.variables[id].ty));
        *self.slopes.entry(id).or_insert_with(|| self.builder.variable(ir::Type::F32, length))
    }

    fn store_slopes(&mut self, id: VariableId, values: &[Val<'b>], weight: Val<'b>) {
        let (builder, slopes) = (self.builder, self.slopes(id));
        let weighted = [weight].into_iter().chain(values.iter().map(|&value| value * weight));
        let with_slopes =
            weighted.flat_map(|x| [x, scalar::derivative(Op::DerivativeX, x), scalar::derivative(Op::DerivativeY, x)]);
        (0..).zip(with_slopes).for_each(|(at, value)| builder.set(slopes, builder.i32(at), value));
    }

    #[inline(never)]
    pub(super) fn interpolate(&mut self, id: VariableId, offset: ExprId) -> Result<Scalars<'b>> {
        let (builder, slopes, offset) = (self.builder, self.slopes(id), self.value(offset)?);
        let count = self.tree.types.scalars(self.tree.variables[id].ty) as i32;
        self.charge(8 * count as usize)?;
        let get = |at: i32| builder.get(slopes, builder.i32(at));
        let moved = |number: i32| get(3 * number) + get(3 * number + 1) * offset[0] + get(3 * number + 2) * offset[1];
        let scale = 1.0 / moved(0);
        Ok((1..=count).map(|number| moved(number) * scale).collect())
    }
}
