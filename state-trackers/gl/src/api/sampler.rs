//! Sampler objects, and the parameters that they have in common with textures.

use smallvec::SmallVec;
use tepui_pipe::{Compare, Filter, Wrap};

use super::value::{Parameter, Value, Values, color, many, one};
use super::{generate_names, index_below, names_to_delete};
use crate::core::enums::GlEnum;
use crate::core::sampler::SamplerState;
use crate::core::{Context, Object, Ref};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

/// Each filter's enum, with what it does within a level and between levels.
const FILTERS: [(u32, Filter, Option<Filter>); 6] = [
    (gl::NEAREST, Filter::Nearest, None),
    (gl::LINEAR, Filter::Linear, None),
    (gl::NEAREST_MIPMAP_NEAREST, Filter::Nearest, Some(Filter::Nearest)),
    (gl::LINEAR_MIPMAP_NEAREST, Filter::Linear, Some(Filter::Nearest)),
    (gl::NEAREST_MIPMAP_LINEAR, Filter::Nearest, Some(Filter::Linear)),
    (gl::LINEAR_MIPMAP_LINEAR, Filter::Linear, Some(Filter::Linear)),
];

fn wrap_axis(name: u32) -> Option<usize> {
    [gl::TEXTURE_WRAP_S, gl::TEXTURE_WRAP_T, gl::TEXTURE_WRAP_R].iter().position(|&axis| axis == name)
}

/// As many as the parameter has.
pub(super) fn given_values<T: Copy + Into<Value>>(name: u32, values: In<T>) -> Result<SmallVec<[Value; 4]>> {
    let count = if matches!(name, gl::TEXTURE_BORDER_COLOR | gl::TEXTURE_SWIZZLE_RGBA) { 4 } else { 1 };
    Ok(values.values(count)?.map(Into::into).collect())
}

/// As [`given_values`], with a border colour that keeps its bits.
pub(super) fn given_integers<T: Copy + Into<Value>>(name: u32, values: In<T>) -> Result<SmallVec<[Value; 4]>> {
    let mut values = given_values(name, values)?;
    if name == gl::TEXTURE_BORDER_COLOR {
        values.iter_mut().for_each(|value| *value = Value::Unsigned(value.to::<i32>().cast_unsigned()));
    }
    Ok(values)
}

/// `state` with one parameter changed.
pub(super) fn with_parameter(
    context: &Context,
    mut state: SamplerState,
    name: u32,
    values: &[Value],
) -> Result<SamplerState> {
    let (symbol, number) = (values[0].to::<i32>().cast_unsigned(), values[0].to::<f32>());
    match (name, FILTERS.iter().find(|filter| filter.0 == symbol)) {
        (gl::TEXTURE_MAG_FILTER, Some(&(_, filter, None))) => state.mag_filter = filter,
        (gl::TEXTURE_MIN_FILTER, Some(&(_, min, mip))) => (state.min_filter, state.mip_filter) = (min, mip),
        (gl::TEXTURE_MAG_FILTER | gl::TEXTURE_MIN_FILTER, _) => bad_enum!(symbol, "such a filter"),
        (gl::TEXTURE_LOD_BIAS, _) if context.is_desktop() => state.lod_bias = number,
        (gl::TEXTURE_BORDER_COLOR, _) if values.len() == 4 => {
            state.border = std::array::from_fn(|component| match values[component] {
                Value::Unsigned(bits) => bits,
                value => value.to_color().to_bits(),
            });
        }
        (gl::TEXTURE_MIN_LOD, _) => state.min_lod = number,
        (gl::TEXTURE_MAX_LOD, _) => state.max_lod = number,
        (gl::TEXTURE_COMPARE_FUNC, _) => state.compare = Compare::from_gl(symbol)?,
        (gl::TEXTURE_COMPARE_MODE, _) => match symbol {
            gl::NONE | gl::COMPARE_REF_TO_TEXTURE => state.compares = symbol != gl::NONE,
            _ => bad_enum!(symbol, "a comparison mode"),
        },
        (gl::TEXTURE_SRGB_DECODE_EXT, _) => match symbol {
            gl::DECODE_EXT | gl::SKIP_DECODE_EXT => state.decode_srgb = symbol == gl::DECODE_EXT,
            _ => bad_enum!(symbol, "an sRGB decoding mode"),
        },
        (gl::TEXTURE_MAX_ANISOTROPY_EXT, _) => {
            ensure!(number >= 1.0, INVALID_VALUE, "anisotropy {number} is less than 1");
            state.max_anisotropy = number.min(context.caps.max_anisotropy);
        }
        _ => match wrap_axis(name) {
            Some(axis) => state.wrap[axis] = context.version.check_enum(symbol).and_then(|()| Wrap::from_gl(symbol))?,
            None => bad_enum!(name, "a parameter that can be set"),
        },
    }
    Ok(state)
}

pub(super) fn sampling_parameter(context: &Context, state: &SamplerState, name: u32) -> Result<Values> {
    let filter =
        |min, mip| FILTERS.iter().find(|filter| (filter.1, filter.2) == (min, mip)).map_or(0, |filter| filter.0);
    Ok(match name {
        gl::TEXTURE_MAG_FILTER => one(filter(state.mag_filter, None)),
        gl::TEXTURE_MIN_FILTER => one(filter(state.min_filter, state.mip_filter)),
        gl::TEXTURE_LOD_BIAS if context.is_desktop() => one(state.lod_bias),
        gl::TEXTURE_BORDER_COLOR => color(state.border.map(f32::from_bits)),
        gl::TEXTURE_MIN_LOD => one(state.min_lod),
        gl::TEXTURE_MAX_LOD => one(state.max_lod),
        gl::TEXTURE_COMPARE_FUNC => one(state.compare.to_gl()),
        gl::TEXTURE_COMPARE_MODE => one(if state.compares { gl::COMPARE_REF_TO_TEXTURE } else { gl::NONE }),
        gl::TEXTURE_SRGB_DECODE_EXT => one(if state.decode_srgb { gl::DECODE_EXT } else { gl::SKIP_DECODE_EXT }),
        gl::TEXTURE_MAX_ANISOTROPY_EXT => one(state.max_anisotropy),
        _ => match wrap_axis(name) {
            Some(axis) => one(state.wrap[axis].to_gl()),
            None => bad_enum!(name, "such a parameter"),
        },
    })
}

/// A generated name acts as a sampler from its first use of any kind.
pub(super) fn find_sampler(context: &Context, name: u32) -> Result<Ref<SamplerState>> {
    let mut names = context.shared.samplers.lock();
    ensure!(names.is_generated(name), INVALID_OPERATION, "there is no sampler {name}");
    Ok(names.get_or_insert_with(name, || Object::new(name, (), SamplerState::default())).clone())
}

pub fn gen_samplers(context: &mut Context, count: i32, out: Out<u32>) -> Result {
    generate_names(&mut context.shared.samplers.lock(), count, out)
}

pub fn delete_samplers(context: &mut Context, count: i32, names: In<u32>) -> Result {
    for name in names_to_delete(count, names)? {
        let Some(sampler) = context.shared.samplers.lock().remove(name) else { continue };
        context.units.iter_mut().for_each(|unit| sampler.unbind_from(&mut unit.sampler));
        context.release_textures();
    }
    Ok(())
}

pub fn is_sampler(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.samplers.lock().is_generated(name))
}

pub fn bind_sampler(context: &mut Context, unit: u32, name: u32) -> Result {
    let unit = index_below(unit, context.units.len(), "texture unit")?;
    context.units[unit].sampler = if name == 0 { None } else { Some(find_sampler(context, name)?) };
    context.invalidate_unit(unit);
    Ok(())
}

fn set(context: &mut Context, sampler: u32, name: u32, values: &[Value]) -> Result {
    let sampler = find_sampler(context, sampler)?;
    let mut state = sampler.lock();
    let updated = with_parameter(context, *state, name, values)?;
    if std::mem::replace(&mut *state, updated) != updated {
        context.shared.image_changed();
    }
    Ok(())
}

pub use self::{
    get_sampler_parameter_iiv as get_sampler_parameter_iuiv, get_sampler_parameteriv as get_sampler_parameterfv,
    sampler_parameter_iiv as sampler_parameter_iuiv, sampler_parameteri as sampler_parameterf,
    sampler_parameteriv as sampler_parameterfv,
};

pub fn sampler_parameteri(context: &mut Context, sampler: u32, name: u32, value: impl Into<Value>) -> Result {
    set(context, sampler, name, &[value.into()])
}

pub fn sampler_parameteriv<T: Copy + Into<Value>>(
    context: &mut Context,
    sampler: u32,
    name: u32,
    values: In<T>,
) -> Result {
    set(context, sampler, name, &given_values(name, values)?)
}

pub fn sampler_parameter_iiv<T: Copy + Into<Value>>(
    context: &mut Context,
    sampler: u32,
    name: u32,
    values: In<T>,
) -> Result {
    set(context, sampler, name, &given_integers(name, values)?)
}

pub fn get_sampler_parameteriv<T: Parameter>(context: &mut Context, sampler: u32, name: u32, out: Out<T>) -> Result {
    sampling_parameter(context, &find_sampler(context, sampler)?.lock(), name)?.write(out)
}

pub fn get_sampler_parameter_iiv<T: Parameter>(context: &mut Context, sampler: u32, name: u32, out: Out<T>) -> Result {
    if name != gl::TEXTURE_BORDER_COLOR {
        return get_sampler_parameteriv(context, sampler, name, out);
    }
    many(find_sampler(context, sampler)?.lock().border).write(out)
}
