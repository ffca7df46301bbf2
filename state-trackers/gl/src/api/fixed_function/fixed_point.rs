//! The fixed-point forms of commands that every kind of context has.

pub use crate::api::value::Fixed;
use crate::api::value::Value;
use crate::api::{
    clear_color, clear_depthf, depth_rangef, get::state_variable, line_width, polygon_offset, sample_coverage,
};
pub use crate::api::{
    get_tex_parameteriv as get_tex_parameterxv, tex_parameteri as tex_parameterx, tex_parameteriv as tex_parameterxv,
};
use crate::core::Context;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub fn clear_colorx(context: &mut Context, red: Fixed, green: Fixed, blue: Fixed, alpha: Fixed) -> Result {
    clear_color(context, red.into(), green.into(), blue.into(), alpha.into())
}

pub fn clear_depthx(context: &mut Context, depth: Fixed) -> Result {
    clear_depthf(context, depth.into())
}

pub fn depth_rangex(context: &mut Context, near: Fixed, far: Fixed) -> Result {
    depth_rangef(context, near.into(), far.into())
}

pub fn line_widthx(context: &mut Context, width: Fixed) -> Result {
    line_width(context, width.into())
}

pub fn polygon_offsetx(context: &mut Context, factor: Fixed, units: Fixed) -> Result {
    polygon_offset(context, factor.into(), units.into())
}

pub fn sample_coveragex(context: &mut Context, value: Fixed, invert: bool) -> Result {
    sample_coverage(context, value.into(), invert)
}

/// Whether a variable that is held unsigned is a number, which unlike an enum or a mask is scaled.
fn is_number(name: u32) -> bool {
    matches!(
        name,
        gl::SUBPIXEL_BITS..=gl::STENCIL_BITS
            | gl::SAMPLES
            | gl::PACK_ALIGNMENT
            | gl::UNPACK_ALIGNMENT
            | gl::MAX_TEXTURE_SIZE
            | gl::MAX_CUBE_MAP_TEXTURE_SIZE
            | gl::MAX_RENDERBUFFER_SIZE
            | gl::MAX_VIEWPORT_DIMS
            | gl::TEXTURE_BINDING_2D
            | gl::TEXTURE_BINDING_CUBE_MAP
            | gl::FRAMEBUFFER_BINDING
            | gl::RENDERBUFFER_BINDING
            | gl::VERTEX_ARRAY_BINDING
            | gl::ARRAY_BUFFER_BINDING..=gl::TEXTURE_COORD_ARRAY_BUFFER_BINDING
            | gl::POINT_SIZE_ARRAY_BUFFER_BINDING_OES
    )
}

pub fn get_fixedv(context: &mut Context, name: u32, out: Out<Fixed>) -> Result {
    let values = state_variable(context, name)?;
    if is_number(name) { values.map(|value| Value::Float(value.to())) } else { values }.write(out)
}
