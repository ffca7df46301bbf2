//! The commands of fixed-function vertex and fragment processing.

mod draw_texture;
mod fixed_point;
mod lighting;
mod matrix;
mod queries;
mod raster;
mod texturing;

use tepui_pipe::Changed;

pub use self::{draw_texture::*, fixed_point::*, lighting::*, matrix::*, queries::*, raster::*, texturing::*};
use super::value::Value;
use crate::core::Context;
use crate::core::fixed_function::matrix::Vector;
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

/// Ends a command that may have changed both the generated program and its numbers.
fn regenerate(context: &mut Context) -> Result {
    context.invalidate(Changed::PROGRAM | Changed::UNIFORMS);
    Ok(())
}

/// The `index` of an enum such as `GL_LIGHT0 + index`.
fn numbered(name: u32, first: u32, count: usize, role: &str) -> Result<usize> {
    let index = name.wrapping_sub(first) as usize;
    if index >= count {
        bad_enum!(name, role);
    }
    Ok(index)
}
