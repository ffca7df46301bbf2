//! Program objects.

use tepui_glsl::{CaptureMode, OutputBinding, Reflection};
use tepui_ir::Primitive;

use super::reflection::uniform_name;
use super::value::{Values, one};
use super::{index_below, return_text, terminated_length, unsigned};
use crate::core::program::{Body, Program};
use crate::core::{Context, binary};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub fn create_program(context: &mut Context) -> Result<u32> {
    Ok(context.shared.programs.lock().create(Body::Program(Program::default())))
}

pub fn delete_program(context: &mut Context, name: u32) -> Result {
    if name != 0 {
        let mut programs = context.shared.programs.lock();
        programs.program(name)?;
        programs.delete(name);
    }
    Ok(())
}

pub fn is_program(context: &mut Context, name: u32) -> Result<bool> {
    Ok(context.shared.programs.lock().program(name).is_ok())
}

pub fn attach_shader(context: &mut Context, program: u32, shader: u32) -> Result {
    let mut programs = context.shared.programs.lock();
    let attached = programs.program(program)?.shaders.clone();
    let stage = programs.shader(shader)?.stage;
    for other in attached {
        let is_rival = other == shader || !context.is_desktop() && programs.shader(other)?.stage == stage;
        ensure!(!is_rival, INVALID_OPERATION, "shader {other}, of this type, is attached already");
    }
    programs.program(program)?.shaders.push(shader);
    programs.start_using(shader);
    Ok(())
}

pub fn detach_shader(context: &mut Context, program: u32, shader: u32) -> Result {
    let mut programs = context.shared.programs.lock();
    let is_attached = programs.program(program)?.shaders.contains(&shader);
    programs.shader(shader)?;
    ensure!(is_attached, INVALID_OPERATION, "shader {shader} is not attached to program {program}");
    programs.program(program)?.shaders.retain(|&other| other != shader);
    programs.stop_using(shader);
    Ok(())
}

pub fn get_attached_shaders(
    context: &mut Context,
    name: u32,
    capacity: i32,
    mut count: Out<i32>,
    mut out: Out<u32>,
) -> Result {
    let capacity = unsigned(capacity, "the buffer's size")?;
    let mut programs = context.shared.programs.lock();
    let shaders = programs.program(name)?.shaders.iter().copied().take(capacity);
    count.push(shaders.len() as i32);
    out.extend(shaders);
    Ok(())
}

pub fn bind_attrib_location(context: &mut Context, program: u32, location: u32, name: In<u8>) -> Result {
    let mut programs = context.shared.programs.lock();
    let bindings = &mut programs.program(program)?.inputs.attribute_bindings;
    index_below(location, context.limits.max_vertex_attribs as usize, "attribute")?;
    let name = name.name()?;
    ensure!(!name.starts_with("gl_"), INVALID_OPERATION, "{name} is a reserved name");
    bindings.retain(|(other, _)| *other != name);
    bindings.push((name.into_owned(), location));
    Ok(())
}

pub fn bind_frag_data_location(context: &mut Context, program: u32, location: u32, name: In<u8>) -> Result {
    bind_frag_data_location_indexed(context, program, location, 0, name)
}

pub fn bind_frag_data_location_indexed(
    context: &mut Context,
    program: u32,
    location: u32,
    index: u32,
    name: In<u8>,
) -> Result {
    let mut programs = context.shared.programs.lock();
    let bindings = &mut programs.program(program)?.inputs.output_bindings;
    index_below(index, 2, "source")?;
    index_below(location, if index == 0 { context.limits.max_draw_buffers as usize } else { 1 }, "draw buffer")?;
    let name = name.name()?;
    ensure!(!name.starts_with("gl_"), INVALID_OPERATION, "{name} is a reserved name");
    bindings.retain(|other| other.name != name);
    bindings.push(OutputBinding { name: name.into_owned(), location, index });
    Ok(())
}

pub fn transform_feedback_varyings(
    context: &mut Context,
    program: u32,
    count: i32,
    names: In<In<u8>>,
    mode: u32,
) -> Result {
    let mut programs = context.shared.programs.lock();
    let inputs = &mut programs.program(program)?.inputs;
    let (count, limit) =
        (unsigned(count, "the count")?, context.limits.max_transform_feedback_separate_attribs as usize);
    let mode = match mode {
        gl::INTERLEAVED_ATTRIBS => CaptureMode::Interleaved,
        gl::SEPARATE_ATTRIBS => CaptureMode::Separate,
        _ => bad_enum!(mode, "a transform feedback buffer mode"),
    };
    ensure!(
        mode == CaptureMode::Interleaved || count <= limit,
        INVALID_VALUE,
        "at most {limit} varyings can be separate"
    );
    inputs.captured_varyings = names.values(count)?.map(|name| Ok(name.name()?.into_owned())).collect::<Result<_>>()?;
    inputs.capture_mode = mode;
    Ok(())
}

fn check_not_recorded(context: &Context, name: u32) -> Result {
    let is_recorded =
        context.feedbacks.objects().any(|feedback| feedback.recording.as_ref().is_some_and(|r| r.program == name));
    ensure!(!is_recorded, INVALID_OPERATION, "transform feedback is using program {name}");
    Ok(())
}

pub fn link_program(context: &mut Context, name: u32) -> Result {
    check_not_recorded(context, name)?;
    context.link_program(name)
}

#[inline]
pub fn use_program(context: &mut Context, name: u32) -> Result {
    ensure!(!context.is_capturing, INVALID_OPERATION, "transform feedback is active and not paused");
    context.use_program(name)
}

pub fn validate_program(context: &mut Context, name: u32) -> Result {
    let mut programs = context.shared.programs.lock();
    let program = programs.program(name)?;
    let obstacle = program.executable.as_ref().map_or(Some("the program is not linked"), |e| e.draw_obstacle());
    program.is_validated = obstacle.is_none();
    // A failed link's log says more than this would.
    if program.executable.is_some() || program.log.is_empty() {
        program.log = obstacle.map_or_else(String::new, |obstacle| format!("error: {obstacle}\n"));
    }
    Ok(())
}

pub fn program_parameteri(context: &mut Context, name: u32, parameter: u32, value: i32) -> Result {
    let mut programs = context.shared.programs.lock();
    let program = programs.program(name)?;
    if parameter != gl::PROGRAM_BINARY_RETRIEVABLE_HINT {
        bad_enum!(parameter, "a program parameter that can be set");
    }
    ensure!(matches!(value, 0 | 1), INVALID_VALUE, "{value} is not a boolean");
    program.binary_hint = value == 1;
    Ok(())
}

pub fn get_program_binary(
    context: &mut Context,
    name: u32,
    capacity: i32,
    mut length: Out<i32>,
    mut format: Out<u32>,
    mut out: Out<u8>,
) -> Result {
    let mut programs = context.shared.programs.lock();
    programs.linked(name)?;
    let capacity: usize = unsigned(capacity, "the buffer's size")?;
    let Some(binary) = programs.program(name)?.binary() else {
        bail!(INVALID_OPERATION, "there are no program binary formats")
    };
    ensure!(
        binary.len() <= capacity,
        INVALID_OPERATION,
        "the binary takes {} bytes, and there is room for {capacity}",
        binary.len()
    );
    length.push(binary.len() as i32);
    format.push(binary::FORMAT);
    out.extend(binary);
    Ok(())
}

pub fn program_binary(context: &mut Context, name: u32, format: u32, binary: In<u8>, length: i32) -> Result {
    context.shared.programs.lock().program(name)?;
    if !context.is_desktop() {
        bad_enum!(format, "a program binary format");
    }
    check_not_recorded(context, name)?;
    let binary = binary.bytes(0..unsigned(length, "the length")?)?;
    // A program that cached another driver's binary looks at the link status, which must then be false.
    context.load_program_binary(name, if format == binary::FORMAT { binary } else { &[] })?;
    if format != binary::FORMAT {
        bad_enum!(format, "a program binary format");
    }
    Ok(())
}

fn longest(lengths: impl Iterator<Item = usize>) -> usize {
    terminated_length(lengths.max().unwrap_or(0))
}

pub fn get_programiv(context: &mut Context, name: u32, parameter: u32, out: Out<i32>) -> Result {
    program_parameter(context, name, parameter)?.write(out)
}

fn primitive_name(primitive: Primitive, in_strips: bool) -> u32 {
    match (primitive, in_strips) {
        (Primitive::Point, _) => gl::POINTS,
        (Primitive::Line, false) => gl::LINES,
        (Primitive::Line, true) => gl::LINE_STRIP,
        (Primitive::Triangle, false) => gl::TRIANGLES,
        (Primitive::Triangle, true) => gl::TRIANGLE_STRIP,
        (Primitive::LineWithAdjacency, _) => gl::LINES_ADJACENCY,
        (Primitive::TriangleWithAdjacency, _) => gl::TRIANGLES_ADJACENCY,
    }
}

pub(super) fn program_parameter(context: &Context, name: u32, parameter: u32) -> Result<Values> {
    let mut programs = context.shared.programs.lock();
    let (program, nothing) = (programs.program(name)?, Reflection::default());
    let active = program.executable.as_ref().map_or(&nothing, |executable| &executable.reflection);
    let geometry =
        || active.geometry.ok_or_else(|| error!(INVALID_OPERATION, "program {name} has no linked geometry shader"));
    Ok(match parameter {
        gl::GEOMETRY_INPUT_TYPE => one(primitive_name(geometry()?.input, false)),
        gl::GEOMETRY_OUTPUT_TYPE => one(primitive_name(geometry()?.output, true)),
        gl::GEOMETRY_VERTICES_OUT => one(geometry()?.max_vertices),
        gl::GEOMETRY_SHADER_INVOCATIONS => one(geometry()?.invocations),
        gl::LINK_STATUS => one(program.executable.is_some()),
        gl::VALIDATE_STATUS => one(program.is_validated),
        gl::INFO_LOG_LENGTH => one(terminated_length(program.log.len())),
        gl::ATTACHED_SHADERS => one(program.shaders.len()),
        gl::PROGRAM_BINARY_RETRIEVABLE_HINT if context.is_desktop() => one(program.linked_hint),
        gl::PROGRAM_BINARY_RETRIEVABLE_HINT => one(program.binary_hint),
        gl::PROGRAM_BINARY_LENGTH => one(program.binary().map_or(0, |binary| binary.len())),
        gl::ACTIVE_ATTRIBUTES => one(active.attributes.len()),
        gl::ACTIVE_ATTRIBUTE_MAX_LENGTH => one(longest(active.attributes.iter().map(|attribute| attribute.name.len()))),
        gl::ACTIVE_UNIFORMS => one(active.uniforms.len()),
        gl::ACTIVE_UNIFORM_MAX_LENGTH => {
            one(longest(active.uniforms.iter().map(|uniform| uniform_name(uniform).len())))
        }
        gl::ACTIVE_UNIFORM_BLOCKS => one(active.blocks.len()),
        gl::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH => one(longest(active.blocks.iter().map(|block| block.name.len()))),
        gl::TRANSFORM_FEEDBACK_VARYINGS => one(active.captured_varyings.len()),
        gl::TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH => {
            one(longest(active.captured_varyings.iter().map(|v| v.name.len())))
        }
        gl::TRANSFORM_FEEDBACK_BUFFER_MODE => {
            match program.executable.as_ref().map(|executable| executable.capture_mode) {
                Some(CaptureMode::Separate) => one(gl::SEPARATE_ATTRIBS),
                _ => one(gl::INTERLEAVED_ATTRIBS),
            }
        }
        gl::DELETE_STATUS => one(programs.names[name].is_deleted),
        _ => bad_enum!(parameter, "a program parameter"),
    })
}

pub fn get_program_info_log(context: &mut Context, name: u32, capacity: i32, length: Out<i32>, out: Out<u8>) -> Result {
    return_text(context.shared.programs.lock().program(name)?.log.as_bytes(), capacity, length, out)
}
