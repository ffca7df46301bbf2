//! Questions about a program's active resources.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use tepui_glsl::{BasicType, FragmentOutput, Reflection, Uniform, UniformStorage};
use tepui_pipe::Changed;

use super::value::{many, one};
use super::{index_below, return_text, unsigned};
use crate::core::Context;
use crate::core::executable::{Executable, find_element};
use crate::error::Result;
use crate::gl;
use crate::memory::{In, Out};

pub(super) fn uniform_name(uniform: &Uniform) -> Cow<'_, str> {
    if uniform.array_size.is_some() { format!("{}[0]", uniform.name).into() } else { uniform.name.as_str().into() }
}

pub(super) fn linked(context: &Context, program: u32) -> Result<Arc<Executable>> {
    context.shared.programs.lock().linked(program).cloned()
}

/// For the commands to which a program that is not linked is one with no resources.
fn maybe_linked(context: &Context, program: u32) -> Result<Option<Arc<Executable>>> {
    Ok(context.shared.programs.lock().program(program)?.executable.clone())
}

/// The program, if a list of its resources has this index.
fn with_resource<T>(
    context: &Context,
    program: u32,
    index: u32,
    list: fn(&Reflection) -> &Vec<T>,
) -> Result<Arc<Executable>> {
    let executable = maybe_linked(context, program)?.filter(|e| (index as usize) < list(&e.reflection).len());
    executable.ok_or_else(|| error!(INVALID_VALUE, "program {program} has no such resource with index {index}"))
}

/// Declares a command that returns a variable's name, size and type.
macro_rules! describe {
    ($command:ident, $list:ident, |$variable:ident| $description:expr) => {
        pub fn $command(
            context: &mut Context,
            program: u32,
            index: u32,
            capacity: i32,
            length: Out<i32>,
            mut size: Out<i32>,
            mut kind: Out<u32>,
            name: Out<u8>,
        ) -> Result {
            let executable = with_resource(context, program, index, |reflection| &reflection.$list)?;
            let $variable = &executable.reflection.$list[index as usize];
            let (text, elements, ty): (_, u32, BasicType) = $description;
            return_text(text.as_bytes(), capacity, length, name)?;
            size.push(elements as i32);
            kind.push(ty.gl_enum());
            Ok(())
        }
    };
}

describe!(get_active_attrib, attributes, |attribute| (
    &attribute.name,
    attribute.array_size.unwrap_or(1),
    attribute.ty
));
describe!(get_active_uniform, uniforms, |uniform| (uniform_name(uniform), uniform.array_size.unwrap_or(1), uniform.ty));
describe!(get_transform_feedback_varying, captured_varyings, |varying| (&varying.name, varying.size, varying.ty));

fn or_minus_one(location: Option<u32>) -> Result<i32> {
    Ok(location.map_or(-1, u32::cast_signed))
}

pub fn get_attrib_location(context: &mut Context, program: u32, name: In<u8>) -> Result<i32> {
    let (executable, name) = (linked(context, program)?, name.name()?);
    let attributes = &executable.reflection.attributes;
    let found = find_element(attributes.iter().map(|attribute| (&*attribute.name, attribute.array_size)), &name);
    or_minus_one(found.filter(|_| !name.starts_with("gl_")).and_then(|(index, element)| {
        let BasicType::Numeric { columns, .. } = attributes[index].ty else { return None };
        Some(attributes[index].location? + element * u32::from(columns))
    }))
}

/// `get` is given the output and the element that `name` picks.
fn of_output(context: &Context, program: u32, name: In<u8>, get: fn(&FragmentOutput, u32) -> u32) -> Result<i32> {
    let executable = linked(context, program)?;
    let outputs = &executable.reflection.fragment_outputs;
    let found = find_element(outputs.iter().map(|output| (&*output.name, output.array_size)), &name.name()?);
    or_minus_one(found.map(|(index, element)| get(&outputs[index], element)))
}

pub fn get_frag_data_location(context: &mut Context, program: u32, name: In<u8>) -> Result<i32> {
    of_output(context, program, name, |output, element| output.location + element)
}

pub fn get_frag_data_index(context: &mut Context, program: u32, name: In<u8>) -> Result<i32> {
    of_output(context, program, name, |output, _| output.index)
}

pub fn get_uniform_location(context: &mut Context, program: u32, name: In<u8>) -> Result<i32> {
    or_minus_one(linked(context, program)?.uniform_location(&name.name()?))
}

pub fn get_uniform_indices(
    context: &mut Context,
    program: u32,
    count: i32,
    names: In<In<u8>>,
    mut out: Out<u32>,
) -> Result {
    let executable = maybe_linked(context, program)?;
    let index = |name: In<u8>| {
        let name = name.name()?;
        Ok(match executable.as_ref().and_then(|executable| executable.find_uniform(&name)) {
            Some((index, 0)) => index as u32,
            _ => gl::INVALID_INDEX,
        })
    };
    out.extend(names.values(unsigned(count, "the count")?)?.map(index).collect::<Result<Vec<_>>>()?);
    Ok(())
}

pub fn get_active_uniform_name(
    context: &mut Context,
    program: u32,
    index: u32,
    capacity: i32,
    length: Out<i32>,
    out: Out<u8>,
) -> Result {
    let executable = with_resource(context, program, index, |reflection| &reflection.uniforms)?;
    return_text(uniform_name(&executable.reflection.uniforms[index as usize]).as_bytes(), capacity, length, out)
}

pub fn get_active_uniformsiv(
    context: &mut Context,
    program: u32,
    count: i32,
    indices: In<u32>,
    name: u32,
    mut out: Out<i32>,
) -> Result {
    let executable = maybe_linked(context, program)?;
    let uniforms = executable.as_ref().map_or(&[][..], |executable| &executable.reflection.uniforms);
    let indices = indices.values(unsigned(count, "the count")?)?;
    if !matches!(name, gl::UNIFORM_TYPE..=gl::UNIFORM_IS_ROW_MAJOR) {
        bad_enum!(name, "a uniform parameter");
    }
    for index in indices.clone() {
        index_below(index, uniforms.len(), "uniform")?;
    }
    out.extend(indices.map(|index| {
        let uniform = &uniforms[index as usize];
        let value = match (name, uniform.storage) {
            (gl::UNIFORM_TYPE, _) => uniform.ty.gl_enum(),
            (gl::UNIFORM_SIZE, _) => uniform.array_size.unwrap_or(1),
            (gl::UNIFORM_NAME_LENGTH, _) => uniform_name(uniform).len() as u32 + 1,
            (gl::UNIFORM_BLOCK_INDEX, UniformStorage::Block { block, .. }) => block,
            (gl::UNIFORM_OFFSET, UniformStorage::Block { offset, .. }) => offset,
            (gl::UNIFORM_ARRAY_STRIDE, UniformStorage::Block { array_stride, .. }) => array_stride,
            (gl::UNIFORM_MATRIX_STRIDE, UniformStorage::Block { matrix_stride, .. }) => matrix_stride,
            (gl::UNIFORM_IS_ROW_MAJOR, storage) => {
                matches!(storage, UniformStorage::Block { row_major: true, .. }).into()
            }
            _ => return -1,
        };
        value.cast_signed()
    }));
    Ok(())
}

pub fn get_uniform_block_index(context: &mut Context, program: u32, name: In<u8>) -> Result<u32> {
    let (executable, name) = (maybe_linked(context, program)?, name.name()?);
    let is_named = |block: &str| block == name || block.strip_suffix("[0]") == Some(&name);
    let index =
        executable.and_then(|executable| executable.reflection.blocks.iter().position(|block| is_named(&block.name)));
    Ok(index.map_or(gl::INVALID_INDEX, |index| index as u32))
}

pub fn get_active_uniform_block_name(
    context: &mut Context,
    program: u32,
    index: u32,
    capacity: i32,
    length: Out<i32>,
    out: Out<u8>,
) -> Result {
    let executable = with_resource(context, program, index, |reflection| &reflection.blocks)?;
    return_text(executable.reflection.blocks[index as usize].name.as_bytes(), capacity, length, out)
}

pub fn get_active_uniform_blockiv(context: &mut Context, program: u32, index: u32, name: u32, out: Out<i32>) -> Result {
    let executable = with_resource(context, program, index, |reflection| &reflection.blocks)?;
    let block = &executable.reflection.blocks[index as usize];
    match name {
        gl::UNIFORM_BLOCK_BINDING => one(executable.block_bindings[index as usize].load(Relaxed)),
        gl::UNIFORM_BLOCK_DATA_SIZE => one(block.size),
        gl::UNIFORM_BLOCK_NAME_LENGTH => one(block.name.len() + 1),
        gl::UNIFORM_BLOCK_ACTIVE_UNIFORMS => one(block.uniforms.len()),
        gl::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES => many(block.uniforms.iter().copied()),
        gl::UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER => one(block.referenced_by_vertex),
        gl::UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER => one(block.referenced_by_geometry),
        gl::UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER => one(block.referenced_by_fragment),
        _ => bad_enum!(name, "a uniform block parameter"),
    }
    .write(out)
}

pub fn uniform_block_binding(context: &mut Context, program: u32, index: u32, binding: u32) -> Result {
    let executable = with_resource(context, program, index, |reflection| &reflection.blocks)?;
    index_below(binding, context.buffers.uniform_blocks.len(), "binding point")?;
    executable.block_bindings[index as usize].store(binding, Relaxed);
    context.invalidate(Changed::UNIFORM_BUFFERS);
    Ok(())
}
