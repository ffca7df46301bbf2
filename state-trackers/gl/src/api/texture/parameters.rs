//! A texture's parameters.

use tepui_pipe::{Swizzle, Wrap};

use crate::api::queried_color;
use crate::api::sampler::{given_integers, given_values, sampling_parameter, with_parameter};
use crate::api::unsigned;
use crate::api::value::{Parameter, Value, color, many, one};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::fixed::saturate;
use crate::core::sampler::SamplerState;
use crate::core::texture::Target;
use crate::error::Result;
use crate::features::Features;
use crate::gl;
use crate::memory::{In, Out};

fn target_with_parameters(name: u32) -> Result<Target> {
    match Target::from_gl(name)? {
        Target::Buffer => bad_enum!(name, "a target with parameters"),
        target => Ok(target),
    }
}

fn check_sampling(target: Target, name: u32, sampler: &SamplerState) -> Result {
    let repeats = sampler.wrap.iter().any(|wrap| matches!(wrap, Wrap::Repeat | Wrap::MirroredRepeat));
    if target.is_multisample() || (target == Target::Rectangle && (repeats || sampler.mip_filter.is_some())) {
        bad_enum!(name, "a parameter that this target can have with that value");
    }
    Ok(())
}

fn set(context: &mut Context, target: u32, name: u32, values: &[Value]) -> Result {
    let target = target_with_parameters(target)?;
    let mut texture = context.bound_texture(target).lock();
    let (value, mut view, mut sampler) = (values[0], texture.parameters(), texture.sampler);
    let symbol = |value: Value| value.to::<i32>().cast_unsigned();
    match name {
        gl::TEXTURE_BASE_LEVEL => {
            view.base_level = unsigned(value.to::<i32>(), "the level")?;
            ensure!(target.has_mipmaps() || view.base_level == 0, INVALID_OPERATION, "this target has one level");
        }
        gl::TEXTURE_MAX_LEVEL => view.max_level = unsigned(value.to::<i32>(), "the level")?,
        gl::TEXTURE_SWIZZLE_R..=gl::TEXTURE_SWIZZLE_A => {
            view.swizzle[(name - gl::TEXTURE_SWIZZLE_R) as usize] = Swizzle::from_gl(symbol(value))?;
        }
        gl::TEXTURE_SWIZZLE_RGBA if values.len() == 4 => {
            for (swizzle, &value) in view.swizzle.iter_mut().zip(values) {
                *swizzle = Swizzle::from_gl(symbol(value))?;
            }
        }
        gl::DEPTH_TEXTURE_MODE if context.is_compatibility() => match symbol(value) {
            mode @ (gl::RED | gl::LUMINANCE | gl::INTENSITY | gl::ALPHA) => view.depth_mode = Some(mode),
            mode => bad_enum!(mode, "a depth texture mode"),
        },
        gl::TEXTURE_PRIORITY if context.is_compatibility() => texture.priority = saturate(value.to_color()),
        gl::GENERATE_MIPMAP if context.has_fixed_function() => texture.generates_mipmaps = value.to::<u8>() != 0,
        _ => {
            sampler = with_parameter(context, sampler, name, values)?;
            check_sampling(target, name, &sampler)?;
        }
    }
    if let Some(last) = texture.immutable_levels.checked_sub(1).filter(|_| context.is_desktop()) {
        match name {
            gl::TEXTURE_BASE_LEVEL => view.base_level = view.base_level.min(last),
            gl::TEXTURE_MAX_LEVEL => view.max_level = view.max_level.max(view.base_level).min(last),
            _ => {}
        }
    }
    if view != texture.parameters() {
        texture.set_parameters(view);
        context.shared.image_changed();
    }
    if std::mem::replace(&mut texture.sampler, sampler) != sampler {
        context.shared.image_changed();
    }
    Ok(())
}

pub use self::{
    get_tex_parameter_iiv as get_tex_parameter_iuiv, get_tex_parameteriv as get_tex_parameterfv,
    tex_parameter_iiv as tex_parameter_iuiv, tex_parameteri as tex_parameterf, tex_parameteriv as tex_parameterfv,
};

pub fn tex_parameteri(context: &mut Context, target: u32, name: u32, value: impl Into<Value>) -> Result {
    set(context, target, name, &[value.into()])
}

pub fn tex_parameteriv<T: Copy + Into<Value>>(context: &mut Context, target: u32, name: u32, values: In<T>) -> Result {
    if name == gl::TEXTURE_CROP_RECT_OES && context.features.any_of(Features::OES_draw_texture) {
        let crop = values.array()?.map(|value| Value::Float(value.into().to()).to());
        context.bound_texture(Target::from_gl(target)?).lock().crop = crop;
        return Ok(());
    }
    set(context, target, name, &given_values(name, values)?)
}

pub fn tex_parameter_iiv<T: Copy + Into<Value>>(
    context: &mut Context,
    target: u32,
    name: u32,
    values: In<T>,
) -> Result {
    set(context, target, name, &given_integers(name, values)?)
}

pub fn get_tex_parameteriv<T: Parameter>(context: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    if name == gl::TEXTURE_BORDER_COLOR {
        let border = context.bound_texture(target_with_parameters(target)?).lock().sampler.border;
        return color(queried_color(context, border.map(f32::from_bits))).write(out);
    }
    let texture = context.bound_texture(target_with_parameters(target)?).lock();
    let view = texture.parameters();
    match name {
        gl::TEXTURE_BASE_LEVEL => one(view.base_level),
        gl::TEXTURE_MAX_LEVEL => one(view.max_level),
        gl::TEXTURE_SWIZZLE_R..=gl::TEXTURE_SWIZZLE_A => {
            one(view.swizzle[(name - gl::TEXTURE_SWIZZLE_R) as usize].to_gl())
        }
        gl::TEXTURE_SWIZZLE_RGBA => many(view.swizzle.map(Swizzle::to_gl)),
        gl::TEXTURE_IMMUTABLE_FORMAT => one(texture.immutable_levels > 0),
        gl::TEXTURE_IMMUTABLE_LEVELS => one(texture.immutable_levels),
        gl::DEPTH_TEXTURE_MODE if context.is_compatibility() => one(view.depth_mode.unwrap_or(gl::RED)),
        gl::TEXTURE_PRIORITY if context.is_compatibility() => one(Value::Normalized(texture.priority)),
        gl::TEXTURE_RESIDENT if context.is_compatibility() => one(true),
        gl::GENERATE_MIPMAP if context.has_fixed_function() => one(u32::from(texture.generates_mipmaps)),
        gl::TEXTURE_CROP_RECT_OES if context.features.any_of(Features::OES_draw_texture) => many(texture.crop),
        _ => sampling_parameter(context, &texture.sampler, name)?,
    }
    .write(out)
}

pub fn get_tex_parameter_iiv<T: Parameter>(context: &mut Context, target: u32, name: u32, out: Out<T>) -> Result {
    if name != gl::TEXTURE_BORDER_COLOR {
        return get_tex_parameteriv(context, target, name, out);
    }
    many(context.bound_texture(target_with_parameters(target)?).lock().sampler.border).write(out)
}
