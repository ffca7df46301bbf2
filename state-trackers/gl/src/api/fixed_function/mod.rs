//! The commands of fixed-function vertex and fragment processing.

mod coordinates;
mod draw_texture;
mod fixed_point;
mod lighting;
mod matrix;
mod queries;
mod raster;
mod texturing;

pub use self::{
    coordinates::*, draw_texture::*, fixed_point::*, lighting::*, matrix::*, queries::*, raster::*, texturing::*,
};
use super::value::Value;
use crate::core::Context;
use crate::core::fixed_function::matrix::Vector;
use crate::core::fixed_function::{FixedFunction, MAX_UNITS};
use crate::core::stages::Group;
use crate::error::Result;
use crate::memory::In;

/// What a command such as `glFogf` or `glFogxv` passes for a parameter.
pub trait Arguments: Copy {
    /// Fails if the command cannot pass that many for `name`.
    fn values<const N: usize>(self, name: u32) -> Result<[Value; N]>;

    fn floats<const N: usize>(self, name: u32) -> Result<[f32; N]> {
        Ok(self.values(name)?.map(Value::to))
    }

    fn float(self, name: u32) -> Result<f32> {
        self.floats(name).map(|[value]| value)
    }

    fn float_within(self, name: u32, range: std::ops::RangeInclusive<f32>) -> Result<f32> {
        let value = self.float(name)?;
        ensure!(range.contains(&value), INVALID_VALUE, "{} cannot be {value}", crate::gl::Named(name));
        Ok(value)
    }

    fn symbol(self, name: u32) -> Result<u32> {
        self.values(name).map(|[value]| value.to::<i32>().cast_unsigned())
    }

    fn color(self, name: u32) -> Result<Vector> {
        Ok(self.values(name)?.map(Value::to_color))
    }
}

impl<T: Copy + Into<Value>> Arguments for T {
    fn values<const N: usize>(self, name: u32) -> Result<[Value; N]> {
        if N != 1 {
            bad_enum!(name, "a parameter with one value");
        }
        Ok([self.into(); N])
    }
}

impl<T: Copy + Into<Value>> Arguments for In<T> {
    fn values<const N: usize>(self, _: u32) -> Result<[Value; N]> {
        Ok(self.array()?.map(Into::into))
    }
}

const NOT_NEGATIVE: std::ops::RangeInclusive<f32> = 0.0..=f32::INFINITY;

/// Ends a command that may have changed a program's code, and these numbers.
fn regenerate(context: &mut Context, groups: Group) -> Result {
    context.regenerate();
    renumber(context, groups)
}

/// Ends a command that has changed only numbers.
fn renumber(context: &mut Context, groups: Group) -> Result {
    context.renumber(groups);
    Ok(())
}

/// Ends a command that sets something which may change code. Programs often set what is already set.
fn choose<T: PartialEq>(context: &mut Context, place: impl FnOnce(&mut FixedFunction) -> &mut T, value: T) -> Result {
    let place = place(&mut context.fixed_function);
    if *place != value {
        *place = value;
        context.regenerate();
    }
    Ok(())
}

/// Refuses, in OpenGL ES, an enum that was passed as a parameter's value and that only desktop OpenGL has.
fn known_symbol(context: &Context, name: u32, given: impl Arguments) -> Result<u32> {
    let symbol = given.symbol(name)?;
    context.version.check_enum(symbol).map(|()| symbol)
}

/// The active unit, if it has texture coordinates.
fn coordinate_unit(context: &Context) -> Result<usize> {
    let unit = context.active_unit;
    ensure!(unit < MAX_UNITS, INVALID_OPERATION, "texture unit {unit} has no coordinates");
    Ok(unit)
}

/// The `index` of an enum such as `GL_LIGHT0 + index`.
fn numbered(name: u32, first: u32, count: usize, role: &str) -> Result<usize> {
    let index = name.wrapping_sub(first) as usize;
    if index >= count {
        bad_enum!(name, role);
    }
    Ok(index)
}
