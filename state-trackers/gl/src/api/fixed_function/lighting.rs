//! Lights, materials and the shade model.

use tepui_pipe::float_mode;

use super::{Arguments, NOT_NEGATIVE, numbered, regenerate};
use crate::api::state::faces;
use crate::api::value::{Parameter, color, many, one};
use crate::core::Context;
use crate::core::fixed_function::lighting::NO_CUTOFF;
use crate::core::fixed_function::matrix::xyz;
use crate::core::fixed_function::{MAX_LIGHTS, location};
use crate::error::Result;
use crate::gl;
use crate::memory::Out;

pub use self::{
    get_lightfv as get_lightxv, get_materialfv as get_materialxv, light_modelf as light_modelfv,
    light_modelf as light_modelx, light_modelf as light_modelxv, lightf as lightfv, lightf as lightx,
    lightf as lightxv, materialf as materialfv, materialf as materialx, materialf as materialxv,
};

const EXPONENTS: std::ops::RangeInclusive<f32> = 0.0..=128.0;

fn light_index(light: u32) -> Result<usize> {
    numbered(light, gl::LIGHT0, MAX_LIGHTS, "a light")
}

pub fn lightf(context: &mut Context, light: u32, name: u32, given: impl Arguments) -> Result {
    let (state, _mode) = (&mut *context.fixed_function, float_mode::Guard::new());
    let light = &mut state.lighting.lights[light_index(light)?];
    match name {
        gl::AMBIENT => light.ambient = given.color(name)?,
        gl::DIFFUSE => light.diffuse = given.color(name)?,
        gl::SPECULAR => light.specular = given.color(name)?,
        gl::POSITION => light.position = state.modelview.top * given.floats::<4>(name)?,
        gl::SPOT_DIRECTION => {
            let [x, y, z] = given.floats(name)?;
            light.spot_direction = xyz(state.modelview.top * [x, y, z, 0.0]);
        }
        gl::SPOT_EXPONENT => light.spot_exponent = given.float_within(name, EXPONENTS)?,
        gl::SPOT_CUTOFF if given.float(name)? == NO_CUTOFF => light.spot_cutoff = NO_CUTOFF,
        gl::SPOT_CUTOFF => light.spot_cutoff = given.float_within(name, 0.0..=90.0)?,
        gl::CONSTANT_ATTENUATION..=gl::QUADRATIC_ATTENUATION => {
            light.attenuation[(name - gl::CONSTANT_ATTENUATION) as usize] = given.float_within(name, NOT_NEGATIVE)?;
        }
        _ => bad_enum!(name, "a light's parameter"),
    }
    regenerate(context)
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
    if face != gl::FRONT_AND_BACK {
        bad_enum!(face, "GL_FRONT_AND_BACK");
    }
    for material in &mut context.fixed_function.lighting.materials[faces(face)?] {
        match name {
            gl::AMBIENT => material.ambient = given.color(name)?,
            gl::DIFFUSE => material.diffuse = given.color(name)?,
            gl::AMBIENT_AND_DIFFUSE => *material = material.tracking(given.color(name)?),
            gl::SPECULAR => material.specular = given.color(name)?,
            gl::EMISSION => material.emission = given.color(name)?,
            gl::SHININESS => material.shininess = given.float_within(name, EXPONENTS)?,
            _ => bad_enum!(name, "a material's parameter"),
        }
    }
    regenerate(context)
}

/// Stores the current colour in the materials, if they follow it.
pub(super) fn settle_materials(context: &mut Context) {
    let (lighting, current) = (&mut context.fixed_function.lighting, context.current_values[location::COLOR]);
    if lighting.tracks_color {
        lighting.materials = lighting.materials.map(|material| material.tracking(current.floats()));
    }
}

pub fn get_materialfv<T: Parameter>(context: &mut Context, face: u32, name: u32, out: Out<T>) -> Result {
    settle_materials(context);
    let [material] = context.fixed_function.lighting.materials[faces(face)?] else { bad_enum!(face, "one face") };
    match name {
        gl::AMBIENT => color(material.ambient),
        gl::DIFFUSE => color(material.diffuse),
        gl::SPECULAR => color(material.specular),
        gl::EMISSION => color(material.emission),
        gl::SHININESS => one(material.shininess),
        _ => bad_enum!(name, "a material's parameter"),
    }
    .write(out)
}

pub fn light_modelf(context: &mut Context, name: u32, given: impl Arguments) -> Result {
    let lighting = &mut context.fixed_function.lighting;
    match name {
        gl::LIGHT_MODEL_AMBIENT => lighting.ambient = given.color(name)?,
        gl::LIGHT_MODEL_TWO_SIDE => lighting.two_sided = given.float(name)? != 0.0,
        _ => bad_enum!(name, "a parameter of the lighting model"),
    }
    regenerate(context)
}

pub fn shade_model(context: &mut Context, model: u32) -> Result {
    if !matches!(model, gl::FLAT | gl::SMOOTH) {
        bad_enum!(model, "a shade model");
    }
    context.fixed_function.is_flat = model == gl::FLAT;
    regenerate(context)
}
