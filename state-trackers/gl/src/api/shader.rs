//! Shader objects.

use std::sync::Arc;

use tepui_glsl::Stage;

use super::value::{Values, one};
use super::{return_text, terminated_length, unsigned};
use crate::core::Context;
use crate::core::enums::GlEnum;
use crate::core::program::{Body, Shader};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

const STAGES: [(u32, Stage); 3] = [
    (gl::VERTEX_SHADER, Stage::Vertex),
    (gl::GEOMETRY_SHADER, Stage::Geometry),
    (gl::FRAGMENT_SHADER, Stage::Fragment),
];

impl GlEnum for Stage {
    fn from_gl(value: u32) -> Result<Self> {
        let Some(&(_, stage)) = STAGES.iter().find(|(name, _)| *name == value) else {
            bad_enum!(value, "a shader type")
        };
        Ok(stage)
    }

    fn to_gl(self) -> u32 {
        STAGES.iter().find(|(_, stage)| *stage == self).map_or(gl::NONE, |(name, _)| *name)
    }
}

pub fn create_shader(context: &mut Context, kind: u32) -> Result<u32> {
    let shader = Shader { stage: Stage::from_gl(kind)?, sources: Arc::new([]), unit: None, log: String::new() };
    Ok(context.shared.programs.lock().create(Body::Shader(shader)))
}

pub fn delete_shader(context: &mut Context, name: u32) -> Result {
    if name != 0 {
        let mut programs = context.shared.programs.lock();
        programs.shader(name)?;
        programs.delete(name);
    }
    Ok(())
}

pub fn is_shader(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.programs.lock().shader(name).is_ok())
}

pub fn shader_source(context: &mut Context, name: u32, count: i32, strings: In<In<u8>>, lengths: In<i32>) -> Result {
    context.shared.programs.lock().shader(name)?;
    let count = unsigned(count, "the count")?;
    let mut lengths = lengths.values(if lengths.is_null() { 0 } else { count })?;
    let copy = |string: In<u8>| {
        let text = string.text(lengths.next().unwrap_or(-1))?;
        let mut copy = Vec::new();
        copy.try_reserve_exact(text.len())?;
        copy.extend_from_slice(text);
        Ok(copy)
    };
    let sources = strings.values(count)?.map(copy).collect::<Result<_>>()?;
    context.shared.programs.lock().shader(name)?.sources = sources;
    Ok(())
}

pub fn compile_shader(context: &mut Context, name: u32) -> Result {
    context.compile_shader(name)
}

/// The compiler holds nothing between shaders.
pub fn release_shader_compiler(_: &mut Context) -> Result {
    Ok(())
}

pub fn shader_binary(_: &mut Context, count: i32, _: In<u32>, format: u32, _: In<u8>, length: i32) -> Result {
    ensure!(count >= 0 && length >= 0, INVALID_VALUE, "the count or the length is negative");
    bad_enum!(format, "a shader binary format")
}

pub fn get_shaderiv(context: &mut Context, name: u32, parameter: u32, out: Out<i32>) -> Result {
    shader_parameter(context, name, parameter)?.write(out)
}

pub(super) fn shader_parameter(context: &Context, name: u32, parameter: u32) -> Result<Values> {
    let mut programs = context.shared.programs.lock();
    let shader = programs.shader(name)?;
    Ok(match parameter {
        gl::SHADER_TYPE => one(shader.stage.to_gl()),
        gl::COMPILE_STATUS => one(shader.unit.is_some()),
        gl::INFO_LOG_LENGTH => one(terminated_length(shader.log.len())),
        gl::SHADER_SOURCE_LENGTH if shader.sources.is_empty() => one(0),
        gl::SHADER_SOURCE_LENGTH => one(shader.sources.iter().map(Vec::len).sum::<usize>() + 1),
        gl::DELETE_STATUS => one(programs.names[name].is_deleted),
        _ => bad_enum!(parameter, "a shader parameter"),
    })
}

pub fn get_shader_info_log(context: &mut Context, name: u32, capacity: i32, length: Out<i32>, out: Out<u8>) -> Result {
    return_text(context.shared.programs.lock().shader(name)?.log.as_bytes(), capacity, length, out)
}

pub fn get_shader_source(context: &mut Context, name: u32, capacity: i32, length: Out<i32>, out: Out<u8>) -> Result {
    let mut programs = context.shared.programs.lock();
    let sources = &programs.shader(name)?.sources;
    let text = tepui_pipe::heap::gather(sources.iter().map(Vec::len).sum(), sources.iter().flatten().copied())?;
    return_text(&text, capacity, length, out)
}

/// Every precision is 32 bits.
pub fn get_shader_precision_format(
    _: &mut Context,
    stage: u32,
    kind: u32,
    mut range: Out<i32>,
    mut bits: Out<i32>,
) -> Result {
    if Stage::from_gl(stage)? == Stage::Geometry {
        bad_enum!(stage, "a stage that has precisions");
    }
    let (limits, precision) = match kind {
        gl::LOW_FLOAT | gl::MEDIUM_FLOAT | gl::HIGH_FLOAT => ([127, 127], 23),
        gl::LOW_INT | gl::MEDIUM_INT | gl::HIGH_INT => ([31, 30], 0),
        _ => bad_enum!(kind, "a precision"),
    };
    range.extend(limits);
    bits.push(precision);
    Ok(())
}
