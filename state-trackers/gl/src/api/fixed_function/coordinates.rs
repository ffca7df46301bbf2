//! The generation of texture coordinates.

use std::ops::Range;

use super::{Arguments, choose, coordinate_unit, known_symbol, numbered, renumber};
use crate::api::value::{Parameter, many, one};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed_function::texturing::TexGen;
use crate::core::stages::Group;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub use self::{
    get_tex_genfv as get_tex_gendv, get_tex_genfv as get_tex_geniv, get_tex_genfv as get_tex_genxv,
    tex_genf as tex_gend, tex_genf as tex_gendv, tex_genf as tex_genfv, tex_genf as tex_geni, tex_genf as tex_geniv,
    tex_genf as tex_genx, tex_genf as tex_genxv,
};

/// Which of s, t, r and q an enum means.
fn coordinates(name: u32) -> Result<Range<usize>> {
    if name == gl::TEXTURE_GEN_STR_OES {
        return Ok(0..3);
    }
    numbered(name, gl::S, 4, "a texture coordinate").map(|coord| coord..coord + 1)
}

pub fn tex_genf(context: &mut Context, coord: u32, name: u32, given: impl Arguments) -> Result {
    let (unit, coords) = (coordinate_unit(context)?, coordinates(coord)?);
    let state = &mut *context.fixed_function;
    match name {
        gl::OBJECT_PLANE => state.coordinates[unit].object_planes[coords].fill(given.floats(name)?),
        gl::EYE_PLANE => {
            let plane = state.matrices.modelview.top.inverse_transpose() * given.floats::<4>(name)?;
            state.coordinates[unit].eye_planes[coords].fill(plane);
        }
        gl::TEXTURE_GEN_MODE => {
            let (mut modes, mode) =
                (state.coordinates[unit].modes, TexGen::from_gl(known_symbol(context, name, given)?)?);
            let defined = match mode {
                TexGen::SphereMap => 2,
                TexGen::NormalMap | TexGen::ReflectionMap => 3,
                TexGen::ObjectLinear | TexGen::EyeLinear => 4,
            };
            if coords.end > defined {
                bad_enum!(mode.to_gl(), "a way to generate this coordinate");
            }
            modes[coords].fill(mode);
            choose(context, |state| &mut state.coordinates[unit].modes, modes)?;
        }
        _ => bad_enum!(name, "a parameter of coordinate generation"),
    }
    renumber(context, Group::TEXTURING)
}

pub fn get_tex_genfv<T: Parameter>(context: &mut Context, coord: u32, name: u32, out: Out<T>) -> Result {
    let (unit, coord) = (&context.fixed_function.coordinates[coordinate_unit(context)?], coordinates(coord)?.start);
    match name {
        gl::OBJECT_PLANE => many(unit.object_planes[coord]),
        gl::EYE_PLANE => many(unit.eye_planes[coord]),
        gl::TEXTURE_GEN_MODE => one(unit.modes[coord].to_gl()),
        _ => bad_enum!(name, "a parameter of coordinate generation"),
    }
    .write(out)
}
