//! Lights, materials and the shade model.

use super::{Arguments, NOT_NEGATIVE, choose, numbered, regenerate, renumber};
use crate::api::state::faces;
use crate::api::value::{Parameter, color, many, one};
use crate::core::Context;
use crate::core::fixed_function::MAX_LIGHTS;
use crate::core::fixed_function::lighting::{NO_CUTOFF, material_set};
use crate::core::fixed_function::matrix::xyz;
use crate::core::stages::Group;
use crate::core::vertex_array::set_bits;
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub use self::{
    get_lightfv as get_lightiv, get_lightfv as get_lightxv, get_materialfv as get_materialiv,
    get_materialfv as get_materialxv, light_modelf as light_modelfv, light_modelf as light_modeli,
    light_modelf as light_modeliv, light_modelf as light_modelx, light_modelf as light_modelxv, lightf as lightfv,
    lightf as lighti, lightf as lightiv, lightf as lightx, lightf as lightxv, materialf as materialfv,
    materialf as materiali, materialf as materialiv, materialf as materialx, materialf as materialxv,
};

const EXPONENTS: std::ops::RangeInclusive<f32> = 0.0..=128.0;

fn light_index(light: u32) -> Result<usize> {
    numbered(light, gl::LIGHT0, MAX_LIGHTS, "a light")
}

pub fn lightf(context: &mut Context, light: u32, name: u32, given: impl Arguments) -> Result {
    let state = &mut *context.fixed_function;
    let light = &mut state.lighting.lights[light_index(light)?];
    match name {
        gl::AMBIENT => light.ambient = given.color(name)?,
        gl::DIFFUSE => light.diffuse = given.color(name)?,
        gl::SPECULAR => light.specular = given.color(name)?,
        gl::POSITION => light.position = state.matrices.modelview.top * given.floats::<4>(name)?,
        gl::SPOT_DIRECTION => {
            let [x, y, z] = given.floats(name)?;
            light.spot_direction = xyz(state.matrices.modelview.top * [x, y, z, 0.0]);
        }
        gl::SPOT_EXPONENT => light.spot_exponent = given.float_within(name, EXPONENTS)?,
        gl::SPOT_CUTOFF if given.float(name)? == NO_CUTOFF => light.spot_cutoff = NO_CUTOFF,
        gl::SPOT_CUTOFF => light.spot_cutoff = given.float_within(name, 0.0..=90.0)?,
        gl::CONSTANT_ATTENUATION..=gl::QUADRATIC_ATTENUATION => {
            light.attenuation[(name - gl::CONSTANT_ATTENUATION) as usize] = given.float_within(name, NOT_NEGATIVE)?;
        }
        _ => bad_enum!(name, "a light's parameter"),
    }
    regenerate(context, Group::LIGHTS)
}

pub fn get_lightfv<T: Parameter>(context: &mut Context, light: u32, name: u32, out: Out<T>) -> Result {
    let light = &context.fixed_function.lighting.lights[light_index(light)?];
    match name {
        gl::AMBIENT => color(light.ambient),
        gl::DIFFUSE => color(light.diffuse),
        gl::SPECULAR => color(light.specular),
        gl::POSITION => many(light.position),
        gl::SPOT_DIRECTION => many(light.spot_direction),
        gl::SPOT_EXPONENT => one(light.spot_exponent),
        gl::SPOT_CUTOFF => one(light.spot_cutoff),
        gl::CONSTANT_ATTENUATION..=gl::QUADRATIC_ATTENUATION => {
            one(light.attenuation[(name - gl::CONSTANT_ATTENUATION) as usize])
        }
        _ => bad_enum!(name, "a light's parameter"),
    }
    .write(out)
}

pub fn materialf(context: &mut Context, face: u32, name: u32, given: impl Arguments) -> Result {
    let sides = faces(face)?;
    if context.is_es1() && face != gl::FRONT_AND_BACK {
        bad_enum!(face, "GL_FRONT_AND_BACK");
    }
    let properties = material_set(face, name);
    let value = match name {
        gl::COLOR_INDEXES => {
            context.fixed_function.lighting.color_indices[sides].fill(given.floats(name)?);
            return Ok(());
        }
        gl::SHININESS => [given.float_within(name, EXPONENTS)?, 0.0, 0.0, 1.0],
        _ if properties == 0 => bad_enum!(name, "a material's parameter"),
        _ => given.color(name)?,
    };
    let untracked = properties & !context.fixed_function.lighting.tracked();
    set_bits(untracked.into()).try_for_each(|index| context.set_material(index, value))
}

pub fn get_materialfv<T: Parameter>(context: &mut Context, face: u32, name: u32, out: Out<T>) -> Result {
    let [indices] = context.fixed_function.lighting.color_indices[faces(face)?] else { bad_enum!(face, "one face") };
    let properties = material_set(face, name);
    let value = || context.material(properties.trailing_zeros() as usize);
    match name {
        gl::COLOR_INDEXES => many(indices),
        gl::SHININESS => one(value()[0]),
        _ if properties.count_ones() == 1 => color(value()),
        _ => bad_enum!(name, "a material's parameter"),
    }
    .write(out)
}

pub fn color_material(context: &mut Context, face: u32, name: u32) -> Result {
    faces(face)?;
    if name == gl::SHININESS || material_set(face, name) == 0 {
        bad_enum!(name, "a material's colour");
    }
    context.settle_materials();
    context.renumber(Group::MATERIALS);
    choose(context, |state| &mut state.lighting.color_material, [face, name])
}

pub fn light_modelf(context: &mut Context, name: u32, given: impl Arguments) -> Result {
    match name {
        gl::LIGHT_MODEL_AMBIENT => {
            context.fixed_function.lighting.ambient = given.color(name)?;
            renumber(context, Group::LIGHTS)
        }
        gl::LIGHT_MODEL_TWO_SIDE => choose(context, |state| &mut state.lighting.two_sided, given.float(name)? != 0.0),
        gl::LIGHT_MODEL_LOCAL_VIEWER => {
            choose(context, |state| &mut state.lighting.local_viewer, given.float(name)? != 0.0)
        }
        gl::LIGHT_MODEL_COLOR_CONTROL => match given.symbol(name)? {
            control @ (gl::SINGLE_COLOR | gl::SEPARATE_SPECULAR_COLOR) => {
                choose(context, |state| &mut state.lighting.separate_specular, control != gl::SINGLE_COLOR)
            }
            control => bad_enum!(control, "a colour control"),
        },
        _ => bad_enum!(name, "a parameter of the lighting model"),
    }
}

pub fn shade_model(context: &mut Context, model: u32) -> Result {
    if !matches!(model, gl::FLAT | gl::SMOOTH) {
        bad_enum!(model, "a shade model");
    }
    choose(context, |state| &mut state.lighting.is_flat, model == gl::FLAT)
}
