//! Points, stipple, fog, the alpha test, clamping and the logical operation.

use std::array::from_fn;

use tepui_pipe::{Changed, Compare, LogicOp};

use super::{Arguments, NOT_NEGATIVE, choose, numbered, regenerate, renumber};
use crate::api::pixels;
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed_function::{Clamp, FogMode, FogSource};
use crate::core::formats::ClientFormat;
use crate::core::pixels::{Footprint, PixelStore};
use crate::core::stages::Group;
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub use self::{
    alpha_func as alpha_funcx, fogf as fogfv, fogf as fogi, fogf as fogiv, fogf as fogx, fogf as fogxv,
    point_parameterf as point_parameterfv, point_parameterf as point_parameteri, point_parameterf as point_parameteriv,
    point_parameterf as point_parameterx, point_parameterf as point_parameterxv, point_size as point_sizex,
};

pub fn point_size(context: &mut Context, size: impl Into<f32>) -> Result {
    let size = size.into();
    ensure!(size > 0.0, INVALID_VALUE, "the size is not positive: {size}");
    context.fixed_function.points.size = size;
    context.invalidate(Changed::RASTER);
    renumber(context, Group::OTHER)
}

pub fn point_parameterf(context: &mut Context, name: u32, given: impl Arguments) -> Result {
    let points = &mut context.fixed_function.points;
    match name {
        gl::POINT_SIZE_MIN => points.min_size = given.float_within(name, NOT_NEGATIVE)?,
        gl::POINT_SIZE_MAX => points.max_size = given.float_within(name, NOT_NEGATIVE)?,
        gl::POINT_FADE_THRESHOLD_SIZE => points.fade_threshold = given.float_within(name, NOT_NEGATIVE)?,
        gl::POINT_DISTANCE_ATTENUATION => points.attenuation = given.floats(name)?,
        gl::POINT_SPRITE_COORD_ORIGIN => {
            let origin = given.symbol(name)?;
            ensure!(matches!(origin, gl::LOWER_LEFT | gl::UPPER_LEFT), INVALID_VALUE, "{origin} is not an origin");
            context.fixed.sprite_origin_is_lower = origin == gl::LOWER_LEFT;
        }
        _ => bad_enum!(name, "a point parameter"),
    }
    context.invalidate(Changed::RASTER);
    renumber(context, Group::OTHER)
}

pub fn fogf(context: &mut Context, name: u32, given: impl Arguments) -> Result {
    let fog = &mut context.fixed_function.fog;
    match name {
        gl::FOG_MODE => return choose(context, |state| &mut state.fog.mode, FogMode::from_gl(given.symbol(name)?)?),
        gl::FOG_COORD_SRC => {
            return choose(context, |state| &mut state.fog.source, FogSource::from_gl(given.symbol(name)?)?);
        }
        gl::FOG_DENSITY => fog.density = given.float_within(name, NOT_NEGATIVE)?,
        gl::FOG_START => fog.start = given.float(name)?,
        gl::FOG_END => fog.end = given.float(name)?,
        gl::FOG_INDEX => fog.index = given.float(name)?,
        gl::FOG_COLOR => fog.color = given.color(name)?,
        _ => bad_enum!(name, "a fog parameter"),
    }
    renumber(context, Group::OTHER)
}

pub fn alpha_func(context: &mut Context, compare: u32, reference: impl Into<f32>) -> Result {
    choose(context, |state| &mut state.alpha_test.compare, Compare::from_gl(compare)?)?;
    context.fixed_function.alpha_test.reference = reference.into();
    renumber(context, Group::OTHER)
}

pub fn clamp_color(context: &mut Context, target: u32, clamp: u32) -> Result {
    let (clamp, has_all, state) = (Clamp::from_gl(clamp)?, context.is_compatibility(), &mut *context.fixed_function);
    match target {
        gl::CLAMP_VERTEX_COLOR if has_all => state.lighting.clamp = clamp,
        gl::CLAMP_FRAGMENT_COLOR if has_all => state.fragment_clamp = clamp,
        gl::CLAMP_READ_COLOR => context.clamps_read_color = clamp.to_gl(),
        _ => bad_enum!(target, "a colour that can be clamped"),
    }
    regenerate(context, Group::FRAMEBUFFER)
}

fn stipple_footprint(store: &PixelStore) -> Result<Footprint> {
    store.for_dimensions(false).footprint(ClientFormat::new(gl::COLOR_INDEX, gl::BITMAP)?, [32, 32, 1])
}

pub fn polygon_stipple(context: &mut Context, pattern: In<u8>) -> Result {
    let Some(source) = pixels::source(context, stipple_footprint(&context.unpack)?, pattern)? else { return Ok(()) };
    let bits = source.bits(&mut context.gpu)?;
    context.fixed_function.stipple = from_fn(|y| (0..32).fold(0, |row, x| row | u32::from(bits[32 * y + x]) << x));
    renumber(context, Group::OTHER)
}

pub fn get_polygon_stipple(context: &mut Context, out: Out<u8>) -> Result {
    getn_polygon_stipple(context, i32::MAX, out)
}

pub fn getn_polygon_stipple(context: &mut Context, capacity: i32, out: Out<u8>) -> Result {
    let rows = context.fixed_function.stipple;
    let Some(sink) = pixels::sink(context, stipple_footprint(&context.pack)?, (out, pixels::capacity(capacity)))?
    else {
        return Ok(());
    };
    sink.write_bits(&mut context.gpu, |x, y| rows[y as usize] >> x & 1 != 0)
}

/// The enums are numbered by their truth tables.
pub fn logic_op(context: &mut Context, op: u32) -> Result {
    context.fixed.logic_op = LogicOp(numbered(op, gl::CLEAR, 16, "a logical operation")? as u8);
    context.invalidate(Changed::BLEND);
    Ok(())
}
