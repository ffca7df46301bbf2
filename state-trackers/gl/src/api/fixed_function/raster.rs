//! Points, fog, the alpha test and the logical operation.

use tepui_pipe::{Changed, Compare, LogicOp};

use super::{Arguments, NOT_NEGATIVE, numbered, regenerate};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed::saturate;
use crate::core::fixed_function::FogMode;
use crate::error::Result;
use crate::gl;

pub use self::{
    alpha_func as alpha_funcx, fogf as fogfv, fogf as fogx, fogf as fogxv, point_parameterf as point_parameterfv,
    point_parameterf as point_parameterx, point_parameterf as point_parameterxv, point_size as point_sizex,
};

pub fn point_size(context: &mut Context, size: impl Into<f32>) -> Result {
    let size = size.into();
    ensure!(size > 0.0, INVALID_VALUE, "the size is not positive: {size}");
    context.fixed_function.points.size = size;
    context.invalidate(Changed::UNIFORMS);
    Ok(())
}

pub fn point_parameterf(context: &mut Context, name: u32, given: impl Arguments) -> Result {
    let points = &mut context.fixed_function.points;
    match name {
        gl::POINT_SIZE_MIN => points.min_size = given.float_within(name, NOT_NEGATIVE)?,
        gl::POINT_SIZE_MAX => points.max_size = given.float_within(name, NOT_NEGATIVE)?,
        gl::POINT_FADE_THRESHOLD_SIZE => points.fade_threshold = given.float_within(name, NOT_NEGATIVE)?,
        gl::POINT_DISTANCE_ATTENUATION => points.attenuation = given.floats(name)?,
        _ => bad_enum!(name, "a point parameter"),
    }
    regenerate(context)
}

pub fn fogf(context: &mut Context, name: u32, given: impl Arguments) -> Result {
    let fog = &mut context.fixed_function.fog;
    match name {
        gl::FOG_MODE => fog.mode = FogMode::from_gl(given.symbol(name)?)?,
        gl::FOG_DENSITY => fog.density = given.float_within(name, NOT_NEGATIVE)?,
        gl::FOG_START => fog.start = given.float(name)?,
        gl::FOG_END => fog.end = given.float(name)?,
        gl::FOG_COLOR => fog.color = given.color(name)?.map(saturate),
        _ => bad_enum!(name, "a fog parameter"),
    }
    regenerate(context)
}

pub fn alpha_func(context: &mut Context, compare: u32, reference: impl Into<f32>) -> Result {
    let test = &mut context.fixed_function.alpha_test;
    (test.compare, test.reference) = (Compare::from_gl(compare)?, saturate(reference.into()));
    regenerate(context)
}

/// The enums are numbered by their truth tables.
pub fn logic_op(context: &mut Context, op: u32) -> Result {
    context.fixed.logic_op = LogicOp(numbered(op, gl::CLEAR, 16, "a logical operation")? as u8);
    context.invalidate(Changed::BLEND);
    Ok(())
}
