//! Matrices and clip planes.

use tepui_pipe::{Changed, float_mode};

use super::{Arguments, numbered};
use crate::api::value::{Parameter, Value, many};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed_function::matrix::{MAX_STACK_DEPTH, Matrix, MatrixStack};
use crate::core::fixed_function::{MAX_CLIP_PLANES, MatrixMode};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub use self::{
    clip_planef as clip_planex, frustumf as frustumx, get_clip_planef as get_clip_planex, load_matrixf as load_matrixx,
    mult_matrixf as mult_matrixx, orthof as orthox, rotatef as rotatex, scalef as scalex, translatef as translatex,
};

pub fn matrix_mode(context: &mut Context, mode: u32) -> Result {
    context.fixed_function.matrix_mode = MatrixMode::from_gl(mode)?;
    Ok(())
}

fn stack(context: &mut Context) -> &mut MatrixStack {
    context.fixed_function.current_stack(context.active_unit)
}

fn replace(context: &mut Context, with: impl FnOnce(Matrix) -> Matrix) -> Result {
    let _mode = float_mode::Guard::new();
    let top = &mut stack(context).top;
    let form = top.form();
    *top = with(*top);
    let code = if top.form() == form { Changed::empty() } else { Changed::PROGRAM };
    context.invalidate(Changed::UNIFORMS | code);
    Ok(())
}

pub fn push_matrix(context: &mut Context) -> Result {
    let stack = stack(context);
    ensure!(stack.depth() < MAX_STACK_DEPTH, STACK_OVERFLOW, "the stack already has {MAX_STACK_DEPTH} matrices");
    stack.below.push(stack.top);
    Ok(())
}

pub fn pop_matrix(context: &mut Context) -> Result {
    let Some(saved) = stack(context).below.pop() else { bail!(STACK_UNDERFLOW, "the stack has only one matrix") };
    replace(context, |_| saved)
}

pub fn load_identity(context: &mut Context) -> Result {
    replace(context, |_| Matrix::IDENTITY)
}

fn given_matrix<T: Copy + Into<f32>>(values: In<T>) -> Result<Matrix> {
    let values: [T; 16] = values.array()?;
    Ok(Matrix(std::array::from_fn(|column| std::array::from_fn(|row| values[4 * column + row].into()))))
}

pub fn load_matrixf<T: Copy + Into<f32>>(context: &mut Context, values: In<T>) -> Result {
    let given = given_matrix(values)?;
    replace(context, |_| given)
}

pub fn mult_matrixf<T: Copy + Into<f32>>(context: &mut Context, values: In<T>) -> Result {
    let given = given_matrix(values)?;
    replace(context, |top| top * given)
}

pub fn translatef<T: Into<f32>>(context: &mut Context, x: T, y: T, z: T) -> Result {
    replace(context, |top| top * Matrix::translation([x, y, z].map(Into::into)))
}

pub fn scalef<T: Into<f32>>(context: &mut Context, x: T, y: T, z: T) -> Result {
    replace(context, |top| top * Matrix::scaling([x, y, z].map(Into::into)))
}

pub fn rotatef<T: Into<f32>>(context: &mut Context, degrees: T, x: T, y: T, z: T) -> Result {
    replace(context, |top| top * Matrix::rotation(degrees.into(), [x, y, z].map(Into::into)))
}

fn view_volume<T: Into<f32>>(sides: [[T; 2]; 3]) -> Result<[[f32; 2]; 3]> {
    let sides = sides.map(|pair| pair.map(Into::into));
    ensure!(sides.iter().all(|[low, high]| low != high), INVALID_VALUE, "the view volume is flat: {sides:?}");
    Ok(sides)
}

pub fn orthof<T: Into<f32>>(context: &mut Context, left: T, right: T, bottom: T, top: T, near: T, far: T) -> Result {
    let sides = view_volume([[left, right], [bottom, top], [near, far]])?;
    replace(context, |top| top * Matrix::orthographic(sides))
}

pub fn frustumf<T: Into<f32>>(context: &mut Context, left: T, right: T, bottom: T, top: T, near: T, far: T) -> Result {
    let sides @ [_, _, [near, far]] = view_volume([[left, right], [bottom, top], [near, far]])?;
    ensure!(near > 0.0 && far > 0.0, INVALID_VALUE, "the distances are not both positive: {near} and {far}");
    replace(context, |top| top * Matrix::frustum(sides))
}

/// Gives each element as a mantissa in 16.16 and an exponent, and a bit for each that is not finite.
pub fn query_matrixx(context: &mut Context, mut mantissas: Out<super::Fixed>, mut exponents: Out<i32>) -> Result<u32> {
    let mut invalid = 0;
    for (index, &value) in stack(context).top.0.as_flattened().iter().enumerate() {
        invalid |= u32::from(!value.is_finite()) << index;
        // Mantissas as large as 16.16 allows keep every bit of a float.
        let exponent = if value.is_normal() { (value.abs().to_bits() >> 23) as i32 - 127 - 14 } else { 0 };
        mantissas.push(Value::Float((f64::from(value) / 2f64.powi(exponent)) as f32).to());
        exponents.push(exponent);
    }
    Ok(invalid)
}

fn plane_index(plane: u32) -> Result<usize> {
    numbered(plane, gl::CLIP_PLANE0, MAX_CLIP_PLANES, "a clip plane")
}

pub fn clip_planef(context: &mut Context, plane: u32, equation: impl Arguments) -> Result {
    let (index, state, _mode) = (plane_index(plane)?, &mut context.fixed_function, float_mode::Guard::new());
    state.clip_planes[index] = state.modelview.top.inverse_transpose() * equation.floats::<4>(plane)?;
    context.invalidate(Changed::UNIFORMS);
    Ok(())
}

pub fn get_clip_planef<T: Parameter>(context: &mut Context, plane: u32, out: Out<T>) -> Result {
    many(context.fixed_function.clip_planes[plane_index(plane)?]).write(out)
}
