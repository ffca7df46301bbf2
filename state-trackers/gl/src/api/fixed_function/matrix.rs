//! Matrices and clip planes.

use super::{Arguments, numbered, renumber};
use crate::api::value::{Parameter, Value, many};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed_function::matrix::{MAX_STACK_DEPTH, Matrix, MatrixStack};
use crate::core::fixed_function::{MAX_PROGRAM_MATRICES, MatrixMode};
use crate::core::limits::MAX_CLIP_DISTANCES;
use crate::core::stages::Group;
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub use self::{
    clip_plane as clip_planef, clip_plane as clip_planex, frustum as frustumf, frustum as frustumx,
    get_clip_plane as get_clip_planef, get_clip_plane as get_clip_planex, load_matrixf as load_matrixd,
    load_matrixf as load_matrixx, load_transpose_matrixf as load_transpose_matrixd, mult_matrixf as mult_matrixd,
    mult_matrixf as mult_matrixx, mult_transpose_matrixf as mult_transpose_matrixd, ortho as orthof, ortho as orthox,
    rotatef as rotated, rotatef as rotatex, scalef as scaled, scalef as scalex, translatef as translated,
    translatef as translatex,
};

impl GlEnum for MatrixMode {
    #[inline]
    fn from_gl(value: u32) -> Result<Self> {
        Ok(match value {
            gl::MODELVIEW => Self::Modelview,
            gl::PROJECTION => Self::Projection,
            gl::TEXTURE => Self::Texture,
            _ => Self::Program(numbered(value, gl::MATRIX0_ARB, MAX_PROGRAM_MATRICES, "a matrix mode")? as u8),
        })
    }

    fn to_gl(self) -> u32 {
        match self {
            Self::Modelview => gl::MODELVIEW,
            Self::Projection => gl::PROJECTION,
            Self::Texture => gl::TEXTURE,
            Self::Program(index) => gl::MATRIX0_ARB + u32::from(index),
        }
    }
}

pub fn matrix_mode(context: &mut Context, mode: u32) -> Result {
    context.fixed_function.transform.matrix_mode = MatrixMode::from_gl(mode)?;
    Ok(())
}

#[inline]
pub(super) fn stack(context: &mut Context) -> Result<(&mut MatrixStack, Group)> {
    let (state, unit) = (&mut *context.fixed_function, context.active_unit);
    let stack = state.matrices.stack(state.transform.matrix_mode, unit);
    stack.ok_or_else(|| error!(INVALID_OPERATION, "texture unit {unit} has no matrix"))
}

#[inline]
fn replace(context: &mut Context, with: impl FnOnce(Matrix) -> Matrix) -> Result {
    let (MatrixStack { top, .. }, group) = stack(context)?;
    // What a generated stage makes use of.
    let form = |matrix: &Matrix| (matrix.is_affine(), group == Group::TEXTURING && *matrix == Matrix::IDENTITY);
    let before = form(top);
    *top = with(*top);
    if form(top) != before {
        context.regenerate();
    }
    renumber(context, group)
}

pub fn push_matrix(context: &mut Context) -> Result {
    let (stack, _) = stack(context)?;
    ensure!(stack.depth() < MAX_STACK_DEPTH, STACK_OVERFLOW, "the stack already has {MAX_STACK_DEPTH} matrices");
    stack.below.push(stack.top);
    Ok(())
}

pub fn pop_matrix(context: &mut Context) -> Result {
    let Some(saved) = stack(context)?.0.below.pop() else { bail!(STACK_UNDERFLOW, "the stack has only one matrix") };
    replace(context, |_| saved)
}

pub fn load_identity(context: &mut Context) -> Result {
    replace(context, |_| Matrix::IDENTITY)
}

#[inline]
fn floats<const N: usize>(values: [impl Into<Value>; N]) -> [f32; N] {
    values.map(|value| value.into().to())
}

#[inline]
fn given_matrix<T: Copy + Into<Value>>(values: In<T>) -> Result<Matrix> {
    Ok(Matrix(bytemuck::cast(floats::<16>(values.array()?))))
}

pub fn load_matrixf<T: Copy + Into<Value>>(context: &mut Context, values: In<T>) -> Result {
    let given = given_matrix(values)?;
    replace(context, |_| given)
}

pub fn load_transpose_matrixf<T: Copy + Into<Value>>(context: &mut Context, values: In<T>) -> Result {
    let given = given_matrix(values)?;
    replace(context, |_| given.transposed())
}

pub fn mult_matrixf<T: Copy + Into<Value>>(context: &mut Context, values: In<T>) -> Result {
    let given = given_matrix(values)?;
    replace(context, |top| top * given)
}

pub fn mult_transpose_matrixf<T: Copy + Into<Value>>(context: &mut Context, values: In<T>) -> Result {
    let given = given_matrix(values)?;
    replace(context, |top| top * given.transposed())
}

pub fn translatef<T: Into<Value>>(context: &mut Context, x: T, y: T, z: T) -> Result {
    replace(context, |top| top.translated(floats([x, y, z])))
}

pub fn scalef<T: Into<Value>>(context: &mut Context, x: T, y: T, z: T) -> Result {
    replace(context, |top| top.scaled(floats([x, y, z])))
}

pub fn rotatef<T: Into<Value>>(context: &mut Context, degrees: T, x: T, y: T, z: T) -> Result {
    replace(context, |top| top * Matrix::rotation(degrees.into().to(), floats([x, y, z])))
}

fn view_volume<T: Into<f64>>(sides: [[T; 2]; 3]) -> Result<[[f64; 2]; 3]> {
    let sides = sides.map(|pair| pair.map(Into::into));
    ensure!(sides.iter().all(|[low, high]| low != high), INVALID_VALUE, "the view volume is flat: {sides:?}");
    Ok(sides)
}

pub fn ortho<T: Into<f64>>(context: &mut Context, left: T, right: T, bottom: T, top: T, near: T, far: T) -> Result {
    let sides = view_volume([[left, right], [bottom, top], [near, far]])?;
    replace(context, |top| top * Matrix::orthographic(sides))
}

pub fn frustum<T: Into<f64>>(context: &mut Context, left: T, right: T, bottom: T, top: T, near: T, far: T) -> Result {
    let sides @ [_, _, [near, far]] = view_volume([[left, right], [bottom, top], [near, far]])?;
    ensure!(near > 0.0 && far > 0.0, INVALID_VALUE, "the distances are not both positive: {near} and {far}");
    replace(context, |top| top * Matrix::frustum(sides))
}

/// Gives each element as a mantissa in 16.16 and an exponent, and a bit for each that is not finite.
pub fn query_matrixx(context: &mut Context, mut mantissas: Out<super::Fixed>, mut exponents: Out<i32>) -> Result<u32> {
    let mut invalid = 0;
    for (index, &value) in stack(context)?.0.top.0.as_flattened().iter().enumerate() {
        invalid |= u32::from(!value.is_finite()) << index;
        // Mantissas as large as 16.16 allows keep every bit of a float.
        let exponent = if value.is_normal() { (value.abs().to_bits() >> 23) as i32 - 127 - 14 } else { 0 };
        mantissas.push(Value::Float((f64::from(value) / 2f64.powi(exponent)) as f32).to());
        exponents.push(exponent);
    }
    Ok(invalid)
}

/// OpenGL ES has names for only six.
pub(super) fn clip_plane_count(context: &Context) -> usize {
    if context.is_es1() { 6 } else { MAX_CLIP_DISTANCES }
}

fn plane_index(context: &Context, plane: u32) -> Result<usize> {
    numbered(plane, gl::CLIP_PLANE0, clip_plane_count(context), "a clip plane")
}

pub fn clip_plane(context: &mut Context, plane: u32, equation: impl Arguments) -> Result {
    let (index, state) = (plane_index(context, plane)?, &mut context.fixed_function);
    state.transform.clip_planes[index] =
        state.matrices.modelview.top.inverse_transpose() * equation.floats::<4>(plane)?;
    renumber(context, Group::OTHER)
}

pub fn get_clip_plane<T: Parameter>(context: &mut Context, plane: u32, out: Out<T>) -> Result {
    many(context.fixed_function.transform.clip_planes[plane_index(context, plane)?]).write(out)
}
