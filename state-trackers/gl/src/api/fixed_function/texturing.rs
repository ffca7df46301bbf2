//! Texture environments.

use super::{Arguments, choose, coordinate_unit, known_symbol, queried_color, renumber};
use crate::api::value::{Parameter, color, one};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed_function::MAX_UNITS;
use crate::core::fixed_function::texturing::{EnvMode, Function, Operand, Source};
use crate::core::stages::Group;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub use self::{
    get_tex_envfv as get_tex_enviv, get_tex_envfv as get_tex_envxv, tex_envf as tex_envfv, tex_envf as tex_envi,
    tex_envf as tex_enviv, tex_envf as tex_envx, tex_envf as tex_envxv,
};

const ALPHA: usize = 1;

/// The first number of a combiner's parameter is 0 for colour or [`ALPHA`], and the second picks an argument.
#[derive(Clone, Copy)]
enum EnvParameter {
    Mode,
    Color,
    Function(usize),
    Scale(usize),
    Source(usize, usize),
    Operand(usize, usize),
    CoordReplace,
    LodBias,
}

fn env_parameter(target: u32, name: u32) -> Result<EnvParameter> {
    let after = |first: u32| (name - first) as usize;
    Ok(match (target, name) {
        (gl::TEXTURE_ENV, gl::TEXTURE_ENV_MODE) => EnvParameter::Mode,
        (gl::TEXTURE_ENV, gl::TEXTURE_ENV_COLOR) => EnvParameter::Color,
        (gl::TEXTURE_ENV, gl::COMBINE_RGB) => EnvParameter::Function(0),
        (gl::TEXTURE_ENV, gl::COMBINE_ALPHA) => EnvParameter::Function(ALPHA),
        (gl::TEXTURE_ENV, gl::RGB_SCALE) => EnvParameter::Scale(0),
        (gl::TEXTURE_ENV, gl::ALPHA_SCALE) => EnvParameter::Scale(ALPHA),
        (gl::TEXTURE_ENV, gl::SRC0_RGB..=gl::SRC2_RGB) => EnvParameter::Source(0, after(gl::SRC0_RGB)),
        (gl::TEXTURE_ENV, gl::SRC0_ALPHA..=gl::SRC2_ALPHA) => EnvParameter::Source(ALPHA, after(gl::SRC0_ALPHA)),
        (gl::TEXTURE_ENV, gl::OPERAND0_RGB..=gl::OPERAND2_RGB) => EnvParameter::Operand(0, after(gl::OPERAND0_RGB)),
        (gl::TEXTURE_ENV, gl::OPERAND0_ALPHA..=gl::OPERAND2_ALPHA) => {
            EnvParameter::Operand(ALPHA, after(gl::OPERAND0_ALPHA))
        }
        (gl::POINT_SPRITE_OES, gl::COORD_REPLACE_OES) => EnvParameter::CoordReplace,
        (gl::TEXTURE_FILTER_CONTROL_EXT, gl::TEXTURE_LOD_BIAS_EXT) => EnvParameter::LodBias,
        (gl::TEXTURE_ENV | gl::POINT_SPRITE_OES | gl::TEXTURE_FILTER_CONTROL_EXT, _) => {
            bad_enum!(name, "a parameter of this target")
        }
        _ => bad_enum!(target, "a texture environment target"),
    })
}

impl GlEnum for Source {
    fn from_gl(value: u32) -> Result<Self> {
        Ok(match value {
            gl::TEXTURE => Self::Texture,
            gl::CONSTANT => Self::Constant,
            gl::PRIMARY_COLOR => Self::Primary,
            gl::PREVIOUS => Self::Previous,
            _ => Self::TextureOf(super::numbered(value, gl::TEXTURE0, MAX_UNITS, "a combiner's source")? as u8),
        })
    }

    fn to_gl(self) -> u32 {
        match self {
            Self::Texture => gl::TEXTURE,
            Self::Constant => gl::CONSTANT,
            Self::Primary => gl::PRIMARY_COLOR,
            Self::Previous => gl::PREVIOUS,
            Self::TextureOf(unit) => gl::TEXTURE0 + u32::from(unit),
        }
    }
}

pub fn tex_envf(context: &mut Context, target: u32, name: u32, given: impl Arguments) -> Result {
    let (unit, parameter, symbol) = (context.active_unit, env_parameter(target, name)?, given.symbol(name)?);
    let mut combiners = context.fixed_function.environments[unit].combiners;
    match parameter {
        EnvParameter::Mode => {
            return choose(context, |state| &mut state.environments[unit].mode, EnvMode::from_gl(symbol)?);
        }
        EnvParameter::Color => {
            context.fixed_function.environments[unit].color = given.color(name)?;
            return renumber(context, Group::TEXTURING);
        }
        EnvParameter::CoordReplace => {
            let (bit, units) = (1 << coordinate_unit(context)?, context.fixed_function.points.replaced_coords);
            ensure!(symbol <= 1 || context.is_es1(), INVALID_VALUE, "{symbol} is neither true nor false");
            let units = if symbol == 0 { units & !bit } else { units | bit };
            return choose(context, |state| &mut state.points.replaced_coords, units);
        }
        EnvParameter::LodBias => {
            context.units[unit].lod_bias = given.float(name)?;
            context.invalidate_unit(unit);
            return Ok(());
        }
        EnvParameter::Function(part) => {
            let function = Function::from_gl(known_symbol(context, name, given)?)?;
            if part == ALPHA && function.is_dot() {
                bad_enum!(symbol, "a function for alpha");
            }
            combiners[part].function = function;
        }
        EnvParameter::Scale(part) => {
            let scale = given.float(name)?;
            ensure!([1.0, 2.0, 4.0].contains(&scale), INVALID_VALUE, "a scale cannot be {scale}");
            combiners[part].scale = scale as u8;
        }
        EnvParameter::Source(part, index) => combiners[part].arguments[index].0 = Source::from_gl(symbol)?,
        EnvParameter::Operand(ALPHA, _) if matches!(symbol, gl::SRC_COLOR | gl::ONE_MINUS_SRC_COLOR) => {
            bad_enum!(symbol, "an operand for alpha")
        }
        EnvParameter::Operand(part, index) => combiners[part].arguments[index].1 = Operand::from_gl(symbol)?,
    }
    choose(context, |state| &mut state.environments[unit].combiners, combiners)
}

pub fn get_tex_envfv<T: Parameter>(context: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    let unit = &context.fixed_function.environments[context.active_unit];
    match env_parameter(target, name)? {
        EnvParameter::Mode => one(unit.mode.to_gl()),
        EnvParameter::Color => color(queried_color(context, unit.color)),
        EnvParameter::Function(part) => one(unit.combiners[part].function.to_gl()),
        EnvParameter::Scale(part) => one(f32::from(unit.combiners[part].scale)),
        EnvParameter::Source(part, index) => one(unit.combiners[part].arguments[index].0.to_gl()),
        EnvParameter::Operand(part, index) => one(unit.combiners[part].arguments[index].1.to_gl()),
        EnvParameter::CoordReplace => {
            one(u32::from(context.fixed_function.points.replaced_coords >> coordinate_unit(context)? & 1))
        }
        EnvParameter::LodBias => one(context.units[context.active_unit].lod_bias),
    }
    .write(out)
}
